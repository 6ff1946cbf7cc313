"""A question as the parser sees it: its tokens, cues, amounts and times, with the cascade's links."""

from bisect import bisect_left, bisect_right
from datetime import datetime
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from zsnlu.ranker.reading import Reading
from zsnlu.text.amounts import Amount, find_amounts
from zsnlu.text.operators import Relation, Sides, bounds, cue_patterns, phrase, sides_at
from zsnlu.text.question import TokenRange
from zsnlu.text.relative import Time, find_times
from zsnlu.text.spelling import script
from zsnlu.text.tokens import Word

TokenSet = int  # a bit for each token
_MOST_OF_A_KIND = 4  # bounds the work on a long question


def token_set(start: int, end: int) -> TokenSet:
    return (1 << max(end, 0)) - (1 << max(start, 0)) if end > start else 0


class Cue(NamedTuple):
    name: str
    start: int
    end: int
    text: str

    @property
    def tokens(self) -> TokenSet:
        return token_set(self.start, self.end)


class Bound(NamedTuple):
    name: str
    relations: list[Relation]  # those that it may ask for
    end: int  # as a token


class Utterance:
    def __init__(self, reading: Reading, now: datetime) -> None:
        self.reading, self.now = reading, now
        self.question = question = reading.sentence.question
        self.words, self.normal, self.size = question.words, question.normal, len(question.words)
        self._starts, self._ends = [t.start for t in question.tokens], [t.end for t in question.tokens]
        plain = ["N" if word.pos == "名詞" else word.lemma for word in self.words] + ["$", "$"]
        self._following = [
            ("_", "_") if question.spaced(n) else (plain[n], f"{plain[n]} {plain[n + 1]}") for n in range(self.size + 1)
        ]
        self.cues: dict[str, list[Cue]] = {}
        for name, words in cue_patterns().items():
            if words.search(self.normal):
                matches = list(words.finditer(self.normal))[-_MOST_OF_A_KIND:]
                self.cues[name] = [Cue(name, *self.covering(*match.span()), match[0]) for match in matches]
        self.all_cues = self.found(*self.cues)
        amounts = find_amounts(self.normal)[-2 * _MOST_OF_A_KIND :]
        self.amounts: list[tuple[TokenRange, int, Amount]] = [(self.covering(a, b), b, x) for a, b, x in amounts]
        times = find_times(self.normal, now)[-2 * _MOST_OF_A_KIND :]
        self.times: list[tuple[TokenRange, Time]] = [(self.covering(time.start, time.end), time) for time in times]

    def covering(self, start: int, end: int) -> TokenRange:
        """The tokens that touch these characters of the normal form."""
        return bisect_right(self._ends, start), bisect_left(self._starts, end)

    def between(self, end: int, start: int) -> str:
        """The text from the end of one run of tokens to the start of the next."""
        return self.normal[self._ends[end - 1] : self._starts[start]]

    def typed(self, start: int, end: int) -> str:
        return self.question.text[slice(*self.question.offsets(start, end))]

    def found(self, *names: str) -> list[Cue]:
        return [] if self.cues.keys().isdisjoint(names) else [c for name in names for c in self.cues.get(name, ())]

    def lemma(self, token: int) -> str:
        return self.words[token].lemma if 0 <= token < self.size else "$"

    def rarity(self, word: Word) -> float:
        return self.reading.sentence.index.language.encoder.table.rarity(word.base)

    def following(self, end: int) -> tuple[str, str]:
        """The next token and the next two, with any noun as N."""
        return self._following[min(end, self.size)]

    def sides_after(self, end: int) -> Sides:
        """Of the next word, past any particle: the 発 of 東京発, the 行く of 大阪に行く."""
        near = ((self.covering(a, b)[0], side) for a, b, side in sides_at(self.normal))
        found = [
            (start, side) for start, side in near if start == end or (start == end + 1 and self.lemma(end) in "にを")
        ]
        return frozenset(side for start, side in found if start == min(found)[0])

    def bound(self, end: int) -> "Bound":
        """What follows an amount that ends at this character."""
        name, match, relations = next((n, m, r) for n, after, r in bounds() if (m := after.match(self.normal, end)))
        return Bound(name, relations, self.covering(0, match.end())[1])

    def attached(self, token: int) -> bool:
        """Whether it goes on the noun before it."""
        words = self.words
        return 0 < token < self.size and words[token].noun and words[token - 1].noun and not self.question.spaced(token)

    @cached_property
    def cued(self) -> TokenSet:
        return reduce(or_, (cue.tokens for cue in self.all_cues), 0)

    @cached_property
    def compounds(self) -> list[TokenRange]:
        """For each token, the run of nouns that it stands in."""
        edges = [n for n in range(self.size + 1) if not self.attached(n)]
        return [(start, end) for start, end in pairwise(edges) for _ in range(start, end)]

    @cached_property
    def preamble(self) -> int:
        """The token at which the asking clause starts."""
        content = [n for n, word in enumerate(self.words) if word.noun or word.pos == "代名詞"]
        ends = (self.covering(*match.span())[1] for match in phrase("preamble_ends").finditer(self.normal))
        return max((end for end in ends if content and end <= content[-1]), default=0)

    @cached_property
    def classes(self) -> list[str]:
        """What sort of word each token is, which is all that the model knows of a word it never saw."""
        found = []
        for word in self.words:
            kind = script(word.surface[0])
            named = "name" if "固有" in word.detail else "numeral" if word.numeral else word.pos
            found.append(
                kind if kind in ("latin", "digit") and word.key else f"{named} {kind}" if word.noun else word.pos
            )
        return found

    @cached_property
    def asking(self) -> list[str]:
        """Each interrogative, alone and with the word after it."""
        cues = self.found("asking")
        return [*(cue.text for cue in cues), *(f"{self.lemma(c.start)} {self.lemma(c.start + 1)}" for c in cues)] or [
            "none"
        ]

    @cached_property
    def signals(self) -> list[str]:
        """What the question as a whole says of the kind of program."""
        spoken = [word for word in self.words[self.preamble :] if word.key]
        ending = " ".join("N" if word.pos == "名詞" else word.lemma for word in spoken[-2:])
        roles = {f"{link.role} {'linked' if link.entry is not None else 'unlinked'}" for link in self.reading.links}
        return [
            *(f"cue {name}" for name in self.cues),
            *(f"asks {word}" for word in self.asking),
            *{f"word {word.lemma}" for word in spoken if word.pos != "名詞"},
            f"ends {ending}",
            f"ends in {spoken[-1].lemma if spoken else ''}",
            f"ends with {spoken[-1].pos if spoken else ''} asking {'asking' in self.cues}",
            *sorted(roles),
        ]
