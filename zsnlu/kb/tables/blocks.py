"""Split a sheet that holds several tables, one below another or side by side."""

import re
from collections.abc import Iterator
from itertools import pairwise

from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import Row
from zsnlu.kb.tables.headers import header_span
from zsnlu.kb.tables.words import key, name_rank

_SAMPLE = 100


def spelled(row: Row) -> list[str]:
    """The form in which a header is the same as another."""
    return list(map(words.spelling, row.cells))


def _header(rows: list[Row]) -> Row:
    return rows[header_span(rows[:_SAMPLE])[1] - 1]


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    ranks = [name_rank(cell) for cell in row.filled]
    attributes = sum(bool(words.ATTRIBUTES.fullmatch(key(cell))) for cell in row.filled)
    if (0 in ranks or (2 in ranks and attributes)) and not re.search(r"\d", "".join(row.cells)):
        return True
    if not below or any(map(words.is_data, row.filled)):
        return False
    over_numbers = [
        cell
        for column, cell in enumerate(row.cells)
        if cell and all(words.COUNTS.fullmatch(key(r.at(column))) and not words.is_period(r.at(column)) for r in below)
    ]
    if len(over_numbers) > 1 and all(map(words.is_period, over_numbers)):
        return True
    is_known = attributes or any(rank is not None for rank in ranks)
    return (
        bool(over_numbers and is_known)
        and not re.search(r"\d", "".join(over_numbers))
        and len(row.filled) >= len(below[0].filled)
    )


def _stacked(rows: list[Row]) -> Iterator[list[Row]]:
    """Split where another header follows a gap or a caption."""
    start, gap, span = 0, 0, header_span(rows[:_SAMPLE])
    for index, row in enumerate(rows):
        is_lone = not any(cell and cell != row.cells[-1] for cell in row.cells)
        if is_lone and words.NOTES.search(row.cells[-1]):
            continue  # a note belongs to the table above it
        gap = gap or index * (row.after_gap or is_lone)
        if gap and not is_lone:
            header = map(spelled, rows[start + span[0] : start + span[1]])
            is_new = gap > start + span[1] and spelled(row) not in header
            if is_new and _looks_like_header(row, [r for r in rows[index + 1 : index + 3] if not r.after_gap]):
                yield rows[start:gap]
                start, span = gap, header_span(rows[gap : gap + _SAMPLE])
            gap = 0
    yield rows[start:]


def _columns(rows: list[Row], start: int, end: int) -> list[Row]:
    return [part for row in rows if (part := row.part(start, end)).cells]


def _names_rows(header: list[str]) -> bool:
    return any(name_rank(cell) is not None and not words.OTHER_NAMES.fullmatch(key(cell)) for cell in header)


def _are_groups(header: Row, starts: list[int]) -> bool:
    """Columns that repeat to the right of the rows' names, such as 男 and 女 for each year, are of one table."""
    return starts[0] > 0 and not _names_rows(header.cells[starts[0] : starts[1]])


def _edges(rows: list[Row]) -> list[int]:
    """The columns at which another table starts: the header comes again, or one with a name follows an empty column."""
    _, end = header_span(rows[:_SAMPLE])
    header = spelled(rows[end - 1])
    first = next(column for column, cell in enumerate(header) if cell)
    again = [column for column, cell in enumerate(header) if cell == header[first]]
    parts = [list(filter(None, header[left:right])) for left, right in pairwise([*again, len(header)])]
    if (
        len(parts) > 1
        and len(parts[0]) > 1
        and all(part == parts[0] for part in parts)
        and not _are_groups(rows[end - 1], again)
    ):
        return again
    edges = [first]
    for column in range(first + 2, len(header) - 2):
        if not header[column] and header[column + 1] and not any(row.at(column) for row in rows[end - 1 :]):
            left, right = (list(filter(None, part)) for part in (header[edges[-1] : column], header[column + 1 :]))
            ends = {max((row.line for row in rows if row.at(at)), default=0) for at in (edges[-1], column + 1)}
            is_named = _names_rows(right[:2]) and (_names_rows(left) or len(ends) > 1)
            if len(left) > 1 and (is_named or right[0] == left[0]):
                edges.append(column + 1)
    return edges


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    if len(edges := _edges(rows)) == 1:
        return [rows]
    blocks: list[list[Row]] = []
    for left, right in pairwise([*edges, max(len(row.cells) for row in rows)]):
        block = _columns(rows, left, right)
        if blocks and spelled(_header(block)) == spelled(_header(blocks[-1])):
            blocks[-1] += block  # one list, folded to fit a page
        else:
            blocks.append(block)
    return blocks


def find_blocks(rows: list[Row]) -> list[list[Row]]:
    return [block for section in _stacked(rows) for block in _side_by_side(section)]
