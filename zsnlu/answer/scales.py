"""The scale that a comparison goes by, and which end of it is meant."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Comparative, gap
from zsnlu.answer.paths import best_walk, take_walk
from zsnlu.answer.query import Declined, Extreme, Path, Step
from zsnlu.answer.values import TIMES
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.cues import CUES, pattern
from zsnlu.text.tokens import words_of

_YEARS = range(500, 2200)
_LIKE_A_DATE = 0.3  # a predicate's chance of being asked with "when"
_POSSIBLE = 0.02  # the least probability at which a span may name a scale


def direction(clauses: Clauses, word: Comparative | None, predicate: int) -> int:
    """1 for more or later, -1 for less or earlier, 0 if the word does not apply. 年上 is an earlier birth date."""
    if word is None:
        return 1
    index, dimension = clauses.index, clauses.meanings.dimension(predicate)
    bare_years = all(not amount.dimension and amount.number in _YEARS for amount in clauses.meanings.samples(predicate))
    if dimension in TIMES or (bare_years and index.qtp[predicate, index.type_number["date"]] > _LIKE_A_DATE):
        return word.signs[1]
    return word.signs[2 if dimension in CUES["ranks"] else 0]


def _on_every(clauses: Clauses, predicate: int, things: Sequence[int], scales: set[int]) -> Path:
    """Things of no class may each word the scale in their own way."""
    alike = {other for other in scales if clauses.meanings.dimension(other) == clauses.meanings.dimension(predicate)}
    return (Step(clauses.synonyms(predicate, things, alike)),)


def _drop_bare_word(clauses: Clauses, word: Comparative, scales: set[int]) -> None:
    """In 電気代が安い the scale is the noun's, whatever 安い would mean alone."""
    for noun, link in pairwise(clauses.links("pred")):
        is_subject = pattern("leads_on").fullmatch(clauses.cues.between(noun.span, link.span))
        if is_subject and noun.entry in scales and clauses.place(link)[0] == word.place[0]:
            clauses.drop(link)


def _named_scale(clauses: Clauses, word: Comparative | None, at: int, things: Sequence[int], scales: set[int]) -> Path:
    if word:
        _drop_bare_word(clauses, word, scales)
    for link in sorted(clauses.links("pred"), key=lambda link: gap(clauses.place(link), (at, at))):
        earlier = [other for other in clauses.links("pred") if other.span < link.span]
        beyond = link.entry is not None and link.entry not in scales and clauses.meanings.samples(link.entry)
        if earlier and beyond and (walk := best_walk(clauses, earlier[-1], link, things)):
            return take_walk(clauses, earlier[-1], link, walk, things)
        found = clauses.best_among(link, scales)
        if found and (found.probability > _POSSIBLE or (word and overlaps(clauses.place(link), word.place))):
            clauses.settle(link, found.entry)
            return _on_every(clauses, found.entry, things, scales)
    return ()


def _implied_scale(clauses: Clauses, word: Comparative | None, things: Sequence[int], scales: set[int]) -> Path:
    index, fits = clauses.index, clauses.fits
    if word:
        about = [index.sense(words_of(noun)).of_predicates for noun in word.about.split()]
        fits = (fits + np.max(about, axis=0)) / 2
    best = clauses.likest(scales, fits)
    if best is None:
        asked = clauses.links("pred")
        raise Declined("incomparable", value=clauses.said(asked[0]) if asked else clauses.question.text)
    clauses.doubts.guesses.append(float(fits[best]))
    for link in [link for link in clauses.links("pred") if link.entry is None][-1:]:
        clauses.drop(link)
    return _on_every(clauses, best, things, scales)


def read_extreme(clauses: Clauses, things: Sequence[int], start: int) -> Extreme:
    """What the words from character `start` on compare these things by; with no things, anything."""
    word = clauses.cues.comparative(start)
    own = clauses.expected(things) or range(len(clauses.graph.predicates))
    scales = {
        predicate for predicate in own if clauses.meanings.samples(predicate) and direction(clauses, word, predicate)
    }
    path = _named_scale(clauses, word, word.place[0] if word else start, things, scales)
    path = path or _implied_scale(clauses, word, things, scales)
    clauses.doubts.flags["only scale"] += bool(things) and len(scales) <= len(path[-1].predicates)
    clauses.doubts.flags["no comparing word"] += word is None
    sign = direction(clauses, word, path[-1].predicates[0]) or 1
    if word:
        clauses.explain(word.place)
    if negation := clauses.cues.find("negation", word.place[1] if word else start):
        clauses.explain(negation.span())
        sign = -sign
    return Extreme(path, sign)
