"""From the endpoint's replies to rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.endpoint.client import Row
from zsnlu.kb.endpoint.harvest import MOST_CHOICES, TAKEN_WHOLE
from zsnlu.kb.names import LONGEST_VALUE
from zsnlu.kb.patterns import Term, iri, values
from zsnlu.kb.rows import RowSet, members, row_set
from zsnlu.kb.schema.column_maker import read_terms
from zsnlu.kb.schema.columns import NO, Column, Kind, Table
from zsnlu.kb.schema.schema import CELL_ARRAYS
from zsnlu.query.sparql import Writer
from zsnlu.remote.overlay import LiveStore
from zsnlu.remote.source import Source
from zsnlu.text.dates import MINUTES_IN_DAY

MOST_FETCHED = TAKEN_WHOLE  # things whose cells are read for one condition
_AT_ONCE, _NAME_ROUTES = 1000, 3
_INEXACT = (v.XSD + "double", v.XSD + "float")  # a server may print fewer digits than it holds


class TooLarge(Exception):
    """More would have to be fetched than one question may."""


class Choices(NamedTuple):
    """The distinct values of a column, as a column with a row for each."""

    terms: list[Term]
    column: Column


class Fetcher:
    def __init__(self, source: Source) -> None:
        self.source, self.store = source, LiveStore(source.catalogue)
        self.graph, self.select = self.store.graph, cache(source.endpoint.select)
        self.column, self.table, self.choices = cache(self._column), cache(self._table), cache(self._choices)

    def _about(self, things: Sequence[int], variables: str, pattern: str) -> Iterator[Row]:
        for start in range(0, len(things), _AT_ONCE):
            listed = values("?thing", (iri(self.graph.text(thing)) for thing in things[start : start + _AT_ONCE]))
            yield from self.select(variables, f"{listed} {pattern}")

    def _nameable(self, rows: RowSet) -> list[int]:
        if rows.bit_count() > MOST_FETCHED:
            raise TooLarge
        return list(map(self.store.thing, members(rows & ~self.source.blank_rows)))

    def _meet(self, terms: Sequence[Term]) -> None:
        """Gives a row, and a name, to each thing that the catalogue lacks."""
        graph, store = self.graph, self.store
        iris = (term for term in terms if term.form == v.IRI and term.text not in self.source.schema_iris)
        if not (new := [thing for thing in dict.fromkeys(map(graph.number, iris)) if store.row_of_term(thing) < 0]):
            return
        store.add_things(new)
        for steps in list(graph.summary["name_sources"])[:_NAME_ROUTES]:
            pattern = f"{Writer(store).path('?thing', steps.split(), '?name')} FILTER(isLiteral(?name))"
            found = self._about([thing for thing in new if graph.name(thing) is None], "?thing ?name", pattern)
            for thing, name in sorted(found, key=lambda row: (row[1].form not in v.JAPANESE, row)):
                graph.new_names.setdefault(graph.number(thing), graph.number(name))

    def rows(self, things: Sequence[Term]) -> RowSet:
        if self.source.takes_new_things:
            self._meet(things)
        rows = np.array([self.store.row_of_term(self.graph.number(term)) for term in things if term.form == v.IRI], int)
        return row_set(rows[rows >= 0])

    def matching(self, pattern: str) -> RowSet:
        if len(found := self.select("?thing", pattern, MOST_FETCHED + 1)) > MOST_FETCHED:
            raise TooLarge
        return self.rows([thing for (thing,) in found])

    def _table(self, table: Table, rows: RowSet) -> Table:
        """With only those of `rows` that are of its class now."""
        if not table.classes:
            new = rows >> self.source.catalogue.size << self.source.catalogue.size
            return replace(table, rows=rows & table.rows | new, totals=rows & table.totals)
        found = self._about(self._nameable(rows), "?thing", Writer(self.store).member("?thing", table.classes))
        own = self.rows([thing for (thing,) in found]) | rows & table.rows & self.source.blank_rows
        return replace(table, rows=own & ~table.totals, totals=own & table.totals)

    def _target(self, column: Column, term: int) -> int:
        if not self.graph.is_literal(term):
            return self.store.row_of_term(term)
        spells = self.source.has_spelled_links(column) and len(text := self.graph.text(term)) <= LONGEST_VALUE
        rows = {self.store.row_of_term(thing) for thing in self.store.index.names.called(text)} - {-1} if spells else {}
        return max(rows) if len(rows) == 1 else -1

    def _read(self, column: Column, rows: Sequence[int], terms: list[int], facts: Sequence[int]) -> Column:
        """These cells, read as the catalogue's were."""
        read = read_terms(self.graph, self.source.reader(column), terms, bool((column.truth == NO).any()))
        if column.kind == Kind.CLOCK and (latest := np.nanmax(column.high, initial=0) - MINUTES_IN_DAY) >= 0:
            late = read.high <= latest
            read.low[late] += MINUTES_IN_DAY
            read.high[late] += MINUTES_IN_DAY
        numbers = (np.array(own, int) for own in (rows, terms, facts, [self._target(column, term) for term in terms]))
        cells: dict[str, Any] = dict(zip(("rows", "terms", "facts", "targets"), numbers, strict=True))
        return replace(column, low=read.low, high=read.high, truth=read.truth, presumed=0, parts=(), **cells)

    def _pairs(self, column: Column, rows: RowSet) -> set[tuple[int, int]]:
        """Each thing with each of its values."""
        found = self._about(self._nameable(rows), "?thing ?value", Writer(self.store).cell("?thing", column, "?value"))
        pairs = [(thing, value) for thing, value in found if value.form != v.BLANK]
        self._meet([value for _, value in pairs])
        return {(self.graph.number(thing), self.graph.number(value)) for thing, value in pairs}

    def _column(self, column: Column, rows: RowSet) -> Column:
        """With only the cells of `rows`, as they are now. Those that have not changed keep their evidence."""
        if column.parts:
            return self.store.joined(*(self.column(part, rows) for part in column.parts))
        if (predicate := column.predicate) is None or self.source.is_partly_hidden(column):
            return column
        graph, store, now, cells = self.graph, self.store, self._pairs(column, rows), self.store.cells(column, rows)
        before = {(store.thing(column.rows[at]), int(column.terms[at])): at for at in cells.tolist()}
        kept = {pair: at for pair, at in before.items() if pair in now or graph.form(pair[0]) == v.BLANK}
        stated, repeats = {thing for thing, _ in kept}, self.source.repeats
        new = sorted((s, o) for s, o in now - kept.keys() if s not in stated or (s, predicate, o) not in repeats)
        arrays: dict[str, Any] = {name: getattr(column, name)[list(kept.values())] for name in CELL_ARRAYS}
        if new:
            facts = [graph.add_fact(thing, predicate, value) for thing, value in new]
            added = self._read(column, [store.row_of_term(s) for s, _ in new], [o for _, o in new], facts)
            order = np.concatenate([arrays["rows"], added.rows]).argsort(kind="stable")
            arrays = {name: np.concatenate([array, getattr(added, name)])[order] for name, array in arrays.items()}
        return replace(column, presumed=0, **arrays)

    def listed(self, column: Column, terms: list[Term]) -> Choices:
        self._meet(terms)
        places = range(len(terms))
        return Choices(terms, self._read(column, places, list(map(self.graph.number, terms)), [-1] * len(terms)))

    def _choices(self, column: Column, sieve: str = "") -> Choices | None:
        """None if there are too many to list. `sieve` is a filter on ?value that those of interest pass."""
        pattern = f"{Writer(self.store).cell('?thing', column, '?value')} {sieve}"
        terms = [value for (value,) in self.select("?value", pattern, MOST_CHOICES + 1) if value.form != v.BLANK]
        if len(terms) > MOST_CHOICES or any(term.form in _INEXACT for term in terms):
            return None
        return self.listed(column, terms)
