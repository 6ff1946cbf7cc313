"""Choosing the columns that tell when a table's rows are open."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.kinds import normal_cell
from zsnlu.kb.schema.relations import find_periods
from zsnlu.kb.schema.timetable_reader import read_closures, read_timetable
from zsnlu.kb.schema.timetable_words import pieces, without_days
from zsnlu.kb.schema.words import header_pattern

_MOST_NOTES = 5000


class Role(StrEnum):
    DAYS = "days"  # open or closed days, or a season: each such column can close a row
    TICKS = "ticks"  # a mark for the days that the header names
    HOURS = "hours"
    NOTES = "notes"  # closures, and hours where the row has no others


@dataclass(frozen=True)
class Source:
    role: str
    column: int
    end: int | None = None  # the column that ends what `column` starts
    days: str = ""  # the header, if it names the days that the column is about


def _days_in(column: Column) -> str:
    text = Header(column.label).text
    has_days = any(not when.is_seasonal for piece in pieces(text) for when in piece.days)
    return text if has_days and not column.profile.closed else ""


def _stem(column: Column) -> str:
    """A header without its days and parts of the day: 診療時間 of 土曜午前診療時間."""
    return header_pattern("parts").sub("", without_days(Header(column.label).text))


def _rank(stem: str) -> int:
    if header_pattern("side_hours").search(stem):
        return 3
    return 0 if header_pattern("open").search(stem) else 1 if header_pattern("plain").search(stem) else 2


def _hours(columns: list[Column]) -> list[Source]:
    """The main hours, which may take several columns. 延長保育時間 and 朝食時間 are other hours."""
    found: list[tuple[Column, Column | None]] = [
        (column, None) for column in columns if column.kind == Kind.HOURS and not column.profile.closed
    ]
    found += [pair for pair in find_periods(columns, ("stays",)) if pair[0].kind == Kind.CLOCK]
    stems = [_stem(start) for start, _ in found]
    if not found:
        return []
    best = min(stems, key=lambda stem: (_rank(stem), bool(header_pattern("notes").search(stem))))
    return [
        Source(Role.HOURS, start.number, end and end.number, _days_in(start))
        for (start, end), stem in zip(found, stems, strict=True)
        if _rank(stem) < 3 and (stem == best or _rank(stem) == 1)
    ]


def _days(columns: list[Column], has_hours: bool) -> list[Source]:
    closed = [column for column in columns if column.profile.closed and column.kind != Kind.MARK]
    closed = [column for column in closed if column.kind in (Kind.DAYS, Kind.DATE, Kind.HOURS, Kind.LINK)]
    listed = [column for column in columns if column.kind == Kind.DAYS and not column.profile.closed]
    # Several columns of days, as for kinds of rubbish, are each about something else.
    ranked = [column for column in listed if _rank(_stem(column)) <= (2 if has_hours and len(listed) == 1 else 1)]
    chosen = [*closed, *(ranked if len(ranked) == 1 else [])]
    if not chosen and not has_hours:
        return []
    dated = [column for column in columns if column.kind == Kind.DATE and Header(column.label).says("open")]
    periods = find_periods(dated, ("stays",))
    seasons = [
        column
        for column in dated
        if column not in closed
        and not any(column in pair for pair in periods)
        and (Header(column.label).says("season") or re.search("開催|実施", column.label))
    ]
    return [Source(Role.DAYS, column.number) for column in chosen + seasons] + [
        Source(Role.DAYS, start.number, end.number) for start, end in periods[:1]
    ]


def _ticks(columns: list[Column]) -> list[Source]:
    marked = [column for column in columns if column.kind in (Kind.MARK, Kind.CATEGORY, Kind.TEXT, Kind.DAYS)]
    return [
        Source(Role.TICKS, column.number, days=days)
        for column in marked
        if (days := _days_in(column))
        and (_rank(_stem(column)) == 1 or (column.kind == Kind.MARK and _rank(_stem(column)) == 0))
    ]


def _tells_times(column: Column, text: Callable[[int], str]) -> bool:
    cells = (normal_cell(text(term)) for term in np.unique(column.terms)[:_MOST_NOTES].tolist())
    likely = (cell for cell in cells if re.search("休|[0-9][:時]", cell))
    return any(read_timetable(cell).spans or read_closures(cell).rules for cell in likely)


def find_sources(columns: list[Column], text: Callable[[int], str]) -> list[Source]:
    hours, ticks = _hours(columns), _ticks(columns)
    if not hours and len(ticks) == 1 and _rank(_stem(next(c for c in columns if c.number == ticks[0].column))):
        ticks = []  # a lone 月 or 日 is no weekday
    sources = [*hours, *_days(columns, bool(hours)), *ticks]
    used = {source.column for source in sources}
    notes = [column for column in columns if column.number not in used and Header(column.label).says("notes")]
    return sources and sources + [Source(Role.NOTES, column.number) for column in notes if _tells_times(column, text)]
