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
_PHRASES = ("always", "never_closed", "daily", "all_day", "alternate", "irregular", "occasional", "no_day")
_HOLIDAY_RULES = ("moved", "moved_back", "lapses")
_SMALL_WORDS = ("pause", "off", "lacking", "except", "on", "filler")
_NOON = MINUTES_IN_DAY // 2


@dataclass(frozen=True)
class Piece:
    kind: str
    days: tuple[When, ...] = ()
    span: Span = (0, 0)  # an end that is not given is -1
    text: str = ""
    leads: bool = False  # a weekday follows at once


@cache
def _patterns(name: str) -> dict[str, str]:
    entries = language_file("schedules")[name]
    if name == "patterns":
        return {key: "".join(pattern.split()) for key, pattern in entries.items()}
    return {f"{name}{number}": "".join(pattern.split()) for number, pattern in enumerate(entries)}


@cache
def _scanner() -> re.Pattern[str]:
    said, parts = _patterns("patterns"), _patterns("parts")
    clock, to, order = (f"(?:{said[name]})" for name in ("clock", "to", "last_order"))
    day, two = f"(?:{said['date']})(?:{said['weekday_of_date']})?", "[0-9]{1,2}"
    known = "|".join([*(said[name] for name in (*_SMALL_WORDS, "holiday", "alternate")), *parts.values(), "年末"])
    # 水 is a weekday by itself, and in 火水木 or 水休; not in 水道.
    weekdays = weekday_pattern(f"(?=[月火水木金土日]*(?:曜|(?!{KANJI})|{known}))")
    choices = {
        "span": rf"(?P<start>{clock}|{two}(?={to}{two}時))(?:頃|ごろ)?{to}(?:{order} ?)?(?P<end>{clock})?",
        "ignored": rf"{order}[^0-9~]{{0,4}}{clock}(?:まで)?|{clock} ?(?:{order}|受付終了)|[0-9]+分前",
        "until": rf"~ ?(?P<after_mark>{clock})|(?P<before_word>{clock}) ?(?:まで|迄|閉[店館])",
        "clock": clock,
        **{name: said[name] for name in (*_PHRASES, *_HOLIDAY_RULES)},
        "dates": rf"(?:{day}|{two}(?=(?:{to}|・){two}月(?!曜)))(?:{to}(?:翌年)?(?:{day}|{two}日))?",
        "monthly": r"[0-9]{1,2}(?:[・,、][0-9]{1,2})*日(?![間前曜])",
        **_patterns("seasons"),
        **{name: said[name] for name in _NAMED_DAYS},
        "weekdays": weekdays,
        "nths": r"第[1-5](?:[・,、]第?[1-5])*週?",
        **parts,
        **{name: said[name] for name in _SMALL_WORDS},
        "opening": r"[(\[【<※*]",
        "closing": r"[)\]】>]",
        "stop": "[、,/;。]",
        "other": rf"(?:(?!.曜|平日|土日|祝日|{said['off']}){KANJI})+|[a-z]+|[0-9]+|\w",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in choices.items()))


def is_off_mark(normal: str) -> bool:
    """The whole cell is 休診, × or なし."""
    said = _patterns("patterns")
    return re.fullmatch(f"(?:終日)?(?:{said['off']}|{said['lacking']})", normal) is not None


def _minutes(clock: str) -> int | None:
    written = re.sub("^([0-9]+)(?=[ap]m|$)", r"\1:00", clock.replace(" ", ""))
    amount = parse_value(written)
    return int(amount.low) if amount and amount.dimension == "clock" else None


def _span(opening: str, closing: str) -> Piece:
    start, end = (_minutes(clock) if clock else -1 for clock in (opening, closing))
    if start is None or end is None:
        return Piece("other")
    if 0 <= end <= start:
        # 9時~5時 and 午後1:00~5:00 end in the afternoon; 11:00~2:00 at night.
        is_twelve_hour = closing[0].isdigit() and (opening.startswith("午後") or (":" not in closing and start < _NOON))
        end += _NOON if is_twelve_hour and end >= 60 and start < end + _NOON else MINUTES_IN_DAY
    return Piece("span", span=(start, end))


def _dates(written: str, sure: bool = True) -> tuple[When, ...]:
    written = written if written.count("-") > 1 else re.sub(_patterns("patterns")["to"], "~", written)
    amount = parse_value(written.replace("翌年", "") + "月" * written.isdigit())
    if amount is None or amount.dimension not in ("date", "day of year"):
        return ()
    return (When("dates" if amount.dimension == "date" else "yearly", int(amount.low), int(amount.high), sure),)


def _days(kind: str, match: re.Match[str]) -> tuple[When, ...]:
    if kind.startswith("seasons"):
        surely, perhaps = _entry("seasons", kind)
        return _dates(surely) + _dates(perhaps, sure=False)
    if kind == "weekdays":
        return tuple(When("weekday", day.weekday or 0, day.nth or 0) for day in read_weekdays(match))
    if kind == "monthly":
        return tuple(When("monthly", int(day), int(day)) for day in re.findall("[0-9]+", match[0]))
    return _dates(match[0]) if kind == "dates" else _NAMED_DAYS.get(kind, ())


def _entry(name: str, group: str) -> list:
    return list(language_file("schedules")[name].values())[int(group.removeprefix(name))]


def _piece(match: re.Match[str]) -> Piece:
    kind, text = match.lastgroup or "", match[0]
    if kind == "span":
        return _span(match["start"], match["end"] or "")
    if kind == "until":
        return _span("", match["after_mark"] or match["before_word"])
    if kind == "all_day":
        return Piece("span", span=(0, MINUTES_IN_DAY), text=text)
    if kind.startswith("parts"):
        return Piece("part", span=tuple(_entry("parts", kind)))
    if kind == "nths":
        return Piece("nths", tuple(When("weekday", 0, nth) for nth in read_nths(text)))
    if days := _days(kind, match):
        return Piece("days", days, text=text)
    leads = re.match("の? ?[月火水木金土日]", match.string[match.end() :]) is not None
    return Piece("other" if kind in ("dates", "no_day") else kind, text=text, leads=leads)


def pieces(normal: str) -> Iterator[Piece]:
    last = Piece("")
    for match in _scanner().finditer(normal):
        piece = _piece(match)
        # The 第2 of 第2火・木曜 goes for both.
        is_open_ended = last.kind == "days" and last.days[0].kind == "weekday" and "曜" not in last.text
        if is_open_ended and last.days[0].last and match["suffix"] and not match["nth"] and not match["every"]:
            weeks = dict.fromkeys(when.last for when in last.days)
            piece = replace(piece, days=tuple(replace(when, last=nth) for when in piece.days for nth in weeks))
        if piece.kind not in ("ignored", "occasional"):
            yield piece
        last = piece


def without_days(normal: str) -> str:
    return _scanner().sub(lambda match: "" if _piece(match).kind == "days" else match[0], normal)
