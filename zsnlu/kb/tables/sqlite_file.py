"""A SQLite database as one grid for each table, with the keys that it declares."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.grid import Grid, Origin
from zsnlu.kb.tables.records import grid_of

# Views and virtual tables would run the file's own queries.
_TABLES = """SELECT name FROM sqlite_master WHERE rootpage > 0
    AND name IN (SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!')"""
_OTHERS = "SELECT name FROM pragma_table_list WHERE type IN ('view', 'virtual')"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _key(database: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])]


def _joins(database: sqlite3.Connection, table: str) -> dict[str, tuple[str, str]]:
    """Foreign keys of one column."""
    keys = database.execute('SELECT id, "from", "table", "to" FROM pragma_foreign_key_list(?) ORDER BY id', [table])
    joins = {}
    for _, parts in groupby(keys.fetchall(), lambda part: part[0]):
        (_, header, home, theirs), *more = parts
        if not more and (their_key := [theirs] if theirs else _key(database, home)):
            joins[header] = home, their_key[0]
    return joins


def _grid(database: sqlite3.Connection, origin: Origin) -> Grid:
    # This leaves out generated columns, which are the file's own expressions.
    headers = [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [origin.sheet])]
    rows = database.execute(f"SELECT {', '.join(map(_quoted, headers))} FROM {_quoted(origin.sheet)}")
    grid = grid_of(origin, headers, rows)
    grid.declared_key, grid.declared_joins = _key(database, origin.sheet), _joins(database, origin.sheet)
    return grid


def read_sqlite(path: Path) -> list[Grid]:
    # Opened merely read-only, a database in WAL mode gets two files beside it.
    mode = "mode=ro" if any(Path(f"{path}-{log}").exists() for log in ("wal", "journal")) else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as database:
            database.executescript("PRAGMA trusted_schema = OFF; BEGIN")
            tables, others = ([Origin(str(path), n) for (n,) in database.execute(q)] for q in (_TABLES, _OTHERS))
            return [_grid(database, origin) for origin in tables] + [Grid(o, [], [o.note("view")]) for o in others]
    except sqlite3.Error as error:
        raise ZsnluError(f"{path} cannot be read as a SQLite database ({error}). Export its tables as CSV.") from error
