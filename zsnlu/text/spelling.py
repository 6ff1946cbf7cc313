"""How the words of a question and of a cell are written down so that they can be compared letter by letter."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache

from zsnlu.paths import RESOURCES, read_rows
from zsnlu.text.normal import fold, fold_normal, normalize
from zsnlu.text.numerals import KANJI_NUMERALS, read_number
from zsnlu.text.tokens import Token, Word

_LETTERS = tomllib.loads((RESOURCES / "language" / "spelling.toml").read_text(encoding="utf-8"))
_VARIANTS = str.maketrans(dict(map(tuple, _LETTERS["variants"].split())))
_KANJI_NUMBER = re.compile(f"[{KANJI_NUMERALS}]*十[{KANJI_NUMERALS}]*")
OWNER_PREFIX = re.compile(_LETTERS["owner_prefix"])
_ASKING = "asking.tsv"
_GA_IN_A_NAME = re.compile("(?<=[一-鿿])が(?=[一-鿿])")


@lru_cache(maxsize=20_000)
def _spelling(word: Word) -> str:
    is_number = "十" in word.surface and _KANJI_NUMBER.fullmatch(word.surface)
    return f"{read_number(word.surface):.0f}" if is_number else word.key.translate(_VARIANTS)


def spellings(tokens: Sequence[Token]) -> list[str]:
    """Each token folded. Unlike `fold`, this keeps 2.5 apart from 25."""
    found = [_spelling(word) for word, _, _ in tokens]
    for number in range(1, len(tokens) - 1):
        if tokens[number].word.surface == ".":
            between_digits = tokens[number - 1].surface[-1].isdigit() and tokens[number + 1].surface[0].isdigit()
            found[number] = "." if between_digits else ""
    return found


def spelled_alone(character: str) -> str:
    return fold_normal(normalize(character)).translate(_VARIANTS)


def joined(pieces: Sequence[str]) -> str:
    """緑が丘 and 緑ヶ丘 become one, at the same length."""
    text = "".join(pieces)
    return _GA_IN_A_NAME.sub("け", text) if "が" in text else text


def script(character: str) -> str:
    if character.isascii():
        return "latin" if character.isalpha() else "digit"
    return "hiragana" if character < "ァ" else "katakana" if character < "一" else "kanji"


@cache
def _groups(*files: str) -> dict[str, list[str]]:
    """For each word, those that share a line with it. They are read only when a KB is compiled."""
    groups: dict[str, list[str]] = {}
    for group in (group for file in files for group in read_rows(RESOURCES / "synonyms" / file)):
        for word in group[:1] if files == (_ASKING,) else group:
            groups.setdefault(fold(word), []).extend(group)
    return groups


def synonyms(text: str) -> list[str]:
    """Other everyday words for the same thing, and abbreviations."""
    key = fold(text)
    return [word for word in dict.fromkeys(_groups("headers.tsv", "everyday.tsv").get(key, ())) if fold(word) != key]


def ways_to_ask(header: str) -> list[str]:
    """Verbs and short phrases: 採れる for 産地."""
    return _groups(_ASKING).get(fold(header), [])[1:]
