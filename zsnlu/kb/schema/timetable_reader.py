"""Reading a cell of days and hours: 平日9:00~17:00(水曜は19:00まで), 月曜(祝日の場合は翌日)・年末年始."""

from dataclasses import replace
from functools import lru_cache

from zsnlu.kb.schema.timetable import NO_END, Rule, Span, Timetable, When
from zsnlu.kb.schema.timetable_clauses import WEEK, Clause, ClauseReader
from zsnlu.kb.schema.timetable_words import is_off_mark
from zsnlu.kb.schema.words import looks_like
from zsnlu.text.dates import MINUTES_IN_DAY

_HOLIDAYS = (When("holiday"),)


@lru_cache(maxsize=1 << 14)
def read_timetable(normal: str, closed: bool = False) -> Timetable:
    """`closed` is for a column of closed days, where a day that stands alone is a day off."""
    if not closed and is_off_mark(normal):
        return Timetable((Rule(False),))
    reader = ClauseReader(normal, closed)
    rules = _rules(_with_trailing_days(reader.clauses))
    if any(rule.open and rule.spans for rule in rules):
        # What is said of every day gives way to what is said of some, and a weekday to a holiday.
        rules.sort(key=lambda rule: (bool(rule.days) or not rule.open, _HOLIDAYS[0] in rule.days))
    return Timetable(tuple(rules), reader.irregular, reader.all_year)


def read_noted_hours(normal: str) -> Timetable:
    """The hours in a note, unless they are those of something else: ライトアップ18:00~21:00."""
    timetable = read_timetable(normal) if looks_like("noted_hours", normal) else Timetable()
    return timetable if timetable.spans else Timetable()


def read_noted_closures(normal: str) -> Timetable:
    """Only what a note says outright to be closed: 元日休み."""
    return _closures("。".join(sentence for sentence in normal.split("。") if "休" in sentence))


@lru_cache(maxsize=1 << 10)
def _closures(normal: str) -> Timetable:
    clauses = ClauseReader(normal, False).clauses
    return Timetable(tuple(_rules([clause for clause in clauses if clause.says_closed and clause.days])))


def _with_trailing_days(clauses: list[Clause]) -> list[Clause]:
    """Gives the days of 9:00~17:00(月~金) to the hours before them."""
    joined: list[Clause] = []
    for clause in clauses:
        is_bare = clause.days and clause.open is None and not (clause.spans or clause.part or clause.vague)
        if is_bare and not clause.topic and joined and joined[-1].spans and not joined[-1].days:
            joined[-1] = replace(joined[-1], days=clause.days)
        else:
            joined.append(clause)
    return joined


def _rules(clauses: list[Clause]) -> list[Rule]:
    timed = [clause for clause in clauses if clause.open is not False and any(min(s) >= 0 for s in clause.spans)]
    general = [clause for clause in timed if not clause.days] or timed[:1]
    usual = sorted(span for clause in general for span in clause.spans if min(span) >= 0)
    rules: list[Rule] = []
    for clause in clauses:
        if clause.moved is not None:
            rules += _on_holidays(rules, clause.moved)
        elif clause.open is False:
            spans = [(max(start, 0), end if end >= 0 else NO_END) for start, end in clause.spans]
            spans += [clause.part] if clause.part else []
            rules.append(Rule(False, _days(clause), tuple(spans), clause.season, sure=not clause.vague))
        elif clause.days or clause in timed or not usual:
            rules.append(_opening(clause, usual, is_general=clause in general))
    return rules


def _days(clause: Clause) -> tuple[When, ...]:
    return () if set(clause.days) >= set(WEEK) else tuple(clause.days)


def _on_holidays(rules: list[Rule], moved: int) -> list[Rule]:
    closures = [rule.days for rule in rules if not rule.open and not rule.moved and not rule.spans]
    weekdays = tuple(when for days in closures[-1:] for when in days if when.kind == "weekday")
    if not weekdays:
        return []
    return [Rule(True, weekdays, within=_HOLIDAYS), *[Rule(False, weekdays, moved=moved)] * bool(moved)]


def _opening(clause: Clause, usual: list[Span], is_general: bool) -> Rule:
    rule = Rule(True, _days(clause), within=clause.season)
    if not usual:  # at most a part of the day, or hours with one end
        spans = [(max(start, 0), end if end >= 0 else NO_END) for start, end in clause.spans]
        spans += [clause.part] if clause.part else []
        return replace(rule, spans=tuple(spans), rough=bool(spans))
    if not clause.spans:
        if clause.part and clause.only:
            return replace(rule, spans=tuple(_clipped(usual, clause.part)) or (clause.part,), replaces=True)
        return replace(rule, spans=tuple(usual), sure=bool(clause.open))  # 土曜も営業, or 土曜は応相談
    spans = [whole for span in clause.spans for whole in _completed(span, usual)]
    overlapped = [span for span in usual if any(start < span[1] and span[0] < end for start, end in spans)]
    if is_general or not overlapped:
        replaces = is_general and _HOLIDAYS[0] in rule.days
        return replace(rule, spans=tuple(spans or usual), replaces=replaces, sure=bool(spans))
    # Other hours for the evening leave the midday hours as they are.
    earlier = [span for span in usual if span < overlapped[0]]
    return replace(rule, spans=tuple(earlier + spans), replaces=True)


def _clipped(spans: list[Span], window: Span) -> list[Span]:
    clipped = [(max(start, window[0]), min(end, window[1])) for start, end in spans]
    return [(start, end) for start, end in clipped if start < end]


def _completed(span: Span, usual: list[Span]) -> list[Span]:
    """The usual hours supply the end that 14:00まで leaves out."""
    start, end = span
    if start < 0:
        end += MINUTES_IN_DAY * (end <= usual[0][0])
        kept = _clipped(usual, (0, end))
        return [*kept[:-1], (kept[-1][0], end)] if kept and end > usual[-1][1] else kept
    if end < 0:
        kept = _clipped(usual, (start, NO_END))
        return [(start, kept[0][1]), *kept[1:]] if kept else []
    return [span]
