"""QTP: the type of answer that a predicate holds, from its label and its values."""

import re
from collections.abc import Sequence

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.kb.graph import Predicate
from zsnlu.kb.vocabulary import XSD
from zsnlu.paths import read_rows
from zsnlu.qtype.inventory import QTYPES
from zsnlu.qtype.sentence import SentenceTypes
from zsnlu.text.normal import normalize
from zsnlu.text.tokens import words_of
from zsnlu.vectors.encoder import Encoder

_SHARPNESS = 12.0
_MISFIT = 0.02  # what is left of a type that no value fits
# Lexical forms whose datatype says more than their shape.
_STAND_INS = {XSD + "boolean": "true", XSD + "gYear": "2000年", XSD + "gMonth": "1月", XSD + "anyURI": "http://"}


class PredicateTypes:
    def __init__(self, encoder: Encoder, sentence_types: SentenceTypes) -> None:
        self._encoder, self._sentence_types = encoder, sentence_types
        self._inventories = inventories = sentence_types.inventories
        words = [words for types in inventories.words.values() for words in types.values()]
        self._name_vectors = encoder.texts([word for group in words for word in group])
        self._name_starts = np.cumsum([0, *map(len, words)])[:-1]
        self._shapes = [
            (re.compile(pattern), self._mask([*coarse.split("|"), *entity.split("|")]))
            for pattern, coarse, entity in read_rows(QTYPES / "values.tsv")
        ]

    def _mask(self, names: list[str]) -> np.ndarray:
        """1 under the named types, their parents and their children."""
        parent = self._inventories.parent
        family = {*names, *(parent.get(name) for name in names), *(child for child in parent if parent[child] in names)}
        return np.array([name in family for name in self._inventories.types], np.float32)

    def of_values(self, values: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each type, the share of these (text, datatype) that fit it."""
        texts = (_STAND_INS.get(datatype) or normalize(text[:100]).strip() for text, datatype in values)
        return np.mean([next(mask for shape, mask in self._shapes if shape.fullmatch(text)) for text in texts], axis=0)

    def _of_name(self, name: str) -> np.ndarray:
        vector = self._encoder.text(name)
        nearness = np.maximum.reduceat(self._name_vectors @ vector, self._name_starts)
        by_similarity = self._inventories.normalised(np.exp(_SHARPNESS * nearness))
        return (by_similarity + self._sentence_types.probabilities(words_of(name), vector)) / 2

    def infer(self, predicate: Predicate, fit: np.ndarray) -> np.ndarray:
        inventories = self._inventories
        masses = np.mean([self._of_name(name) for name in predicate.names], axis=0) * (fit + _MISFIT)
        if unknown := set(predicate.declared_types) - set(inventories.types):
            raise ZsnluError(
                f"{predicate.label} is given the question type {min(unknown)}, which does not exist. "
                f"Use an entity type, or one of: {', '.join(inventories.words['coarse'])}."
            )
        declared = self._mask(predicate.declared_types)
        overruled = declared @ inventories.membership.T @ inventories.membership > 0
        return inventories.only_top(inventories.normalised(np.where(overruled, masses * declared, masses)))
