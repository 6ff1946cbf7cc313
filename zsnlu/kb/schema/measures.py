"""The amounts, dates and times of a column, all brought to one dimension, period and tax basis."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from statistics import median

from zsnlu.kb.schema.cell_amounts import PLAIN_NUMBER, CellReader, Reading
from zsnlu.kb.schema.columns import NO
from zsnlu.kb.schema.headers import CURRENCIES, Header, Unit, read_unit, tax_basis
from zsnlu.kb.schema.marks import read_mark
from zsnlu.kb.schema.words import looks_like, section
from zsnlu.text.numerals import NUMBER
from zsnlu.text.units import Amount, any_of, readings, rounded, units

Cell = tuple[str, str]  # the normal form, and the datatype if it has one
NOTHING = math.nan, math.nan
DATES = ("date", "day of year")
TIMES = (*DATES, "clock")
_TAX = 1.1
_TIMES_A_YEAR = {"year": 1, "month": 12}


def is_count(dimension: str) -> bool:
    return not dimension or not dimension.isascii()


@cache
def _known_dimensions() -> frozenset[str]:
    listed = [dimension for meanings in units().values() for dimension, _ in meanings]
    return frozenset(["", *TIMES, *listed, *section("units")["plain"].split()])


def is_known(dimension: str) -> bool:
    """After digits any word passes for a unit, the LDK of 3LDK too."""
    return dimension in _known_dimensions()


def _scaled(amount: Amount, factor: float) -> Amount:
    return (
        amount if factor == 1 else replace(amount, low=rounded(amount.low * factor), high=rounded(amount.high * factor))
    )


class Measure:
    """How to read a column's cells, decided from its header and a sample of them."""

    def __init__(self, header: Header, sample: list[Cell], whole_cells_only: bool = False) -> None:
        texts = [text for text, _ in sample]
        self.header, self.reader = header, CellReader(header, texts, whole_cells_only)
        self.unit = None if "date" in self.reader.spellings else header.unit or self._implied_unit(texts)
        self.dimension = self._vote([self.reader.read(*cell) for cell in sample])
        if self.unit and self.unit.dimension != self.dimension:
            self.unit = None
        if self.dimension in section("rewritings"):
            self.reader.spellings.append(self.dimension)
        found = [self.reader.read(*cell) for cell in sample]
        picked = [(text, amount) for text, one in zip(texts, found, strict=True) if (amount := self._pick(one))]
        wholes = [reading.amounts[0] for reading in found if reading.whole]
        count = len(sample) or 1
        self.share = len(picked) / count  # of the cells that state an amount of this dimension
        self.whole_share = sum(is_known(one.dimension) or one.dimension == self.dimension for one in wholes) / count
        worded = [text for text, _ in picked if not PLAIN_NUMBER.fullmatch(text)]
        has_unit = bool(self.dimension) and self.dimension not in TIMES
        self.unit_in_cells = has_unit and len(worded) > len(picked) / 2
        if has_unit and not (self.unit and (header.unit or not self.unit_in_cells)):
            self.unit = self._unit_of(worded)
        pers = Counter(amount.per for _, amount in picked if amount.per).most_common(1)
        self.per = header.per or next((per for per, uses in pers if uses >= len(picked) / 2), "")
        # A price that says nothing includes tax.
        bases = {tax_basis(text) for text, _ in picked} if self.dimension in CURRENCIES else set()
        self.tax = header.tax or ("excluded" if bases == {"excluded"} else "included" if any(bases) else "")

    def _implied_unit(self, texts: list[str]) -> Unit | None:
        numbers = [float(text.replace(",", "")) for text in texts if PLAIN_NUMBER.fullmatch(text)]
        paid = [number for number in numbers if number]
        if self.header.money and self.header.says("price") and paid:
            return read_unit("円") if all(map(float.is_integer, paid)) and median(paid) >= 100 else None
        return self.header.implied_unit if numbers else None

    def _vote(self, found: list[Reading]) -> str:
        """The dimension that most cells can have. A bare number goes with any unit."""
        votes: Counter[str] = Counter()
        usual: Counter[str] = Counter()
        for reading in found:
            named = [amount for amount in reading.amounts if amount.dimension]
            votes.update({other.dimension: 1 for amount in named for other in readings(amount)})
            usual.update(amount.dimension for amount in named[:1])
        wholes = Counter(reading.amounts[0].dimension for reading in found if reading.whole)
        best = max(usual, key=lambda dimension: (votes[dimension], usual[dimension]), default="")
        if self.unit and (wholes[""] or votes[self.unit.dimension]):
            return self.unit.dimension
        if self.header.says("day_of_month") and votes["day of month"] >= votes[best] > 0:
            return "day of month"
        return "" if wholes[""] > 2 * wholes[best] and best not in CURRENCIES else best

    def _unit_of(self, texts: list[str]) -> Unit:
        """The one that most cells write."""
        sizes = {name: size for name, meanings in units().items() for of, size in meanings if of == self.dimension}
        pattern = re.compile(f"[0-9] ?([万億]?)({any_of(sizes or [self.dimension])})")
        written = Counter(match.groups() for text in texts if (match := pattern.search(text))).most_common(1)
        scale, name = written[0][0] if written else ("", next(iter(sizes), self.dimension))
        return Unit(scale + name, self.dimension, {"万": 1e4, "億": 1e8}.get(scale, 1.0) * sizes.get(name, 1))

    def _pick(self, reading: Reading) -> Amount | None:
        if not reading.amounts:
            return None
        first, is_alone = reading.amounts[0], len(reading.amounts) == 1
        if not first.dimension and self.dimension not in TIMES and (reading.whole or not self.dimension):
            return _scaled(first, self.unit.size if self.unit else 1) if is_alone else None
        if not self.dimension:  # 40人 or 無料 among bare numbers
            is_counted = is_count(first.dimension) or first.dimension in CURRENCIES
            return first if is_alone and is_counted and reading.whole and first.number == first.low else None
        others = (other for amount in reading.amounts for other in readings(amount))
        return next((other for other in others if other.dimension == self.dimension), None)

    def interval(self, text: str, datatype: str = "") -> tuple[float, float]:
        factor = 1.0
        if self.tax and "税" in text and (basis := tax_basis(text)):
            stated = re.search(f"税込み?[ :]*(¥?{NUMBER}円?)", text) if self.tax == "included" else None
            if stated:
                text = stated[1]
            elif basis != self.tax:
                factor = _TAX if basis == "excluded" else 1 / _TAX
        amount = self._pick(self.reader.read(text, datatype))
        if amount is None:
            return self._wordless(text)
        if amount.per and self.per and amount.per != self.per:
            if not {amount.per, self.per} <= _TIMES_A_YEAR.keys():
                return NOTHING
            factor *= _TIMES_A_YEAR[amount.per] / _TIMES_A_YEAR[self.per]
        amount = _scaled(amount, factor)
        return amount.low, amount.high

    def _wordless(self, text: str) -> tuple[float, float]:
        """なし is 0 as a fee or a count, but under 駐車場 it is no price."""
        if self.dimension in TIMES:
            return NOTHING
        if looks_like("unlimited", text):
            return math.inf, math.inf
        is_zero = self.header.money or (is_count(self.dimension) and not self.header.says("limit"))
        return (0.0, 0.0) if is_zero and read_mark(text) == NO and text[0] in "な無" else NOTHING
