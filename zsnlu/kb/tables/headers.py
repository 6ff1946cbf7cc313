"""Tell a header, which may take several rows, from the titles above it."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import Row
from zsnlu.kb.tables.words import name_rank
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_SAMPLE = 100
_LONGEST_GROUP = 10
_MOST_CODE_ROWS = 5
_SPACING = re.compile(r"(?<=[^\x00-\x7f])\s+|\s*\n\s*(?=[^\x00-\x7f])")
_ITEM_CODE = re.compile(r"#?[A-Z]{1,3}\d{3,}")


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
    if is_units(below):
        return False
    return len(own) > 1 and grouped and top.cells.index(top.filled[0]) < own[0] and len(set(top.filled)) > 1


def is_stamped(row: Row) -> bool:
    return any(words.STAMPS.search(cell) or words.NOTES.search(cell) for cell in map(normalize, row.filled))


def _gathers(top: Row, below: Row) -> bool:
    """Whether `top` only names groups over a complete header."""
    if below.after_gap or is_stamped(top) or any(len(c) > _LONGEST_GROUP or words.TITLES.search(c) for c in top.filled):
        return False
    names, first = set(top.filled), top.cells.index(top.filled[0])
    is_title = len(names) == 1 and first <= below.cells.index(below.filled[0])
    return (
        not is_title
        and first < len(below.cells) - 1
        and len(names) < len(below.filled)
        and (_names_columns(below) or (_is_wordy(below) and _repeats_itself(below) and not top.cells[0]))
        and not any(map(_is_name_header, names))
    )


def _is_preamble(row: Row, below: Row, width: int) -> bool:
    count = len(list(groupby(row.filled)))  # a merged cell repeats its text
    if width == 1:
        return is_stamped(row) or (not _is_name_header(row.filled[0]) and bool(words.TITLES.search(row.filled[0])))
    if count == 1:
        return name_rank(row.filled[0]) != 0 or _names_columns(below)
    if any(map(_is_name_header, row.filled)) and not is_stamped(row):
        return False
    if count < len(below.filled) and _names_columns(below):
        return True
    if count <= max(2, width // 2) and is_stamped(row):
        return count < width or below.after_gap or any(map(_is_name_header, below.filled))
    return 2 * count <= width and not any(map(words.VALUE.fullmatch, below.filled))


def _is_wordy(row: Row) -> bool:
    amounts = sum(bool(words.COUNTS.fullmatch(cell)) for cell in row.filled[1:])
    return len(row.filled) > 1 and 2 * amounts < len(row.filled) - 1 and not any(map(_is_sign, row.filled))


def _is_sign(cell: str) -> bool:
    return bool(words.VALUE.fullmatch(cell) or _ITEM_CODE.fullmatch(cell) or words.is_period(cell))


def _repeats_itself(row: Row) -> bool:
    return len(set(row.filled)) < len(row.filled)


def _below_codes(rows: list[Row], start: int) -> int | None:
    """Statistics put each column's code and year in rows of their own, above the words that head it."""
    for index, row in enumerate(rows[start : start + _MOST_CODE_ROWS], start):
        signs = [column for column, cell in enumerate(row.cells) if _is_sign(cell)]
        if len(signs) > 1 and signs == list(range(signs[0], len(row.cells))):
            continue
        under = [
            other for other in rows[index + 1 : index + 4] if other.cells and words.VALUE.fullmatch(other.cells[-1])
        ]
        is_full = len(row.cells) >= len(rows[start].cells) and len(row.filled) >= len(row.cells) - 1
        above = rows[start:index]
        are_codes = any(_repeats_itself(other) or _ITEM_CODE.fullmatch(other.cells[-1]) for other in above)
        return index if are_codes and _is_wordy(row) and is_full and under and not is_units(row) else None
    return None


def is_units(row: Row) -> bool:
    """Whether a row gives nothing but the columns' units."""
    cells = [normalize(cell).strip("()[] ") for cell in row.filled if cell not in BLANKS]
    labelled = bool(cells) and bool(words.UNIT_LABEL.fullmatch(cells[0]))
    units = cells[labelled:]
    return (
        bool(units)
        and (labelled or not row.cells[0] or row.cells[0] in BLANKS)
        and all(
            words.UNITS.fullmatch(cell) or (labelled and len(cell) <= _LONGEST_GROUP and not _is_sign(cell))
            for cell in units
        )
    )


def header_span(rows: list[Row]) -> tuple[int, int]:
    """Where the header starts and ends among these rows."""
    width = _width(rows)
    for start, (row, below) in enumerate(pairwise(rows)):
        if (worded := _below_codes(rows, start)) and not (_gathers(row, below) and not row.cells[0]):
            return worded - _repeats_itself(rows[worded]), worded + 1
        if _gathers(row, below) or _subdivides(row, below) or not _is_preamble(row, below, width):
            end = start + 1 + _gathers(row, below)
            while end < len(rows) and _subdivides(rows[end - 1], rows[end]):
                end += 1
            return start, end
    return len(rows) - 1, len(rows)


def header_parts(rows: list[Row], width: int) -> Iterator[list[str]]:
    """For each column, its header's parts from the top down."""
    spread = [_groups(row, width) for row in rows]
    for column in range(width):
        lowest = max((level for level, row in enumerate(rows) if row.at(column)), default=0)
        parts = [*(groups[column] for groups in spread[:lowest]), rows[lowest].at(column)]
        yield list(dict.fromkeys(" ".join(_SPACING.sub("", part).split()) for part in parts if part))
