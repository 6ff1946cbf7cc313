"""What the lexicon knows of one KB's predicates and classes, each in the sense that suits that KB."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from marisa_trie import Trie

from zsnlu.kb.graph import Graph, Predicate
from zsnlu.language import Language
from zsnlu.text.normal import fold, normalize
from zsnlu.vectors.encoder import Encoder
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import unit

LABEL_UNIT = re.compile(r"[(\[]([^()\[\]]{1,6})[)\]]\s*$")
_CONCEPTS, _SIBLINGS = 5, 40
_AFFINITY = 0.3  # the weight of a concept's topic beside that of its labels
_SENSE_SHARPNESS, _ATTESTED = 4.0, 4.0  # one vote from a fitting topic is enough, or several from others
_A_TRANSLATION = 0.8  # the untuned similarity from which a label needs no votes


@lru_cache(maxsize=1)
class _Unpacked:
    """The same for every KB."""

    def __init__(self, lexicon: Callable[[], tuple[list[Concept], np.ndarray]]) -> None:
        self.concepts, vectors = lexicon()
        self.vectors = vectors.astype(np.float32)
        self.by_label: dict[str, list[int]] = {}
        for number, concept in enumerate(self.concepts):
            for label in concept.labels:
                self.by_label.setdefault(label.replace(" ", "").lower(), []).append(number)
        self.labels = Trie(fold(label) for concept in self.concepts for label in concept.japanese)
        _, self.topic_of = np.unique([concept.topic for concept in self.concepts], return_inverse=True)
        topics = np.zeros((self.topic_of.max(initial=0) + 1, vectors.shape[1]), np.float32)
        np.add.at(topics, self.topic_of, self.vectors)
        self.topics = unit(topics - topics.mean(axis=0))


class LexiconView:
    def __init__(self, language: Language, graph: Graph) -> None:
        self.encoder, self.untuned = language.encoder, Encoder(language.encoder.table)
        lexicon = _Unpacked(language.lexicon)
        self.concepts, self.concept_vectors = lexicon.concepts, lexicon.vectors
        self.by_label, self.labels = lexicon.by_label, lexicon.labels
        whole = unit(self.encoder.texts([predicate.label for predicate in graph.predicates]).sum(axis=0))
        # How like the KB each concept's topic is, which tells the draft of a ship from that of a text.
        self.affinities = (lexicon.topics @ whole)[lexicon.topic_of]

    def known_as(self, names: list[str]) -> list[int]:
        """The concepts with one of these labels, those that have it first coming first."""
        found = {n: name for name in names for n in self.by_label.get(LABEL_UNIT.sub("", name).replace(" ", ""), ())}
        concepts = self.concepts
        return sorted(found, key=lambda n: (found[n] not in (concepts[n].japanese[0], concepts[n].english[0]), n))

    def japanese(self, names: list[str]) -> str:
        """The KB's own Japanese label, or one from the lexicon that suits the KB or is a plain translation."""
        if written := [name for name in names if not name.isascii()]:
            return written[0]
        votes: dict[str, float] = defaultdict(float)
        for n in self.known_as([name.lower() for name in names]):
            for label in self.concepts[n].japanese:
                votes[label] += math.exp(_SENSE_SHARPNESS * self.affinities[n])
        plain = self.untuned.text  # tuning pulls every listed sense close
        likeness = {label: float(plain(label) @ plain(names[0])) for label in votes}
        faithful = [label for label in votes if votes[label] >= _ATTESTED or likeness[label] >= _A_TRANSLATION]
        return max(faithful, key=lambda label: votes[label] * likeness[label] ** 2, default=names[0])

    def class_names(self, names: list[str]) -> list[str]:
        """With the lexicon's other words for them. A Japanese name settles which sense an English one has."""
        known = self.known_as([name for name in names if not name.isascii()] or names)
        others = {label for n in known for label in self.concepts[n].japanese}
        meaning = self.encoder.text(names[0])
        closest = sorted(others - set(names), key=lambda text: (-self.encoder.text(text) @ meaning, text))
        return names + closest[:_CONCEPTS]

    def related(self, predicate: Predicate) -> list[tuple[Concept, float]]:
        """The lexicon's concepts that are most like a predicate, with how alike they are."""
        if not self.concepts:
            return []
        likeness = (self.concept_vectors @ self.encoder.texts(predicate.names).T).max(axis=1)
        likeness[self.known_as([normalize(name) for name in predicate.names])] += 0.15
        closest = np.argsort(-likeness - _AFFINITY * self.affinities, kind="stable")[:_CONCEPTS]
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
