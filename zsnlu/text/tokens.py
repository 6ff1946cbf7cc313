"""Tokens from fugashi with unidic-lite."""

import shlex
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import fugashi
import unidic_lite

from zsnlu.text.normal import fold_normal, normalize, normalize_with_offsets

_FUNCTION_WORDS = {"助詞", "助動詞", "補助記号", "空白", "感動詞", "接続詞"}
_NOUNS = {"名詞", "接頭辞", "接尾辞", "記号"}
_LONGEST_TEXT = 20_000  # MeCab crashes the process on very long input
_per_thread = threading.local()


@dataclass(frozen=True, eq=False, slots=True)
class Word:
    """What the dictionary says of a token, wherever it stands. Compared by identity, which makes a quick cache key."""

    surface: str
    base: str  # dictionary form as spelled here
    lemma: str  # dictionary form in its standard spelling; 0 for any number
    pos: str
    detail: str  # finer part of speech
    key: str  # folded surface
    reading: str  # folded kana
    content: bool
    noun: bool

    @property
    def numeral(self) -> bool:
        return self.surface[0].isdigit() or ("数詞" in self.detail and "助数詞" not in self.detail)


class Token(NamedTuple):
    word: Word
    start: int
    end: int

    @property
    def surface(self) -> str:
        return self.word.surface

    @property
    def pos(self) -> str:
        return self.word.pos


def _tagger() -> fugashi.GenericTagger:
    if not hasattr(_per_thread, "tagger"):
        # Naming the dictionary keeps an installed but empty `unidic` from shadowing it.
        folder = Path(unidic_lite.DICDIR)
        options = ["-r", str(folder / "mecabrc"), "-d", str(folder), "--output-format-type=", "--eos-format="]
        options += [rf"--{kind}-format=%m\t%H\n" for kind in ("node", "unk")]
        _per_thread.tagger = fugashi.GenericTagger(shlex.join(options))
    return _per_thread.tagger


def _words(normal: str) -> list[Word]:
    """From MeCab's printed lines, as fugashi's nodes keep every surface that they ever met."""
    return [_word(line) for line in _tagger().parse(normal[:_LONGEST_TEXT]).split("\n") if "\t" in line]


@lru_cache(maxsize=20_000)
def _word(line: str) -> Word:
    surface, features = line.split("\t")
    fields = features.split(",")  # no field up to the reading holds a comma, but in punctuation
    key = fold_normal(surface)
    known = len(fields) > 17 and not surface.isascii()
    lemma, base, reading = (fields[7].split("-")[0], fields[10], fields[17]) if known else (surface,) * 3
    content = bool(key) and (fields[0] not in _FUNCTION_WORDS or surface.isascii())
    noun = content and (fields[0] in _NOUNS or surface.isascii())
    detail = "-".join(field for field in fields[:3] if field != "*")
    lemma = "0" if surface.isdigit() else lemma or surface
    return Word(surface, base or surface, lemma, fields[0], detail, key, fold_normal(reading) or key, content, noun)


def tokenize_normal(normal: str) -> list[Token]:
    """Tokens of a text that is already in normal form."""
    tokens, position = [], 0
    for word in _words(normal):
        start = normal.index(word.surface, position)
        position = start + len(word.surface)
        tokens.append(Token(word, start, position))
    return tokens


def tokenize(text: str) -> list[Token]:
    """Tokens of the normal form, with offsets into the text as typed."""
    normal, starts, ends = normalize_with_offsets(text)
    return [Token(word, starts[start], ends[end - 1]) for word, start, end in tokenize_normal(normal)]


def words_of(text: str) -> list[Word]:
    return _words(normalize(text))
