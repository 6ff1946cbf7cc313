"""Undo what people do to make a table easy on the eye: turning it on its side, and writing a group only once."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import Row, trimmed
from zsnlu.kb.tables.keys import is_code, is_serial
from zsnlu.kb.tables.names import Rank, is_alias_header, rank_of
from zsnlu.kb.tables.table import Column
from zsnlu.kb.tables.words import key, name_rank
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_MOST_ATTRIBUTES = 300
_NUMBERS = re.compile(r"[\d,.]*\d")


def _shape(cell: str) -> str:
    """Alike for two prices, two marks or two phrases."""
    if words.MARKS.fullmatch(cell):
        return "○"
    shape = _NUMBERS.sub("0", normalize(cell[:40]))
    return shape if "0" in shape[:3] and len(shape) < 8 else "a"


def _evenness(lines: Iterable[Sequence[str]]) -> float:
    """How often a cell has the shape of the next along these lines."""
    shapes = [Counter(_shape(cell) for cell in line if cell not in BLANKS) for line in lines]
    pairs = sum(shape.total() - 1 for shape in shapes if shape)
    return sum(max(shape.values()) - 1 for shape in shapes if shape) / max(pairs, 1)


def _is_attribute(cell: str) -> bool:
    return bool(words.ATTRIBUTES.fullmatch(key(cell)) or words.MEASURES.search(key(cell))) or name_rank(cell) in (0, 2)


def is_transposed(header: Row, rows: list[Row]) -> bool:
    """Whether the attributes run down the first column, and each further column is a thing."""
    things, attributes = header.cells[1:], [row.cells[0] for row in rows]
    if len(things) < 2 or not 2 <= len(set(attributes) - {""}) == len(rows) <= _MOST_ATTRIBUTES:
        return False
    if any(map(words.is_period, things)) or 5 * sum(map(_is_attribute, things)) > len(things):
        return False
    known = sum(map(_is_attribute, attributes)) / len(attributes)
    cells = [[row.at(column) for column in range(1, len(header.cells))] for row in rows]
    across, down = _evenness(cells), _evenness(zip(*cells, strict=True))
    return (known >= 0.3 and across >= 0.7 and across - down >= 0.25) or (known >= 0.6 and across > down)


def transposed(header: Row, rows: list[Row]) -> list[Row]:
    width = max(len(row.cells) for row in (header, *rows))
    turned = [trimmed([row.at(column) for row in (header, *rows)]) for column in range(width)]
    if name_rank(header.cells[0]) is None or words.CORNERS.fullmatch(key(header.cells[0])):
        is_named = any(name_rank(row.cells[0]) in (0, 2) for row in rows)
        turned[0][0] = "" if is_named else words.NAME
    return [Row(header.line, cells, False) for cells in turned if cells]


def _filled_down(column: Column) -> Column:
    cells: Iterable[str] = accumulate(column.cells, lambda above, cell: cell or above)
    return replace(column, cells=list(cells))


def _is_written_once(column: Column, groups: list[Column], after: list[Column]) -> bool:
    """Whether blanks mean "as above": each value comes once in its group, over rows that differ further right."""
    cells, header = column.cells, key(column.header)
    if not cells[0] or column.filled > 0.8 * len(cells) or words.REMARKS.search(header) or is_alias_header(header):
        return False
    if column.share(words.MARKS) or not any(other.filled >= 0.9 * len(cells) for other in after):
        return False
    runs = [row for row, cell in enumerate(cells) if cell]
    written = [(cells[row], *(group.cells[row] for group in groups)) for row in runs]
    starts = (row for row in range(1, len(cells)) if any(g.cells[row] != g.cells[row - 1] for g in groups))
    if len(set(written)) < len(written) or not all(cells[row] for row in starts):
        return False
    detail = next(other for other in after if other.filled >= 0.9 * len(cells))
    if rank_of(column) <= Rank.TITLE or is_code(column) or column.share(words.VALUE) > column.share(words.PERIOD_CELLS):
        # A name or a code may just be missing, unless the same details come under each, or the name is missing too.
        repeats = detail.distinctness <= 0.6 and detail is after[0] and rank_of(detail) > Rank.TITLE
        return repeats or any(_has_same_gaps(column, other) for other in (*groups[-1:], after[0]))
    return len(runs) > 1 or bool(words.GROUPS.fullmatch(header))


def _has_same_gaps(first: Column, second: Column) -> bool:
    return all(bool(ours) == bool(theirs) for ours, theirs in zip(first.cells, second.cells, strict=True))


def fill_groups(columns: list[Column]) -> dict[Column, Column]:
    """The leading columns whose blanks mean "as above", each with its filled form."""
    filled: dict[Column, Column] = {}
    groups: list[Column] = []
    for place, column in enumerate(columns[:-1]):
        if column.filled == len(column.cells):
            if (
                column.distinct > 1
                and not is_serial(column)
                and not (column.distinctness <= 0.5 and _is_sorted(column))
            ):
                break
            groups += [column] * (not is_serial(column))
        elif any(_has_same_gaps(column, earlier) for earlier in filled) or _is_written_once(
            column, groups, columns[place + 1 :]
        ):
            groups.append(filled.setdefault(column, _filled_down(column)))
        else:
            break
    return filled


def _is_sorted(column: Column) -> bool:
    return sum(cell != above for above, cell in zip(column.cells, column.cells[1:], strict=False)) < column.distinct
