"""Settings as a flat list of rules, each about one header or cell."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from zsnlu.text.normal import normalize

Keys = tuple[str, ...]  # the way to an entry of the file
ANY_TABLE = "*"


class Topic(StrEnum):
    """By their keys in the file."""

    NAME = "name"
    HIDE = "hide"
    SHOW = "show"
    DEFAULT = "default"
    PRICE = "price"
    KIND = "kinds"
    JOIN = "joins"
    COLUMN_ALIAS = "columns"
    VALUE_ALIAS = "values"


class Rule(NamedTuple):
    topic: Topic
    table: str
    target: str  # a header or a cell
    values: tuple[str, ...]  # aliases; a kind; the table that is joined and perhaps its column, or none
    keys: Keys


def spelling(text: str) -> str:
    """Width, case and spaces do not tell headers or cells apart."""
    return "".join(normalize(text).split())


@dataclass(frozen=True)
class Settings:
    rules: tuple[Rule, ...] = ()
    fallback: str = ""
    path: str = ""
    text: str = ""

    def place(self, keys: Keys) -> str:
        """The file and the line of an entry. TOML's readers keep no lines, so it is where reading first meets it."""
        lines = self.text.split("\n")

        def has_begun(last: int) -> bool:
            for end in range(last + 1, len(lines) + 1):
                with suppress(tomllib.TOMLDecodeError):  # the cut is inside a list or a text
                    return _holds(tomllib.loads("\n".join([*lines[:end], ""])), keys)
            return True

        return f"{self.path}, line {bisect_left(range(len(lines)), True, key=has_begun) + 1}"


def _holds(entries: Any, keys: Keys) -> bool:
    return not keys or (isinstance(entries, dict) and keys[0] in entries and _holds(entries[keys[0]], keys[1:]))


NO_SETTINGS = Settings()
