"""An OpenDocument spreadsheet as one grid for each sheet. It stores each cell's text as it is shown."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring

from zsnlu.kb.tables.grid import Grid, Origin, make_grid
from zsnlu.kb.tables.workbook import Merge, check_parts, drop_hidden, hidden_sheet, opening, spread_merged_cells

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SPACES = {_TEXT + "s": " ", _TEXT + "tab": "\t", _TEXT + "line-break": "\n"}
_MOST_COLUMNS, _MOST_SPACES = 16384, 100


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _is_hidden(element: Element) -> bool:
    return element.get(_TABLE + "visibility", "visible") != "visible"


def _text(element: Element) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * min(int(element.get(_TEXT + "c", 1)), _MOST_SPACES)
    inner = (_text(child) * (child.tag != _TEXT + "ruby-text") + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)


def _shown(cell: Element) -> str:
    if cell.tag != _TABLE + "table-cell" or cell.get(_VALUE_TYPE) == "error":
        return ""
    paragraphs = cell.findall(_TEXT + "p")
    return "\n".join(map(_text, paragraphs)) if paragraphs else cell.get(_OFFICE + "value", "")


@dataclass
class _Rows:
    merges: list[Merge] = field(default_factory=list)
    hidden: set[int] = field(default_factory=set)

    def _cells(self, row: Element, line: int) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            repeats = min(_count(cell, "columns-repeated"), _MOST_COLUMNS - column)
            if text := _shown(cell):
                cells += [""] * (column - len(cells)) + [text] * repeats
                across, down = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
                self.merges += [(column + 1, line, column + across, line + down - 1)] * (across * down > 1)
            column += repeats
        return cells

    def read(self, table: Element) -> Iterator[tuple[int, list[str]]]:
        line = 1
        for row in table.iter(_TABLE + "table-row"):
            cells, repeats = self._cells(row, line), _count(row, "rows-repeated")
            for same in range(line, line + (repeats if cells else 1)):
                self.hidden.update([same] * _is_hidden(row))
                yield same, cells
            line += repeats


def _hidden_columns(table: Element) -> Iterator[int]:
    first = 1
    for column in table.iter(_TABLE + "table-column"):
        end = min(first + _count(column, "columns-repeated"), _MOST_COLUMNS + 1)
        yield from range(first, end) if _is_hidden(column) else ()
        first = end


def _grids(content: Element, source: str) -> Iterator[Grid]:
    hiding = f"{_STYLE}table-properties[@{_TABLE}display='false']"
    hidden = {style.get(_STYLE + "name") for style in content.iter(_STYLE + "style") if style.find(hiding) is not None}
    for table in content.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        origin, rows = Origin(source, table.get(_TABLE + "name", "")), _Rows()
        if table.get(_TABLE + "style-name", "") in hidden:
            yield hidden_sheet(origin)
            continue
        grid = make_grid(origin, rows.read(table))
        spread_merged_cells(grid, rows.merges)
        drop_hidden(grid, rows.hidden, set(_hidden_columns(table)))
        yield grid


def read_ods(data: bytes, source: str, limit: int) -> list[Grid]:
    with opening(source, "ods"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_parts(archive, source, limit)
        return list(_grids(fromstring(archive.read("content.xml")), source))
