"""A table once its layout is known: columns of cells under headers."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from zsnlu.kb.graph import Note
from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import Grid
from zsnlu.settings.matching import titles_of

SAMPLE = 200
_LONGEST_USUAL_NAME = 60
_QUANTITY = re.compile(r"\D{0,2}\d[\d\W]*(?:\D{1,2}\d+)*\D{0,2}")


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    own_header: str  # without the groups above it; empty if the table gives none
    position: int
    cells: list[str]  # empty where no value is given
    unit: str = ""  # from a title or a row of units
    made_of: frozenset[int] = frozenset()  # the positions of the columns that its cells were taken from

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.header, self.own_header)))

    @cached_property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @property
    def distinctness(self) -> float:
        return self.distinct / len(self.cells)

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.filled >= 0.8 * len(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all along the column."""
        filled = list(filter(None, self.cells))
        return [cell[:200] for cell in filled[:: len(filled) // SAMPLE + 1]]

    def share(self, pattern: re.Pattern[str]) -> float:
        return sum(bool(pattern.fullmatch(cell)) for cell in self.sample) / max(len(self.sample), 1)

    @cached_property
    def is_text(self) -> bool:
        """Whether it holds short words, as opposed to numbers, dates, marks or prose."""
        kinds = (words.VALUE, _QUANTITY, words.MARKS)
        values = sum(any(kind.fullmatch(cell) for kind in kinds) for cell in self.sample)
        return 2 * values <= len(self.sample) > 0 and median(map(len, self.sample)) <= _LONGEST_USUAL_NAME


@dataclass(eq=False)
class Table:
    grid: Grid
    line: int
    columns: list[Column]  # the ordinary rows alone
    titles: list[str]  # the name of its sheet or file, then those of the tables merged into it
    subjects: list[str] = field(default_factory=list)  # what the lines above the header say that it lists
    totals: list["Total"] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    empty_headers: list[str] = field(default_factory=list)  # of the columns that no row fills

    @property
    def goes_by(self) -> list[str]:
        return titles_of(self.titles, self.files)

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def size(self) -> int:
        return len(self.columns[0].cells)


@dataclass(frozen=True)
class Total:
    label: str
    cells: dict[int, str]  # by the column's position
