"""What a header says of its column: its subject, unit, tax basis and period."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from zsnlu.kb.schema.words import header_pattern, section
from zsnlu.text.normal import normalize
from zsnlu.text.numerals import read_number
from zsnlu.text.units import any_of, each_word, periods, units

CURRENCIES = ("yen", "dollar", "euro")
_BRACKETED = re.compile(r"[(\[【〔<〈]([^()\[\]【】〔〕<>〈〉]*)[)\]】〕>〉]|単位 ?:? ?(\S+)")
_SCALE = "(?:[十百千]?[万億兆]|[百千])"


@dataclass(frozen=True)
class Unit:
    written: str
    dimension: str
    size: float
    per: str = ""


def read_unit(written: str) -> Unit | None:
    """千円, kg, 円/月 and 万km are units. 基本 and 税込 are none."""
    written = re.sub(r"^単位 ?:? ?", "", unicodedata.normalize("NFKC", written).strip("() "))
    top, _, bottom = (written, "", "") if written.lower() in units() else written.partition("/")
    top, per = top.strip(), periods().get(bottom.strip().lower(), "")
    scale = match[0] if (match := re.match(_SCALE, top)) else ""
    name = top.removeprefix(scale).lower()
    spelled = each_word(section("units")["spellings"]).get(name, name)
    if spelled in units():
        dimension, size = units()[spelled][0]
    elif spelled in section("units")["plain"].split() or (scale and len(spelled) <= 2):
        dimension, size = spelled, 1
    else:
        return None
    shown = scale + spelled if spelled != name else top if per else written
    return Unit(shown, dimension, float(size * read_number(f"1{scale}")), per)


def tax_basis(normal: str) -> str:
    return next((basis for basis in ("included", "excluded") if header_pattern(f"tax_{basis}").search(normal)), "")


class Header:
    def __init__(self, label: str, given_unit: str = "", chosen: str | None = None) -> None:
        """`chosen` is the kind that the owner gives the column, which the header then says too."""
        self.chosen = "quantity" if chosen == "amount" else chosen
        spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", unicodedata.normalize("NFKC", label))
        self._cased, self._given_unit = " ".join(spaced.split()), given_unit
        self.text = normalize(self._cased)

    def says(self, subject: str) -> bool:
        return subject == self.chosen or header_pattern(subject).search(self.text) is not None

    @cached_property
    def money(self) -> bool:
        return self.says("money") and not self.says("not_money")

    @cached_property
    def tax(self) -> str:
        return tax_basis(self.text)

    @cached_property
    def unit(self) -> Unit | None:
        """The unit that the owner wrote. The L of 価格(L) is a size."""
        found = [unit for written in self._unit_candidates() if (unit := read_unit(written))]
        if self._given_unit:  # a unit for sure, be it unknown
            found.append(Unit(self._given_unit, normalize(self._given_unit), 1.0))
        return next((unit for unit in found if not self.money or unit.dimension in (*CURRENCIES, "", "percent")), None)

    def _unit_candidates(self) -> list[str]:
        asides = [first or second for first, second in _BRACKETED.findall(self._cased)][::-1]
        pieces = [piece for aside in asides for piece in (aside, *re.split("[、,・: ]", aside)) if piece != "M"]
        rest = _BRACKETED.sub("", self._cased).strip()
        # A capital alone is rather a grade or a size, and a unit after a digit belongs to it: サイズM, 100g.
        latin = re.search(
            r"(?:(?<=[^ -~])|(?<= ))(?![A-Z]$|(?i:min|second)$)([万千]?[A-Za-zμ°%][A-Za-z/]*[23]?)$", rest
        )
        japanese = re.search(rf"(?:(?<=[ :/])[^ -~]+|(?<![0-9万千百]){_SCALE}?円|{_SCALE}[人a-z]+|%)$", rest)
        suffixes = [match[0] for match in (latin, japanese) if match and (match is latin or match[0] not in periods())]
        return [*pieces, *suffixes, self._given_unit]

    @cached_property
    def implied_unit(self) -> Unit | None:
        implied = section("units")["implied"]
        return next((read_unit(unit) for pattern, unit in implied.items() if re.search(pattern, self.text)), None)

    @cached_property
    def per(self) -> str:
        if self.unit and self.unit.per:
            return self.unit.per
        named = any_of(word for word in periods() if word[-1] in "額給収俸")
        patterns = [f"/ ?({any_of(periods())})(?![a-z])", f"({named})", *[section("units")["billed"]] * self.money]
        return next((periods()[match[1]] for pattern in patterns if (match := re.search(pattern, self.text))), "")
