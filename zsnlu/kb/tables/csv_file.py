"""Delimited text as a grid."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.grid import MOST_CELLS, MOST_ROWS, Grid, Origin, make_grid, too_many_cells
from zsnlu.storage import decode

LONGEST_CELL = 16 << 20
_SEPARATORS = ",\t;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n")
_SAMPLE = 200


def _separator(lines: list[str], usual: str) -> str:
    """The one that splits the most rows, and those the most evenly."""

    def merit(separator: str) -> tuple[int, int, bool]:
        sample = (line[:10_000].rstrip("\n") for line in lines[:_SAMPLE])
        widths = [len(cells) for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True) if cells]
        split = Counter(width for width in widths if width > 1)
        if separator != usual and split.total() < 2:
            return 0, 0, False
        width, rows = max(split.items(), key=lambda item: item[::-1], default=(0, 0))
        return split.total() + rows, width, separator == usual

    return max(_SEPARATORS, key=merit)


def _records(lines: list[str], separator: str, source: str) -> Iterator[tuple[int, list[str]]]:
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # a stray quote within one line is harmless; across lines it eats rows
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield start + 1, cells
            start = reader.line_num
    except csv.Error as error:
        raise ZsnluError(
            f"{source}, line {start + 1}: a quote is not closed, or a cell is too long ({error}). "
            'Close the quote, and write a quote inside a cell as "".'
        ) from error


def read_csv(data: bytes, usual_separator: str, source: str) -> Grid:
    if data.count(b"\n") > MOST_ROWS or data.count(usual_separator.encode()) > MOST_CELLS:
        raise too_many_cells(Origin(source))
    # The spare line lets a quote that opens on the last line run over too.
    text = re.sub(r"\r\r?\n|\r", "\n", decode(data, source)) + "\n\n"
    if "\0" in text:
        raise ZsnluError(f"{source} holds NUL bytes, so it is not a table in text. Save it as CSV in UTF-8.")
    lines = [match[0] for match in islice(_LINE.finditer(text), MOST_ROWS + 3)]
    if len(lines) > MOST_ROWS + 2:
        raise too_many_cells(Origin(source))
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        lines[0] = "\n"
    separator = declared[1] if declared else _separator(lines, usual_separator)
    return make_grid(Origin(source), _records(lines, separator, source), delimited=True)
