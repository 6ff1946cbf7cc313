"""A cell of days and hours, cut into the pieces that matter: days, spans of time, 休み, brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from zsnlu.kb.schema.timetable import Span, When
from zsnlu.text.amounts import parse_value
from zsnlu.text.dates import MINUTES_IN_DAY
from zsnlu.text.days import SATURDAY, SUNDAY, read_nths, read_weekdays, weekday_pattern
from zsnlu.text.units import KANJI, language_file

_WEEKEND = (When("weekday", SATURDAY), When("weekday", SUNDAY))
_NAMED_DAYS = {
    "after_holiday": (When("near_holiday", -1),),
    "before_holiday": (When("near_holiday", 1),),
    "holiday": (When("holiday"),),
    "workday": (When("workday"),),
    "weekend": _WEEKEND,
    "day_off": (*_WEEKEND, When("holiday")),
    "month_end": (When("monthly"),),
}
_CLOCK = (
    r"(?:(?:午[前後]|[ap]m|翌[日朝]?|深夜|朝|夜)\s?)?[0-9]{1,2}"
    r"(?:\s?:\s?[0-5][0-9](?::00)?(?:\s?[ap]m)?|時(?!間)(?:半|[0-9]{1,2}分)?)|正午"
)
_TO = r"\s?(?:[-~?‐−–—―ー→]|から|より)\s?"
_DATE = (
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}|(?:(?:[0-9]{4}|令和[0-9]{1,2})[年/])?[0-9]{1,2}"
    r"(?:月(?!曜)(?:[0-9]{1,2}日|[上中下初]旬|末日?)?|/[0-9]{1,2})"
)
_WEEKDAY_ASIDE = r"(?:\([月火水木金土日祝・]{1,3}\))?"


@dataclass(frozen=True)
class Piece:
    kind: str
    days: tuple[When, ...] = ()
    span: Span = (0, 0)  # an end that is not given is -1
    text: str = ""


@cache
def _scanner() -> re.Pattern[str]:
    words = language_file("schedules")
    said = words["patterns"]
    seasons = [f"(?P<season{n}>{pattern})" for n, pattern in enumerate(words["seasons"])]
    parts = [f"(?P<part{n}>{pattern})" for n, pattern in enumerate(words["parts"])]
    known = "|".join(
        [*(said[name] for name in ("off", "on", "except", "filler", "holiday", "alternate")), *words["parts"]]
    )
    # 水 alone is a weekday, and in 火水木 or 水休; not in 水道.
    weekdays = weekday_pattern(f"(?=[月火水木金土日]*(?:曜|(?!{KANJI})|{known}|年末))").replace(" ", r"\ ")
    order = said["last_order"]
    choices = [
        rf"(?P<span>(?P<start>{_CLOCK}|[0-9]{{1,2}}(?={_TO}[0-9]{{1,2}}[時:]))(?:頃|ごろ)?{_TO}(?:{order}\s?)?(?P<end>{_CLOCK})?)",
        rf"(?P<ignored>{order}[\s:]*(?:{_CLOCK})(?:まで)?|(?:{_CLOCK})\s?(?:{order}|受付終了)|[0-9]+分前)",
        rf"(?P<until>~\s?(?P<until_a>{_CLOCK})|(?P<until_b>{_CLOCK})\s?(?:まで|迄|閉[店館]))",
        rf"(?P<clock>{_CLOCK})",
        *(f"(?P<{name}>{pattern})" for name, pattern in said.items() if name in _EARLY),
        rf"(?P<dates>(?:{_DATE}|[0-9]{{1,2}}(?={_TO}[0-9]{{1,2}}月)){_WEEKDAY_ASIDE}(?:{_TO}(?:翌年)?(?:{_DATE}|[0-9]{{1,2}}日){_WEEKDAY_ASIDE})?)",
        r"(?P<monthly>[0-9]{1,2}(?:[・,、][0-9]{1,2})*日(?![間前曜]))",
        *seasons,
        *(f"(?P<{name}>{said[name]})" for name in _NAMED_DAYS),
        f"(?P<weekdays>{weekdays})",
        r"(?P<nths>第[1-5](?:[・,、]第?[1-5])*週?)",
        *parts,
        *(f"(?P<{name}>{said[name]})" for name in ("pause", "off", "lacking", "except", "on", "filler")),
        r"(?P<opening>[(\[【<※*])|(?P<closing>[)\]】>])|(?P<stop>[、,/;。])",
        rf"(?P<other>(?:(?!.曜|平日|土日|祝日|{said['off']}){KANJI})+|[a-z]+|[0-9]+|\w)",
    ]
    return re.compile("|".join(choices), re.VERBOSE)


_EARLY = ("always", "never_closed", "daily", "all_day", "alternate", "irregular", "occasional")
_EARLY += ("after_holiday_", "moved", "moved_back", "lapses")


def _minutes(clock: str) -> int | None:
    amount = parse_value(clock.replace(" ", "") + "時" * clock.isdigit())
    return int(amount.low) if amount and amount.dimension == "clock" else None


def _span(opening: str | None, closing: str | None) -> Piece:
    start, end = (_minutes(clock) if clock else -1 for clock in (opening, closing))
    if start is None or end is None:
        return Piece("other")
    if 0 <= end <= start:
        is_afternoon = start < end + 720 and start < 720 and end >= 60 and closing and ":" not in closing  # 9時~5時
        end += 720 if is_afternoon else MINUTES_IN_DAY
    return Piece("span", span=(start, end))


def _dates(written: str, sure: bool = True) -> tuple[When, ...]:
    amount = parse_value(re.sub(_TO, "~", written.replace("翌年", "")) if written.count("-") < 2 else written)
    if amount is None or amount.dimension not in ("date", "day of year"):
        return ()
    return (When("dates" if amount.dimension == "date" else "yearly", int(amount.low), int(amount.high), sure),)


def _piece(match: re.Match[str]) -> Piece:
    kind, words = match.lastgroup or "", language_file("schedules")
    if kind == "span":
        return _span(match["start"], match["end"])
    if kind == "until":
        return _span(None, match["until_a"] or match["until_b"])
    if kind == "all_day":
        return Piece("span", span=(0, MINUTES_IN_DAY), text=match[0])
    if kind.startswith("part"):
        return Piece("part", span=tuple(list(words["parts"].values())[int(kind[4:])]))
    if kind.startswith("season"):
        surely, perhaps = list(words["seasons"].values())[int(kind[6:])]
        return Piece("days", _dates(surely) + _dates(perhaps, sure=False))
    if kind == "weekdays":
        days = tuple(When("weekday", day.weekday or 0, day.nth or 0) for day in read_weekdays(match))
        return Piece("days", days, text=match[0])
    if kind == "monthly":
        return Piece("days", tuple(When("monthly", int(day), int(day)) for day in re.findall("[0-9]+", match[0])))
    if kind == "nths":
        return Piece("nths", tuple(When("weekday", 0, nth) for nth in read_nths(match[0])))
    if kind == "moved" and re.fullmatch(words["patterns"]["after_holiday"] + ".*", match[0], re.VERBOSE):
        kind = "after_holiday"
    days = _dates(match[0]) if kind == "dates" else _NAMED_DAYS.get(kind, ())
    return Piece("days", days) if days else Piece("other" if kind == "dates" else kind, text=match[0])


def pieces(normal: str) -> Iterator[Piece]:
    last = Piece("")
    for match in _scanner().finditer(normal):
        piece = _piece(match)
        # The 第2 of 第2火・木曜 goes for both.
        shares_nth = last.text and last.days and last.days[0].last and "曜" not in last.text
        if shares_nth and match["first"] and not match["nth"] and not match["every"] and match["suffix"]:
            weeks = dict.fromkeys(when.last for when in last.days)
            piece = replace(piece, days=tuple(replace(when, last=nth) for when in piece.days for nth in weeks))
        if piece.kind not in ("ignored", "occasional"):
            yield piece
        last = piece


def without_days(normal: str) -> str:
    return _scanner().sub(lambda match: "" if _piece(match).days else match[0], normal)
