"""The settings that `zsnlu kb init` writes: what was seen in the data, with each key as a comment."""

import json
from typing import Any

from jinja2 import Environment

from zsnlu.paths import RESOURCES
from zsnlu.settings.file import FORMAT, KINDS


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")  # JSON's escapes are TOML's


def draft_settings(report: dict[str, Any]) -> str:
    """From the report of `inspect`. Columns hidden by their headers are listed, so that renaming one is noticed."""
    tables = {}
    for table in report["tables"]:
        key = table["title"].partition(" + ")[0] or "*"
        private = [found["column"] for found in report["hidden"] if found["table"] == key]
        prices = [column["header"] for column in table["columns"] if column["money"]]
        tables[key] = table | {"key": key, "private": private, "prices": prices}
    environment = Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"toml": _quoted, "line": lambda text: _quoted(text)[1:-1]}
    template = environment.from_string((RESOURCES / "language" / "settings.toml.jinja").read_text(encoding="utf-8"))
    example = {"column": next((predicate["label"] for predicate in report["predicates"]), "")}
    return template.render(format=FORMAT, kinds=KINDS, tables=tables.values(), example=example)
