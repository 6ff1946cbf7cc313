import pytest

from zsnlu.paths import RESOURCES
from zsnlu.server.schemas import ParseReply


def parse(client, text):
    reply = client.post("/model/parse", json={"text": text, "message_id": None, "token": None}).json()
    ParseReply.model_validate(reply)
    assert reply["text"] == text and reply["intent"] == reply["intent_ranking"][0]
    return reply


def test_the_predicate_is_the_intent_and_the_subject_an_entity(client):
    reply = parse(client, "青葉図書館の電話番号は?")
    [entity] = reply["entities"]
    assert (reply["intent"]["name"], reply["intent"]["id"]) == ("電話番号", "http://example.org/tel")
    assert [entity.get(key) for key in ("entity", "role", "value", "start", "end")] == [
        "subject",
        None,
        "青葉図書館",
        0,
        5,
    ]
    assert entity["confidence"] == entity["confidence_entity"] > 0.5
    assert reply["answer"]["answers"][0]["id"] == "045-000-0001"


def test_the_intent_is_what_is_asked_and_not_a_condition(client):
    reply = parse(client, "休館日が火曜日の図書館の住所は?")
    assert reply["intent"]["name"] == "住所"
    assert reply["answer"]["answers"][0]["id"] == "桜台3-3"


def test_a_missing_subject_is_left_for_the_bot_to_ask(client):
    reply = parse(client, "電話番号は?")
    assert (reply["intent"]["name"], reply["entities"]) == ("電話番号", [])


@pytest.mark.parametrize("text", ["こんにちは", "港南図書館の備考は?"])
def test_declining_is_the_fallback(client, text):
    assert parse(client, text)["intent"]["name"] == "nlu_fallback"


def test_an_answered_search_is_no_fallback(client):
    reply = parse(client, "図書館を全部教えて")
    assert (reply["intent"]["name"], reply["answer"]["total"]) == ("search", 3)


@pytest.mark.parametrize(
    ("text", "intent", "entities"),
    [
        ("/restart", "restart", []),
        ("/session_start", "session_start", []),
        ('/inform{"city": "京都"}', "inform", [("city", "京都")]),
        ("/faq/ask_name", "faq", []),
        ("", "nlu_fallback", []),
    ],
)
def test_what_rasa_leaves_to_its_server(client, text, intent, entities):
    reply = parse(client, text)
    assert (reply["intent"]["name"], [(e["entity"], e["value"]) for e in reply["entities"]]) == (intent, entities)


def test_the_domain_lists_every_intent_and_slot(connect):
    domain = connect(admin_token="owner").get("/owner/rasa-domain", headers={"Authorization": "Bearer owner"}).json()
    assert {"電話番号", "search", "nlu_fallback"} <= set(domain["intents"]) and "subject" in domain["slots"]


def test_a_joint_model_takes_over_with_or_without_a_kb(connect, tmp_path):
    pytest.importorskip("torch").set_num_threads(1)
    from zsnlu import joint

    settings = joint.Settings(units=16, epochs=1, min_labelled_per_epoch=0, word_table=False)
    joint.train(RESOURCES / "joint" / "assistant.yml", tmp_path / "model", settings=settings)
    expected = joint.load(tmp_path / "model").predict("明日の札幌の天気は?").to_dict()
    for options, status in (({}, 200), ({"kb": []}, 404)):
        client = connect(joint_model=str(tmp_path / "model"), **options)
        assert parse(client, expected["text"]).items() >= expected.items()
        assert client.post("/ask", json={"text": "住所は?"}).status_code == status
