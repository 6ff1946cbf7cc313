"""Patterns for the function words of Japanese questions."""

import re
import tomllib
from functools import cache, lru_cache

from zsnlu.paths import RESOURCES

CUES = tomllib.loads((RESOURCES / "language" / "cues.toml").read_text(encoding="utf-8"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(CUES["patterns"][name])


@cache
def pattern_pairs(name: str) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    return [(re.compile(one), re.compile(other)) for one, other in CUES[name]]


@lru_cache(maxsize=4096)
def poles(text: str) -> frozenset[int]:
    """For each pair of opposites of which a text holds one side, the pair's number, signed by that side."""
    sides = (bool(one.search(text)) - bool(other.search(text)) for one, other in pattern_pairs("opposites"))
    return frozenset(number * side for number, side in enumerate(sides, 1) if side)
