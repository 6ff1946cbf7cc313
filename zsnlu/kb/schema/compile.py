"""From a graph to the arrays and notes that `Schema` reads."""

from dataclasses import asdict
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays, Compiled, pack_lists
from zsnlu.kb.graph import Graph, Sheet
from zsnlu.kb.names import NameIndex
from zsnlu.kb.schema.choices import Choices
from zsnlu.kb.schema.column_maker import ColumnMaker
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.day_cells import Reader, examples
from zsnlu.kb.schema.relations import FaqFinder, Pair, find_periods, find_place, move_past_midnight
from zsnlu.kb.schema.schema import CELL_ARRAYS
from zsnlu.kb.schema.sources import Role, Source, find_sources
from zsnlu.settings.matching import Matcher
from zsnlu.settings.rules import Topic

_GRAPH_NAMES = "名前"


def compile_schema(graph: Graph, names: NameIndex, matcher: Matcher | None = None) -> Compiled:
    return _Compiler(graph, names, Choices(graph, matcher or Matcher())).compile()


def _numbers(pair: Pair | None) -> list[int] | None:
    return [column.number for column in pair] if pair else None


class _Compiler:
    def __init__(self, graph: Graph, names: NameIndex, choices: Choices) -> None:
        self.graph, self.maker, self.choices = graph, ColumnMaker(graph, names), choices
        self.things, self.row_of, self.columns = self.maker.things, self.maker.row_of, self.maker.columns
        self.tables: list[dict[str, Any]] = []
        self.table_rows: list[np.ndarray] = []
        self.faqs = FaqFinder(graph.label)
        self.day_examples: dict[tuple[str, int], np.ndarray] = {}
        self.unclaimed = np.ones(len(graph.facts), bool)  # the facts that are no cell of a sheet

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
        name = self.maker.name_column(None, _GRAPH_NAMES, np.flatnonzero(loose))
        shared = [
            self.maker.fact_column(None, predicate, facts, chosen=self.choices.kind(predicate))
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
        is_member = np.zeros(len(self.row_of), bool)
        is_member[self.things[rows]] = True
        name = self.maker.name_column(table, sheet.name_header, rows) if sheet.name_header else None
        columns = [name] if name else []
        for predicate in sheet.order:
            facts = graph.by_predicate[predicate]
            if len(facts := facts[is_member[graph.facts[facts, 0]]]):
                self.unclaimed[facts] = False
                given = Kind.CODE if predicate == sheet.code else None
                unit, chosen = units.get(predicate, ""), self.choices.kind(predicate, sheet)
                columns.append(self.maker.fact_column(table, predicate, facts, unit, given, chosen))
        return columns

    def _add_table(
        self, classes: list[int], rows: np.ndarray, columns: list[Column], sheet: Sheet | None = None
    ) -> None:
        graph = self.graph
        move_past_midnight(columns)
        faq = self.faqs.find(columns)
        for column, kind in zip(faq or (), (Kind.QUESTION, Kind.ANSWER), strict=False):
            if column.kind != Kind.NAME:
                self.maker.set_kind(column, kind)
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
            "default": self.choices.column(Topic.DEFAULT, columns, classes, sheet),
            "price": self.choices.column(Topic.PRICE, columns, classes, sheet),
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
        return note | {"profile": asdict(column.profile), "typed": column.typed, "told": column.told}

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
