"""A sheet as rows of tidy text, before anything is known of its layout."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from zsnlu.errors import ZsnluError

MOST_CELLS = 20_000_000
MOST_ROWS = 2_000_000
# '0123 and ="0123" keep a spreadsheet from reading a code as a number.
_GUARDED_CODE = re.compile(r"""'([A-Z+-]*+\d[\dA-Z./:-]*)|="([^"]*)\"""")


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_gap: bool

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Grid:
    source: str  # for messages
    rows: list[Row]  # none of them blank


def too_many_cells(source: str) -> ZsnluError:
    return ZsnluError(f"{source} has over {MOST_ROWS:,} rows or {MOST_CELLS:,} cells. Split it, or delete unused ones.")


def _tidy(cell: str) -> str:
    cell = cell.strip().strip("\ufeff\u200b\x1a")
    code = _GUARDED_CODE.fullmatch(cell)
    return code[1] or code[2] if code else cell


def make_grid(source: str, lines: Iterable[tuple[int, list[str]]]) -> Grid:
    rows, size, after_gap = [], 0, False
    for count, (line, cells) in enumerate(lines, 1):
        size += len(cells)
        if size > MOST_CELLS or count > MOST_ROWS:
            raise too_many_cells(source)
        cells = [cell and _tidy(cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, cells, after_gap))
        after_gap = not cells
    return Grid(source, rows)
