"""Amounts and dates as Japanese text and RDF write them: reading, finding and comparing."""

import math
import re
from dataclasses import replace
from functools import cache, lru_cache

from zsnlu.text.dates import calendar_date, years
from zsnlu.text.mentions import find_amounts
from zsnlu.text.normal import normalize
from zsnlu.text.quantities import read_iso_duration, suffix_word
from zsnlu.text.units import KANJI, Amount, ambiguous, any_word, periods, readings, rounded, table, words

__all__ = ["Amount", "bounded_mentions", "find_amounts", "order", "parse_value", "readings"]

_XSD = "http://www.w3.org/2001/XMLSchema#"
_LONGEST_VALUE = 200
_TIMES_A_YEAR = {"year": 1, "month": 12}


class _Patterns:
    def __init__(self) -> None:
        self.era_with_western_year = re.compile(rf"^{KANJI}{{2,4}}[0-9]{{0,2}}年? ?[(〈]([0-9]{{3,4}})年?[)〉]年?")
        self.aside = re.compile(r" ?[(〈\[【〔<]([^(〈\[【〔<)〉\]】〕>]*)[)〉\]】〕>]|※.*")
        self.plain_lead = re.compile(f"(?:{any_word('before')}| )*+")
        self.label = re.compile(r"[^0-9、。,]{0,20}[^ -~、。][ :]*")
        self.tail = re.compile(f"(?:{suffix_word()}| )*+")
        self.suffix = re.compile(suffix_word())


_patterns = cache(_Patterns)


@lru_cache(maxsize=1 << 16)
def parse_value(text: str, datatype: str = "", unit: str = "") -> Amount | None:
    """The one amount that a value states, if it does. `unit` is its column's unit, for a bare number."""
    normal = normalize(text).strip()
    if len(normal) > _LONGEST_VALUE:
        return None
    if datatype.startswith(_XSD):
        kind = datatype.removeprefix(_XSD)
        if kind.startswith("gYear") and (match := re.match(r"(-?[0-9]{1,10})(?:-(0[1-9]|1[0-2])(?!:))?", normal)):
            return calendar_date(int(match[1]), int(match[2])) if match[2] else years(int(match[1]))
        normal = _plain_lexical_form(normal, kind)
    return read_iso_duration(normal) or _parse_text(_without_asides(normal), normalize(unit))


def _plain_lexical_form(normal: str, kind: str) -> str:
    if kind.startswith(("date", "time", "g")):
        return re.sub(r"(?:z|[-+][0-9]{2}:[0-9]{2})$", "", normal)  # questions ask for the local time
    if kind != "string" and re.fullmatch(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?", normal):
        from decimal import Decimal  # slow to import

        return f"{Decimal(repr(float(normal))):f}".removesuffix(".0")
    return normal


def _without_asides(normal: str) -> str:
    def period_only(aside: re.Match[str]) -> str:
        is_period = aside[1] in periods() and normal[: aside.start()].endswith("円")  # 4月1日(月) is a Monday
        return f"/{aside[1]}" if is_period else ""

    normal = _patterns().era_with_western_year.sub(r"\1年", normal)
    return _patterns().aside.sub(period_only, normal).strip()


def _parse_text(text: str, unit: str) -> Amount | None:
    if text in words("free"):
        return Amount(0, 0, "yen", 0)
    mentions = find_amounts(text)
    if len(mentions) != 1:
        return None
    start, end, amount = mentions[0]
    lead, tail = text[:start], text[end:]
    if not _patterns().tail.fullmatch(tail) or not _may_lead(lead, amount):
        return None
    if unit and not amount.dimension and (with_unit := _parse_text(text[:end] + unit + tail, "")):
        return with_unit
    is_range = any(mark in text[start:end] for mark in ("~", "から"))  # its まで only closes it
    bounds = set() if is_range else set(_patterns().suffix.findall(tail))
    return ambiguous(*(_bounded(reading, lead.strip(), bounds) for reading in readings(amount)))


def bounded_mentions(normal: str) -> list[Amount]:
    """The amounts within a longer text, each with the bound that stands by it: 普40台以上."""
    found = []
    for start, end, amount in find_amounts(normal):
        bounds = set(_patterns().suffix.findall(normal[end : end + 2])) if amount.low == amount.high else set()
        found.append(ambiguous(*(_bounded(reading, normal[:start][-1:], bounds) for reading in readings(amount))))
    return found


def _may_lead(lead: str, amount: Amount) -> bool:
    """A measure may have a label (駅から徒歩7分); words before a count or a year make a name (あまつぶ2号)."""
    is_measure = amount.dimension in (*table("units"), "clock") and amount.dimension.isascii()
    is_labelled = is_measure and _patterns().label.fullmatch(lead) and not any(word in lead for word in words("free"))
    return bool(is_labelled or _patterns().plain_lead.fullmatch(lead))


def _bounded(amount: Amount, lead: str, suffixes: set[str]) -> Amount:
    if suffixes.intersection(words("at_least")):
        return replace(amount, high=math.inf)
    if suffixes.intersection(words("above")):
        return replace(amount, low=math.nextafter(amount.high, math.inf), high=math.inf)
    if suffixes.intersection(words("below")):
        return replace(amount, low=-math.inf, high=math.nextafter(amount.low, -math.inf))
    if lead == "~" or suffixes.intersection(words("at_most")):
        return replace(amount, low=-math.inf)
    return amount


def order(a: Amount, b: Amount) -> int | None:
    """-1, 0 or 1 as `a` is less than, equal to or more than `b`; None when there is no telling."""
    if a.dimension != b.dimension:
        if a.dimension and b.dimension:
            return None
        a, b = (Amount(x.number, x.number, "", x.number, x.per) if x.dimension else x for x in (a, b))
    if a.per and b.per and a.per != b.per:
        if not {a.per, b.per} <= _TIMES_A_YEAR.keys():
            return None
        a, b = _yearly(a), _yearly(b)
    if (a.low, a.high) == (b.low, b.high):
        return 0
    if a.high < b.low:
        return -1
    return 1 if a.low > b.high else None


def _yearly(amount: Amount) -> Amount:
    times = _TIMES_A_YEAR[amount.per]
    return replace(amount, low=rounded(amount.low * times), high=rounded(amount.high * times), per="year")
