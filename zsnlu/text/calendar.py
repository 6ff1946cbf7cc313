"""Stretches of the calendar, as the ordinals of their first and last days."""

from datetime import date

from zsnlu.text.dates import ordinal_of

Stretch = tuple[float, float]
_FISCAL_YEAR_STARTS = 4


def months(year: int, month: int, count: int = 1) -> tuple[int, int]:
    return ordinal_of(year, month), ordinal_of(year, month + count) - 1


def period(unit: str, today: date, offset: int = 0) -> tuple[int, int]:
    """The day, week, month, year or fiscal year that lies so many from today's. Weeks start on Monday."""
    if unit == "day":
        return today.toordinal() + offset, today.toordinal() + offset
    if unit == "week":
        monday = today.toordinal() - today.weekday() + 7 * offset
        return monday, monday + 6
    if unit == "month":
        return months(today.year, today.month + offset)
    start = _FISCAL_YEAR_STARTS if unit == "fiscal_year" else 1
    return months(today.year - (today.month < start) + offset, start, 12)


def moved(today: date, unit: str, count: int) -> int:
    """The day so many days or months away. A month after 31 January is the last day of February."""
    first, last = period(unit, today, count)
    return min(first + today.day - 1, last)


def in_year(year: int, day_of_leap_year: int, past_leap_day: int) -> int:
    """The ordinal of a "day of year". A 29 February that the year lacks is its 28th, plus `past_leap_day`."""
    years, index = divmod(day_of_leap_year - 1, 366)
    model = date.fromordinal(date(2000, 1, 1).toordinal() + index)
    first, last = months(year + years, model.month)
    return min(first + model.day - 1, last + past_leap_day)
