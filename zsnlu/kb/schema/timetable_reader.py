"""Reading a cell of days and hours: 平日9:00~17:00(水曜は19:00まで), 月曜(祝日の場合は翌日)・年末年始."""

from dataclasses import replace
from functools import lru_cache

from zsnlu.kb.schema.timetable import Rule, Span, Timetable, When
from zsnlu.kb.schema.timetable_words import Piece, pieces
from zsnlu.text.dates import MINUTES_IN_DAY

_LONGEST = 400
_HOLIDAYS = (When("holiday"),)
_WEEK = {When("weekday", number) for number in range(7)}


@lru_cache(maxsize=1 << 14)
def read_timetable(normal: str, closed: bool = False) -> Timetable:
    """`closed` is for a column of closed days, where a day that stands alone is a day off."""
    reader = _Reader(closed)
    for piece in pieces(normal[:_LONGEST]):
        reader.take(piece)
    return reader.finish()


@lru_cache(maxsize=1 << 14)
def read_closures(normal: str) -> Timetable:
    """Only what a note says outright to be closed: 元日休み."""
    reader = _Reader(closed=False)
    for piece in pieces(normal[:_LONGEST]):
        reader.take(piece)
    return Timetable(tuple(reader.closures))


class _Reader:
    """Gathers a clause at a time: some days, then their hours or a word such as 休み."""

    def __init__(self, closed: bool) -> None:
        self.closed = closed
        self.rules: list[Rule] = []
        self.closures: list[Rule] = []
        self.irregular = self.all_year = self.in_aside = self.alternate = False
        self.season: tuple[When, ...] = ()
        self.outer: tuple[list[When], tuple[When, ...]] | None = None
        self._start_clause()

    def _start_clause(self) -> None:
        self.days: list[When] = []
        self.latest: tuple[When, ...] = ()  # the days of the last piece
        self.spans: list[Span] = []
        self.part: Span | None = None
        self.is_pause = self.is_vague = self.is_topic = False

    def take(self, piece: Piece) -> None:
        getattr(self, f"_{piece.kind}", lambda _: None)(piece)

    def _days(self, piece: Piece) -> None:
        if self.spans or self.part:
            self._end_clause()
        elif self.days and self.is_topic and all(when.is_seasonal for when in self.days):
            self.season, self.days = tuple(self.days), []
        if piece.days[0].is_seasonal:
            self.season = ()
        self.latest = tuple(replace(when, sure=False) for when in piece.days) if self.alternate else piece.days
        self.days += self.latest
        self.alternate = self.is_vague = self.is_topic = False

    def _daily(self, _: Piece) -> None:
        self._days(Piece("days", tuple(_WEEK)))

    def _replace_latest(self, days: tuple[When, ...]) -> None:
        self.days[len(self.days) - len(self.latest) :], self.latest = days, days

    def _nths(self, piece: Piece) -> None:
        """水曜(第2・4)."""
        weekdays = [when for when in self.latest if when.kind == "weekday"]
        self._replace_latest(tuple(replace(when, last=nth.last) for when in weekdays for nth in piece.days))
        self.irregular = self.irregular or not weekdays

    def _alternate(self, _: Piece) -> None:
        if self.latest and not self.spans:
            self._replace_latest(tuple(replace(when, sure=False) for when in self.latest))
        self.alternate = not self.latest or not self.in_aside

    def _span(self, piece: Piece) -> None:
        if piece.text == "終日" and self.closed:
            return
        if self.is_pause:
            self.rules.append(Rule(False, spans=(piece.span,)))
            self.is_pause = False
        else:
            self.spans.append(piece.span)
            self.part = None

    def _part(self, piece: Piece) -> None:
        if self.spans:
            return
        if self.closed and len(self.days) > len(self.latest):  # of 日曜・木曜午後, only Thursday
            latest = self.latest
            self._replace_latest(())
            self._end_clause()
            self.days, self.latest = list(latest), latest
        self.part = piece.span if not self.part else (self.part[0], piece.span[1])

    def _pause(self, _: Piece) -> None:
        if self.spans and self.in_aside and not self.days:  # (12:00~13:00は昼休み)
            self._end_clause(False)
        else:
            self._end_clause()
            self.is_pause = True

    def _filler(self, piece: Piece) -> None:
        self.is_topic = self.is_topic or piece.text in ("は", "の", "のみ")

    def _other(self, _: Piece) -> None:
        self.is_vague = bool(self.days) and not self.spans
        self.irregular = self.irregular or (self.closed and not self.in_aside)

    def _irregular(self, _: Piece) -> None:
        if self.latest and self.in_aside and len(self.days) == 1 and not self.closed:
            self._alternate(_)
        self.irregular = True

    def _off(self, _: Piece) -> None:
        if self.spans and (self.days or not self.in_aside) and not self.is_topic and not self.closed:
            self._end_clause()  # it heads what follows: 9:00~17:00 定休日:水曜
        if self.days or self.spans:
            count = len(self.rules)
            self._end_clause(False)
            self.closures += [rule for rule in self.rules[count:] if rule.days]
        elif not self.closed:
            self.closed = True
            if not self.rules:
                self.rules.append(Rule(False))

    def _lacking(self, _: Piece) -> None:
        if self.days and not self.spans:
            self._end_clause(self.closed)

    def _except(self, _: Piece) -> None:
        if self.spans and not self.in_aside:
            self.spans, last = self.spans[:-1], self.spans[-1:]
            self._end_clause()
            self.spans = last
        self._end_clause(self.closed)

    def _on(self, piece: Piece) -> None:
        if self.days and self.closed and self.is_topic:
            self._end_clause(True)
        elif not self.days and not self.rules and not self.spans and len(piece.text) == 1:
            self.days = list(_WEEK)

    def _always(self, piece: Piece) -> None:
        self.all_year = True
        self._never_closed(piece)

    def _never_closed(self, piece: Piece) -> None:
        if self.closed and not self.rules:
            self.rules.append(Rule(True))
            self.closed = True
        elif not self.closed and not self.spans and not self.rules and piece.text.endswith(("休", "日", "中")):
            self.days = list(_WEEK)

    def _lapses(self, _: Piece, moved: int = 0) -> None:
        self._end_clause()
        earlier = next((rule for rule in reversed(self.rules) if rule.days and not rule.open and not rule.moved), None)
        if earlier is None:
            self.days = [] if moved else list(_HOLIDAYS)
            return
        days = tuple(when for when in earlier.days if when.kind == "weekday")
        if days:
            self.rules.append(Rule(True, days, within=_HOLIDAYS))
            self.rules += [Rule(False, days, moved=moved)] * bool(moved)

    def _moved(self, piece: Piece) -> None:
        self._lapses(piece, 1)

    def _moved_back(self, piece: Piece) -> None:
        self._lapses(piece, -1)

    def _opening(self, _: Piece) -> None:
        self.outer = (list(self.days), self.latest) if not self.spans else None
        if self.spans:
            self._end_clause()
        self.in_aside = True

    def _closing(self, _: Piece) -> None:
        if self.in_aside and (self.spans or not self.outer or self.days != self.outer[0]) and self.rules:
            self._end_clause()
        self.in_aside = self.alternate = False

    def _stop(self, _: Piece) -> None:
        self.alternate = False
        if self.closed:
            self._end_clause()

    def _end_clause(self, is_open: bool | None = None) -> None:
        days = () if set(self.days) >= _WEEK else tuple(self.days)
        if is_open is None and self.days and not (self.spans or self.part or self.closed) and self._date_hours(days):
            pass
        elif self.days or self.spans or self.part:
            is_open = not self.closed if is_open is None else is_open
            self.rules.append(self._rule(is_open, days))
        self._start_clause()

    def _date_hours(self, days: tuple[When, ...]) -> bool:
        """Gives days to the hours before them: 9:00~17:00(月~金)."""
        if not (self.rules and self.rules[-1].open and self.rules[-1].spans):
            return False
        if not self.rules[-1].days and not self.is_vague and not self.is_topic:
            self.rules[-1] = replace(self.rules[-1], days=days)
        return True

    def _rule(self, is_open: bool, days: tuple[When, ...]) -> Rule:
        usual = next((rule.spans for rule in self.rules if rule.open and rule.spans), ())
        spans = [filled for span in self.spans for filled in _completed(span, usual, is_open)]
        if self.part and not self.spans:
            spans = _clipped(usual, self.part) if is_open and usual else [self.part]
        if is_open and self.spans and not spans:
            return Rule(True, days, sure=False)
        overlaps = any(start < other_end and other < end for start, end in spans for other, other_end in usual)
        replaces = is_open and bool(days or self.season) and (overlaps or self.is_topic)
        return Rule(is_open, days, tuple(spans), self.season, replaces, sure=not (self.is_vague and not self.spans))

    def finish(self) -> Timetable:
        self._end_clause()
        rules = self.rules
        if len(rules) > 1 and rules[0] == Rule(False):
            rules = rules[1:]
        if rules and rules[0].open and any(rule.spans for rule in rules if rule.open):
            # What is said of every day gives way to what is said of some, and a weekday to a holiday.
            rules = sorted(rules, key=lambda rule: (not rule.open, bool(rule.days), _HOLIDAYS[0] in rule.days))
        return Timetable(tuple(rules), self.irregular, self.all_year)


def _clipped(spans: tuple[Span, ...], window: Span) -> list[Span]:
    clipped = [(max(start, window[0]), min(end, window[1])) for start, end in spans]
    return [(start, end) for start, end in clipped if start < end]


def _completed(span: Span, usual: tuple[Span, ...], is_open: bool) -> list[Span]:
    """The usual hours supply the end that 14:00まで leaves out."""
    start, end = span
    if start >= 0 and end >= 0:
        return [span]
    if not is_open:
        return [(max(start, 0), end if end >= 0 else 2 * MINUTES_IN_DAY)]
    if not usual:
        return []
    if start < 0:
        end += MINUTES_IN_DAY * (end <= usual[0][0])
        kept = _clipped(usual, (0, end))
        return [*kept[:-1], (kept[-1][0], end)] if end > usual[-1][1] else kept
    kept = _clipped(usual, (start, 2 * MINUTES_IN_DAY))
    return [(start, kept[0][1]), *kept[1:]] if kept else []
