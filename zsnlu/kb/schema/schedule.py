"""When a table's rows are open, from all the columns that tell."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

import numpy as np

from zsnlu.kb.rows import RowSet, as_mask, row_set
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.day_cells import DayCells, Reader
from zsnlu.kb.schema.sources import Role, Source
from zsnlu.kb.schema.timetable import Level, Timetable
from zsnlu.kb.schema.timetable_reader import read_timetable
from zsnlu.text.dates import DAYS_IN_LEAP_YEAR, MINUTES_IN_DAY
from zsnlu.text.days import Day, day_of_leap_year

NEVER, UNSURE, SOMETIMES, ALWAYS = map(int, Level)
SILENT = -1  # the row's cell is blank, or says nothing of this
_WHOLE_WEEK = 5  # with this many columns of weekdays, a day without one is a day off


class Schedule:
    def __init__(
        self,
        sources: list[Source],
        columns: Mapping[int, Column],
        rows: RowSet,
        cells: Callable[[str, Column], DayCells],
    ) -> None:
        self.sources, self._all_columns, self._row_set, self._cells = sources, columns, rows, cells
        numbers = [number for source in sources for number in (source.column, source.end) if number is not None]
        self.columns = [columns[number] for number in dict.fromkeys(numbers)]
        self.at = lru_cache(256)(self._at)

    @cached_property
    def _size(self) -> int:
        return max(self._row_set.bit_length(), *(int(column.rows.max(initial=0)) + 1 for column in self.columns))

    def _at(self, day: Day | None, minute: int | None) -> tuple[RowSet, RowSet]:
        """The rows that are surely open, and surely closed. Without a day: on whichever days they open."""
        levels = self._on_open_days(minute) if day is None else self._around_midnight(self._on, day, minute)
        ours = as_mask(self._row_set, self._size)[: self._size]
        return row_set(np.flatnonzero(ours & (levels == ALWAYS))), row_set(np.flatnonzero(ours & (levels == NEVER)))

    def _around_midnight(self, on: Callable[[Day, int | None], np.ndarray], day: Day, minute: int | None) -> np.ndarray:
        """1:00 on Tuesday is also 25:00 on Monday."""
        if minute is None:
            return on(day, None)
        if minute >= MINUTES_IN_DAY:
            day, minute = day.shifted(1), minute - MINUTES_IN_DAY
        if minute >= MINUTES_IN_DAY // 2:
            return on(day, minute)
        eve, late = day.shifted(-1), minute + MINUTES_IN_DAY
        return np.maximum(on(day, minute), np.where(self._hours(eve, late) >= SOMETIMES, on(eve, late), NEVER))

    def _on_open_days(self, minute: int | None) -> np.ndarray:
        week = [Day(weekday) for weekday in range(7)]
        levels = np.array([self._around_midnight(self._hours, day, minute) for day in week])
        opens = np.array([self._hours(day, None) >= SOMETIMES for day in week])
        always = opens.any(axis=0) & ((levels >= SOMETIMES) | ~opens).all(axis=0)
        return np.where(always, ALWAYS, np.where(opens.any(axis=0) & (levels <= NEVER).all(axis=0), NEVER, UNSURE))

    def _on(self, day: Day, minute: int | None) -> np.ndarray:
        hours = self._hours(day, minute)
        days = [self._levels(source, day, minute) for source in self._of(Role.DAYS)]
        told = np.array([hours, self._for_days(Role.TICKS, day, minute), *days])
        gates = np.array([*told, *self._doubts(day, minute)])
        levels = np.where(gates == SILENT, ALWAYS, gates).min(axis=0)
        if day.new_year and minute is None:  # few cells speak of it, and one that does settles it
            return np.where((levels != NEVER) & (told == ALWAYS).any(axis=0), ALWAYS, np.minimum(levels, UNSURE))
        is_told = (told != SILENT).any(axis=0) if minute is None else hours != SILENT
        return np.where(is_told, levels, np.minimum(levels, UNSURE))

    def _of(self, role: Role) -> list[Source]:
        return [source for source in self.sources if source.role == role]

    def _doubts(self, day: Day, minute: int | None) -> list[np.ndarray]:
        """What can close a row, or leave it unsure, but never opens it."""

        def irregularity(timetable: Timetable) -> int:
            return UNSURE if timetable.irregular else SILENT

        def closure(timetable: Timetable) -> int:
            return timetable.open_at(day, minute) if any(rule.covers(day) for rule in timetable.rules) else SILENT

        return [
            *(self._judged(source, Reader.NOTED_CLOSURES, closure) for source in self._of(Role.NOTES)),
            *(self._judged(source, Reader.CELL, irregularity) for source in self._of(Role.HOURS) if source.end is None),
        ]

    def _hours(self, day: Day, minute: int | None) -> np.ndarray:
        """A column for the day itself comes before the general hours, and those before the notes."""
        general = self._either([self._levels(s, day, minute) for s in self._of(Role.HOURS) if not s.days])
        levels = self._for_days(Role.HOURS, day, minute, general)
        noted = self._either([self._levels(source, day, minute) for source in self._of(Role.NOTES)])
        return np.where(levels == SILENT, noted, levels)

    def _for_days(self, role: Role, day: Day, minute: int | None, usual: np.ndarray | None = None) -> np.ndarray:
        """By the columns whose headers name days. Where a row fills some of them, a blank one is a day off."""
        usual = self._either([]) if usual is None else usual
        sources = [source for source in self._of(role) if source.days]
        if not sources:
            return usual
        headers = [read_timetable(source.days) for source in sources]
        named = [n for n, header in enumerate(headers) if header.open_at(day) == Level.ALWAYS]
        for_holidays = [n for n in named if headers[n].open_at(Day(holiday=True)) == Level.ALWAYS]
        if day.ordinal is not None and for_holidays and day.is_a_holiday:
            named = for_holidays
        levels = []
        for n in named:
            is_other_part = role == Role.TICKS and headers[n].open_at(day, minute) == Level.NEVER
            found = self._levels(sources[n], day, minute)
            levels.append(np.minimum(found, NEVER) if is_other_part else found)
        own = self._either(levels)
        is_whole_week = len(sources) >= _WHOLE_WEEK and day.weekday is not None
        if not named and not is_whole_week:
            blank = UNSURE if role == Role.HOURS or len(sources) >= _WHOLE_WEEK else SILENT
        else:
            blank = NEVER if role == Role.HOURS or is_whole_week else UNSURE
        fills_some = self._either([self._by_row(source, np.int8(ALWAYS)) for source in sources]) == ALWAYS
        return np.where(own != SILENT, own, np.where((usual == SILENT) & fills_some, blank, usual))

    def _either(self, levels: list[np.ndarray]) -> np.ndarray:
        return np.max([np.full(self._size, SILENT, np.int8), *levels], axis=0)

    def _judged(self, source: Source, reader: str, judge: Callable[[Timetable], int]) -> np.ndarray:
        return self._by_row(source, self._cells(reader, self._all_columns[source.column]).each(judge))

    def _by_row(self, source: Source, levels: np.ndarray | np.int8) -> np.ndarray:
        """Of a row's several cells, any closed day closes it, and any open day opens it."""
        column, by_row = self._all_columns[source.column], np.full(self._size, SILENT, np.int8)
        by_row[column.rows] = levels
        (np.minimum if column.profile.closed else np.maximum).at(by_row, column.rows, levels)
        return by_row

    def _levels(self, source: Source, day: Day, minute: int | None) -> np.ndarray:
        column = self._all_columns[source.column]
        if column.kind == Kind.MARK:
            return self._by_row(source, np.array([NEVER, ALWAYS, UNSURE], np.int8)[column.truth])
        if not (readers := source.readers(column)):
            return self._between(column, column if source.end is None else self._all_columns[source.end], day, minute)

        def judge(timetable: Timetable) -> int:
            if source.role == Role.NOTES and not timetable.spans:
                return SILENT
            level = timetable.open_at(day, minute)
            lacks_hours = source.role == Role.HOURS and minute is not None and not timetable.spans
            is_irregular = source.role == Role.DAYS and timetable.irregular
            return min(level, UNSURE) if lacks_hours or is_irregular else level

        return self._judged(source, readers[0], judge)

    def _between(self, start: Column, end: Column, day: Day, minute: int | None) -> np.ndarray:
        """For opening and closing times, or the first and last day of a season."""
        first, last = np.full((2, self._size), np.nan)
        first[start.rows], last[end.rows] = start.low, end.high
        levels = np.where(np.isnan(first) & np.isnan(last), SILENT, UNSURE).astype(np.int8)
        dimension = start.profile.dimension
        if dimension == "clock" and minute is None:
            return np.where(levels == SILENT, SILENT, UNSURE if day.new_year else ALWAYS)
        asked = minute if dimension == "clock" else day.ordinal
        if asked is None:
            return np.full(self._size, SILENT, np.int8)
        point = np.full(self._size, day_of_leap_year(asked) if dimension == "day of year" else asked)
        if dimension == "day of year":
            last = np.where(last < first, last + DAYS_IN_LEAP_YEAR, last)
            point = np.where(point < first // 1, point + DAYS_IN_LEAP_YEAR, point)
        first = first if dimension == "clock" else np.floor(first)
        levels[(first <= point) & (point < last)] = ALWAYS
        levels[(point < first) | (point >= last)] = NEVER
        return levels
