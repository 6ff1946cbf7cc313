"""Fit the ranker's logistic regressions, and calibrate them on folds that they did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from zsnlu.method import Method
from zsnlu.model import COLUMNS
from zsnlu.ranker.calibration import Calibration
from zsnlu.ranker.link import Ranker, weigh
from zsnlu.ranker.shortlist import Q_PAIR, Scorer, Shortlist
from zsnlu.training.calibration import Scored, calibrate
from zsnlu.training.cases import FOLDS, Case

_INVERSE_PENALTY = 3.0
_PAIR_SCALE = 0.5  # the many sparse pair weights are held back more than the others


@dataclass(frozen=True)
class Judged:
    case: Case
    shortlist: Shortlist
    right: list[bool]


def _pair_features(shortlists: Sequence[Shortlist]) -> csr_array:
    """Each of the sentence's types with each of the predicate's, within one inventory or across two."""
    values, columns, sizes = [], [], []
    for qts, qtp in filter(None, (shortlist.types for shortlist in shortlists)):
        asked, (rows, held) = np.flatnonzero(qts), np.nonzero(qtp)
        values.append(np.outer(qtp[rows, held], qts[asked]).ravel())
        columns.append((asked * len(qts) + held[:, None]).ravel())
        sizes.append(np.bincount(rows, minlength=len(qtp)) * len(asked))
    starts = np.r_[0, np.cumsum(np.concatenate(sizes))]
    return csr_array(
        (_PAIR_SCALE * np.concatenate(values), np.concatenate(columns), starts), (len(starts) - 1, len(qts) ** 2)
    )


class _Design:
    """One role's training matrix, with only the method's columns."""

    def __init__(self, role: str, judged: Sequence[Judged], method: Method) -> None:
        self.used = np.array([
            name.split(":")[0] in method.groups and (method.relative or not name.endswith("(max)"))
            for name in COLUMNS[role]
        ])  # fmt: skip
        self.right = np.array([right for item in judged for right in item.right], bool)
        self.folds = np.array([item.case.fold for item in judged for _ in item.right], int)
        dense = np.vstack([np.zeros((0, len(self.used))), *(item.shortlist.features for item in judged)])[:, self.used]
        self.centre = dense.mean(axis=0) if len(dense) else np.zeros(dense.shape[1])
        self.matrix = dense - self.centre  # centred, the solver needs far fewer steps
        self.types = (
            len(judged[0].shortlist.types[0]) if judged and judged[0].shortlist.types and Q_PAIR in method.groups else 0
        )
        # The loss is convex, so starting from another fold's weights only saves steps.
        self.regression = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cg", tol=2e-5, warm_start=True)
        if self.types:
            pairs = _pair_features([item.shortlist for item in judged])
            self.matrix = hstack([csr_array(self.matrix), pairs], format="csr")

    def fit(self, rows: np.ndarray) -> Scorer:
        weights, pairs = np.zeros(len(self.used), np.float32), np.zeros((self.types, self.types), np.float32)
        if len(set(self.right[rows])) < 2:  # nothing to tell apart: trust or distrust the role as a whole
            return Scorer(weights, 5.0 if self.right[rows].any() else -5.0, pairs if self.types else None)
        coefficients = self.regression.fit(self.matrix[rows], self.right[rows]).coef_[0]
        dense, sparse = np.split(coefficients, [len(self.centre)])
        weights[self.used] = dense
        pairs.flat[:] = _PAIR_SCALE * sparse
        bias = self.regression.intercept_[0] - dense @ self.centre
        return Scorer(weights, float(bias), pairs if self.types else None)


def _designs(
    roles: Sequence[str], cases: Sequence[Case], shortlists: Sequence[Sequence[Shortlist]], method: Method
) -> dict[str, _Design]:
    pairs = ((case, shortlist) for case, found in zip(cases, shortlists, strict=True) for shortlist in found)
    judged = [
        Judged(case, shortlist, right) for case, shortlist in pairs if (right := case.verdicts(shortlist)) is not None
    ]
    return {role: _Design(role, [item for item in judged if item.shortlist.role == role], method) for role in roles}


def fit_ranker(
    roles: Sequence[str], cases: Sequence[Case], shortlists: Sequence[Sequence[Shortlist]], method: Method
) -> tuple[Ranker, list[Ranker]]:
    """The ranker, and for each fold one that has not seen it."""
    designs = _designs(roles, cases, shortlists, method)
    unseen = [{role: design.fit(design.folds != fold) for role, design in designs.items()} for fold in range(FOLDS)]
    spans: list[list[Scored]] = [[] for _ in range(FOLDS)]
    for case, own in zip(cases, shortlists, strict=True):
        for found, rivals in weigh(own, unseen[case.fold], case.question):
            verdicts = [case.verdicts(shortlist) for shortlist in found.shortlists]
            if all(verdicts):
                right = np.array([right for verdict in verdicts for right in verdict or ()])
                spans[case.fold].append(
                    Scored(np.array(found.scores), right, np.r_[found.best_features, rivals], case.natural)
                )

    def calibration(without: int | None) -> Calibration:
        kept = [span for fold, found in enumerate(spans) if fold != without for span in found]
        return calibrate(kept, designs[roles[0]].used, "context" in method.groups)

    scorers = {role: design.fit(design.folds >= 0) for role, design in designs.items()}
    return Ranker(scorers, calibration(None)), [Ranker(unseen[fold], calibration(fold)) for fold in range(FOLDS)]


def fit_plain_ranker(
    roles: Sequence[str], cases: Sequence[Case], shortlists: Sequence[Sequence[Shortlist]], method: Method
) -> Ranker:
    """Without calibration, which changes no ranking: enough for a method that never declines."""
    designs = _designs(roles, cases, shortlists, method)
    scorers = {role: design.fit(design.folds >= 0) for role, design in designs.items()}
    return Ranker(scorers, calibrate([], designs[roles[0]].used, use_rivals=False))
