"""Asking all the cells of a column about a day, with each distinct timetable judged once."""

import re
from collections.abc import Callable
from enum import StrEnum

import numpy as np

from zsnlu.kb.schema.columns import NO, UNKNOWN, YES, Column
from zsnlu.kb.schema.timetable import Level, Timetable
from zsnlu.kb.schema.timetable_reader import read_noted_closures, read_noted_hours, read_timetable
from zsnlu.kb.schema.words import normal_cell
from zsnlu.text.days import Day

Text = Callable[[int], str]  # of a term
_MAY_TELL = re.compile("休|[0-9０-９][:：時]")


class Reader(StrEnum):
    CELL = "cell"
    NOTED_HOURS = "noted hours"
    NOTED_CLOSURES = "noted closures"


def _read(reader: str, column: Column, text: str) -> Timetable:
    if reader == Reader.CELL:
        return read_timetable(normal_cell(text), column.profile.closed)
    read = read_noted_hours if reader == Reader.NOTED_HOURS else read_noted_closures
    return read(normal_cell(text)) if _MAY_TELL.search(text) else Timetable()


def examples(reader: str, column: Column, text: Text) -> np.ndarray:
    """For each cell, the term of one that says the same, or -1 if it says nothing."""
    terms, cells = np.unique(column.terms, return_inverse=True)
    first: dict[Timetable, int] = {Timetable(): -1}
    return np.array([first.setdefault(_read(reader, column, text(term)), term) for term in terms.tolist()], int)[cells]


class DayCells:
    def __init__(self, reader: str, column: Column, text: Text, alike: np.ndarray) -> None:
        """`alike` is what `examples` gives."""
        terms, self._of_cell = np.unique(alike, return_inverse=True)
        self._distinct = [_read(reader, column, text(term)) if term >= 0 else Timetable() for term in terms.tolist()]

    def each(self, judge: Callable[[Timetable], int]) -> np.ndarray:
        return np.array([judge(timetable) for timetable in self._distinct], np.int8)[self._of_cell]


def names_day(timetable: Timetable, day: Day, closed: bool) -> int:
    """Whether a cell names a day, be it as open or as closed."""
    level = timetable.open_at(day)
    if level == Level.UNSURE:
        return UNKNOWN
    if level == Level.SOMETIMES:
        return NO if day.every else YES
    if (level == Level.NEVER) == closed:
        return YES
    is_half_closed = closed and any(not rule.open and rule.spans and rule.covers(day) for rule in timetable.rules)
    return UNKNOWN if timetable.irregular or is_half_closed else NO
