"""A question, tokenized once for all stages."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

from zsnlu.errors import ZsnluError
from zsnlu.text.normal import normalize_with_offsets
from zsnlu.text.tokens import Token, Word, tokenize_normal

LONGEST_QUESTION = 1000
_CLOSING = " ?!.。、,…~"
_UNDECODED = re.compile("[\ud800-\udfff]")

TokenRange = tuple[int, int]  # token numbers, the end exclusive


def check_question(text: str) -> None:
    if not text.strip():
        raise ZsnluError("the question is empty. Type one, such as 博物館はいくら?")
    if len(text) > LONGEST_QUESTION:
        raise ZsnluError(f"the question has {len(text)} characters; the limit is {LONGEST_QUESTION}. Shorten it.")
    if _UNDECODED.search(text):
        raise ZsnluError("the question is not valid UTF-8. Send it as UTF-8, or save it in a file for --input.")


class Question:
    """The closing punctuation is left out, as UniDic would let it change a word's part of speech."""

    def __init__(self, text: str) -> None:
        check_question(text)
        self.text = text
        normal, self._starts, self._ends = normalize_with_offsets(text)
        self.normal = normal.rstrip(_CLOSING)[: 2 * LONGEST_QUESTION]
        self._set(tokenize_normal(self.normal))

    def _set(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.words: list[Word] = [token.word for token in tokens]
        self.after_space = {n for n in range(1, len(tokens)) if tokens[n - 1].end < tokens[n].start}
        self.spaced = self.after_space.__contains__
        self.folded = "".join(word.key for word in self.words)
        self.folded_at = [0, *accumulate(len(word.key) for word in self.words)]

    def cut(self, folded_places: set[int]) -> None:
        """Put token boundaries at these places of the folded text, for names that start or end inside a token."""
        cuts = set()
        for place in folded_places:
            number = bisect_right(self.folded_at, place) - 1
            cuts.add(self.tokens[number].start + place - self.folded_at[number])
        edges = [0, *sorted(cuts), len(self.normal)]
        self._set([
            Token(word, offset + start, offset + end)
            for offset, stop in pairwise(edges)
            for word, start, end in tokenize_normal(self.normal[offset:stop])
        ])  # fmt: skip

    def key(self, start: int, end: int) -> str:
        return self.folded[self.folded_at[start] : self.folded_at[end]]

    def piece(self, start: int, end: int) -> str:
        return self.normal[self.tokens[start].start : self.tokens[end - 1].end] if start < end else ""

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where these tokens lie in the text as typed."""
        return self._starts[self.tokens[start].start], self._ends[self.tokens[end - 1].end - 1]

    def covering(self, start: int, end: int) -> TokenRange:
        """The tokens that touch these characters of the text as typed."""
        first = bisect_right([self._ends[token.end - 1] for token in self.tokens], start)
        return first, bisect_left([self._starts[token.start] for token in self.tokens], end)
