"""A marker in a hidden column is in no output of any command or route, nor in the cache."""

import asyncio
import json
import sys

import pytest
from fastapi.testclient import TestClient
from mcp import Client, StdioServerParameters

from zsnlu.cli.main import main
from zsnlu.server.app import create_app
from zsnlu.server.options import Options

MARKER = "zq7marker"
TABLE = f"""品名,価格,原価,社外秘メモ,備考
竹ざる,1000円,{MARKER}a,{MARKER}b,水洗い可
木べら,450円,{MARKER}c,{MARKER}d,つけ置き不可
"""
GRAPH = f"""@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix : <http://example.org/> .
:a rdfs:label "竹ざる" ; :価格 "1000円" ; :原価 "{MARKER}a" ; :社外秘メモ [ :本文 "{MARKER}b" ] ; :備考 "水洗い可" .
:b rdfs:label "木べら" ; :価格 "450円" ; :原価 "{MARKER}c" .
"""
QUESTIONS = [
    "竹ざるの原価は?",
    "竹ざるの社外秘メモは?",
    "竹ざるについて教えて",
    "竹ざる",
    "zq7を含むものは?",
    "原価が一番高いのは?",
]


@pytest.fixture(params=[("goods.csv", TABLE), ("goods.ttl", GRAPH)], ids=["table", "graph"])
def files(request, tmp_path, monkeypatch):
    monkeypatch.setenv("ZSNLU_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir(mode=0o755)
    (kb := tmp_path / request.param[0]).write_text(request.param[1], encoding="utf-8")
    (settings := tmp_path / "zsnlu.toml").write_text('[tables."goods"]\nhide = ["原価"]', encoding="utf-8")
    return str(kb), str(settings)


def test_commands_and_the_cache(files, tmp_path, capsys):
    kb, settings = files
    assert main(["kb", "inspect", kb]) == 0  # an index from before the column was hidden
    assert MARKER in capsys.readouterr().out
    (questions := tmp_path / "questions.txt").write_text("\n".join(QUESTIONS), encoding="utf-8")
    asking = ["--kb", kb, "--input", str(questions), "--explain", "--json"]
    commands = [
        ["ask", *asking, "--threshold", "0"], ["map", *asking], ["kb", "inspect", kb], ["kb", "inspect", kb, "--json"],
        ["kb", "export", kb], ["kb", "init", kb, "--out", str(tmp_path / "new.toml")],
        ["vectors", "--kb", kb, "--out", str(tmp_path / "vectors.txt")],
    ]  # fmt: skip
    assert [main([*command, "--settings", settings]) for command in commands] == [0] * len(commands)
    printed = "".join(capsys.readouterr())
    assert "1000円" in printed and "社外秘メモ" in printed and MARKER not in printed
    [index] = (tmp_path / "cache").iterdir()
    assert not index.stat().st_mode & 0o077
    assert not any(b"marker" in path.read_bytes() for path in (index, tmp_path / "new.toml", tmp_path / "vectors.txt"))


def test_routes(files, tmp_path):
    options = Options([files[0]], settings=files[1], admin_token="owner", log=str(tmp_path / "log.jsonl"), threshold=0)
    paths = [
        "/examples",
        "/kb",
        "/openapi.json",
        "/owner/data",
        "/owner/log",
        "/owner/corrections",
        "/owner/rasa-domain",
    ]
    with TestClient(create_app(options), "http://127.0.0.1", headers={"Authorization": "Bearer owner"}) as client:
        replies = [
            client.post(p, json={"text": t}) for p in ("/ask", "/map", "/model/parse", "/owner/try") for t in QUESTIONS
        ]
        replies += [
            client.post(f"/{route}/batch", json={"texts": QUESTIONS, "explain": True}) for route in ("ask", "map")
        ]
        replies += map(client.get, [*paths, "/owner/targets?kind=value", "/owner/targets?kind=column"])
        about = client.post("/ask", json={"text": "竹ざるについて教えて"}).json()["message"]
    assert {reply.status_code for reply in replies} == {200}
    assert MARKER not in "".join(reply.text for reply in replies)
    assert "1000円" in about and "水洗い" not in about


def test_mcp(files, tmp_path):
    async def converse():
        arguments = ["-m", "cli", "mcp", "--kb", files[0], "--settings", files[1]]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env={"ZSNLU_CACHE": str(tmp_path)})
        ) as client:
            first = await client.call_tool("ask", {"text": "竹ざるの価格は?"})
            second = await client.call_tool(
                "ask", {"text": "じゃあ木べらは?", "context": first.structured_content["context"]}
            )
            others = [await client.call_tool("ask", {"text": text}) for text in QUESTIONS]
            return second, others, await client.call_tool("describe"), await client.call_tool("ask", {"text": " "})

    second, others, described, refused = asyncio.run(converse())
    assert second.structured_content["answers"] == [{"id": "450円", "label": "450円"}]
    assert (others[1].is_error, others[1].structured_content["status"]) == (False, "unknown")
    headers = {column["header"] for column in described.structured_content["tables"][0]["columns"]}
    assert "価格" in headers and not headers & {"原価", "社外秘メモ"}
    assert refused.is_error and "empty" in refused.content[0].text
    assert MARKER not in json.dumps([result.structured_content for result in (*others, described)])
