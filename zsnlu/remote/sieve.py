"""A regular expression that lets the server pass over cells which cannot hold some words, however they are spelled."""

import unicodedata
from functools import cache

from zsnlu.kb.patterns import string
from zsnlu.text.spelling import spelled_alone

_LETTERS = 8
_MERGED = "けぶじず"  # these also stand for が, ヴ, ヂ and ヅ, which half-width kana write in two pieces


def _base(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]


@cache
def _variants() -> dict[str, str]:
    """For each letter of a spelling, without its voicing mark, the characters that may have been written for it."""
    found: dict[str, str] = {}
    for character in map(chr, (*range(0xAC00), *range(0xF900, 0xFFF0), 0x20BB7)):
        if len(spelled := spelled_alone(character)) == 1 and character.isalnum():
            found[_base(spelled)] = found.get(_base(spelled), "") + character
    return found


def sieve(variable: str, spelling: str) -> str:
    """Alternatives and generous gaps, so that it also holds on a server that matches bytes."""
    letters = [_base(letter) for letter in spelling if letter not in _MERGED and _base(letter) in _variants()]
    pattern = ".{0,24}".join(f"({'|'.join(_variants()[letter])})" for letter in letters[:_LETTERS])
    return f'FILTER(!isLiteral({variable}) || REGEX(STR({variable}), {string(pattern)}, "s"))' if letters else ""
