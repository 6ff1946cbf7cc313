"""From scores to probabilities, with "no entry" as one more outcome."""

import math
from dataclasses import dataclass

import numpy as np

from zsnlu.ranker.tagged import contains, overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import Question, TokenRange

RIVALS = (
    "overlapping",
    "before in the phrase",
    "after in the phrase",
    "before elsewhere",
    "after elsewhere",
    "around, with another entry",
    "beside, with the same entry",
)


def rivalry(span: TokenRange, best: dict[TokenRange, tuple[float, int]], question: Question) -> list[float]:
    """How strong the question's other spans are, by where they stand. In 何県の会社, 何県 leaves little to 会社."""
    strengths = [0.0] * len(RIVALS)
    for other, (score, entry) in best.items():
        if other == span:
            continue
        if overlaps(span, other):
            place = 5 if contains(other, span) and entry != best[span][1] else 0
        elif entry == best[span][1]:
            place = 6
        else:
            first, second = sorted((span, other))
            between = question.normal[question.tokens[first[1] - 1].end : question.tokens[second[0]].start]
            place = 1 + (other > span) + 2 * (len(between) > 6 or bool(pattern("joining").search(between)))
        strengths[place] = max(strengths[place], 1 / (1 + math.exp(-max(score, -30))))
    return strengths


@dataclass(frozen=True)
class Calibration:
    """A softmax over a span's candidates and "no entry", fitted on domains that the scorer had not seen.

    The score of "no entry" is linear in the best candidate's score and features, and in the span's rivals.
    """

    sharpness: float
    none_bias: float
    none_slope: float
    none_weights: np.ndarray
    rival_weights: list[float]

    def probabilities(
        self, scores: list[float], features: np.ndarray, rivals: list[float]
    ) -> tuple[list[float], float]:
        """Each candidate's, and that of no entry."""
        best = max(scores)
        masses = [math.exp(self.sharpness * (score - best)) for score in scores]
        score = self.none_bias + self.none_slope * best + float(features.dot(self.none_weights))
        none = math.exp(min(50.0, score + sum(map(float.__mul__, self.rival_weights, rivals))))
        total = sum(masses) + none
        return [mass / total for mass in masses], none / total
