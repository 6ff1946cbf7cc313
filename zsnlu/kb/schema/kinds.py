"""Deciding what a column holds, from its header and a sample of its distinct cells."""

import math
import re
from collections.abc import Callable
from statistics import median

from zsnlu.kb.schema.columns import UNKNOWN, YES, Kind
from zsnlu.kb.schema.headers import CURRENCIES, Header
from zsnlu.kb.schema.lists import are_lists
from zsnlu.kb.schema.marks import is_undecided, read_mark, read_worded_mark
from zsnlu.kb.schema.measures import DATES, TIMES, Cell, Measure, is_known
from zsnlu.kb.schema.places import read_degrees, read_position
from zsnlu.kb.schema.timetable_reader import read_timetable
from zsnlu.kb.schema.timetable_words import pieces
from zsnlu.kb.schema.words import looks_like, section

_MOST = 0.6
_PROSE, _LONGEST_CATEGORY = 30, 24


class Sample:
    def __init__(self, header: Header, texts: list[str], cells: list[Cell], given: Kind | None) -> None:
        """`given` is a kind that the table's layout settles."""
        self.header, self._given, self._all = header, given, [normal for normal, _ in cells]
        telling = [n for n, text in enumerate(self._all) if read_mark(text) == UNKNOWN and not is_undecided(text)]
        # Without the cells that only say なし or 不明.
        self.texts, self._normals = [texts[n] for n in telling], [self._all[n] for n in telling]
        self.measure = Measure(header, [cells[n] for n in telling], whole_cells_only=bool(given and not header.chosen))
        self._length = median(map(len, self._normals)) if telling else 0

    def kind(self, distinct: int, filled: int) -> Kind:
        if kind := self._given or self._marks(filled):
            return kind
        if not self._normals:
            return Kind.DAYS if self.header.says("closed") else Kind.CATEGORY
        return self._identifier() or self._schedule() or self._amount() or self._text(distinct / filled)

    def is_measured(self, kind: Kind) -> bool:
        """Whether its cells' amounts are worth keeping, as in a column of years that names the rows."""
        measure = self.measure
        if kind in (Kind.AMOUNT, Kind.DATE, Kind.CLOCK):
            return True
        if kind in (Kind.NAME, Kind.LINK, Kind.CODE):
            is_plain = kind == Kind.NAME and is_known(measure.dimension) and not self._is_code()
            is_label = (is_plain or self._is_numbering()) and not self.header.says("code")
            return measure.share >= 0.8 and (measure.dimension in DATES or is_label)
        if kind not in (Kind.CATEGORY, Kind.TEXT, Kind.LIST, Kind.MARK) and not self.header.money:
            return False
        if self._is_numbering() or not is_known(measure.dimension):
            return measure.share >= 0.7 and measure.whole_share >= 0.5
        return measure.share >= 0.5 and bool(measure.dimension or (measure.whole_share >= 0.5 and kind != Kind.MARK))

    def _share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(normal)) for normal in self._normals) / (len(self._normals) or 1)

    def _matching(self, pattern: str) -> float:
        return self._share(re.compile(pattern).fullmatch)

    def _looking_like(self, name: str) -> float:
        return self._share(lambda normal: looks_like(name, normal))

    def _marks(self, filled: int) -> Kind | None:
        header = self.header
        if set(self._all) <= {"0", "1"}:
            is_amount = header.says("quantity") or header.says("code") or header.unit or header.money
            return Kind.MARK if not is_amount and (len(self._all) == 2 or filled > 3) else None
        decided = [normal for normal in self._all if not is_undecided(normal)]
        marks = [mark for normal in decided if (mark := read_mark(normal)) != UNKNOWN]
        worded = [normal for normal in decided if read_worded_mark(normal) != UNKNOWN and not normal.isdigit()]
        is_lettering = {"x", "y"} <= set(decided) or {"n", "s"} <= set(decided)
        if is_lettering or (header.says("closed") and YES not in marks) or (header.says("notes") and self._normals):
            return None
        is_marks = marks and len(worded) >= _MOST * len(decided) and (YES in marks or len(worded) == len(decided))
        return Kind.MARK if is_marks else None

    def _identifier(self) -> Kind | None:
        header = self.header
        domains = self._matching(r"[-a-z0-9]+\.[-a-z0-9.]*[a-z]\S*") if header.says("url") else 0
        if max(self._looking_like("url"), domains) >= _MOST:
            return Kind.URL
        is_angle = header.says("latitude") or header.says("longitude")
        is_precise = self._matching(r".*[0-9]\.[0-9]{4}.*") > 0
        angles = self._share(lambda text: not math.isnan(read_degrees(text)))
        pairs = self._share(lambda text: not math.isnan(read_position(text)[0]))
        if angles >= _MOST and (is_angle or (header.says("position") and is_precise)):
            return Kind.COORDINATE
        if pairs >= _MOST and (is_angle or header.says("position") or is_precise):
            return Kind.COORDINATE
        digits = self._matching("[-0-9() +]{6,}") if header.says("phone") else 0
        if max(self._looking_like("phone"), digits) >= _MOST and (header.says("phone") or not header.says("code")):
            return Kind.PHONE
        return Kind.CODE if self._is_code() else None

    def _is_code(self) -> bool:
        header, measure = self.header, self.measure
        if (measure.dimension in TIMES and measure.whole_share >= _MOST) or header.unit or header.money:
            return False
        if header.says("code") and not header.text.endswith(("数", "料", "量")):
            return self._matching("[ -~]+|.{0,6}[0-9].*") >= _MOST and self._length <= _PROSE
        is_long = self._matching("[0-9]{12,}") == 1 and len(set(map(len, self._normals))) == 1
        if is_long or self._matching("0[0-9]+") >= 0.1:
            return True
        return self._looking_like("code") >= 0.8 and measure.whole_share < 0.5 and measure.share < 0.8

    def _schedule(self) -> Kind | None:
        header, measure = self.header, self.measure
        is_amount = measure.dimension not in ("", "clock") and min(measure.share, measure.whole_share) >= _MOST
        if is_amount and not (header.says("closed") or header.says("open") or self._matching("毎月.*|.*:.*~.*")):
            return None  # 24時間 as a length of time, 800円/月
        is_prose = header.says("prose") or (header.says("notes") and not header.says("open"))
        if self._share(lambda normal: read_timetable(normal).first_and_last) >= (0.9 if is_prose else 0.5):
            return Kind.HOURS
        if header.says("closed") and self._share(lambda normal: _is_mostly_days(normal) or "休" in normal) > 0:
            return Kind.DAYS
        share = self._share(_is_mostly_days)
        is_letters = (self._matching(".") == 1 and share < 1) or self._matching("[a-z]{2}") > 0.5  # 金, 銀, 銅
        return Kind.DAYS if share >= _MOST and not is_letters else None

    def _is_numbering(self) -> bool:
        """M6, 3F, 2号車 and ☆☆: labels that have an order."""
        is_ordinal = self.measure.dimension in section("units")["ordinal"].split()
        return bool(self.measure.reader.template or is_ordinal or self._matching("[☆★]+|第.{1,5}") > 0.5)

    def _amount(self) -> Kind | None:
        measure, header = self.measure, self.header
        if measure.dimension in TIMES:
            is_time = measure.share >= _MOST and (measure.whole_share >= 0.4 or header.says("date"))
            return None if not is_time else Kind.CLOCK if measure.dimension == "clock" else Kind.DATE
        if self._is_numbering() and measure.share >= _MOST and not (header.money or header.text.endswith("数")):
            return Kind.CATEGORY
        if header.money or header.unit or header.says("quantity") or header.says("age"):
            return Kind.AMOUNT if measure.share >= 0.5 and self._length <= _PROSE else None
        is_lettered = measure.dimension.isascii() and not is_known(measure.dimension) and len(self._normals) < 8
        has_codes = self._matching("[a-z][-a-z0-9]{0,7}") >= 0.1  # rooms 101 and H2
        leading = self._matching("(?:[^0-9]{0,4}[0-9]|[〇一二三四五六七八九十百千壱弐参]|無料).*")
        stated = measure.share if measure.dimension in CURRENCIES else measure.whole_share
        is_amount = stated >= _MOST and leading >= _MOST and not is_lettered and not has_codes
        return Kind.AMOUNT if is_amount else None

    def _text(self, variety: float) -> Kind:
        header = self.header
        if self._looking_like("address") >= 0.5 or (header.says("address") and self._length >= 5):
            return Kind.ADDRESS
        is_note = header.says("notes") or header.says("prose")
        if self._looking_like("sentence") >= 0.3 and self._length >= 8:
            return Kind.PROSE
        if not is_note and are_lists(self.texts, header.says("list")):
            return Kind.LIST
        if self._length > _PROSE or (is_note and variety > 0.3):
            return Kind.PROSE
        return Kind.CATEGORY if variety <= 0.75 and self._length <= _LONGEST_CATEGORY else Kind.TEXT


def _is_mostly_days(normal: str) -> bool:
    found = list(pieces(normal))
    days = [when for piece in found if piece.kind == "days" for when in piece.days]
    is_named = any(when.kind not in ("yearly", "dates") for when in days) and (
        "毎月" in normal or any(not when.is_seasonal for when in days)
    )
    unread = sum(len(piece.text) for piece in found if piece.kind == "other" and not piece.text.isdigit())
    is_named = is_named or "年末" in normal or any(piece.kind in ("daily", "always") for piece in found)
    return is_named and unread <= len(normal) / 3
