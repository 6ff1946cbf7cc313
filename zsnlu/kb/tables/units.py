"""The units that a title or a row of its own gives a table's amounts."""

import re
import unicodedata

from zsnlu.kb.tables import words
from zsnlu.kb.tables.grid import Row
from zsnlu.kb.tables.keys import has_code_header
from zsnlu.kb.tables.table import Column
from zsnlu.kb.tables.words import key
from zsnlu.kb.vocabulary import BLANKS
from zsnlu.text.normal import normalize

_BARE_NUMBER = re.compile(r"[-−△▲]?\s*[\d,.]+")
_ASIDE = re.compile(r"\(([^()]*)\)")
_SEVERAL = re.compile(r"[、,・]")


def stated_unit(lines: list[Row]) -> str:
    """The one unit that titles and notes give. Several cannot be shared out among the columns."""
    cells = [unicodedata.normalize("NFKC", cell[:200]) for row in lines for cell in row.filled]
    units = {found[1].strip() for cell in cells if (found := words.STATED_UNIT.search(cell))}
    units = units or {aside for cell in cells for aside in _ASIDE.findall(cell) if words.UNITS.fullmatch(aside.lower())}
    return units.pop() if len(units) == 1 and not any(map(_SEVERAL.search, units)) else ""


def _takes(column: Column, unit: str) -> bool:
    header = normalize(column.header)
    has_its_own = any(
        words.UNITS.fullmatch(aside) or words.STATED_UNIT.search(aside) for aside in _ASIDE.findall(header)
    )
    unfit = words.NOT_MONEY if words.MONEY.search(unit) else words.MONEY_HEADERS
    is_amount = not has_code_header(column) and not words.UNITLESS.search(key(header))
    return is_amount and not has_its_own and not unfit.search(key(header)) and column.share(_BARE_NUMBER) > 0.5


def unit_of(column: Column, stated: str, units: Row | None) -> str:
    own = unicodedata.normalize("NFKC", units.at(column.position - 1)).strip("()[] ") if units else ""
    if own not in BLANKS and not words.UNIT_LABEL.fullmatch(own.lower()):
        return own
    return stated if stated and _takes(column, stated) else ""
