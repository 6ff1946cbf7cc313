"""Features that compare a span with predicates by vectors and question types, a row for each predicate."""

import math
from collections.abc import Container
from operator import mul

import numpy as np

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.profile import LABEL_WORDS, PHRASINGS, VALUES
from zsnlu.kb.index.similarities import Similarities

Rows = list[tuple[float, ...]]
_SHARPNESS = 12.0
_PARTS = [*range(LABEL_WORDS.stop), PHRASINGS.start, VALUES.start]


def _shares(similarities: list[float]) -> list[float]:
    masses = [math.exp(_SHARPNESS * similarity) for similarity in similarities]
    total = sum(masses) + 1e-9
    return [mass / total for mass in masses]


WHOLE_FEATURES = (
    "vectors: wording", "vectors: label", "context: clause", "context: question",
    "context: share of span", "context: share of clause", "graph: share of own",
    "lexicon: centre", "lexicon: centre of clause", "lexicon: against all concepts", "values: vector",
    "context: beyond the classes", "context: without class words", "lexicon: contrast",
    "lexicon: contrast of clause",
)  # fmt: skip


def as_wholes(index: Index, chosen: np.ndarray, own: Container[int], *senses: Similarities) -> Rows:
    """`senses` are those of the span, of its clause and of the question."""
    (span, clause, _), contrasts = senses, index.contrasts[chosen]
    by_span, by_clause, by_question = (sense.of_predicates[chosen].tolist() for sense in senses)
    by_own = [found if predicate in own else -9 for predicate, found in zip(chosen.tolist(), by_span, strict=True)]
    columns = (
        by_span, span.of_wordings[index.entries.label_rows[chosen]].tolist(), by_clause, by_question,
        _shares(by_span), _shares(by_clause), _shares(by_own),
        span.of_centres[chosen].tolist(), clause.of_centres[chosen].tolist(),
        [math.exp(4 * min(0, found - span.best_theme)) for found in by_span],
        index.value_vectors[chosen].dot(span.vector).tolist(),
        span.beyond_classes[chosen].tolist(), span.without_class_words.of_predicates[chosen].tolist(),
        contrasts.dot(span.vector).tolist(), contrasts.dot(clause.vector).tolist(),
    )  # fmt: skip
    return list(zip(*columns, strict=True))


TYPE_FEATURES = (
    "q-match: coarse", "q-match: ene1", "q-match: ene2", "values: coarse fit", "values: ene1 fit", "values: ene2 fit",
    "values: clash",
)  # fmt: skip


def by_types(index: Index, chosen: np.ndarray, qts: np.ndarray, types: np.ndarray) -> list[list[float]]:
    """`qts` is `types` with only the likeliest kept."""
    parts = index.language.sentence_types.inventories.membership.T
    fits, shaped = index.value_fits[chosen], index.shaped_types
    clash = (1 - fits[:, shaped]).dot(types[shaped] ** 2)  # a price is surely asked for, and the values are none
    return np.column_stack(((index.qtp[chosen] * qts).dot(parts), (fits * types).dot(parts), clash)).tolist()


WORD_FEATURES = (
    "lexicon: phrasing", "values: closest", "context: label's words found", "context: label's worst word",
    "lexicon: span's words found", "lexicon: span's worst word", "lexicon: last word",
)  # fmt: skip


def word_by_word(index: Index, chosen: np.ndarray, span: Similarities, clause: Similarities) -> Rows:
    """Does the clause hold each word of the label, and the predicate's exemplars each word of the span?"""
    own = [word for word in span.words if word.content] or list(span.words)
    others = [word for word in clause.words if word.content and word not in own]
    vectors = np.array([span.vector, *map(index.language.encoder.word, own + others)])
    sizes = np.sqrt(np.vecdot(vectors, vectors)) + 1e-6
    exemplars = index.exemplars.take(chosen, axis=0).reshape(-1, vectors.shape[1])
    similarities = (exemplars @ vectors.T / sizes).reshape(len(chosen), -1, len(sizes))
    by_part = np.maximum.reduceat(similarities, _PARTS, axis=1).tolist()
    weights, rows = sizes[1 : 1 + len(own)].tolist(), Rows()
    for (*label, phrasings, values), label_weights in zip(by_part, index.label_weights[chosen].tolist(), strict=True):
        label_words, span_words = list(map(max, label)), list(map(max, *label, phrasings, values))[1 : 1 + len(own)]
        worst = max(weight * (1 - found) for weight, found in zip(weights, span_words, strict=True)) / max(weights)
        rows.append((
            phrasings[0], max(values), sum(map(mul, label_words, label_weights)), min(label_words),
            sum(map(mul, span_words, weights)) / sum(weights), 1 - worst, span_words[-1],
        ))  # fmt: skip
    return rows
