"""The clauses of a cell of days and hours: each has some days, then their hours or a word such as 休み."""

from dataclasses import dataclass, field, replace

from zsnlu.kb.schema.timetable import Span, When
from zsnlu.kb.schema.timetable_words import Piece, pieces
from zsnlu.text.days import SUNDAY

WEEK = [When("weekday", number) for number in range(7)]


@dataclass
class Clause:
    open: bool | None = None  # None until a word says
    days: list[When] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    part: Span | None = None  # 午後
    season: tuple[When, ...] = ()
    topic: bool = False  # its days are followed by は
    only: bool = False  # のみ
    vague: bool = False  # words that could not be read stand between its days and the rest
    says_closed: bool = False  # in so many words
    moved: int | None = None  # it says where the closed days before it go on a holiday; 0 if they lapse

    def __bool__(self) -> bool:
        return bool(self.days or self.spans or self.part or self.open is not None)


class ClauseReader:
    def __init__(self, normal: str, closed: bool) -> None:
        self.clauses: list[Clause] = []
        self.irregular = self.all_year = False
        self._closed = closed  # a day that stands alone is a day off
        self._clause, self._last, self._latest = Clause(), Piece(""), Piece("")
        self._season: tuple[When, ...] = ()
        self._in_aside = self._is_own_aside = self._heads = self._is_pause = self._part_leads = False
        self._outer: Clause | None = None  # waits for its hours while an aside is read: 月~金(祝日を除く)9:00~
        self._asides: list[Clause] = []
        for piece in pieces(normal):
            getattr(self, f"_{piece.kind}", lambda _: None)(piece)
            if not (self._last.kind == "other" and piece.text in ("の", "は")):
                self._last = piece
        self._closing(self._last)
        self._end()

    def _end(self, is_open: bool | None = None) -> None:
        clause, self._clause = self._clause, Clause()
        self._part_leads, self._latest = False, Piece("")
        if clause:
            clause.open = clause.open if is_open is None else is_open
            clause.open = False if clause.open is None and self._closed else clause.open
            clause.season = () if self._is_own_aside and not clause.days else self._season
            (self.clauses if self._outer is None else self._asides).append(clause)
        if self._outer is None:
            self.clauses, self._asides = self.clauses + self._asides, []

    def _begin_aside(self) -> None:
        """The aside turns out to be a clause of its own."""
        if self._in_aside and not self._is_own_aside:
            if self._clause.days and not self._clause.spans and not self._closed:
                self._outer, self._clause = self._clause, Clause()
            self._end()
            self._is_own_aside = True

    def _opening(self, piece: Piece) -> None:
        self._closing(piece)
        self._in_aside, self._heads = True, self._last.kind in ("", "stop") or piece.text in "[【"

    def _closing(self, _: Piece) -> None:
        clause = self._clause
        is_heading = self._heads and clause.days and not clause.spans and not self._closed  # [月~金]11:00~
        if self._is_own_aside and not is_heading:
            self._end()
            self._season = ()
        if self._outer is not None:
            self._clause, self._outer = self._outer, None
        self._in_aside = self._is_own_aside = False

    def _stop(self, piece: Piece) -> None:
        if piece.text in "/。" and self._is_own_aside and not self._clause:
            self._closing(piece)
        if self._closed or (self._clause.days and self._clause.vague):
            self._end()

    def _days(self, piece: Piece) -> None:
        self._begin_aside()
        clause, is_season = self._clause, piece.days[0].is_seasonal
        if clause.spans or (clause.part and not self._part_leads) or clause.vague:
            self._end()
        elif clause.days and not is_season and all(when.is_seasonal for when in clause.days) and clause.topic:
            self._season, self._clause = tuple(clause.days), Clause()
        self._season = () if is_season else self._season
        self._latest = replace(piece, days=_doubted(piece.days)) if self._last.kind == "alternate" else piece
        self._clause.days += self._latest.days
        self._clause.vague = self._closed and self._last.kind == "other"  # 市場の休日

    def _daily(self, _: Piece) -> None:
        self._days(Piece("days", tuple(WEEK)))

    def _replace_latest(self, days: tuple[When, ...]) -> None:
        kept = self._clause.days[: len(self._clause.days) - len(self._latest.days)]
        self._clause.days, self._latest = [*kept, *days], replace(self._latest, days=days)

    def _nths(self, piece: Piece) -> None:
        """水曜(第2・4), and 土曜は第1・3のみ."""
        weekdays = [when for when in self._latest.days if when.kind == "weekday"]
        self.irregular = self.irregular or (self._closed and not weekdays)
        if weekdays and self._clause.topic and not self._closed and self.clauses:
            self.clauses.append(Clause(False, list(weekdays)))
            self._clause.open = True
        if weekdays:
            self._replace_latest(tuple(replace(when, last=nth.last) for when in weekdays for nth in piece.days))

    def _alternate(self, piece: Piece) -> None:
        """It may come before its days or after them. The reader of the next days looks back for it."""
        if self._last.kind in ("days", "opening", "filler") and not self._clause.spans and not piece.leads:
            self._replace_latest(_doubted(self._latest.days))

    def _span(self, piece: Piece) -> None:
        if piece.text == "終日" and self._closed:
            return
        if self._clause.spans:
            self._begin_aside()
        self._clause.spans.append(piece.span)
        self._clause.part, self._clause.vague = None, False
        if self._is_pause:
            self._is_pause = False
            self._end(False)

    def _part(self, piece: Piece) -> None:
        if self._clause.spans:
            return
        if self._part_leads and self._clause.days:
            self._end()
        latest, earlier = self._latest, self._clause.days[: -len(self._latest.days) or None]
        if self._closed and latest.days and earlier:
            # Of 日曜・木曜午後 only Thursday is a half day. Of 木・土午後, Thursday may be one.
            halves = [when for when in earlier if "曜" not in latest.text and when in WEEK[:SUNDAY]]
            self._clause.days = [when for when in earlier if when not in halves] + list(_doubted(tuple(halves)))
            self._end()
            self._clause.days = [*halves, *latest.days]
        clause = self._clause
        clause.part = (clause.part[0], piece.span[1]) if clause.part else piece.span
        self._part_leads = not clause.days

    def _pause(self, _: Piece) -> None:
        if self._is_own_aside and self._clause.spans and not self._clause.days:  # (12:00~13:00は昼休み)
            self._end(False)
        else:
            self._end()
            self._is_pause = True

    def _filler(self, piece: Piece) -> None:
        self._clause.topic = self._clause.topic or piece.text in ("は", "の")
        self._clause.only = self._clause.only or piece.text in ("のみ", "だけ")

    def _other(self, piece: Piece) -> None:
        clause, is_apart = self._clause, self._in_aside and not self._is_own_aside
        if self._closed and not self._in_aside:
            self.irregular = True
            if not clause.topic:
                self._end()
        if clause.days and not clause.spans and not is_apart and not piece.text.isdigit():
            clause.vague = not self._closed or clause.topic

    def _irregular(self, piece: Piece) -> None:
        if self._clause.days and self._clause.topic:  # 土曜は不定休
            self._clause.days = list(_doubted(tuple(self._clause.days)))
            self._end(False)
        else:
            self.irregular = self.irregular or self._closed or "休" in piece.text or not self._in_aside

    def _off(self, _: Piece) -> None:
        clause = self._clause
        if clause.spans and not clause.topic and not self._closed and not self._is_own_aside:
            self._end()  # it heads what follows: 9:00~17:00 定休日:水曜
        if self._clause:
            self._clause.says_closed = True
            self._end(False)
        elif self._last.kind in ("", "opening", "span", "closing", "stop"):
            self._closed = True

    def _lacking(self, _: Piece) -> None:
        if self._clause.vague:
            self._clause = Clause()
        elif self._clause.days and not self._clause.spans:
            self._end(self._closed)

    def _except(self, _: Piece) -> None:
        if len(self._clause.spans) > 1 and not self._is_own_aside:
            last = self._clause.spans.pop()
            self._end()
            self._clause.spans = [last]
        self._end(self.clauses[-1].open is False if self.clauses and self._outer is None else self._closed)

    def _on(self, piece: Piece) -> None:
        if self._clause.days and not self._clause.spans and (self._closed or self._clause.topic):
            self._clause.open = True
        elif len(piece.text) == 1 and not self._clause and not self.clauses:
            self._daily(piece)

    def _always(self, piece: Piece) -> None:
        self.all_year = True
        self._never_closed(piece)

    def _never_closed(self, piece: Piece) -> None:
        if self._clause.days and not self._clause.spans:
            self._end(True)
        elif len(self.clauses) == 1 and self.clauses[0].open and self.clauses[0].days and self._closed:
            self.clauses[0].open = False  # 年末年始以外無休
        elif not self.clauses and not self._clause and (self._closed or not piece.text.endswith(("し", "無", "e"))):
            self.clauses.append(Clause(True))

    def _lapses(self, _: Piece, moved: int = 0) -> None:
        self._begin_aside()
        self._end()
        self.clauses.append(Clause(True, moved=moved))

    def _moved(self, piece: Piece) -> None:
        self._lapses(piece, 1)

    def _moved_back(self, piece: Piece) -> None:
        self._lapses(piece, -1)


def _doubted(days: tuple[When, ...]) -> tuple[When, ...]:
    return tuple(replace(when, sure=False) for when in days)
