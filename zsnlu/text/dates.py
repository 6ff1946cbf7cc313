"""Dates, days of the year and times of day. Those that do not exist (2月30日) raise ValueError."""

import math
import re
from datetime import date
from functools import cache

from zsnlu.text.numerals import KANJI_NUMERALS, NUMERAL, SMALL_NUMBER, read_number
from zsnlu.text.units import Amount, Found, ambiguous, any_of, any_word, by_word, units, words

DAYS_IN_LEAP_YEAR = 366
MINUTES_IN_DAY = 1440
TIMES_OF_DAY = ("morning", "midday", "afternoon", "night", "late_night", "overnight")
_DAYS_IN_400_YEARS = 146097
_LEAP_YEAR = 2000
_SECOND = 1 / 86400
_FIRST_LIKELY_YEAR = 300  # 100年 is rather a length of time
_ZONE = r"(?:z|\+[0-9]{2}:?[0-9]{2})"


def ordinal_of(year: int, month: int = 1, day: int = 1) -> int:
    """As `date.toordinal`, for any year (0 is 1 BC), and with months that run on into the next year."""
    cycles, year = divmod(year + (month - 1) // 12, 400)
    return date(year + 400, (month - 1) % 12 + 1, day).toordinal() + (cycles - 1) * _DAYS_IN_400_YEARS


def years(first: int, count: int = 1, month: int = 1) -> Amount:
    return Amount(ordinal_of(first, month), ordinal_of(first + count, month) - _SECOND, "date", _as_written(first))


def whole_days(first: float, last: float) -> Amount:
    """From one day to another, given as ordinals. Either end may be infinite."""
    known = first if math.isfinite(first) else last
    year = date.fromordinal(int(min(max(known, 1), date.max.toordinal()))).year
    return Amount(first, last + 1 - _SECOND, "date", year)


def _as_written(year: int) -> int:
    return year if year > 0 else year - 1


def _days(year: int, month: int, day: int | None, part: str | None) -> tuple[float, float]:
    start = ordinal_of(year, month)
    if day is not None:
        return ordinal_of(year, month, day), ordinal_of(year, month, day) + 1 - _SECOND
    length = ordinal_of(year, month + 1) - start
    first, last = by_word("month_parts").get(part or "", (1, length))
    return start + min(first, length) - 1, start + min(last, length) - _SECOND


def calendar_date(year: int | None, month: int, day: int | None = None, part: str | None = None) -> Amount:
    if not 1 <= month <= 12:
        raise ValueError(f"no such month: {month}")
    low, high = _days(_LEAP_YEAR, month, day, part)
    eve = ordinal_of(_LEAP_YEAR) - 1
    day_of_year = Amount(low - eve, high - eve, "day of year", month)
    if year is None:
        return day_of_year
    return ambiguous(Amount(*_days(year, month, day, part), "date", _as_written(year)), day_of_year)


@cache
def _date_patterns() -> list[re.Pattern[str]]:
    era = rf"(?<![a-z])(?P<era>{any_of(by_word('eras'))})"
    year = rf"(?P<year>[0-9]{{1,4}}+|[{KANJI_NUMERALS}]{{1,7}}+|元)"
    month_and_day = (
        rf"(?P<month>{SMALL_NUMBER})月(?!曜)"
        rf"(?: ?(?P<day>{SMALL_NUMBER})日(?!間)|(?P<part>{any_of(by_word('month_parts'))}))?"
    )
    patterns = [
        rf"(?:{era}|(?P<bc>{any_word('before_christ')}) ?)?{year}"
        rf"(?:(?P<span>世紀|年代|年度)|年(?!間|前(?![半後])|後(?!半))(?: ?{month_and_day})?)",
        rf"(?:{era}|(?=-?[0-9]{{4}}))(?P<year>-?[0-9]{{1,4}})(?P<mark>[-/.])"
        r"(?P<month>[0-9]{1,2})(?P=mark)(?P<day>[0-9]{1,2})(?![0-9])",
        r"(?P<year>[12][0-9]{3})[-/](?P<month>0?[1-9]|1[0-2])(?![-/]?[0-9])",
        month_and_day,
        r"--(?P<month>[0-9]{2})(?:-(?P<day>[0-9]{2}))?",
        r"(?P<month>0?[1-9]|1[0-2])/(?P<day>[0-9]{1,2})(?!/?[0-9])",
    ]
    return [re.compile(pattern) for pattern in patterns]


def _integer(written: str | None) -> int | None:
    if written is None:
        return None
    return 1 if written == "元" else int(written if written.isascii() else read_number(written))


def _date(fields: dict[str, str | None]) -> Amount | None:
    year, month, day = (_integer(fields.get(name)) for name in ("year", "month", "day"))
    era, before_christ, span = (fields.get(name) for name in ("era", "bc", "span"))
    if fields.get("year") == "元" and not era:
        return None
    if year is None:
        return None if month is None else calendar_date(None, month, day, fields.get("part"))
    if span == "世紀":
        return years(1 - 100 * year if before_christ else 100 * year - 99, 100)
    if era:
        year += by_word("eras")[era] - 1
    elif before_christ:
        year = 1 - year
    elif span == "年代" and year < 100:
        year += 1900 if year >= 30 else 2000
    elif month is None and not span:
        seconds = year * units()["年"][0][1]
        duration = Amount(seconds, seconds, "duration", year)
        return ambiguous(years(year), duration) if year >= _FIRST_LIKELY_YEAR else None
    if month is not None:
        return calendar_date(year, month, day, fields.get("part"))
    if span == "年代":
        return years(year - 9 if before_christ else year, 10)
    return years(year, month=4 if span == "年度" else 1)


def read_date(text: str, start: int) -> Found | None:
    for pattern in _date_patterns():
        if (match := pattern.match(text, start)) and (day := _date(match.groupdict())):
            return _with_time(text, match.end(), day) if match.groupdict().get("day") else (match.end(), day)
    return None


def _with_time(text: str, end: int, day: Amount) -> Found:
    found = read_clock(text, end + text.startswith((" ", "t", "の"), end))
    if not found:
        return end, day
    end, clock = found
    moment = day.low + clock.low / MINUTES_IN_DAY
    return end, ambiguous(Amount(moment, moment, day.dimension, day.number), *day.other_readings, clock)


@cache
def _clock_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?P<when>{any_word(*TIMES_OF_DAY)})[ の]?)?(?P<hour>{SMALL_NUMBER})"
        rf"(?::(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9])(?:\.[0-9]+)?{_ZONE}?)?(?!{NUMERAL})"
        rf"(?: ?(?P<latin>[ap]m))?"
        rf"|時(?![間限])(?:(?P<half>半)|(?P<minutes>{SMALL_NUMBER})分(?:(?P<seconds>{SMALL_NUMBER})秒)?)?)"
    )


def _hour_of_day(hour: float, when: str) -> float:
    """The small hours count on from the evening before: 深夜1時 is 25:00."""
    match when:
        case "morning":
            return 0 if hour == 12 else hour
        case "midday":
            return hour + 12 * (hour < 6)
        case "afternoon":
            return hour + 12 * (hour < 12)
        case "overnight":
            return hour + 24
    return hour + 24 if hour < (5 if when == "night" else 9) else hour + 12 * (hour <= 12)


def read_clock(text: str, start: int) -> Found | None:
    match = _clock_pattern().match(text, start)
    if not match:
        return None
    hour = written = read_number(match["hour"])
    if hour > 30:  # timetables run on past midnight, to 25:00 and a little beyond
        return None
    when = match["when"] or match["latin"]
    if when:
        hour = _hour_of_day(hour, next(name for name in TIMES_OF_DAY if when in words(name)))
    minute = 30 if match["half"] else read_number(match["minute"] or match["minutes"] or "0")
    minutes = hour * 60 + minute + read_number(match["second"] or match["seconds"] or "0") / 60
    clock = Amount(minutes, minutes, "clock", written)
    if not when and hour < 12 and not match["minute"]:  # 「5時まで」 seldom means the morning
        clock = ambiguous(clock, Amount(minutes + 720, minutes + 720, "clock", written))
    return match.end(), clock
