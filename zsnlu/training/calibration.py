"""Fit the step from scores to probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from zsnlu.ranker.calibration import RIVALS, Calibration

_PENALTY = 1.0
_PRIOR = np.array([1.0, 0.0, -1.0])  # sharpness, bias, slope: the scores taken as they are, as log-odds


class Scored(NamedTuple):
    scores: np.ndarray
    right: np.ndarray
    best_features: np.ndarray  # and then the rivals
    natural: bool


def calibrate(spans: Sequence[Scored], used_features: np.ndarray, use_rivals: bool) -> Calibration:
    """Maximise the probability of each span's right outcome."""
    used = np.r_[used_features, [use_rivals] * len(RIVALS)]
    weights = np.zeros(len(used), np.float32)
    if not spans:
        return Calibration(1.0, 0.0, -1.0, weights[: -len(RIVALS)], [0.0] * len(RIVALS))
    sizes = [len(span.scores) for span in spans]
    starts = np.cumsum([0, *sizes])[:-1]
    scores, right = np.concatenate([span.scores for span in spans]), np.concatenate([span.right for span in spans])
    best = np.maximum.reduceat(scores.astype(float), starts)
    below_best, none_right = scores - best.repeat(sizes), ~np.logical_or.reduceat(right, starts)
    features = np.array([span.best_features[used] for span in spans])
    centre = features.mean(axis=0)
    design = np.c_[np.ones(len(spans)), best, features - centre]
    prior = np.r_[_PRIOR, np.zeros(len(centre))]

    def loss(parameters: np.ndarray, counted: np.ndarray) -> tuple[float, np.ndarray]:
        masses, none = np.exp(parameters[0] * below_best), np.exp(np.clip(design @ parameters[1:], -200, 200))
        total, won = np.add.reduceat(masses, starts) + none, np.add.reduceat(masses * right, starts) + none * none_right
        by_sharpness = (masses * below_best) @ ((counted / total).repeat(sizes) - right * (counted / won).repeat(sizes))
        gradient = np.r_[by_sharpness, (counted * (none / total - none_right)) @ design]
        drift = parameters - prior
        return counted @ np.log(total / won) + _PENALTY * drift @ drift, gradient + 2 * _PENALTY * drift

    bounds = [(0.1, 4.0)] + [(-20.0, 20.0)] * (len(prior) - 1)
    fitted = minimize(loss, prior, (np.ones(len(spans)),), jac=True, bounds=bounds).x
    # Derived cases show what "no entry" looks like; only the natural ones say how common it is.
    bounds[2:] = zip(fitted[2:], fitted[2:], strict=True)
    natural = np.array([span.natural for span in spans], float)
    sharpness, bias, slope, *found = minimize(loss, fitted, (natural,), jac=True, bounds=bounds).x
    weights[used] = found
    return Calibration(
        float(sharpness),
        float(bias - found @ centre),
        float(slope),
        weights[: -len(RIVALS)],
        weights[-len(RIVALS) :].tolist(),
    )
