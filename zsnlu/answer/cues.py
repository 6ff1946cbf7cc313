"""The words that mark a question's kind, found outside its names."""

import re
from functools import cache
from typing import NamedTuple

from zsnlu.pipeline import Reading
from zsnlu.text.cues import CUES, pattern
from zsnlu.text.question import Range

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


class Cues:
    def __init__(self, reading: Reading) -> None:
        self.question = question = reading.scene.question
        self._tokens = question.tokens
        masks = [
            (link.span, link.role[0].upper())
            for link in reading.links
            if link.role != "pred" and link.entry is not None
        ]
        masks += [(link.span, "S") for link in reading.links if link.role == "subj" and link.entry is None]
        self.unnamed = self._masked(question.normal, masks)
        labels = reading.scene.predicate_mentions
        nouns = [(span, "P") for span in labels if question.words[span[1] - 1].noun and len(question.key(*span)) > 1]
        self.text = self._masked(self._masked(question.normal, nouns), masks)

    def _masked(self, text: str, masks: list[tuple[Range, str]]) -> str:
        for span, letter in masks:
            start, end = self.place(span)
            text = text[:start] + letter * (end - start) + text[end:]
        return text

    def place(self, span: Range) -> Place:
        return self._tokens[span[0]].start, self._tokens[span[1] - 1].end

    def find(self, name: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        return pattern(name).search(self.text, start, len(self.text) if end is None else end)

    def follows(self, name: str, span: Range) -> bool:
        return pattern(name).match(self.text, self.place(span)[1]) is not None

    def between(self, first: Range, second: Range) -> str:
        return self.text[self.place(first)[1] : self.place(second)[0]]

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
