"""The amounts in a cell, in spellings that only its column explains: 19600401 as a date, M6 among M8 and M10."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cache

from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.words import section
from zsnlu.kb.vocabulary import XSD
from zsnlu.text.amounts import bounded_mentions, parse_value
from zsnlu.text.dates import whole_days
from zsnlu.text.units import Amount, rounded, units

PLAIN_NUMBER = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(?:\.[0-9]{1,15})?")
_WITH_UNIT = re.compile(f"({PLAIN_NUMBER.pattern})([^0-9]*)")
_LONGEST = 80  # a longer cell is prose, whatever numbers it holds
_ISO_DAY = re.compile(r"([12][0-9]{3})[-/年]([0-9]{1,2})[-/月]([0-9]{1,2})日?")
_NUMBERED = re.compile(r"([^0-9]{1,3}?)([1-9][0-9]{0,2}(?:\.[0-9]+)?)([^0-9]{0,2})")
_SERIAL = re.compile(r"([1-6][0-9]{4})(?:\.[0-9]+)?")  # Excel's numbers for the days of 1927 to 2091
_SCIENTIFIC = re.compile(r"-?[0-9](?:\.[0-9]+)?e[-+][0-9]{2}")  # as Excel saves 1.32E+03
_EXCEL_EPOCH = date(1899, 12, 30).toordinal()


@dataclass(frozen=True)
class Reading:
    amounts: list[Amount]
    whole: bool = True  # the cell is just its one amount


_NOTHING = Reading([], False)


@cache
def _rewritings(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in section("rewritings").get(name, [])]


def _all_match(pattern: str, texts: list[str]) -> bool:
    return bool(texts) and all(re.fullmatch(pattern, text) for text in texts)


def _date_spellings(header: Header, texts: list[str]) -> list[str]:
    if header.money or (header.unit and header.unit.written not in ("年", "月")) or header.implied_unit:
        return []
    is_unexplained = not (header.says("code") or header.says("quantity") or header.unit)
    look_like_years = len(texts) > 3 and is_unexplained and _all_match("19[0-9]{2}|20[0-3][0-9]", texts)
    look_like_years = look_like_years or bool(header.unit and _all_match("1[0-9]{3}|20[0-9]{2}", texts))
    is_short = any(PLAIN_NUMBER.fullmatch(text) and len(text) < 3 for text in texts)
    if (header.says("year") and not is_short) or look_like_years:
        return ["date", "year", *["fiscal_year"] * header.says("fiscal_year")]
    is_packed = _all_match("(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]", texts)
    is_by_era = len(texts) > 2 and _all_match(r"[rhs][0-9]{1,2}\.[0-9]{1,2}", texts)
    is_round = _all_match("[0-9,]+[05]0", texts) and len(texts) > 1  # the prices under 土日 or 1日
    if (header.says("date") and not header.unit and not is_round) or (is_unexplained and (is_packed or is_by_era)):
        return ["date"]
    return []


def _separator_spellings(header: Header, texts: list[str]) -> list[str]:
    """1 200 and 1.200,50. A lone 1.200 is a decimal, so some cell must show that points group the digits."""
    if not (header.money or header.unit or header.says("quantity")):
        return []
    numbers = [text for text in texts if re.search("[0-9]", text)]
    for name, mark, proof in (("spaced", " ", "[0-9] [0-9]"), ("pointed", r"\.", r"\.[0-9]{3}[.,]")):
        grouped = f"[^0-9]?(?:[0-9]{{1,3}}(?:{mark}[0-9]{{3}})+|[0-9]+)(?:[.,][0-9]{{1,2}})?[^0-9]*"
        if _all_match(grouped, numbers) and any(re.search(proof, text) for text in numbers):
            return [name, "decimal_comma"]
    return []


def _other_spellings(header: Header, texts: list[str]) -> list[str]:
    if header.unit or header.says("code"):
        return []
    pairs = [text for text in texts if "/" in text]
    if header.says("rate") or _all_match("1/[2-8]|2/[35]|3/[458]|[57]/8|9/10|[13579]/16", pairs):
        return ["fraction"] * bool(pairs)
    if header.says("month") or header.says("time"):
        return ["month" if header.says("month") else "time"]
    has_seconds = any(re.fullmatch("[0-9]+:[0-9]{2}:(?!00)[0-9.]+", text) for text in texts)
    if header.says("elapsed_seconds"):
        return ["elapsed_seconds", "elapsed"]
    return ["elapsed_minutes", "elapsed"] if header.says("elapsed") or (has_seconds and header.says("lapse")) else []


def _in_years(text: str) -> str:
    """Ages in one unit: 1歳6か月 is 1.5歳."""

    def years(match: re.Match[str]) -> str:
        return f"{int(match[1] or 0) + int(match[2]) / {'日': 365, '週': 52}.get(match[3][0], 12):.4f}歳"

    return re.sub(
        r"(?:生後)?(?:([0-9]{1,2})歳)?([0-9]{1,3})([かヶカヵケ]月|日|週間?)", years, text.replace("歳児", "歳")
    )


class CellReader:
    def __init__(self, header: Header, texts: list[str], whole_cells_only: bool) -> None:
        self.spellings = (
            _separator_spellings(header, texts) or _date_spellings(header, texts) or _other_spellings(header, texts)
        )
        self._whole_cells_only = whole_cells_only
        self._are_ages = header.says("age") or sum("歳" in text for text in texts) > len(texts) / 3
        numbered = [match for text in texts if (match := _NUMBERED.fullmatch(text)) and not parse_value(text)]
        templates = Counter((match[1], match[3]) for match in numbered).most_common(1)
        is_common = templates and templates[0][1] >= max(0.7 * len(texts), 2) and "date" not in self.spellings
        self.template = templates[0][0] if is_common else None  # what stands around the 6 of M6

    def read(self, text: str, datatype: str = "") -> Reading:
        if len(text) > _LONGEST:
            return _NOTHING
        datatype = XSD + "double" if _SCIENTIFIC.fullmatch(text) else datatype
        if amount := self._plain(text, datatype) or self._day(text) or self._numbered(text):
            return Reading([amount])
        for name in ("always", *self.spellings):
            for pattern, replacement in _rewritings(name):
                text = pattern.sub(replacement, text)
        text = _in_years(text) if self._are_ages else text
        if amount := parse_value(text, datatype):
            return Reading([amount])
        return _NOTHING if self._whole_cells_only else Reading(bounded_mentions(text), False)

    def _plain(self, text: str, datatype: str) -> Amount | None:
        """This and `_day` take the commonest cells quickly."""
        match = None if self.spellings or "gYear" in datatype else _WITH_UNIT.fullmatch(text)
        meanings = [] if not match else units().get(match[2], []) if match[2] else [("", 1)]
        if not match or len(meanings) != 1 or meanings[0][0] == "duration":
            return None
        number, (dimension, size) = float(match[1].replace(",", "")), meanings[0]
        value = number if size == 1 else rounded(number * size)
        return Amount(value, value, dimension, number)

    def _day(self, text: str) -> Amount | None:
        if match := _ISO_DAY.fullmatch(text):
            try:
                ordinal = date(*map(int, match.groups())).toordinal()
            except ValueError:
                return None
        elif "date" in self.spellings and (match := _SERIAL.fullmatch(text)):
            ordinal = _EXCEL_EPOCH + int(match[1])
        else:
            return None
        return whole_days(ordinal, ordinal)

    def _numbered(self, text: str) -> Amount | None:
        if re.fullmatch("[☆★]{1,7}", text):
            return parse_value(str(text.count("★") or len(text)))
        match = _NUMBERED.fullmatch(text) if self.template else None
        return parse_value(match[2]) if match and (match[1], match[3]) == self.template else None
