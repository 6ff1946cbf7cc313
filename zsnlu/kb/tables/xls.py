"""A workbook in Excel's old format as one grid for each sheet."""

import io
import struct
from typing import Any

import xlrd
from xlrd.compdoc import SIGNATURE, CompDoc, CompDocError

from zsnlu.kb.tables.formats import show_number, show_text
from zsnlu.kb.tables.grid import Grid, Origin, make_grid
from zsnlu.kb.tables.words import EXCEL
from zsnlu.kb.tables.workbook import drop_hidden, hidden_sheet, opening, spread_merged_cells


def _shown(cell: Any, book: Any) -> str:
    if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK, xlrd.XL_CELL_ERROR):
        return ""
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    number = book.xf_list[cell.xf_index].format_key
    number_format = EXCEL["formats"].get(str(number)) or book.format_map[number].format_str or "General"
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return show_text(cell.value.replace("\r\n", "\n").encode(errors="replace").decode(), number_format)
    return show_number(cell.value, number_format, bool(book.datemode))


def _grid(sheet: Any, source: str) -> Grid:
    origin = Origin(source, sheet.name)
    if sheet.visibility:
        return hidden_sheet(origin)
    lines = enumerate(([_shown(cell, sheet.book) for cell in cells] for cells in sheet.get_rows()), 1)
    grid = make_grid(origin, lines)
    spread_merged_cells(grid, ((left + 1, top + 1, right, end) for top, end, left, right in sheet.merged_cells))
    rows = {row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden or not about.height}
    drop_hidden(
        grid, rows, {column + 1 for column, about in sheet.colinfo_map.items() if about.hidden or not about.width}
    )
    return grid


def _check_chains(following: list[int]) -> None:
    """xlrd follows a damaged file's circle of small sectors until the memory is full."""
    first_reached: dict[int, int] = {}
    for start in range(len(following)):
        sector = start
        while 0 <= sector < len(following) and sector not in first_reached:
            first_reached[sector], sector = start, following[sector]
        if first_reached.get(sector) == start:
            raise CompDocError("a chain of sectors has no end")


def read_xls(data: bytes, source: str) -> list[Grid]:
    with opening(source, "xls", xlrd.XLRDError, CompDocError, struct.error):
        if data.startswith(SIGNATURE):
            _check_chains(CompDoc(data, logfile=io.StringIO()).SSAT)
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        return [_grid(sheet, source) for sheet in book.sheets()]
