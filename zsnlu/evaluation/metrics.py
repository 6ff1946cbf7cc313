"""Precision, recall and F over entries, span boundaries ignored, and the figures for answers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zsnlu.evaluation.gold import Gold
from zsnlu.tagger.crf import ROLES

_TRUTH = dict.fromkeys(["○", "〇", "◯", "あり", "有", "有り", "可"], "true") | dict.fromkeys(
    ["×", "✕", "なし", "無", "無し", "不可"], "false"
)
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
Record = dict[str, Any]
Counts = Counter[str]
# Each figure is a ratio of two weighted sums of counts.
RATIOS: dict[str, tuple[dict[str, int], dict[str, int]]] = {
    f"{role} {measure}": ratio
    for role in (*ROLES, "hard")
    for found, spurious, missed in [(f"{role} found", f"{role} spurious", f"{role} missed")]
    for measure, ratio in {
        "precision": ({found: 1}, {found: 1, spurious: 1}),
        "recall": ({found: 1}, {found: 1, missed: 1}),
        "F": ({found: 2}, {found: 2, spurious: 1, missed: 1}),
    }.items()
} | {
    "answer": ({"right": 1}, {"answerable": 1}),
    "precision": ({"right": 1}, {"answered": 1}),
    "declined": ({"declined": 1}, {"unanswerable": 1}),
}


class Match(NamedTuple):
    found: list[str]
    spurious: list[str]  # labels
    missed: list[str]

    @property
    def exact(self) -> bool:
        return not self.spurious and not self.missed


def match(entries: Iterable[Record], wanted: Iterable[str], optional: Iterable[str] = ()) -> Match:
    """An entry matches by its id, its label or its key."""
    given = sorted({(entry["id"].strip(), entry["label"].strip(), entry.get("key", "").strip()) for entry in entries})
    required = sorted({name.strip() for name in wanted})
    allowed = {*required, *(name.strip() for name in optional)}
    names = {name for pair in given for name in pair}
    return Match(
        [name for name in required if name in names],
        [pair[1] for pair in given if allowed.isdisjoint(pair)],
        [name for name in required if name not in names],
    )


def is_right(answers: Sequence[Record], gold: Gold) -> bool:
    """○ and `true` are one answer, and a worked-out number is right to one decimal."""
    wanted = gold.answers or []
    if len(wanted) == len(answers) == 1:
        got, expected = answers[0]["id"].strip(), wanted[0].strip()
        if _TRUTH.get(got, got) == _TRUTH.get(expected, expected):
            return True
        if gold.kind in ("aggregate", "followup") and _DECIMAL.fullmatch(got) and _DECIMAL.fullmatch(expected):
            return abs(float(got) - float(expected)) < 0.051
    return match(answers, wanted, gold.optional).exact


@dataclass(frozen=True)
class Outcome:
    """A gold question and the JSON that the product gave for it."""

    gold: Gold
    result: Record

    @cached_property
    def matches(self) -> dict[str, Match]:
        spans = [span for span in self.result.get("spans", []) if span["entry"]]
        return {
            role: match((span["entry"] for span in spans if span["role"] == role), wanted, self.gold.optional)
            for role, wanted in self.gold.entries.items()
        }

    @property
    def answered(self) -> bool:
        return self.result.get("status") == "answered"

    @cached_property
    def verdicts(self) -> dict[str, bool]:
        """For each role that is scored, and for the answer, whether it is wholly right."""
        verdicts = {role: found.exact for role, found in self.matches.items()}
        answers = self.gold.answers
        if answers is not None and ("status" in self.result or "error" in self.result):
            exact = is_right(self.result.get("answers", []), self.gold)
            verdicts["answer"] = self.answered and exact if answers else not self.answered
        return verdicts

    @cached_property
    def counts(self) -> Counts:
        counts: Counts = Counter()
        for role, found in self.matches.items():
            for name in (role, "hard") if role == "pred" and self.gold.hard else (role,):
                counts.update({f"{name} {part}": len(names) for part, names in found._asdict().items()})
        if "answer" in self.verdicts:
            total, good = ("answerable", "right") if self.gold.answers else ("unanswerable", "declined")
            counts.update({total: 1, good: int(self.verdicts["answer"]), "answered": int(self.answered)})
        return counts


def _terms(outcomes: Sequence[Outcome], figure: str) -> np.ndarray:
    """Each question's share of a figure's numerator and denominator."""
    sums = [[sum(w * o.counts[name] for name, w in part.items()) for part in RATIOS[figure]] for o in outcomes]
    return np.array(sums, float).reshape(-1, 2)


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """In percent. One whose denominator is zero is left out."""
    totals = {figure: _terms(outcomes, figure).sum(axis=0) for figure in RATIOS}
    return {figure: float(100 * part / whole) for figure, (part, whole) in totals.items() if whole}


def interval(outcomes: Sequence[Outcome], figure: str, rounds: int = 1000, seed: int = 0) -> tuple[float, float]:
    """The 95 % percentile interval over resampled questions."""
    terms, random = _terms(outcomes, figure), np.random.default_rng(seed)
    sums = np.array([terms[random.integers(len(terms), size=len(terms))].sum(axis=0) for _ in range(rounds)])
    part, whole = sums[sums[:, 1] > 0].T
    low, high = np.percentile(100 * part / whole, [2.5, 97.5])
    return float(low), float(high)
