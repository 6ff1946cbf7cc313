"""Fit the confidence of answers, on readings from rankers that had not seen the questions."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from zsnlu.answer.confidence import prior_weight
from zsnlu.answer.dialogue import answer_entries
from zsnlu.answer.solve import Solver
from zsnlu.answer.values import Meanings
from zsnlu.evaluation.metrics import match
from zsnlu.pipeline import Reading
from zsnlu.training.cases import Case


def _fit(rows: list[dict[str, float]], right: list[bool]) -> dict[str, float]:
    """Logistic regression that is drawn towards the prior weights, so a corpus with few answers keeps those."""
    names = sorted({name for row in rows for name in row})
    matrix = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    prior = np.array([prior_weight(name) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        value = (np.logaddexp(0, scores) - scores * right).sum() + ((weights - prior) ** 2).sum()
        return value, matrix.T @ (expit(scores) - right) + 2 * (weights - prior)

    return dict(zip(names, minimize(loss, prior, jac=True).x.round(4).tolist(), strict=True))


def fit_confidence(cases: Sequence[Case], readings: Sequence[Reading]) -> dict[str, float]:
    """The first round learns from every solution; the second from those that the first would choose among."""
    meanings = {index: Meanings(index) for index in {case.index for case in cases}}
    weights: dict[str, float] = {}
    for kept in (None, 2):
        rows, right = [], []
        for case, reading in zip(cases, readings, strict=True):
            if (wanted := case.example.answers) is not None:
                solutions, _ = Solver(meanings[case.index], weights).solutions(reading)
                for solution in sorted(solutions, key=lambda solution: -solution.confidence)[:kept]:
                    given = answer_entries(meanings[case.index], solution.result.answers)
                    rows.append(solution.features)
                    right.append(match([entry.to_dict() for entry in given], wanted).exact)
        weights = _fit(rows, right) if rows else {}
    return weights
