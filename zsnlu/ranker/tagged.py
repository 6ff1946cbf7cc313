"""A question with all that the lower stage found in it."""

from collections.abc import Iterable
from dataclasses import dataclass

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.mentions import Mentions
from zsnlu.kb.index.similarities import Similarities
from zsnlu.method import Method
from zsnlu.tagger.crf import Tagging
from zsnlu.text.question import Question, TokenRange
from zsnlu.text.tokens import Word
from zsnlu.vectors.domain import DomainVectors


def overlaps(one: TokenRange, other: TokenRange) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def contains(outer: TokenRange, inner: TokenRange) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


@dataclass(frozen=True)
class TaggedQuestion:
    question: Question
    mentions: Mentions
    tagging: Tagging
    index: Index
    method: Method
    domain: DomainVectors

    @property
    def predicate_mentions(self) -> list[TokenRange]:
        return self.mentions.predicates

    def tagged(self, *roles: str) -> list[TokenRange]:
        return [span for span, role in self.tagging.spans.items() if role in roles]

    def words_outside(
        self,
        spans: Iterable[TokenRange],
        within: TokenRange | None = None,
        instead: dict[int, list[Word]] | None = None,
    ) -> list[Word]:
        """`instead` gives other words for some tokens."""
        left_out, words = {number for span in spans for number in range(*span)}, self.question.words
        kept = [number for number in range(*within or (len(words),)) if number not in left_out]
        if instead:
            return [word for number in kept for word in instead.get(number, [words[number]])]
        return [words[number] for number in kept]

    def sense(self, span: TokenRange) -> Similarities:
        return self.index.sense(self.question.words[span[0] : span[1]])

    def likely_runs(self, chances: list[float], least: float) -> list[TokenRange]:
        """Runs of tokens with at least this marginal probability, trimmed to their words."""
        runs: list[TokenRange] = []
        joined = False
        for number, (chance, word) in enumerate(zip(chances, self.question.words, strict=True)):
            if chance < least:
                joined = False
            elif joined and word.key:
                runs[-1] = (runs[-1][0], number + 1)
            elif word.content:
                runs.append((number, number + 1))
                joined = True
        return runs
