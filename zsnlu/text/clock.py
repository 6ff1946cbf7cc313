"""The time of asking."""

from datetime import datetime, timedelta, timezone

from zsnlu.errors import UsageError

JAPAN = timezone(timedelta(hours=9))
_YEARS = range(1900, 3000)


def in_japan(now: datetime | None) -> datetime:
    """A time without a zone is taken to be Japan's already, and none at all is the clock's."""
    if now is None:
        return datetime.now(JAPAN)
    if not isinstance(now, datetime) or now.year not in _YEARS:
        raise UsageError(f"now is {now!r:.60}. Give a datetime between the years {_YEARS[0]} and {_YEARS[-1]}.")
    return now.astimezone(JAPAN) if now.tzinfo else now.replace(tzinfo=JAPAN)


def read_time(text: str) -> datetime:
    try:
        return in_japan(datetime.fromisoformat(text))
    except ValueError as error:
        raise UsageError(f"{text!r:.60} is no time. Write it as 2027-01-15T14:00+09:00.") from error
