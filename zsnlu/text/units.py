"""The `Amount` type, and the units and words that amounts are written with."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from zsnlu.paths import RESOURCES

KANJI = "[一-鿿々]"


@dataclass(frozen=True)
class Amount:
    """An inclusive interval in the base unit of its dimension. A date covers its whole day, month or year."""

    low: float
    high: float
    dimension: str
    number: float  # the first number as written; for a date, its western year
    per: str = ""
    other_readings: tuple["Amount", ...] = field(default=(), compare=False, repr=False)


Found = tuple[int, Amount]  # where an amount ends in the text, and the amount


def readings(amount: Amount) -> list[Amount]:
    """The amount, then whatever else its writing may mean: 5キロ is a length, a mass or a speed."""
    return [amount, *amount.other_readings]


def ambiguous(usual: Amount, *others: Amount) -> Amount:
    return replace(usual, other_readings=others)


def rounded(value: float) -> float:
    """Without the noise of binary arithmetic, so that 1.1 km equals 1100 m."""
    return float(f"{value:.15g}")


@cache
def table(name: str) -> dict[str, Any]:
    return language_file("units")[name]


@cache
def language_file(name: str) -> dict[str, Any]:
    import tomllib  # slow to import, and many questions hold no amount

    return tomllib.loads((RESOURCES / "language" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(table("words")[name].split())


def each_word(entries: dict[str, Any]) -> dict[str, Any]:
    """A table whose keys list several words, with one entry for each."""
    return {word: value for key, value in entries.items() for word in key.split()}


@cache
def by_word(name: str) -> dict[str, Any]:
    return each_word(table(name))


@cache
def periods() -> dict[str, str]:
    return {word: period for period, names in table("periods").items() for word in names.split()}


@cache
def units() -> dict[str, list[tuple[str, float]]]:
    """The dimensions and sizes that each unit may have, the usual one first."""
    meanings: dict[str, list[tuple[str, float]]] = {}
    for dimension, sizes in table("units").items():
        for names, size in sizes.items():
            for name in names.split():
                meanings.setdefault(name, []).append((dimension, size))
    for counter in words("counters"):
        meanings[counter] = [(counter, 1)]
    return meanings


def any_of(choices: Iterable[str]) -> str:
    """A pattern for the longest of the choices."""
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=len, reverse=True)))})"


def any_word(*names: str) -> str:
    return any_of(word for name in names for word in words(name))
