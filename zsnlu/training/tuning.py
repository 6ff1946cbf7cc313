"""Tune a word table so that a concept's phrasings and labels pick each other out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax
from tqdm import trange

from zsnlu.text.tokens import words_of
from zsnlu.vectors.encoder import OFFSET_LEVELS, Tuning, pair_key, part_keys, plain_vector
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import WordTable, unit

_LEAST_STEPS = 100


@dataclass(frozen=True)
class Schedule:
    epochs: int = 60
    concepts_a_step: int = 500
    phrasings_a_concept: int = 3
    sharpness: float = 15.0
    offset_rate: float = 0.004
    weight_rate: float = 0.01
    matrix_rate: float = 0.002
    offset_dropout: float = 0.5  # so that the shared map also serves words that have no offset
    word_dropout: float = 0.1
    least_pair_count: int = 2


class _RMSProp:
    def __init__(self, values: np.ndarray, rate: float) -> None:
        self.values, self.rate, self.step = values, rate, 0
        self.square = np.zeros((len(values), 1), np.float32)

    def update(self, rows: np.ndarray | slice, gradient: np.ndarray, pace: float) -> None:
        """One step size a row, so that an offset moves along its gradient. No momentum, so other rows rest."""
        self.step += 1
        self.square *= 0.99
        self.square[rows] += 0.01 * np.vecdot(gradient, gradient)[:, None] / gradient.shape[1]
        rate = np.float32(self.rate * pace * (1 - 0.99**self.step) ** 0.5)
        self.values[rows] -= gradient * (rate / (np.sqrt(self.square[rows]) + 1e-8))


def _counts(rows: list[list[int]], width: int) -> csr_array:
    starts = np.r_[0, np.cumsum([len(row) for row in rows])]
    return csr_array((np.ones(starts[-1], np.float32), np.concatenate(rows).astype(int), starts), (len(rows), width))


class _Texts:
    """The lexicon's texts as counts of words and of tuning keys."""

    def __init__(self, table: WordTable, texts: list[str], least_pair_count: int) -> None:
        self.number = {text: number for number, text in enumerate(texts)}
        sentences = [words_of(text) for text in texts]
        words = {word: None for sentence in sentences for word in sentence if word.key}
        pairs = [[pair_key(*pair) for pair in pairwise(s) if pair[0].key and pair[1].key] for s in sentences]
        common = [key for key, count in Counter(k for keys in pairs for k in keys).items() if count >= least_pair_count]
        own = {word: [word.lemma, *part_keys(word)] for word in words}
        self.keys = list(dict.fromkeys([*(key for keys in own.values() for key in keys), *common]))
        key_row, word_row = ({item: row for row, item in enumerate(items)} for items in (self.keys, words))
        self.vectors = np.array([plain_vector(table, word) for word in words])
        self.key_of_word = np.array([key_row[word.lemma] for word in words])
        self.words = _counts([[word_row[word] for word in s if word.key] for s in sentences], len(words))
        self.word_keys = _counts([[key_row[key] for key in keys] for keys in own.values()], len(self.keys))
        self.pairs = _counts([[key_row[key] for key in keys if key in key_row] for keys in pairs], len(self.keys))


def _dropped(counts: csr_array, rate: float, random: np.random.Generator) -> csr_array:
    counts.data *= random.random(len(counts.data)) >= rate
    return counts


def _in_use(counts: csr_array) -> tuple[np.ndarray, csr_array]:
    """The columns that a batch touches, and the batch with only those."""
    counts.eliminate_zeros()
    used, columns = np.unique(counts.indices, return_inverse=True)
    return used, csr_array((counts.data, columns, counts.indptr), (counts.shape[0], len(used)))


def _draw(concepts: list[Concept], count: int, random: np.random.Generator) -> tuple[list[str], list[str], np.ndarray]:
    """Queries, the labels to choose among, and which label is right for which query."""

    def some(texts: list[str], most: int) -> list[str]:
        return [texts[index] for index in random.permutation(len(texts))[:most]]

    labels = list(dict.fromkeys(text for c in concepts for text in some(c.japanese, 2) + some(c.english, 1)))
    asked = [(text, n) for n, c in enumerate(concepts) for text in some(c.phrasings, count) + some(c.labels, 1)]
    column = {label: index for index, label in enumerate(labels)}
    owned = np.zeros((len(concepts), len(labels)), bool)
    for row, concept in enumerate(concepts):
        owned[row, [column[label] for label in concept.labels if label in column]] = True
    return [text for text, _ in asked], labels, owned[[row for _, row in asked]]


def loss_gradient(sums: np.ndarray, right: np.ndarray, sharpness: float) -> np.ndarray:
    """Of the softmax loss over `sharpness`, by the summed vectors of the queries and then of the labels."""
    vectors = unit(sums)
    queries, labels = vectors[: len(right)], vectors[len(right) :]
    slopes = softmax(sharpness * queries @ labels.T, axis=1) - right / right.sum(
        axis=1, keepdims=True, dtype=np.float32
    )
    gradient = np.vstack([slopes @ labels, slopes.T @ queries])
    gradient -= vectors * (gradient * vectors).sum(axis=1, keepdims=True)
    return gradient / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 0.3)


def tune(table: WordTable, concepts: Sequence[Concept], seed: int = 0, schedule: Schedule | None = None) -> Tuning:
    plan, random = schedule or Schedule(), np.random.default_rng(seed)
    texts = _Texts(table, sorted({t for c in concepts for t in c.labels + c.phrasings}), plan.least_pair_count)
    offsets = _RMSProp(np.zeros((len(texts.keys), table.dimensions), np.float32), plan.offset_rate)
    log_weights = _RMSProp(np.zeros((len(texts.keys), 1), np.float32), plan.weight_rate)
    matrix = _RMSProp(np.eye(table.dimensions, dtype=np.float32), plan.matrix_rate)
    steps = max(_LEAST_STEPS, plan.epochs * len(concepts) // plan.concepts_a_step)
    topics = sorted({concept.topic for concept in concepts})
    topic_of = np.array([topics.index(concept.topic) for concept in concepts])

    for step in trange(steps, desc="tuning vectors", disable=None, leave=False):
        # A topic's concepts tend to come together, as each other's hard negatives.
        order = np.argsort(random.random(len(topics))[topic_of] + 0.5 * random.random(len(concepts)))
        batch = [concepts[index] for index in order[: plan.concepts_a_step]]
        queries, labels, right = _draw(batch, plan.phrasings_a_concept, random)
        rows = [texts.number[text] for text in queries + labels]
        words = _dropped(texts.words[rows], plan.word_dropout, random)
        key_rows, keys = _in_use(_dropped(words @ texts.word_keys + texts.pairs[rows], plan.offset_dropout, random))
        keys /= np.float32(1 - plan.offset_dropout)
        word_rows, words = _in_use(words)
        lemmas = texts.key_of_word[word_rows]
        weighted = texts.vectors[word_rows] * np.exp(log_weights.values[lemmas])
        sums = words @ (weighted @ matrix.values) + keys @ offsets.values[key_rows]
        gradient = loss_gradient(sums, right, plan.sharpness)

        by_word, pace = words.T @ gradient, 1 - step / steps
        by_weight = np.bincount(lemmas, np.vecdot(by_word @ matrix.values.T, weighted), len(texts.keys))
        log_weights.update(slice(None), by_weight[:, None].astype(np.float32), pace)
        matrix.update(slice(None), weighted.T @ by_word, pace)
        offsets.update(key_rows, keys.T @ gradient, pace)

    scales = np.abs(offsets.values).max(axis=1) / OFFSET_LEVELS + np.float32(1e-12)
    quantised = (offsets.values / scales[:, None]).round().astype(np.int8)
    return Tuning(texts.keys, np.exp(log_weights.values[:, 0]), quantised, scales, matrix.values)
