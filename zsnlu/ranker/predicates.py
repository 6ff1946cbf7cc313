"""Candidates and features for spans that may express a predicate."""

from collections.abc import Sequence

import numpy as np

from zsnlu.ranker import surface
from zsnlu.ranker.link import Link
from zsnlu.ranker.phrases import HOP, LISTED, SOURCES, Phrases
from zsnlu.ranker.profile import LABEL_WORDS, PHRASINGS, VALUES
from zsnlu.ranker.scene import Scene, contains, overlaps
from zsnlu.ranker.slate import Slate, log_chance, with_maxima
from zsnlu.text.cues import pattern
from zsnlu.text.question import Range
from zsnlu.text.tokens import Word

_SHARPNESS, _SURE = 12.0, 0.7
_VECTOR_FEATURES = (
    "vectors: wording", "vectors: label", "q-match: coarse", "q-match: ene1", "q-match: ene2",
    "context: clause", "context: question", "context: share of span", "context: share of clause",
    "graph: share of own", "lexicon: centre", "lexicon: centre of clause", "lexicon: against all concepts",
    "values: vector", "values: coarse fit", "values: ene1 fit", "values: ene2 fit",
    "lexicon: phrasing", "values: closest", "context: label's words found", "context: label's worst word",
    "lexicon: span's words found", "lexicon: span's worst word", "lexicon: last word",
)  # fmt: skip
_ENTRY_FEATURES = (
    *surface.FEATURES, "domain: label", "context: label in question", "context: share of label",
    "context: same ending", "lexicon: synonym", "values: unit",
    "graph: subject has", "graph: class has", "graph: subject lacks", "graph: subject of no class lacks",
    "graph: one hop away", "graph: points at subject", "graph: holds object", "graph: leads on", "graph: nested",
    "graph: role",
)  # fmt: skip
_SPAN_FEATURES = (
    "tagger: role", "tagger: log role", "tagger: share of peak", "tagger: inside best", "tagger: beside best",
    "tagger: no best", "tagger: holds several", *(f"tagger: {source} span" for source in SOURCES),
    "tagger: falls into a list", "tagger: falls into hops",
    "context: length", "context: all nouns", "context: noun before", "context: noun after", "context: interrogative",
    "context: has subject", "context: has object", "context: chat", "context: unexplained noun",
    "context: before subject", "context: right after a name", "context: earlier sentence", "context: last predicate",
    "context: like a class", "context: generic", "graph: few predicates", "lexicon: best concept",
)  # fmt: skip
FEATURES = _VECTOR_FEATURES + _ENTRY_FEATURES + _SPAN_FEATURES


def _shares(similarities: np.ndarray) -> np.ndarray:
    masses = np.exp(_SHARPNESS * similarities)
    return masses / masses.sum()


class PredicateSlates:
    def __init__(self, scene: Scene, things: Sequence[Link], hidden: int | None = None) -> None:
        """Training may hide a predicate, to show what a question looks like when the KB lacks it."""
        self.hidden = hidden
        self.scene, self.question, self.index = scene, scene.question, scene.index
        words = scene.words_outside(link.span for link in things if link.role == "subj")
        vector = scene.vector(words)
        self.unnamed_text = "".join(word.key for word in words)
        self.sentence_types = self.index.language.sentence_types.probabilities(words, vector)
        self.by_question = self.index.entries.predicate_similarities(vector)

        graph, linked = self.index.graph, [(link, link.entry) for link in things if link.entry is not None]
        self.subjects = [entry for link, entry in linked if link.role == "subj"]
        self.objects = [entry for link, entry in linked if link.role == "obj"]
        self.first_subject = min((link.span[0] for link, _ in linked if link.role == "subj"), default=0)
        self.classless = bool(self.subjects) and not any(map(graph.types.size, self.subjects))
        self.owned = frozenset().union(*map(graph.predicates_of, self.subjects))
        self.of_class = frozenset().union(*map(self.index.expected_predicates, self.subjects))
        self.incoming = frozenset().union(*map(graph.predicates_to, self.subjects))
        self.holding = frozenset().union(*map(graph.predicates_to, self.objects))
        hops = [self.index.hops(term) for term in self.subjects + self.objects]
        self.leading = frozenset().union(*(leading for leading, _ in hops))
        self.beyond = frozenset().union(*(beyond for _, beyond in hops))

        doubted = [link.span for link, _ in linked if link.confidence < _SURE or link.span not in scene.mentions.whole]
        self.doubtful = [span for span in doubted if self._like_a_predicate(span)]
        self.named = [
            link.span for link in things if (link.role == "subj" or link.entry is not None) and link.span not in self.doubtful
        ]
        self.phrases = Phrases(scene, self.named, sorted(self.leading))
        self.tagged = self.phrases.tagged

    def _like_a_predicate(self, span: Range) -> bool:
        vector = self.scene.vector(self.question.words[slice(*span)])
        return self.scene.method.alternatives and self.index.entries.predicate_similarities(vector).max() > 0.55

    def _shortlist(self, similarities: np.ndarray) -> list[int]:
        count = self.scene.method.shortlist
        order = (-similarities).argsort(kind="stable").tolist()
        if self.hidden is not None:
            order.remove(self.hidden)
        if "graph" not in self.scene.method.groups:
            return order[: 2 * count]
        chosen = order[:count]
        for near in (self.of_class, self.beyond | self.holding | self.incoming):
            chosen += [predicate for predicate in order if predicate in near][: count - 1] if near else []
        return list(dict.fromkeys(chosen))

    def _alignments(self, chosen: list[int], vector: np.ndarray, words: list[Word], clause: list[Word]) -> list[np.ndarray]:
        """Word by word: does the question hold each word of the label, and the predicate each word of the span?"""
        own = [word for word in words if word.content] or words
        others = [word for word in clause if word.content and word not in own]
        vectors = np.array([vector, *map(self.index.language.encoder.word, own + others)])
        sizes = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-6
        similarities = self.index.exemplars[chosen] @ (vectors.T / sizes)
        label_words, label_weights = similarities[:, LABEL_WORDS].max(axis=2), self.index.label_weights[chosen]
        span_words, span_weights = similarities[:, :, 1 : 1 + len(own)].max(axis=1), sizes[1 : 1 + len(own)]
        return [
            similarities[:, PHRASINGS, 0].max(axis=1),
            similarities[:, VALUES].max(axis=(1, 2)),
            (label_words * label_weights).sum(axis=1),
            label_words.min(axis=1),
            span_words @ (span_weights / span_weights.sum()),
            1 - ((1 - span_words) * (span_weights / span_weights.max())).max(axis=1),
            span_words[:, -1],
        ]

    def _entry_features(self, predicate: int, said: str, unit: str, domain: float) -> tuple[float, ...]:
        wording, described = self.index.wordings[predicate], self.index.graph.predicates[predicate]
        name = max(wording.keys, key=lambda key: surface.ratio(said, key))
        lacking, several = bool(self.subjects) and predicate not in self.of_class, len(self.phrases.found) > 1
        return (
            *surface.surface_features(said, name), domain,
            name in self.unnamed_text, surface.common_length(self.unnamed_text, name) / len(name), said[-1] == name[-1],
            said in wording.synonyms, unit in wording.units,
            predicate in self.owned, predicate in self.of_class, lacking, lacking and self.classless,
            predicate in self.beyond and self.chained, predicate in self.incoming, predicate in self.holding,
            predicate in self.leading and several, len(described.steps) > 1, described.role is not None,
        )  # fmt: skip

    def _span_features(self, span: Range, types: np.ndarray, vector: np.ndarray) -> tuple[float, ...]:
        (start, end), words, spaced, phrases = span, self.question.words, self.question.spaced, self.phrases
        chances, name_ends = self.scene.tagging.chances["pred"], [name_end for _, name_end in self.named]
        chance, touching = sum(chances[start:end]) / (end - start), sum(overlaps(other, span) for other in self.tagged)
        divided, later = phrases.divided.get(span, ()), [other for other in self.tagged if other[0] >= end]
        return (
            chance, log_chance(chance), chance / (max(chances) + 1e-9),
            any(other != span and contains(other, span) for other in self.tagged),
            bool(self.tagged) and not touching, not self.tagged, touching > 1,
            *(source in phrases.found[span] for source in SOURCES), LISTED in divided, HOP in divided,
            (end - start) / 8, all(word.noun for word in words[start:end]),
            start > 0 and words[start - 1].noun and not spaced(start) and start not in name_ends,
            end < len(words) and words[end].noun and not spaced(end), any(phrases.asking[start:end]),
            bool(self.subjects), bool(self.objects), types[self.index.type_number["chat"]],
            start > 1 and words[start - 1].detail == "助詞-格助詞" and not any(other[1] == start - 1 for other in self.named + self.tagged),
            end <= self.first_subject, start in name_ends and not spaced(start),
            bool(later) and any(word.surface == "。" for word in words[end : later[-1][0]]), not later,
            self.index.class_likeness(vector), bool(pattern("generic").fullmatch(self.question.piece(*span))),
            len(self.owned) ** -0.5 if self.owned else 0.0,
        )  # fmt: skip

    def _slate(self, span: Range) -> Slate:
        scene, index, language = self.scene, self.index, self.index.language
        words, said, around = self.question.words[slice(*span)], self.question.key(*span), self.phrases.clause(span)
        clause = scene.words_outside(self.named, around)
        vector, clause_vector = scene.vector(words), scene.vector(clause)
        by_span, by_clause = (index.entries.predicate_similarities(v) for v in (vector, clause_vector))
        if self.hidden is not None:
            by_span[self.hidden] = by_clause[self.hidden] = -1
        by_centre = index.phrasing_centres @ vector
        chosen = self._shortlist(by_span + 0.5 * (by_clause + by_centre) if scene.method.tuned else by_span)
        # What an earlier span leads to is what this one may be asked of.
        self.chained = bool(self.objects) or any(other[1] <= span[0] for other in self.phrases.found)

        # The sentence's type speaks for its only predicate; among several, each has its own.
        alone = all(contains(span, other) or contains(around, other) for other in self.tagged)
        types = self.sentence_types if alone else language.sentence_types.probabilities(clause, clause_vector)
        inventories = language.sentence_types.inventories
        qts, qtp = inventories.only_top(types), index.qtp[chosen]
        best_concept = float((language.concept_vectors @ vector).max(initial=0.0))
        own = np.exp(_SHARPNESS * by_span[chosen]) * [predicate in self.of_class for predicate in chosen]

        features = np.empty((len(chosen), len(FEATURES)), np.float32)
        features[:, : len(_VECTOR_FEATURES)] = np.array([
            by_span[chosen], index.entries.of_labels[chosen] @ vector, *(inventories.membership * qts) @ qtp.T,
            by_clause[chosen], self.by_question[chosen], _shares(by_span)[chosen], _shares(by_clause)[chosen],
            own / (own.sum() + 1e-9), by_centre[chosen], index.phrasing_centres[chosen] @ clause_vector,
            np.exp(4 * np.minimum(0, by_span[chosen] - best_concept)),
            index.value_vectors[chosen] @ vector, *(inventories.membership * types) @ index.value_fits[chosen].T,
            *self._alignments(chosen, vector, words, clause),
        ]).T  # fmt: skip
        asked = pattern("asked_unit").search(self.question.piece(*around))
        unit, domain_vectors, described = asked[1] if asked else "", scene.domain.words(words), index.graph.predicates
        features[:, len(_VECTOR_FEATURES) : -len(_SPAN_FEATURES)] = [
            self._entry_features(p, said, unit, scene.domain.similarity(domain_vectors, described[p].label)) for p in chosen
        ]
        features[:, -len(_SPAN_FEATURES) :] = *self._span_features(span, types, vector), best_concept
        return Slate(span, "pred", chosen, with_maxima(features), (qts, qtp))

    def all(self) -> list[Slate]:
        return [self._slate(span) for span in self.phrases.gather(self.doubtful) if self.question.key(*span)]
