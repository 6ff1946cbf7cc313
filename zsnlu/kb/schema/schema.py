"""A compiled KB as tables of typed columns."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any

import numpy as np

from zsnlu.kb.arrays import Arrays, Ragged
from zsnlu.kb.graph import Graph
from zsnlu.kb.rows import RowSet, row_set
from zsnlu.kb.schema.columns import Column, Kind, Profile, Table
from zsnlu.kb.schema.day_cells import DayCells, Reader, examples, names_day
from zsnlu.kb.schema.schedule import Schedule
from zsnlu.kb.schema.sources import Source
from zsnlu.text.days import Day

__all__ = ["CELL_ARRAYS", "Schedule", "Schema"]

CELL_ARRAYS = ("rows", "terms", "facts", "low", "high", "truth", "targets")


def _told(unit: str, given: str | None, chosen: str | None) -> tuple[str, Kind | None, Kind | None]:
    return unit, Kind(given) if given else None, Kind(chosen) if chosen else None


def _presumed(notes: dict[str, Any], graph: Graph, rows: Ragged) -> dict[int, RowSet]:
    """For each column of which an endpoint gave only a sample, the rows of the tables that have it."""
    found: dict[int, RowSet] = {}
    sampled = {number for number, predicate in enumerate(graph.predicates) if predicate.id in notes.get("sampled", ())}
    for number, table in enumerate(notes["tables"] if sampled else ()):
        own = row_set(rows[number])
        found |= {n: found.get(n, 0) | own for n in table["columns"] if notes["columns"][n]["predicate"] in sampled}
    return found


class Schema:
    def __init__(self, arrays: Arrays, notes: dict[str, Any], graph: Graph) -> None:
        self.things, self.row_of = arrays["things"], arrays["row_of"]  # row -> term, and term -> row or -1
        self._graph, self._examples = graph, Ragged(arrays, "day_examples")
        self._examples_at = {(reader, column): at for at, (reader, column) in enumerate(notes["day_examples"])}
        self._day_cells = lru_cache(None)(self._read_day_cells)
        at, rows = arrays["cells_at"].tolist(), Ragged(arrays, "table_rows")
        presumed = _presumed(notes, graph, rows)
        self.columns = [
            Column(
                number,
                note["predicate"],
                note["table"],
                note["label"],
                Profile(**note["profile"] | {"kind": Kind(note["profile"]["kind"])}),
                *(arrays[f"cell_{name}"][at[number] : at[number + 1]] for name in CELL_ARRAYS),
                typed=note["typed"],
                told=_told(*note["told"]),
                presumed=presumed.get(number, 0),
            )
            for number, note in enumerate(notes["columns"])
        ]
        self.tables = [self._table(number, note, rows[number]) for number, note in enumerate(notes["tables"])]
        self.schedules = {
            table.number: Schedule(
                [Source(**one) for one in note["sources"]], dict(enumerate(self.columns)), table.rows, self._day_cells
            )
            for table, note in zip(self.tables, notes["tables"], strict=True)
            if note["sources"]
        }
        # For each cell of a column, whether it names the day: YES, NO or UNKNOWN.
        self.on_day: Callable[[Column, Day], np.ndarray] = lru_cache(1024)(self._on_day)

    def over(self, graph: Graph) -> "Schema":
        """The same tables, for columns whose cells are terms of a graph that has grown."""
        other = copy(self)
        other._graph, other._examples_at = graph, {}
        other._day_cells, other.on_day = lru_cache(None)(other._read_day_cells), lru_cache(None)(other._on_day)
        return other

    def schedule_over(self, schedule: Schedule, columns: list[Column], rows: RowSet) -> Schedule:
        return Schedule(schedule.sources, {column.number: column for column in columns}, rows, self._day_cells)

    def _table(self, number: int, note: dict[str, Any], rows: np.ndarray) -> Table:
        def one(name: str) -> Column | None:
            return None if note[name] is None else self.columns[note[name]]

        def pair(numbers: list[int]) -> tuple[Column, Column]:
            return self.columns[numbers[0]], self.columns[numbers[1]]

        totals = row_set(np.array(note["totals"], np.int32))
        return Table(
            number,
            note["names"],
            note["classes"],
            row_set(rows) & ~totals,
            totals,
            [self.columns[n] for n in note["columns"]],
            one("name"),
            one("code"),
            [self.columns[n] for n in note["keys"]],
            note["place"] and pair(note["place"]),
            note["faq"] and pair(note["faq"]),
            [pair(period) for period in note["periods"]],
            one("default"),
            one("price"),
        )

    def _read_day_cells(self, reader: str, column: Column) -> DayCells:
        at, text = self._examples_at.get((reader, column.number)), self._graph.label
        return DayCells(reader, column, text, examples(reader, column, text) if at is None else self._examples[at])

    def _on_day(self, column: Column, day: Day) -> np.ndarray:
        return self._day_cells(Reader.CELL, column).each(lambda cell: names_day(cell, day, column.profile.closed))

    def unread_days(self, column: Column) -> np.ndarray:
        """For each cell of a column of days or hours, whether it leaves them unknown."""
        return self._day_cells(Reader.CELL, column).each(lambda cell: cell.irregular or not cell.rules).astype(bool)
