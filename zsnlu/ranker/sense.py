"""How a run of words compares with a KB's predicates and classes. It is kept, as questions share most spans."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from zsnlu.kb.arrays import Arrays
from zsnlu.language import Language
from zsnlu.text.tokens import Word


class Sense:
    def __init__(self, words: tuple[Word, ...], senses: "Senses") -> None:
        self.words, self._senses = words, senses
        self.vector = senses.language.encoder.words(words)
        self.of_wordings = senses.wordings.dot(self.vector)
        self.of_predicates = np.maximum.reduceat(self.of_wordings, senses.starts)  # by each one's closest wording

    @cached_property
    def best_predicate(self) -> float:
        return float(self.of_predicates[self.of_predicates.argmax()])

    @cached_property
    def best_class(self) -> float:
        return max(self._senses.classes.dot(self.vector).tolist(), default=0.0)

    @cached_property
    def best_theme(self) -> float:
        return self._senses.language.closest_theme(self.vector)

    @cached_property
    def of_centres(self) -> np.ndarray:
        """Its similarity to how people ask for each predicate."""
        return self._senses.centres.dot(self.vector)

    @cached_property
    def types(self) -> np.ndarray:
        return self._senses.language.sentence_types.probabilities(self.words, self.vector)

    @cached_property
    def top_types(self) -> list[int]:
        return self._senses.language.sentence_types.inventories.top(self.types)


class Senses:
    def __init__(self, arrays: Arrays, language: Language) -> None:
        self.language = language
        self.wordings, self.starts = arrays["pred_vectors"], arrays["pred_starts"]
        self.centres, self.classes = arrays["phrasing_centres"], arrays["class_vectors"]
        self._kept = lru_cache(2048)(lambda words: Sense(words, self))

    def of(self, words: Sequence[Word]) -> Sense:
        return self._kept(tuple(words))
