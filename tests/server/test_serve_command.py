import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import zsnlu
from zsnlu.cli.main import main
from zsnlu.server.examples import example_questions


def test_sixteen_clients_get_the_serial_results_and_nothing_is_logged(serving):
    nlu = zsnlu.load("sightseeing.ttl")
    questions = [*example_questions(nlu), "博物館はいくら?", "入場料は?", "こんにちは", "寿寺は何時まで?"]
    serial = {text: nlu.ask(text, explain=True).to_dict() for text in questions}
    with serving("--kb", "sightseeing.ttl") as server:

        def ask_all(number):
            turn = number % len(questions)
            with server.client() as client:
                order = questions[turn:] + questions[:turn]
                return {text: client.post("/ask", json={"text": text, "explain": True}).json() for text in order}

        with ThreadPoolExecutor(16) as pool:
            assert list(pool.map(ask_all, range(16))) == [serial] * 16
        assert server.url.startswith("http://127.0.0.1:")
        server.wait_for("owner's page")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert list(iter(server.lines.get, None)) == []


def test_workers_pick_up_an_edit_without_dropping_a_request(serving, editable_kb):
    with serving("--kb", editable_kb, "--workers", 2) as server, server.client() as client:
        stop = threading.Event()

        def address():
            reply = client.post("/ask", json={"text": "桜台図書館の住所は?"}, headers={"Connection": "close"})
            return reply.json()["answers"][0]["id"]

        def keep_asking():
            seen = set()
            while not stop.wait(0.02):
                seen.add(address())
            return seen

        assert address() == "桜台3-3"
        with ThreadPoolExecutor(1) as pool:
            asking = pool.submit(keep_asking)
            try:
                editable_kb.write_bytes(editable_kb.read_bytes().replace(b"3-3", b"30-30"))
                server.wait_for("reloaded")
            finally:
                stop.set()
        assert asking.result() <= {"桜台3-3", "桜台30-30"}
        # Either worker may take a connection, and the second may still be loading.
        assert any(address() == "桜台30-30" for _ in range(1000))


@pytest.mark.parametrize(
    "options",
    [["--port", "70000"], ["--workers", "0"], ["--max-batch", "0"], ["--allow-origin", "a.example"], ["--host", ""]],
)
def test_wrong_calls(options, capsys):
    assert main(["serve", "--kb", "sightseeing.ttl", *options]) == 2
    assert options[0] in capsys.readouterr().err


def test_an_empty_token_does_not_open_the_server(monkeypatch, capsys):
    monkeypatch.setenv("ZSNLU_TOKEN", "")
    assert main(["serve", "--kb", "sightseeing.ttl"]) == 2
    assert "ZSNLU_TOKEN" in capsys.readouterr().err


def test_a_port_in_use(kb, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--kb", str(kb), "--port", str(taken.getsockname()[1])]) == 1
    assert "another --host or --port" in capsys.readouterr().err
