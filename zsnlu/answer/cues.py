"""The words that mark a question's kind, found outside its names."""

import re
from functools import cache
from typing import NamedTuple

from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.text.cues import CUES, pattern, pattern_pairs
from zsnlu.text.question import TokenRange

Place = tuple[int, int]  # characters of the normalised text


class Comparative(NamedTuple):
    place: Place
    signs: list[int]  # for amounts, for dates and times, for ranks; 0 where the word does not apply
    about: str


def gap(one: Place, other: Place) -> int:
    return max(one[0] - other[1], other[0] - one[1], 0)


@cache
def _comparatives() -> re.Pattern[str]:
    return re.compile("|".join(f"({row['words']})" for row in CUES["comparatives"]))


@cache
def _converses() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    pairs = pattern_pairs("converses")
    return pairs + [(other, one) for one, other in pairs]


def is_converse(reading: Reading, link: Link, predicate: int) -> bool:
    """Whether a span words a predicate's relation the other way round: 子会社 for 親会社."""
    question, label = reading.sentence.question, reading.sentence.index.graph.predicates[predicate].label
    start, end = question.tokens[link.span[0]].start, question.tokens[link.span[1] - 1].end
    for one, other in _converses():
        if other.search(label) and (match := one.search(question.normal, start, end)):
            return not pattern("whose").search(question.normal, 0, match.start())  # どこの子会社 asks for the 親会社
    return False


class Cues:
    def __init__(self, reading: Reading) -> None:
        self.question = question = reading.sentence.question
        self._tokens = question.tokens
        names = [
            link for link in reading.links if link.role == "subj" or (link.role == "obj" and link.entry is not None)
        ]
        masks = [(link.span, link.role[0].upper()) for link in names]
        self.unnamed = self._masked(question.normal, masks)
        labels = reading.sentence.predicate_mentions
        nouns = [(span, "P") for span in labels if question.words[span[1] - 1].noun and len(question.key(*span)) > 1]
        self.text = self._masked(self._masked(question.normal, nouns), masks)

    def _masked(self, text: str, masks: list[tuple[TokenRange, str]]) -> str:
        for span, letter in masks:
            start, end = self.place(span)
            text = text[:start] + letter * (end - start) + text[end:]
        return text

    def place(self, span: TokenRange) -> Place:
        return self._tokens[span[0]].start, self._tokens[span[1] - 1].end

    def find(self, name: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        return pattern(name).search(self.text, start, len(self.text) if end is None else end)

    def follows(self, name: str, span: TokenRange) -> bool:
        return pattern(name).match(self.text, self.place(span)[1]) is not None

    def between(self, first: TokenRange, second: TokenRange) -> str:
        return self.text[self.place(first)[1] : self.place(second)[0]]

    def asks(self, span: TokenRange) -> bool:
        return self.find("interrogative", *self.place(span)) is not None

    def supposes(self, first: TokenRange, second: TokenRange) -> bool:
        """Whether the first span sets the case that the second asks about: 子どもだといくら, 停めるといくら."""
        between, last_word = self.between(first, second), self.question.words[first[1] - 1]
        return bool(pattern("conditional").fullmatch(between) or (between == "と" and last_word.pos == "動詞"))

    def coordinated(self, first: TokenRange, second: TokenRange) -> bool:
        """Whether just an "and" stands between two spans."""
        return pattern("and").fullmatch(self.between(first, second)) is not None

    def listed(self, first: TokenRange, second: TokenRange) -> bool:
        """Whether two spans are plainly items of one list."""
        in_list = self.coordinated(first, second) and self.question.words[first[1] - 1].noun
        return in_list or (self.asks(first) and self.asks(second))

    def joined(self, first: TokenRange, second: TokenRange) -> bool:
        """Whether two spans stand side by side (AとB) rather than one describing the other (AのB)."""
        between, last_word = self.between(first, second), self.question.words[first[1] - 1]
        if self.asks(first) and self.asks(second):
            return True
        if pattern("not_joining").fullmatch(between) or self.supposes(first, second):
            return False
        runs_on = pattern("pause").fullmatch(between or last_word.surface) and (self.asks(first) or not between)
        return bool(pattern("joining").search(between) or runs_on)

    def sentence(self, position: int) -> Place:
        start = max(self.text.rfind(mark, 0, position) for mark in "。!?") + 1
        ends = [end for mark in "。!?" if (end := self.text.find(mark, position)) >= 0]
        return start, min(ends, default=len(self.text))

    def bound(self, end: int) -> tuple[tuple[int, ...], int] | None:
        """The orders that the words after an amount accept, and where those words end."""
        for row in CUES["bounds"]:
            if match := re.compile(row["after"]).match(self.unnamed, end):
                return tuple(row["orders"]), match.end()
        return None

    def comparative(self, start: int = 0) -> Comparative | None:
        """The first comparing word from here on, else the last one before."""
        found = list(_comparatives().finditer(self.text))
        match = next((match for match in found if match.end() > start), found[-1] if found else None)
        if match is None or match.lastindex is None:
            return None
        row = CUES["comparatives"][match.lastindex - 1]
        return Comparative(match.span(), row["signs"], row["about"] or match[0])
