"""An xlsx workbook as one grid for each sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, to_excel
from openpyxl.utils.escape import unescape

from zsnlu.kb.tables.formats import show_number, show_text
from zsnlu.kb.tables.grid import Grid, Origin, make_grid
from zsnlu.kb.tables.words import EXCEL
from zsnlu.kb.tables.workbook import Merge, check_parts, drop_hidden, hidden_sheet, opening, spread_merged_cells

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_ROW, _COLUMN = (re.compile(rb"<(?:\w+:)?%b(?=[\s/>])([^<>]*)>" % tag) for tag in (b"row", b"col"))
_ATTRIBUTE = re.compile(rb"""(\w+)\s*=\s*["']([^"']*)""")
_STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_MOST_COLUMNS = 16384


def _shown(cell: Any, epoch: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    number_format = EXCEL["formats"].get(str(cell.style_array.numFmtId)) or cell.number_format
    if isinstance(value, str):
        return show_text(unescape(value).replace("\r\n", "\n").encode(errors="replace").decode(), number_format)
    number = to_excel(value, epoch) if isinstance(value, date | time | timedelta) else value
    return show_number(number, number_format, epoch == MAC_EPOCH)


def _lines(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut rows off
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield line, [_shown(cell, sheet.parent.epoch) for cell in cells]


def _merges(xml: bytes) -> Iterator[Merge]:
    for merge in _MERGE.finditer(xml):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merge[1].decode()))
        yield left, top, right, bottom


def _elements(pattern: re.Pattern[bytes], xml: bytes) -> Iterator[dict[bytes, bytes]]:
    return (dict(_ATTRIBUTE.findall(element[1])) for element in pattern.finditer(xml))


def _is_hidden(element: dict[bytes, bytes], size: bytes) -> bool:
    return element.get(b"hidden") in (b"1", b"true") or float(element.get(size, 1)) == 0


def _hidden_rows(xml: bytes) -> Iterator[int]:
    line = 0
    for row in _elements(_ROW, xml):
        line = int(row.get(b"r", line + 1))
        if _is_hidden(row, b"ht"):
            yield line


def _hidden_columns(xml: bytes) -> Iterator[int]:
    for column in _elements(_COLUMN, xml):
        if _is_hidden(column, b"width"):
            yield from range(max(int(column[b"min"]), 1), min(int(column[b"max"]), _MOST_COLUMNS) + 1)


def _transitional(archive: zipfile.ZipFile) -> io.BytesIO:
    """Strict OOXML differs only in its namespaces, which openpyxl does not know."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(name)))
    return file


def _grids(data: bytes, source: str, limit: int) -> Iterator[Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_parts(archive, source, limit)
        file = _transitional(archive) if _STRICT.search(archive.read("_rels/.rels")) else io.BytesIO(data)
        workbook: Any = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        workbook._date_formats = workbook._timedelta_formats = set()  # openpyxl misjudges Japanese formats
        for sheet in workbook.worksheets:
            origin = Origin(source, sheet.title)
            if sheet.sheet_state != "visible":
                yield hidden_sheet(origin)
                continue
            grid = make_grid(origin, _lines(sheet))
            xml = archive.read(sheet._worksheet_path)  # a streamed sheet tells nothing of its merges and sizes
            spread_merged_cells(grid, _merges(xml))
            drop_hidden(grid, set(_hidden_rows(xml)), set(_hidden_columns(xml)))
            yield grid


def read_xlsx(data: bytes, source: str, limit: int) -> list[Grid]:
    # The warnings are about styles and extensions.
    with opening(source, "xlsx"), warnings.catch_warnings(action="ignore", category=UserWarning):
        return list(_grids(data, source, limit))
