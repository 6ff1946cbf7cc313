"""Deciding what a column holds, and reading its distinct cells accordingly."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from zsnlu.kb.schema.columns import NO, UNKNOWN, YES, Kind, Profile
from zsnlu.kb.schema.headers import CURRENCIES, Header
from zsnlu.kb.schema.lists import are_lists
from zsnlu.kb.schema.marks import is_undecided, read_mark, read_worded_mark
from zsnlu.kb.schema.measures import DATES, NOTHING, Cell, Measure, is_count
from zsnlu.kb.schema.places import read_degrees, read_position
from zsnlu.kb.schema.timetable_reader import read_timetable
from zsnlu.kb.schema.timetable_words import pieces
from zsnlu.kb.schema.words import looks_like
from zsnlu.text.normal import normalize

_SAMPLE, _MOST = 120, 0.6
_LONGEST_READ = 400
_PROSE, _LONGEST_CATEGORY = 30, 24


@dataclass(frozen=True)
class Contents:
    """The arrays have an entry for each distinct cell."""

    profile: Profile
    low: np.ndarray
    high: np.ndarray
    truth: np.ndarray


def normal_cell(text: str) -> str:
    return normalize(text[:_LONGEST_READ]).strip()


def read_column(header: Header, texts: list[str], datatypes: list[str], filled: int, given: Kind | None) -> Contents:
    """`texts` are the distinct cells, of `filled` in all. `given` is a kind that the table's layout settles."""
    normals = [normal_cell(text) for text in texts]
    marks = [read_mark(normal) for normal in normals]
    picks = np.unique(np.linspace(0, len(texts) - 1, min(len(texts), _SAMPLE)).astype(int)).tolist()
    telling = [n for n in picks if marks[n] == UNKNOWN and not is_undecided(normals[n])]
    sample = _Sample(header, [texts[n] for n in telling], [(normals[n], datatypes[n]) for n in telling], given)
    kind = given or _marks_kind(header, [normals[n] for n in picks], filled) or sample.kind(len(texts) / filled)
    profile = Profile(kind, closed=header.says("closed") and kind not in (Kind.AMOUNT, Kind.CLOCK))
    read: Callable[[str, str], tuple[float, float]] | None = None
    if kind == Kind.HOURS:
        profile, read = replace(profile, dimension="clock"), lambda text, _: _first_and_last(text)
    elif kind == Kind.COORDINATE:
        read = _coordinates
    elif sample.is_measured(kind):
        profile, read = _measured(profile, sample.measure), sample.measure.interval
    intervals = [read(*cell) for cell in zip(normals, datatypes, strict=True)] if read else [NOTHING] * len(texts)
    low, high = np.array(intervals, float).reshape(-1, 2).T
    truth = _truth(profile, normals, np.array(marks, np.int8), high)
    is_ticked = kind == Kind.MARK and NO not in truth and YES in truth
    return Contents(replace(profile, blank_means_no=bool(is_ticked)), low, high, truth)


def _measured(profile: Profile, measure: Measure) -> Profile:
    unit = measure.unit
    return replace(
        profile,
        dimension=measure.dimension,
        unit=unit.written if unit else "",
        size=unit.size if unit else 1.0,
        unit_in_cells=measure.unit_in_cells,
        per=measure.per,
        tax=measure.tax,
        money=measure.dimension in CURRENCIES or (measure.header.money and not measure.dimension),
    )


def _first_and_last(normal: str) -> tuple[float, float]:
    spans = read_timetable(normal).spans
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else NOTHING


def _coordinates(normal: str, _: str) -> tuple[float, float]:
    position = read_position(normal)
    return (read_degrees(normal),) * 2 if math.isnan(position[0]) else position


def _truth(profile: Profile, normals: list[str], marks: np.ndarray, high: np.ndarray) -> np.ndarray:
    if profile.kind == Kind.MARK:
        return np.array([read_worded_mark(normal) for normal in normals], np.int8)
    if profile.kind in (Kind.NAME, Kind.CODE, Kind.COORDINATE):
        return np.full(len(normals), UNKNOWN, np.int8)
    truth = marks.copy()
    if NO in marks:
        others = np.flatnonzero(marks == UNKNOWN)
        truth[others] = [UNKNOWN if is_undecided(normals[n]) else YES for n in others.tolist()]
    if is_count(profile.dimension) and not profile.money and profile.kind != Kind.LINK:
        truth[(marks == UNKNOWN) & (high > 0)] = YES
        truth[high == 0] = NO
    return truth


def _marks_kind(header: Header, normals: list[str], filled: int) -> Kind | None:
    if set(normals) <= {"0", "1"}:
        is_amount = header.says("quantity") or header.says("code") or header.unit or header.money
        return Kind.MARK if not is_amount and (len(normals) == 2 or filled > 3) else None
    decided = [normal for normal in normals if not is_undecided(normal)]
    marks = [read_mark(normal) for normal in decided]
    worded = [normal for normal in decided if read_worded_mark(normal) != UNKNOWN and not normal.isdigit()]
    if header.says("closed") and YES not in marks:
        return None
    if set(decided) <= {"x", "y", "n", "レ", "要", "未"} and set(decided) >= {"x", "y"}:
        return None
    plain = len(marks) - marks.count(UNKNOWN)
    if header.says("notes") and plain < len(decided):
        return None
    is_marks = plain and len(worded) >= _MOST * len(decided) and (YES in marks or len(worded) == len(decided))
    return Kind.MARK if is_marks else None


class _Sample:
    """Some distinct cells of a column, without those that only say なし or 不明."""

    def __init__(self, header: Header, texts: list[str], cells: list[Cell], given: Kind | None) -> None:
        self.header, self.texts, self.normals = header, texts, [normal for normal, _ in cells]
        self.measure = Measure(header, cells, whole_cells_only=given is not None)
        self.length = median(map(len, self.normals)) if cells else 0

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(normal)) for normal in self.normals) / (len(self.normals) or 1)

    def looking_like(self, name: str) -> float:
        return self.share(lambda normal: looks_like(name, normal))

    def kind(self, variety: float) -> Kind:
        if not self.normals:
            return Kind.DAYS if self.header.says("closed") else Kind.CATEGORY
        return self._identifier() or self._schedule() or self._amount() or self._text(variety)

    def is_measured(self, kind: Kind) -> bool:
        measure = self.measure
        if kind in (Kind.AMOUNT, Kind.DATE, Kind.CLOCK):
            return True
        if kind in (Kind.NAME, Kind.LINK, Kind.CODE):
            is_named = measure.dimension in DATES or (kind != Kind.CODE and (measure.dimension or measure.unit))
            return measure.share >= 0.8 and bool(is_named or (kind == Kind.NAME and not self._is_code()))
        is_short = kind in (Kind.CATEGORY, Kind.TEXT, Kind.LIST, Kind.MARK) or self.header.money
        return is_short and measure.share >= 0.5 and (kind != Kind.MARK or bool(measure.dimension))

    def _identifier(self) -> Kind | None:
        header = self.header
        if self.looking_like("url") >= _MOST:
            return Kind.URL
        is_angle = header.says("latitude") or header.says("longitude")
        is_precise = header.says("position") and self.share(lambda text: re.fullmatch(r"[0-9]{2,3}\.[0-9]{4,}", text))
        if (is_angle or is_precise) and self.share(lambda text: not math.isnan(read_degrees(text))) >= _MOST:
            return Kind.COORDINATE
        is_pair = self.share(lambda text: not math.isnan(read_position(text)[0])) >= _MOST
        if is_pair and (is_angle or header.says("position") or self.share(re.compile(r".*\.[0-9]{4}").match)):
            return Kind.COORDINATE
        digits = self.share(re.compile(r"[-0-9() +]{6,}").match) if header.says("phone") else 0
        if max(self.looking_like("phone"), digits) >= _MOST and (header.says("phone") or not header.says("code")):
            return Kind.PHONE
        return Kind.CODE if self._is_code() else None

    def _is_code(self) -> bool:
        header, measure = self.header, self.measure
        if (measure.dimension in (*DATES, "clock") and measure.whole_share >= _MOST) or header.unit or header.money:
            return False
        if header.says("code") and not header.text.endswith(("数", "料", "量")):
            return self.share(re.compile(r"[ -~]+$|.{0,6}[0-9]").match) >= _MOST and self.length <= _PROSE
        if self.share(re.compile(r"0[0-9]+$").match) >= 0.1:
            return True
        if self.share(re.compile(r"[0-9]{12,}$").match) == 1 and len(set(map(len, self.normals))) == 1:
            return True
        return self.looking_like("code") >= 0.8 and measure.whole_share < 0.5 and not measure.share >= 0.8

    def _schedule(self) -> Kind | None:
        closed = self.header.says("closed")
        timetables = [read_timetable(normal, closed) for normal in self.normals]
        count = len(timetables)
        is_all_day = self.share(re.compile("24 ?(?:時間|h)|終日").match) == 1
        if self.measure.dimension in DATES and self.measure.whole_share >= _MOST and not closed:
            return None
        if self.measure.dimension == "duration" and self.measure.share >= _MOST:
            return Kind.HOURS if is_all_day and self.header.says("open") else None
        is_prose = self.header.says("prose") or (self.header.says("notes") and not self.header.says("open"))
        if sum(bool(timetable.spans) for timetable in timetables) >= (0.9 if is_prose else 0.5) * count:
            return Kind.HOURS
        if closed and any(timetable.rules or timetable.irregular for timetable in timetables):
            weekly = sum(timetable.names_weekdays for timetable in timetables)
            is_days = weekly or self.share(re.compile(".*(?:休|年末)").match)
            return Kind.DAYS if is_days else None
        share = self.share(_is_mostly_days)
        is_letters = self.share(lambda text: len(text) == 1) == 1 and share < 1  # 金, 銀, 銅
        is_english = self.share(re.compile("[a-z]{2}$").match) > 0.5
        return Kind.DAYS if share >= _MOST and not is_letters and not is_english else None

    def _amount(self) -> Kind | None:
        measure, header = self.measure, self.header
        if measure.dimension in (*DATES, "clock"):
            is_time = measure.share >= _MOST and (measure.whole_share >= 0.4 or header.says("date"))
            return None if not is_time else Kind.CLOCK if measure.dimension == "clock" else Kind.DATE
        if measure.is_numbering or self.share(re.compile("[☆★]").match):
            return Kind.CATEGORY
        is_expected = header.money or header.unit or header.says("quantity")
        leading = self.share(re.compile(r"[^0-9]{0,4}[0-9]|[〇一二三四五六七八九十百千壱弐参]|無料").match)
        if is_expected:
            return Kind.AMOUNT if measure.share >= 0.5 and self.length <= _PROSE else None
        return Kind.AMOUNT if measure.whole_share >= _MOST and leading >= _MOST else None

    def _text(self, variety: float) -> Kind:
        header = self.header
        if self.looking_like("address") >= 0.5 or (header.says("address") and self.length >= 5):
            return Kind.ADDRESS
        is_note = header.says("notes") or header.says("prose")
        if self.looking_like("sentence") >= 0.3 and self.length >= 8:
            return Kind.PROSE
        if not is_note and are_lists(self.texts, header.says("list")):
            return Kind.LIST
        if self.length > _PROSE or (is_note and variety > 0.3):
            return Kind.PROSE
        return Kind.CATEGORY if variety <= 0.75 and self.length <= _LONGEST_CATEGORY else Kind.TEXT


def _is_mostly_days(normal: str) -> bool:
    found = list(pieces(normal))
    weekly = any(
        piece.kind in ("daily", "always") or any(when.kind != "dates" for when in piece.days) for piece in found
    )
    has_weekdays = any(not when.is_seasonal for piece in found for when in piece.days)
    unread = sum(len(piece.text) for piece in found if piece.kind == "other" and not piece.text.isdigit())
    is_named = has_weekdays or any(piece.kind in ("daily", "always") for piece in found) or "毎月" in normal
    return weekly and is_named and unread <= len(normal) / 3
