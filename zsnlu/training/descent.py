"""AdaGrad on the marginal likelihood of the right answers. Dropout keeps it from leaning on one KB's words."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.sparse import block_diag, csr_array, vstack

from zsnlu.parser.outcomes import LATE
from zsnlu.training.lessons import Choices

_EPOCHS, _COURSES_A_STEP, _CAUTION, _AVERAGING, _SMALLEST = 16, 6, 25.0, 0.003, 0.015
_DENSE_DROPOUT, _SPARSE_DROPOUT = 0.05, 0.35
_SEARCH_SHARE = 0.3  # the search cannot go by the late features, so the others must also rank well alone


class _Batch(NamedTuple):
    parts: csr_array
    candidates: csr_array
    right: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        starts = np.cumsum(self.sizes) - self.sizes
        masses = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(self.sizes))
        return masses / np.add.reduceat(masses, starts).repeat(self.sizes)

    def slope(self, of_parts: np.ndarray) -> np.ndarray:
        """Of the loss, by each part's score."""
        scores = self.candidates @ of_parts
        errors = self.softmax(scores) - self.softmax(np.where(self.right, scores, -1e9))
        return self.candidates.T @ (errors * self.weights.repeat(self.sizes)).astype(np.float32)


def _renumbered(found: Choices, numbers: Mapping[str, int]) -> csr_array:
    new = np.array([numbers.get(name, -1) for name in found.features], np.int32)[found.parts.indices]
    shape = found.parts.shape[0], len(numbers)
    matrix = csr_array((found.parts.data * (new >= 0), np.maximum(new, 0), found.parts.indptr.copy()), shape)
    matrix.eliminate_zeros()
    return matrix


def _batches(found: Sequence[Choices], names: Sequence[str], unreached: float) -> Iterator[_Batch]:
    numbers, order = {name: n for n, name in enumerate(names)}, np.random.default_rng(0).permutation(len(found))
    for start in range(0, len(found), _COURSES_A_STEP):
        group = [found[number] for number in order[start : start + _COURSES_A_STEP]]
        yield _Batch(
            vstack([_renumbered(each, numbers) for each in group], "csr"),
            block_diag([each.candidates for each in group], "csr"),
            np.concatenate([each.right for each in group]),
            np.concatenate([each.sizes for each in group]),
            np.concatenate([each.weights * np.where(each.found, 1, unreached) for each in group]),
        )


def optimise(
    found: Sequence[Choices],
    names: Sequence[str],
    start: Mapping[str, float] | None = None,
    unreached: float = 0.1,
    rate: float = 0.3,
    fixed: Container[str] = (),
) -> dict[str, float]:
    """`unreached` is the weight of lessons with no right program, which teach declining. `fixed` do not move."""
    batches, random = list(_batches(found, names, unreached)), np.random.default_rng(0)
    dense = [">0" in name or name.startswith(("read:", "read noun:", "fit")) for name in names]
    kept = 1 - np.where(dense, _DENSE_DROPOUT, _SPARSE_DROPOUT).astype(np.float32)
    late = np.array([name.startswith(LATE) for name in names], np.float32)
    early = [abs(batch.parts) @ late == 0 for batch in batches]
    vector = np.array([(start or {}).get(name, 0.0) for name in names], np.float32)
    average, squares = vector.copy(), np.array([np.inf if name in fixed else _CAUTION for name in names], np.float32)
    for step, number in enumerate(np.concatenate([random.permutation(len(batches)) for _ in range(_EPOCHS)]), 1):
        batch = batches[number]
        parts, chances = batch.parts.copy(), kept[batch.parts.indices]
        parts.data *= (random.random(parts.nnz, np.float32) < chances) / chances
        scores = parts @ vector
        slope = parts.T @ (batch.slope(scores) + _SEARCH_SHARE * early[number] * batch.slope(scores * early[number]))
        squares += slope**2
        vector -= rate * slope / np.sqrt(squares)
        average += max(_AVERAGING, 2 / (step + 1)) * (vector - average)
    return {name: round(x, 3) for name, x in zip(names, average.tolist(), strict=True) if abs(x) >= _SMALLEST}


def best_factor(found: Sequence[Choices], weights: Mapping[str, float]) -> float:
    """The factor on all weights that makes the right answers likeliest."""
    vector = np.array(list(weights.values()), np.float32)
    scored = [(b, (b.candidates @ (b.parts @ vector)).astype(float)) for b in _batches(found, list(weights), 1.0)]

    def loss(factor: float) -> float:
        chances = (
            (b, np.add.reduceat(b.softmax(factor * s) * b.right, np.cumsum(b.sizes) - b.sizes)) for b, s in scored
        )
        return -sum(batch.weights @ np.log(chance + 1e-3) for batch, chance in chances)

    return float(minimize_scalar(loss, bounds=(0.5, 1.5)).x)
