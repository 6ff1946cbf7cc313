import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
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


def ask(page, text):
    page.fill("#question", text)
    page.keyboard.press("Enter")
    expect(page.locator(".asked")).to_have_text(text)


def fits_the_screen(page):
    return page.locator("html").evaluate("html => html.scrollWidth") <= PHONE["width"]


def test_the_answer_comes_first_and_then_its_grounds(page):
    ask(page, "青葉図書館の電話番号は?")
    expect(page.locator(".message")).to_contain_text("045-000-0001")
    expect(page.locator(".message")).to_be_in_viewport()
    expect(page.locator(".marked .subj")).to_have_text("青葉図書館")
    expect(page.locator(".links .pred")).to_contain_text("http://example.org/tel")
    expect(page.get_by_role("row", name="青葉図書館 電話番号 045-000-0001")).to_be_visible()
    for summary in page.locator("summary").all():
        summary.click()
    expect(page.locator("pre")).to_contain_text("SELECT")
    expect(page.locator(".comparison").first).to_be_visible()
    assert fits_the_screen(page)


def test_an_example_is_answered(page):
    page.locator("#examples button").first.click()
    expect(page.locator(".answered")).to_be_visible()


def test_a_choice_a_follow_up_and_a_fresh_start(page):
    ask(page, "電話番号は?")
    page.locator(".choices").get_by_text("港南図書館").click()
    expect(page.locator(".message")).to_contain_text("045-000-0002")
    ask(page, "住所は?")
    expect(page.locator(".message")).to_contain_text("港町2-2")
    expect(page.locator("#history dt")).to_have_text(["港南図書館", "電話番号は?"])
    page.click("#start-over")
    ask(page, "休館日は?")
    expect(page.locator(".ambiguous")).to_be_visible()


def test_enter_during_composition_does_not_submit(page):
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json["text"]))
    page.fill("#question", "青葉図書館の")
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
    ask(page, "青葉図書館の備考は?")
    expect(page.locator("#grounds")).to_contain_text("<b>改装中</b>")
    page.get_by_text("データを見る").click()
    expect(page.locator("#kb-view")).to_contain_text("<img src=x")
    expect(page.locator("main img, main b, main i")).to_have_count(0)


def test_spans_are_placed_by_code_points(page):
    ask(page, "😀 青葉図書館の住所は?")
    expect(page.locator(".marked")).to_have_text("😀 青葉図書館の住所は?")
    expect(page.locator(".marked .pred")).to_have_text("住所")


def test_the_kb_view(page):
    page.get_by_text("データを見る").click()
    expect(page.get_by_role("row", name="休館日")).to_contain_text("火曜日")
    expect(page.locator("#question")).to_be_hidden()
    assert fits_the_screen(page)


def test_a_lost_connection_is_reported_and_the_question_kept(page):
    page.route("**/ask", lambda route: route.abort())
    page.fill("#question", "住所は?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("接続できません")
    expect(page.locator("#question")).to_have_value("住所は?")


def test_the_page_asks_for_the_token(browser, serving, kb, monkeypatch):
    monkeypatch.setenv("ZSNLU_TOKEN", "secret")
    with serving("--kb", kb) as server, browser.new_page() as page:
        page.goto(server.url)
        page.fill("#token", "wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("トークンが違います")
        page.fill("#token", "secret")
        page.keyboard.press("Enter")
        page.locator("#examples button").first.click()
        expect(page.locator(".answered")).to_be_visible()
