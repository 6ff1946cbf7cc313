"""Candidates and features for spans that may name a subject or an object."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from Levenshtein import ratio

from zsnlu.kb.entries import label_vector
from zsnlu.kb.names import Key, Kind
from zsnlu.ranker import surface
from zsnlu.ranker.scene import Scene, contains, overlaps
from zsnlu.ranker.slate import Slate, log_chance, with_maxima
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import Range
from zsnlu.text.tokens import words_of

_MOST_CANDIDATES, _MOST_SPANS, _LEAST_CHANCE = 6, 24, 0.05
_DIGITS, _AMOUNT = re.compile(r"\d+"), re.compile(r"(?:\d+\D{0,2}){1,3}")
_ENTRY_FEATURES = (
    *surface.FEATURES, "vectors: label", "domain: label",
    "names: share of span", "names: share of name", "names: start", "names: end", "names: sound", "names: same sound",
    "names: words found", "names: all words found", "names: replaced word", "names: other number", "names: one slip",
    "names: rarity", "names: alone", "names: alias", "names: reading", "names: equal and long", "names: matched length",
    "context: name in question", "context: equal but attached", "context: part and attached",
    "graph: literal", "graph: has facts", "graph: is a value", "graph: shared value", "graph: predicate fits",
    "graph: other role fits", "graph: value of another name", "graph: has another name", "tagger: role when equal",
    "context: replaced before", "context: replaced after", "context: part like a predicate", "context: part like a class",
    "context: part pointed at", "context: part beside a whole name", "context: part with no noun",
    "context: small common part",
)  # fmt: skip
_SPAN_FEATURES = (
    "tagger: role", "tagger: log role", "tagger: other role", "tagger: pred", "tagger: best span", "tagger: inside best",
    "tagger: neighbour", "context: noun before", "context: noun after", "context: inside a name",
    "context: holds a name", "context: is a predicate", "context: is a class", "context: number", "context: length",
    "context: another subject", "context: like a predicate", "context: proper noun", "context: earlier sentence",
    "context: generic", "context: amount",
)  # fmt: skip
_NOT_PARTIAL = (0.0,) * 5
FEATURES = _ENTRY_FEATURES + _SPAN_FEATURES


class _Candidate(NamedTuple):
    likeness: float
    term: int
    key: str
    kind: int


@lru_cache(maxsize=4096)
def _reading(label: str) -> str:
    return "".join(word.reading for word in words_of(label[:60]))


class ThingSlates:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.question, self.graph = scene, scene.question, scene.index.graph
        chances = scene.tagging.chances
        self.naming = [subj + obj for subj, obj in zip(chances["subj"], chances["obj"], strict=True)]
        self.tagged = scene.tagged("subj", "obj")
        fits = scene.index.entries.predicate_similarities(scene.vector(scene.words_outside(self.tagged)))
        self.fits: list[float] = (1 + fits - fits.max()).tolist()

    def _spans(self) -> list[Range]:
        if not self.scene.method.alternatives:
            return self.tagged
        mentions = self.scene.mentions
        exact = [span for span in mentions.whole if not self._inside_a_name(span)]
        loose = [*mentions.whole, *mentions.sounding, *mentions.partial, *self.scene.likely_runs(self.naming, 0.2)]
        likely = [span for span in loose if max(self.naming[slice(*span)]) > _LEAST_CHANCE]
        free = [span for span in likely if not self._inside_a_name(span) or span in mentions.whole]
        # A long name that is spelled out in full is not taken apart.
        long = [at for at, key in mentions.whole.items() if len(key.text) > 5 and key.owners[0][1] == Kind.NAME]
        spans = list(dict.fromkeys([*self.tagged, *exact, *free]))[: len(self.tagged) + _MOST_SPANS]
        return [span for span in spans if not any(at != span and contains(at, span) for at in long)]

    def _inside_a_name(self, span: Range) -> bool:
        return any(other != span and contains(other, span) for other in self.scene.mentions.whole)

    def _keys(self, span: Range, said: str, sound: str) -> list[Key]:
        mentions = self.scene.mentions
        keys = [key for found in (mentions.whole, mentions.sounding) for at, key in found.items() if overlaps(at, span)]
        if span in self.tagged and span not in mentions.whole:
            keys += self.scene.index.names.resembling([said, sound], _MOST_CANDIDATES)
        return keys + mentions.resembling

    def _candidates(self, span: Range, said: str, sound: str, vector: np.ndarray) -> list[_Candidate]:
        """Each term by its likest name. Literals that fold alike count once."""
        best: dict[int, _Candidate] = {}
        for key in self._keys(span, said, sound):
            shared = surface.common_length(said, key.text)
            likeness = max(0.7 * shared / len(said) + 0.3 * shared / len(key.text), 0.95 * ratio(sound, key.text))
            literals = 0
            for term, kind in key.owners[: 3 * _MOST_CANDIDATES] if likeness > 0.3 else ():
                literals += kind == Kind.VALUE
                if (kind != Kind.VALUE or literals == 1) and (term not in best or best[term].likeness < likeness):
                    best[term] = _Candidate(likeness, term, key.text, kind)
        ranked = sorted(best.values(), key=lambda candidate: (-candidate.likeness, candidate.kind, candidate.term))
        whole = sum(candidate.likeness > 0.999 for candidate in ranked)
        found = ranked[: whole + 1 if whole else _MOST_CANDIDATES]
        if span in self.tagged and not ((whole or _DIGITS.search(said)) and self.scene.method.alternatives):
            count = 2 if self.scene.method.alternatives else self.scene.method.shortlist
            for term in self.scene.index.entries.nearest(self.scene.tagging.spans[span], vector, count):
                if all(term != other.term for other in found) and (text := fold(self.graph.label(term)[:60])):
                    found.append(_Candidate(0.0, term, text, Kind.NAME))
        return found

    def _attached(self, span: Range) -> tuple[bool, bool]:
        """Whether a noun runs on before and after the span, which may make it another name."""
        words, spaced, (start, end) = self.question.words, self.question.spaced, span
        return (
            start > 0 and words[start - 1].noun and not spaced(start),
            end < len(words) and words[end].noun and not spaced(end),
        )

    def _name_features(self, span: Range, said: str, sound: str, candidate: _Candidate) -> tuple[float, ...]:
        name, kind, rarity = candidate.key, candidate.kind, self.scene.index.language.encoder.table.rarity
        name_sound = name if kind == Kind.READING else _reading(self.graph.label(candidate.term))
        content = [word for word in self.question.words[slice(*span)] if word.content]
        found = [w for w in content if w.key in name or (len(w.reading) > 1 and w.reading in name_sound)]
        shared, equal, same_sound = surface.common_length(said, name), said == name, sound == name_sound
        complete = equal or same_sound or said in name or len(found) == len(content)
        return (
            shared / len(said), shared / len(name), name[:2] == said[:2], name[-2:] == said[-2:],
            ratio(sound, name_sound), same_sound,
            1.0 if complete else sum(len(word.key) for word in found) / len(said), complete,
            not complete and shared < len(name) - 0.5 and shared < len(said) - 0.5,
            not complete and not set(_DIGITS.findall(said)) <= set(_DIGITS.findall(name)),
            not equal and shared > 3 and max(len(said), len(name)) - shared < 1.5,
            max((rarity(word.base) for word in found), default=0.0), 0.0,
            kind == Kind.ALIAS, kind == Kind.READING, equal and len(said) > 3, shared / 10,
        )  # fmt: skip

    def _graph_features(self, term: int, role: str, others: list[int]) -> tuple[float, ...]:
        graph = self.graph
        fits = [
            max((self.fits[predicate] for predicate in predicates), default=0.0)
            for predicates in (graph.predicates_of(term), graph.predicates_to(term))
        ]
        uses = graph.by_value.size(term)
        return (
            graph.is_literal(term), graph.by_subject.size(term) > 0, uses > 0, uses > 1,
            *(fits if role == "subj" else fits[::-1]),
            any(term in graph.values_of(other) for other in others), not graph.values_of(term).isdisjoint(others),
        )  # fmt: skip

    def _replaced(self, span: Range, said: str, name: str) -> tuple[float, float]:
        """On each side: how far a word that the name lacks stands where the name goes on. 北部図書館 is no 南部図書館."""
        words, (start, end) = self.question.words, span
        sides = (
            (range(start - 1, max(start - 3, -1), -1), not name.startswith(said[:2])),
            (range(end, min(end + 2, len(words))), not name.endswith(said[-2:])),
        )
        found = []
        for neighbours, goes_on in sides:
            nearest = next((number for number in neighbours if words[number].key), None)
            foreign = goes_on and nearest is not None and words[nearest].content and words[nearest].key not in name
            found.append(0.3 * words[nearest].noun + 0.7 * self.naming[nearest] if foreign and nearest is not None else 0.0)
        return found[0], found[1]

    def _span_features(self, span: Range, said: str, role: str, like_predicate: float) -> tuple[float, ...]:
        scene, words, (start, end) = self.scene, self.question.words, span
        chance, naming, pred = (
            sum(chances[start:end]) / (end - start)
            for chances in (scene.tagging.chances[role], self.naming, scene.tagging.chances["pred"])
        )
        return (
            chance, log_chance(chance), naming - chance, pred, span in self.tagged,
            any(other != span and contains(other, span) for other in self.tagged),
            max(self.naming[start - 1] if start else 0.0, self.naming[end] if end < len(self.naming) else 0.0),
            *self._attached(span), self._inside_a_name(span),
            any(other != span and contains(span, other) for other in scene.mentions.whole),
            said in scene.index.predicate_keys, said in scene.index.class_keys, said[0].isdigit(), len(said) / 12,
            any(not overlaps(other, span) for other in scene.tagged("subj")), like_predicate,
            any("固有" in word.detail for word in words[start:end]), any(word.surface == "。" for word in words[end:]),
            bool(pattern("generic").fullmatch(self.question.piece(*span))), bool(_AMOUNT.fullmatch(said)),
        )  # fmt: skip

    def _roles(self, span: Range, term: int) -> list[str]:
        graph = self.graph
        possible = ["obj"] if graph.is_literal(term) else ["subj", "obj"] if graph.by_value.size(term) else ["subj"]
        return [role for role in possible if self.scene.method.alternatives or role == self.scene.tagging.spans[span]]

    def _slates(self, span: Range) -> Iterator[Slate]:
        scene, words, said = self.scene, self.question.words[slice(*span)], self.question.key(*span)
        sound, attached = "".join(word.reading for word in words), any(self._attached(span))
        vector, domain_vectors = scene.vector(words), scene.domain.words(words)
        candidates = self._candidates(span, said, sound, vector)
        if not candidates:
            return
        beside = [key for at, key in scene.mentions.whole.items() if not overlaps(at, span)][:6]
        others = [term for key in beside for term, _ in key.owners[:2]]
        like_predicate = float(scene.index.entries.predicate_similarities(vector).max())
        rarity = max(scene.index.language.encoder.table.rarity(word.base) for word in words)
        when_partial = (
            like_predicate, scene.index.class_likeness(vector),
            bool(pattern("pointing").search(self.question.piece(max(span[0] - 2, 0), span[0]))),
            any(len(key.text) > 2 and self.graph.by_subject.size(key.owners[0][0]) for key in beside),
            not any(word.noun and word.pos == "名詞" for word in words),
        )  # fmt: skip
        for role in ("subj", "obj"):
            fitting = [candidate for candidate in candidates if role in self._roles(span, candidate.term)]
            if not fitting:
                continue
            shared, rows = self._span_features(span, said, role, like_predicate), []
            for candidate in fitting:
                term, name = candidate.term, candidate.key
                rows.append((
                    *surface.surface_features(said, name),
                    vector.dot(label_vector(self.graph, scene.index.language.encoder, term)),
                    scene.domain.similarity(domain_vectors, self.graph.label(term)[:60]),
                    *self._name_features(span, said, sound, candidate),
                    surface.common_length(self.question.folded, name) / len(name),
                    attached and said == name, attached and said != name,
                    *self._graph_features(term, role, others), shared[0] * (said == name),
                    *self._replaced(span, said, name), *(_NOT_PARTIAL if said == name and candidate.kind != Kind.READING else when_partial),
                    4 * (1 - rarity) * (1 - len(said) / len(name)), *shared,
                ))  # fmt: skip
            features = np.array(rows, np.float32)
            complete = features[:, COMPLETE]
            features[:, _ALONE] = complete / max(1.0, complete.sum())
            yield Slate(span, role, [candidate.term for candidate in fitting], with_maxima(features))

    def all(self) -> list[Slate]:
        return [slate for span in self._spans() if self.question.key(*span) for slate in self._slates(span)]


COMPLETE, _ALONE = FEATURES.index("names: all words found"), FEATURES.index("names: alone")
EQUAL = FEATURES.index("surface: equal")
