"""The CRF's features of a word, wherever it stands."""

import numpy as np

from zsnlu.kb.index.entries import EntryVectors
from zsnlu.language import Language
from zsnlu.text.tokens import Word
from zsnlu.vectors.table import unit


def _from_lexicon(word: Word, language: Language) -> list[str]:
    """What tuning says of a word, so that the tagger can place one that it never saw."""
    vector = language.encoder.word(word)
    closest, types = language.closest_theme(unit(vector)), language.sentence_types
    kind = types.probabilities([word], unit(vector))[types.inventories.slices["coarse"]].argmax()
    return [f"concept~{int(closest * 7)} {word.noun}", f"weight={int(4 * np.sqrt(vector.dot(vector)))}", f"type={kind}"]


def own_features(word: Word, entries: EntryVectors, language: Language) -> list[str]:
    """Surface, part of speech, and the highest similarity to each role's entries."""
    first = word.surface[0]
    script = "ascii" if first.isascii() else "hiragana" if first < "ァ" else "katakana" if first < "一" else "kanji"
    features = [f"w={word.lemma}", f"p={word.detail}", f"script={script}", f"last={word.surface[-1]}"]
    if word.content:
        subj, pred, obj, kind = entries.closest(word)
        features += f"subj~{int(subj * 4)}", f"pred~{int(pred * 7)}", f"obj~{int(obj * 4)}"
        if len(language.themes):
            features += _from_lexicon(word, language)
            features += [f"class~{int(kind * 7)} {kind > pred}"] if word.noun else []
    return features
