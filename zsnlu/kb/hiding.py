"""Drop a graph's hidden predicates, with all that only they lead to."""

from functools import cached_property

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.triples import Triples
from zsnlu.settings.matching import UNTITLED, Matcher, looks_private, names_table
from zsnlu.settings.rules import ANY_TABLE, Topic


class Terms:
    """A graph's predicates and classes as the settings name them, before it is compiled."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self.predicates: list[int] = np.unique(triples.rows[:, 1]).tolist()
        self.naming = [p for p in self.predicates if v.local_words(triples.texts[p]) in v.NAMES]
        self._labels = triples.rows[np.isin(triples.rows[:, 1], self.naming)]

    def names(self, term: int) -> list[str]:
        texts, (start, end) = self.triples.texts, self._labels[:, 0].searchsorted([term, term + 1])
        labels = [texts[label] for label in self._labels[start:end, 2].tolist()]
        return [*labels, v.local_name(texts[term]), v.local_words(texts[term]), texts[term]]

    @cached_property
    def classes(self) -> list[int]:
        return np.union1d(self.triples.pairs(v.TYPE)[:, 1], self.triples.pairs(v.SUBCLASS)[:, 1]).tolist()

    def members(self, title: str) -> np.ndarray:
        """For each term, whether it is of a class so named or of a subclass, or is a blank node under such a thing."""
        triples, found = self.triples, np.zeros(len(self.triples.texts), bool)
        found[[kind for kind in self.classes if names_table(title, self.names(kind))]] = True
        below = np.r_[triples.pairs(v.SUBCLASS), triples.pairs(v.TYPE)][:, ::-1]
        return _spread(_spread(found, below), triples.rows[triples.has_form(v.BLANK)[triples.rows[:, 2]]][:, ::2])


def _spread(found: np.ndarray, edges: np.ndarray) -> np.ndarray:
    while len(more := edges[found[edges[:, 0]] & ~found[edges[:, 1]], 1]):
        found[more] = True
    return found


def _hidden_rows(terms: Terms, predicate: int, matcher: Matcher) -> np.ndarray | None:
    rows, names = terms.triples.rows, terms.names(predicate)
    if terms.triples.texts[predicate].startswith(v.COLUMN) and matcher.headers.intersection(names):
        return None  # its table has settled that
    is_private = any(map(looks_private, names[:-1]))
    rules = [rule for topic in (Topic.HIDE, Topic.SHOW) for rule in matcher.candidates(topic, names)]
    if not (is_private or rules):
        return None
    own, graph = rows[:, 1] == predicate, matcher.graph_titles
    classes = {rule.table: found for rule in rules if (found := terms.members(rule.table)[rows[:, 0]] & own).any()}
    hidden = np.zeros(len(rows), bool)
    for title, found in classes.items():
        hidden |= found & matcher.hides(names, [title, *filter(None, graph)], is_private)
        own &= ~found
    # A graph with no name goes by any, but not by that of one of its classes.
    others = [rule.table for rule in rules if rule.table not in classes] if UNTITLED in graph else []
    titles = [*filter(None, graph), *others] or [ANY_TABLE]
    return hidden | (own & (own.any() and matcher.hides(names, titles, is_private)))


def _left_behind(terms: Terms, kept: np.ndarray) -> np.ndarray:
    """The rows about nodes and predicates that only dropped rows held. A thing with facts of its own stays."""
    triples, rows = terms.triples, terms.triples.rows
    documenting = [p for p in terms.predicates if triples.texts[p].startswith(v.DOCUMENTING) or p in terms.naming]
    stays = np.zeros(len(triples.texts), bool)
    stays[rows[kept & ~np.isin(rows[:, 1], documenting), 0]] = True
    stays &= ~triples.has_form(v.BLANK)
    gone = np.zeros_like(stays)
    gone[rows[~kept, 1:]] = True
    gone = _spread(gone & ~stays, rows[~stays[rows[:, 2]]][:, ::2])
    held = _spread(~gone, np.r_[rows[kept][:, ::2], rows[kept][:, :2]])
    return ~held[rows[:, 0]]


def without_hidden(triples: Triples, matcher: Matcher) -> Triples:
    kept = np.ones(len(triples.rows), bool)
    terms = Terms(triples)
    for predicate in terms.predicates:
        if (hidden := _hidden_rows(terms, predicate, matcher)) is not None:
            kept &= ~hidden
            if hidden.any() and kept[triples.rows[:, 1] == predicate].any():
                matcher.partly_hidden.append(triples.texts[predicate])
    matcher.check_hidden()
    if kept.all():
        return triples
    left = _left_behind(terms, kept)
    matcher.hides_things = bool(
        triples.has_form(v.IRI)[np.setdiff1d(triples.rows[left & kept, 0], terms.predicates)].any()
    )
    return triples.only(kept & ~left)
