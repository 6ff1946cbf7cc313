"""Fit the CRF."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sklearn_crfsuite import CRF

from zsnlu.method import Method
from zsnlu.tagger.crf import Tagger, Tagging, to_tags
from zsnlu.tagger.features import Features, token_features
from zsnlu.tagger.tagging import tag_question
from zsnlu.training.cases import Case

_HIDDEN_LOOKUPS = 0.25  # share of sentences in which the CRF must go by context alone
_HIDDEN_WORDS = 0.3  # share of features that name a word and are dropped, as a new domain brings new words
_LEXICAL = ("w=", "last=", "-1,0=", "0,+1=")


def _features(case: Case, method: Method, random: Random) -> Features:
    shown = method.lookups and random.random() >= _HIDDEN_LOOKUPS
    features = token_features(case.question, case.mentions if shown else None, case.index, method.links)
    return [
        [name for name in found if not name.startswith(_LEXICAL)]
        if method.lookups and word.noun and random.random() < _HIDDEN_WORDS
        else found
        for word, found in zip(case.question.words, features, strict=True)
    ]


def fit_tagger(cases: Sequence[Case], method: Method, seed: int) -> Tagger:
    random = Random(seed)
    sentences = [_features(case, method, random) for case in cases]
    tags = [to_tags(case.roles, len(case.question.words), method.links) for case in cases]
    if not method.links:  # each token on its own, so that no transition is learned
        sentences = [[token] for sentence in sentences for token in sentence]
        tags = [[tag] for sentence in tags for tag in sentence]
    with TemporaryDirectory() as folder:
        path = Path(folder) / "crf"
        crf = CRF(c1=0.1, c2=1.0, min_freq=2, max_iterations=110, model_filename=str(path))
        crf.fit(sentences, tags)
        return Tagger(path.read_bytes())


def tag(tagger: Tagger, case: Case, method: Method) -> Tagging:
    return tag_question(tagger, case.question, case.mentions, case.index, method)
