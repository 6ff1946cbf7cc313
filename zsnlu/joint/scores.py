"""Micro-averaged scores, with slots compared as exact spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import harmonic_mean

from zsnlu.joint.data.examples import Example


@dataclass(frozen=True)
class Scores:
    """From 0 to 1. With one intent an utterance, its micro F value is its accuracy."""

    utterances: int
    intent_accuracy: float
    slot_precision: float
    slot_recall: float
    slot_f1: float
    exact_match: float

    @property
    def harmonic_mean(self) -> float:
        return harmonic_mean([self.intent_accuracy, self.slot_f1])

    def __str__(self) -> str:
        return f"intent accuracy {self.intent_accuracy:.1%}, slot F1 {self.slot_f1:.1%}"


def score(gold: Sequence[Example], predicted: Sequence[Example]) -> Scores:
    pairs = list(zip(gold, predicted, strict=True))
    right = sum(len(set(a.slots) & set(b.slots)) for a, b in pairs)
    expected, found = (sum(len(e.slots) for e in side) for side in (gold, predicted))
    return Scores(
        utterances=len(pairs),
        intent_accuracy=_share(sum(a.intent == b.intent for a, b in pairs), len(pairs)),
        slot_precision=_share(right, found),
        slot_recall=_share(right, expected),
        slot_f1=_share(2 * right, expected + found),
        exact_match=_share(sum(a == b for a, b in pairs), len(pairs)),
    )


def _share(part: int, whole: int) -> float:
    """With nothing to find and nothing found, nothing is wrong: data may have intents alone."""
    return part / whole if whole else 1.0
