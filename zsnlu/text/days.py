"""Days as schedules and questions speak of them: a date, 月曜, 第3月曜, 祝日."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, lru_cache
from typing import Any

from zsnlu.text.numerals import read_number
from zsnlu.text.units import language_file

LAST = -1  # as `nth`: the last such weekday of its month
SATURDAY, SUNDAY = 5, 6


@dataclass(frozen=True)
class Day:
    weekday: int | None = None  # 0 is Monday
    ordinal: int | None = None  # a calendar date, as `date.toordinal`
    nth: int | None = None  # 第3
    every: bool = False  # 毎週
    holiday: bool = False  # 祝日, whichever it is
    new_year: bool = False  # 年末年始

    @property
    def is_a_holiday(self) -> bool:
        return self.holiday if self.ordinal is None else is_holiday(self.ordinal)

    def falls_on(self, ordinal: int) -> bool:
        if self.holiday:
            return is_holiday(ordinal)
        return self.weekday == (ordinal - 1) % 7 and self.nth in (None, *nths(ordinal))

    def shifted(self, days: int) -> "Day":
        """祝日 and 第3月曜 have no certain neighbours, and stay as they are."""
        if self.ordinal is not None:
            return day_on(self.ordinal + days)
        return self if self.weekday is None or self.nth else replace(self, weekday=(self.weekday + days) % 7)


def day_on(ordinal: int) -> Day:
    return Day((ordinal - 1) % 7, ordinal)


def day_of_leap_year(ordinal: int) -> int:
    """As the dimension "day of year" counts: 1 March is always 61."""
    return date.fromordinal(ordinal).replace(year=2000).timetuple().tm_yday


def nths(ordinal: int) -> tuple[int, ...]:
    """Which of its weekday in the month a date is."""
    day, week_later = date.fromordinal(ordinal).day, date.fromordinal(ordinal + 7).day
    return ((day + 6) // 7, LAST) if week_later < day else ((day + 6) // 7,)


@lru_cache(maxsize=1024)
def is_holiday(ordinal: int) -> bool:
    """Whether a date is a national holiday of Japan."""
    import jpholiday  # few questions need it

    return jpholiday.is_holiday(date.fromordinal(ordinal))


def time_words(name: str) -> dict[str, Any]:
    return language_file("times")[name]


@cache
def _weekday_names() -> list[str]:
    names = time_words("weekdays")
    return [
        f"{letter}|(?<![a-z]){english}s?(?![a-z])"
        for letter, english in zip(names["letters"], names["english"].split(), strict=True)
    ]


def weekday_pattern(bare: str = "") -> str:
    """One weekday or a range, for `read_weekdays`. `bare` is what must follow a weekday that lacks 曜."""
    name, digit = f"(?:{'|'.join(_weekday_names())})", "[1-5一二三四五]"
    more = rf"(?:週目?)?(?:[・,、.&と/ ~]|及び|および|(?=第))+第?{digit}"
    nth = rf"第 ?{digit}(?:{more})*|{digit}(?:{more})+|{digit}(?=週)|最終|最後の"
    return (
        rf"(?P<every>毎週 ?)?(?:毎月の? ?)?(?:(?P<nth>{nth})(?:週目?)?の? ?)?"
        rf"(?P<first>{name})(?:(?P<suffix>曜日?)|{bare})(?: ?(?:[-~?ー―]|から) ?(?P<last>{name})(?:曜日?)?)?"
    )


def read_nths(written: str) -> list[int]:
    numbers = [int(read_number(digit)) for digit in re.findall("[1-5一二三四五]", written)]
    return list(range(numbers[0], numbers[-1] + 1)) if "~" in written else numbers or [LAST]


@cache
def _weekday(name: str) -> int:
    return next(number for number, pattern in enumerate(_weekday_names()) if re.fullmatch(pattern, name))


def read_weekdays(match: re.Match[str]) -> list[Day]:
    first, last = _weekday(match["first"]), _weekday(match["last"] or match["first"])
    weeks: list[int | None] = [*read_nths(match["nth"])] if match["nth"] else [None]
    return [
        Day((first + step) % 7, nth=nth, every=bool(match["every"]))
        for step in range((last - first) % 7 + 1)
        for nth in weeks
    ]
