"""Weigh each span's candidates, and choose the spans that stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from zsnlu.ranker.calibration import Calibration
from zsnlu.ranker.scene import Scene, overlaps
from zsnlu.ranker.slate import Scorer, Slate
from zsnlu.text.question import Range


class Choice(NamedTuple):
    probability: float
    slate: Slate
    row: int

    @property
    def entry(self) -> int:
        return self.slate.entries[self.row]


class Link(NamedTuple):
    """A span and what it maps to."""

    span: Range
    role: str
    entry: int | None
    confidence: float
    choices: list[Choice]  # best first


@dataclass(frozen=True)
class Ranker:
    scorers: dict[str, Scorer]
    calibration: Calibration

    def _weigh(self, span: Range, slates: list[Slate], scene: Scene) -> Link:
        rows = [(slate, row) for slate in slates for row in range(len(slate.entries))]
        scores = [score for slate in slates for score in self.scorers[slate.role].scores(slate).tolist()]
        probabilities, none = self.calibration.probabilities(scores)
        choices = [Choice(probability, *row) for probability, row in zip(probabilities, rows, strict=True)]
        choices.sort(key=lambda choice: -choice.probability)
        best = choices[0]
        # Doubt about an entry's role is no doubt that it is named.
        support = sum(choice.probability for choice in choices if choice.entry == best.entry)
        if support >= none or not scene.method.declines:
            return Link(span, best.slate.role, best.entry, best.probability, choices)
        return Link(span, scene.tagging.spans.get(span, best.slate.role), None, none, choices)

    def link(self, slates: Sequence[Slate], tagged: Sequence[Range], scene: Scene) -> list[Link]:
        """The surest entries that do not overlap, then the tagged spans left over, which map to nothing."""
        weighed = {span: self._weigh(span, list(group), scene) for span, group in groupby(slates, lambda s: s.span)}
        # Of spans that are all but sure, the longer explains more.
        mapped = sorted(
            (link for link in weighed.values() if link.entry is not None),
            key=lambda link: -link.confidence - 0.01 * min(link.span[1] - link.span[0], 6),
        )
        unmapped = [weighed.get(span) or Link(span, scene.tagging.spans[span], None, 1.0, []) for span in tagged]
        kept: list[Link] = []
        for link in mapped + [link for link in unmapped if link.entry is None]:
            if not any(overlaps(link.span, other.span) for other in kept):
                kept.append(link)
        return sorted(kept, key=lambda link: link.span)
