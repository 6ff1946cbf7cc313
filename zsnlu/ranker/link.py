"""Weigh each span's candidates, and choose the spans that stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from zsnlu.ranker.calibration import Calibration, rivalry
from zsnlu.ranker.shortlist import Scorer, Shortlist
from zsnlu.ranker.tagged import TaggedQuestion, contains, overlaps
from zsnlu.text.question import Question, TokenRange

_LEAST_SUPPORT = 0.38  # a predicate this likely is given even if "no entry" is likelier: F is then highest


class Choice(NamedTuple):
    probability: float
    shortlist: Shortlist
    row: int

    @property
    def entry(self) -> int:
        return self.shortlist.entries[self.row]


class Link(NamedTuple):
    """A span and what it maps to."""

    span: TokenRange
    role: str
    entry: int | None
    confidence: float
    choices: list[Choice]  # best first
    support: float = 0.0  # the chance of the entry in any role


class Weighed(NamedTuple):
    """One span's shortlists, a shortlist for each role that it may have."""

    shortlists: list[Shortlist]
    scores: list[float]
    best_features: np.ndarray
    best_entry: int


def weigh(
    shortlists: Iterable[Shortlist], scorers: dict[str, Scorer], question: Question
) -> list[tuple[Weighed, list[float]]]:
    """Score each span of a question, and say how strong its rivals are."""
    found = {}
    for span, group in groupby(shortlists, lambda shortlist: shortlist.span):
        own = list(group)
        scores = [score for shortlist in own for score in scorers[shortlist.role].scores(shortlist).tolist()]
        rows = own[0].features if len(own) == 1 else np.concatenate([shortlist.features for shortlist in own])
        top = scores.index(max(scores))
        found[span] = Weighed(own, scores, rows[top], [entry for shortlist in own for entry in shortlist.entries][top])
    best = {span: (max(weighed.scores), weighed.best_entry) for span, weighed in found.items()}
    return [(weighed, rivalry(span, best, question)) for span, weighed in found.items()]


def _gain(link: Link) -> float:
    """Of spans that are all but sure, the longer explains more."""
    return link.support - _LEAST_SUPPORT + 0.01 * min(link.span[1] - link.span[0], 6)


def disjoint(links: Iterable[Link]) -> list[Link]:
    """The surest spans that do not overlap. A span with an entry displaces one without."""
    kept: list[Link] = []
    for link in sorted(links, key=lambda link: (link.entry is None, -_gain(link))):
        if not any(overlaps(link.span, other.span) for other in kept):
            kept.append(link)
    return sorted(kept, key=lambda link: link.span)


def _or_its_pieces(link: Link, mapped: list[Link]) -> list[Link]:
    """Two entries that are each likely are worth more than one that is surer."""
    if link.role != "pred":
        return [link]
    pieces = disjoint(other for other in mapped if other is not link and contains(link.span, other.span))
    gains = {piece.entry: _gain(piece) for piece in sorted(pieces, key=_gain)}
    return pieces if len(gains) > 1 and sum(gains.values()) > _gain(link) else [link]


@dataclass(frozen=True)
class Ranker:
    scorers: dict[str, Scorer]
    calibration: Calibration

    def _weigh(self, found: Weighed, rivals: list[float], sentence: TaggedQuestion) -> Link:
        span, shortlists = found.shortlists[0].span, found.shortlists
        rows = [(shortlist, row) for shortlist in shortlists for row in range(len(shortlist.entries))]
        probabilities, none = self.calibration.probabilities(found.scores, found.best_features, rivals)
        choices = [Choice(probability, *row) for probability, row in zip(probabilities, rows, strict=True)]
        choices.sort(key=lambda choice: -choice.probability)
        best = choices[0]
        # Doubt about a thing's role is no doubt that it is named, be it as an entity or as a literal.
        same = sentence.index.equivalents(best.entry) if len(shortlists) > 1 else ()
        support = best.probability + sum(
            c.probability for c in choices if c.shortlist is not best.shortlist and c.entry in same
        )
        if (
            support >= (min(none, _LEAST_SUPPORT) if best.shortlist.role == "pred" else none)
            or not sentence.method.declines
        ):
            return Link(span, best.shortlist.role, best.entry, best.probability, choices, support)
        return Link(span, sentence.tagging.spans.get(span, best.shortlist.role), None, none, choices)

    def link(
        self, shortlists: Sequence[Shortlist], tagged: Sequence[TokenRange], sentence: TaggedQuestion
    ) -> list[Link]:
        """The surest entries that do not overlap, then the tagged spans left over, which map to nothing."""
        weighed = {
            found.shortlists[0].span: self._weigh(found, rivals, sentence)
            for found, rivals in weigh(shortlists, self.scorers, sentence.question)
        }
        mapped = [link for link in weighed.values() if link.entry is not None]
        kept = [piece for link in disjoint(mapped) for piece in _or_its_pieces(link, mapped)]
        unmapped = [weighed.get(span) or Link(span, sentence.tagging.spans[span], None, 1.0, []) for span in tagged]
        return disjoint(kept + [link for link in unmapped if link.entry is None])
