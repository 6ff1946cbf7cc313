"""A spreadsheet's date or time as its number format shows it."""

import calendar
import re
from datetime import datetime, timedelta

from zsnlu.kb.tables.words import EXCEL

_DAY_ZERO = datetime(1899, 12, 30)
_LAST_DAY, _DAYS_TO_1904 = 2958464, 1462
_LEAP_DAY = 60  # Excel counts a 29 February 1900
_CODE = re.compile(r"\[?([ymdhs])\1*\]?|g+|e+|a{3,}")
_LONG_DATES = {"[$-f800]", "[$-x-sysdate]"}


def is_moment(codes: list[str]) -> bool:
    """A bare m or g after digits, as in 0.0m, is a unit."""
    found = next((at for at, code in enumerate(codes) if _CODE.fullmatch(code)), None)
    return found is not None and not {"0", "#", "general"} & set(codes[:found])


def _date_part(moment: datetime, code: str, first_year: bool) -> str | None:
    era = next((era for era in EXCEL["eras"] if era["start"] <= moment.date()), EXCEL["eras"][-1])
    match code[0], len(code):
        case "y", size:
            return str(moment.year)[-2 if size <= 2 else 0 :]
        case "g", size:
            return era["names"][min(size, 3) - 1]
        case "e", size:
            year = moment.year - era["start"].year + 1
            return EXCEL["first_year"] if first_year and year == 1 else str(year).zfill(size)
        case "m", size if size > 2:
            return (calendar.month_abbr if size == 3 else calendar.month_name)[moment.month]
        case "d", size if size > 2:
            return (calendar.day_abbr if size == 3 else calendar.day_name)[moment.weekday()]
        case "a", size if size > 2:
            return EXCEL["weekdays"][moment.weekday()] + EXCEL["weekday_suffix"] * (size > 3)
        case "m" | "d" as unit, size:
            return str(moment.month if unit == "m" else moment.day).zfill(size)
    return None


def show_moment(days: float, codes: list[str], texts: list[str], since_1904: bool) -> str:
    """Empty for a number that is no date."""
    if not 0 <= days <= _LAST_DAY - _DAYS_TO_1904 * since_1904:
        return ""
    decimals = min(codes.count("0"), 3)
    seconds, fraction = divmod(round(days * 86400 * 10**decimals), 10**decimals)  # 9:00 is often 8:59:59.999
    moment = _DAY_ZERO + timedelta(_DAYS_TO_1904 if since_1904 else days < _LEAP_DAY, seconds)
    if _LONG_DATES.intersection(codes):
        return EXCEL["long_date"].format(moment)
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in codes or "a/p" in codes else moment.hour
    clock = {"h": hour, "m": moment.minute, "s": moment.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    units = "".join((found[1] or "y") if (found := _CODE.fullmatch(code)) else " " for code in codes)
    parts, digits, first_year = [], iter(str(fraction).zfill(decimals)), any("gannen" in code for code in codes)
    for index, (text, code, unit) in enumerate(zip(texts, codes, units, strict=True)):
        minutes = code[0] == "[" or units[:index].rstrip().endswith("h") or units[index + 1 :].lstrip().startswith("s")
        if code in ("am/pm", "a/p"):
            parts.append(code.upper().split("/")[moment.hour >= 12])
        elif code == "0":
            parts.append(next(digits, "0"))
        elif unit in "hs" or (unit == "m" and minutes):
            parts.append(str((elapsed if code[0] == "[" else clock)[unit]).zfill(code.count(unit)))
        else:
            parts.append((unit != " " and _date_part(moment, code, first_year)) or text)
    return "".join(parts)
