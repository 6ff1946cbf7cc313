"""Candidates and features for spans that may express a predicate."""

import re
from collections.abc import Sequence

import numpy as np

from zsnlu.ranker import surface
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import Scene, contains, overlaps
from zsnlu.ranker.slate import Slate, with_maxima
from zsnlu.ranker.things import log_chance
from zsnlu.text.question import Range

_SHARPNESS, _MOST_SPANS = 12.0, 16
_ASKED_UNIT = re.compile(r"(?:何|なん)([a-z%]+|[ァ-ー]+|時間|[かヶ]月|[一-鿿])")
_VECTOR_FEATURES = (
    "vectors: wording", "vectors: label", "q-match: coarse", "q-match: ene1", "q-match: ene2",
    "context: clause", "context: question", "context: share of span", "context: share of clause",
    "lexicon: centre", "lexicon: centre of clause", "lexicon: against all concepts",
    "values: vector", "values: coarse fit", "values: ene1 fit", "values: ene2 fit",
)  # fmt: skip
_ENTRY_FEATURES = (
    *surface.FEATURES, "domain: label", "context: label in question", "context: share of label",
    "context: same ending", "lexicon: phrasing", "lexicon: synonym", "values: unit",
    "graph: subject has", "graph: class has", "graph: subject lacks", "graph: one hop away", "graph: points at subject",
    "graph: holds object", "graph: leads on", "graph: nested", "graph: role",
)  # fmt: skip
_SPAN_FEATURES = (
    "tagger: role", "tagger: log role", "tagger: best span", "tagger: inside best", "tagger: beside best",
    "tagger: no best", "context: length", "context: all nouns", "context: noun before", "context: noun after",
    "context: has subject", "context: chat", "context: unexplained noun", "lexicon: best concept",
)  # fmt: skip
FEATURES = _VECTOR_FEATURES + _ENTRY_FEATURES + _SPAN_FEATURES


def _shares(similarities: np.ndarray) -> np.ndarray:
    masses = np.exp(_SHARPNESS * similarities)
    return masses / masses.sum()


class PredicateSlates:
    def __init__(self, scene: Scene, things: Sequence[Link]) -> None:
        self.scene, self.question, self.index = scene, scene.question, scene.index
        self.named = [link.span for link in things if link.role == "subj" or link.entry is not None]
        words = scene.words_outside(link.span for link in things if link.role == "subj")
        vector = scene.vector(words)
        self.unnamed_text = "".join(word.key for word in words)
        self.sentence_types = self.index.language.sentence_types.probabilities(words, vector)
        self.by_question = self.index.entries.predicate_similarities(vector)
        self.tagged = [span for span in scene.tagged("pred") if not any(contains(name, span) for name in self.named)]

        graph = self.index.graph
        self.subjects = [link.entry for link in things if link.role == "subj" and link.entry is not None]
        objects = [link.entry for link in things if link.role == "obj" and link.entry is not None]
        self.owned = frozenset().union(*map(graph.predicates_of, self.subjects))
        self.of_class = frozenset().union(*map(self.index.expected_predicates, self.subjects))
        self.incoming = frozenset().union(*map(graph.predicates_to, self.subjects))
        self.holding = frozenset().union(*map(graph.predicates_to, objects))
        hops = [self.index.hops(term) for term in self.subjects + objects]
        self.leading = frozenset().union(*(leading for leading, _ in hops))
        self.beyond = frozenset().union(*(beyond for _, beyond in hops))

    def _spans(self) -> list[Range]:
        if not self.scene.method.alternatives:
            return self.tagged
        chances = list(self.scene.tagging.chances["pred"])
        for start, end in self.named:
            chances[start:end] = [0.0] * (end - start)
        peak = max(chances, default=0.0)
        runs = self.scene.likely_runs(chances, min(0.25, max(0.4 * peak, 1e-3)))
        labels = [span for span in self.index.predicate_mentions(self.question) if min(chances[slice(*span)]) > 0]
        clean = [span for span in self.tagged if not any(overlaps(span, name) for name in self.named)]
        return list(dict.fromkeys([*clean, *runs, *labels]))[: len(clean) + _MOST_SPANS]

    def _clause(self, span: Range) -> Range:
        """The span with the words around it, up to the next predicate or the sentence's edge."""
        (start, end), words = span, self.question.words
        others = [other for other in self.tagged if not overlaps(other, span)]
        low = max((other_end for _, other_end in others if other_end <= start), default=0)
        high = min((other_start for other_start, _ in others if other_start >= end), default=len(words))
        while start > low and words[start - 1].surface not in "。!?":
            start -= 1
        while end < high and words[end].surface not in "。!?":
            end += 1
        return start, end

    def _shortlist(self, similarities: np.ndarray) -> list[int]:
        count = self.scene.method.shortlist
        order = (-similarities).argsort(kind="stable").tolist()
        if "graph" not in self.scene.method.groups:
            return order[: 2 * count]
        near = self.of_class | self.beyond | self.holding | self.incoming
        close = [predicate for predicate in order if predicate in near][:count] if near else []
        return list(dict.fromkeys(order[:count] + close))

    def _entry_features(self, predicate: int, said: str, unit: str, vector: np.ndarray) -> tuple[float, ...]:
        wording, described = self.index.wordings[predicate], self.index.graph.predicates[predicate]
        name = max(wording.keys, key=lambda key: surface.ratio(said, key))
        return (
            *surface.surface_features(said, name), 0.0,
            name in self.unnamed_text, surface.common_length(self.unnamed_text, name) / len(name), said[-1] == name[-1],
            (self.index.phrasings[predicate] @ vector).max(), said in wording.synonyms, unit in wording.units,
            predicate in self.owned, predicate in self.of_class, bool(self.subjects) and predicate not in self.of_class,
            predicate in self.beyond and len(self.tagged) > 1, predicate in self.incoming, predicate in self.holding,
            predicate in self.leading and len(self.tagged) > 1, len(described.steps) > 1, described.role is not None,
        )  # fmt: skip

    def _span_features(self, span: Range, types: np.ndarray) -> tuple[float, ...]:
        (start, end), words, spaced = span, self.question.words, self.question.spaced
        chance = sum(self.scene.tagging.chances["pred"][start:end]) / (end - start)
        explained = any(overlaps(name, (start - 1, start)) for name in self.named)
        return (
            chance, log_chance(chance), span in self.tagged,
            any(other != span and contains(other, span) for other in self.tagged),
            bool(self.tagged) and not any(overlaps(other, span) for other in self.tagged), not self.tagged,
            (end - start) / 8, all(word.noun for word in words[start:end]),
            start > 0 and words[start - 1].noun and not spaced(start) and not explained,
            end < len(words) and words[end].noun and not spaced(end), bool(self.subjects), types[self.index.type_number["chat"]],
            start > 1 and words[start - 1].surface == "の" and not any(end == start - 1 for _, end in self.named),
        )  # fmt: skip

    def _slate(self, span: Range) -> Slate:
        scene, index, language = self.scene, self.index, self.index.language
        words, said = self.question.words[slice(*span)], self.question.key(*span)
        clause = scene.words_outside(self.named, self._clause(span))
        vector, clause_vector = scene.vector(words), scene.vector(clause)
        by_span, by_clause = (index.entries.predicate_similarities(v) for v in (vector, clause_vector))
        by_centre = index.phrasing_centres @ vector
        chosen = self._shortlist(by_span + 0.5 * (by_clause + by_centre) if scene.method.tuned else by_span)

        # The sentence's type speaks for its only predicate; among several, each has its own.
        alone = all(overlaps(other, span) for other in self.tagged)
        types = self.sentence_types if alone else language.sentence_types.probabilities(clause, clause_vector)
        inventories = language.sentence_types.inventories
        qts, qtp = inventories.only_top(types), index.qtp[chosen]
        best_concept = float((language.concept_vectors @ vector).max(initial=0.0))
        asked = _ASKED_UNIT.search(self.question.piece(*self._clause(span)))

        features = np.empty((len(chosen), len(FEATURES)), np.float32)
        features[:, : len(_VECTOR_FEATURES)] = np.array([
            by_span[chosen], index.entries.of_labels[chosen] @ vector, *(inventories.membership * qts) @ qtp.T,
            by_clause[chosen], self.by_question[chosen], _shares(by_span)[chosen], _shares(by_clause)[chosen],
            by_centre[chosen], index.phrasing_centres[chosen] @ clause_vector,
            np.exp(4 * np.minimum(0, by_span[chosen] - best_concept)),
            index.value_vectors[chosen] @ vector, *(inventories.membership * types) @ index.value_fits[chosen].T,
        ]).T  # fmt: skip
        shared = (*self._span_features(span, types), best_concept)
        unit = asked[1] if asked else ""
        features[:, len(_VECTOR_FEATURES) :] = [(*self._entry_features(p, said, unit, vector), *shared) for p in chosen]
        domain_vectors, described = scene.domain.words(words), index.graph.predicates
        features[:, _DOMAIN] = [scene.domain.similarity(domain_vectors, described[p].label) for p in chosen]
        return Slate(span, "pred", chosen, with_maxima(features), (qts, qtp))

    def all(self) -> list[Slate]:
        return [self._slate(span) for span in self._spans() if self.question.key(*span)]


_DOMAIN = FEATURES.index("domain: label")
