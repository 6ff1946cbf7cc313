"""Two normal forms: `normalize` for reading a text, `fold` for comparing names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\ufeff\ud800-\udfff]")
# A base character with the marks that NFKC may merge into it.
_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f\U000e0100-\U000e01ef]*", re.DOTALL)
_IGNORED_IN_NAMES = re.compile(r"[^\w+#○×△]|_")  # the signs of C++ and C# tell names apart
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}
_ROMAN_NUMERAL = re.compile(f"(?<![a-z])(?:{'|'.join(_ROMAN)})(?![a-z])")
_VARIANTS = str.maketrans(
    {chr(code): chr(code - 0x60) for code in range(ord("ァ"), ord("ヴ"))}
    | dict(zip("ヴヶヵヂヅぢづ〇一二三四五六七八九髙﨑澤濱邊邉齋齊嶋國學廣櫻",
               "ぶけけじずじず0123456789高崎沢浜辺辺斎斉島国学広桜", strict=True))
)  # fmt: skip


def normalize(text: str) -> str:
    return _BLANKS.sub(" ", unicodedata.normalize("NFKC", text).lower()).replace("〜", "~")


def normalize_with_offsets(text: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """The normal form, and where each of its characters starts and ends in `text`."""
    normal = normalize(text)
    if len(normal) == len(text) and unicodedata.is_normalized("NFKC", text):
        return normal, range(len(text)), range(1, len(text) + 1)
    pieces = [(normalize(match[0]), *match.span()) for match in _CLUSTER.finditer(text)]
    starts = [start for piece, start, _ in pieces for _ in piece]
    ends = [end for piece, _, end in pieces for _ in piece]
    return "".join(piece for piece, _, _ in pieces), starts, ends


def fold_normal(normal: str) -> str:
    if "i" in normal:
        normal = _ROMAN_NUMERAL.sub(lambda match: _ROMAN[match[0]], normal)
    return _IGNORED_IN_NAMES.sub("", normal).translate(_VARIANTS)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """A key that ignores width, case, kana script, punctuation and common variant characters."""
    return fold_normal(normalize(text))


def split_identifier(name: str) -> str:
    """openingHours, opening_hours and OpeningHours all become "opening hours"."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_-]+", " ", name)
    return spaced.strip().lower()
