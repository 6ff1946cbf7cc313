import logging

import pytest

import zsnlu
from zsnlu.inspection import inspect
from zsnlu.server import schemas
from zsnlu.server.examples import example_questions

QUESTION = "青葉図書館の電話番号は?"


@pytest.fixture(scope="module")
def nlu(kb):
    return zsnlu.load(kb)


def ask(client, text, context=None):
    return client.post("/ask", json={"text": text, "context": context}).json()


@pytest.mark.parametrize("explain", [False, True])
@pytest.mark.parametrize(("route", "schema"), [("map", schemas.MapReply), ("ask", schemas.AskReply)])
def test_replies_are_the_python_results_as_openapi_describes_them(client, nlu, route, schema, explain):
    reply = client.post(f"/{route}", json={"text": QUESTION, "explain": explain}).json()
    assert reply == getattr(nlu, route)(QUESTION, explain=explain).to_dict()
    assert schema.model_validate(reply).model_dump(mode="json", exclude_unset=True) == reply


def test_now_is_the_time_of_asking(client):
    def closed(now):
        reply = client.post("/ask", json={"text": "今日が休館日の図書館は?", "now": now, "threshold": 0}).json()
        return [entry["label"] for entry in reply["answers"]]

    assert closed("2027-01-18T14:00+09:00") == ["青葉図書館", "港南図書館"]
    assert closed("2027-01-18T20:00Z") == ["桜台図書館"]  # Tuesday in Japan


def test_a_threshold_holds_for_its_own_request_only(client):
    body = {"text": "青葉図書館の連絡先は?"}
    before = client.post("/ask", json=body).json()
    assert client.post("/ask", json=body | {"threshold": 0}).json()["status"] == "answered"
    withheld = client.post("/ask", json=body | {"threshold": 1}).json()
    assert (withheld["status"], withheld["reason"], withheld["answers"]) == ("ambiguous", "confirm", [])
    assert client.post("/ask/batch", json={"texts": [body["text"]], "threshold": 1}).json()["results"] == [withheld]
    assert ask(client, "はい", withheld["context"])["answers"][0]["id"] == "045-000-0001"
    assert client.post("/ask", json=body).json() == before


def test_a_follow_up_needs_only_the_context(client, connect):
    context = ask(client, QUESTION)["context"]
    assert ask(connect(), "住所は?", context)["answers"][0]["id"] == "青葉町1-1"
    assert ask(client, "住所は?")["status"] == "ambiguous"


def test_a_choice_answers_a_question_back(client):
    back = ask(client, "電話番号は?")
    choice = next(choice for choice in back["choices"] if choice["label"] == "港南図書館")
    assert ask(client, choice["id"], back["context"])["answers"][0]["id"] == "045-000-0002"


@pytest.mark.parametrize("route", ["map", "ask"])
def test_a_batch_keeps_its_order_and_goes_past_a_refused_text(client, nlu, route):
    texts = [QUESTION, " ", "港南図書館の住所は?"]
    first, refused, last = client.post(f"/{route}/batch", json={"texts": texts}).json()["results"]
    assert [first, last] == [getattr(nlu, route)(text).to_dict() for text in texts[::2]]
    assert refused["text"] == " " and "empty" in refused["error"]


def test_health_inspection_and_openapi(client, connect, nlu):
    assert client.get("/health").json() == {"status": "ok", "version": zsnlu.__version__, "stale": False}
    assert connect(admin_token="own").get("/kb", headers={"Authorization": "Bearer own"}).json() == inspect(nlu.index)
    assert {"/map", "/ask", "/ask/batch", "/model/parse"} <= client.get("/openapi.json").json()["paths"].keys()


def test_examples_name_the_file_but_not_its_folder(client, nlu):
    assert client.get("/examples").json() == {"files": ["libraries.ttl"], "questions": example_questions(nlu)}


@pytest.mark.parametrize("sample", ["sightseeing.ttl", "insurance.ttl"])
def test_examples_are_answered(sample):
    nlu = zsnlu.load(sample)
    questions = example_questions(nlu)
    assert len(set(questions)) >= 4
    assert {nlu.ask(question).status for question in questions} == {"answered"}


def test_a_kb_without_names_has_no_examples(tmp_path):
    path = tmp_path / "bare.nt"
    path.write_text('<http://example.org/1> <http://example.org/p> "x" .\n', encoding="utf-8")
    assert example_questions(zsnlu.load(path)) == []


def test_questions_are_logged_only_on_request(client, connect, caplog):
    with caplog.at_level(logging.INFO):
        ask(client, QUESTION)
        assert "青葉" not in caplog.text
        ask(connect(log_questions=True), QUESTION)
        assert QUESTION in caplog.text


def test_a_crash_tells_the_client_nothing(client, monkeypatch):
    def crash(*arguments, **options):
        raise OSError("/srv/private/kb.ttl")

    monkeypatch.setattr(zsnlu.NLU, "ask", crash)
    response = client.post("/ask", json={"text": QUESTION})
    assert response.status_code == 500 and "private" not in response.json()["error"]
