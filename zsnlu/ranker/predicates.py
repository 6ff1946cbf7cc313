"""Candidates and features for spans that may express a predicate."""

from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from zsnlu.kb.index.similarities import Similarities
from zsnlu.ranker import grammar, meaning, surface, surroundings
from zsnlu.ranker.candidates import within
from zsnlu.ranker.link import Link
from zsnlu.ranker.phrases import HOP, LISTED, SOURCES, Phrases
from zsnlu.ranker.shortlist import Shortlist, log_chance, with_maxima
from zsnlu.ranker.tagged import TaggedQuestion, contains, overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import TokenRange
from zsnlu.text.tokens import Word, words_of

_SURE, _LIKE_A_PREDICATE = 0.7, 0.55
_OUT_OF_REACH = 0.55  # a candidate this far behind its group's best is not ranked
_WORDING_FEATURES = (
    *surface.FEATURES, "domain: label", "context: label in question", "context: share of label",
    "context: same ending", "lexicon: synonym", "lexicon: sibling", "context: telling change",
    "values: unit", "lexicon: listed phrasing",
)  # fmt: skip
_TAGGER_FEATURES = (
    "tagger: role", "tagger: log role", "tagger: share of peak",
    "tagger: inside best", "tagger: beside best", "tagger: no best", "tagger: holds several",
    *(f"tagger: {source} span" for source in SOURCES), "tagger: falls into a list", "tagger: falls into hops",
)  # fmt: skip
_PLACE_FEATURES = (
    "context: length", "context: all nouns", "context: interrogative", "context: noun before", "context: noun after",
    "context: unexplained noun", "context: has subject", "context: has object", "context: before subject",
    "context: right after a name", "context: earlier sentence", "context: last predicate",
    "context: chat", "context: like a class", "lexicon: best concept", "context: generic",
)  # fmt: skip
_PLAIN_FEATURES = (
    *meaning.WHOLE_FEATURES, *meaning.TYPE_FEATURES, *meaning.WORD_FEATURES, *grammar.FEATURES, *_WORDING_FEATURES,
    *surroundings.FEATURES, *_TAGGER_FEATURES, *_PLACE_FEATURES,
)  # fmt: skip
# Products of two features, for what a sum of them cannot say.
_PRODUCTS = {
    "lexicon: very close phrasing": ("lexicon: phrasing", "lexicon: phrasing"),
    "context: most of span": ("context: share of span", "context: share of span"),
    "values: like the values and the label": ("lexicon: against all concepts", "values: vector"),
    "context: nouns like a class": ("context: all nouns", "context: like a class"),
    "graph: holds object and fits": ("graph: holds object", "context: share of span"),
    "graph: lacking right after a name": ("graph: subject of no class lacks", "context: right after a name"),
    "tagger: joined and close": ("tagger: joined span", "vectors: wording"),
}
_FACTORS = np.array([[_PLAIN_FEATURES.index(name) for name in pair] for pair in _PRODUCTS.values()]).T
FEATURES = (*_PLAIN_FEATURES, *_PRODUCTS)


class PredicateShortlists:
    def __init__(self, sentence: TaggedQuestion, things: Sequence[Link], hidden: int | None = None) -> None:
        """Training may hide a predicate, to show what a question looks like when the KB lacks it."""
        self.sentence, self.question, self.index, self.hidden = sentence, sentence.question, sentence.index, hidden
        self.aliased = self._aliased()
        self.sense = self._sense([link.span for link in things if link.role == "subj"])
        self.unnamed_text = "".join([word.key for word in self.sense.words])
        linked = [(link, link.entry) for link in things if link.entry is not None]
        subjects, objects = ([entry for link, entry in linked if link.role == role] for role in ("subj", "obj"))
        self.around = surroundings.Surroundings(sentence.index, subjects, objects)
        self.first_subject = min((link.span[0] for link, _ in linked if link.role == "subj"), default=0)
        self.doubtful = [link.span for link, _ in linked if self._may_be_a_predicate(link)]
        names = [link.span for link in things if link.role == "subj" or link.entry is not None]
        self.named = [span for span in names if span not in self.doubtful]
        self.phrases = Phrases(sentence, self.named, sorted(self.around.leading))
        self.tagged = self.phrases.tagged

    def _aliased(self) -> dict[int, list[Word]]:
        """The tokens of an owner's alias are read as the label, so that the alias is as good as the label."""
        labels, words = self.index.labels_of_aliases, dict[int, list[Word]]()
        for start, end in self.sentence.predicate_mentions if labels else ():
            label = labels.get(self.question.key(start, end))
            if label and not within((start, end), self.sentence.predicate_mentions):
                words |= {number: [] for number in range(start, end)} | {start: words_of(label)}
        return words

    def _sense(self, without: Sequence[TokenRange], extent: TokenRange | None = None) -> Similarities:
        return self.index.sense(self.sentence.words_outside(without, extent, self.aliased))

    def _may_be_a_predicate(self, link: Link) -> bool:
        """As 温泉 is, though it is also part of a name."""
        sentence, doubted = self.sentence, link.confidence < _SURE or link.span not in self.sentence.mentions.whole
        return sentence.method.alternatives and doubted and sentence.sense(link.span).best_predicate > _LIKE_A_PREDICATE

    def _likeliest(self, span: Similarities, clause: Similarities) -> list[int]:
        """The likest of all predicates, of the subjects' own, and of those that the graph otherwise suggests."""
        count, around = self.sentence.method.shortlist, self.around
        if not self.sentence.method.alternatives:
            order = (-span.of_predicates).argsort(kind="stable").tolist()
            return [predicate for predicate in order if predicate != self.hidden][:count]
        similarities = span.of_predicates + 0.5 * (clause.of_predicates + span.of_centres)
        scores, order, chosen = similarities.data, (-similarities).argsort(kind="stable").tolist(), []
        if self.hidden is not None:
            order.remove(self.hidden)
        for near in (range(len(scores)), around.of_class, around.beyond | around.holding | around.incoming):
            group = list(islice(filter(near.__contains__, order), min(count, len(near))))
            reach = max(scores[group[0]], scores[order[0]] - _OUT_OF_REACH) - _OUT_OF_REACH if group else 0
            chosen += [predicate for predicate in group if scores[predicate] > reach]
        return list(dict.fromkeys(chosen))

    def _wording_features(self, predicate: int, said: str, unit: str, span: Similarities) -> tuple[float, ...]:
        wording, domain, text = self.index.wordings[predicate], self.sentence.domain, self.unnamed_text
        name = surface.likest(said, wording.keys)
        return (
            *surface.surface_features(said, name),
            domain.similarity(domain.words(span.words), self.index.graph.predicates[predicate].label),
            name in text, surface.common_length(text, name) / len(name),
            said[-1] == name[-1], said in wording.synonyms, said in wording.siblings and said not in name,
            said not in wording.synonyms and surface.tell_apart(said, name), unit in wording.units,
            said in wording.phrasings,
        )  # fmt: skip

    def _tagger_features(self, span: TokenRange) -> tuple[float, ...]:
        chances, tagged, divided = (
            self.sentence.tagging.chances["pred"],
            self.tagged,
            self.phrases.divided.get(span, ()),
        )
        chance = sum(chances[span[0] : span[1]]) / (span[1] - span[0])
        touching = sum(overlaps(other, span) for other in tagged)
        return (
            chance, log_chance(chance), chance / (max(chances) + 1e-9),
            within(span, tagged), bool(tagged) and not touching, not tagged, touching > 1,
            *map(self.phrases.found[span].__contains__, SOURCES), LISTED in divided, HOP in divided,
        )  # fmt: skip

    def _place_features(self, span: TokenRange, sense: Similarities, types: np.ndarray) -> tuple[float, ...]:
        (start, end), question, words = span, self.question, self.question.words
        name_ends, later = [name[1] for name in self.named], [other for other in self.tagged if other[0] >= end]
        after_particle = start > 1 and words[start - 1].detail == "助詞-格助詞"
        return (
            (end - start) / 8, all(word.noun for word in sense.words), any(self.phrases.asking[start:end]),
            start > 0 and words[start - 1].noun and not question.spaced(start) and start not in name_ends,
            end < len(words) and words[end].noun and not question.spaced(end),
            after_particle and not any(other[1] == start - 1 for other in self.named + self.tagged),
            bool(self.around.subjects), bool(self.around.objects), end <= self.first_subject,
            start in name_ends and not question.spaced(start),
            bool(later) and "。" in question.piece(end, later[-1][0]), not later,
            types[self.index.type_number["chat"]], sense.best_class, sense.best_theme,
            bool(pattern("generic").fullmatch(question.piece(start, end))),
        )  # fmt: skip

    def _shortlist(self, span: TokenRange) -> Shortlist:
        index, extent = self.index, self.phrases.clause(span)
        sense, clause = self._sense([], span), self._sense(self.named, extent)
        said = "".join([word.key for word in sense.words])
        entries = self._likeliest(sense, clause)
        chosen = np.array(entries)
        # The sentence's type speaks for its only predicate; among several, each has its own.
        typed = self.sense if all(contains(extent, other) for other in self.tagged) else clause
        qts = index.language.sentence_types.inventories.only_top(typed.types, typed.top_types)
        if self.sentence.method.final_types:
            is_final = span[1] >= max(end for _, end in [span, *self.sentence.tagging.spans])
            qts = is_final * index.language.sentence_types.inventories.only_top(self.sense.types, self.sense.top_types)
        unit = asked[1] if (asked := pattern("asked_unit").search(self.question.piece(*extent))) else ""
        company = any(other[1] <= span[0] for other in self.phrases.found), len(self.phrases.found) > 1
        shared = self._tagger_features(span) + self._place_features(span, sense, typed.types)
        rows = [
            (
                *chain(*compared),
                *self._wording_features(p, said, unit, sense),
                *self.around.features(p, *company),
                *shared,
            )
            for p, *compared in zip(
                entries,
                meaning.as_wholes(index, chosen, self.around.of_class, sense, clause, self.sense),
                meaning.by_types(index, chosen, qts, typed.types),
                meaning.word_by_word(index, chosen, sense, clause),
                grammar.features(self.phrases, self.around, span, entries),
                strict=True,
            )
        ]
        return Shortlist(span, "pred", entries, with_maxima(rows, _FACTORS), (qts, index.qtp[chosen]))

    def all(self) -> list[Shortlist]:
        return [
            self._shortlist(span)
            for span in self.phrases.gather(self.doubtful)
            if any(word.key for word in self._sense([], span).words)
        ]
