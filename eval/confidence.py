"""How well the confidences of spans and of answers are calibrated."""

from collections.abc import Sequence

from zsnlu.evaluation.calibration import expected_calibration_error
from zsnlu.evaluation.metrics import Outcome, match

Pairs = list[tuple[float, bool]]


def span_pairs(outcome: Outcome) -> Pairs:
    """An entry is right if the gold allows it; "no entry" is right if no entry of that role was missed."""
    gold = outcome.gold
    return [
        (span["confidence"], not (match([span["entry"]], wanted, gold.optional).spurious if span["entry"] else missed))
        for role, wanted in gold.entries.items()
        for missed in [outcome.matches[role].missed]
        for span in outcome.result.get("spans", [])
        if span["role"] == role
    ]


def confidence_pairs(outcomes: Sequence[Outcome]) -> dict[str, Pairs]:
    answered = [outcome for outcome in outcomes if outcome.answered and "answer" in outcome.verdicts]
    return {
        "spans": [pair for outcome in outcomes for pair in span_pairs(outcome)],
        "answers": [(outcome.result["confidence"], outcome.verdicts["answer"]) for outcome in answered],
    }


def calibration_errors(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return {name: expected_calibration_error(pairs) for name, pairs in confidence_pairs(outcomes).items() if pairs}


def describe(errors: dict[str, float]) -> str:
    figures = " and ".join(f"{error:.3f} for {name}" for name, error in errors.items())
    return f"Expected calibration error, over ten bins: {figures}."
