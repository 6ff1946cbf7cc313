import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import zsnlu
from zsnlu.errors import ZsnluError

TOWN = "http://example.org/town/"


def converse(nlu, turns):
    """The context goes through JSON, as it does over HTTP."""
    context = None
    for text in turns.split(" / "):
        answer = nlu.ask(text, context)
        context = json.loads(json.dumps(answer.to_dict()))["context"]
    return answer


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("寿寺の入場料は? / そこの住所は?", "汐浦市長谷2-4"),
        ("寿寺の入場料は? / そのお寺の住所は?", "汐浦市長谷2-4"),
        ("寿寺の入場料は? / じゃあ竹林寺は?", "500円"),
        ("寿寺の入場料は? / そこの住所は? / 竹林寺はどう?", "汐浦市北山1-9"),
        ("寿寺の入場料は? / ありがとう / 住所は?", "汐浦市長谷2-4"),
        ("寿寺の入場料は? / 長谷にある?", "はい"),
        ("寿寺の運営会社は? / そこの電話番号は?", "0467-00-0901"),
        ("寿寺の住所と入場料は? / 光明院は?", "汐浦市長谷5-1、無料"),
        ("寿寺は長谷にありますか / じゃあ竹林寺は?", "いいえ"),
        ("駐車場がある寺は? / その中で入場料が一番安いのは?", "寿寺"),
        ("入場料はいくら? / 竹林寺", "500円"),
        ("寿寺 / 住所", "汐浦市長谷2-4"),
        ("郷土資料室の入場料は? / 2", "250円"),
        (f"郷土資料室の入場料は? / こんにちは / {TOWN}hall1", "200円"),
        ("寿寺の入場料は? / じゃあ郷土資料室は? / 1", "200円"),
        ("寿寺の住所は? / じゃあ金閣寺は? / じゃあ光明院は?", "汐浦市長谷5-1"),
    ],
)
def test_follow_ups(town, turns, expected):
    assert {entry.label for entry in converse(town, turns).answers} == set(expected.split("、"))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("寿寺は長谷にありますか / じゃあ竹林寺は? / 北山は?", "はい"),
        ("長谷にある寺を教えて / じゃあ北山は? / そこの住所は?", "汐浦市北山1-9"),
        ("郷土資料室の入場料は? / 北山のほう / 住所は?", "汐浦市北山8-8"),
    ],
)
def test_follow_ups_that_may_need_a_yes(town, confirming, turns, expected):
    context = None
    for text in turns.split(" / "):
        context = (answer := confirming(town, text, context)).context
    assert [entry.label for entry in answer.answers] == [expected]


@pytest.mark.parametrize(
    "turns",
    [
        "寿寺の住所は? / 北部民俗館の電話番号は?",
        "寿寺の住所は? / 北部民俗館の電話番号は? / 入場料は?",
        "寿寺の住所は? / ほげほげの電話番号は?",
        "寿寺の住所は? / 東京タワーは? / 入場料は?",
        "郷土資料室の入場料は? / 7",
        "郷土資料室の入場料は? / 0",
    ],
)
def test_no_subject_is_borrowed(town, turns):
    assert converse(town, turns).answers == ()


def test_namesakes_are_told_apart(town):
    answer = town.ask("郷土資料室の入場料は?")
    assert [choice.id for choice in answer.choices] == [f"{TOWN}hall1", f"{TOWN}hall2"]
    assert "1. 郷土資料室（長谷）、2. 郷土資料室（北山）" in answer.message


@pytest.mark.parametrize("question", [" ", "あ" * 2000, "\ud800"], ids=["blank", "long", "surrogate"])
def test_a_stale_context_is_forgotten(town, question):
    context = {"question": question, "subjects": [f"{TOWN}gone", f"{TOWN}Temple", "_:b99"], "choices": ["x"]}
    assert town.ask("そこの住所は?", context).reason == "which_subject"
    assert town.ask("竹林寺は?", context).answers == ()


def test_a_choice_keeps_its_number_when_another_is_gone(town):
    context = town.ask("郷土資料室の入場料は?").context.to_dict() | {"choices": [f"{TOWN}gone", f"{TOWN}hall2"]}
    assert town.ask("2", context).answers[0].label == "250円"


def test_a_context_may_be_written_by_hand(town):
    assert town.ask("入場料は?", {"subjects": [f"{TOWN}chikurin"]}).answers[0].label == "500円"
    with pytest.raises(ZsnluError, match="context"):
        town.ask("入場料は?", {"subjects": f"{TOWN}chikurin"})


def test_the_terminal_keeps_the_context():
    keyboard, terminal = pytest.importorskip("pty").openpty()
    program = "import sys; from zsnlu.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "ask", "--json", "--kb", str(Path(__file__).parent / "town.ttl")]
    try:
        os.write(keyboard, "寿寺の入場料は?\n\nじゃあ竹林寺は?\n\x04".encode())
        done = subprocess.run(command, stdin=terminal, capture_output=True, timeout=120, check=True)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert [json.loads(line)["answers"][0]["label"] for line in done.stdout.splitlines()] == ["300円", "500円"]


def test_the_conditions_of_a_declined_question_do_not_narrow_the_next():
    nlu = zsnlu.load("sightseeing.ttl")
    first = nlu.ask("博物館はいくら?")
    missed = nlu.ask("月曜日は開いていますか", first.context)
    question = "入場料が一番高いのは"
    assert nlu.ask(question, missed.context).message == nlu.ask(question).message
