"""The entries of FAQ tables, as vectors and as words and letter pairs weighed by their rarity."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays, Compiled, Ragged, pack_groups, pack_lists
from zsnlu.kb.graph import Graph
from zsnlu.kb.schema.columns import Table
from zsnlu.text.normal import fold
from zsnlu.text.spelling import synonyms
from zsnlu.text.tokens import Word, words_of
from zsnlu.vectors.encoder import Encoder, plain_vector
from zsnlu.vectors.table import unit

_LONGEST = 400


def letter_pairs(words: Iterable[Word]) -> set[str]:
    """Within runs of content words, and single kanji."""
    text = "".join(word.key if word.content else " " for word in words)
    return {a + b for a, b in pairwise(text) if " " not in (a, b)} | {c for c in text if c >= "一"}


def _entries(graph: Graph, tables: Sequence[Table]) -> list[tuple[int, int, str, str]]:
    entries = []
    for table in tables:
        if table.faq:
            asked, told = (
                {int(r): graph.label(int(t))[:_LONGEST] for r, t in zip(c.rows, c.terms, strict=True)}
                for c in table.faq
            )
            entries += [(table.number, row, text, told[row]) for row, text in asked.items() if row in told]
    return entries


def index_faq(graph: Graph, tables: Sequence[Table], encoder: Encoder) -> Compiled:
    if not (entries := _entries(graph, tables)):
        return {}, {"faq": None}
    texts = [words_of(str(entry[side])) for side in (2, 3) for entry in entries]  # the questions, then the answers
    words = {word.lemma: word for text in texts for word in text if word.content}
    number = {lemma: n for n, lemma in enumerate(words)}
    held = [sorted({number[word.lemma] for word in text if word.content}) or [0] for text in texts]
    pairs = [sorted(letter_pairs(text)) for text in texts]
    pair_number = {pair: n for n, pair in enumerate(dict.fromkeys(pair for own in pairs for pair in own))}
    pair_keys = np.array([pair_number[pair] for own in pairs for pair in own], np.int64)
    plain = Encoder(encoder.table)
    arrays = {
        "faq_rows": np.array([entry[:2] for entry in entries]),
        "faq_texts": np.array([[each.words(text) for text in texts] for each in (encoder, plain)], np.float32),
        "faq_words": unit(np.array([[encoder.word(w), plain_vector(encoder.table, w)] for w in words.values()])),
        **pack_lists("faq_held", held),
        **pack_groups(
            "faq_pairs", pair_keys, np.repeat(np.arange(len(texts)), list(map(len, pairs))), len(pair_number)
        ),
    }
    same: dict[str, list[int]] = {}
    for n, word in enumerate(words.values()):
        for text in {word.lemma, word.surface, *synonyms(word.base)}:
            same.setdefault(fold(text), []).append(n)
    return arrays, {"faq": {"same": same, "pairs": pair_number, "keys": [fold(entry[2]) for entry in entries]}}


class Faq:
    def __init__(self, arrays: Arrays, notes: dict[str, Any]) -> None:
        self.tables, self.rows = arrays["faq_rows"].T
        self.texts, self.words = arrays["faq_texts"], arrays["faq_words"]
        self.held, self.starts = arrays["faq_held"], arrays["faq_held_at"][:-1]
        self.holders = Ragged(arrays, "faq_pairs")
        self.same: dict[str, list[int]] = notes["same"]  # a word or a synonym -> the words
        self.pairs: dict[str, int] = notes["pairs"]
        self.keys: list[str] = notes["keys"]
        self.rarity = self.rare(np.bincount(self.held, minlength=len(self.words)))

    def rare(self, counts: np.ndarray) -> np.ndarray:
        """From 1 for what no text holds to 0 for what all do."""
        return 1 - np.log1p(counts) / np.log(len(self.starts) + 2)
