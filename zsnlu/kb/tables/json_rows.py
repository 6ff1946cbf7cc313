"""JSON that holds rows: a list of objects, an object of such lists, or one object a line."""

import json
from collections.abc import Iterator
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.kb.rdf.nesting import check_brackets
from zsnlu.kb.tables.grid import Grid, Origin
from zsnlu.kb.tables.records import grid_of
from zsnlu.storage import decode

_DEEPEST = 128


def _parse(text: str, source: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=lambda _: None)  # 1.50 stays 1.50
    except json.JSONDecodeError as error:
        raise ZsnluError(f"{source}, line {first_line + error.lineno - 1}: {error.msg}. Correct the JSON.") from error


def _text(data: bytes, source: str) -> str:
    text = decode(data, source)
    check_brackets(text.encode(), source, _DEEPEST)
    return text


def _cells(row: dict[str, Any], group: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        yield from _cells(value, f"{group}{name} ") if isinstance(value, dict) else [(group + name, value)]


def _grid(origin: Origin, rows: list[dict[str, Any]]) -> Grid:
    flat = [dict(_cells(row)) for row in rows]
    headers = list(dict.fromkeys(header for row in flat for header in row))
    return grid_of(origin, headers, (map(row.get, headers) for row in flat))


def _lists_of_rows(value: Any, name: str) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            yield from _lists_of_rows(inner, inner_name)
    elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        yield name, value


def read_json(data: bytes, source: str) -> list[Grid]:
    found = _lists_of_rows(_parse(_text(data, source), source), "")
    return [_grid(Origin(source, name), rows) for name, rows in found]


def read_json_lines(data: bytes, source: str) -> list[Grid]:
    rows = []
    for number, line in enumerate(_text(data, source).split("\n"), 1):
        if line.strip():
            rows.append(_parse(line, source, number))
            if not isinstance(rows[-1], dict):
                raise ZsnluError(f'{source}, line {number}: this is not an object. Write each row as {{"名称": …}}.')
    return [_grid(Origin(source), rows)]
