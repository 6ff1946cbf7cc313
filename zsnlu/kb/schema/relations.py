"""Columns that belong together: a start and its end, latitude and longitude, a question and its answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.words import looks_like, normal_cell, section
from zsnlu.text.dates import MINUTES_IN_DAY

Pair = tuple[Column, Column]
_DAWN = 300  # a last order or last train before 5:00 belongs to the evening before
_WORDY = (Kind.NAME, Kind.TEXT, Kind.PROSE, Kind.CATEGORY, Kind.LIST, Kind.QUESTION, Kind.ANSWER)


class _Look(NamedTuple):
    asks: int  # 3 by the settings, 2 by its header, 1 by its cells, else 0
    answers: int
    length: float


def find_periods(columns: list[Column], groups: tuple[str, ...] = ("stays", "journeys")) -> list[Pair]:
    timed = {_plain(Header(column.label).text): column for column in columns if column.kind in (Kind.DATE, Kind.CLOCK)}
    words = [pair for group in groups for pair in section("pairs")[group]]
    pairs = (
        (start, timed.get(_plain(header.replace(first, second))))
        for start in timed.values()
        for header in [Header(start.label).text]
        for first, second in words
        if first in header
    )
    return list(dict.fromkeys((a, b) for a, b in pairs if b and a.profile.dimension == b.profile.dimension))


def _plain(header: str) -> str:
    return header.removesuffix("日").removesuffix("予定")


def move_past_midnight(columns: list[Column]) -> None:
    """Makes a closing time of 2:00 later than one of 23:00."""
    starts = {end.number: start for start, end in find_periods(columns) if end.kind == Kind.CLOCK}
    for column in columns:
        if column.kind != Kind.CLOCK or not (column.number in starts or Header(column.label).says("late")):
            continue
        limit = np.full(len(column.rows), float(_DAWN))
        if start := starts.get(column.number):
            at = np.searchsorted(start.rows, column.rows).clip(max=len(start.rows) - 1)
            known = (start.rows[at] == column.rows) & ~np.isnan(start.low[at])
            limit[known] = start.low[at][known]
        late = (column.high <= limit) & (column.high < MINUTES_IN_DAY)
        column.low[late] += MINUTES_IN_DAY
        column.high[late] += MINUTES_IN_DAY


def find_place(columns: list[Column]) -> Pair | None:
    angles = [column for column in columns if column.kind == Kind.COORDINATE]
    if both := next((column for column in angles if np.any(column.low < column.high)), None):
        return both, both
    # Values outweigh headers, which are now and then swapped.
    wide = [column for column in angles if np.nanmedian(np.abs(column.low)) > 90]
    longitudes = wide or [column for column in angles if Header(column.label).says("longitude")]
    latitudes = [column for column in angles if column not in longitudes]
    return (latitudes[0], longitudes[0]) if latitudes and longitudes else None


class FaqFinder:
    """In a graph many tables share a column, whose cells are looked at once."""

    def __init__(self, text: Callable[[int], str]) -> None:
        self._text = text
        self._looks: dict[int, _Look] = {}

    def _look(self, column: Column) -> _Look:
        if column.number not in self._looks:
            cells = [normal_cell(self._text(term)) for term in column.terms[:: len(column.terms) // 50 + 1].tolist()]
            header = Header(column.label)
            length, questions, sentences = np.mean(
                [(len(cell), looks_like("question", cell), looks_like("sentence", cell)) for cell in cells], axis=0
            )
            asks = 2 if header.says("question") and length >= 5 else int(length >= 8 and questions >= 0.6)
            answers = 2 if header.says("answer") else int(length >= 12 and sentences >= 0.5)
            asks, answers = 3 if column.kind == Kind.QUESTION else asks, 3 if column.kind == Kind.ANSWER else answers
            self._looks[column.number] = _Look(asks * (column.kind in _WORDY), answers, length)
        return self._looks[column.number]

    def find(self, columns: list[Column]) -> Pair | None:
        question = max(columns, key=lambda column: self._look(column).asks, default=None)
        others = [column for column in columns if column is not question and column.kind != Kind.MARK]
        answer = max(others, key=lambda column: self._look(column)[1:], default=None)
        return (
            (question, answer)
            if question and answer and self._look(question).asks and self._look(answer).answers
            else None
        )
