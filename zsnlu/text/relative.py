"""Expressions of time in a question, set against the present: 明日, 来週の火曜, 3年以上前, 1月18日."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from zsnlu.text.calendar import Stretch, in_year, months, moved, period
from zsnlu.text.dates import calendar_date, whole_days
from zsnlu.text.days import SATURDAY, SUNDAY, Day, day_on, time_words
from zsnlu.text.mentions import find_amounts
from zsnlu.text.numerals import SMALL_NUMBER, read_number
from zsnlu.text.time_patterns import WEEKEND, days_of, time_patterns
from zsnlu.text.tokens import tokenize_normal
from zsnlu.text.units import Amount

_LAST_ORDINAL = date.max.toordinal()


@dataclass(frozen=True)
class Time:
    start: int
    end: int
    dates: Amount | None  # the days meant
    days: tuple[Day, ...]  # the same, for a schedule; none for a long stretch
    minute: int | None
    relative: bool  # 明日 is; 月曜 and 1月18日 are not, though their `dates` are the nearest such days


def find_times(normal: str, now: datetime) -> list[Time]:
    """All the expressions of time in a normalised text. They may overlap, and the likelier reading comes first."""
    finder = _Finder(normal, now)
    finders: list[Callable[[], Iterator[Time]]] = [
        finder.words, finder.periods, finder.weekdays, finder.distances, finder.dates,
    ]  # fmt: skip
    return sorted(dict.fromkeys(time for find in finders for time in find()), key=lambda time: (time.start, -time.end))


def _time(start: int, end: int, stretch: Stretch, minute: int | None = None, relative: bool = True) -> Time:
    first, last = stretch
    days = (day_on(int(first)),) if first == last and 1 < first < _LAST_ORDINAL else ()
    return Time(start, end, whole_days(first, last), days, minute, relative)


class _Finder:
    def __init__(self, normal: str, now: datetime) -> None:
        self.text, self.today, self.minute = normal, now.date(), now.hour * 60 + now.minute
        self.ordinal, self.patterns = now.toordinal(), time_patterns()

    @cached_property
    def _edges(self) -> set[int]:
        return {edge for token in tokenize_normal(self.text) for edge in (token.start, token.end)}

    def _is_word(self, start: int, end: int) -> bool:
        """Not the 今 of 今治, nor the いま of ございます."""
        return {start, end} <= self._edges or (start == 0 and self.text[:end] in ("いま", "きょう"))

    def words(self) -> Iterator[Time]:
        patterns, today, eras = self.patterns, self.ordinal, time_words("eras")
        for match in patterns.word.finditer(self.text):
            word, span = match[0], match.span()
            if not self._is_word(*span) or patterns.period.match(self.text, span[0]):
                continue
            if word in patterns.now:
                yield _time(*span, (today, today), self.minute)
            if word in patterns.from_now + patterns.until_now:
                yield _time(*span, (today, math.inf) if word in patterns.from_now else (-math.inf, today))
            elif word in patterns.moments:
                offset, minute = patterns.moments[word]
                is_under_way = offset == 0 and minute >= 720 and self.minute > minute
                yield _time(*span, period("day", self.today, offset), self.minute if is_under_way else minute)
            elif word in patterns.remainders:
                yield _time(*span, (today, period(patterns.remainders[word], self.today)[1]))
            elif word in eras:
                ends = [start.toordinal() - 1 for start in eras.values() if start > eras[word]]
                yield _time(*span, (eras[word].toordinal(), min(ends, default=math.inf)), relative=False)

    def periods(self) -> Iterator[Time]:
        found = [(m, *self.patterns.offsets[m[0]]) for m in self.patterns.period.finditer(self.text)]
        edges = self.patterns.own_edge.finditer(self.text)
        for match, unit, offset in found + [(m, "month" if m[0] == "月" else "fiscal_year", 0) for m in edges]:
            stretch = period(unit, self.today, offset)
            if match.re is self.patterns.period and self._is_word(*match.span()):
                yield _time(*match.span(), stretch)
            part = self.patterns.part.match(self.text, match.end())
            if unit != "day" and part and part.lastgroup:
                with suppress(ValueError):  # 来月31日
                    yield from self._parts(match.start(), part, unit, *stretch)

    def _parts(self, start: int, part: re.Match[str], unit: str, first: int, last: int) -> Iterator[Time]:
        """去年の12月, 来月15日, 今月末, 来週末."""
        if unit == "week":
            if part["end"]:
                yield _on_days(start, part.end(), [last - 1, last])
            return
        opening = date.fromordinal(first)
        if part["month"] and unit != "month":
            month = int(read_number(part["month"]))
            year = opening.year + (month < opening.month)
        elif unit == "month" and not part["month"]:
            year, month = opening.year, opening.month
        else:
            if part["end"] or part["beginning"]:
                edge = period("month", date.fromordinal(last if part["end"] else first))
                yield _time(start, part.end(), edge)
            return
        day = int(read_number(part["day"])) if part["day"] else None
        dates = calendar_date(year, month, day, part["end"] or part["part"] or (part["beginning"] and "上旬"))
        yield _time(start, part.end(), (int(dates.low), int(dates.high)))

    def _runs(self) -> Iterator[list[re.Match[str]]]:
        """Days that are named together: 土日祝, 月・水・金曜."""
        run: list[re.Match[str]] = []
        for match in self.patterns.day.finditer(self.text):
            if run and self.text[run[-1].end() : match.start()] not in ("", "・"):
                yield run
                run = []
            if run or match["suffix"] or not match["first"] or match.start() in self._edges:
                run.append(match)
        if run:
            yield run

    def weekdays(self) -> Iterator[Time]:
        for run in self._runs():
            if run[0][0] in "月日" and run[1:] and self.patterns.period.search(self.text[: run[0].end()][-2:]):
                run = run[1:]  # the 日 of 明日土曜
            start, end = run[0].start(), run[-1].end()
            days = tuple(day for match in run for day in days_of(match))
            if all(match["first"] and not match["suffix"] for match in run):
                order = [day.weekday or 0 for day in days]
                if len(days) < 2 or order != sorted(set(order)) or order == [0, SUNDAY] or end not in self._edges:
                    continue  # 水, 土木, 月日
            elif run[0]["holiday"] == self.text[start:end] == "祝":
                continue
            yield from self._pointed(start, end, days)
            yield Time(start, end, self._coming(days), days, None, False)

    def _among(self, days: tuple[Day, ...], first: int, last: int) -> list[int]:
        return [ordinal for ordinal in range(first, last + 1) if any(day.falls_on(ordinal) for day in days)]

    def _coming(self, days: tuple[Day, ...]) -> Amount | None:
        if days[0].new_year:
            year = self.today.year - ((self.today.month, self.today.day) <= (1, 3))
            return whole_days(months(year, 12)[1] - 2, months(year, 12)[1] + 3)
        if days == WEEKEND:
            sunday = period("week", self.today)[1]
            return whole_days(sunday - 1, sunday)
        found = self._among(days, self.ordinal, self.ordinal + (130 if days[0].nth else 6)) if len(days) == 1 else []
        return whole_days(found[0], found[0]) if found else None

    def _pointed(self, start: int, end: int, days: tuple[Day, ...]) -> Iterator[Time]:
        """来週の火曜, 今度の土曜, 来月の第3月曜."""
        pointer = self.patterns.pointer.search(self.text, 0, start)
        if not pointer or pointer.start() not in self._edges:
            return
        if pointer["period"]:
            unit, offset = self.patterns.offsets[pointer["period"]]
            found = self._among(days, *period(unit, self.today, offset)) if unit in ("day", "week", "month") else []
        elif pointer["last"]:
            found = self._among(days, self.ordinal - (35 if days[0].nth else 7), self.ordinal - 1)[-len(days) :]
        else:
            is_under_way = days == WEEKEND and self.today.weekday() == SATURDAY
            first = self.ordinal + (1 + is_under_way if pointer["next"] else 0)
            found = self._among(days, first, first + 130)[: len(days)]
        if found:
            yield _on_days(pointer.start(), end, found)

    def distances(self) -> Iterator[Time]:
        today = self.ordinal
        for match in self.patterns.distance.finditer(self.text):
            unit, size = self.patterns.lengths[match["unit"] or match["fixed"]]
            count = int((read_number(match["count"] or "1") + 0.5 * bool(match["half"])) * size)
            ahead, back = moved(self.today, unit, count), moved(self.today, unit, -count)
            if match["elapsed"] or (match["beyond"] and match.lastgroup in ("later", "earlier")):
                yield _time(*match.span(), (ahead, math.inf) if match["later"] else (-math.inf, back))
            elif match["later"] or match["earlier"]:
                signed = count if match["later"] else -count
                whole = ("year", signed // 12) if size == 12 and not match["half"] else (unit, signed)
                yield _time(*match.span(), period(whole[0], self.today, whole[1]))
                if size == 7:
                    yield _time(*match.span(), period("week", self.today, signed // 7))
            elif match["within"] or match["either"] or match["past"] or match["coming"]:
                both = [(today, ahead)] * (not match["past"]) + [(back, today)] * (not match["coming"])
                yield from (_time(*match.span(), stretch) for stretch in (both[::-1] if match["either"] else both))

    def dates(self) -> Iterator[Time]:
        for start, end, amount in find_amounts(self.text):
            if amount.dimension == "date":
                minute = round(amount.low % 1 * 1440) if amount.low == amount.high else None
                yield _time(start, end, (amount.low // 1, amount.high // 1), minute, relative=False)
                continue
            stretches = sorted(self._yearless(amount, self.text[start:end]), key=self._remoteness)
            minute = round(amount.low % 1 * 1440) if amount.low == amount.high and amount.low % 1 else None
            if stretches:
                is_past = stretches[0][1] < self.ordinal
                others = [stretch for stretch in stretches[1:] if (stretch[1] < self.ordinal) != is_past]
                yield from (_time(start, end, stretch, minute, False) for stretch in [stretches[0], *others[:1]])

    def _remoteness(self, stretch: Stretch) -> float:
        return max(stretch[0] - self.ordinal, self.ordinal - stretch[1])

    def _yearless(self, amount: Amount, written: str) -> Iterator[Stretch]:
        for offset in (0, 1, -1):
            if amount.dimension == "day of year":
                year = self.today.year + offset
                first, last = in_year(year, int(amount.low), 1), in_year(year, int(amount.high), 0)
                if first <= last:  # else 29 February
                    yield first, last
            elif re.fullmatch(f"{SMALL_NUMBER}日", written) and amount.number >= 1:
                first, last = period("month", self.today, offset)
                if (day := first + int(amount.number) - 1) <= last:
                    yield day, day


def _on_days(start: int, end: int, ordinals: list[int]) -> Time:
    return Time(start, end, whole_days(ordinals[0], ordinals[-1]), tuple(map(day_on, ordinals)), None, True)
