"""What one cell says of when its row is open, as rules of which the later override the earlier."""

from dataclasses import dataclass
from datetime import date
from enum import IntEnum

from zsnlu.text.dates import DAYS_IN_LEAP_YEAR
from zsnlu.text.days import SATURDAY, Day, day_of_leap_year, day_on, is_holiday, nths

Span = tuple[int, int]  # minutes from the day's start, without the last
_NEW_YEARS_DAY = 1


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

    def covers(self, day: Day) -> Level:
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


def _any(days: tuple[When, ...], day: Day) -> Level:
    return max((when.covers(day) for when in days), default=Level.ALWAYS)


@dataclass(frozen=True)
class Rule:
    open: bool
    days: tuple[When, ...] = ()  # none for every day
    spans: tuple[Span, ...] = ()  # none for the whole day
    within: tuple[When, ...] = ()  # what the day must be too: the season of 4~9月の土日
    replaces: bool = False  # on its days, the hours of earlier rules do not count
    moved: int = 0  # it holds so many days after its days, where those are holidays
    sure: bool = True

    def covers(self, day: Day) -> Level:
        if self.moved:
            return self._covers_moved(day.ordinal) if day.ordinal is not None else Level.NEVER
        level = min(self._among(self.days, day), self._among(self.within, day))
        return level if self.sure else min(level, Level.UNSURE)

    def _among(self, days: tuple[When, ...], day: Day) -> Level:
        level = _any(days, day)
        if level == Level.NEVER and day.ordinal is None and day.weekday is not None:
            is_long = any(when.is_seasonal and when.last - when.first > 27 for when in days)
            if self.open and days is self.days and all(when.is_seasonal for when in days):
                return Level.UNSURE
            if is_long and days is self.within:
                return Level.SOMETIMES
        return level

    def _covers_moved(self, ordinal: int) -> Level:
        """To the first day that is no holiday."""
        if is_holiday(ordinal):
            return Level.NEVER
        level = Level.NEVER
        while is_holiday(ordinal := ordinal - self.moved):
            level = max(level, _any(self.days, day_on(ordinal)))
        return level

    def says(self, minute: int | None) -> bool | None:
        """Open, closed, or nothing of this minute. Without a minute: at some time of the day."""
        if minute is None:
            return True if self.open else None if self.spans else False
        if not self.spans or any(start <= minute < end for start, end in self.spans):
            return self.open
        return False if self.replaces else None


@dataclass(frozen=True)
class Timetable:
    rules: tuple[Rule, ...] = ()
    irregular: bool = False  # it may be closed on any day: 不定休, or words that could not be read
    all_year: bool = False  # 年中無休

    @property
    def spans(self) -> list[Span]:
        return [span for rule in self.rules if rule.open for span in rule.spans]

    @property
    def names_days(self) -> bool:
        return any(rule.days for rule in self.rules)

    @property
    def names_weekdays(self) -> bool:
        return any(not when.is_seasonal for rule in self.rules for when in rule.days)

    def open_at(self, day: Day, minute: int | None = None) -> Level:
        """By the day's own hours, which run past 24:00 when it closes after midnight."""
        if not self.rules:
            return Level.UNSURE
        level, is_settled = _level(not self.rules[0].open), False
        for rule in self.rules:
            cover = rule.covers(day)
            if cover == Level.NEVER:
                continue
            is_settled = is_settled or bool(rule.days) or not day.new_year
            said = rule.says(minute)
            if said is not None and _level(said) != level:
                level = _level(said) if cover == Level.ALWAYS else cover if level != Level.UNSURE else level
        if not is_settled and self._is_silent_on(day, level):
            return Level.UNSURE
        return level

    def _is_silent_on(self, day: Day, level: Level) -> bool:
        """月曜定休 says nothing of New Year, nor 月~金 of holidays."""
        if day.new_year:
            return not self.all_year
        mentions_workdays = any(when.kind == "workday" for rule in self.rules for when in rule.days)
        return day.holiday and day.ordinal is None and level == Level.NEVER and not mentions_workdays
