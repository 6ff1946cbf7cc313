import pytest

import zsnlu
from zsnlu.evaluation.compare import compare
from zsnlu.evaluation.coverage import Point, sweep
from zsnlu.evaluation.gold import from_record
from zsnlu.evaluation.metrics import Outcome, figures, interval
from zsnlu.evaluation.misses import Labels, confusions, misses
from zsnlu.evaluation.summary import answers_by_kind

PETS = "http://example.org/pets/"


def entry(name):
    return {"id": f"id:{name}", "label": name}


def mapped(given, **gold):
    spans = [{"role": "pred", "entry": name and entry(name)} for name in given]
    return Outcome(from_record({"text": "?", **gold}), {"spans": spans})


def asked(wanted, given, confidence=1.0, text="?"):
    result = {"status": "answered" if given else "unknown", "answers": [*map(entry, given)], "confidence": confidence}
    return Outcome(from_record({"text": text, "kind": "lookup" if wanted else "oos", "answers": wanted}), result)


def test_roles_are_micro_averaged_over_entries():
    run = [
        mapped(["a", "a", None], pred=["id:a"]),  # found once
        mapped(["b", "x", "k"], pred=["b", "c"], optional=["k"], hard=True),  # found, spurious, missed
        mapped([], pred=["d"]),  # missed
    ]
    assert figures(run) == pytest.approx(
        {"pred precision": 200 / 3, "pred recall": 50, "pred F": 400 / 7}
        | {"hard precision": 50, "hard recall": 50, "hard F": 50}
    )


ANSWERS = [
    asked(["a"], ["a"], 0.9),
    asked(["a", "b"], ["a"], 0.6),
    asked(["a"], ["a"], 0.6),
    asked(["a"], []),
    asked(["a"], []),
    asked([], ["a"], 0.2),
    asked([], []),
    asked([], []),
]


def test_an_answer_needs_the_whole_set():
    assert figures(ANSWERS) == pytest.approx({"answer": 40, "precision": 50, "declined": 200 / 3})


def test_answers_by_kind():
    assert answers_by_kind(ANSWERS) == {
        "lookup": {"questions": 5, "right": 2, "wrong": 1, "unanswered": 2},
        "oos": {"questions": 3, "right": 2, "wrong": 1, "unanswered": 0},
    }


def test_the_sweep_takes_tied_answers_together():
    assert sweep(ANSWERS) == [Point(0.9, 12.5, 100), Point(0.6, 37.5, 200 / 3), Point(0.2, 50, 50)]


def test_the_interval_is_near_the_binomial_one():
    run = [asked(["a"], ["a"])] * 200 + [asked(["a"], [])] * 200
    assert interval(run, "answer") == pytest.approx((50 - 1.96 * 2.5, 50 + 1.96 * 2.5), abs=0.7)
    assert interval(run, "precision") == (100, 100)


def test_runs_are_paired_by_question_in_any_order():
    first = [asked(["a"], ["a"], text="1"), asked(["a"], [], text="2")]
    second = [asked(["a"], [], text="2"), asked(["b"], ["a"], text="1")]
    comparison = compare(first, second)
    assert comparison["tests"] == {"answer": {"table": ((0, 1), (0, 1)), "p_value": 1, "exact": True}}
    assert comparison["gold_changed"] == 1


@pytest.fixture(scope="module")
def labels():
    return Labels(zsnlu.load("pets.ttl").index.graph)


def test_confusions_are_in_labels_and_the_commonest_comes_first(labels):
    run = [mapped([], pred=[PETS + "age"]), *[mapped(["性格"], pred=[PETS + "coat"])] * 2, mapped(["a"], pred=["a"])]
    assert confusions(run, labels) == [(("毛色",), ("性格",), ["?", "?"]), (("推定年齢",), (), ["?"])]


def test_a_miss_shows_what_set_the_winner_apart(labels):
    outcome = mapped(["a", "x"], pred=["a"], subj=[PETS + "p3"])
    for span in outcome.result["spans"]:
        span["explanation"] = [
            span["entry"] | {"contributions": {"shared": 9.0, "small": 1.0}},
            entry("y") | {"contributions": {"shared": 9.0, "large": 2.0}},
        ]
    [miss] = misses([outcome], labels)
    assert [(fault.wanted, fault.got) for fault in miss.faults] == [(("マロン",), ()), (("a",), ("a", "x"))]
    assert [(reason.best, reason.features) for reason in miss.reasons] == [("x", [("large", -2), ("small", 1)])]
