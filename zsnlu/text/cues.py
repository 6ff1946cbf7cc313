"""Patterns for the function words of Japanese questions."""

import re
import tomllib
from functools import cache

from zsnlu.paths import RESOURCES

CUES = tomllib.loads((RESOURCES / "language" / "cues.toml").read_text(encoding="utf-8"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(CUES["patterns"][name])
