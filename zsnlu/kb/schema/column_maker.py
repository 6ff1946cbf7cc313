"""Numbering a graph's things as rows, and making typed columns of their names and facts."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from zsnlu.kb.arrays import distinct
from zsnlu.kb.graph import Graph
from zsnlu.kb.names import LONGEST_VALUE, NameIndex
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.contents import ColumnReader, Contents, sampled
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.vocabulary import XSD
from zsnlu.text.normal import normalize

_MAY_NAME = (Kind.TEXT, Kind.CATEGORY, Kind.LIST, Kind.ADDRESS, Kind.PROSE, Kind.LINK, Kind.CODE)
_NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float", "int", "long", "nonNegativeInteger")}


def _cells(graph: Graph, terms: list[int]) -> tuple[list[str], list[str]]:
    """Their texts and their datatypes."""
    return list(map(graph.label, terms)), [form if form.startswith(XSD) else "" for form in map(graph.form, terms)]


def reader_of(
    graph: Graph, label: str, terms: np.ndarray, unit: str, given: Kind | None, chosen: Kind | None
) -> ColumnReader:
    values = distinct(terms)
    sample = _cells(graph, values[sampled(len(values))].tolist())
    return ColumnReader(Header(label, unit, chosen), *sample, len(values), len(terms), given)


def read_terms(graph: Graph, reader: ColumnReader, terms: list[int], denied: bool = False) -> Contents:
    return reader.read(*_cells(graph, terms), denied)


def _typed(graph: Graph, terms: list[int], read: Contents) -> str:
    if read.profile.dimension == "date":
        return "date" if all(graph.form(term) == XSD + "date" for term in terms) and np.isfinite(read.low).all() else ""
    try:
        numbers = [float(graph.text(term)) for term in takewhile(lambda term: graph.form(term) in _NUMBERS, terms)]
    except ValueError:
        return ""
    as_read = len(numbers) == len(terms) and np.allclose(np.array(numbers) * read.profile.size, [read.low, read.high])
    return "number" if as_read else ""


class ColumnMaker:
    def __init__(self, graph: Graph, names: NameIndex) -> None:
        self.graph, self.names = graph, names
        self.name_of, self.literal = graph.names_of_terms(), graph.literals()
        self.things = self._things()
        self.row_of = np.full(len(self.name_of), -1, np.int32)
        self.row_of[self.things] = np.arange(len(self.things))
        self.columns: list[Column] = []

    def _things(self) -> np.ndarray:
        """Each sheet's rows together, then the rest."""
        graph = self.graph
        named = np.setdiff1d(np.flatnonzero(self.name_of >= 0), graph.facts[:, ::2]).tolist()
        # Classes and predicates that are mere schema are not in the index of names.
        named = np.array([term for term in named if term in self.names.called(graph.label(term))], np.int32)
        listed = [graph.members[sheet.kind] for sheet in graph.sheets]
        terms = np.concatenate([*listed, graph.facts[:, 0], graph.facts[:, 2], named])
        terms = terms[~self.literal[terms]]
        return terms[np.sort(np.unique(terms, return_index=True)[1])].astype(np.int32)

    def name_column(self, table: int | None, label: str, rows: np.ndarray) -> Column | None:
        rows = rows[self.name_of[self.things[rows]] >= 0]
        if not len(rows):
            return None
        terms, nothing = self.name_of[self.things[rows]], np.full(len(rows), -1, np.int32)
        return self._add_column(None, table, label, rows, terms, nothing, nothing, ("", Kind.NAME, None))

    def fact_column(
        self,
        table: int | None,
        predicate: int,
        facts: np.ndarray,
        unit: str = "",
        given: Kind | None = None,
        chosen: Kind | None = None,
    ) -> Column:
        """`given` is a kind that the table's layout settles, and `chosen` one that the owner does."""
        graph = self.graph
        facts = facts[np.argsort(self.row_of[graph.facts[facts, 0]], kind="stable")]
        rows, terms = self.row_of[graph.facts[facts, 0]], graph.facts[facts, 2]
        label, targets = graph.predicates[predicate].label, self.row_of[terms]
        header = Header(label, unit, chosen)
        if chosen:
            given = chosen
        elif (targets >= 0).mean() >= 0.5 and not self._are_pages(header, terms):
            given = Kind.LINK
        column = self._add_column(predicate, table, label, rows, terms, facts, targets, (unit, given, chosen))
        if table is None and not chosen and column.kind in _MAY_NAME:
            self._link_by_names(column)
        return self.columns[-1]

    def _are_pages(self, header: Header, terms: np.ndarray) -> bool:
        """IRIs that are addresses on the web, and nothing that the KB describes."""
        some = terms[:20].tolist()
        is_bare = not any(self.name_of[term] >= 0 or self.graph.by_subject.size(term) for term in some)
        return is_bare and (header.says("url") or self.graph.text(some[0]).startswith(("mailto:", "tel:")))

    def _link_by_names(self, column: Column) -> None:
        terms, cells = np.unique(column.terms, return_inverse=True)
        named = np.array([self._named_by(term) for term in terms.tolist()], np.int32)[cells]
        column.targets[:] = np.where(self.literal[column.terms] & (named != column.rows), named, column.targets)
        if column.kind in (Kind.TEXT, Kind.CATEGORY) and (column.targets >= 0).mean() >= 0.5:
            self.set_kind(column, Kind.LINK)

    def _named_by(self, term: int) -> int:
        """The row of the one thing whose name a literal spells."""
        text = self.graph.text(term) if self.literal[term] else ""
        if not 0 < len(text) <= LONGEST_VALUE:
            return -1
        things = [other for other in self.names.called(text) if self.row_of[other] >= 0]
        if len(things) > 1 or text[0].isdigit():  # 1.5 and 15 fold alike
            things = [thing for thing in things if normalize(self.graph.label(thing)) == normalize(text)]
        return int(self.row_of[things[0]]) if len(things) == 1 else -1

    def _add_column(
        self, predicate: int | None, table: int | None, label: str, rows: np.ndarray, terms: np.ndarray,
        facts: np.ndarray, targets: np.ndarray, told: tuple[str, Kind | None, Kind | None],
    ) -> Column:  # fmt: skip
        values, cells = np.unique(terms, return_inverse=True)
        read = read_terms(self.graph, reader_of(self.graph, label, terms, *told), values.tolist())
        arrays = rows, terms, facts, read.low[cells], read.high[cells], read.truth[cells], targets
        typed = "" if predicate is None else _typed(self.graph, values.tolist(), read)
        column = Column(len(self.columns), predicate, table, label, read.profile, *arrays, typed=typed, told=told)
        self.columns.append(column)
        return column

    def set_kind(self, column: Column, kind: Kind) -> None:
        self.columns[column.number] = replace(column, profile=replace(column.profile, kind=kind))
