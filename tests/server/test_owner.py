import json

import pytest

from zsnlu.cli.main import main
from zsnlu.server import question_log

OWNER = {"Authorization": "Bearer owner"}
MISS = "アオトショの電話番号は?"
ALIAS = {"kind": "value", "target": "青葉図書館", "alias": "アオトショ"}


@pytest.fixture
def client(connect, tmp_path):
    (settings := tmp_path / "zsnlu.toml").write_text("# 図書課\n", encoding="utf-8")
    options = {"settings": str(settings), "log": str(tmp_path / "log.jsonl"), "allow_origin": ["https://city.example"]}
    return connect(admin_token="owner", token="visitor", allow_host=["qa.example"], **options)


def ask(client, text):
    return client.post("/ask", json={"text": text}, headers={"Authorization": "Bearer visitor"}).json()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (OWNER, 200),
        ({}, 401),
        ({"Authorization": "Bearer visitor"}, 401),
        (OWNER | {"Origin": "https://city.example"}, 403),
        (OWNER | {"X-Forwarded-For": "192.0.2.1"}, 403),
        (OWNER | {"Host": "qa.example"}, 403),
    ],
)
def test_only_the_owner_gets_in(client, headers, status):
    paths = ["/kb", "/owner/status", "/owner/data", "/owner/log", "/owner/corrections", "/owner/gold"]
    assert {client.get(path, headers=headers).status_code for path in paths} == {status}
    assert client.post("/owner/undo", json=ALIAS, headers=headers).status_code == status


def test_misses_are_grouped_by_cause_and_sorted_by_frequency(client, tmp_path):
    for text in ("電話番号は?", "天文台の住所は?", MISS, MISS.replace("?", "？"), "青葉図書館の住所は?"):
        ask(client, text)
    log = client.get("/owner/log", headers=OWNER).json()
    assert [(group["reason"], [q["count"] for q in group["questions"]]) for group in log["groups"]] == [
        ("no_entity", [2, 1]),
        ("which_subject", [1]),
    ]
    line = json.loads((tmp_path / "log.jsonl").read_text(encoding="utf-8").splitlines()[-1])
    assert list(line) == ["time", "text", "status", "reason", "message"]


def test_the_log_is_bounded(client, tmp_path, monkeypatch):
    monkeypatch.setattr(question_log, "LARGEST", 1000)
    for _ in range(40):
        ask(client, MISS)
    assert 1000 < sum(path.stat().st_size for path in tmp_path.glob("log.*")) < 2600


def test_a_correction_is_saved_exported_and_undone(client, kb, tmp_path, capsys):
    assert client.post("/owner/corrections", json=ALIAS | {"text": MISS}, headers=OWNER).json()["status"] == "answered"
    assert ask(client, MISS)["answers"][0]["id"] == "045-000-0001"
    (gold := tmp_path / "gold.jsonl").write_bytes(client.get("/owner/gold", headers=OWNER).content)
    assert main(["eval", "--kb", str(kb), "--settings", str(tmp_path / "zsnlu.toml"), "--questions", str(gold)]) == 0
    assert "100.0" in capsys.readouterr().out
    assert client.post("/owner/undo", json=ALIAS, headers=OWNER).json() == {"corrections": []}
    assert ask(client, MISS)["status"] == "unknown"
    assert (tmp_path / "zsnlu.toml").read_text(encoding="utf-8").startswith("# 図書課\n")


@pytest.mark.parametrize(("change", "status"), [({"alias": "港南図書館"}, 409), ({"target": "天文台"}, 422)])
def test_a_harmful_correction_is_refused(client, change, status):
    assert client.post("/owner/corrections", json=ALIAS | change | {"text": MISS}, headers=OWNER).status_code == status
