"""What the readers of workbooks share: merged cells, what is hidden, and the guards on a zipped file."""

import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.grid import MOST_CELLS, Grid, Origin, Row, too_many_cells, trimmed

Merge = tuple[int, int, int, int]  # left, top, right and bottom, counted from 1
# The libraries have no error class of their own for a damaged part.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, SyntaxError, TypeError, ValueError,
           ArithmeticError, AttributeError, RuntimeError, AssertionError)  # fmt: skip


@contextmanager
def opening(source: str, kind: str, *damage: type[Exception]) -> Iterator[None]:
    signs: tuple[type[Exception], ...] = (*_DAMAGE, *damage)
    try:
        yield
    except signs as error:
        raise ZsnluError(
            f"{source} is damaged, has a password or is not an {kind} workbook. Save it as .xlsx, with no password."
        ) from error


def check_parts(archive: zipfile.ZipFile, source: str, limit: int) -> None:
    # zipfile never gives more of a part than its stated size.
    if sum(part.file_size for part in archive.infolist()) > limit:
        raise ZsnluError(f"{source} unpacks to over {limit >> 20:,} MiB, the limit for it. Split the workbook.")
    for name in archive.namelist():
        with archive.open(name) as part:
            if name.endswith((".xml", ".rels")) and b"<!DOCTYPE" in part.read(1 << 16) and "manifest" not in name:
                raise ZsnluError(f"{source} declares XML entities, which is refused. Save it again from a spreadsheet.")


def hidden_sheet(origin: Origin) -> Grid:
    return Grid(origin, [], [origin.note("hidden_sheet")])


def spread_merged_cells(grid: Grid, merges: Iterable[Merge]) -> None:
    rows, work = {row.line: row.cells for row in grid.rows}, 0
    width = max(map(len, rows.values()), default=0)
    for left, top, right, bottom in merges:
        if len(rows.get(top, [])) < left or not rows[top][left - 1]:
            continue
        right, lines = min(right, width), range(top, min(bottom, grid.rows[-1].line) + 1)
        if (work := work + len(lines) * (right - left + 1)) > MOST_CELLS:
            raise too_many_cells(grid.origin)
        for cells in (rows[line] for line in lines if line in rows):
            cells += [""] * (right - len(cells))
            cells[left - 1 : right] = [rows[top][left - 1]] * (right - left + 1)


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def drop_hidden(grid: Grid, lines: Collection[int], columns: Collection[int]) -> None:
    """Leave out these rows and columns, which are counted from 1."""
    width = max((len(row.cells) for row in grid.rows), default=0)
    unseen = [n for n in takewhile(lambda n: n <= width, sorted(columns)) if any(row.at(n - 1) for row in grid.rows)]
    grid.notes += grid.origin.notes_on("hidden_rows", (row.line for row in grid.rows if row.line in lines))
    grid.notes += [grid.origin.note("hidden_columns", map(_letters, unseen))] * bool(unseen)

    def seen(row: Row) -> Row:
        return row._replace(cells=trimmed([cell for n, cell in enumerate(row.cells, 1) if n not in columns]))

    rows = (seen(row) if columns else row for row in grid.rows if row.line not in lines)
    grid.rows = [row for row in rows if row.cells]
