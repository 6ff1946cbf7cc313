"""Triples as an integer array over one sorted list of terms."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pyoxigraph import BlankNode, DefaultGraph, Literal, NamedNode, Quad

from zsnlu.kb.vocabulary import BLANK, IRI, XSD

_SURROUNDINGS = 8  # steps from a blank node within which it is told from others


@dataclass(frozen=True)
class Triples:
    texts: list[str]
    forms: list[str]
    form_of: np.ndarray  # term -> index into forms
    rows: np.ndarray  # distinct (subject, predicate, object), sorted
    named_graphs: bool = False

    @cached_property
    def iris(self) -> dict[str, int]:
        return {self.texts[term]: term for term in np.flatnonzero(self.has_form(IRI)).tolist()}

    def has_form(self, *forms: str) -> np.ndarray:
        return np.array([form in forms for form in self.forms])[self.form_of]

    def form(self, term: int) -> str:
        return self.forms[self.form_of[term]]

    def pairs(self, predicate: str) -> np.ndarray:
        """(subject, object) of each triple with this predicate."""
        return self.rows[self.rows[:, 1] == self.iris.get(predicate, -1)][:, ::2]

    def plus(self, literals: list[str]) -> "Triples":
        """With more terms at the end, which no triple holds."""
        form_of = np.r_[self.form_of, np.full(len(literals), len(self.forms), np.int32)]
        return Triples([*self.texts, *literals], [*self.forms, XSD + "token"], form_of, self.rows)

    def _node(self, term: int) -> Any:
        text, form = self.texts[term], self.form(term)
        if form in (IRI, BLANK):
            return NamedNode(text) if form == IRI else BlankNode(text.removeprefix("_:"))
        return Literal(text, language=form[1:]) if form[0] == "@" else Literal(text, datatype=NamedNode(form))

    def quads(self) -> Iterator[Quad]:
        return (Quad(*map(self._node, row)) for row in self.rows.tolist())

    def only(self, kept: np.ndarray) -> "Triples":
        """These rows, with no trace of the terms that the others held."""
        terms, rows = np.unique(self.rows[kept], return_inverse=True)
        texts, form_of = [self.texts[term] for term in terms.tolist()], self.form_of[terms]
        for number, term in enumerate(np.flatnonzero(form_of == self.forms.index(BLANK)).tolist()):
            texts[term] = f"_:b{number}"
        return Triples(texts, self.forms, form_of, rows.reshape(-1, 3).astype(np.int32))


def distinct_rows(rows: np.ndarray) -> np.ndarray:
    """Indices that sort rows by their first three columns and skip repeats."""
    order = np.lexsort(rows.T[2::-1])
    ordered = rows[order, :3]
    return order[np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)][: len(order)]]


def _mixed(numbers: np.ndarray) -> np.ndarray:
    numbers = (numbers ^ numbers >> 31) * 0x9E3779B97F4A7C15
    return (numbers ^ numbers >> 29) * 0xBF58476D1CE4E5B9


def _order_blank_nodes(rows: np.ndarray, blank: np.ndarray) -> np.ndarray:
    """Renumber blank nodes by a hash of their surroundings, as their labels and order differ by syntax."""
    subjects, predicates, values = rows[blank[rows[:, 0]] | blank[rows[:, 2]]].T
    steps = _mixed(predicates.astype(np.uint64) + 1)
    hashes = np.where(blank, 0, np.arange(len(blank)) + 1).astype(np.uint64)
    for _ in range(_SURROUNDINGS):
        sums = np.zeros_like(hashes)
        np.add.at(sums, subjects, _mixed(steps + hashes[values]))
        np.add.at(sums, values, _mixed(~steps + hashes[subjects]))
        hashes[blank] = sums[blank]
    nodes, renumbered = np.flatnonzero(blank), np.arange(len(blank), dtype=np.int32)
    renumbered[nodes[np.argsort(hashes[nodes], kind="stable")]] = nodes
    rows = renumbered[rows]
    return rows[distinct_rows(rows)]


def collect(quads: Iterable[Quad]) -> Triples:
    """Number the terms in sorted order, so that a graph's syntax and line order leave no trace."""
    numbers: dict[str, dict[str, int]] = {IRI: {}, BLANK: {}}
    iris, flat, count, named_graphs, default = numbers[IRI], array("i"), 0, False, DefaultGraph()
    for quad in quads:
        subject, predicate, value = quad.subject, quad.predicate, quad.object
        if not isinstance(value, NamedNode | BlankNode | Literal):
            continue  # a quoted triple states nothing
        named_graphs = named_graphs or quad.graph_name != default
        for term in (subject, predicate, value):
            if isinstance(term, NamedNode):
                known = iris
            elif isinstance(term, Literal):
                known = numbers.setdefault(f"@{term.language}" if term.language else term.datatype.value, {})
            else:
                known = numbers[BLANK]
            number = known.setdefault(term.value, count)  # type: ignore[union-attr]
            count += number == count
            flat.append(number)

    forms = sorted(numbers)
    texts: list[str] = []
    form_of, renumbered = np.zeros(count, np.int32), np.zeros(count, np.int32)
    for index, form in enumerate(forms):
        known = numbers.pop(form)
        ordered = list(known) if form == BLANK else sorted(known)
        new = np.arange(len(texts), len(texts) + len(ordered))
        renumbered[[known[text] for text in ordered]] = new
        form_of[new] = index
        texts += [f"_:b{number}" for number in range(len(ordered))] if form == BLANK else ordered
    rows = renumbered[np.frombuffer(flat, np.int32)].reshape(-1, 3)
    rows, blank = rows[distinct_rows(rows)], form_of == forms.index(BLANK)
    return Triples(texts, forms, form_of, _order_blank_nodes(rows, blank) if blank.any() else rows, named_graphs)
