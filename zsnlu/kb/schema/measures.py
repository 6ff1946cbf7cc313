"""The amounts, dates and times of a column, all brought to one dimension, period and tax basis."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from statistics import median

from zsnlu.kb.schema.columns import NO
from zsnlu.kb.schema.headers import CURRENCIES, Header, Unit, read_unit
from zsnlu.kb.schema.marks import read_mark
from zsnlu.kb.schema.words import header_pattern, looks_like, section
from zsnlu.text.amounts import bounded_mentions, parse_value
from zsnlu.text.dates import whole_days
from zsnlu.text.numerals import NUMBER
from zsnlu.text.units import Amount, readings, rounded, units

Cell = tuple[str, str]  # the normal form, and the datatype if it has one
NOTHING = math.nan, math.nan
DATES = ("date", "day of year")
_TAX = 1.1
_LONGEST = 80  # a longer cell is prose, whatever numbers it holds
_PLAIN = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(?:\.[0-9]{1,15})?")
_ISO_DAY = re.compile(r"([12][0-9]{3})[-/]([0-9]{1,2})[-/]([0-9]{1,2})")
_NUMBERED = re.compile(r"([^0-9]{1,3}?)([1-9][0-9]{0,2}(?:\.[0-9]+)?)([^0-9]{0,2})")
_EXCEL_EPOCH = date(1899, 12, 30).toordinal()
_SERIALS = 10_000, 73_000  # 1927 to 2099
_TIMES_A_YEAR = {"year": 1, "month": 12}
_YEAR = 31_536_000


@cache
def _rewritings(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in section("rewritings")[name]]


def _rewritten(text: str, names: tuple[str, ...]) -> str:
    for name in names:
        for pattern, replacement in _rewritings(name):
            text = pattern.sub(replacement, text)
    return text


def _in_years(text: str) -> str:
    """Ages in one unit: 1歳6か月 is 1.5歳."""

    def years(match: re.Match[str]) -> str:
        return f"{int(match[1] or 0) + int(match[2]) / {'日': 365, '週': 52}.get(match[3][0], 12):.4f}歳"

    return re.sub(r"(?:生後)?(?:([0-9]{1,2})歳)?([0-9]{1,3})([かヶカヵケ]月|日|週間?)", years, text)


def _tax_basis(text: str) -> str:
    return next((basis for basis in ("included", "excluded") if header_pattern(f"tax_{basis}").search(text)), "")


@dataclass(frozen=True)
class _Reading:
    whole: Amount | None  # the cell is just this amount
    within: list[Amount]  # else, those that it mentions

    def amounts(self) -> list[Amount]:
        return [self.whole] if self.whole else self.within


class Measure:
    """How to read a column's cells, decided from its header and a sample of them."""

    def __init__(self, header: Header, sample: list[Cell], whole_cells_only: bool = False) -> None:
        self.header, self._whole_cells_only = header, whole_cells_only
        texts = [text for text, _ in sample]
        self._spellings = ("always", *self._date_spellings(texts))
        self._ages = header.says("age") or sum("歳" in text for text in texts) > len(texts) / 3
        self._template = self._common_template(texts)
        self.unit = None if "date" in self._spellings else header.unit or self._implied_unit(texts)
        found = [self._read(*cell) for cell in sample]
        self.dimension, agreeing = self._vote(found)
        if self.dimension == "duration":
            self._spellings += ("duration",)
            found = [self._read(*cell) for cell in sample]
            agreeing = self._vote(found)[1]
        count = len(sample) or 1
        self.whole_share, self.share = sum(bool(reading.whole) for reading in found) / count, agreeing / count
        self.unit_in_cells = False
        self._take_unit_of_cells([text for text, reading in zip(texts, found, strict=True) if self._pick(reading)])
        pers = Counter(amount.per for reading in found if (amount := self._pick(reading)) and amount.per)
        self.per = header.per or next((per for per, n in pers.most_common(1) if n >= agreeing / 2), "")
        bases = {_tax_basis(text) for text in texts} - {""} if self.dimension in CURRENCIES else set()
        self.tax = header.tax or ("included" if "included" in bases else "excluded" if bases else "")
        if self.tax == "excluded" and not header.tax and not all(map(_tax_basis, texts)):
            self.tax = "included"  # a price that says nothing includes tax

    @property
    def is_numbering(self) -> bool:
        """M6, M8, M10."""
        return self._template is not None

    def _date_spellings(self, texts: list[str]) -> list[str]:
        header = self.header
        if header.money or (header.unit and header.unit.written not in ("年", "月")) or header.implied_unit:
            return []
        is_packed = all(re.fullmatch("(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]", text) for text in texts)
        is_era = all(re.fullmatch(r"[rhs][0-9]{1,2}\.[0-9]{1,2}", text) for text in texts) and len(texts) > 2
        is_year = header.says("year") and not any(_PLAIN.fullmatch(text) and len(text) < 3 for text in texts)
        if is_year or (not header.unit and header.says("date")) or ((is_packed or is_era) and not header.says("code")):
            return ["date", *["year"] * is_year, *["fiscal_year"] * header.says("fiscal_year")]
        return [name for name in ("month", "time") if header.says(name) and not header.unit]

    def _implied_unit(self, texts: list[str]) -> Unit | None:
        numbers = [float(text.replace(",", "")) for text in texts if _PLAIN.fullmatch(text)]
        paid = [number for number in numbers if number]
        if self.header.money and self.header.says("price") and paid:
            return read_unit("円") if all(map(float.is_integer, paid)) and median(paid) >= 100 else None
        return self.header.implied_unit if numbers else None

    def _common_template(self, texts: list[str]) -> tuple[str, str] | None:
        matches = [match for text in texts if (match := _NUMBERED.fullmatch(text)) and not parse_value(text)]
        templates = Counter((match[1], match[3]) for match in matches).most_common(1)
        is_common = templates and templates[0][1] >= max(0.7 * len(texts), 2)
        return templates[0][0] if is_common and "date" not in self._spellings else None

    def _read(self, text: str, datatype: str) -> _Reading:
        if _PLAIN.fullmatch(text) and len(self._spellings) == 1 and "gYear" not in datatype:
            number = float(text.replace(",", ""))
            return _Reading(Amount(number, number, "", number), [])
        if len(text) > _LONGEST:
            return _Reading(None, [])
        if day := self._read_day(text):
            return _Reading(day, [])
        if (match := self._template and _NUMBERED.fullmatch(text)) and (match[1], match[3]) == self._template:
            return _Reading(parse_value(match[2]), [])
        if re.fullmatch("[☆★]{1,7}", text):
            return _Reading(parse_value(str(text.count("★") or len(text))), [])
        text = _rewritten(text, self._spellings)
        text = _in_years(text) if self._ages else text
        whole = parse_value(text, datatype)
        return _Reading(whole, [] if whole or self._whole_cells_only else bounded_mentions(text))

    def _read_day(self, text: str) -> Amount | None:
        """The commonest spellings, quickly."""
        if match := _ISO_DAY.fullmatch(text):
            try:
                ordinal = date(*map(int, match.groups())).toordinal()
            except ValueError:
                return None
            return whole_days(ordinal, ordinal)
        if "date" in self._spellings and re.fullmatch(r"[0-9]{5}(?:\.[0-9]+)?", text):
            ordinal = _EXCEL_EPOCH + int(text[:5])
            return whole_days(ordinal, ordinal) if _SERIALS[0] <= int(text[:5]) <= _SERIALS[1] else None
        return None

    def _vote(self, found: list[_Reading]) -> tuple[str, int]:
        """The dimension that most cells can have, and how many have it. A bare number goes with any unit."""
        votes: Counter[str] = Counter()
        usual: Counter[str] = Counter()
        for reading in found:
            named = [amount for amount in reading.amounts() if amount.dimension]
            votes.update({other.dimension: 1 for amount in named for other in readings(amount)})
            usual.update(amount.dimension for amount in named[:1])
        bare = sum(bool(reading.whole and not reading.whole.dimension) for reading in found)
        best = max(usual, key=lambda dimension: (votes[dimension], usual[dimension]), default="")
        if self.unit and (bare or votes[self.unit.dimension]):
            best = self.unit.dimension
        elif bare > 2 * votes[best] and best not in CURRENCIES:
            best = ""
        return best, votes[best] + (0 if best in (*DATES, "clock") else bare)

    def _take_unit_of_cells(self, texts: list[str]) -> None:
        if self.unit and self.unit.dimension != self.dimension:
            self.unit = None
        if not self.dimension or self.dimension in (*DATES, "clock"):
            return
        self.unit_in_cells = sum(not _PLAIN.fullmatch(text) for text in texts) > len(texts) / 2
        if self.unit and (self.header.unit or not self.unit_in_cells):
            return
        names = [name for name, meanings in units().items() if self.dimension in dict(meanings)]
        pattern = f"[0-9] ?([万億]?(?:{'|'.join(map(re.escape, sorted(names or [self.dimension], key=len)[::-1]))}))"
        written = Counter(name for text in texts for name in re.findall(pattern, text)[:1]).most_common(1)
        name = written[0][0] if written else next(iter(names), self.dimension)
        one = self._pick(_Reading(parse_value(f"1{name}"), []))
        self.unit = Unit(name, self.dimension, one.low if one else 1.0)

    def _pick(self, reading: _Reading) -> Amount | None:
        for amount in reading.amounts():
            if not amount.dimension and self.dimension not in (*DATES, "clock") and reading.whole:
                size = self.unit.size if self.unit else 1.0
                return amount if size == 1 else _scaled(amount, size)
            for other in readings(amount):
                if other.dimension == self.dimension and self.dimension:
                    return other
        if not self.dimension and reading.amounts():
            first = reading.amounts()[0]
            is_count = not first.dimension or first.low == first.number
            return first if is_count or (self.header.money and first.low == 0) else None
        return None

    def interval(self, text: str, datatype: str = "") -> tuple[float, float]:
        factor = 1.0
        if self.tax and (basis := _tax_basis(text)):
            stated = re.search(f"税込み?[ :]*(¥?{NUMBER}円?)", text) if self.tax == "included" else None
            if stated:
                text = stated[1] + "円" * (self.unit_in_cells and "円" not in stated[1] and "¥" not in stated[1])
            elif basis != self.tax:
                factor = _TAX if basis == "excluded" else 1 / _TAX
        amount = self._pick(self._read(text, datatype))
        if amount is None:
            return self._wordless(text)
        if amount.per and self.per and amount.per != self.per:
            if not {amount.per, self.per} <= _TIMES_A_YEAR.keys():
                return NOTHING
            factor *= _TIMES_A_YEAR[amount.per] / _TIMES_A_YEAR[self.per]
        amount = amount if factor == 1 else _scaled(amount, factor)
        return amount.low, amount.high

    def _wordless(self, text: str) -> tuple[float, float]:
        """なし is 0 as a fee or a count, but under 駐車場 it is no price."""
        if self.dimension in (*DATES, "clock"):
            return NOTHING
        if looks_like("unlimited", text):
            return math.inf, math.inf
        is_zero = self.header.money if self.dimension in CURRENCIES else is_count(self.dimension)
        return (0.0, 0.0) if is_zero and read_mark(text) == NO and text[0] in "な無" else NOTHING


def is_count(dimension: str) -> bool:
    return not dimension or not dimension.isascii()


def _scaled(amount: Amount, factor: float) -> Amount:
    return replace(amount, low=rounded(amount.low * factor), high=rounded(amount.high * factor))
