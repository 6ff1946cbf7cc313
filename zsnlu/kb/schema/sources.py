"""Choosing the columns that tell when a table's rows are open."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import lru_cache
from itertools import pairwise

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.day_cells import Reader
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.relations import find_periods
from zsnlu.kb.schema.timetable_words import pieces, without_days
from zsnlu.kb.schema.words import header_pattern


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

    def readers(self, column: Column) -> list[Reader]:
        """How its cells are read as timetables, if they are."""
        if self.role == Role.NOTES:
            return [Reader.NOTED_HOURS, Reader.NOTED_CLOSURES]
        is_typed = self.end is not None or column.kind == Kind.MARK
        return [] if is_typed or (column.kind == Kind.DATE and not column.profile.closed) else [Reader.CELL]


class _Subject(IntEnum):
    """What a header says that its days or hours are for. The first tells best when the row is open."""

    OPENING = 0  # 営業時間
    NOTHING = 1  # 時間, 土曜
    OTHER = 2  # 受取時間
    SIDE = 3  # 延長保育時間


@lru_cache(maxsize=4096)
def _read_header(label: str) -> tuple[str, str, _Subject]:
    """The header if it names days; what is left without its days and parts of the day; what that is about."""
    text = Header(label).text
    names_days = any(not when.is_seasonal for piece in pieces(text) if piece.kind == "days" for when in piece.days)
    stem = header_pattern("parts").sub("", without_days(text)).strip()
    subjects = {"side_hours": _Subject.SIDE, "open": _Subject.OPENING, "plain": _Subject.NOTHING}
    subject = next((subject for name, subject in subjects.items() if header_pattern(name).search(stem)), _Subject.OTHER)
    return text if names_days else "", stem, subject


def _subject(column: Column) -> _Subject:
    return _read_header(column.label)[2]


def _hours(columns: list[Column]) -> list[Source]:
    """The main hours, which may take several columns."""
    found: list[tuple[Column, Column | None]] = [
        (column, None) for column in columns if column.kind == Kind.HOURS and not column.profile.closed
    ]
    found += [pair for pair in find_periods(columns, ("stays",)) if pair[0].kind == Kind.CLOCK]
    headers = [_read_header(start.label) for start, _ in found]
    best = min(headers, key=lambda header: (header[2], bool(header_pattern("notes").search(header[1]))), default=None)
    return [
        Source(Role.HOURS, start.number, end.number if end else None, days)
        for (start, end), (days, stem, subject) in zip(found, headers, strict=True)
        if best and subject != _Subject.SIDE and (stem == best[1] or subject == _Subject.NOTHING)
    ]


def _days(columns: list[Column], hours: Column | None) -> list[Source]:
    closed = [
        column
        for column in columns
        if column.profile.closed and column.kind in (Kind.DAYS, Kind.DATE, Kind.HOURS, Kind.LINK)
    ]
    listed = [column for column in columns if column.kind == Kind.DAYS and column not in closed]
    # Of several columns of days, as for kinds of rubbish, each is about something else.
    opening = [column for column in listed if _subject(column) <= _Subject.NOTHING]
    if hours and len(listed) == 1 and (_subject(hours) == _Subject.NOTHING or hours.label[:2] == listed[0].label[:2]):
        opening = listed  # 受付曜日 beside 受付時間, but not 特売日 beside 営業時間
    return [Source(Role.DAYS, column.number) for column in closed + opening * (len(opening) == 1)]


def _dates(columns: list[Column], is_event: bool) -> list[Source]:
    """A season, or the date of what has a plain start and end."""
    for before, after in pairwise(columns):
        if before.kind == Kind.DATE and after.kind == Kind.DAYS and Header(after.label).says("weekday"):
            return [Source(Role.DAYS, before.number)]  # the weekday only repeats the date
    dated = [column for column in columns if column.kind == Kind.DATE and not column.profile.closed]
    dated = [column for column in dated if _subject(column) <= (_Subject.NOTHING if is_event else _Subject.OPENING)]
    if periods := find_periods(dated, ("stays",)):
        return [Source(Role.DAYS, periods[0][0].number, periods[0][1].number)]
    single = [column for column in dated if Header(column.label).says("held_on")]
    return [Source(Role.DAYS, column.number) for column in single[:1]]


def _ticks(columns: list[Column], has_hours: bool) -> list[Source]:
    marked = [column for column in columns if column.kind in (Kind.MARK, Kind.CATEGORY, Kind.TEXT)]
    marked = [column for column in marked if _read_header(column.label)[0] and not column.profile.closed]
    plain = [column for column in marked if _subject(column) == _Subject.NOTHING]
    said = [column for column in marked if _subject(column) == _Subject.OPENING and column.kind == Kind.MARK]
    chosen = said + plain * (has_hours or len(plain) > 2)  # a lone 月 or 日 is no weekday
    return [Source(Role.TICKS, column.number, days=_read_header(column.label)[0]) for column in chosen]


def find_sources(columns: list[Column]) -> list[Source]:
    hours = _hours(columns)
    first = next((column for column in columns if hours and column.number == hours[0].column), None)
    sources = [*hours, *_days(columns, first), *_ticks(columns, bool(hours))]
    if not sources:
        return []
    used = [column for column in columns if column.number in {source.column for source in sources}]
    notes = [column for column in columns if column not in used and Header(column.label).says("notes")]
    is_event = any(_subject(column) == _Subject.NOTHING for column in used)
    return sources + _dates(columns, is_event) + [Source(Role.NOTES, column.number) for column in notes]
