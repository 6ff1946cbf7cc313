"""How well a column suits a role in a program, judged on the words that are left to speak of it."""

from functools import cache, partial

import numpy as np

from zsnlu.kb.schema.columns import Column
from zsnlu.parser.alignment import READ, Alignment
from zsnlu.parser.utterance import TokenSet
from zsnlu.parser.weights import Block, Features, Part
from zsnlu.parser.word_likeness import shape_of

_OF_PHRASE = ("header", "centre", "contrast", "behind the best", "against all concepts")
_OF_HEADER_WORDS = ("header words found", "worst header word")
_OF_TYPES = ("type match", "values fit")
_BEST_WORD = ("wording", "phrasing", "link")
_FLAGS = (
    "header",
    "word",
    "synonym",
    "phrasing",
    "agrees",
    "conflicts",
    "other attribute, header known",
    "minimal pair",
)
FIT = Block(
    "fit", (*_OF_PHRASE, *_OF_HEADER_WORDS, *_OF_TYPES, *(f"best {name}" for name in _BEST_WORD)), (*_FLAGS, "no words")
)
_TAKEN = [*map(READ.grades.index, _BEST_WORD), *(len(READ.grades) + READ.flags.index(name) for name in _FLAGS)]
_SAID = 0.6  # a header word this like some word of the question is not missing from it


class ColumnFit:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.weights, self.headers = alignment, alignment.weights, alignment.headers
        alike, index = alignment.alike, alignment.index
        self._vectors = np.array([word.vector for word in alike])
        self._products = np.array([word.products for word in alike]).reshape(len(alike), -1)
        self._maxima = np.concatenate([[word.of_header_words for word in alike], alignment.raw[:, :, _TAKEN]], axis=2)
        types, coarse = alignment.utterance.reading.sense.types, len(index.type_number)
        self._types = np.array([own[:, :coarse] @ types[:coarse] for own in (index.qtp, index.value_fits)]).T
        self._counted = sum(alignment.bits)
        self._evidence, self._scores, self._part = (
            cache(self._find_evidence),
            cache(self._score),
            cache(self._make_part),
        )

    def _find_evidence(self, tokens: TokenSet) -> tuple[np.ndarray, np.ndarray]:
        """The expanded features of each predicate, and how well each word of its header was said."""
        slots = [slot for slot, bit in enumerate(self.alignment.bits) if tokens & bit]
        raw = np.zeros((self.alignment.predicates, FIT.width), np.float32)
        raw[:, 7:9] = self._types
        if not slots:
            raw[:, -1] = 1
            return FIT.expand(raw), np.zeros_like(self.headers.weights)
        vector, maxima = self._vectors[slots].sum(axis=0), self._maxima[slots].max(axis=0)
        size, said = np.sqrt(vector @ vector) + 1e-6, maxima[:, : self.headers.weights.shape[1]]
        raw[:, :3] = self._products[slots].sum(axis=0).reshape(-1, 3) / size
        theme = self.alignment.index.language.closest_theme(vector / size)
        raw[:, 3], raw[:, 4] = np.exp(6 * (raw[:, 0] - raw[:, 0].max())), np.exp(4 * np.minimum(0, raw[:, 0] - theme))
        raw[:, 5], raw[:, 6] = (said * self.headers.weights).sum(axis=1), said.min(axis=1)
        raw[:, 9:-1] = maxima[:, said.shape[1] :]
        return FIT.expand(raw), said

    def _score(self, role: str, tokens: TokenSet) -> np.ndarray:
        return self._evidence(tokens)[0] @ self.weights.vector(FIT, role)

    def scores(self, role: str, tokens: TokenSet) -> np.ndarray:
        """For every predicate, all but the sparse features."""
        return self._scores(role, tokens & self._counted)

    def _sparse(self, role: str, column: Column, tokens: TokenSet) -> Features:
        shape, number = shape_of(column), column.predicate
        names = [f"{role} {shape}"]
        if number is not None:
            said = zip(self.headers.lemmas[number], self._evidence(tokens)[1][number].tolist(), strict=False)
            names += [f"unsaid {lemma}" for lemma, likeness in said if likeness < _SAID]
            spoken = {
                side
                for sides, bit in zip(self.alignment.sides, self.alignment.bits, strict=True)
                if tokens & bit
                for side in sides
            }
            names += [f"unsaid side {side}" for side in self.headers.sides[number] - spoken]
            names += [f"{role} of {self.alignment.likeness.habits[number]}"]
        if role in ("asked", "listed"):
            names += [f"asked {shape} by {word}" for word in self.alignment.utterance.asking]
        return dict.fromkeys(names, 1.0)

    def _dense(self, role: str, predicate: int, tokens: TokenSet, sparse: Part) -> Features:
        return FIT.features(self._evidence(tokens)[0][predicate], role) | sparse.features()

    def _make_part(self, role: str, column: Column, tokens: TokenSet) -> Part:
        sparse = self.weights.part(self._sparse(role, column, tokens))
        if (predicate := column.predicate) is None:
            return sparse
        return Part(
            float(self._scores(role, tokens)[predicate]) + sparse.score,
            partial(self._dense, role, predicate, tokens, sparse),
        )

    def part(self, role: str, column: Column, tokens: TokenSet) -> Part:
        return self._part(role, column, tokens & self._counted)
