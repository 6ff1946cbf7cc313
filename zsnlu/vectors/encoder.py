"""A text's vector: the weighted sum of its words' vectors, plus what tuning learned of its words and word pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from zsnlu.paths import DEFAULT_MODEL
from zsnlu.text.tokens import Word, words_of
from zsnlu.vectors.table import WordTable, unit

BUNDLED_TUNING = DEFAULT_MODEL / "tuning.npz"
FUNCTION_WORD_WEIGHT = 0.15
OFFSET_LEVELS = 7  # on each side of zero, so that a byte holds two


def part_keys(word: Word) -> list[str]:
    """A word's kanji carry what was learned over to words that tuning never saw."""
    return [f"#{character}" for character in word.lemma if "一" <= character <= "鿿"]


def pair_key(first: Word, second: Word) -> str:
    return f"{first.lemma} {second.lemma}"


def plain_vector(table: WordTable, word: Word) -> np.ndarray:
    known = next((form for form in (word.base, word.lemma, word.surface) if form in table), word.base)
    weight = 1.0 if word.content else FUNCTION_WORD_WEIGHT if word.key else 0.0
    return np.float32(weight) * table.vector(known)


@dataclass(frozen=True)
class Tuning:
    keys: list[str]
    weights: np.ndarray  # for each key of a word: a factor on its vector
    offsets: np.ndarray  # for each key: a vector to add, in whole steps
    scales: np.ndarray  # for each key: the size of one step of its offset
    matrix: np.ndarray  # one linear map for all words

    def save(self, path: Path) -> None:
        keys = np.frombuffer("\n".join(self.keys).encode(), np.uint8)
        high, low = np.resize(self.offsets + OFFSET_LEVELS, (2, (self.offsets.size + 1) // 2)).astype(np.uint8)
        np.savez(path, keys=keys, weights=self.weights, offsets=high << 4 | low, scales=self.scales, matrix=self.matrix)

    @classmethod
    def load(cls, path: Path) -> "Tuning":
        with np.load(path) as file:
            keys, packed, matrix = file["keys"].tobytes().decode().split("\n"), file["offsets"], file["matrix"]
            offsets = np.concatenate((packed >> 4, packed & 15)).view(np.int8)[: len(keys) * len(matrix)]
            offsets -= OFFSET_LEVELS
            return cls(keys, file["weights"], offsets.reshape(len(keys), -1), file["scales"], matrix)

    @classmethod
    def none(cls, dimensions: int) -> "Tuning":
        one, matrix = np.ones(1, np.float32), np.eye(dimensions, dtype=np.float32)
        return cls([""], one, np.zeros((1, dimensions), np.int8), one, matrix)


class Encoder:
    def __init__(self, table: WordTable, tuning: Tuning | None = None) -> None:
        self.table, self.dimensions = table, table.dimensions
        self.tuning = tuning or Tuning.none(table.dimensions)
        self._row_of = dict(zip(self.tuning.keys, range(len(self.tuning.keys)), strict=True))
        self._zero = np.zeros(self.dimensions, np.float32)
        self.word = lru_cache(8192)(self._word)
        self._pair_offset = lru_cache(8192)(self._pair)
        self.text = lru_cache(4096)(self._text)

    def _offset(self, key: str) -> np.ndarray:
        row = self._row_of.get(key)
        return self._zero if row is None else self.tuning.offsets[row] * self.tuning.scales[row]

    def _word(self, word: Word) -> np.ndarray:
        if not word.key:
            return self._zero
        row = self._row_of.get(word.lemma)
        vector = plain_vector(self.table, word) @ self.tuning.matrix
        if row is not None:
            vector *= self.tuning.weights[row]
        return sum(map(self._offset, [word.lemma, *part_keys(word)]), vector)

    def _pair(self, first: Word, second: Word) -> np.ndarray | None:
        return self._offset(key) if (key := pair_key(first, second)) in self._row_of else None

    def words(self, words: Sequence[Word]) -> np.ndarray:
        """The unit vector of a run of words."""
        pairs = [offset for offset in map(self._pair_offset, words, words[1:]) if offset is not None]
        return unit(sum(pairs, sum(map(self.word, words), self._zero)))

    def _text(self, text: str) -> np.ndarray:
        return self.words(words_of(text))

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self.text(text) for text in texts], np.float32).reshape(-1, self.dimensions)
