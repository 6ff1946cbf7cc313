"""Names and attributes that a KB lacks, most of them close to one that it has."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.schema.columns import Kind
from zsnlu.text.normal import fold
from zsnlu.text.spelling import script
from zsnlu.text.tokens import words_of
from zsnlu.training.draws import DRILLS, Draw

_OPPOSITES = [tuple(pair.split(":"))[::way] for pair in DRILLS["opposites"].split() for way in (1, -1)]
_WORD = re.compile("[ァ-ヴー一-鿿]{2,6}")
_KINDRED = {
    "mass": {"", "mass"},
    "area": {"", "area", "length", "volume", "mass", "人"},
    "date": {"", "date", "duration"},
}
_CHANGES, _UNLIKE = DRILLS["lookalikes"], 0.6


class Foreign(NamedTuple):
    """Words from all the training KBs."""

    headers: list[str]
    values: list[str]
    nouns: list[str]  # for what rows are
    names: list[str]

    @classmethod
    def of(cls, indexes: Sequence[Index]) -> "Foreign":
        def cells(kind: Kind) -> Iterator[str]:
            return (
                i.graph.label(t)
                for i in indexes
                for c in i.schema.columns
                if c.kind == kind
                for t in c.terms[:4].tolist()
            )

        headers = (text for index in indexes for text in index.headers.texts)
        nouns = (
            name for index in indexes for table in index.schema.tables if table.classes for name in table.names[-1:]
        )
        words = (sorted(set(filter(_WORD.fullmatch, texts))) for texts in (headers, cells(Kind.CATEGORY), nouns))
        return cls._make([*words, sorted({name for name in cells(Kind.NAME) if len(name) < 12 and name.isalpha()})])


def lacking_word(draw: Draw, words: Sequence[str]) -> str:
    """One that is like no header, cell or table of this KB."""
    index, word = draw.store.index, draw.random.choice(words)
    parts = words_of(word)
    sense, keys = index.sense(parts), [fold(word), *(part.key for part in parts if len(part.key) > 1)]
    known = any(
        key in index.headers.listed or draw.store.words.hits(key) or key in index.vocabulary.synonyms for key in keys
    )
    if known or max(sense.best_predicate, (index.headers.table_vectors[:, :-1] @ sense.vector).max()) > _UNLIKE:
        raise LookupError
    return word


def _lookalikes(draw: Draw, name: str) -> Iterator[str]:
    pick, words = draw.random.choice, words_of(name)
    yield from (pick(_CHANGES["before"]) + name, name + pick(_CHANGES["after"]))
    if len(words) > 1 and name.endswith(last := words[-1].surface):
        yield name.removesuffix(last) + pick(_CHANGES["within"]) + last
    if len(name) > 3 and len(words[-1].surface) > 2 and script(name[-1]) in ("kanji", "digit"):
        yield name[:-1]
    digits = [match.start() for match in re.finditer(r"[0-9A-Z]", name)]
    for at in (draw.random.randrange(len(name)), draw.random.randrange(len(name)), *digits[-2:]):
        letter = pick(_CHANGES["letters"][script(name[at])])
        yield name[:at] + letter + name[at + (draw.random.random() < 0.75) :]


def lacking_name(draw: Draw, name: str) -> str:
    """Nor is it made of pieces of the name, with nothing else."""
    others = (other for other in _lookalikes(draw, name) if fold(other) and fold(other) != fold(name))
    return draw.random.choice(
        [other for other in others if all(hit.fit < 2 for hit in draw.store.words.hits(fold(other)))]
    )


def slipped(draw: Draw, name: str) -> str:
    """The same name with a slip of the finger: a kana dropped, doubled or swapped with the next."""
    runs = [match.start() for match in re.finditer("(?<=[ァ-ー])[ァ-ー](?=[ァ-ー])", name)] if len(name) > 5 else []
    at = draw.random.choice(runs)
    head, one, other, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
    return head + draw.random.choice((other, other + one, one + one + other)) + tail


def lacking_degree(draw: Draw) -> str:
    """重い, where every number is known to be something else than a weight."""
    held = {column.profile.dimension for column in draw.store.measures}
    lacking = [
        words
        for dimension, words in DRILLS["own_degrees"].items()
        if dimension in _KINDRED and not held & _KINDRED[dimension]
    ]
    return draw.random.choice(draw.random.choice(draw.random.choice(lacking)))


def lacking_column(draw: Draw, word: str, foreign: Foreign) -> str:
    headers = " ".join(draw.store.index.headers.texts)
    opposed = [word.replace(one, other) for one, other in _OPPOSITES if one in word and other.lower() not in headers]
    opposed += [word.replace(n, other) for n in re.findall(r"\d+", word) if (other := str(int(n) + 3)) not in headers]
    if opposed:
        return draw.random.choice(opposed)
    other, (*modifiers, head) = lacking_word(draw, foreign.headers), (part.surface for part in words_of(word))
    is_one_of_a_set = modifiers and headers.count(head) > 1 and len(words_of(other)[0].surface) > 1
    return words_of(other)[0].surface + head if is_one_of_a_set else other
