"""Numbers in digits, kanji or both: 1,200, 2.4万, 1億2000万, 三千五百, 二〇二〇."""

import re

from zsnlu.text.units import rounded

KANJI_NUMERALS = "〇一二三四五六七八九十百千"
NUMERAL = f"[0-9{KANJI_NUMERALS}]"
# Bounded and possessive, so that a long run of digits costs little and never overflows.
_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}(?![0-9])){1,6}+|[0-9]{1,18}+)(?:\.[0-9]{1,20}+)?+"
NUMBER = rf"(?={NUMERAL})(?:{_DIGITS}|[{KANJI_NUMERALS}万億兆]){{1,20}}+"
SMALL_NUMBER = f"(?:[0-9]{{1,2}}+|[{KANJI_NUMERALS}]{{1,3}}+)"

_TO_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789", ",")
_PLACES = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 1e4, "億": 1e8, "兆": 1e12}


def read_number(written: str) -> float:
    """The value of a match of `NUMBER`. Raises ValueError where it only looks like one (1.2十3.4.5)."""
    total = group = 0.0
    for digits, multiplier in re.findall("([0-9.]*)([^0-9.]?)", written.translate(_TO_DIGITS)):
        if len(digits) > 40:
            raise ValueError(f"too long for a number: {written}")
        if multiplier in _PLACES:
            group += float(digits or 1) * _PLACES[multiplier]
        else:
            total += (group + float(digits or 0)) * _MYRIADS.get(multiplier, 1)
            group = 0
    return rounded(total)
