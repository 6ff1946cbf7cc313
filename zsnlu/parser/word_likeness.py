"""How a word compares with each header and table of a KB, wherever it stands. It is kept, as words recur."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from zsnlu.kb.index.headers import TABLE_NAMES
from zsnlu.kb.index.profile import PHRASINGS, VALUES
from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.parser.weights import Features, Weights
from zsnlu.store.local import Store
from zsnlu.text.tokens import Word, words_of
from zsnlu.vectors.encoder import plain_vector
from zsnlu.vectors.table import unit

OF_HEADERS = (
    "wording", "header", "header word", "plain header word", "phrasing", "value", "centre", "contrast",
    "behind the best", "against all concepts", "shared kanji",
)  # fmt: skip
OF_TABLES = ("name", "row names", "headers", "is a name", "in a name", "ends the row names")


def shape_of(column: Column) -> str:
    """A column's kind, and its dimension if that is a usual one."""
    dimension = column.profile.dimension
    return f"{column.kind} {dimension if dimension.isascii() or dimension == '人' else 'counted'}".strip()


def _habit(store: Store, column: Column) -> str:
    """A sheet puts first, and fills, what matters most."""
    if column.table is None:
        return "a graph"
    table = store.schema.tables[column.table]
    alike = [other for other in table.columns if shape_of(other) == shape_of(column)]
    place = "only" if len(alike) == 1 else "later" if alike[0] is not column else "first"
    return f"the {place} such column, sparse {2 * len(column.rows) < table.rows.bit_count()}"


class Likeness(NamedTuple):
    vector: np.ndarray
    size: float
    theme: float  # how like any attribute it is
    best_header: float
    of_headers: np.ndarray
    of_header_words: np.ndarray
    of_tables: np.ndarray
    products: np.ndarray  # of its vector with each header's, centre and contrast; a phrase's are the sum of its words'
    lexical: np.ndarray  # the score of `WordLikeness.lexical` for each header


class WordLikeness:
    def __init__(self, store: Store, weights: Weights) -> None:
        self.store, self.index, self.weights, self.headers = store, store.index, weights, store.index.headers
        self.predicates = len(store.graph.predicates)
        self.shapes, self.habits = ["none"] * self.predicates, ["none"] * self.predicates
        for column in reversed(store.schema.columns):
            if column.predicate is not None:
                self.shapes[column.predicate] = shape_of(column)
                self.habits[column.predicate] = _habit(store, column)
        self.directions = np.stack([self.headers.vectors, self.index.phrasing_centres, self.index.contrasts], axis=1)
        self._sizes = [table.rows.bit_count() or 1 for table in store.schema.tables]
        self._with_kanji: dict[str, list[int]] = {}
        for number, text in enumerate(self.headers.texts):
            for character in set(text):
                self._with_kanji.setdefault(character, []).append(number)
        pairings = [self._pairings(number) for number in range(self.predicates)]
        places = {pairing: at for at, pairing in enumerate(dict.fromkeys(chain.from_iterable(pairings)))}
        self._all_pairings, self._paired = list(places), [places[pairing] for own in pairings for pairing in own]
        self._paired_at = np.cumsum([0, *map(len, pairings)])[:-1]
        self.of, self.sort_of_names = lru_cache(2048)(self._of), lru_cache(256)(self._sort_of_names)

    def _sort_of_names(self, table: Table) -> str:
        """Whether its rows are people, or go by codes."""
        names = [words_of(self.store.graph.label(self.store.thing(row))[:30]) for row in members(table.rows)[:9]]
        sorts = [
            "people"
            if own and "人名" in own[0].detail and own[-1].detail.count("人名")
            else "codes"
            if all(w.surface.isascii() for w in own)
            else "things"
            for own in names
        ]
        return max(sorted(sorts), key=sorts.count, default="things") if table.name else "codes"

    def _pairings(self, predicate: int) -> list[str]:
        return [f"as {self.shapes[predicate]}", *dict.fromkeys(f"for {own}" for own in self.headers.lemmas[predicate])]

    def lexical(self, lemma: str, predicate: int) -> Features:
        return {f"read {lemma} {pairing}": 1.0 for pairing in self._pairings(predicate)}

    def _lexical_scores(self, lemma: str) -> np.ndarray:
        weights = np.array([self.weights.by_name.get(f"read {lemma} {pairing}", 0.0) for pairing in self._all_pairings])
        return np.add.reduceat(weights[self._paired], self._paired_at)

    def _shared_kanji(self, word: Word) -> np.ndarray:
        kanji, shared = {c for c in word.surface + word.lemma if c >= "一"}, np.zeros(self.predicates, np.float32)
        for character in kanji:
            shared[self._with_kanji.get(character, [])] += 1 / len(kanji)
        return shared

    def _of_tables(self, word: Word, direction: np.ndarray) -> np.ndarray:
        similarities, tables = self.headers.table_vectors @ direction, self.store.schema.tables
        hits = self.store.words.hits(word.key) if word.noun else []
        spelled = [
            (
                word.key in keys,
                any(word.key in key or key in word.key for key in keys if len(key) > 1) and len(word.key) > 1,
                max(((hit.rows & table.rows).bit_count() for hit in hits), default=0) / size,
            )
            for table, keys, size in zip(tables, self.headers.table_keys, self._sizes, strict=True)
        ]
        return np.column_stack([similarities[:, :TABLE_NAMES].max(axis=1), similarities[:, TABLE_NAMES:], spelled])

    def _of(self, word: Word) -> Likeness:
        index, headers, encoder = self.index, self.headers, self.index.language.encoder
        vector, sense = encoder.word(word), index.sense([word])
        size, direction = float(np.sqrt(vector @ vector)), sense.vector
        exemplars, header_words = index.exemplars @ direction, headers.words @ direction
        plain = (headers.plain_words @ unit(plain_vector(encoder.table, word))).max(axis=1)
        products, wording = self.directions @ direction, sense.of_predicates
        of_headers = np.array([
            wording, products[:, 0], header_words.max(axis=1), plain, exemplars[:, PHRASINGS].max(axis=1),
            exemplars[:, VALUES].max(axis=1), products[:, 1], products[:, 2],
            np.exp(6 * (wording - sense.best_predicate)), np.exp(4 * np.minimum(0, wording - sense.best_theme)),
            self._shared_kanji(word),
        ]).T  # fmt: skip
        for number in {n for key in (word.key, word.reading) for n, how in headers.listed.get(key, ()) if how < 2}:
            header_words[number, [n for n, key in enumerate(headers.keys[number]) if key == word.key]] = 1
        lexical = self._lexical_scores(word.lemma)
        of_tables = self._of_tables(word, direction)
        best = sense.best_theme, sense.best_predicate
        return Likeness(vector, size, *best, of_headers, header_words, of_tables, products * size, lexical)
