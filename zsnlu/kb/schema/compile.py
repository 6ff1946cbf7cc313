"""From a graph to the arrays and notes that `Schema` reads."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays, Compiled, pack_lists
from zsnlu.kb.graph import Graph, Sheet
from zsnlu.kb.names import LONGEST_VALUE, NameIndex
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.contents import read_column
from zsnlu.kb.schema.day_cells import Reader, examples
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.relations import FaqFinder, find_periods, find_place, move_past_midnight
from zsnlu.kb.schema.schema import CELL_ARRAYS
from zsnlu.kb.schema.sources import Role, Source, find_sources
from zsnlu.kb.vocabulary import XSD
from zsnlu.text.normal import normalize

_GRAPH_NAMES = "名前"
_WORDS = (Kind.TEXT, Kind.CATEGORY, Kind.LIST, Kind.ADDRESS, Kind.PROSE)


def compile_schema(graph: Graph, names: NameIndex) -> Compiled:
    return _Compiler(graph, names).compile()


def _numbers(columns: Any) -> list[int] | None:
    return columns and [column.number for column in columns]


class _Compiler:
    def __init__(self, graph: Graph, names: NameIndex) -> None:
        self.graph, self.names = graph, names
        self.name_of, self.literal = graph.names_of_terms(), graph.literals()
        self.things = self._things()
        self.row_of = np.full(len(self.name_of), -1, np.int32)
        self.row_of[self.things] = np.arange(len(self.things))
        self.columns: list[Column] = []
        self.tables: list[dict[str, Any]] = []
        self.table_rows: list[np.ndarray] = []
        self.faqs = FaqFinder(graph.label)
        self.day_examples: dict[tuple[str, int], np.ndarray] = {}
        self.unclaimed = np.ones(len(graph.facts), bool)  # the facts that are no cell of a sheet

    def _things(self) -> np.ndarray:
        """In the order in which the files give them."""
        graph = self.graph
        named = np.setdiff1d(np.flatnonzero(self.name_of >= 0), graph.facts[:, ::2]).tolist()
        # Classes and predicates that are mere schema are not in the index of names.
        named = np.array([term for term in named if term in self.names.called(graph.label(term))], np.int32)
        listed = [graph.members[sheet.kind] for sheet in graph.sheets]
        terms = np.concatenate([*listed, graph.facts[:, 0], graph.facts[:, 2], named])
        terms = terms[~self.literal[terms]]
        return terms[np.sort(np.unique(terms, return_index=True)[1])].astype(np.int32)

    def _rows(self, kinds: list[int]) -> np.ndarray:
        rows = np.unique(self.row_of[np.concatenate([self.graph.members[kind] for kind in kinds])])
        return rows[rows >= 0]

    def compile(self) -> Compiled:
        graph = self.graph
        sheets = [(sheet, self._rows([sheet.kind])) for sheet in graph.sheets]
        own = [self._sheet_columns(number, sheet, rows) for number, (sheet, rows) in enumerate(sheets)]
        loose = np.ones(len(self.things), bool)
        for _, rows in sheets:
            loose[rows] = False
        name = self._name_column(None, _GRAPH_NAMES, np.flatnonzero(loose))
        shared = [
            self._fact_column(None, predicate, facts)
            for predicate in range(len(graph.predicates))
            if len(facts := graph.by_predicate[predicate][self.unclaimed[graph.by_predicate[predicate]]])
        ]
        shared = [name, *shared] if name else shared
        for (sheet, rows), columns in zip(sheets, own, strict=True):
            self._add_table([sheet.kind], rows, columns + self._filled(shared, rows), sheet)
        self._add_classes(loose, shared)
        for column in self.columns:
            if column.kind in (Kind.DAYS, Kind.HOURS):
                self._day_examples(Reader.CELL, column)
        notes = {"columns": list(map(self._note, self.columns)), "tables": self.tables}
        return self._arrays(), notes | {"day_examples": list(self.day_examples)}

    def _add_classes(self, loose: np.ndarray, columns: list[Column]) -> None:
        below: dict[int, list[int]] = {}
        for kind, parents in self.graph.parents.items():
            for parent in parents:
                below.setdefault(parent, []).append(kind)
        for kind in sorted(below.keys() - {sheet.kind for sheet in self.graph.sheets}):
            if len(rows := self._rows(below[kind])):
                predicates = frozenset({None}).union(*(self.graph.class_predicates[sub] for sub in below[kind]))
                likely = [column for column in columns if column.predicate in predicates]
                self._add_table([kind, *(sub for sub in below[kind] if sub != kind)], rows, self._filled(likely, rows))
                loose[rows] = False
        if len(rows := np.flatnonzero(loose)):
            self._add_table([], rows, self._filled(columns, rows))

    def _filled(self, columns: list[Column], rows: np.ndarray) -> list[Column]:
        is_member = np.zeros(len(self.things), bool)
        is_member[rows] = True
        return [self.columns[column.number] for column in columns if is_member[column.rows].any()]

    def _sheet_columns(self, table: int, sheet: Sheet, rows: np.ndarray) -> list[Column]:
        graph, units = self.graph, dict(sheet.units)
        is_member = np.zeros(len(self.name_of), bool)
        is_member[self.things[rows]] = True
        name = self._name_column(table, sheet.name_header, rows) if sheet.name_header else None
        columns = [name] if name else []
        for predicate in sheet.order:
            facts = graph.by_predicate[predicate]
            if len(facts := facts[is_member[graph.facts[facts, 0]]]):
                self.unclaimed[facts] = False
                given = Kind.CODE if predicate == sheet.code else None
                columns.append(self._fact_column(table, predicate, facts, units.get(predicate, ""), given))
        return columns

    def _name_column(self, table: int | None, label: str, rows: np.ndarray) -> Column | None:
        rows = rows[self.name_of[self.things[rows]] >= 0]
        if not len(rows):
            return None
        terms, nothing = self.name_of[self.things[rows]], np.full(len(rows), -1, np.int32)
        return self._add_column(None, table, Header(label), label, rows, terms, nothing, nothing, Kind.NAME)

    def _fact_column(
        self, table: int | None, predicate: int, facts: np.ndarray, unit: str = "", given: Kind | None = None
    ) -> Column:
        graph = self.graph
        facts = facts[np.argsort(self.row_of[graph.facts[facts, 0]], kind="stable")]
        rows, terms = self.row_of[graph.facts[facts, 0]], graph.facts[facts, 2]
        label, targets = graph.predicates[predicate].label, self.row_of[terms]
        header = Header(label, unit)
        if (targets >= 0).mean() >= 0.5 and not self._are_pages(header, terms):
            given = Kind.LINK
        column = self._add_column(predicate, table, header, label, rows, terms, facts, targets, given)
        if table is None and column.kind in (*_WORDS, Kind.LINK, Kind.CODE):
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
            self._set_kind(column, Kind.LINK)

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
        self, predicate: int | None, table: int | None, header: Header, label: str,
        rows: np.ndarray, terms: np.ndarray, facts: np.ndarray, targets: np.ndarray, given: Kind | None,
    ) -> Column:  # fmt: skip
        graph = self.graph
        distinct, cells = np.unique(terms, return_inverse=True)
        texts = [graph.label(term) for term in distinct.tolist()]
        datatypes = [form if (form := graph.form(term)).startswith(XSD) else "" for term in distinct.tolist()]
        read = read_column(header, texts, datatypes, len(terms), given)
        typed = read.low[cells], read.high[cells], read.truth[cells]
        column = Column(len(self.columns), predicate, table, label, read.profile, rows, terms, facts, *typed, targets)
        self.columns.append(column)
        return column

    def _set_kind(self, column: Column, kind: Kind) -> None:
        self.columns[column.number] = replace(column, profile=replace(column.profile, kind=kind))

    def _add_table(
        self, classes: list[int], rows: np.ndarray, columns: list[Column], sheet: Sheet | None = None
    ) -> None:
        graph = self.graph
        move_past_midnight(columns)
        faq = self.faqs.find(columns)
        for column, kind in zip(faq or (), (Kind.QUESTION, Kind.ANSWER), strict=False):
            if column.kind != Kind.NAME:
                self._set_kind(column, kind)
        numbers = {column.predicate: column.number for column in reversed(columns)}
        self.table_rows.append(rows)
        self.tables.append({
            "names": graph.classes[classes[0]] if classes else [],
            "classes": classes,
            "totals": self.row_of[sheet.totals].tolist() if sheet else [],
            "columns": [column.number for column in columns],
            "name": numbers.get(None),
            "code": numbers.get(sheet.code) if sheet and sheet.code is not None else None,
            "keys": [numbers[key] for key in sheet.keys if key in numbers] if sheet else [],
            "place": _numbers(find_place(columns)),
            "faq": _numbers(faq),
            "periods": [_numbers(pair) for pair in find_periods(columns)],
            "sources": [asdict(source) for source in find_sources(columns) if self._keep_timetables(source)],
        })  # fmt: skip

    def _keep_timetables(self, source: Source) -> bool:
        """False for notes that tell no times."""
        column = self.columns[source.column]
        told = [(self._day_examples(reader, column) >= 0).any() for reader in source.readers(column)]
        return source.role != Role.NOTES or any(told)

    def _day_examples(self, reader: str, column: Column) -> np.ndarray:
        if (reader, column.number) not in self.day_examples:
            self.day_examples[reader, column.number] = examples(reader, column, self.graph.label)
        return self.day_examples[reader, column.number]

    def _note(self, column: Column) -> dict[str, Any]:
        note = {"predicate": column.predicate, "table": column.table, "label": column.label}
        return note | {"profile": asdict(column.profile)}

    def _arrays(self) -> Arrays:
        cells = {name: np.concatenate([getattr(column, name) for column in self.columns]) for name in CELL_ARRAYS}
        narrow = {name: array.astype(np.int32) if array.dtype == np.int64 else array for name, array in cells.items()}
        return {
            "things": self.things,
            "row_of": self.row_of,
            "cells_at": np.cumsum([0, *(len(column.rows) for column in self.columns)]),
            **{f"cell_{name}": array for name, array in narrow.items()},
            **pack_lists("day_examples", [terms.tolist() for terms in self.day_examples.values()]),
            **pack_lists("table_rows", [rows.tolist() for rows in self.table_rows]),
        }
