"""The candidates for one span, and the linear model that weighs them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zsnlu.text.question import Range

Q_PAIR = "q-pair"


class Slate(NamedTuple):
    span: Range
    role: str
    entries: list[int]  # terms, or for pred the numbers of predicates
    features: np.ndarray  # a row for each entry: its features in 0..1, then each one's maximum over the rows
    types: tuple[np.ndarray, np.ndarray] | None = None  # for q-pair: the QTS, and each entry's QTP


def log_chance(chance: float) -> float:
    """Spreads out small probabilities, still within 0..1."""
    return 1 + math.log10(chance + 1e-4) / 4


def with_maxima(features: np.ndarray) -> np.ndarray:
    width = features.shape[1]
    both = np.empty((len(features), 2 * width), np.float32)
    np.minimum(np.maximum(features, 0), 1, out=both[:, :width])
    both[:, width:] = both[:, :width].max(axis=0)
    return both


def column_names(features: tuple[str, ...]) -> list[str]:
    """Each is `group: feature`."""
    return [*features, *(f"{name} (max)" for name in features)]


@dataclass(frozen=True)
class Scorer:
    weights: np.ndarray
    bias: float
    pairs: np.ndarray | None = None  # QTS x QTP

    def _paired(self, slate: Slate) -> np.ndarray | float:
        return 0.0 if self.pairs is None or slate.types is None else slate.types[1] @ (slate.types[0] @ self.pairs)

    def scores(self, slate: Slate) -> np.ndarray:
        """Each entry's log-odds."""
        return slate.features @ self.weights + self._paired(slate) + self.bias

    def contributions(self, slate: Slate, row: int, names: list[str]) -> dict[str, float]:
        """The terms of one entry's score, largest first."""
        terms = dict(zip(names, (slate.features[row] * self.weights).tolist(), strict=True))
        terms |= {Q_PAIR: float((self._paired(slate) + np.zeros(len(slate.entries)))[row]), "bias": self.bias}
        return {name: term for name, term in sorted(terms.items(), key=lambda item: -abs(item[1])) if term}
