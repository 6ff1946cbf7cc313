"""What one cell says of when its row is open, as rules of which the later override the earlier."""

import math
from dataclasses import dataclass
from datetime import date
from enum import IntEnum

from zsnlu.text.dates import DAYS_IN_LEAP_YEAR, MINUTES_IN_DAY
from zsnlu.text.days import SATURDAY, SUNDAY, Day, day_of_leap_year, day_on, is_holiday, nths

Span = tuple[int, int]  # minutes from the day's start, without the last
NO_END = 2 * MINUTES_IN_DAY
_NEW_YEARS_DAY = 1
_MID_MONTHS = range(15, DAYS_IN_LEAP_YEAR, 30)
_MONTH = 27  # a longer stretch of the year is a season


class Level(IntEnum):
    """How far something holds. "And" is the least of two levels, "or" the greatest."""

    NEVER = 0
    UNSURE = 1
    SOMETIMES = 2  # 第3月曜, of a plain 月曜
    ALWAYS = 3


def _level(holds: bool) -> Level:
    return Level.ALWAYS if holds else Level.NEVER


@dataclass(frozen=True)
class When:
    """Some days: a weekday, a stretch of the year, holidays."""

    kind: str
    first: int = 0  # a weekday, a day of the month or year, or an ordinal
    last: int = 0  # of a weekday, its `nth` or 0
    sure: bool = True  # 隔週 is not

    def covers(self, day: Day, season: int | None = None) -> Level:
        """`season` is a day of the year, for a day without a date."""
        if season is not None and self.is_season:
            level = _level(self._holds_day_of_year(season))
        else:
            level = self._covers_date(day.ordinal) if day.ordinal is not None else self._covers_kind(day)
        if self.sure or level == Level.NEVER:
            return level
        return Level.SOMETIMES if self.kind == "weekday" and day.ordinal is None and not day.nth else Level.UNSURE

    def _covers_kind(self, day: Day) -> Level:
        """A plain weekday is an ordinary one: no holiday, and in no special season."""
        if day.new_year:
            return _level(self.kind == "yearly" and self._holds_day_of_year(_NEW_YEARS_DAY))
        if day.holiday or day.weekday is None:
            return _level(self.kind == "holiday")
        if self.kind == "weekday" and self.first == day.weekday:
            return _level(self.last in (0, day.nth)) if day.nth or not self.last else Level.SOMETIMES
        return _level(self.kind == "workday" and day.weekday < SATURDAY)

    def _covers_date(self, ordinal: int) -> Level:
        today = date.fromordinal(ordinal)
        match self.kind:
            case "weekday":
                return _level(today.weekday() == self.first and self.last in (0, *nths(ordinal)))
            case "workday":
                return _level(today.weekday() < SATURDAY and not is_holiday(ordinal))
            case "holiday":
                return _level(is_holiday(ordinal))
            case "near_holiday":
                return _level(is_holiday(ordinal + self.first))
            case "monthly":
                return _level(today.day == self.first or (self.first == 0 and date.fromordinal(ordinal + 1).day == 1))
            case "yearly":
                return _level(self._holds_day_of_year(day_of_leap_year(ordinal)))
        return _level(self.first <= ordinal <= self.last)

    def _holds_day_of_year(self, number: int) -> bool:
        return (number - self.first) % DAYS_IN_LEAP_YEAR <= self.last - self.first

    @property
    def is_seasonal(self) -> bool:
        return self.kind in ("yearly", "dates", "monthly")

    @property
    def is_season(self) -> bool:
        return self.kind == "yearly" and self.last - self.first > _MONTH


def _any(days: tuple[When, ...], day: Day, season: int | None = None) -> Level:
    return max((when.covers(day, season) for when in days), default=Level.ALWAYS)


@dataclass(frozen=True)
class Rule:
    open: bool
    days: tuple[When, ...] = ()  # none for every day
    spans: tuple[Span, ...] = ()  # none for the whole day
    within: tuple[When, ...] = ()  # what the day must be too: the season of 4~9月の土日
    replaces: bool = False  # on its days, the hours of earlier rules do not count
    moved: int = 0  # it holds so many days after its days, where those are holidays
    sure: bool = True
    rough: bool = False  # its spans only bound the hours: 午前, 18:00~

    def covers(self, day: Day, season: int | None = None) -> Level:
        if self.moved:
            return self._covers_moved(day.ordinal) if day.ordinal is not None else Level.NEVER
        level = min(_any(self.days, day, season if self.open else None), _any(self.within, day, season))
        return level if self.sure else min(level, Level.UNSURE)

    def _covers_moved(self, ordinal: int) -> Level:
        """To the first day that is no holiday."""
        if is_holiday(ordinal):
            return Level.NEVER
        level = Level.NEVER
        while is_holiday(ordinal := ordinal - self.moved):
            level = max(level, _any(self.days, day_on(ordinal)))
        return level

    def says(self, minute: int | None) -> Level | None:
        """Whether it is open, if the rule speaks of this minute. Without a minute: at some time of the day."""
        if minute is None:
            return None if self.spans and not self.open else _level(self.open)
        if not self.spans or any(start <= minute < end for start, end in self.spans):
            return Level.UNSURE if self.rough else _level(self.open)
        return Level.NEVER if self.replaces else None


@dataclass(frozen=True)
class Timetable:
    rules: tuple[Rule, ...] = ()
    irregular: bool = False  # it may be closed on any day: 不定休, or words that could not be read
    all_year: bool = False  # 年中無休

    @property
    def spans(self) -> list[Span]:
        return [span for rule in self.rules if rule.open for span in rule.spans]

    @property
    def first_and_last(self) -> tuple[float, float] | None:
        """The earliest opening and the latest closing that the cell gives as times."""
        exact = [span for rule in self.rules if rule.open and not rule.rough for span in rule.spans]
        if exact:
            return min(start for start, _ in exact), max(end for _, end in exact)
        return next(((start, math.inf) for start, end in self.spans if end == NO_END), None)

    def open_at(self, day: Day, minute: int | None = None) -> Level:
        """By the day's own hours, which run past 24:00 when it closes after midnight."""
        if not self.rules:
            return Level.UNSURE
        if day.ordinal is not None or day.new_year or not any(when.is_season for when in self._whens):
            return self._open_at(day, minute, None)
        levels = {self._open_at(day, minute, season) for season in _MID_MONTHS}
        return Level.SOMETIMES if len(levels) > 1 and Level.UNSURE not in levels else min(levels, key=_doubt_first)

    @property
    def _whens(self) -> list[When]:
        return [when for rule in self.rules for when in (*rule.days, *rule.within)]

    def _open_at(self, day: Day, minute: int | None, season: int | None) -> Level:
        level, is_settled = _level(not self.rules[0].open), False
        for rule in self.rules:
            cover = rule.covers(day, season)
            if cover == Level.NEVER:
                continue
            is_settled = is_settled or bool(rule.days) or not day.new_year
            if (said := rule.says(minute)) is not None and said != level:
                level = said if cover == Level.ALWAYS else min(cover, said, level, key=_doubt_first)
        return level if is_settled or not self._is_silent_on(day, level) else Level.UNSURE

    def _is_silent_on(self, day: Day, level: Level) -> bool:
        """月曜定休 says nothing of New Year, 月~金 nothing of holidays, and 毎月15日 nothing of Mondays."""
        if day.new_year:
            return not self.all_year
        if level != Level.NEVER:
            return False
        if day.ordinal is None and all(when.is_seasonal and not when.is_season for when in self._whens):
            return True
        if any(when.kind == "workday" for when in self._whens):
            return day.is_a_holiday and self.open_at(Day(SUNDAY)) != Level.NEVER
        return day.holiday and day.ordinal is None


def _doubt_first(level: Level) -> int:
    return (Level.UNSURE, Level.SOMETIMES, Level.NEVER, Level.ALWAYS).index(level)
