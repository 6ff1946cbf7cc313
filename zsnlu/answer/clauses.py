"""A reading's parts while they are fitted into a query, and the doubts that arise on the way."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from zsnlu.answer.cues import Cues, Place, is_converse
from zsnlu.answer.query import Declined, Step
from zsnlu.answer.values import Meanings
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Choice, Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.ranker.things import COMPLETE, REPLACED
from zsnlu.text.cues import pattern
from zsnlu.text.question import TokenRange

SYNONYM = 0.5  # the similarity from which two predicates' labels may stand for one relation
_LIKELY_NAME = 0.6
_SHORT_SPAN = 2  # in tokens


@dataclass
class Doubts:
    """What the confidence of an answer is worked out from."""

    chances: dict[str, list[float]] = field(default_factory=dict)  # by role, of the links that the query rests on
    flags: Counter[str] = field(default_factory=Counter)
    guesses: list[float] = field(default_factory=list)  # similarities of predicates that no link gave


class Clauses:
    def __init__(self, reading: Reading, meanings: Meanings) -> None:
        self.reading, self.meanings, self.index, self.graph = reading, meanings, meanings.index, meanings.graph
        self.question, self.cues, self.doubts = reading.sentence.question, Cues(reading), Doubts()
        self.free = list(reading.links)  # links that no part of the query has taken yet
        self.explained: list[Place] = []
        self.unanswered: list[str] = []  # what was also asked, but the KB has no predicate for
        self.asking_sentence = self.cues.sentence(self.place(reading.links[-1])[0] if reading.links else 0)

    def links(self, role: str) -> list[Link]:
        return [link for link in self.free if link.role == role]

    def is_free(self, link: Link) -> bool:
        return any(link is other for other in self.free)

    def said(self, link: Link) -> str:
        return self.question.text[slice(*self.question.offsets(*link.span))]

    def place(self, link: Link) -> Place:
        return self.cues.place(link.span)

    def is_generic(self, span: TokenRange) -> bool:
        return pattern("generic").fullmatch(self.question.piece(*span)) is not None

    def drop(self, link: Link, flag: str = "") -> None:
        self.free = [other for other in self.free if other is not link]
        self.explained.append(self.place(link))
        if flag:
            self.doubts.flags[flag] += 1

    def explain(self, place: Place) -> None:
        """These characters are a cue, whatever the ranker took them for."""
        self.explained.append(place)
        for link in self.free:
            if overlaps(self.place(link), place) and (link.entry is None or link.span[1] - link.span[0] <= _SHORT_SPAN):
                self.drop(link)

    def take(self, link: Link) -> None:
        self.drop(link)
        self.doubts.chances.setdefault(link.role, []).append(link.confidence if link.role == "pred" else link.support)
        if link.role == "subj" and link.span not in self.reading.sentence.mentions.whole:
            self._doubt_name(link)

    def _doubt_name(self, link: Link) -> None:
        flags = self.doubts.flags
        flags["part of a name"] += 1
        flags["part like a class"] += self.reading.sentence.sense(link.span).best_class > SYNONYM
        flags["unlikely name"] += link.support < _LIKELY_NAME
        for best in link.choices[:1]:
            features = best.shortlist.features[best.row]
            flags["part beside a foreign word"] += bool(features[REPLACED].max() > 0.5)
            flags["part beside a noun"] += bool(features[REPLACED].max() > 0)
            flags["words that the name lacks"] += not features[COMPLETE]

    def settle(self, link: Link | None, predicate: int) -> None:
        """Use a predicate for a span, or for none, noting whether that was the ranker's choice or our guess."""
        if link is not None and link.entry == predicate:
            self.take(link)
            return
        self.doubts.guesses.append(float((self.fits if link is None else self.span_fits(link))[predicate]))
        if link is not None:
            unrelated = link.entry is not None and self.likeness(link.entry, predicate) < SYNONYM
            self.drop(link, "overruled" if unrelated else "")

    @property
    def fits(self) -> np.ndarray:
        """Each predicate's similarity to the question without its subjects."""
        return self.reading.sense.of_predicates

    def span_fits(self, link: Link) -> np.ndarray:
        return self.reading.sentence.sense(link.span).of_predicates

    def likest(self, predicates: Iterable[int], fits: np.ndarray | None = None) -> int | None:
        return max(sorted(predicates), key=(self.fits if fits is None else fits).__getitem__, default=None)

    def likeness(self, one: int, other: int) -> float:
        labels = self.index.entries.of_labels
        return float(labels[one] @ labels[other])

    @staticmethod
    def best_among(link: Link, predicates: Container[int]) -> Choice | None:
        return next((choice for choice in link.choices if choice.entry in predicates), None)

    def expected(self, things: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*map(self.index.expected_predicates, things))

    def points_at(self, predicate: int, things: Iterable[int]) -> bool:
        ends = (end for thing in things for end in self.index.equivalents(thing))
        return any(predicate in self.graph.predicates_to(end) for end in ends)

    def synonyms(self, predicate: int, things: Sequence[int], among: Container[int] | None = None) -> tuple[int, ...]:
        """The predicate, and what stands in for it on things of no class, which a KB often words in several ways."""
        found = [predicate, *self.index.predicates_labelled[self.graph.predicates[predicate].label]]
        for thing in things:
            own = self.graph.predicates_of(thing)
            if not self.graph.types.size(thing) and own.isdisjoint(found):
                likeness = {p: self.likeness(predicate, p) for p in sorted(own) if among is None or p in among}
                closest = max(likeness, key=likeness.__getitem__, default=None)
                if closest is not None and likeness[closest] >= (SYNONYM if among is None else SYNONYM / 2):
                    found.append(closest)
                    self.doubts.guesses.append(likeness[closest])
        return tuple(dict.fromkeys(found))

    def step(self, link: Link, things: Sequence[int]) -> Step:
        """Take a span as a step from these things: forwards, or backwards if they are only its values."""
        if link.entry is None:
            raise Declined("no_predicate", words=self.said(link))
        self.take(link)
        if is_converse(self.reading, link, link.entry):
            return Step((link.entry,), inverse=True)
        if link.entry not in self.expected(things) and self.points_at(link.entry, things):
            self.doubts.flags["backwards"] += 1
            return Step((link.entry,), inverse=True)
        return Step(self.synonyms(link.entry, things))

    def neighbours(self, things: Sequence[int]) -> dict[Step, list[int]]:
        """The entities one step away, by that step."""
        found: dict[Step, list[int]] = {}
        for thing in things:
            for predicate, inverse, other in self.index.neighbours(thing):
                found.setdefault(Step((predicate,), inverse), []).append(other)
        return found

    def noun_runs(self, numbers: Iterable[int]) -> list[TokenRange]:
        """These tokens' nouns, joined into compounds. A suffix only continues one, unless it stands alone."""
        runs: list[TokenRange] = []
        for number in numbers:
            word, spaced = self.question.words[number], self.question.spaced(number)
            if word.noun and runs and runs[-1][1] == number and not spaced:
                runs[-1] = (runs[-1][0], number + 1)
            elif word.noun and (word.pos != "接尾辞" or spaced):
                runs.append((number, number + 1))
        return runs

    def loose_nouns(self) -> list[TokenRange]:
        """The compounds that no span and no cue accounts for."""
        taken = self.explained + [self.place(link) for link in self.free]
        return self.noun_runs(
            number
            for number, token in enumerate(self.question.tokens)
            if token.word.noun and not any(overlaps((token.start, token.end), place) for place in taken)
        )

    def unread_nouns(self) -> list[TokenRange]:
        """The loose nouns that add something to the asking sentence."""
        asking = [span for span in self.loose_nouns() if overlaps(self.cues.place(span), self.asking_sentence)]
        here = [
            span for span in asking if span[0] and pattern("here").fullmatch(self.question.words[span[0] - 1].surface)
        ]
        return [span for span in asking if span not in here and not self.is_generic(span)]
