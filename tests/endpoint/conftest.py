"""A real Oxigraph server, behind a relay that can misbehave as public endpoints do."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

import pytest
import urllib3

from eval.oxigraph import oxigraph

ANSWER = Path(__file__).parents[1] / "answer"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        relay, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        relay.queries.append(parse_qs(body.decode())["query"][0])
        relay.logins.add(self.headers["Authorization"])
        time.sleep(relay.delay)
        status, data = relay.status(len(relay.queries)), b"<html>"
        if status == 200 and not relay.is_a_page:
            headers = {name: self.headers[name] for name in ("Accept", "Content-Type")}
            reply = relay.pool.request("POST", f"{relay.address}/query", body=body, headers=headers)
            assert reply.status == 200, reply.data
            data = json.dumps(relay.spoiled(reply.json())).encode()
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Relay(ThreadingHTTPServer):
    def __init__(self, address):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address, self.url, self.pool = address, f"http://127.0.0.1:{self.server_port}/query", urllib3.PoolManager()
        self.queries, self.logins, self.status = [], set(), lambda count: 200
        self.most_rows, self.delay, self.renames_blanks, self.is_a_page = None, 0, False, False

    def spoiled(self, reply):
        rows, labels = reply["results"]["bindings"][: self.most_rows], {}
        for term in (term for row in rows for term in row.values() if term["type"] == "bnode" and self.renames_blanks):
            term["value"] = labels.setdefault(term["value"], f"b{len(labels)}")
        return reply | {"results": {"bindings": rows}}

    def _send(self, path, body, kind):
        reply = self.pool.request("POST", self.address + path, body=body.encode(), headers={"Content-Type": kind})
        assert reply.status < 300, reply.data

    def update(self, text):
        self._send(
            "/update", f"PREFIX : <http://example.org/town/> PREFIX rdfs: <{RDFS}> {text}", "application/sparql-update"
        )

    def hold(self, trig):
        self.update("DROP ALL")
        self._send("/store", trig, "application/trig")

    def turtle(self):
        return self.pool.request("GET", f"{self.address}/store?default", headers={"Accept": "text/turtle"}).data

    def handle_error(self, *_):
        pass  # a client that timed out has left


@pytest.fixture(scope="session")
def address():
    with oxigraph() as address:
        yield address


@pytest.fixture
def relay(address, tmp_path, monkeypatch):
    """It holds the town, and the cache is empty."""
    monkeypatch.setenv("ZSNLU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("zsnlu.kb.endpoint.client._PAUSES", (0, 0, 0))
    with Relay(address) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01], daemon=True).start()
        relay.hold((ANSWER / "town.ttl").read_text(encoding="utf-8"))
        yield relay
        relay.shutdown()


@pytest.fixture
def labels():
    return lambda answer: {entry.label for entry in answer.answers}
