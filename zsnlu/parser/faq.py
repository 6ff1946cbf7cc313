"""Propose the stored questions that a question may paraphrase."""

from collections.abc import Iterator

import numpy as np

from zsnlu.kb.index.faq import Faq, letter_pairs
from zsnlu.parser.drafts import Draft, Step, Workspace
from zsnlu.parser.weights import Block, Part
from zsnlu.query.operators import Named, Reply
from zsnlu.text.normal import fold
from zsnlu.vectors.encoder import plain_vector
from zsnlu.vectors.table import unit

_OF_EACH = ("tuned", "plain", "letters", "words found", "nouns found", "same words")
_MEASURES = (
    *(f"{side} {name}" for name in _OF_EACH for side in ("question", "answer")),
    "stored words found",
    "either nouns found",
    "worst noun",
)
ENTRY = Block(
    "faq", (*_MEASURES, *(f"{name} behind the best" for name in _MEASURES), "lead"), ("identical", "constant")
)
_OFFERED = 4


def _measures(space: Workspace, faq: Faq) -> np.ndarray:
    """A row for each entry. Words weigh by their rarity among the entries and by their size in the tuned vectors."""
    alignment, encoder = space.alignment, space.store.index.language.encoder
    words = [space.utterance.words[token] for token in alignment.tokens]
    plain = np.array([plain_vector(encoder.table, word) for word in words])
    alike = (
        unit(np.array([a.vector for a in alignment.alike])) @ faq.words[:, 0].T + unit(plain) @ faq.words[:, 1].T
    ) / 2
    same, rarity = np.zeros_like(alike), np.ones(len(words))
    for slot, word in enumerate(words):
        known = faq.same.get(word.key, []) + faq.same.get(fold(word.lemma), [])
        same[slot, known], rarity[slot] = 1, faq.rarity[known].min(initial=1)
    alike = np.maximum(np.maximum(alike, 0) ** 2, same)
    found, exact = (np.maximum.reduceat(scores[:, faq.held], faq.starts, axis=1) for scores in (alike, same))
    weights = (
        rarity
        * [
            a.size * space.store.index.language.encoder.table.rarity(w.base)
            for a, w in zip(alignment.alike, words, strict=True)
        ]
        + 1e-6
    )
    nouns = weights * [word.pos == "名詞" for word in words] + 1e-6
    letters, total = np.zeros(len(faq.starts)), 1e-6
    for pair in sorted(letter_pairs(words)):
        holders = faq.holders[faq.pairs[pair]] if pair in faq.pairs else np.zeros(0, int)
        letters[holders] += (weight := faq.rare(np.array(len(holders))))
        total += weight
    tuned = faq.texts[0] @ encoder.words(space.utterance.words)
    of_each = (
        tuned,
        faq.texts[1] @ unit(plain.sum(axis=0)),
        letters / total,
        weights @ found / weights.sum(),
        nouns @ found / nouns.sum(),
        weights @ exact / weights.sum(),
    )
    stored = np.add.reduceat((alike.max(axis=0) * faq.rarity)[faq.held], faq.starts) / np.add.reduceat(
        faq.rarity[faq.held], faq.starts
    )
    either = found.reshape(len(words), 2, -1).max(axis=1)
    worst = (nouns[:, None] * (1 - either)).max(axis=0) / nouns.max()
    return np.column_stack(
        [
            *(side for both in of_each for side in both.reshape(2, -1)),
            stored[: len(faq.rows)],
            nouns @ either / nouns.sum(),
            worst,
        ]
    )


def faq_entries(space: Workspace, by_signals: Part) -> Iterator[Draft]:
    store = space.store
    if (faq := store.index.faq) is None:
        return
    measures = _measures(space, faq)
    overall = measures[:, :-1].mean(axis=1)
    lead = 4 * (overall - np.sort(overall)[-2:][0])
    identical = np.array([key == space.utterance.question.folded for key in faq.keys])
    expanded = ENTRY.expand(
        np.c_[measures, np.exp(5 * (measures - measures.max(axis=0))), lead, identical, np.ones(len(lead))]
    )
    scores = expanded @ space.weights.vector(ENTRY, "entry")
    for number in (-scores - overall).argsort(kind="stable")[:_OFFERED].tolist():
        part = Part(float(scores[number]), lambda number=number: ENTRY.features(expanded[number], "entry"))  # type: ignore[misc]
        row, table = int(faq.rows[number]), store.schema.tables[faq.tables[number]]
        assert table.faq
        draft = space.extended(
            space.blank,
            Step((part, by_signals), space.all_tokens),
            Named((store.graph.text(store.thing(row)),)),
            1 << row,
        )
        draft.program, draft.table = Reply(draft.node, table.faq[1:], table.faq[0]), table
        yield draft
