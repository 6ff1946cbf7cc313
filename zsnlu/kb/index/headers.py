"""What is worked out once for each header and table, so that the parser can tell which words speak of it."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np
from marisa_trie import Trie

from zsnlu.kb.arrays import Arrays, Compiled
from zsnlu.kb.graph import Graph, Predicate
from zsnlu.kb.index.lexicon_view import LexiconView
from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.kb.schema.schema import Schema
from zsnlu.text.normal import fold, normalize, split_identifier
from zsnlu.text.operators import sides
from zsnlu.text.spelling import synonyms, ways_to_ask
from zsnlu.text.tokens import Word, words_of
from zsnlu.vectors.encoder import Encoder, plain_vector
from zsnlu.vectors.table import unit

HEADER_WORDS, TABLE_NAMES = 4, 6
_SAMPLED_NAMES, _CONCEPTS, _SHORT_PHRASING = 60, 12, 10
_ASIDE = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")


class Listed(IntEnum):
    """How a run of words is known to stand to a header."""

    HEADER = 0
    WORD = 1
    SYNONYM = 2
    SYNONYM_OF_HEAD = 3
    SYNONYM_OF_WORD = 4
    PHRASING = 5
    WORD_OF_PHRASING = 6
    SIBLING = 7
    UNIT = 8


def _plain_header(label: str, column: Column | None) -> str:
    """Without its unit, and with an identifier split into words."""
    own_unit = normalize(column.profile.unit) if column else ""
    normal = normalize(split_identifier(label))
    return _ASIDE.sub(lambda aside: " " if own_unit and own_unit in aside[1] else aside[0], normal).strip() or normal


class _Header:
    def __init__(self, predicate: Predicate, column: Column | None, lexicon: LexiconView) -> None:
        self.lexicon, self.unit = lexicon, column.profile.unit if column else ""
        self.names = [_plain_header(name, column) for name in predicate.names]
        self.words = [word for word in words_of(self.names[0]) if word.content] or words_of("?")
        self.concepts = lexicon.known_as(self.names)

    def _labels(self, text: str) -> list[str]:
        concepts = (self.lexicon.concepts[n] for n in self.lexicon.known_as([text])[:_CONCEPTS])
        return [*synonyms(text), *(label for concept in concepts for label in concept.japanese)]

    def listed(self) -> Iterator[tuple[str, Listed]]:
        for name in self.names:
            yield from ((text, Listed.HEADER) for text in (name, _ASIDE.sub("", name)))
            yield from ((label, Listed.SYNONYM) for label in self._labels(_ASIDE.sub("", name).strip()))
        heads = ["".join(word.surface for word in self.words[first:]) for first in range(1, len(self.words))]
        yield from ((label, Listed.SYNONYM_OF_HEAD) for head in heads for label in self._labels(head))
        for word in self.words:
            yield from ((text, Listed.WORD) for text in (word.surface, word.lemma, word.reading) if text != "0")
            yield from ((label, Listed.SYNONYM_OF_WORD) for label in self._labels(word.surface))
        known = self.concepts or [n for head in heads for n in self.lexicon.known_as([head])]
        for text in (text for n in known[:_CONCEPTS] for text in self.lexicon.concepts[n].phrasings):
            if len(text) <= _SHORT_PHRASING:
                yield text, Listed.PHRASING
            yield from ((word.lemma, Listed.WORD_OF_PHRASING) for word in words_of(text) if word.content)
        for name in {*(_ASIDE.sub("", name).strip() for name in self.names), *heads, *synonyms(self.names[0])}:
            for text in ways_to_ask(name):
                yield text, Listed.PHRASING
                yield from ((word.lemma, Listed.WORD_OF_PHRASING) for word in words_of(text) if word.content)
        yield from ((label, Listed.SIBLING) for label in self.lexicon.siblings(self.names))
        yield from ((text, Listed.UNIT) for text in (self.unit, *synonyms(self.unit)))

    def weightiest(self) -> list[Word]:
        vector = self.lexicon.encoder.word
        return sorted(dict.fromkeys(self.words), key=lambda word: -vector(word) @ vector(word))[:HEADER_WORDS]


def _table_names(table: Table, lexicon: LexiconView) -> list[str]:
    own = [normalize(split_identifier(name)) for name in (*table.names, *([table.name.label] if table.name else []))]
    own = [name for name in dict.fromkeys(own) if name]
    return [
        *own,
        *(lexicon.class_names(own[:1])[1:] if own else []),
        *(word for name in own for word in synonyms(name)),
    ]


def _table_vectors(table: Table, names: list[str], graph: Graph, schema: Schema, encoder: Encoder) -> np.ndarray:
    """Some of its names, the centre of its rows' names, and that of its headers."""
    rows = members(table.rows)
    sampled = [graph.label(int(schema.things[row]))[:60] for row in rows[:: len(rows) // _SAMPLED_NAMES + 1]]
    centres = [unit(encoder.texts(texts).sum(axis=0)) for texts in (sampled, [c.label for c in table.columns])]
    return np.vstack(
        [np.resize(encoder.texts(names[:TABLE_NAMES] or [""]), (TABLE_NAMES, encoder.dimensions)), *centres]
    )


def index_headers(graph: Graph, schema: Schema, lexicon: LexiconView) -> Compiled:
    encoder, columns = lexicon.encoder, {column.predicate: column for column in reversed(schema.columns)}
    headers = [_Header(predicate, columns.get(n), lexicon) for n, predicate in enumerate(graph.predicates)]
    listed: dict[str, set[tuple[int, int]]] = {}
    for number, header in enumerate(headers):
        for text, how in header.listed():
            listed.setdefault(fold(text), set()).add((number, how))
    words = [header.weightiest() for header in headers]
    padded = [[own[n % len(own)] for n in range(HEADER_WORDS)] for own in words]
    tuned = np.array([[encoder.word(word) for word in own] for own in padded], np.float32)
    sizes = np.linalg.norm(tuned, axis=2) * (np.arange(HEADER_WORDS) < np.array([[len(own)] for own in words])) + 1e-9
    names = [_table_names(table, lexicon) for table in schema.tables]
    tables = [_table_vectors(*pair, graph, schema, encoder) for pair in zip(schema.tables, names, strict=True)]
    arrays: Arrays = {
        "header_words": unit(tuned),
        "plain_header_words": unit(np.array([[plain_vector(encoder.table, w) for w in own] for own in padded])),
        "header_word_weights": (sizes / sizes.sum(axis=1, keepdims=True)).astype(np.float32),
        "header_vectors": encoder.texts([header.names[0] for header in headers]),
        "table_vectors": np.array(tables, np.float32),
        "attribute_labels": np.frombuffer(lexicon.labels.tobytes(), np.uint8),
    }
    notes: dict[str, Any] = {
        "header_texts": [header.names[0] for header in headers],
        "header_lemmas": [[word.lemma for word in own] for own in words],
        "header_keys": [[word.key for word in own] for own in words],
        "header_sides": [sorted(sides(header.names[0])) for header in headers],
        "headers_known": [bool(header.concepts) for header in headers],
        "listed": {key: sorted(found) for key, found in listed.items() if key},
        "table_keys": [sorted(set(map(fold, own))) for own in names],
    }
    return arrays, {"headers": notes}


class Headers:
    """By predicate, and by table."""

    def __init__(self, arrays: Arrays, notes: dict[str, Any]) -> None:
        self.words, self.plain_words = arrays["header_words"], arrays["plain_header_words"]
        self.weights, self.vectors = arrays["header_word_weights"], arrays["header_vectors"]
        self.table_vectors, self._labels = arrays["table_vectors"], arrays["attribute_labels"]
        self.attribute_labels = Trie().map(self._labels.data)  # all that the lexicon knows
        self.texts: list[str] = notes["header_texts"]
        self.lemmas: list[list[str]] = notes["header_lemmas"]
        self.keys: list[list[str]] = notes["header_keys"]
        self.sides = [frozenset(map(tuple, own)) for own in notes["header_sides"]]
        self.known = np.array(notes["headers_known"], np.float32)
        self.listed: dict[str, list[list[int]]] = notes["listed"]
        self.table_keys: list[list[str]] = notes["table_keys"]
