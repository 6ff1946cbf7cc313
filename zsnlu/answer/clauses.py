"""A reading's parts while they are fitted into a query, and the doubts that arise on the way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from zsnlu.answer.cues import Cues, Place, pattern
from zsnlu.answer.query import Declined, Path, Step
from zsnlu.answer.values import Meanings
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import overlaps

_SYNONYM = 0.62  # the similarity from which two predicates' labels may stand for one relation


@dataclass
class Doubts:
    """What the confidence of an answer is worked out from."""

    chances: list[float] = field(default_factory=list)  # of each link that the query rests on
    flags: Counter[str] = field(default_factory=Counter)
    guesses: list[float] = field(default_factory=list)  # similarities of predicates that no link gave


class Clauses:
    def __init__(self, reading: Reading, meanings: Meanings) -> None:
        self.reading, self.meanings, self.index, self.graph = reading, meanings, meanings.index, meanings.graph
        self.question, self.cues, self.doubts = reading.scene.question, Cues(reading), Doubts()
        self.free = list(reading.links)  # links that no part of the query has taken yet
        self.explained: list[Place] = []
        self.unanswered: list[str] = []  # what was also asked, but the KB has no predicate for

    def links(self, role: str) -> list[Link]:
        return [link for link in self.free if link.role == role]

    def said(self, link: Link) -> str:
        return self.question.text[slice(*self.question.offsets(*link.span))]

    def place(self, link: Link) -> Place:
        return self.cues.place(link.span)

    def drop(self, link: Link, flag: str = "") -> None:
        self.free = [other for other in self.free if other is not link]
        self.explained.append(self.place(link))
        self.doubts.flags.update([flag] if flag else [])

    def take(self, link: Link, chance: float | None = None) -> None:
        self.drop(link)
        if chance is None:
            chance = sum(choice.probability for choice in link.choices if choice.entry == link.entry)
        self.doubts.chances.append(min(1.0, chance))

    def joined(self, first: Link, second: Link) -> bool:
        """Whether two spans are asked side by side (AとB) rather than one of the other (AのB)."""
        return pattern("joining").search(self.cues.between(first.span, second.span)) is not None

    @cached_property
    def fits(self) -> np.ndarray:
        """Each predicate's similarity to the question without its subjects."""
        scene = self.reading.scene
        words = scene.words_outside(link.span for link in self.reading.links if link.role == "subj")
        return self.index.entries.predicate_similarities(scene.vector(words))

    def span_fits(self, link: Link) -> np.ndarray:
        vector = self.reading.scene.vector(self.question.words[slice(*link.span)])
        return self.index.entries.predicate_similarities(vector)

    def guess(self, predicates: Iterable[int], fits: np.ndarray | None = None) -> int | None:
        """The likest of some predicates, where the ranker gave none that will do."""
        fits = self.fits if fits is None else fits
        best = max(sorted(predicates), key=lambda predicate: fits[predicate], default=None)
        if best is not None:
            self.doubts.guesses.append(float(fits[best]))
        return best

    def likeness(self, one: int, other: int) -> float:
        labels = self.index.entries.of_labels
        return float(labels[one] @ labels[other])

    def synonyms(self, predicate: int, things: Sequence[int]) -> tuple[int, ...]:
        """The predicate, and what stands in for it on things whose class does not use it."""
        found = [predicate]
        for thing in things:
            if predicate not in self.index.expected_predicates(thing):
                own = sorted(self.graph.predicates_of(thing))
                closest = max(own, key=lambda other: self.likeness(predicate, other), default=predicate)
                likeness = self.likeness(predicate, closest)
                if closest not in found and likeness >= _SYNONYM:
                    found.append(closest)
                    self.doubts.guesses.append(likeness)
        twins = self.index.predicates_labelled[self.graph.predicates[predicate].label]
        return tuple(dict.fromkeys(found + twins))

    def best_among(self, link: Link, available: frozenset[int] | set[int]) -> tuple[int, float] | None:
        """A link's best candidate among these predicates, with its probability."""
        choices = (choice for choice in link.choices if choice.entry in available)
        return next(((choice.entry, choice.probability) for choice in choices), None)

    def step(self, link: Link, things: Sequence[int]) -> Step:
        """Take a link as a step from these things: forwards, or backwards if they are only its values."""
        if link.entry is None:
            raise Declined("no_predicate", words=self.said(link))
        self.take(link)
        entry = link.entry
        if things and all(entry not in self.index.expected_predicates(thing) for thing in things):
            ends = (end for thing in things for end in self.index.equivalents(thing))
            if any(entry in self.graph.predicates_to(end) for end in ends):
                return Step((entry,), inverse=True)
        return Step(self.synonyms(entry, things))

    def neighbours(self, things: Sequence[int]) -> dict[Step, list[int]]:
        """The entities one step away, by that step."""
        found: dict[Step, list[int]] = {}
        for thing in things[:20]:
            for predicate, inverse, other in self.index.neighbours(thing):
                found.setdefault(Step((predicate,), inverse), []).append(other)
        return found

    def two_hops(self, first: Link | None, second: Link, things: Sequence[int]) -> Path | None:
        """The walk through the graph that best fits two links. With no first link, the question's words choose."""
        first_fits, second_fits = self.fits if first is None else self.span_fits(first), self.span_fits(second)
        chances = [{c.entry: c.probability for c in link.choices} if link else {} for link in (first, second)]
        walks = [
            (first_fits[a] + chances[0].get(a, 0) + second_fits[b] + chances[1].get(b, 0) - 0.1 * step.inverse, step, b)
            for step, middles in self.neighbours(things).items()
            for a in step.predicates
            for b in sorted(frozenset().union(*map(self.index.expected_predicates, middles)))
            if (a != b or not step.inverse) and (first is not None or b == second.entry)
        ]
        if not walks:
            return None
        _, step, last = max(walks)
        for link, predicate, fits, chance in zip((first, second), (step.predicates[0], last), (first_fits, second_fits), chances, strict=True):
            if link is not None and link.entry == predicate:
                self.take(link, chance[predicate])
            else:
                self.doubts.guesses.append(float(fits[predicate]))
                if link is not None:
                    self.drop(link, "overruled" if link.entry is not None else "")
        return step, Step(self.synonyms(last, self.neighbours(things)[step]))

    def loose_nouns(self) -> list[tuple[int, int]]:
        """Runs of nouns that no span and no cue accounts for, as token ranges."""
        tokens, runs = self.question.tokens, list[tuple[int, int]]()
        taken = self.explained + [self.place(link) for link in self.free]
        for number, token in enumerate(tokens):
            if token.word.noun and not any(overlaps((token.start, token.end), place) for place in taken):
                if runs and runs[-1][1] == number and not self.question.spaced(number):
                    runs[-1] = (runs[-1][0], number + 1)
                elif token.pos != "接尾辞":
                    runs.append((number, number + 1))
        return runs
