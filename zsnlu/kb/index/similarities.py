"""How a run of words compares with a KB's predicates and classes. It is kept, as questions share most spans."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from zsnlu.kb.arrays import Arrays
from zsnlu.language import Language
from zsnlu.text.tokens import Word

_A_CLASS, _NEARLY = 0.45, 0.1  # a noun this like a class, and nearly as like it as any predicate, is a class word


class Similarities:
    def __init__(self, words: tuple[Word, ...], senses: "SimilarityCache") -> None:
        self.words, self._senses = words, senses
        self.vector = senses.language.encoder.words(words)
        self.of_wordings = senses.wordings.dot(self.vector)
        self.of_predicates = np.maximum.reduceat(self.of_wordings, senses.starts)  # by each one's closest wording

    @cached_property
    def best_predicate(self) -> float:
        return float(self.of_predicates[self.of_predicates.argmax()])

    @cached_property
    def of_classes(self) -> np.ndarray:
        return np.maximum(self._senses.classes.dot(self.vector), 0)

    @cached_property
    def best_class(self) -> float:
        return max(self.of_classes.tolist(), default=0.0)

    @cached_property
    def beyond_classes(self) -> np.ndarray:
        """`of_predicates`, less what a word shares with a label just by being about the KB's subject matter."""
        return self.of_predicates - (self._senses.labels_by_classes * self.of_classes).max(axis=1, initial=0)

    @cached_property
    def without_class_words(self) -> "Similarities":
        alone = [self._senses.of([word]) if word.noun else None for word in self.words]
        return self._senses.of([
            word
            for word, sense in zip(self.words, alone, strict=True)
            if not (sense and sense.best_class > max(_A_CLASS, sense.best_predicate - _NEARLY))
        ])  # fmt: skip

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


class SimilarityCache:
    def __init__(self, arrays: Arrays, language: Language) -> None:
        self.language = language
        self.wordings, self.starts = arrays["pred_vectors"], arrays["pred_starts"]
        self.centres, self.classes = arrays["phrasing_centres"], arrays["class_vectors"]
        self.labels_by_classes = np.maximum(self.wordings[self.starts] @ self.classes.T, 0)
        self._kept = lru_cache(2048)(lambda words: Similarities(words, self))

    def of(self, words: Sequence[Word]) -> Similarities:
        return self._kept(tuple(words))
