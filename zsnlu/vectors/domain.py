"""Similarity under a domain's own word2vec. Where that lacks the words, the untuned general table stands in."""

from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path

import numpy as np

from zsnlu.text.tokens import Word, words_of
from zsnlu.vectors.encoder import plain_vector
from zsnlu.vectors.table import WordTable, unit

Pair = tuple[np.ndarray, np.ndarray | None]  # under the general table, and under the domain's


class DomainVectors:
    def __init__(self, general: WordTable, domain: WordTable | None = None) -> None:
        self._domain = domain
        self._zero = np.zeros(general.dimensions, np.float32)
        self._plain = lru_cache(8192)(lambda word: plain_vector(general, word))
        self.text = lru_cache(4096)(lambda text: self._words(words_of(text)))
        self.words = lru_cache(2048)(self._words)

    @classmethod
    def load(cls, general: WordTable, path: str | PathLike[str] | None) -> "DomainVectors":
        if path is None:
            return cls(general)
        from zsnlu.vectors.word2vec import read_word2vec

        return cls(general, read_word2vec(Path(path)))

    def _words(self, words: Sequence[Word]) -> Pair:
        table = self._domain
        known = [table.vector(word.base) for word in words if word.content and word.base in table] if table else []
        return unit(sum(map(self._plain, words), self._zero)), unit(np.sum(known, 0)) if known else None

    def similarity(self, vectors: Pair, text: str) -> float:
        (general, domain), (text_general, text_domain) = vectors, self.text(text)
        return float(general.dot(text_general) if domain is None or text_domain is None else domain.dot(text_domain))
