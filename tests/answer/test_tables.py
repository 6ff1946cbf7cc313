"""A table has no classes: a category column, or the ending of the names, says what kind a row is."""

from functools import cache
from pathlib import Path

import pytest

import zsnlu


@cache
def table(name):
    return zsnlu.load(Path(__file__).parent / f"{name}.csv")


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("appliances", "重さが一番軽い掃除機は?", {"スイスイ500"}),
        ("appliances", "価格が10万円以下の掃除機は?", {"スイスイ500", "くるりん丸"}),
        ("appliances", "重さが2000g以下のものは?", {"スイスイ500"}),
        ("appliances", "東区の冷蔵庫は?", {"氷室350"}),
        ("appliances", "コードレスの掃除機は?", {"スイスイ500"}),
        ("appliances", "掃除機は何件?", {"2"}),
        ("appliances", "全部で何件?", {"4"}),
        ("appliances", "くるりん丸は冷蔵庫ですか", {"いいえ"}),
        ("appliances", "東区の洗濯機は?", set()),
        ("appliances", "価格が一番安い洗濯機は?", set()),
        ("appliances", "氷室400の価格は?", set()),
        ("facilities", "東区の保育園は?", {"若葉保育園"}),
        ("facilities", "図書館は何件?", {"2"}),
        ("facilities", "定員が100人以上の図書館は?", {"中央図書館"}),
        ("facilities", "定員が一番多い保育園は?", {"若葉保育園"}),
        ("facilities", "駐車場がない保育園は?", {"青空保育園"}),
        ("facilities", "西区の公園は?", set()),
        ("facilities", "西図書館の定員は?", set()),
        ("facilities", "みどり公園の定員は100人以上ですか", set()),
    ],
)
def test_answers(confirming, name, question, expected):
    answer = confirming(table(name), question) if expected else table(name).ask(question)
    assert {entry.label for entry in answer.answers} == expected
