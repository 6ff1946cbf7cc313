"""Fit the parser's weights to the marginal likelihood of the right answers, searching anew in each round."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import block_diag, csr_array, vstack

from zsnlu.parser.outcomes import LATE
from zsnlu.training.courses import MANY_KBS, Course
from zsnlu.training.lessons import Choices, choices
from zsnlu.training.workers import on_all_cores

Weights = Mapping[str, float]
# Enough for the first search to find right programs: words should be read, and by headers that they are like.
FIRST_GUESS = {
    "unread asked noun": -2.0, "unread asked numeral": -2.0, "unread asked cue negation": -2.0,
    "read: constant": -3.0, "read: wording>0.0": 2.0, "read: link>0.0": 2.0, "read: word": 1.0,
    "table: constant": -3.0, "table: name>0.0": 3.0, "fit: best link>0.0": 1.0, "fit: centre>0.0": 1.0,
    "asked also tested True  True": -2.0, "condition 0": -0.5, "condition 1": -1.0, "condition 2": -1.0,
    "condition 3": -1.0, "name linked>0.0": 1.0, "value linked>0.0": 1.0, "several": -2.0, "faq: constant": -3.0,
}  # fmt: skip
_LEAST_KBS = 3  # a feature seen on fewer is a domain's word
_PENALTY, _OWN_PENALTY, _STEPS, _SMALLEST = 1.0, 4.0, 150, 0.004


def search(courses: Sequence[Course], weights: Weights) -> list[Choices]:
    return on_all_cores(lambda course: choices(course, weights), courses, "searching programs", len(courses) > MANY_KBS)


def _renumbered(found: Choices, numbers: dict[str, int]) -> csr_array:
    new = np.array([numbers.get(name, -1) for name in found.features], np.int32)[found.parts.indices]
    matrix = csr_array(
        (found.parts.data * (new >= 0), np.maximum(new, 0), found.parts.indptr.copy()),
        (found.parts.shape[0], len(numbers)),
    )
    matrix.eliminate_zeros()
    return matrix


def optimise(
    found: Sequence[Choices], start: Weights, prior: Weights, unreached: float, penalty: float = _PENALTY, search_share: float = 0.3
) -> dict[str, float]:
    """`unreached` is the weight of lessons with no right program, which teach declining."""
    kbs = Counter(name for name, _ in {(name, each.course) for each in found for name in each.features})
    names = sorted({*prior, *(name for name, count in kbs.items() if count >= _LEAST_KBS)})
    numbers = {name: number for number, name in enumerate(names)}
    parts = vstack([_renumbered(each, numbers) for each in found], "csr")
    candidates = block_diag([each.candidates for each in found], "csr")
    right, sizes = (np.concatenate([getattr(each, field) for each in found]) for field in ("right", "sizes"))
    weights = np.concatenate([each.weights * np.where(each.found, 1, unreached) for each in found])
    starts, centre = np.cumsum(sizes) - sizes, np.array([prior.get(name, 0.0) for name in names])
    # The search goes by the other parts alone, so these must also rank well by themselves.
    early = (abs(parts) @ np.array([name.startswith(LATE) for name in names], np.float32) == 0).astype(np.float32)
    # Steps are taken in units that suit how often each feature occurs.
    scale = 1 / np.sqrt(penalty + 0.01 * np.bincount(parts.indices, parts.data**2, len(names)))

    def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tops = np.maximum.reduceat(scores, starts)
        masses = np.exp(scores - tops.repeat(sizes))
        totals = np.add.reduceat(masses, starts)
        return masses / totals.repeat(sizes), tops + np.log(totals)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        vector = scaled * scale
        value, slope = penalty * (vector - centre) @ (vector - centre) / 2, penalty * (vector - centre)
        of_parts, errors = parts @ vector.astype(np.float32), np.zeros(parts.shape[0], np.float32)
        for counted, share in ((np.ones_like(early), 1.0), (early, search_share)):
            scores = (candidates @ (of_parts * counted)).astype(float)
            (chances, of_all), (wanted, of_right) = softmax(scores), softmax(np.where(right, scores, -1e9))
            errors += counted * (candidates.T @ (share * (chances - wanted) * weights.repeat(sizes)).astype(np.float32))
            value += share * weights @ (of_all - of_right)
        return value, (slope + parts.T @ errors) * scale

    first = np.array([start.get(name, 0.0) for name in names]) / scale
    fitted = minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "ftol": 1e-5}).x * scale
    return {
        name: round(weight, 3) for name, weight in zip(names, fitted.tolist(), strict=True) if abs(weight) >= _SMALLEST
    }


def fit_parser(courses: Sequence[Course]) -> dict[str, float]:
    """From nothing. The early rounds only have to find the programs, so a part of the courses will do."""
    weights: Weights = FIRST_GUESS
    for every, unreached in ((8, 0.0), (4, 0.0), (1, 0.3), (1, 1.0)):
        weights = optimise(search(courses[::every], weights), weights, {}, unreached)
    return dict(weights)


def adapt_parser(courses: Sequence[Course], bundled: Weights) -> dict[str, float]:
    """A small corpus only nudges the bundled weights."""
    return optimise(search(courses, bundled), bundled, bundled, 1.0, _OWN_PENALTY) if courses else dict(bundled)
