"""The catalogue, with the terms, things and facts that the endpoint has shown during one question."""

from functools import cache

import numpy as np

from zsnlu.kb.graph import Graph
from zsnlu.kb.index.words import Hit, WordIndex, index_words
from zsnlu.kb.patterns import Term
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.kb.schema.schedule import Schedule
from zsnlu.kb.vocabulary import XSD
from zsnlu.store.local import Store


class LiveGraph(Graph):
    """What is new is numbered on from the catalogue's last."""

    def __init__(self, catalogue: Graph) -> None:
        vars(self).update(vars(catalogue))
        self.catalogue, self._known = catalogue, len(catalogue.names_of_terms())
        self._terms: list[Term] = []
        self._facts: list[tuple[int, str, int]] = []
        self.new_names: dict[int, int] = {}
        self.number = cache(self._number)
        self.text = lambda term: catalogue.text(term) if term < self._known else self._terms[term - self._known].text  # type: ignore[assignment]
        self.label = self._label  # type: ignore[assignment]
        self.values_of = lambda term: frozenset() if self.is_new(term) else catalogue.values_of(term)  # type: ignore[assignment]

    def _number(self, term: Term) -> int:
        term = Term(term.text, term.form or XSD + "string")
        if (found := self.catalogue.find_term(*term)) is not None:
            return found
        self._terms.append(term)
        return self._known + len(self._terms) - 1

    def is_new(self, term: int) -> bool:
        return term >= self._known

    def add_fact(self, subject: int, predicate: int, value: int) -> int:
        self._facts.append((subject, self.predicates[predicate].id, value))
        return len(self.facts) + len(self._facts) - 1

    def form(self, term: int) -> str:
        return self._terms[term - self._known].form if self.is_new(term) else super().form(term)

    def name(self, term: int) -> int | None:
        return self.new_names.get(term) if self.is_new(term) else super().name(term)

    def other_names(self, term: int) -> list[str]:
        return [] if self.is_new(term) else super().other_names(term)

    def have_aliases(self, terms: np.ndarray) -> np.ndarray:
        known = terms < self._known
        return known & super().have_aliases(np.where(known, terms, 0))

    def types_of(self, thing: int) -> list[int]:
        return [] if self.is_new(thing) else super().types_of(thing)

    def triples(self, fact: int) -> list[tuple[int, str, int]]:
        return super().triples(fact) if fact < len(self.facts) else [self._facts[fact - len(self.facts)]]


class LiveStore(Store):
    graph: LiveGraph

    def __init__(self, catalogue: Store) -> None:
        super().__init__(catalogue.index)
        self.graph, self._known_rows = LiveGraph(catalogue.graph), catalogue.size
        self.schema = catalogue.schema.over(self.graph)
        self._things: list[int] = []
        self._rows: dict[int, int] = {}
        self.schedules: dict[Table, Schedule] = {}
        self._words_of = cache(lambda column: WordIndex(index_words(self.graph, self.schema.things, [column])))

    def add_things(self, things: list[int]) -> None:
        self._rows |= {thing: self.size + at for at, thing in enumerate(things)}
        self._things += things
        self.size += len(things)
        self.everything = (1 << self.size) - 1
        self.run.cache_clear()  # type: ignore[attr-defined]

    def thing(self, row: int) -> int:
        return super().thing(row) if row < self._known_rows else self._things[row - self._known_rows]

    def row_of_term(self, term: int) -> int:
        return self._rows.get(term, -1 if self.graph.is_new(term) else super().row_of_term(term))

    def hits(self, column: Column, spelling: str, heard: bool = False) -> list[Hit]:
        if column is self.schema.columns[column.number] or column.parts:
            return super().hits(column, spelling, heard)
        return self._words_of(column).hits(spelling, heard)

    def schedule(self, table: Table) -> Schedule | None:
        return self.schedules.get(table) or super().schedule(table)
