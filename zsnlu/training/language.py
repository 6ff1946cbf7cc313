"""Build what a model knows before any domain: word vectors, their tuning and the question types."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans

from zsnlu.language import Language
from zsnlu.qtype.inventory import Inventories
from zsnlu.training.qtypes import fit_sentence_types, read_typed_questions
from zsnlu.training.tuning import Schedule, tune
from zsnlu.vectors.encoder import BUNDLED_TUNING, Encoder, Tuning
from zsnlu.vectors.lexicon import Concept, read_lexicon
from zsnlu.vectors.table import WordTable, unit

_THEMES = 400
_BRIEF = Schedule(epochs=15)  # most of the gain, in a minute


def language_of(encoder: Encoder, concepts: Sequence[Concept]) -> Language:
    inventories = Inventories.bundled()
    types = fit_sentence_types(encoder, inventories, read_typed_questions(inventories))
    centres = np.array([encoder.texts(concept.labels).sum(axis=0) for concept in concepts], np.float32)
    centres = unit(centres.reshape(-1, encoder.dimensions))
    themes = centres
    if len(centres) > _THEMES:
        themes = unit(KMeans(_THEMES, init="random", n_init=1, random_state=0).fit(centres).cluster_centers_)
    return Language(encoder, types, themes, lambda: (list(concepts), centres.astype(np.float16)))


def build_language(tuned: bool = True, table: WordTable | None = None, seed: int = 0) -> Language:
    """The bundled table comes tuned; a user's own is tuned here."""
    if not tuned:
        return language_of(Encoder(table or WordTable.bundled()), [])
    concepts = read_lexicon()
    tuning = tune(table, concepts, seed, _BRIEF) if table else Tuning.load(BUNDLED_TUNING)
    return language_of(Encoder(table or WordTable.bundled(), tuning), concepts)
