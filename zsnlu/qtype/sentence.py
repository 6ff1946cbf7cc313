"""QTS: the type of answer that a sentence asks for, by logistic regression."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from zsnlu.qtype.inventory import Inventories
from zsnlu.text.tokens import Word
from zsnlu.vectors.encoder import pair_key

VECTOR_SCALE = 4.0  # sets a unit vector on a par with the word counts


def sentence_features(words: Sequence[Word]) -> set[str]:
    last = [word for word in words if word.content][-1:]
    pairs = (pair_key(*pair) for pair in pairwise(words))
    return {"", *(word.lemma for word in words), *pairs, *(f"${word.lemma}" for word in last)}


class SentenceTypes:
    def __init__(self, inventories: Inventories, features: list[str], weights: np.ndarray) -> None:
        """`weights` has a row for each feature, then one for each dimension of the sentence's vector."""
        self.inventories, self.features, self.weights = inventories, features, weights
        self._row_of = dict(zip(features, range(len(features)), strict=True))
        self._by_vector = VECTOR_SCALE * weights[len(features) :]

    def probabilities(self, words: Sequence[Word], vector: np.ndarray) -> np.ndarray:
        rows = sorted(self._row_of[name] for name in self._row_of.keys() & sentence_features(words))
        scores = np.add.reduce(self.weights.take(rows, axis=0)) + vector.dot(self._by_vector)
        return self.inventories.normalised(np.exp(np.maximum(scores - scores[scores.argmax()], -50)))
