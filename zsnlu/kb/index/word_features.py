"""The CRF's features of a word, wherever it stands."""

import numpy as np

from zsnlu.kb.index.entries import EntryVectors
from zsnlu.language import Language
from zsnlu.text.tokens import Word
from zsnlu.vectors.table import unit

_NOISE = 1e-4  # equal vectors have a cosine just above or just below 1, depending on the CPU


def _step(value: float, steps: int) -> int:
    return int(value * steps - _NOISE)


def _from_lexicon(word: Word, language: Language) -> list[str]:
    """What tuning says of a word, so that the tagger can place one that it never saw."""
    vector = language.encoder.word(word)
    closest, types = language.closest_theme(unit(vector)), language.sentence_types
    kind = types.probabilities([word], unit(vector))[types.inventories.slices["coarse"]].argmax()
    weight = _step(np.sqrt(vector.dot(vector)), 4)
    return [f"concept~{_step(closest, 7)} {word.noun}", f"weight={weight}", f"type={kind}"]


def own_features(word: Word, entries: EntryVectors, language: Language) -> list[str]:
    """Surface, part of speech, and the highest similarity to each role's entries."""
    first = word.surface[0]
    script = "ascii" if first.isascii() else "hiragana" if first < "ァ" else "katakana" if first < "一" else "kanji"
    features = [f"w={word.lemma}", f"p={word.detail}", f"script={script}", f"last={word.surface[-1]}"]
    if word.content:
        subj, pred, obj, kind = entries.closest(word)
        features += f"subj~{_step(subj, 4)}", f"pred~{_step(pred, 7)}", f"obj~{_step(obj, 4)}"
        if len(language.themes):
            features += _from_lexicon(word, language)
            features += [f"class~{_step(kind, 7)} {kind > pred + _NOISE}"] if word.noun else []
    return features
