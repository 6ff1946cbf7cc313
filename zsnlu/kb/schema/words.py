"""The patterns of columns.toml, compiled when first needed."""

import re
from functools import cache
from typing import Any

from zsnlu.text.normal import normalize
from zsnlu.text.units import language_file

_LONGEST_READ = 400


def section(name: str) -> dict[str, Any]:
    return language_file("columns")[name]


@cache
def header_pattern(name: str) -> re.Pattern[str]:
    return re.compile(section("headers")[name], re.VERBOSE)


@cache
def cell_pattern(name: str) -> re.Pattern[str]:
    return re.compile(section("cells")[name], re.VERBOSE)


def looks_like(name: str, normal: str) -> bool:
    return cell_pattern(name).fullmatch(normal) is not None


def normal_cell(text: str) -> str:
    """The part of a cell that is read, in normal form."""
    return normalize(text[:_LONGEST_READ]).strip()
