"""Fit the confidence of answers, on readings from rankers that had not seen the questions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from zsnlu.answer.confidence import prior_weight
from zsnlu.answer.dialogue import answer_entries
from zsnlu.answer.query import Declined
from zsnlu.answer.solve import solve
from zsnlu.answer.values import Meanings
from zsnlu.evaluation.metrics import match
from zsnlu.pipeline import Reading
from zsnlu.training.cases import Case


def fit_confidence(cases: Sequence[Case], readings: Sequence[Reading]) -> dict[str, float]:
    """Logistic regression that is drawn towards the prior weights, so a corpus without answers keeps those."""
    meanings = {index: Meanings(index) for index in {case.index for case in cases}}
    rows, right = [], []
    for case, reading in zip(cases, readings, strict=True):
        if case.answers is None:
            continue
        try:
            solution = solve(reading, meanings[case.index])
        except Declined:
            continue
        given = answer_entries(meanings[case.index], solution.result.answers)
        rows.append(solution.features)
        right.append(match([entry.to_dict() for entry in given], case.answers).exact)
    if not rows:
        return {}
    names = sorted({name for row in rows for name in row})
    matrix, prior = np.array([[row.get(name, 0.0) for name in names] for row in rows]), np.array([*map(prior_weight, names)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        value = (np.logaddexp(0, scores) - scores * right).sum() + ((weights - prior) ** 2).sum()
        return value, matrix.T @ (expit(scores) - right) + 2 * (weights - prior)

    return dict(zip(names, minimize(loss, prior, jac=True).x.round(4).tolist(), strict=True))
