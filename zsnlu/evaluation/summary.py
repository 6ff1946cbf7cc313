"""A run's figures, as `zsnlu eval --json` prints them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from zsnlu.evaluation.calibration import expected_calibration_error, reliability
from zsnlu.evaluation.coverage import confidences, sweep
from zsnlu.evaluation.metrics import Outcome, Record, figures, interval


def _score(outcomes: Sequence[Outcome], figure: str, value: float) -> Record:
    low, high = interval(outcomes, figure)
    return {"value": value, "low": low, "high": high}


def answers_by_kind(outcomes: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Declining counts as right where the gold wants no answer."""
    kinds: dict[str, Counter[str]] = {}
    for outcome in outcomes:
        if (right := outcome.verdicts.get("answer")) is not None:
            fate = "right" if right else "wrong" if outcome.answered else "unanswered"
            kinds.setdefault(outcome.gold.kind or "(no kind)", Counter()).update(["questions", fate])
    fields = ("questions", "right", "wrong", "unanswered")
    return {kind: {field: counts[field] for field in fields} for kind, counts in kinds.items()}


def summarise(outcomes: Sequence[Outcome], unfiltered: Sequence[Outcome]) -> Record:
    """`unfiltered` is the same run at threshold 0."""
    pairs = confidences(unfiltered)
    return {
        "questions": len(outcomes),
        "refused": sum("error" in outcome.result for outcome in outcomes),
        "scores": {figure: _score(outcomes, figure, value) for figure, value in figures(outcomes).items()},
        "kinds": answers_by_kind(outcomes),
        "curve": [asdict(point) for point in sweep(unfiltered)],
        "reliability": [asdict(each) for each in reliability(pairs)],
        "calibration_error": expected_calibration_error(pairs) if pairs else None,
    }
