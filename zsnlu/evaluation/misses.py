"""Where a run went wrong, in the KB's own words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from zsnlu.evaluation.metrics import Outcome, Record
from zsnlu.kb.graph import Graph

_TOP_FEATURES = 5
_TRUTHS = {"true": "はい", "false": "いいえ"}

Names = tuple[str, ...]


class Labels:
    """Turns the ids in gold into labels. What is no id is a label or a literal already."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._predicates = {predicate.id: predicate.label for predicate in graph.predicates}

    def _label(self, name: str) -> str:
        if name in self._predicates:
            return self._predicates[name]
        term = self._graph.find(name)
        return name if term is None else self._graph.label(term)

    def __call__(self, names: Iterable[str]) -> Names:
        return tuple(map(self._label, names))


@dataclass(frozen=True)
class Fault:
    role: str  # or "answer"
    wanted: Names
    got: Names


@dataclass(frozen=True)
class Reason:
    """The features that set a span's best candidate apart from the runner-up, or from nothing."""

    span: Record
    best: str
    runner_up: str | None
    features: list[tuple[str, float]]


@dataclass(frozen=True)
class Miss:
    outcome: Outcome
    faults: list[Fault]
    reasons: list[Reason]


def confusions(outcomes: Sequence[Outcome], labels: Labels) -> list[tuple[Names, Names, list[str]]]:
    """(predicates missed, predicates given instead, the questions), the commonest first."""
    found: dict[tuple[Names, Names], list[str]] = {}
    for outcome in outcomes:
        if (match := outcome.matches.get("pred")) and not match.exact:
            found.setdefault((labels(match.missed), tuple(match.spurious)), []).append(outcome.gold.text)
    return sorted(((*pair, texts) for pair, texts in found.items()), key=lambda row: -len(row[2]))


def _fault(outcome: Outcome, role: str, labels: Labels) -> Fault:
    if role == "answer":
        wanted = [_TRUTHS.get(name, name) for name in outcome.gold.answers or ()]
        entries = outcome.result.get("answers", [])
    else:
        wanted = outcome.gold.entries[role]
        entries = [span["entry"] for span in outcome.result.get("spans", []) if span["role"] == role and span["entry"]]
    return Fault(role, labels(wanted), tuple({entry["id"]: entry["label"] for entry in entries}.values()))


def _reason(span: Record) -> Reason:
    best, *others = span["explanation"]
    own, rival = best["contributions"], others[0]["contributions"] if others else {}
    lead = {name: own.get(name, 0.0) - rival.get(name, 0.0) for name in own | rival}
    telling = [(name, term) for name, term in lead.items() if name != "bias" and round(term, 2)]
    top = sorted(telling, key=lambda feature: -abs(feature[1]))[:_TOP_FEATURES]
    return Reason(span, best["label"], others[0]["label"] if others else None, top)


def _suspects(outcome: Outcome) -> list[Record]:
    """The spans that gave a wrong entry, or none where one was missed; failing those, the least sure one."""
    spans = [span for span in outcome.result.get("spans", []) if span.get("explanation")]
    guilty = [
        span
        for span in spans
        if (match := outcome.matches.get(span["role"]))
        and (span["entry"]["label"].strip() in match.spurious if span["entry"] else match.missed)
    ]
    return guilty or sorted(spans, key=lambda span: span["confidence"])[:1]


def misses(outcomes: Sequence[Outcome], labels: Labels) -> list[Miss]:
    found = []
    for outcome in outcomes:
        if faults := [_fault(outcome, role, labels) for role, right in outcome.verdicts.items() if not right]:
            found.append(Miss(outcome, faults, [_reason(span) for span in _suspects(outcome)]))
    return found
