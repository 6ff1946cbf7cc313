"""A workbook as one grid for each visible sheet."""

import io
import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.formats import show_moment, show_number
from zsnlu.kb.tables.grid import MOST_CELLS, Grid, make_grid, too_many_cells
from zsnlu.kb.tables.words import EXCEL

_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FIRST_DATE_FORMAT, _LAST_DAY = 14, 2958465
# openpyxl has no error class of its own for a damaged part.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, TypeError, ValueError,
           ArithmeticError, AttributeError, RuntimeError)  # fmt: skip


def _shown(cell: Any, epoch: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n").encode(errors="replace").decode()
    if isinstance(value, bool):
        return str(value).upper()
    number = cell.style_array.numFmtId
    built_in = EXCEL["formats"].get(str(number))
    if not isinstance(value, date | time | timedelta):
        if built_in is None or number < _FIRST_DATE_FORMAT:
            return show_number(value, built_in or cell.number_format)
        if not 0 <= value <= _LAST_DAY:
            return show_number(value, "General")
        value = from_excel(value, epoch)  # openpyxl does not know that the Japanese formats are dates
    return show_moment(value, built_in or cell.number_format)


def _lines(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut rows off
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield line, [_shown(cell, sheet.parent.epoch) for cell in cells]


def _spread_merged_cells(grid: Grid, xml: bytes) -> None:
    rows, work = {row.line: row.cells for row in grid.rows}, 0
    width = max(map(len, rows.values()), default=0)
    for merge in _MERGE.finditer(xml):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merge[1].decode()))
        if len(rows.get(top, [])) < left:
            continue
        right, lines = min(right, width), range(top, min(bottom, grid.rows[-1].line) + 1)
        if (work := work + len(lines) * (right - left + 1)) > MOST_CELLS:
            raise too_many_cells(grid.source)
        for cells in (rows[line] for line in lines if line in rows):
            cells += [""] * (right - len(cells))
            cells[left - 1 : right] = [rows[top][left - 1]] * (right - left + 1)


def _check_parts(archive: zipfile.ZipFile, source: str, limit: int) -> None:
    # zipfile never gives more of a part than its stated size.
    if sum(part.file_size for part in archive.infolist()) > limit:
        raise ZsnluError(f"{source} unpacks to over {limit >> 20:,} MiB, the limit for it. Split the workbook.")
    for name in archive.namelist():
        with archive.open(name) as part:
            if name.endswith((".xml", ".rels")) and b"<!DOCTYPE" in part.read(1 << 16):
                raise ZsnluError(f"{source} declares XML entities, which is refused. Save it again from a spreadsheet.")


def _grids(data: bytes, source: str, limit: int) -> Iterator[Grid]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_parts(archive, source, limit)
        workbook: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        for sheet in workbook.worksheets:
            name = f"{source}, sheet {sheet.title!r}"
            if sheet.sheet_state != "visible":
                logging.getLogger(__name__).warning("%s is hidden, so it is left out.", name)
                continue
            grid = make_grid(name, _lines(sheet))
            _spread_merged_cells(grid, archive.read(sheet._worksheet_path))  # a streamed sheet has no merged_cells
            yield grid


def read_xlsx(data: bytes, source: str, limit: int) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and extensions
            return list(_grids(data, source, limit))
    except _DAMAGE as error:
        raise ZsnluError(
            f"{source} is damaged, has a password or is not an xlsx workbook. Save it again as xlsx, with no password."
        ) from error
