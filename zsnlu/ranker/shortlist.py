"""The candidates for one span, and the linear model that weighs them."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from zsnlu.text.question import TokenRange

Q_PAIR = "q-pair"


class Shortlist(NamedTuple):
    span: TokenRange
    role: str
    entries: list[int]  # terms, or for pred the numbers of predicates
    features: np.ndarray  # a row for each entry: its features in 0..1, then each one's maximum over the rows
    types: tuple[np.ndarray, np.ndarray] | None = None  # for q-pair: the QTS, and each entry's QTP


def log_chance(chance: float) -> float:
    """Spreads out small probabilities, still within 0..1."""
    return 1 + math.log10(chance + 1e-4) / 4


def with_maxima(rows: Sequence[Sequence[float]], factors: np.ndarray | None = None) -> np.ndarray:
    """`factors` holds two rows of column numbers, whose products are added as further features."""
    width = len(rows[0])
    packed = struct.pack(f"{len(rows) * width}f", *chain.from_iterable(rows))  # np.array is slow on mixed types
    features = np.minimum(np.maximum(np.frombuffer(packed, np.float32).reshape(-1, width), 0), 1)
    if factors is not None:
        features = np.concatenate((features, np.multiply.reduce(features.take(factors, axis=1), axis=1)), axis=1)
    return np.concatenate((features, np.maximum.reduce(features, keepdims=True).repeat(len(rows), axis=0)), axis=1)


def column_names(features: tuple[str, ...]) -> list[str]:
    """Each is `group: feature`."""
    return [*features, *(f"{name} (max)" for name in features)]


@dataclass(frozen=True)
class Scorer:
    weights: np.ndarray
    bias: float
    pairs: np.ndarray | None = None  # QTS x QTP

    def _paired(self, shortlist: Shortlist) -> np.ndarray | float:
        return (
            0.0
            if self.pairs is None or shortlist.types is None
            else shortlist.types[1].dot(shortlist.types[0].dot(self.pairs))
        )

    def scores(self, shortlist: Shortlist) -> np.ndarray:
        """Each entry's log-odds."""
        return shortlist.features.dot(self.weights) + (self._paired(shortlist) + self.bias)

    def contributions(self, shortlist: Shortlist, row: int, names: list[str]) -> dict[str, float]:
        """The terms of one entry's score, largest first."""
        terms = dict(zip(names, (shortlist.features[row] * self.weights).tolist(), strict=True))
        terms |= {Q_PAIR: float((self._paired(shortlist) + np.zeros(len(shortlist.entries)))[row]), "bias": self.bias}
        return {name: term for name, term in sorted(terms.items(), key=lambda item: -abs(item[1])) if term}
