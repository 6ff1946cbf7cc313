"""Features for spans that may name a subject or an object. Each function returns those listed above it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from Levenshtein import ratio

from zsnlu.kb.index.entries import short_label
from zsnlu.kb.names import Kind
from zsnlu.ranker import surface
from zsnlu.ranker.candidates import Candidate, find_candidates, name_spans, within
from zsnlu.ranker.shortlist import Shortlist, log_chance, with_maxima
from zsnlu.ranker.tagged import TaggedQuestion, contains, overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import TokenRange
from zsnlu.text.tokens import words_of

_DIGITS, _AMOUNT = re.compile(r"\d+"), re.compile(r"(?:\d++\D{0,2}){1,3}")


@lru_cache(maxsize=4096)
def _reading(label: str) -> str:
    return "".join(word.reading for word in words_of(label))


class _NameSpan:
    def __init__(self, shortlists: "ThingShortlists", span: TokenRange, said: str, sound: str) -> None:
        self.sentence = sentence = shortlists.sentence
        self.span, self.said, self.sound, self.naming, self.fits = span, said, sound, shortlists.naming, shortlists.fits
        self.graph, self.sense, self.words = sentence.index.graph, sentence.sense(span), sentence.question.words
        self.rarity = sentence.index.language.encoder.table.rarity
        self.beside = [key for at, key in sentence.mentions.whole.items() if not overlaps(at, span)][:6]
        (start, end), spaced = span, sentence.question.spaced
        self.labels_before = [
            sentence.question.key(*at) for at in sentence.predicate_mentions if 0 <= start - at[1] <= 1
        ]
        # A noun that runs on before or after the span may make it another name.
        self.attached = (
            start > 0 and self.words[start - 1].noun and not spaced(start),
            end < len(self.words) and self.words[end].noun and not spaced(end),
        )

    LIKENESS = (*surface.FEATURES, "vectors: label", "domain: label")

    def likeness(self, candidate: Candidate) -> tuple[float, ...]:
        label, domain = short_label(self.graph, candidate.term), self.sentence.domain
        return (
            *surface.surface_features(self.said, candidate.key),
            self.sense.vector.dot(self.sentence.index.language.encoder.text(label)),
            domain.similarity(domain.words(self.sense.words), label),
        )

    NAME = (
        "names: share of span", "names: share of name", "names: start", "names: end",
        "names: sound", "names: same sound", "names: words found", "names: all words found",
        "names: replaced word", "names: other number", "names: other kanji", "names: one slip",
        "names: rarity", "names: alone",
        "names: alias", "names: reading", "names: equal and long", "names: matched length", "names: pairs found",
    )  # fmt: skip

    def name(self, candidate: Candidate) -> tuple[float, ...]:
        said, sound, name, kind = self.said, self.sound, candidate.key, candidate.kind
        name_sound = name if kind == Kind.READING else _reading(short_label(self.graph, candidate.term))
        content = [word for word in self.sense.words if word.content]
        found = [word for word in content if word.key in name or (len(word.reading) > 1 and word.reading in name_sound)]
        shared, equal, same_sound = surface.common_length(said, name), said == name, sound == name_sound
        complete = same_sound or said in name or len(found) == len(content)
        telling = not equal and not same_sound and kind != Kind.READING and surface.tell_apart(said, name)
        complete = complete and not telling
        return (
            shared / len(said), shared / len(name), name[:2] == said[:2], name[-2:] == said[-2:],
            ratio(sound, name_sound), same_sound, complete or sum(len(w.key) for w in found) / len(said), complete,
            not complete and shared < min(len(name), len(said)) - 0.5,
            not complete and not set(_DIGITS.findall(said)) <= set(_DIGITS.findall(name)),
            telling,
            not equal and not telling and shared > 3 and max(len(said), len(name)) - shared < 1.5,
            max([self.rarity(word.base) for word in found], default=0.0), 0.0,  # "alone" needs the other candidates
            kind == Kind.ALIAS, kind == Kind.READING, equal and len(said) > 3, shared / 10,
            equal or sum(said[at : at + 2] in name for at in range(len(said) - 1)) / max(len(said) - 1, 1),
        )  # fmt: skip

    def _replaced(self, name: str, neighbours: range) -> float:
        """How far a word that the name lacks stands where the name goes on: 北部図書館 is no 南部図書館."""
        at = next((number for number in neighbours if 0 <= number < len(self.words) and self.words[number].key), None)
        if (
            at is None
            or not self.words[at].content
            or self.words[at].key in name
            or pattern("title").fullmatch(self.words[at].surface)
        ):
            return 0.0
        return 0.3 * self.words[at].noun + 0.7 * self.naming[at]

    PART = (
        "context: name in question", "context: equal but attached", "context: part and attached",
        "context: replaced before", "context: replaced after", "context: small common part",
        "context: part like a predicate", "context: part like a class", "context: part pointed at",
        "context: part beside a whole name", "context: part with no noun",
    )  # fmt: skip

    def part(self, candidate: Candidate) -> tuple[float, ...]:
        """What speaks against taking a part for the whole name."""
        said, name, (start, end), question = self.said, candidate.key, self.span, self.sentence.question
        if said == name and candidate.kind != Kind.READING:
            return 1.0, any(self.attached), *[0.0] * (len(self.PART) - 2)
        return (
            surface.common_length(question.folded, name) / len(name), 0.0, any(self.attached),
            not name.startswith(said[:2]) and self._replaced(name, range(start - 1, start - 3, -1)),
            not name.endswith(said[-2:]) and self._replaced(name, range(end, end + 2)),
            4 * (1 - max(self.rarity(word.base) for word in self.sense.words)) * (1 - len(said) / len(name)),
            self.sense.best_predicate, self.sense.best_class,
            bool(pattern("pointing").search(question.piece(max(start - 2, 0), start))),
            any(len(key.text) > 2 and self.graph.by_subject.size(key.owners[0][0]) for key in self.beside),
            not any(word.noun and word.pos == "名詞" for word in self.sense.words),
        )  # fmt: skip

    GRAPH = (
        "graph: literal", "graph: has facts", "graph: is a value", "graph: shared value",
        "graph: predicate fits", "graph: other role fits", "graph: value of another name", "graph: has another name",
        "graph: after its predicate",
    )  # fmt: skip

    def in_graph(self, term: int, role: str) -> tuple[float, ...]:
        graph, fit, uses = self.graph, self.fits.__getitem__, self.graph.by_value.size(term)
        outward, inward = graph.predicates_of(term), graph.predicates_to(term)
        fits = max(map(fit, outward), default=0.0), max(map(fit, inward), default=0.0)
        others = [other for key in self.beside for other, _ in key.owners[:2]]
        return (
            graph.is_literal(term), bool(outward), uses > 0, uses > 1, *(fits if role == "subj" else fits[::-1]),
            any(term in graph.values_of(other) for other in others), not graph.values_of(term).isdisjoint(others),
            any(label in self.sentence.index.wordings[p].keys for label in self.labels_before for p in inward),
        )  # fmt: skip

    PLACE = (
        "tagger: role", "tagger: log role", "tagger: other role", "tagger: pred",
        "tagger: best span", "tagger: inside best", "tagger: neighbour",
        "context: noun before", "context: noun after", "context: inside a name", "context: holds a name",
        "context: is a predicate", "context: is a class", "context: number", "context: length",
        "context: another subject", "context: like a predicate", "context: proper noun", "context: earlier sentence",
        "context: generic", "context: amount", "context: next to another name",
    )  # fmt: skip

    def place(self, role: str) -> tuple[float, ...]:
        sentence, span, (start, end), said = self.sentence, self.span, self.span, self.said
        chance, pred = (sum(sentence.tagging.chances[name][start:end]) / (end - start) for name in (role, "pred"))
        tagged, whole = sentence.tagged("subj", "obj"), sentence.mentions.whole
        return (
            chance, log_chance(chance), sum(self.naming[start:end]) / (end - start) - chance, pred,
            span in tagged, within(span, tagged),
            max([0.0, *self.naming[start - 1 : start], *self.naming[end : end + 1]]),
            *self.attached, within(span, whole), any(other != span and contains(span, other) for other in whole),
            said in sentence.index.predicate_keys, said in sentence.index.class_keys, said[0].isdigit(), len(said) / 12,
            any(not overlaps(other, span) for other in sentence.tagged("subj")), self.sense.best_predicate,
            any("固有" in word.detail for word in self.sense.words),
            "。" in sentence.question.piece(end, len(self.words)),
            bool(pattern("generic").fullmatch(sentence.question.piece(start, end))), bool(_AMOUNT.fullmatch(said)),
            any(other[1] == start or other[0] == end for other in (*whole, *sentence.predicate_mentions)),
        )  # fmt: skip

    def shortlist(self, role: str, candidates: list[Candidate]) -> Shortlist:
        place = self.place(role)
        rows = [
            [*self.likeness(c), *self.name(c), *self.part(c), *self.in_graph(c.term, role), *place] for c in candidates
        ]
        complete = max(1, sum(row[COMPLETE] for row in rows))
        for row in rows:
            row[_ALONE] = row[COMPLETE] / complete
            row.append(place[0] * row[EQUAL])
        return Shortlist(self.span, role, [candidate.term for candidate in candidates], with_maxima(rows))


FEATURES = (
    *_NameSpan.LIKENESS, *_NameSpan.NAME, *_NameSpan.PART, *_NameSpan.GRAPH, *_NameSpan.PLACE,
    "tagger: role when equal",
)  # fmt: skip
EQUAL, COMPLETE, _ALONE = map(FEATURES.index, ("surface: equal", "names: all words found", "names: alone"))


class ThingShortlists:
    def __init__(self, sentence: TaggedQuestion) -> None:
        self.sentence = sentence
        chances, rest = (
            sentence.tagging.chances,
            sentence.index.sense(sentence.words_outside(sentence.tagged("subj", "obj"))),
        )
        self.naming = [subj + obj for subj, obj in zip(chances["subj"], chances["obj"], strict=True)]
        self.fits: list[float] = (rest.of_predicates + (1 - rest.best_predicate)).tolist()

    def _shortlists(self, span: TokenRange) -> Iterator[Shortlist]:
        sentence, graph, said = self.sentence, self.sentence.index.graph, self.sentence.question.key(*span)
        sound = "".join([word.reading for word in sentence.question.words[span[0] : span[1]]])
        candidates = find_candidates(sentence, span, said, sound)
        if not candidates:
            return
        described = _NameSpan(self, span, said, sound)
        for role, fitting in (
            ("subj", [candidate for candidate in candidates if not graph.is_literal(candidate.term)]),
            ("obj", [c for c in candidates if graph.is_literal(c.term) or graph.by_value.size(c.term)]),
        ):
            if fitting and (sentence.method.alternatives or role == sentence.tagging.spans[span]):
                yield described.shortlist(role, fitting)

    def all(self) -> list[Shortlist]:
        return [shortlist for span in name_spans(self.sentence, self.naming) for shortlist in self._shortlists(span)]
