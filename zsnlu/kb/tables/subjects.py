"""What a table's rows are, as its name, its title and its headers say."""

import re
import unicodedata

from zsnlu.kb.tables import words
from zsnlu.kb.tables.table import Table
from zsnlu.text.normal import split_identifier

_ASIDE = re.compile(r"\([^()]*\)|\[[^\]]*\]")
_LONGEST = 30


def _plain(text: str) -> str:
    text = _ASIDE.sub(" ", unicodedata.normalize("NFKC", text[:200]))
    return split_identifier(text) if text.isascii() else text.replace("_", " ")


def noun(header: str) -> str:
    """商品 of 商品名 or 商品コード, and nothing of 名称 or No."""
    return words.NOUN_ENDINGS.sub("", _plain(header).strip(" .")).strip()


def subjects(title: str) -> list[str]:
    """A title without its dates and numbers, then also without words such as 一覧. Nothing of Sheet1."""
    parts = re.findall(r"\w+", words.TITLE_NOISE.sub(" ", _plain(title)))
    whole = " ".join(part for part in parts if not words.MEANINGLESS.fullmatch(part.lower()))
    bare = " ".join(words.TITLE_ENDINGS.sub("", part) for part in whole.split()).strip()
    return [name for name in dict.fromkeys([whole, bare]) if bare and len(name) <= _LONGEST]


def row_words(table: Table, *headers: str) -> list[str]:
    """The words for the rows of a table, which these headers name or number."""
    found = [name for title in (*table.titles, *table.subjects) for name in subjects(title)]
    found += [name for name in map(noun, headers) if name and not words.MEANINGLESS.fullmatch(name.lower())]
    return list(dict.fromkeys(found))


def share_a_word(first: str, second: str) -> bool:
    """Whether one is in the other: 式場 and 推奨式場, dept and departments, category and categories."""
    if first.isascii() and second.isascii():
        ours, theirs = ([word.rstrip("s") for word in text.lower().split()] for text in (first, second))
        return any(
            a == b or (min(len(a), len(b)) > 2 and _shortens(*sorted((a, b), key=len))) for a in ours for b in theirs
        )
    first, second = words.key(first), words.key(second)
    return bool(first and second) and (first in second or second in first)


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return short[:3] == long[:3] and all(letter in letters for letter in short.rstrip("y"))
