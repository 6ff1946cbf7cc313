"""Fit the classifier of sentences' question types on the domain-neutral corpus."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from zsnlu.paths import read_rows
from zsnlu.qtype.inventory import NO_ENTITY, QTYPES, Inventories
from zsnlu.qtype.sentence import VECTOR_SCALE, SentenceTypes, sentence_features
from zsnlu.text.question import Question
from zsnlu.vectors.encoder import Encoder

Typed = tuple[str, dict[str, str]]  # a question and its type in each inventory


def read_typed_questions(inventories: Inventories) -> list[Typed]:
    rows = (
        (text, coarse, NO_ENTITY if ene == "-" else ene) for text, coarse, ene in read_rows(QTYPES / "questions.tsv")
    )
    return [(text, {"coarse": coarse, "ene1": inventories.parent[ene], "ene2": ene}) for text, coarse, ene in rows]


def fit_sentence_types(encoder: Encoder, inventories: Inventories, corpus: list[Typed]) -> SentenceTypes:
    sentences = [Question(text).words for text, _ in corpus]
    found = [sentence_features(words) for words in sentences]
    counts = Counter(name for names in found for name in names)
    features = sorted(name for name, count in counts.items() if count > 1)
    present = MultiLabelBinarizer(classes=features, sparse_output=True).fit_transform(
        [name for name in names if counts[name] > 1] for names in found
    )
    vectors = csr_array(VECTOR_SCALE * np.array([encoder.words(words) for words in sentences]))
    matrix = hstack([present, vectors], format="csr", dtype=np.float32)
    blocks = []
    for inventory, types in inventories.words.items():
        fitted = LogisticRegression(C=2, fit_intercept=False, tol=1e-3, max_iter=200)
        fitted.fit(matrix, [labels[inventory] for _, labels in corpus])
        column = dict(zip(fitted.classes_, fitted.coef_, strict=True))
        blocks += [column[name] for name in types]
    return SentenceTypes(inventories, features, np.array(blocks, np.float32).T.copy())
