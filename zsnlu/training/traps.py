"""Names and attributes that a KB lacks, most of them close to one that it has."""

import re
from collections.abc import Iterator, Sequence

from zsnlu.text.normal import fold
from zsnlu.text.spelling import script
from zsnlu.text.tokens import words_of
from zsnlu.training.draws import DRILLS, Draw

_OPPOSITES = [tuple(pair.split(":"))[::way] for pair in DRILLS["opposites"].split() for way in (1, -1)]
_KINDRED = {"mass": {"", "mass"}, "area": {"", "area", "length", "volume", "mass", "人"}, "date": {"", "date", "duration"}}
_CHANGES, _UNLIKE = DRILLS["lookalikes"], 0.6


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
    return draw.random.choice([other for other in others if all(hit.fit < 2 for hit in draw.store.words.hits(fold(other)))])


def slipped(draw: Draw, name: str) -> str:
    """The same name with a slip of the finger: a kana dropped, doubled or swapped with the next."""
    runs = [match.start() for match in re.finditer("(?<=[ァ-ー])[ァ-ー](?=[ァ-ー])", name)] if len(name) > 5 else []
    at = draw.random.choice(runs)
    head, one, other, tail = name[:at], name[at], name[at + 1], name[at + 2 :]
    return head + draw.random.choice((other, other + one, one + one + other)) + tail


def lacking_degree(draw: Draw) -> str:
    """重い, where every number is known to be something else than a weight."""
    held = {column.profile.dimension for column in draw.store.measures}
    lacking = [words for dimension, words in DRILLS["own_degrees"].items() if dimension in _KINDRED and not held & _KINDRED[dimension]]
    return draw.random.choice(draw.random.choice(draw.random.choice(lacking)))


def lacking_column(draw: Draw, word: str, foreign: Sequence[str]) -> str:
    index, pick = draw.store.index, draw.random.choice
    headers = " ".join(index.headers.texts)
    opposed = [word.replace(one, other) for one, other in _OPPOSITES if one in word and other.lower() not in headers]
    opposed += [word.replace(number, other) for number in re.findall(r"\d+", word) if (other := str(int(number) + 3)) not in headers]
    other = pick(opposed or foreign)
    *modifiers, head = [part.surface for part in words_of(word or other)]
    modified = word and modifiers and not opposed and headers.count(head) > 1  # one more of a set of like headers
    known = fold(other) in index.headers.listed or any(draw.store.words.hits(w.key) for w in words_of(other) if len(w.key) > 1)
    if not opposed and (known or index.sense(words_of(other)).best_predicate > _UNLIKE):
        raise LookupError
    return words_of(other)[0].surface + head if modified and len(words_of(other)[0].surface) > 1 else other
