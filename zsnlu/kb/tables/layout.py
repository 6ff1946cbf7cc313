"""Tell a grid's header and data from its titles, notes and totals."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise

from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import MOST_CELLS, Grid, Row, too_many_cells
from zsnlu.kb.tables.table import Column, Table
from zsnlu.kb.tables.words import key, name_rank
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_SAMPLE = 100
_LONGEST_GROUP = 10
_SPACING = re.compile(r"(?<=[^\x00-\x7f])\s+|\s*\n\s*(?=[^\x00-\x7f])")


def _is_name_header(cell: str) -> bool:
    return len(cell) < 2 * _LONGEST_GROUP and name_rank(cell) in (0, 1, 2) and not words.COUNTS.fullmatch(cell)


def _names_columns(row: Row) -> bool:
    return any(map(_is_name_header, row.filled)) and not any(map(words.is_data, row.filled))


def _width(rows: list[Row]) -> int:
    return max((len(row.filled) for row in rows[:_SAMPLE] if len(set(row.filled)) > 1), default=1)


def _groups(row: Row, width: int) -> list[str]:
    """A header row with each group's name over all its columns. Text files keep only a merge's first cell."""
    cells = [row.at(column) for column in range(width)]
    if not any(left and left == right for left, right in pairwise(cells)):
        for column in range(1, width):
            cells[column] = cells[column] or cells[column - 1]
    return cells


def _subdivides(top: Row, below: Row) -> bool:
    """Whether `below` does nothing but split groups of `top`, as adults and children split a fee."""
    groups = ["", *_groups(top, max(len(top.cells), len(below.cells))), ""]
    own = [column for column, cell in enumerate(below.cells) if cell and cell != top.at(column)]
    grouped = all(groups[column + 1] and groups[column + 1] in (groups[column], groups[column + 2]) for column in own)
    return len(own) > 1 and grouped and top.cells.index(top.filled[0]) < own[0] and len(set(top.filled)) > 1


def _is_stamped(row: Row) -> bool:
    return any(words.STAMPS.search(cell) or words.NOTES.search(cell) for cell in map(normalize, row.filled))


def _gathers(top: Row, below: Row) -> bool:
    """Whether `top` only names groups over a complete header."""
    if (
        below.after_gap
        or _is_stamped(top)
        or any(len(c) > _LONGEST_GROUP or words.TITLES.search(c) for c in top.filled)
    ):
        return False
    names, first = set(top.filled), top.cells.index(top.filled[0])
    is_title = len(names) == 1 and first <= below.cells.index(below.filled[0])
    return (
        not is_title
        and first < len(below.cells) - 1
        and len(names) < len(below.filled)
        and _names_columns(below)
        and not any(map(_is_name_header, names))
    )


def _is_preamble(row: Row, below: Row, width: int) -> bool:
    count = len(set(row.filled))
    if width == 1:
        return _is_stamped(row) or (not _is_name_header(row.filled[0]) and bool(words.TITLES.search(row.filled[0])))
    if count == 1:
        return name_rank(row.filled[0]) != 0 or _names_columns(below)
    if any(map(_is_name_header, row.filled)) and not _is_stamped(row):
        return False
    if count < len(below.filled) and _names_columns(below):
        return True
    if count <= max(2, width // 2) and _is_stamped(row):
        return count < width or below.after_gap or any(map(_is_name_header, below.filled))
    return 2 * count <= width and not any(map(words.VALUE.fullmatch, below.filled))


def _header_span(rows: list[Row]) -> tuple[int, int]:
    if rows[0].cells[0] == "#LINK":
        start = next((at for at, row in enumerate(rows) if row.cells[0] == "#property"), 0)
        rows[start].cells[0] = "ID"
        rows[: start + 3] = [rows[start]]
        return 0, 1
    width = _width(rows)
    for start, (row, below) in enumerate(pairwise(rows)):
        if _gathers(row, below) or _subdivides(row, below) or not _is_preamble(row, below, width):
            end = start + 1 + _gathers(row, below)
            while end < len(rows) and _subdivides(rows[end - 1], rows[end]):
                end += 1
            return start, end
    return len(rows) - 1, len(rows)


def _header_parts(rows: list[Row], width: int) -> Iterator[list[str]]:
    """For each column, its header's parts from the top down."""
    spread = [_groups(row, width) for row in rows]
    for column in range(width):
        lowest = max((level for level, row in enumerate(rows) if row.at(column)), default=0)
        parts = [*(groups[column] for groups in spread[:lowest]), rows[lowest].at(column)]
        yield list(dict.fromkeys(" ".join(_SPACING.sub("", part).split()) for part in parts if part))


def _is_total(row: Row) -> bool:
    label, *rest = [cell for cell in row.filled if cell not in BLANKS] or [""]
    return bool(words.TOTALS.fullmatch(key(label))) and all(c == label or words.COUNTS.fullmatch(key(c)) for c in rest)


def _data_rows(source: str, header: list[Row], rows: list[Row]) -> list[Row]:
    wide = len(header[-1].filled) > 1
    end = len(rows)
    for index in reversed(range(1, len(rows) if wide else 0)):  # lone cells after the last gap are footnotes
        if len(set(rows[index].filled)) > 1:
            break
        end = index if rows[index].after_gap else end
    repeats = {tuple(row.cells) for row in header}
    kept: list[Row] = []
    left_out: list[Row] = []
    for index, row in enumerate(rows):
        if tuple(row.cells) in repeats:
            continue
        lone = wide and len(set(row.filled)) == 1
        is_note = lone and (len(row.filled) > 2 or words.NOTES.search(normalize(row.filled[0])))
        (left_out if index >= end or is_note or _is_total(row) else kept).append(row)
    if left_out:
        lines = ", ".join(str(row.line) for row in left_out[:10]) + (" and more" if len(left_out) > 10 else "")
        logging.getLogger(__name__).warning("%s: left out as a total or a note: line %s.", source, lines)
    return kept


def _values(rows: list[Row], column: int) -> list[str]:
    values: list[str] = []
    for row in rows:
        cell = row.at(column)
        values.append(values[-1] if values and cell in words.DITTOS else "" if cell in BLANKS else cell)
    return values


def _looks_like_header(row: Row) -> bool:
    ranks = [name_rank(cell) for cell in row.filled]
    has_attribute = any(words.ATTRIBUTES.fullmatch(key(cell)) for cell in row.filled)
    return (0 in ranks or (2 in ranks and has_attribute)) and not re.search(r"\d", "".join(row.cells))


def _sections(rows: list[Row]) -> Iterator[list[Row]]:
    """Split where another table, with a header of its own, follows a gap."""
    start, gap = 0, 0
    for index, row in enumerate(rows):
        gap = gap or index * row.after_gap
        if gap and len(set(row.filled)) > 1:
            if _looks_like_header(row) and gap > start + _header_span(rows[start : start + _SAMPLE])[1]:
                yield rows[start:gap]
                start = gap
            gap = 0
    yield rows[start:]


def find_tables(grid: Grid, title: str, file: str) -> Iterator[Table]:
    for rows in _sections(grid.rows) if grid.rows else []:
        start, end = _header_span(rows)
        header = rows[start:end]
        if start:
            logging.getLogger(__name__).warning("%s: line %d is read as the header.", grid.source, header[0].line)
        data = _data_rows(grid.source, header, rows[end:])
        width = max(len(row.cells) for row in header + data)
        if width * len(data) > MOST_CELLS:
            raise too_many_cells(grid.source)
        columns = [
            Column(" ".join(parts) or words.UNNAMED.format(position), "".join(parts[-1:]), position, cells)
            for position, parts in enumerate(_header_parts(header, width), 1)
            if any(cells := _values(data, position - 1))
        ]
        if columns:
            yield Table(
                grid.source, header[0].line, columns, [title], [row.filled[0] for row in rows[:start]][:1], files=[file]
            )
