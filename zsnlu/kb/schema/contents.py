"""Reading a column's distinct cells as what the column holds."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from zsnlu.kb.schema.columns import NO, UNKNOWN, YES, Kind, Profile
from zsnlu.kb.schema.headers import CURRENCIES, Header
from zsnlu.kb.schema.kinds import Sample
from zsnlu.kb.schema.marks import is_undecided, read_mark, read_worded_mark
from zsnlu.kb.schema.measures import NOTHING, is_count
from zsnlu.kb.schema.places import read_degrees, read_position
from zsnlu.kb.schema.timetable_reader import read_timetable
from zsnlu.kb.schema.words import normal_cell

_SAMPLE = 120
_WITHOUT_TRUTH = (Kind.NAME, Kind.CODE, Kind.COORDINATE)


@dataclass(frozen=True)
class Contents:
    """The arrays have an entry for each distinct cell."""

    profile: Profile
    low: np.ndarray
    high: np.ndarray
    truth: np.ndarray


def sampled(count: int) -> list[int]:
    """Which of a column's distinct cells decide how it is read."""
    return np.linspace(0, count - 1, min(count, _SAMPLE)).astype(int).tolist()


class ColumnReader:
    def __init__(
        self, header: Header, texts: list[str], datatypes: list[str], distinct: int, filled: int, given: Kind | None
    ) -> None:
        """`texts` are the `sampled` cells. `given` is a kind that the table's layout settles."""
        sample = Sample(header, texts, list(zip(map(normal_cell, texts), datatypes, strict=True)), given)
        kind = sample.kind(distinct, filled)
        self.profile = Profile(kind, closed=_names_closed_days(sample.header, kind))
        self._interval: Callable[[str, str], tuple[float, float]] | None = None
        if kind == Kind.HOURS:
            self.profile, self._interval = replace(self.profile, dimension="clock"), _hours
        elif kind == Kind.COORDINATE:
            self._interval = _coordinates
        elif sample.is_measured(kind):
            self.profile, self._interval = _measured(self.profile, sample), sample.measure.interval

    def read(self, texts: list[str], datatypes: list[str], denied: bool = False) -> Contents:
        """`denied` says that some other cell of the column is a no."""
        normals, profile = list(map(normal_cell, texts)), self.profile
        intervals = (
            list(map(self._interval, normals, datatypes)) if self._interval else np.full((len(texts), 2), np.nan)
        )
        low, high = np.array(intervals, float).reshape(-1, 2).T
        truth = _truth(profile, normals, high, denied)
        is_ticked = profile.kind == Kind.MARK and NO not in truth and YES in truth
        return Contents(replace(profile, blank_means_no=bool(is_ticked)), low, high, truth)


def _names_closed_days(header: Header, kind: Kind) -> bool:
    """Hours under 休日 are those of weekends, on which the row is open."""
    is_hours = kind in (Kind.HOURS, Kind.CLOCK, Kind.MARK) and header.says("day_off")
    return header.says("closed") and kind != Kind.AMOUNT and not is_hours


def _measured(profile: Profile, sample: Sample) -> Profile:
    measure, unit = sample.measure, sample.measure.unit
    written = unit.written if unit else ""
    if measure.unit_in_cells:  # the cells were read in lower case
        cells = unicodedata.normalize("NFKC", " ".join(sample.texts))
        written = next(iter(re.findall(f"(?i)(?<=[0-9 ]){re.escape(written)}", cells)), written)
    return replace(
        profile,
        dimension=measure.dimension,
        unit=written.replace("°C", "℃"),
        size=unit.size if unit else 1.0,
        unit_in_cells=measure.unit_in_cells,
        per=measure.per,
        tax=measure.tax,
        money=measure.dimension in CURRENCIES or (measure.header.money and not measure.dimension),
    )


def _hours(normal: str, _: str) -> tuple[float, float]:
    return read_timetable(normal).first_and_last or NOTHING


def _coordinates(normal: str, _: str) -> tuple[float, float]:
    position = read_position(normal)
    return (read_degrees(normal),) * 2 if math.isnan(position[0]) else position


def _truth(profile: Profile, normals: list[str], high: np.ndarray, denied: bool) -> np.ndarray:
    if profile.kind in _WITHOUT_TRUTH:
        return np.full(len(normals), UNKNOWN, np.int8)
    if profile.kind == Kind.MARK:
        return np.array([read_worded_mark(normal) for normal in normals], np.int8)
    marks = np.array([read_mark(normal) for normal in normals], np.int8)
    truth = marks.copy()
    if denied or NO in marks:
        others = np.flatnonzero(marks == UNKNOWN)
        truth[others] = [UNKNOWN if is_undecided(normals[n]) else YES for n in others.tolist()]
    if profile.kind == Kind.AMOUNT and is_count(profile.dimension) and not profile.money:
        truth[(marks == UNKNOWN) & (high > 0)] = YES
        truth[high == 0] = NO
    return truth
