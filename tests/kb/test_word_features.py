from types import SimpleNamespace

from zsnlu.kb.index.word_features import own_features
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.text.tokens import words_of


def test_rounding_in_an_exact_match_changes_no_feature():
    (word,), language = words_of("紅葉"), Model.load(DEFAULT_MODEL).language
    below, above = 1 - 1e-7, 1 + 1e-7
    features = [
        own_features(word, SimpleNamespace(closest=lambda _, found=found: found), language)
        for found in [(below, above, below, below), (above, below, above, above), (1.0, 1.0, 1.0, 1.0)]
    ]
    assert features[0] == features[1] == features[2]
