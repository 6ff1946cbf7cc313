"""Choose the reader for a file of tables."""

import re
from pathlib import Path

from zsnlu.kb.tables.csv_file import read_csv
from zsnlu.kb.tables.grid import Grid
from zsnlu.kb.tables.json_rows import read_json, read_json_lines

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_JSON_LINES = (".jsonl", ".ndjson")
DATABASES = (".sqlite", ".sqlite3", ".db")
SUFFIXES = (*_SEPARATORS, ".xlsx", ".xlsm", ".xls", ".ods", *_JSON_LINES, *DATABASES)
_JSON_LD_KEYWORD = re.compile(rb'"@(?:context|id|graph|type|value)"\s*:')


def is_json_ld(data: bytes) -> bool:
    return bool(_JSON_LD_KEYWORD.search(data.replace(b"\0", b"")))  # UTF-16 pads ASCII with NULs


def read_grids(data: bytes, path: Path, suffix: str, limit: int) -> list[Grid]:
    """`limit` is the most that a zipped workbook may unpack to. The workbooks' libraries are slow to import."""
    source = str(path)
    if suffix in _SEPARATORS:
        return [read_csv(data, _SEPARATORS[suffix], source)]
    if suffix == ".json":
        return read_json(data, source)
    if suffix in _JSON_LINES:
        return read_json_lines(data, source)
    if suffix == ".xls":
        from zsnlu.kb.tables.xls import read_xls

        return read_xls(data, source)
    if suffix == ".ods":
        from zsnlu.kb.tables.ods import read_ods

        return read_ods(data, source, limit)
    from zsnlu.kb.tables.xlsx import read_xlsx

    return read_xlsx(data, source, limit)
