"""The parser's linear model. A program's score is the sum of its parts', and an absent weight counts 0."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from operator import mul

import numpy as np

Features = dict[str, float]
IN_A_GRAPH, GRAPH_SHARE = " (graph)", 0.35  # the copy of a feature that only RDF has, and its value
_KNOTS = (0.0, 0.3, 0.55, 0.8)
_ZEROS = repeat(0.0)


class Part:
    """Some features with their score. They are spelled out only for training and `--explain`."""

    __slots__ = ("features", "score")

    def __init__(self, score: float, features: Callable[[], Features]) -> None:
        self.score, self.features = score, features


@lru_cache(maxsize=2048)
def _hinges(name: str) -> list[tuple[str, float]]:
    return [(f"{name}>{knot}", knot) for knot in _KNOTS]


def graded(name: str, value: float) -> Features:
    """A value in 0..1 as hinges, so that its effect can bend."""
    return {hinge: value - knot for hinge, knot in _hinges(name) if value > knot}


def size_of(count: int) -> str:
    return str(count) if count < 3 else "few" if count < 7 else "some" if count < 20 else "many"


class Block:
    """Dense features, for scoring many columns in one product. Each group adds weights of its own to the shared."""

    def __init__(self, name: str, grades: Sequence[str], flags: Sequence[str]) -> None:
        self.name, self.grades, self.flags, self.width = name, grades, flags, len(grades) + len(flags)
        self.names = [f"{grade}>{knot}" for grade in grades for knot in _KNOTS] + list(flags)
        self._source = np.r_[np.repeat(np.arange(len(grades)), len(_KNOTS)), len(grades) + np.arange(len(flags))]
        self._knots = np.r_[np.tile(_KNOTS, len(grades)), np.zeros(len(flags))].astype(np.float32)

    def expand(self, raw: np.ndarray) -> np.ndarray:
        """The last axis holds the grades, then the flags."""
        expanded = raw.take(self._source, axis=-1)
        expanded -= self._knots
        return np.maximum(expanded, 0, out=expanded)

    @lru_cache(maxsize=256)  # noqa: B019  # blocks are constants
    def named(self, group: str) -> tuple[list[str], list[str]]:
        return [f"{self.name}: {n}" for n in self.names], [f"{self.name} {group}: {n}" for n in self.names]

    def features(self, expanded: np.ndarray, group: str) -> Features:
        filled = np.flatnonzero(expanded)
        pairs = list(zip(filled.tolist(), expanded[filled].tolist(), strict=True))
        return {names[at]: value for names in self.named(group) for at, value in pairs}


def for_a_graph(weights: Mapping[str, float]) -> dict[str, float]:
    """With each feature's second weight added to its first."""
    found = dict(weights)
    for name, weight in weights.items():
        if name.endswith(IN_A_GRAPH):
            plain = name.removesuffix(IN_A_GRAPH)
            found[plain] = found.get(plain, 0.0) + GRAPH_SHARE * weight
    return found


class Weights:
    def __init__(self, by_name: Mapping[str, float]) -> None:
        self.by_name = by_name
        self.flags = lru_cache(8192)(self._flags)
        self.vector = lru_cache(256)(self._vector)

    def part(self, features: Features) -> Part:
        return Part(sum(map(mul, map(self.by_name.get, features, _ZEROS), features.values())), features.copy)

    def _flags(self, *names: str) -> Part:
        return self.part(dict.fromkeys(names, 1.0))

    def _vector(self, block: Block, group: str) -> np.ndarray:
        return np.array([[self.by_name.get(n, 0.0) for n in names] for names in block.named(group)], np.float32).sum(0)
