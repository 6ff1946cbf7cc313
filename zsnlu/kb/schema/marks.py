"""Whether a cell says that its row has something: ○, あり, 12台 against ×, なし, 0."""

import re
from functools import cache

from zsnlu.kb.schema.columns import NO, UNKNOWN, YES
from zsnlu.kb.schema.words import looks_like, section


@cache
def _mark() -> re.Pattern[str]:
    cells = section("cells")
    # "no 5" and "x 2" are no marks.
    note = f"(?:(?<![a-z])|(?![ .]?[a-z0-9])){cells['note']}"
    return re.compile(f"(?:(?P<yes>{cells['yes']})|(?P<no>{cells['no']})){note}", re.VERBOSE)


def read_mark(normal: str) -> int:
    match = _mark().fullmatch(normal)
    return UNKNOWN if not match else YES if match["yes"] else NO


def read_worded_mark(normal: str) -> int:
    """Also 1 and 0, 喫煙可 and 駐車場なし, which are marks only among other marks."""
    if (mark := read_mark(normal)) != UNKNOWN or is_undecided(normal):
        return mark
    if normal == "0" or looks_like("ends_no", normal):
        return NO
    return YES if normal == "1" or looks_like("ends_yes", normal) else UNKNOWN


def is_undecided(normal: str) -> bool:
    return looks_like("partly", normal) or looks_like("unknown", normal)
