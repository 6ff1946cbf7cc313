"""From scores to probabilities, with "no entry" as one more outcome."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    """A softmax over a span's candidates and "no entry", fitted on domains that the scorer had not seen."""

    sharpness: float = 1.0
    none_bias: float = 0.0
    none_slope: float = 0.0  # "no entry" follows the best score this far

    def probabilities(self, scores: list[float]) -> tuple[list[float], float]:
        """Each candidate's, and that of no entry."""
        best = max(scores)
        masses = [math.exp(self.sharpness * (score - best)) for score in scores]
        none = math.exp(min(50.0, self.none_bias + (self.none_slope - self.sharpness) * best))
        total = sum(masses) + none
        return [mass / total for mass in masses], none / total
