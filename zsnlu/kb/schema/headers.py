"""What a header says of its column: its subject, unit, tax basis and period."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from zsnlu.kb.schema.words import header_pattern, section
from zsnlu.text.amounts import parse_value
from zsnlu.text.normal import normalize
from zsnlu.text.units import Amount, any_of, each_word, periods, units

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
    written = re.sub(r"^単位 ?:? ?", "", unicodedata.normalize("NFKC", written).strip("()（） "))
    whole = normalize(written)
    top, _, bottom = (whole, "", "") if whole in units() else whole.partition("/")
    scale, name = re.fullmatch(f"({_SCALE}?)(.*)", top.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
    name = each_word(section("units")["spellings"]).get(name, name)
    if not (name in units() or name in section("units")["plain"].split() or scale) or not (scale or name):
        return None
    one: Amount | None = parse_value(f"1{scale}{name}")
    if one is None or (scale and name and name not in units() and len(name) > 2):
        return None
    shown = name if top.isascii() and not name.isascii() else written
    return Unit(shown, one.dimension, one.low, periods().get(bottom.strip(), ""))


class Header:
    def __init__(self, label: str, given_unit: str = "") -> None:
        spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", unicodedata.normalize("NFKC", label))
        self._cased, self._given_unit = " ".join(spaced.split()), given_unit
        self.text = normalize(self._cased)

    def says(self, subject: str) -> bool:
        return header_pattern(subject).search(self.text) is not None

    @cached_property
    def money(self) -> bool:
        return self.says("money") and not self.says("not_money")

    @cached_property
    def tax(self) -> str:
        return next((basis for basis in ("included", "excluded") if self.says(f"tax_{basis}")), "")

    @cached_property
    def unit(self) -> Unit | None:
        """The unit that the owner wrote. The L of 価格(L) is a size."""
        found = (unit for written in self._unit_candidates() if (unit := read_unit(written)))
        return next((unit for unit in found if not self.money or unit.dimension in (*CURRENCIES, "", "percent")), None)

    def _unit_candidates(self) -> list[str]:
        asides = [first or second for first, second in _BRACKETED.findall(self._cased)][::-1]
        pieces = [piece for aside in asides for piece in (aside, *re.split("[、,・: ]", aside))]
        rest = _BRACKETED.sub("", self._cased).strip()
        # A capital alone is rather a grade or a size, and a unit after a digit belongs to it: サイズM, 100g.
        latin = re.search(
            r"(?:(?<=[^ -~])|(?<= ))(?![A-Z]$|(?i:min|second)$)([万千]?[A-Za-zμ°%][A-Za-z/]*[23]?)$", rest
        )
        japanese = re.search(rf"(?:(?<=[ :/])[^ :/0-9]+|(?<![0-9万千百]){_SCALE}?円|{_SCALE}[人a-z]+|%)$", rest)
        suffixes = [match[0] for match in (japanese, latin) if match and match[0] not in periods()]
        return [*pieces, *suffixes, *([latin[0]] if latin else []), self._given_unit]

    @cached_property
    def implied_unit(self) -> Unit | None:
        implied = section("units")["implied"]
        return next((read_unit(unit) for pattern, unit in implied.items() if re.search(pattern, self.text)), None)

    @cached_property
    def per(self) -> str:
        if self.unit and self.unit.per:
            return self.unit.per
        named = any_of(word for word in periods() if word[-1] in "額給収俸")
        match = re.search(f"/ ?({any_of(periods())})(?![a-z])|({named})", self.text)
        return periods()[match[1] or match[2]] if match else ""
