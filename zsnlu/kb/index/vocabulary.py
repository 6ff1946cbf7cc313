"""The words of a KB's cells with their vectors and synonyms, for values that are asked for in other words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays, Compiled
from zsnlu.kb.graph import Graph
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.lists import items
from zsnlu.text.normal import fold, normalize
from zsnlu.text.spelling import joined, spellings, synonyms
from zsnlu.text.tokens import tokenize_normal, words_of
from zsnlu.vectors.encoder import Encoder

MOST_WORDS, _MOST_CELLS, _LONGEST_VALUE = 2048, 1000, 12
_WORDY = (Kind.CATEGORY, Kind.LIST, Kind.NAME, Kind.TEXT, Kind.PROSE, Kind.MARK, Kind.ADDRESS)


def _words(graph: Graph, column: Column) -> Iterator[str]:
    terms = np.unique(column.terms)
    for term in terms[:: len(terms) // _MOST_CELLS + 1].tolist():
        text = graph.label(term)[:200]
        for value in items(text) if column.kind == Kind.LIST else [text]:
            if len(value) <= _LONGEST_VALUE and column.kind != Kind.ADDRESS and any(map(str.isalpha, value)):
                yield normalize(value)
            yield from (w.surface for w in words_of(value) if w.noun and w.surface.isalpha() and (w.pos == "名詞"))


def index_vocabulary(graph: Graph, columns: list[Column], encoder: Encoder) -> Compiled:
    """The kinds of column that are asked for most come first."""
    counts: dict[str, int] = {}
    for kind in _WORDY:
        found = Counter(word for column in columns if column.kind == kind for word in _words(graph, column))
        counts |= {word: count for word, count in found.most_common() if word not in counts}
    words = list(counts)[:MOST_WORDS]
    spelled = [joined(spellings(tokenize_normal(word))) for word in words]
    known: dict[str, list[int]] = {}
    for number, word in enumerate(words):
        for other in filter(None, map(fold, synonyms(word))) if spelled[number] else ():
            known.setdefault(other, []).append(number)
    vectors = np.stack([encoder.texts(words), Encoder(encoder.table).texts(words)])
    return {"vocabulary": vectors}, {"vocabulary": {"words": words, "spelled": spelled, "synonyms": known}}


class Vocabulary:
    def __init__(self, arrays: Arrays, notes: dict[str, Any]) -> None:
        self.tuned, self.plain = arrays["vocabulary"]
        self.words: list[str] = notes["words"]
        self.spelled: list[str] = notes["spelled"]
        self.synonyms: dict[str, list[int]] = notes["synonyms"]
