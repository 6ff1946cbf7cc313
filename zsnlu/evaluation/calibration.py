"""Whether a confidence of 0.8 is right eight times in ten."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Bin:
    low: float
    high: float  # exclusive, except for 1
    count: int
    confidence: float  # the mean
    accuracy: float


def reliability(pairs: Iterable[tuple[float, bool]], bins: int = 10) -> list[Bin]:
    """Group (confidence, right) in bins of equal width. Empty bins are left out."""
    if bins < 1:
        raise ValueError(f"there are {bins} bins. Give at least one.")
    groups: dict[int, list[tuple[float, bool]]] = {}
    for confidence, right in pairs:
        if not 0 <= confidence <= 1:
            raise ValueError(f"a confidence is {confidence}. Give probabilities between 0 and 1.")
        groups.setdefault(min(int(confidence * bins), bins - 1), []).append((confidence, right))
    return [
        Bin(number / bins, (number + 1) / bins, len(group), *map(fmean, zip(*group, strict=True)))
        for number, group in sorted(groups.items())
    ]


def expected_calibration_error(pairs: Iterable[tuple[float, bool]], bins: int = 10) -> float:
    """The gap between confidence and accuracy, from 0 to 1, averaged over bins by their size."""
    found = reliability(pairs, bins)
    if not found:
        raise ValueError("there is nothing to measure. Give at least one (confidence, right) pair.")
    return fmean([abs(each.confidence - each.accuracy) for each in found], [each.count for each in found])
