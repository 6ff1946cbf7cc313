import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
SECTIONS = ["税務", "市民", "福祉", "環境", "道路", "水道", "農政", "観光", "学務", "会計", "広報", "防災"]
PHONE = {"width": 360, "height": 700}

pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="chromium is not on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    assert CHROMIUM, "install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def server(serving, kb):
    with serving("--kb", kb) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """Every test also shows that the page raises no error and asks no other server for anything."""
    page, troubles = browser.new_page(viewport=PHONE), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda request: request.url.startswith(server.url) or troubles.append(request.url))
    page.goto(server.url)
    yield page
    page.close()
    assert troubles == []


def box(page):
    return page.get_by_role("textbox", name="質問", exact=True)


def ask(page, text):
    box(page).fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".asked").last).to_have_text(text)
    expect(page.locator(".waiting")).to_have_count(0)
    return page.locator(".answer").last


def test_the_answer_comes_first_and_its_grounds_are_folded(page):
    answer = ask(page, "青葉図書館の電話番号は?")
    expect(answer.locator(".message")).to_contain_text("045-000-0001")
    expect(answer.locator(".message")).to_be_in_viewport()
    expect(box(page)).to_be_focused()
    expect(page.locator(".marked")).to_be_hidden()
    for summary in page.locator("summary").all():
        summary.click()
    expect(page.locator(".marked .subj")).to_have_text("青葉図書館")
    expect(page.get_by_role("row", name="青葉図書館 電話番号 045-000-0001")).to_be_visible()
    expect(page.locator("pre")).to_contain_text("SELECT")
    assert page.locator("html").evaluate("html => html.scrollWidth") <= PHONE["width"]


def test_an_example_is_answered(page):
    page.locator(".examples button").first.click()
    expect(page.locator(".answered")).to_be_visible()


def test_a_choice_outlives_a_fresh_start(page):
    ask(page, "電話番号は?")
    page.get_by_text("新しい会話にする").click()
    page.locator(".choices").get_by_text("港南図書館").click()
    expect(page.locator(".message").last).to_contain_text("045-000-0002")
    expect(ask(page, "住所は?")).to_contain_text("港町2-2")
    page.get_by_text("新しい会話にする").click()
    expect(ask(page, "休館日は?")).to_contain_class("ambiguous")


def test_enter_during_composition_does_not_submit(page):
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json["text"]))
    box(page).fill("青葉図書館の")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "じゅうしょ", "selectionStart": 5, "selectionEnd": 5})
    page.keyboard.press("Enter")
    keyboard.send("Input.insertText", {"text": "住所"})
    # Safari's order: the composition has ended, and its Enter follows.
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    )
    ask(page, "青葉図書館の住所は?")
    assert sent == ["青葉図書館の住所は?"]


def test_markup_stays_text(page):
    ask(page, "<i>青葉図書館</i>の住所は?")
    expect(ask(page, "青葉図書館の備考は?")).to_contain_text("<b>改装中</b>")
    expect(page.locator("main img, main b, main i")).to_have_count(0)


def test_spans_are_placed_by_code_points(page):
    ask(page, "😀 青葉図書館の住所は?")
    expect(page.locator(".marked")).to_have_text("😀 青葉図書館の住所は?")
    expect(page.locator(".marked .pred")).to_have_text("住所")


def test_a_wait_is_shown_and_a_lost_question_kept(page):
    held = []
    page.route("**/ask", lambda route: held.append(route))
    box(page).fill("住所は?")
    with page.expect_request("**/ask"):
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_be_visible()
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("接続できません")
    expect(box(page)).to_have_value("住所は?")


def test_a_pasted_token_is_trimmed_and_survives_a_reload(browser, serving, kb, monkeypatch):
    monkeypatch.setenv("ZSNLU_TOKEN", "secret")
    with serving("--kb", kb) as server, browser.new_page() as page:
        page.goto(server.url)
        for token in ("wrong", " secret　"):
            expect(page.get_by_role("alert")).to_contain_text("トークンが必要です")
            page.fill("#token", token)
            with page.expect_response("**/examples"):
                page.keyboard.press("Enter")
        page.reload()
        page.locator(".examples button").first.click()
        expect(page.locator(".answered")).to_be_visible()


@pytest.fixture
def site(tmp_path):
    """Another origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def write_workbook(path, extension):
    sheet = openpyxl.Workbook().active
    sheet.append(["部署名", "内線", "場所", "<img src=x>"])
    sheet.append(["総合政策課", extension, "本館3階"])
    for number, name in enumerate(SECTIONS):
        sheet.append([f"{name}課", 300 + number, "別館1階", "済"])
    sheet.parent.save(path)


def test_a_miss_is_mended_by_clicks_and_outlives_the_workbook(browser, serving, site, tmp_path):
    write_workbook(workbook := tmp_path / "部署.xlsx", 210)
    (settings := tmp_path / "zsnlu.toml").touch()
    options = "--kb", workbook, "--settings", settings, "--log", tmp_path / "log.jsonl", "--allow-origin", site
    with serving(*options) as server, browser.new_page() as visitor, browser.new_page() as owner:
        link = server.wait_for(r"owner's page is (\S+)")[1]
        (tmp_path / "index.html").write_text(f'<!doctype html><body><script src="{server.url}widget.js"></script>')
        visitor.goto(site)
        expect(ask(visitor, "ヤグラの内線は?")).to_contain_class("unknown")

        owner.route("**/owner/data", lambda route: route.abort(), times=1)  # the view comes back by itself
        owner.goto(link)
        expect(owner.locator(".sample")).to_contain_text("<img src=x>")
        assert "token" not in owner.url
        owner.get_by_role("link", name="質問の記録").click()
        owner.locator(".miss", has_text="ヤグラの内線は?").get_by_role("button", name="直す").click()
        owner.locator(".phrases").get_by_role("button", name="ヤグラ").click()
        owner.locator(".targets.value").get_by_role("button", name="総合政策課").click()
        expect(owner.locator(".mending")).to_contain_text("210")
        expect(ask(visitor, "ヤグラの内線は?")).to_contain_text("210")

        server.wait_for("reloaded")
        write_workbook(workbook, 215)
        server.wait_for("reloaded")
        expect(ask(visitor, "ヤグラの内線は?")).to_contain_text("215")

        answer = ask(visitor, "場所が別館1階の部署を全部教えて")
        expect(answer.locator("li")).to_have_count(10)
        answer.get_by_role("button", name="すべて表示").click()
        expect(answer.locator("li")).to_have_count(12)

        owner.get_by_role("link", name="教えた言葉").click()
        with owner.expect_download() as download:
            owner.get_by_role("button", name="書き出す").click()
        assert '"answers": ["215"]' in download.value.path().read_text(encoding="utf-8")
        owner.get_by_role("button", name="取り消す").click()
        expect(owner.get_by_text("まだありません")).to_be_visible()
