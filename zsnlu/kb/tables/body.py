"""Tell the rows under a header from the notes and captions among them."""

import re
from dataclasses import dataclass, field
from functools import cache

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables import words
from zsnlu.kb.tables.blocks import spelled
from zsnlu.kb.tables.grid import Origin, Row
from zsnlu.kb.tables.table import SAMPLE
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_LONGEST_CAPTION = 30
_SPLIT_NUMBER = re.compile(r"(?<![\d.])\d{1,3}\0\d{3}(?!\d)")
_DIGITS = re.compile(r"\d")


@dataclass
class Body:
    rows: list[Row] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)  # for each row, the caption above it
    notes: list[Row] = field(default_factory=list)
    captions: list[Row] = field(default_factory=list)


def check_widths(origin: Origin, header: list[Row], rows: list[Row]) -> None:
    """In delimited text, a separator within a cell shifts the cells after it."""
    width = max(row.width for row in header)
    for row in rows if width else ():
        if row.width > width and (len(row.cells) > width or _SPLIT_NUMBER.search("\0".join(row.cells))):
            if len(row.cells) <= width and all(other.width > width for other in rows):
                continue  # every row ends with a separator
            raise ZsnluError(
                f"{origin}, line {row.line}: the row has {row.width} cells, but the header has {width}. "
                'Put quotes round a cell that holds the separator, as in "1,200", or give the last column a header.'
            )


def _lone_cell(row: Row) -> str:
    """The row's only cell, which may be merged across the table."""
    cell = row.cells[-1]
    count = row.cells.count(cell)
    is_merged = count > 2 and not row.width and not words.VALUE.fullmatch(cell) and not words.MARKS.fullmatch(cell)
    return cell if (count == 1 or is_merged) and count + row.cells.count("") == len(row.cells) else ""


def _is_like(cell: str, others: list[str]) -> bool:
    """Whether a cell could be one more of a column's."""
    if not others:
        return False
    if all(_DIGITS.search(other) and (other.isascii() or words.is_period(other)) for other in others):
        return bool(_DIGITS.search(cell)) and len(cell) <= max(map(len, others)) + 4
    if words.SENTENCES.search(normalize(cell)) and not any(words.SENTENCES.search(normalize(o)) for o in others):
        return False
    return len(cell) <= max(2 * max(map(len, others)), 24)


def caption_of(cell: str) -> str:
    return words.CAPTION_MARKS.sub(r"\1\2", cell).strip()


def read_body(header: list[Row], rows: list[Row]) -> Body:
    body, repeats, group = Body(), list(map(spelled, header)), ""
    firsts = {row.cells[-1] for row in header} | {repeat[-1] for repeat in repeats}
    is_wide = len(header[-1].cells) > 1
    lone = [_lone_cell(row) if is_wide else "" for row in rows]
    last = max((index for index, cell in enumerate(lone) if not cell), default=-1)

    def is_repeat(row: Row) -> bool:
        return (row.cells[-1] in firsts or words.spelling(row.cells[-1]) in firsts) and spelled(row) in repeats

    @cache
    def column(place: int) -> list[str]:
        return [cell for row, alone in zip(rows[:SAMPLE], lone, strict=False) if not alone and (cell := row.at(place))]

    for index, (row, cell) in enumerate(zip(rows, lone, strict=True)):
        if is_repeat(row) or all(given in BLANKS for given in row.filled):
            continue
        if cell:
            others = column(row.cells.index(cell))
            is_marked = caption_of(cell) != cell and not any(caption_of(other) != other for other in others)
            is_odd = last >= 0 and (is_marked or row.cells.count(cell) > 1 or not _is_like(cell, others))
            heads = index < last and (is_repeat(rows[index + 1]) or (is_odd and not row.cells.index(cell)))
            if (
                words.NOTES.search(normalize(cell))
                or (index > last and is_odd)
                or (heads and len(cell) > _LONGEST_CAPTION)
            ):
                body.notes.append(row)
                continue
            if heads:
                group = caption_of(cell)
                body.captions.append(row)
                continue
        elif is_wide and len(row.cells) == 2 < len(header[-1].cells) and words.NOTE_LABEL.fullmatch(row.cells[0]):
            body.notes.append(row)
            continue
        body.rows.append(row)
        body.groups.append(group)
    return body
