"""A spreadsheet's cell as its number format shows it."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from zsnlu.kb.tables.moments import is_moment, show_moment

_TOKEN = re.compile(
    r'"[^"]*"|[\\_*!].|\[[^\]]*\]|general|g/標準|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|g+|e+|a{3,}|.', re.I | re.S
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_GENERAL, _PLACES = {"general", "g/標準", "@"}, {"0", "#", "?"}
_SAYS_SOMETHING = re.compile(r"[\w○◯×△●]")
_ROUNDING = Context(prec=800, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    codes: list[str]  # in lower case
    texts: list[str]  # what each code shows unless it stands for a part of the value
    condition: tuple[str, float] | None
    is_moment: bool

    @property
    def shows_number(self) -> bool:
        return self.is_moment or any(code in _PLACES or code in _GENERAL for code in self.codes)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # a currency sign, then a locale
    if token[0] in "\\!" and token[1:]:
        return token[1:]
    return "" if token[0] in "[_*" else token.strip('"')


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[_Section]:
    """For positive numbers, negative numbers, zero and text, unless conditions say otherwise."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format[:255] or "General"):
        parts.append([]) if token == ";" else parts[-1].append(token)
    sections = []
    for tokens in parts:
        condition = next(((found[1], float(found[2])) for found in map(_CONDITION.fullmatch, tokens) if found), None)
        codes = [token.lower() for token in tokens]
        sections.append(_Section(codes, list(map(_literal, tokens)), condition, is_moment(codes)))
    return sections


def plain(number: float) -> str:
    return format(Decimal(f"{number:.15g}"), "f")  # a spreadsheet keeps 15 digits


def _digits(size: float, section: _Section) -> str:
    codes, shown = section.codes, list(section.texts)
    places = [at for at, code in enumerate(codes) if code in _PLACES]
    if not places:
        return "".join(plain(size) if code in _GENERAL else text for code, text in zip(codes, shown, strict=True))
    point = codes.index(".") if "." in codes else len(codes)
    whole, fraction = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, code in enumerate(codes) if code == "," and at > places[0]]
    grouping = [at for at in commas if whole and at < whole[-1]]
    thousands = [at for at in commas if at not in grouping and codes[at - 1] in (*_PLACES, ",", ".")]
    scaled = Decimal(plain(size)).scaleb(2 * codes.count("%") - 3 * len(thousands))
    before, _, after = format(_ROUNDING.quantize(scaled, Decimal(10) ** -len(fraction)), "f").partition(".")
    zeros = next((len(whole) - count for count, at in enumerate(whole) if codes[at] == "0"), 0)
    # Excel shows 0 under #,### as nothing, but it is a value all the same.
    before = before.lstrip("0").zfill(zeros) or "0"
    for at in grouping + thousands:
        shown[at] = ""
    for count, at in enumerate(reversed(whole)):
        powers = range(len(before) - 1, count - 1, -1) if at == whole[0] else range(count, len(before))[:1]
        shown[at] = "".join(before[-1 - n] + "," * bool(grouping and n and not n % 3) for n in powers)
    for count, at in enumerate(fraction):
        shown[at] = after[count] if codes[at] == "0" or after[count:].strip("0") else ""
    if point < len(codes):
        shown[point] = before * (not whole) + "." * any(shown[at] for at in fraction)
    return "".join(shown)


def _section_for(number: float, sections: list[_Section]) -> tuple[_Section, bool]:
    """With it, whether it shows the sign in its own way."""
    first, second = sections[0], sections[min(1, len(sections) - 1)]
    if first.condition or second.condition:
        fitting = (s for s in sections if not s.condition or _TESTS[s.condition[0]](number, s.condition[1]))
        section = next(fitting, _sections("General")[0])
    elif number < 0:
        section = second
    else:
        section = sections[2] if number == 0 and len(sections) > 2 else first
    text = "".join(text for code, text in zip(section.codes, section.texts, strict=True) if code not in _PLACES)
    if section is first or not first.shows_number:
        return section, not section.shows_number or (bool(section.condition) and bool(set(text) & set("-△▲")))
    if not section.shows_number:  # a dash or nothing for zero would lose the number
        return (section, True) if _SAYS_SOMETHING.search(text) else (first, False)
    # Red or brackets alone would lose the sign.
    return (section, True) if number >= 0 or set(text) & set("-−△▲") else (section if first.condition else first, False)


def show_number(number: float, number_format: str, since_1904: bool = False) -> str:
    sections = _sections(number_format)[:3]
    if len(sections) > 1 and "@" in sections[-1].codes:
        sections = sections[:-1]
    section, has_own_sign = _section_for(number, sections)
    codes = section.codes
    if section.is_moment:
        return show_moment(number, codes, section.texts, since_1904) or plain(number)
    if "e+" in codes or "e-" in codes or ("/" in codes and _PLACES & set(codes[codes.index("/") :])):
        return plain(number)
    text = _digits(abs(number), section)
    return "-" * (number < 0 and not has_own_sign and bool(re.search("[1-9]", text))) + text


def show_text(text: str, number_format: str) -> str:
    sections = _sections(number_format)
    if len(sections) < 4 and "@" not in sections[-1].codes:
        return text
    return "".join(text if code in _GENERAL else shown for code, shown in zip(*sections[-1][:2], strict=True))
