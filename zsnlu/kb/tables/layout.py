"""From a grid to the tables in it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from zsnlu.kb.graph import Note
from zsnlu.kb.tables import words
from zsnlu.kb.tables.blocks import find_blocks
from zsnlu.kb.tables.body import Body, caption_of, check_widths, read_body
from zsnlu.kb.tables.grid import MOST_CELLS, Grid, Origin, Row, too_many_cells
from zsnlu.kb.tables.headers import header_parts, header_span, is_stamped, is_units
from zsnlu.kb.tables.names import full_name
from zsnlu.kb.tables.reshape import fill_groups, is_transposed, transposed
from zsnlu.kb.tables.table import Column, Table, Total
from zsnlu.kb.tables.totals import find_totals
from zsnlu.kb.tables.units import stated_unit, unit_of
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_NO_VALUE = BLANKS | words.NO_VALUE
_LINK_DATA_HEADER = "#property"
_MOST_LINK_DATA_LINES = 30


def _parts(rows: list[Row], is_one_table: bool) -> tuple[list[Row], list[Row], list[Row]]:
    """The lines above the header, the header, and the lines below it."""
    marked = [row for row in rows[:_MOST_LINK_DATA_LINES] if row.cells[0].startswith("#")]
    if header := next((row for row in marked if row.cells[0] == _LINK_DATA_HEADER), None):
        end = next((index for index, row in enumerate(rows) if row not in marked), len(rows))
        above = [row for row in rows[:end] if row is not header]
        return above, [header._replace(cells=["ID", *header.cells[1:]])], rows[end:]
    start, end = (0, 1) if is_one_table else header_span(rows)
    return rows[:start], rows[start:end], rows[end:]


def _values(rows: list[Row], column: int) -> list[str]:
    values: list[str] = []
    for row in rows:
        cell = row.at(column)
        values.append(values[-1] if values and cell in words.DITTOS else "" if cell in _NO_VALUE else cell)
    return values


def _columns(origin: Origin, header: list[Row], rows: list[Row]) -> list[Column]:
    width = max(len(row.cells) for row in header + rows)
    if width * len(rows) > MOST_CELLS:
        raise too_many_cells(origin)
    return [
        Column(" ".join(parts) or words.UNNAMED.format(position), "".join(parts[-1:]), position, cells)
        for position, parts in enumerate(header_parts(header, width), 1)
        if any(cells := _values(rows, position - 1))
    ]


def _titles(above: list[Row]) -> list[str]:
    titles = (row.filled[0] for row in above if len(set(row.filled)) <= 2)
    return [
        title
        for title in titles
        if not words.NOTES.search(normalize(title)) and not words.LABELS.search(normalize(title))
    ]


def _captions(body: Body, above: list[Row], columns: list[Column]) -> Column:
    """The captions between groups of rows, as one more column. The first group's stands above the header."""
    last = above[-1].filled[0] if above else ""
    first = caption_of(last) if last and not is_stamped(above[-1]) and not words.TITLES.search(last) else ""
    taken = {column.header for column in columns}
    header = next((name for name in words.CAPTION_HEADERS if name not in taken), words.CAPTION_HEADERS[-1])
    places = frozenset(row.cells.index(row.cells[-1]) + 1 for row in body.captions)
    return Column(header, header, columns[-1].position + 1, [group or first for group in body.groups], made_of=places)


def _set_totals_apart(written: list[Column], filled: list[Column]) -> tuple[list[Column], dict[int, Total]]:
    labels = find_totals(filled)
    uses = Counter(labels.values())
    totals = {
        # A subtotal belongs to its group, but the grand total below the last group does not.
        row: Total(label, {c.position: c.cells[row] for c in (filled if uses[label] > 1 else written) if c.cells[row]})
        for row, label in labels.items()
    }
    if totals:
        filled = [replace(c, cells=[cell for row, cell in enumerate(c.cells) if row not in totals]) for c in filled]
    return [column for column in filled if column.filled], totals


def _table(grid: Grid, rows: list[Row]) -> Table | None:
    origin, notes = grid.origin, list[Note]()
    above, header, below = _parts(rows, grid.is_one_table)
    check_widths(origin, header, below)
    units = below.pop(0) if len(below) > 1 and is_units(below[0]) else None
    body = read_body(header, below)
    if len(header) == 1 and not body.captions and is_transposed(header[0], body.rows):
        header[0], *body.rows = transposed(header[0], body.rows)
        notes.append(origin.note("transposed"))
    if not (written := _columns(origin, header, body.rows)):
        return None
    groups = fill_groups(written)
    filled = [groups.get(column, column) for column in written]
    if body.captions:
        filled.append(_captions(body, above, written))
    filled += filter(None, [full_name(filled)])
    columns, totals = _set_totals_apart(written, filled)
    stated = stated_unit(above + body.notes)
    columns = [replace(column, unit=unit) if (unit := unit_of(column, stated, units)) else column for column in columns]

    lines = {"titles": above, "units": [units] if units else [], "notes": body.notes, "captions": body.captions}
    for kind, found in (lines | {"totals": [body.rows[row] for row in totals]}).items():
        notes += origin.notes_on(kind, (row.line for row in found))
    notes += [origin.note("filled_down", [column.header for column in groups])] * bool(groups)
    titles = list(filter(None, [origin.sheet or origin.stem]))
    headers = header_parts(header, max(len(row.cells) for row in header))
    used = {column.position for column in columns}
    empty = [" ".join(parts) for position, parts in enumerate(headers, 1) if position not in used]
    subjects, sums = _titles(above)[:1], list(totals.values())
    return Table(grid, header[0].line, columns, titles, subjects, sums, [origin.file], notes, empty)


def _tables(grid: Grid) -> Iterator[Table | Note]:
    for rows in [] if not grid.rows else [grid.rows] if grid.is_one_table else find_blocks(grid.rows):
        table = _table(grid, rows)
        yield from [table] if table and table.columns else grid.origin.notes_on("no_table", (r.line for r in rows))


def find_tables(grids: list[Grid]) -> list[Table]:
    """The tables of one file. Its first table also takes the notes on sheets that hold none."""
    found = [(grid, item) for grid in grids for item in (*grid.notes, *_tables(grid))]
    tables = [item for _, item in found if isinstance(item, Table)]
    kept = [table for table in tables if len(table.columns) > 1 or table.grid.is_one_table] or tables
    for grid, item in found if kept else ():
        home = next((table for table in kept if table.grid is grid), kept[0])
        if isinstance(item, Note):
            home.notes.append(item)
        elif item not in kept:
            home.notes += grid.origin.notes_on("no_table", [item.line])
    if len({table.grid.origin for table in kept}) == 1 and kept[0].grid.origin.sheet:
        kept[0].subjects.append(kept[0].grid.origin.stem)  # a workbook's only table is what its file is named for
    return kept
