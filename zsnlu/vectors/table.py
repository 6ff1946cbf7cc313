"""A static table of word vectors."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from zsnlu.paths import RESOURCES

BUNDLED_TABLE = RESOURCES / "vectors"
_LONGEST_PART = 12
_RARE_RANK = 80_000


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale along the last axis to length one; zero stays zero."""
    if vectors.ndim == 1:
        return vectors * (1 / (math.sqrt(vectors.dot(vectors)) + 1e-9))
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


class WordTable:
    """Directions of words, one byte a dimension."""

    def __init__(self, words: Sequence[str], rows: np.ndarray) -> None:
        self.words = words
        self.rows = rows
        self.dimensions: int = rows.shape[1]
        self._row_of = dict(zip(words, range(len(words)), strict=True))

    @classmethod
    def from_vectors(cls, words: Sequence[str], vectors: np.ndarray) -> "WordTable":
        scaled = 127 * vectors / (np.abs(vectors).max(axis=1, keepdims=True) + 1e-9)
        return cls(words, scaled.round().astype(np.int8))

    @classmethod
    def load(cls, folder: Path) -> "WordTable":
        words = (folder / "words.txt").read_bytes().decode().split("\n")
        return cls(words, np.asarray(np.load(folder / "table.npy", mmap_mode="r")))

    @staticmethod
    @cache
    def bundled() -> "WordTable":
        return WordTable.load(BUNDLED_TABLE)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / "words.txt").write_bytes("\n".join(self.words).encode())
        np.save(folder / "table.npy", self.rows)

    def __contains__(self, word: str) -> bool:
        return word in self._row_of

    def rarity(self, word: str) -> float:
        """From 0 for the commonest word to 1 for one outside the table, which lists common words first."""
        return min(1.0, math.log1p(self._row_of.get(word, _RARE_RANK)) / math.log(_RARE_RANK))

    def vector(self, word: str) -> np.ndarray:
        """The unit vector of a word. One outside the table is the sum of its longest known parts."""
        if word in self._row_of:
            return unit(self.rows[self._row_of[word]].astype(np.float32))
        total, start = np.zeros(self.dimensions, np.float32), 0
        while start < len(word):
            ends = range(min(len(word), start + _LONGEST_PART), start, -1)
            part = next((word[start:end] for end in ends if word[start:end] in self._row_of), "")
            if part:
                total += len(part) * self.vector(part)
            start += len(part) or 1
        return unit(total)
