import re
from pathlib import Path

import pytest

import zsnlu

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "asking.md").read_text(encoding="utf-8")
DOCUMENTED = re.findall(r"^\|[^|]+\| `([^`]+)` \| ([^|`]+) \|$", MANUAL, re.MULTILINE)
DOCUMENTED_DECLINES = re.findall(r"^\| `(\w+)` \| `(\w+)` \|[^|]+\| `([^`]+)` \|$", MANUAL, re.MULTILINE)
ANSWERED = [
    *DOCUMENTED,
    ("湊興産は潮風観光の子会社ですか", "いいえ"),
    ("湊興産は潮風観光の親会社ですか", "はい"),
    ("潮風観光は湊興産の親会社ですか", "いいえ"),
    ("潮風観光の親会社は旭商事ですか", "いいえ"),
    ("潮風観光の親会社の親会社は?", "旭商事"),
    ("寿寺の運営会社の社長の生年月日は?", "1961-04-02"),
    ("北山で駐車場があるのは?", "竹林寺"),
    ("寿寺の入場料は500円以上ですか", "いいえ"),
    ("南部民俗館の閉館時間は20時ですか", "いいえ"),
    ("森田一郎と川瀬陽子のうち、生年月日がより早いのは?", "川瀬陽子"),
    ("森田一郎と川瀬陽子のうち、より後に生まれたのは?", "森田一郎"),
    ("潮風観光の社長と湊興産の社長はどちらの生年月日が早いですか", "川瀬陽子"),
    ("長谷の寺で入場料が安いほうは?", "光明院"),
    ("寿寺の運営会社、社長は誰?", "森田一郎"),
    ("竹林寺の入場料は寿寺の2倍以上ですか", "いいえ"),
]


def labels(answer):
    return {entry.label for entry in answer.answers}


def test_the_manual_has_examples():
    assert len(DOCUMENTED) > 10
    assert len(DOCUMENTED_DECLINES) > 5


@pytest.mark.parametrize(("question", "expected"), ANSWERED)
def test_answers(town, town_graph, agrees, question, expected):
    answer = town.ask(question)
    assert labels(answer) == set(expected.split("、"))
    assert answer.evidence
    assert agrees(answer, town_graph), answer.sparql


@pytest.mark.parametrize(("status", "reason", "question"), DOCUMENTED_DECLINES)
def test_declines_say_why(town, status, reason, question):
    answer = town.ask(question)
    assert (answer.status, answer.reason, answer.answers, answer.sparql) == (status, reason, (), None)


@pytest.mark.parametrize(
    "question",
    [
        "竹林寺の定休日は月曜日ですか",  # the value is 不明
        "寿寺と光明院は同じ定休日ですか",
        "寿寺は南部民俗館より創建年が古いですか",
        "川瀬陽子の師匠の出身地は?",  # the KB has only the mentor's name
        pytest.param(
            "潮風観光は湊興産のライバルですか", marks=pytest.mark.xfail(reason="ライバル is taken for 親会社")
        ),
        "新寿寺の住所は?",
        "イタリアの寺は?",
    ],
)
def test_no_answer_to_another_question(town, question):
    assert town.ask(question).answers == ()


def test_closing_punctuation_changes_nothing(town):
    for question, _ in ANSWERED:
        answers = [town.ask(question.removesuffix("?") + mark) for mark in ("", "?", "？", "。")]
        assert len({(answer.answers, answer.confidence) for answer in answers}) == 1, question


def test_unrelated_entities_change_nothing(town, tmp_path):
    rows = (f'<urn:part:{n}> rdfs:label "部品{n}型"; a <urn:Part>; <urn:serial> "Z{n}" .' for n in range(1000))
    more = tmp_path / "parts.ttl"
    more.write_text("@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n" + "\n".join(rows), encoding="utf-8")
    larger = zsnlu.load(HERE / "town.ttl", more)
    assert [labels(larger.ask(text)) for text, _ in ANSWERED] == [labels(town.ask(text)) for text, _ in ANSWERED]


def test_an_answer_below_the_threshold_waits_for_a_yes(town):
    asked = town.ask("寿寺の住所は?", threshold=1)
    assert (asked.status, asked.reason, asked.answers) == ("ambiguous", "confirm", ())
    assert asked.message == "寿寺の住所のことですか？"
    assert labels(town.ask("はい", asked.context)) == {"汐浦市長谷2-4"}
    assert town.ask("いいえ", asked.context).status == "unknown"


@pytest.mark.parametrize(
    "question", ["札幌にある寺を教えて", "長谷にある禅宗の寺", "札幌で入場料が一番安い寺は", "紅葉がきれいな寺を教えて"]
)
def test_a_condition_that_the_kb_lacks_is_not_ignored(town, question):
    assert town.ask(question).answers == ()


@pytest.mark.parametrize(
    "question", ["森田一郎と川瀬陽子のうち、出身地が雪国なのはどちら?", "寿寺と竹林寺に共通する運営会社は?"]
)
def test_a_question_on_two_things_is_not_answered_with_both(town, question):
    assert labels(town.ask(question)) <= {"いいえ"}


def test_words_for_less_pick_the_low_end(tmp_path):
    path = tmp_path / "springs.csv"
    path.write_text("名称,水温,定員\n桜の泉,12度,30人\n楓の泉,25度,8人\n椿の泉,18度,15人\n", encoding="utf-8")
    nlu = zsnlu.load(path)
    assert [entry.label for entry in nlu.ask("水温が一番冷たいのは?").answers] == ["桜の泉"]
    assert [entry.label for entry in nlu.ask("定員が一番少人数なのは?").answers] == ["楓の泉"]
