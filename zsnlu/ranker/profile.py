"""What is worked out once for each predicate: its types, its values' look, and how people ask for it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays
from zsnlu.kb.entries import label_vector
from zsnlu.kb.graph import Graph, Predicate
from zsnlu.language import Language
from zsnlu.qtype.predicate import PredicateTypes
from zsnlu.text.normal import fold, normalize
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import unit

_SAMPLED_VALUES, _CONCEPTS, _PHRASINGS = 24, 4, 48
_UNIT = re.compile(r"\d[万千億]?\s?([a-z%]+|[ァ-ー]+|時間|[かヶ]月|[一-鿿])")
_LABEL_UNIT = re.compile(r"[(\[]([^()\[\]]{1,6})[)\]]\s*$")


@dataclass(frozen=True)
class Wording:
    """A predicate's folded names, the lexicon's other names for it, and its values' units."""

    keys: list[str]
    synonyms: list[str]
    japanese: str  # a label fit for a Japanese sentence
    units: list[str]
    label_unit: str  # the 円 of 料金(円)


def sample_values(graph: Graph, predicate: int, count: int = _SAMPLED_VALUES) -> list[int]:
    values = np.unique(graph.facts[graph.by_predicate[predicate], 2])
    return values[:: -(-len(values) // count)].tolist()


class _Profiler:
    def __init__(self, graph: Graph, language: Language) -> None:
        self.graph, self.language, self.encoder = graph, language, language.encoder
        self.types = PredicateTypes(language.encoder, language.sentence_types)
        self.concepts = language.concepts()
        self.by_label: dict[str, list[int]] = {}
        for number, concept in enumerate(self.concepts):
            for label in concept.labels:
                self.by_label.setdefault(label.replace(" ", "").lower(), []).append(number)

    def known_as(self, names: list[str]) -> list[int]:
        """The concepts with one of these labels, those that have it first coming first."""
        found = {n: name for name in names for n in self.by_label.get(_LABEL_UNIT.sub("", name).replace(" ", ""), ())}
        concepts = self.concepts
        return sorted(found, key=lambda n: (found[n] not in (concepts[n].japanese[0], concepts[n].english[0]), n))

    def japanese(self, names: list[str]) -> str:
        written = [name for name in names if not name.isascii()]
        return next(iter(written or [self.concepts[n].japanese[0] for n in self.known_as(names)]), names[0])

    def related(self, predicate: Predicate) -> list[tuple[Concept, float]]:
        """The lexicon's concepts that are most like a predicate, with how alike they are."""
        if not self.concepts:
            return []
        likeness = (self.language.concept_vectors @ self.encoder.texts(predicate.names).T).max(axis=1)
        likeness[self.known_as([normalize(name) for name in predicate.names])] += 0.15
        closest = np.argsort(-likeness, kind="stable")[:_CONCEPTS]
        return [(self.concepts[n], min(1.0, float(likeness[n]))) for n in closest]

    def phrasings(self, predicate: Predicate) -> np.ndarray:
        """Vectors of the related concepts' texts, shortened as far as the concept is unlike the predicate."""
        pairs = [(text, like) for concept, like in self.related(predicate) for text in concept.japanese + concept.phrasings]
        vectors = [self.encoder.text(text) * like**2 for text, like in pairs[:_PHRASINGS]]
        return np.array(vectors or [self.encoder.text(predicate.label)], np.float32)

    def wording(self, predicate: Predicate, values: list[str]) -> Wording:
        names = [normalize(name) for name in predicate.names]
        synonyms = {fold(label) for n in self.known_as(names) for label in self.concepts[n].japanese}
        label_unit = match[1] if (match := _LABEL_UNIT.search(names[0])) else ""
        units = {label_unit, *(unit for value in values for unit in _UNIT.findall(normalize(value[:40])))} - {""}
        keys = dict.fromkeys(key for name in names for key in (fold(name), fold(_LABEL_UNIT.sub("", name))))
        return Wording([key for key in keys if key] or names, sorted(synonyms), self.japanese(predicate.names),
                       sorted(units), label_unit)  # fmt: skip

    def value_vector(self, values: list[int]) -> np.ndarray:
        graph = self.graph
        kinds = sorted({kind for value in values for kind in graph.types[value].tolist()})
        vectors = [unit(np.sum([label_vector(graph, self.encoder, value) for value in values], axis=0))]
        return unit(np.sum(vectors + [self.encoder.text(graph.classes[kind][0]) for kind in kinds[:1]], axis=0))


def profile_predicates(graph: Graph, language: Language) -> tuple[Arrays, dict[str, Any]]:
    profiler = _Profiler(graph, language)
    fits, types, value_vectors, phrasings, wordings = [], [], [], [], []
    for number, predicate in enumerate(graph.predicates):
        values = sample_values(graph, number)
        labels = [graph.label(value) for value in values]
        fits.append(profiler.types.of_values([(graph.label(value), graph.form(value)) for value in values]))
        types.append(profiler.types.infer(predicate, fits[-1]))
        value_vectors.append(profiler.value_vector(values))
        phrasings.append(profiler.phrasings(predicate))
        wordings.append(vars(profiler.wording(predicate, labels)))
    arrays = {
        "value_fits": np.array(fits, np.float32),
        "qtp": np.array(types, np.float32),
        "value_vectors": np.array(value_vectors, np.float32),
        "phrasing_centres": unit(np.array([vectors.sum(axis=0) for vectors in phrasings])),
        "phrasings": np.concatenate(phrasings),
        "phrasings_at": np.cumsum([0, *map(len, phrasings)]),
    }
    class_names = [
        (kind, [*names, *(label for n in profiler.known_as(names) for label in profiler.concepts[n].japanese)])
        for kind, names in graph.classes.items()
    ]
    return arrays, {"wordings": wordings, "class_names": class_names}
