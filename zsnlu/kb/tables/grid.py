"""A sheet as rows of tidy text, before anything is known of its layout."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from zsnlu.errors import ZsnluError
from zsnlu.kb.graph import Note

MOST_CELLS = 20_000_000
MOST_ROWS = 2_000_000
_MOST_PLACES = 50
# '0123 and ="0123" keep a spreadsheet from reading a code as a number.
_GUARDED_CODE = re.compile(r"""'([A-Z+-]*+\d[\dA-Z./:-]*)|="([^"]*)\"""")


class Origin(NamedTuple):
    path: str
    sheet: str = ""  # or a database's table

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.sheet!r}" if self.path and self.sheet else self.path or repr(self.sheet)

    @property
    def file(self) -> str:
        return os.fsencode(Path(self.path).name).decode(errors="replace")  # a name may be in another encoding

    @property
    def stem(self) -> str:
        return Path(self.file.removesuffix(".gz")).stem

    def note(self, kind: str, places: Iterable[str] = ()) -> Note:
        return Note(kind, self.file, self.sheet, list(places))

    def notes_on(self, kind: str, lines: Iterable[int]) -> list[Note]:
        """One note on these lines, or none if there are none."""
        runs = [
            [line for _, line in run] for _, run in groupby(enumerate(sorted(set(lines))), lambda at: at[1] - at[0])
        ]
        places = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
        return [self.note(kind, places[:_MOST_PLACES] + ["…"] * (len(places) > _MOST_PLACES))] if places else []


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_gap: bool
    width: int = 0  # in delimited text, the number of its cells with the empty ones at its end

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def part(self, start: int, end: int) -> "Row":
        return self._replace(cells=trimmed(self.cells[start:end]), width=0)


@dataclass
class Grid:
    origin: Origin
    rows: list[Row]  # none of them blank
    notes: list[Note] = field(default_factory=list)
    is_one_table: bool = False  # the first row is the header and the others are data, as in a database
    declared_key: list[str] = field(default_factory=list)  # the headers of a primary key
    declared_joins: dict[str, tuple[str, str]] = field(default_factory=dict)  # header -> a table and its header


def too_many_cells(origin: Origin) -> ZsnluError:
    return ZsnluError(f"{origin} has over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Split it, or delete unused ones.")


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _tidy(cell: str) -> str:
    cell = cell.strip().strip("\ufeff\u200b\x1a")
    code = _GUARDED_CODE.fullmatch(cell)
    return code[1] or code[2] if code else cell


def make_grid(origin: Origin, lines: Iterable[tuple[int, list[str]]], delimited: bool = False) -> Grid:
    rows, size, after_gap = [], 0, False
    for count, (line, given) in enumerate(lines, 1):
        size += len(given)
        if size > MOST_CELLS or count > MOST_ROWS:
            raise too_many_cells(origin)
        if cells := trimmed([cell and _tidy(cell) for cell in given]):
            rows.append(Row(line, cells, after_gap, len(given) * delimited))
        after_gap = not cells
    return Grid(origin, rows)
