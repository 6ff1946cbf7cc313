"""Vectors of a KB's entries, role by role."""

import numpy as np

from zsnlu.kb.arrays import Arrays
from zsnlu.kb.graph import Graph
from zsnlu.text.tokens import Word
from zsnlu.vectors.encoder import Encoder
from zsnlu.vectors.table import unit

MOST_ENTRIES = 512  # beyond the best-connected, subjects and objects are found by name alone
_LONGEST_LABEL = 60


def short_label(graph: Graph, term: int) -> str:
    return graph.label(term)[:_LONGEST_LABEL]


def label_vector(graph: Graph, encoder: Encoder, term: int) -> np.ndarray:
    return encoder.text(short_label(graph, term))


def embed_entries(graph: Graph, encoder: Encoder) -> Arrays:
    names = [predicate.names for predicate in graph.predicates]
    arrays = {
        "pred_vectors": encoder.texts([name for group in names for name in group]),
        "pred_starts": np.cumsum([0, *map(len, names)])[:-1],
    }
    for role, column in (("subj", 0), ("obj", 2)):
        terms, counts = np.unique(graph.facts[:, column], return_counts=True)
        chosen = terms[np.argsort(-counts, kind="stable")[:MOST_ENTRIES]]
        arrays[f"{role}_terms"] = chosen
        arrays[f"{role}_vectors"] = np.array([label_vector(graph, encoder, term) for term in chosen.tolist()])
    return arrays


class EntryVectors:
    def __init__(self, arrays: Arrays, encoder: Encoder) -> None:
        self._arrays, self._encoder = arrays, encoder
        self.label_rows = arrays["pred_starts"]

    def closest(self, word: Word) -> tuple[float, ...]:
        """A word's highest similarity to a subject, to a predicate, to an object and to a class."""
        vector, roles = unit(self._encoder.word(word)), ("subj", "pred", "obj", "class")
        return tuple(float((self._arrays[f"{role}_vectors"] @ vector).max(initial=0)) for role in roles)

    def nearest(self, role: str, vector: np.ndarray, count: int) -> list[int]:
        order = (-(self._arrays[f"{role}_vectors"] @ vector)).argsort(kind="stable")
        return self._arrays[f"{role}_terms"][order[:count]].tolist()
