"""Rows of typed values, as a DataFrame, JSON or a database holds them, as a grid."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from itertools import chain
from typing import Any

from zsnlu.kb.tables.formats import plain
from zsnlu.kb.tables.grid import Grid, Origin, make_grid

# What pandas calls a column with no header, and the second with the same one.
_UNNAMED, _AGAIN = re.compile(r"Unnamed: \d+(?:_level_\d+)?"), re.compile(r"(.+)\.\d+")
_LIST_SEPARATOR = "、"


def _text(value: object) -> str:
    match value:
        case str():
            return value.replace("\r\n", "\n").encode(errors="replace").decode()
        case None | bytes():
            return ""
        case bool():
            return str(value).upper()
        case float():
            return (plain(value) if value % 1 else str(int(value))) if math.isfinite(value) else ""
        case list() | tuple():
            return _LIST_SEPARATOR.join(filter(None, map(_text, value)))
        case dict():
            return " ".join(filter(None, map(_text, value.values())))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time():
            return value.isoformat(timespec="seconds" if value.second else "minutes").replace("T", " ")
    return str(value)


def grid_of(origin: Origin, headers: Sequence[object], rows: Iterable[Iterable[object]]) -> Grid:
    given = [" ".join(filter(None, map(_header, h))) if isinstance(h, tuple) else _header(h) for h in headers]
    header = [found[1] if (found := _AGAIN.fullmatch(h)) and found[1] in given else h for h in given]
    grid = make_grid(origin, enumerate(chain([header], (list(map(_text, row)) for row in rows)), 1))
    # Otherwise these are a sheet's rows, which were read as they lay, titles and all.
    grid.is_one_table = all(header) and len(set(header)) == len(header) and header[:2] != ["0", "1"]
    grid.rows = grid.rows[header[:2] == ["0", "1"] :]
    return grid


def _header(name: object) -> str:
    return "" if _UNNAMED.fullmatch(text := _text(name)) else text


def read_frame(frame: Any, title: str) -> Grid:
    """A pandas DataFrame. Its index is a column unless it only numbers the rows."""
    if any(name is not None for name in frame.index.names) or frame.index.dtype.kind not in "iu":
        names = [f"Unnamed: {level}" if name is None else name for level, name in enumerate(frame.index.names)]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    columns = (frame.iloc[:, place] for place in range(frame.shape[1]))
    # A float32 has only the digits that it prints.
    exact = (column.astype(str).astype(float) if column.dtype == "float32" else column for column in columns)
    cells = [column.astype(object).where(column.notna(), None).tolist() for column in exact]
    return grid_of(Origin("", title), list(frame.columns), zip(*cells, strict=True))
