"""From scores to probabilities, with "no entry" as one more outcome."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """A softmax over a span's candidates and "no entry", fitted on domains that the scorer had not seen.

    The score of "no entry" is linear in the best candidate's score and features.
    """

    sharpness: float
    none_bias: float
    none_slope: float
    none_weights: np.ndarray

    def probabilities(self, scores: list[float], best_features: np.ndarray) -> tuple[list[float], float]:
        """Each candidate's, and that of no entry."""
        best = max(scores)
        masses = [math.exp(self.sharpness * (score - best)) for score in scores]
        none = math.exp(min(50.0, self.none_bias + self.none_slope * best + float(best_features @ self.none_weights)))
        total = sum(masses) + none
        return [mass / total for mass in masses], none / total
