"""What is worked out once for each predicate: its types, its values' look, and how people ask for it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays
from zsnlu.kb.entries import label_vector
from zsnlu.kb.graph import Graph, Predicate
from zsnlu.language import Language
from zsnlu.qtype.predicate import PredicateTypes
from zsnlu.text.normal import fold, normalize
from zsnlu.text.tokens import words_of
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import unit

# The rows of a predicate's exemplars. A part with fewer vectors repeats them.
LABEL_WORDS, PHRASINGS, VALUES = slice(0, 3), slice(3, 35), slice(35, 42)
_SAMPLED_VALUES, _CONCEPTS, _SIBLINGS = 24, 5, 40
_UNIT = re.compile(r"\d[万千億]?\s?([a-z%]+|[ァ-ー]+|時間|[かヶ]月|[一-鿿])")
_LABEL_UNIT = re.compile(r"[(\[]([^()\[\]]{1,6})[)\]]\s*$")


@dataclass(frozen=True)
class Wording:
    """A predicate's folded names, the lexicon's other names for it, and its values' units."""

    keys: list[str]
    synonyms: list[str]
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
    def __init__(self, graph: Graph, language: Language) -> None:
        self.graph, self.encoder = graph, language.encoder
        self.types = PredicateTypes(language.encoder, language.sentence_types)
        self.concepts, vectors = language.lexicon()
        self.concept_vectors = vectors.astype(np.float32)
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
        known = [
            label for n in self.known_as([name.lower() for name in names]) for label in self.concepts[n].japanese[:2]
        ]
        meaning = self.encoder.text(names[0])
        return (
            written[0] if written else max(known, key=lambda text: self.encoder.text(text) @ meaning, default=names[0])
        )

    def related(self, predicate: Predicate) -> list[tuple[Concept, float]]:
        """The lexicon's concepts that are most like a predicate, with how alike they are."""
        if not self.concepts:
            return []
        likeness = (self.concept_vectors @ self.encoder.texts(predicate.names).T).max(axis=1)
        likeness[self.known_as([normalize(name) for name in predicate.names])] += 0.15
        closest = np.argsort(-likeness, kind="stable")[:_CONCEPTS]
        return [(self.concepts[n], min(1.0, float(likeness[n]))) for n in closest]

    def siblings(self, names: list[str]) -> list[str]:
        """FAX番号 for 電話番号: close in meaning, and yet a table has both."""
        known = self.known_as(names)
        topics, own = {self.concepts[n].topic for n in known}, [self.concepts[n] for n in known]
        meant = {fold(text) for concept in own for text in concept.japanese + concept.phrasings}
        closest = np.argsort(-(self.concept_vectors @ self.encoder.text(names[0])), kind="stable")[:_SIBLINGS]
        labels = {
            fold(label) for n in closest if self.concepts[n].topic in topics for label in self.concepts[n].japanese
        }
        return sorted(labels - meant)

    def phrasings(self, predicate: Predicate) -> np.ndarray:
        """Vectors of the related concepts' texts, shortened as far as the concept is unlike the predicate."""
        vectors = [
            self.encoder.text(text) * likeness**2
            for concept, likeness in self.related(predicate)
            for text in (concept.japanese[:2] + concept.phrasings)[: _size(PHRASINGS) * 2 // 3]
        ]
        return np.array(vectors or [self.encoder.text(predicate.label)], np.float32)

    def label_words(self, predicate: Predicate) -> np.ndarray:
        """The weightiest words of the label."""
        vectors = [self.encoder.word(word) for word in words_of(_LABEL_UNIT.sub("", predicate.label)) if word.content]
        return np.array(
            sorted(vectors, key=lambda v: -v @ v)[: _size(LABEL_WORDS)] or [self.encoder.text(predicate.label)]
        )

    def wording(self, predicate: Predicate, values: list[str]) -> Wording:
        names = [normalize(name) for name in predicate.names]
        synonyms = {fold(label) for n in self.known_as(names) for label in self.concepts[n].japanese}
        label_unit = match[1] if (match := _LABEL_UNIT.search(names[0])) else ""
        units = {label_unit, *(unit for value in values for unit in _UNIT.findall(normalize(value[:40])))} - {""}
        keys = dict.fromkeys(key for name in names for key in (fold(name), fold(_LABEL_UNIT.sub("", name))))
        japanese, siblings = self.japanese(predicate.names), self.siblings(names)
        return Wording(
            [key for key in keys if key] or names, sorted(synonyms), siblings, japanese, sorted(units), label_unit
        )

    def value_vector(self, values: list[int]) -> np.ndarray:
        graph = self.graph
        kinds = sorted({kind for value in values for kind in graph.types[value].tolist()})
        vectors = [unit(np.sum([label_vector(graph, self.encoder, value) for value in values], axis=0))]
        return unit(np.sum(vectors + [self.encoder.text(graph.classes[kind][0]) for kind in kinds[:1]], axis=0))


def profile_predicates(graph: Graph, language: Language) -> tuple[Arrays, dict[str, Any]]:
    profiler, encoder = _Profiler(graph, language), language.encoder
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
    class_names = [
        (kind, [*names, *(label for n in profiler.known_as(names) for label in profiler.concepts[n].japanese)])
        for kind, names in graph.classes.items()
    ]
    arrays["class_vectors"] = encoder.texts([name for _, names in class_names for name in names[:4]][:256])
    return arrays, {"wordings": wordings, "class_names": class_names}
