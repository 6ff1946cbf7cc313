"""Columns that belong together: a start and its end, latitude and longitude, a question and its answer."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.kinds import normal_cell
from zsnlu.kb.schema.words import looks_like, section
from zsnlu.text.dates import MINUTES_IN_DAY

Pair = tuple[Column, Column]
_DAWN = 300  # a last order or last train before 5:00 belongs to the evening before
_WORDY = (Kind.NAME, Kind.TEXT, Kind.PROSE, Kind.CATEGORY, Kind.LIST, Kind.QUESTION, Kind.ANSWER)


def find_periods(columns: list[Column], groups: tuple[str, ...] = ("stays", "journeys")) -> list[Pair]:
    timed = [(column, Header(column.label).text) for column in columns if column.kind in (Kind.DATE, Kind.CLOCK)]
    words = [pair for group in groups for pair in section("pairs")[group]]
    return [
        (start, end)
        for (start, first), (end, second) in permutations(timed, 2)
        if start.profile.dimension == end.profile.dimension
        and any(a in first and _plain(first.replace(a, b)) == _plain(second) for a, b in words)
    ]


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


def find_faq(columns: list[Column], text: Callable[[int], str]) -> Pair | None:
    def cells(column: Column) -> list[str]:
        return [normal_cell(text(term)) for term in column.terms[:: len(column.terms) // 50 + 1].tolist()]

    def length(column: Column) -> float:
        return float(np.mean([len(cell) for cell in cells(column)]))

    def share(column: Column, look: str) -> float:
        return float(np.mean([looks_like(look, cell) for cell in cells(column)]))

    wordy = [column for column in columns if column.kind in _WORDY and len(column.terms)]
    answers = [column for column in columns if Header(column.label).says("answer") and column.kind != Kind.MARK]
    questions = [column for column in wordy if Header(column.label).says("question") and length(column) >= 5]
    questions = questions or [column for column in wordy if length(column) >= 8 and share(column, "question") >= 0.6]
    if not questions:
        return None
    others = [column for column in wordy if column is not questions[0]]
    answers = [column for column in answers if column is not questions[0]]
    answers = answers or [column for column in others if length(column) >= 12 and share(column, "sentence") >= 0.5]
    return (questions[0], max(answers, key=length)) if answers else None
