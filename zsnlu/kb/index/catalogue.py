"""A KB as one model sees it: everything that the stages look up."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from marisa_trie import Trie

from zsnlu.kb.arrays import Compiled
from zsnlu.kb.graph import Graph
from zsnlu.kb.index.entries import EntryVectors, embed_entries
from zsnlu.kb.index.faq import Faq, index_faq
from zsnlu.kb.index.headers import Headers, index_headers
from zsnlu.kb.index.lexicon_view import LexiconView
from zsnlu.kb.index.mentions import Mentions, find_mentions
from zsnlu.kb.index.profile import Wording, profile_predicates
from zsnlu.kb.index.similarities import SimilarityCache
from zsnlu.kb.index.vocabulary import Vocabulary, index_vocabulary
from zsnlu.kb.index.word_features import own_features
from zsnlu.kb.index.words import WordIndex, index_words
from zsnlu.kb.names import LONGEST_VALUE, NameIndex
from zsnlu.kb.schema.schema import Schema
from zsnlu.language import Language
from zsnlu.qtype.inventory import SHAPED
from zsnlu.settings.matching import Matcher
from zsnlu.text.cues import poles
from zsnlu.text.normal import fold, normalize
from zsnlu.text.question import Question

if TYPE_CHECKING:
    from pyoxigraph import Quad

_MOST_NEIGHBOURS = 48


def compile_index(quads: Iterable["Quad"], language: Language, matcher: Matcher | None = None) -> Compiled:
    from zsnlu.kb.compile import compile_triples
    from zsnlu.kb.schema.compile import compile_schema
    from zsnlu.kb.triples import collect

    matcher = matcher or Matcher()
    arrays, notes = compile_triples(collect(quads), matcher)
    graph = Graph(arrays, notes)
    typed, encoder = compile_schema(graph, NameIndex(arrays), matcher), language.encoder
    schema, lexicon = Schema(*typed, graph), LexiconView(language, graph)
    for more_arrays, more_notes in (
        typed,
        profile_predicates(graph, language, lexicon),
        (embed_entries(graph, encoder), {}),
        (index_words(graph, schema.things, schema.columns), {}),
        index_headers(graph, schema, lexicon),
        index_vocabulary(graph, schema.columns, encoder),
        index_faq(graph, schema.tables, encoder),
    ):
        arrays, notes = arrays | more_arrays, notes | more_notes
    return arrays, notes | matcher.outcome()


def _labels_of_aliases(graph: Graph) -> dict[str, str]:
    """For each alias that an owner gave to just one predicate, folded, that predicate's label."""
    owners = Counter(key for predicate in graph.predicates for key in set(map(fold, predicate.names)))
    return {
        fold(alias): predicate.label
        for predicate in graph.predicates
        for alias in predicate.aliases
        if owners[fold(alias)] == 1
    }


class Index:
    def __init__(self, compiled: Compiled, language: Language) -> None:
        arrays, notes = compiled
        self.language, self.compiled = language, compiled
        self.hidden: list[dict[str, Any]] = notes["hidden"]  # table, column, by_default
        self.unmatched: list[int] = notes["unmatched"]  # rules of the settings
        self.graph, self.names = Graph(arrays, notes), NameIndex(arrays)
        self.entries = EntryVectors(arrays, language.encoder)
        self.wordings = [Wording(**fields) for fields in notes["wordings"]]
        self.class_names: dict[int, list[str]] = dict(notes["class_names"])
        self.qtp, self.value_fits, self.value_vectors = arrays["qtp"], arrays["value_fits"], arrays["value_vectors"]
        self.words, self.headers = WordIndex(arrays), Headers(arrays, notes["headers"])
        self.vocabulary = Vocabulary(arrays, notes["vocabulary"])
        self.faq = Faq(arrays, notes["faq"]) if notes["faq"] else None
        self.phrasing_centres = arrays["phrasing_centres"]
        self.exemplars, self.label_weights = arrays["exemplars"], arrays["label_weights"]
        self.contrasts = arrays["contrasts"]
        self.sense = SimilarityCache(arrays, language).of
        self.predicate_keys = Trie(key for wording in self.wordings for key in wording.keys)
        self.labels_of_aliases = _labels_of_aliases(self.graph)
        self.class_keys = {fold(name) for names in self.class_names.values() for name in names}
        self.type_number = {name: n for n, name in enumerate(language.sentence_types.inventories.words["coarse"])}
        self.shaped_types = [self.type_number[name] for name in SHAPED]
        self.poles = [poles(normalize(predicate.label)) for predicate in self.graph.predicates]
        self.amount_shares: list[float] = self.value_fits[:, self.shaped_types].max(axis=1).tolist()
        self.switch_shares: list[float] = self.value_fits[:, self.type_number["yesno"]].tolist()
        self.predicates_labelled: dict[str, list[int]] = {}
        for number, predicate in enumerate(self.graph.predicates):
            self.predicates_labelled.setdefault(predicate.label, []).append(number)
        self.expected_predicates = lru_cache(4096)(self._expected_predicates)
        self.neighbours = lru_cache(4096)(self._neighbours)
        self.equivalents = lru_cache(4096)(self._equivalents)
        self.things_behind = lru_cache(4096)(self._things_behind)
        self.word_features = lru_cache(8192)(lambda word: own_features(word, self.entries, language))
        self.hops = lru_cache(4096)(self._hops)

    @cached_property
    def schema(self) -> Schema:
        return Schema(*self.compiled, self.graph)

    def identifier(self, role: str, entry: int) -> str:
        return self.graph.predicates[entry].id if role == "pred" else self.graph.text(entry)

    def mentions(self, question: Question) -> Mentions:
        return find_mentions(question, self.names, self.predicate_keys)

    def _things_behind(self, value: int) -> list[int]:
        """The entities that a value stands for: itself, or those whose name a literal spells."""
        graph = self.graph
        terms = self.names.called(graph.text(value)[:LONGEST_VALUE]) if graph.is_literal(value) else [value]
        return [term for term in terms if graph.by_subject.size(term)]

    def _equivalents(self, term: int) -> list[int]:
        """The term, and those that stand for the same value: an entity and a literal that spells its name."""
        graph = self.graph
        label = normalize(graph.label(term)[:LONGEST_VALUE])
        literals = [
            other
            for other in self.names.called(label)
            if (graph.is_literal(other) or graph.is_literal(term))
            and (not label[0].isdigit() or normalize(graph.label(other)) == label)  # 1.5 and 15 fold alike
        ]
        return list(dict.fromkeys([term, *literals]))

    def _expected_predicates(self, thing: int) -> frozenset[int]:
        """Those that a thing has, or that others of its class have."""
        graph = self.graph
        return graph.predicates_of(thing).union(*(graph.class_predicates[kind] for kind in graph.types[thing].tolist()))

    def _neighbours(self, term: int) -> list[tuple[int, bool, int]]:
        """Some entities one step away, each as (predicate, whether the step is backwards, entity)."""
        graph = self.graph
        forwards = [
            (predicate, False, thing)
            for _, predicate, value, _ in graph.facts[graph.by_subject[term][:_MOST_NEIGHBOURS]].tolist()
            for thing in self.things_behind(value)
            if thing != term
        ]
        incoming = (graph.facts[graph.by_value[end][:_MOST_NEIGHBOURS]].tolist() for end in self.equivalents(term))
        return forwards + [(row[1], True, row[0]) for rows in incoming for row in rows if row[0] != term]

    def _hops(self, term: int) -> tuple[frozenset[int], frozenset[int]]:
        """The predicates that lead to a term's neighbours, and those that the neighbours have."""
        steps = self.neighbours(term)
        beyond = frozenset().union(*(self.graph.predicates_of(thing) for _, _, thing in steps))
        return frozenset(predicate for predicate, _, _ in steps), beyond
