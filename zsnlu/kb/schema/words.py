"""The patterns of columns.toml, compiled when first needed."""

import re
from functools import cache
from typing import Any

from zsnlu.text.units import language_file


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
