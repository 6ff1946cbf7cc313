"""What is worked out once for each predicate: its types, its values' look, and how people ask for it."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from zsnlu.kb.arrays import Compiled
from zsnlu.kb.graph import Graph, Predicate
from zsnlu.kb.index.entries import label_vector
from zsnlu.kb.index.lexicon_view import LABEL_UNIT, LexiconView
from zsnlu.kb.index.predicate_types import PredicateTypes
from zsnlu.language import Language
from zsnlu.text.normal import fold, normalize
from zsnlu.text.tokens import words_of
from zsnlu.vectors.table import unit

# The rows of a predicate's exemplars. A part with fewer vectors repeats them.
LABEL_WORDS, PHRASINGS, VALUES = slice(0, 3), slice(3, 35), slice(35, 42)
_SAMPLED_VALUES, _SHORT_PHRASING = 24, 6
_PHRASED, _RIDGE = 0.6, 2.0  # the phrasings' weight beside the label's, and the penalty of the contrasts
_UNIT = re.compile(r"\d[万千億]?\s?([a-z%]+|[ァ-ー]+|時間|[かヶ]月|[一-鿿])")


@dataclass(frozen=True)
class Wording:
    """A predicate's folded names, the lexicon's other names for it, and its values' units."""

    keys: list[str]
    synonyms: list[str]
    phrasings: list[str]  # the short ones; vectors serve for the others
    siblings: list[str]  # like labels that the lexicon lists as other attributes of the same thing
    japanese: str  # a label fit for a Japanese sentence
    units: list[str]
    label_unit: str  # the 円 of 料金(円)


def _size(rows: slice) -> int:
    return rows.stop - rows.start


def sample_values(graph: Graph, predicate: int, count: int = _SAMPLED_VALUES) -> list[int]:
    values = np.unique(graph.facts[graph.by_predicate[predicate], 2])
    return values[:: -(-len(values) // count)].tolist()


class _Profiler:
    def __init__(self, graph: Graph, language: Language, lexicon: LexiconView) -> None:
        self.graph, self.encoder = graph, language.encoder
        self.types = PredicateTypes(language.encoder, language.sentence_types)
        self.lexicon = lexicon

    def phrasings(self, predicate: Predicate) -> np.ndarray:
        """Vectors of the related concepts' texts, shortened as far as the concept is unlike the predicate."""
        vectors = [
            self.encoder.text(text) * likeness**2
            for concept, likeness in self.lexicon.related(predicate)
            for text in (concept.japanese[:2] + concept.phrasings)[: _size(PHRASINGS) * 2 // 3]
        ]
        return np.array(vectors or [self.encoder.text(predicate.label)], np.float32)

    def label_words(self, predicate: Predicate) -> np.ndarray:
        """The weightiest words of the label."""
        vectors = [self.encoder.word(word) for word in words_of(LABEL_UNIT.sub("", predicate.label)) if word.content]
        return np.array(
            sorted(vectors, key=lambda v: -v @ v)[: _size(LABEL_WORDS)] or [self.encoder.text(predicate.label)]
        )

    def wording(self, predicate: Predicate, values: list[str]) -> Wording:
        names = [normalize(name) for name in predicate.names]
        known = [self.lexicon.concepts[n] for n in self.lexicon.known_as(names)]
        synonyms = {fold(label) for concept in known for label in concept.japanese}
        phrasings = {key for concept in known for key in map(fold, concept.phrasings) if len(key) <= _SHORT_PHRASING}
        label_unit = match[1] if (match := LABEL_UNIT.search(names[0])) else ""
        units = {label_unit, *(unit for value in values for unit in _UNIT.findall(normalize(value[:40])))} - {""}
        keys = dict.fromkeys(key for name in names for key in (fold(name), fold(LABEL_UNIT.sub("", name))))
        return Wording(
            keys=[key for key in keys if key] or names,
            synonyms=sorted(synonyms),
            phrasings=sorted(phrasings),
            siblings=self.lexicon.siblings(names),
            japanese=self.lexicon.japanese(predicate.names),
            units=sorted(units),
            label_unit=label_unit,
        )

    def value_vector(self, values: list[int]) -> np.ndarray:
        graph = self.graph
        kinds = sorted({kind for value in values for kind in graph.types[value].tolist()})
        vectors = [unit(np.sum([label_vector(graph, self.encoder, value) for value in values], axis=0))]
        return unit(np.sum(vectors + [self.encoder.text(graph.classes[kind][0]) for kind in kinds[:1]], axis=0))


def _contrasts(labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """For each predicate, the direction that best tells it from the KB's others, by ridge regression."""
    vectors = unit(labels + _PHRASED * centres)
    directions = vectors @ np.linalg.inv(vectors.T @ vectors + _RIDGE * np.eye(vectors.shape[1]))
    return unit(directions).astype(np.float32)


def profile_predicates(graph: Graph, language: Language, lexicon: LexiconView) -> Compiled:
    profiler, encoder = _Profiler(graph, language, lexicon), language.encoder
    columns: dict[str, list[np.ndarray]] = defaultdict(list)
    wordings = []
    for number, predicate in enumerate(graph.predicates):
        values = sample_values(graph, number)
        fit = profiler.types.of_values([(graph.label(value), graph.form(value)) for value in values])
        label_words, phrasings = profiler.label_words(predicate), profiler.phrasings(predicate)
        weights = np.linalg.norm(label_words, axis=1) + 1e-6
        samples = np.array([label_vector(graph, encoder, value) for value in values])
        parts = zip((unit(label_words), phrasings, samples), (LABEL_WORDS, PHRASINGS, VALUES), strict=True)
        for name, row in {
            "value_fits": fit,
            "qtp": profiler.types.infer(predicate, fit),
            "value_vectors": profiler.value_vector(values),
            "phrasing_centres": unit(phrasings.sum(axis=0)),
            "exemplars": np.vstack([np.resize(part, (_size(rows), encoder.dimensions)) for part, rows in parts]),
            "label_weights": np.pad(weights / weights.sum(), (0, _size(LABEL_WORDS) - len(weights))),
        }.items():
            columns[name].append(row)
        wordings.append(vars(profiler.wording(predicate, [graph.label(value) for value in values])))
    arrays = {name: np.array(rows, np.float32) for name, rows in columns.items()}
    labels = encoder.texts([predicate.label for predicate in graph.predicates])
    arrays["contrasts"] = _contrasts(labels, arrays["phrasing_centres"])
    class_names = [(kind, profiler.lexicon.class_names(names)) for kind, names in graph.classes.items()]
    arrays["class_vectors"] = encoder.texts([name for _, names in class_names for name in names[:4]][:256])
    return arrays, {"wordings": wordings, "class_names": class_names}
