import json
import time
from base64 import b64encode
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import zsnlu
from eval.oxigraph import free_port
from zsnlu.cli.main import main
from zsnlu.server.app import create_app
from zsnlu.server.options import Options

ODD = Path(__file__).parents[1] / "answer" / "odd.ttl"
RENAME = 'DELETE WHERE { :komyo rdfs:label ?x } ; INSERT DATA { :komyo rdfs:label "月影堂" }'


def test_the_catalogue_is_kept_for_a_day_or_until_refreshed(relay, model, monkeypatch):
    def knows(name, **options):
        return zsnlu.load(endpoint=relay.url, model=model, **options).ask(f"{name}の住所は?").status == "answered"

    assert knows("光明院")
    relay.update(RENAME)
    assert not knows("月影堂")
    assert knows("月影堂", refresh=True)
    relay.update(RENAME.replace("月影堂", "星見台"))
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert knows("星見台")


def test_another_graph_at_the_same_address_is_harvested(relay, model):
    zsnlu.load(endpoint=relay.url, model=model)
    relay.hold(ODD.read_text(encoding="utf-8"))
    assert "港町1-1" in zsnlu.load(endpoint=relay.url, model=model).ask("喫茶ひだまりの住所は?").message


def test_a_harvest_goes_on_where_it_stopped(relay, model):
    relay.most_rows, relay.status = 10, lambda count: 200 if count < 15 else 500
    with pytest.raises(zsnlu.EndpointError, match="status 500"):
        zsnlu.load(endpoint=relay.url, model=model)
    done, relay.queries, relay.status = set(relay.queries[1:-1]), [], lambda count: 200
    nlu = zsnlu.load(endpoint=relay.url, model=model)
    assert len(done) == 13
    assert done.isdisjoint(relay.queries)
    assert nlu.index.graph.summary == zsnlu.load(ODD.with_name("town.ttl"), model=model).index.graph.summary


def test_blank_nodes_that_cannot_be_told_apart_across_pages_are_refused(relay, model):
    relay.hold(ODD.read_text(encoding="utf-8"))
    relay.renames_blanks, relay.most_rows = True, 20
    with pytest.raises(zsnlu.EndpointError, match="renames blank nodes"):
        zsnlu.load(endpoint=relay.url, model=model)
    relay.most_rows = None
    assert "佐藤健一" in zsnlu.load(endpoint=relay.url, model=model).ask("喫茶ひだまりの焙煎士は?").message


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        ({"status": lambda count: 503}, "unavailable", 3),
        ({"status": lambda count: 401}, "ZSNLU_ENDPOINT_TOKEN", 1),
        ({"status": lambda count: 302}, "redirects", 1),
        ({"is_a_page": True}, "SPARQL results", 1),
        ({"delay": 0.5}, "no reply in 0.1 s", 1),
    ],
)
def test_a_fault_is_an_error_that_names_its_cause(relay, model, monkeypatch, fault, cause, tries):
    monkeypatch.setenv("ZSNLU_ENDPOINT_TIMEOUT", "0.1" if "delay" in fault else "30")
    vars(relay).update(fault)
    with pytest.raises(zsnlu.EndpointError, match=cause):
        zsnlu.load(endpoint=relay.url, model=model)
    assert len(relay.queries) == tries


def test_a_passing_fault_is_retried(relay, model):
    relay.status = lambda count: 200 if count % 3 else 503
    assert zsnlu.load(endpoint=relay.url, model=model).ask("寿寺の入場料は?").message == "寿寺の入場料は300円です。"


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"TOKEN": "s3cret"}, "Bearer s3cret"),
        ({"USER": "me", "PASSWORD": "s3cret"}, f"Basic {b64encode(b'me:s3cret').decode()}"),
    ],
)
def test_credentials_go_to_the_endpoint_alone(relay, monkeypatch, capsys, tmp_path, variables, header):
    for name, value in variables.items():
        monkeypatch.setenv(f"ZSNLU_ENDPOINT_{name}", value)
    command = ["ask", "寿寺の入場料は?", "--json", "--endpoint", f"{relay.url}?key=s3cret"]
    assert main(command) == 0
    relay.status = lambda count: 403
    assert main(command) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["answers"][0]["id"] == "300円"
    assert relay.logins == {header}
    assert "s3cret" not in out + err
    assert not any(b"s3cret" in path.read_bytes() for path in (tmp_path / "cache").iterdir())


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("file:///tmp/kb.ttl", 2, "no http"),
        ("http://me:s3cret@127.0.0.1/", 2, "holds a login"),
        (None, 1, "cannot be reached"),
    ],
)
def test_a_wrong_address(relay, capsys, url, status, cause):
    assert main(["ask", "寿寺の入場料は?", "--endpoint", url or f"http://127.0.0.1:{free_port()}/"]) == status
    assert cause in (err := capsys.readouterr().err)
    assert "s3cret" not in err


def test_the_server_says_503_while_the_endpoint_is_down(relay):
    with TestClient(create_app(Options(endpoint=relay.url)), "http://127.0.0.1:8000") as client:
        text = "寿寺の入場料は?"
        assert client.get("/examples").json()["questions"]
        relay.status = lambda count: 503
        for path, body in (
            ("/ask", {"text": text}),
            ("/ask/batch", {"texts": [text]}),
            ("/model/parse", {"text": text}),
        ):
            reply = client.post(path, json=body)
            assert reply.status_code == 503
            assert "127.0.0.1" not in reply.text
        relay.status = lambda count: 200
        assert client.post("/ask", json={"text": text}).json()["status"] == "answered"
