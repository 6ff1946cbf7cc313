"""What the threshold trades: the share of questions answered against the share of answers that are right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from zsnlu.evaluation.metrics import Outcome


@dataclass(frozen=True)
class Point:
    threshold: float
    coverage: float  # in percent, like the precision
    precision: float


def confidences(outcomes: Iterable[Outcome]) -> list[tuple[float, bool]]:
    """(confidence, right) for each answer that was given and can be judged."""
    return [(o.result["confidence"], o.verdicts["answer"]) for o in outcomes if o.answered and "answer" in o.verdicts]


def sweep(unfiltered: Sequence[Outcome]) -> list[Point]:
    """A point for each confidence in a run at threshold 0, the highest first."""
    questions = sum("answer" in outcome.verdicts for outcome in unfiltered)
    points, answered, right = [], 0, 0
    for threshold, tied in groupby(sorted(confidences(unfiltered), reverse=True), itemgetter(0)):
        verdicts = [verdict for _, verdict in tied]
        answered, right = answered + len(verdicts), right + sum(verdicts)
        points.append(Point(threshold, 100 * answered / questions, 100 * right / answered))
    return points
