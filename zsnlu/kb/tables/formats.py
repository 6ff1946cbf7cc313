"""A spreadsheet's number or date as its format shows it."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from zsnlu.kb.tables.words import EXCEL

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|[#0?][#0?,.]*(?:e[+-]0+)?|y+|m+|d+|h+|s+|g+|e+|a{3,}|.', re.I | re.S
)
_DAY_ZERO = datetime(1899, 12, 30)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[list[str]]:
    """The tokens for positive numbers, negative numbers and so on."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # a currency sign, then a locale
    return "" if token[0] in "[_*@" else token.strip('"').removeprefix("\\")


def _plain(number: float) -> str:
    return format(Decimal(f"{number:.15g}"), "f")  # a spreadsheet keeps 15 digits


def _digits(number: float, pattern: str) -> str:
    whole, _, fraction = pattern.rstrip(",").partition(".")
    thousands = len(pattern) - len(pattern.rstrip(","))
    rounded = _ROUNDING.quantize(Decimal(_plain(number / 1000**thousands)), Decimal(10) ** -len(fraction))
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    return f"{before.zfill(whole.count('0'))}.{after.rstrip('0').ljust(fraction.count('0'), '0')}".rstrip(".")


def show_number(number: float, number_format: str) -> str:
    sections = _sections(number_format)
    own_sign = number < 0 and len(sections) > 1 and any(_literal(token) in set("-△▲") for token in sections[1])
    tokens = sections[own_sign]
    places = [token for token in tokens if token[0] in "#0?" or token.lower() == "general"]
    if not places or "/" in tokens or any("e+" in token.lower() or "e-" in token.lower() for token in places):
        return _plain(number)
    size = abs(number) * 100 ** ("%" in tokens)
    if len(places) == 1:
        shown = [_plain(size) if places[0].isalpha() else _digits(size, places[0])]
    else:  # a code such as 000-0000
        digits, shown = _digits(size, "".join(places).replace(",", "").replace(".", "")), []
        for place in places[:0:-1]:
            digits, shown = digits[: -len(place)], [digits[-len(place) :], *shown]
        shown.insert(0, digits)
    text = "".join(shown.pop(0) if token in places else _literal(token) for token in tokens)
    return "-" * (number < 0 and not own_sign) + text


def _date_part(moment: datetime, code: str) -> str | None:
    era = next((era for era in EXCEL["eras"] if era["start"] <= moment.date()), EXCEL["eras"][-1])
    match code[0], len(code):
        case "y", size:
            return str(moment.year)[-2 if size <= 2 else 0 :]
        case "g", size:
            return era["names"][min(size, 3) - 1]
        case "e", size:
            return str(moment.year - era["start"].year + 1).zfill(size)
        case "m", size if size > 2:
            return (calendar.month_abbr if size == 3 else calendar.month_name)[moment.month]
        case "d", size if size > 2:
            return (calendar.day_abbr if size == 3 else calendar.day_name)[moment.weekday()]
        case "a", size if size > 2:
            return EXCEL["weekdays"][moment.weekday()] + EXCEL["weekday_suffix"] * (size > 3)
        case "m" | "d" as unit, size:
            return str(moment.month if unit == "m" else moment.day).zfill(size)
    return None


def show_moment(value: date | time | timedelta, number_format: str) -> str:
    if isinstance(value, timedelta):
        moment = _DAY_ZERO + value
    elif isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    moment += timedelta(milliseconds=500)  # 9:00 is often stored as 8:59:59.999
    tokens = _sections(number_format)[0]
    codes = [token.lower() for token in tokens]
    if "[$-f800]" in codes or "[$-x-sysdate]" in codes:  # the system's long date
        return show_moment(value, EXCEL["formats"]["31"])
    seconds = int((moment - _DAY_ZERO).total_seconds())
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in codes else moment.hour
    clock = {"h": hour, "m": moment.minute, "s": moment.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    units = "".join(found[1] if (found := re.fullmatch(r"\[?([ymdhs])\1*\]?", code)) else " " for code in codes)
    parts = []
    for index, (token, code, unit) in enumerate(zip(tokens, codes, units, strict=True)):
        minutes = units[:index].rstrip().endswith("h") or units[index + 1 :].lstrip().startswith("s")
        if code == "am/pm":
            parts.append("AM" if moment.hour < 12 else "PM")
        elif unit in "hs" or (unit == "m" and minutes):
            parts.append(str((elapsed if code[0] == "[" else clock)[unit]).zfill(code.count(unit)))
        else:
            parts.append(_date_part(moment, code) or _literal(token))
    return "".join(parts)
