"""The compiled columns of a KB, as the few primitives that operators are written in."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from zsnlu.kb.arrays import distinct
from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.words import Fit, Hit
from zsnlu.kb.rows import RowSet, as_mask, members, row_set
from zsnlu.kb.schema.columns import Column, Kind, Table
from zsnlu.kb.schema.schedule import Schedule
from zsnlu.text.cues import CUES, pattern
from zsnlu.text.normal import fold, normalize

_FEW_ROWS = 4
_UNKNOWN_VALUES = [fold(word) for word in CUES["unknown_values"].split()]


class Cells(NamedTuple):
    column: Column
    at: np.ndarray  # places in the column's arrays


class Store:
    def __init__(self, index: Index) -> None:
        self.index, self.graph, self.schema, self.words = index, index.graph, index.schema, index.words
        self.size = len(self.schema.things)
        self.everything: RowSet = (1 << self.size) - 1
        self.extents = [table.rows | table.totals for table in self.schema.tables]
        self.run: Callable[[Any], Any] = lru_cache(1024)(lambda node: node.run(self))
        self.cells = lru_cache(1024)(self._cells)
        self.distinct = lru_cache(256)(lambda column, rows: len(distinct(column.terms[self.cells(column, rows)])))
        self.joined = lru_cache(256)(self._joined)
        self.ends = lru_cache(256)(self._ends)
        self.known = lru_cache(1024)(self._known)
        self.columns_of = lru_cache(256)(self._columns_of)

    def _cells(self, column: Column, rows: RowSet) -> np.ndarray:
        if rows.bit_count() > _FEW_ROWS:
            return np.flatnonzero(as_mask(rows, self.size).take(column.rows))
        edges = column.rows.searchsorted(
            np.array([n for row in members(rows) for n in (row, row + 1)], column.rows.dtype)
        ).tolist()
        return np.array(
            [at for first, end in zip(edges[::2], edges[1::2], strict=True) for at in range(first, end)], int
        )

    def _joined(self, column: Column, twin: Column) -> Column:
        """One column, filled in from another where it is blank."""
        filling = self.cells(twin, twin.holders & ~column.holders)
        order = np.r_[column.rows, twin.rows[filling]].argsort(kind="stable")
        arrays = {name: array for name, array in vars(column).items() if isinstance(array, np.ndarray)}
        both: dict[str, Any] = {name: np.r_[own, getattr(twin, name)[filling]][order] for name, own in arrays.items()}
        return replace(column, parts=(column, twin), typed="", **both)

    def _ends(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each cell states. A limit such as ～80名 counts as 80."""
        low, high = column.low, column.high
        return np.where(np.isinf(low), high, low), np.where(np.isinf(high), low, high)

    def _columns_of(self, rows: RowSet) -> list[Column]:
        return [column for column in self.schema.columns if column.holders & rows]

    def _known(self, column: Column) -> RowSet:
        """The rows with a value in it, where 不明 and the like are none."""
        hits = (hit for word in _UNKNOWN_VALUES for hit in self.hits(column, word))
        return column.holders & ~sum({hit.rows for hit in hits if hit.fit == Fit.WHOLE})

    def hits(self, column: Column, spelling: str, heard: bool = False) -> list[Hit]:
        return [hit for hit in self.words.hits(spelling, heard) if hit.column == column.number]

    def schedule(self, table: Table) -> Schedule | None:
        return self.schema.schedules.get(table.number)

    def counted(self, column: Column) -> RowSet:
        """The rows whose cell states an amount, a date or a time."""
        return self.where(column, ~np.isnan(column.low))

    @staticmethod
    def where(column: Column, chosen: np.ndarray) -> RowSet:
        return row_set(column.rows.compress(chosen) if chosen.dtype == bool else column.rows[chosen])

    def by_row(self, column: Column, values: np.ndarray) -> np.ndarray:
        """A column's numbers spread over all rows, with NaN where there is none."""
        spread = np.full(self.size, np.nan)
        spread[column.rows] = values
        return spread

    def amounts(self, column: Column, rows: RowSet) -> np.ndarray:
        """The plain amounts of these rows. A range is none."""
        cells, (low, high) = self.cells(column, rows), self.ends(column)
        plain = low[cells] == high[cells] if column.profile.dimension != "date" else ~np.isnan(low[cells])
        return low[cells][plain]

    @cached_property
    def measures(self) -> list[Column]:
        """The columns with amounts, dates or times in them."""
        return [c for c in self.schema.columns if c.kind != Kind.COORDINATE and not np.isnan(c.low).all()]

    @cached_property
    def describing(self) -> list[Column]:
        """All columns but names, coordinates and remarks, which owners write for themselves."""
        columns = (column for column in self.schema.columns if column.kind not in (Kind.NAME, Kind.COORDINATE))
        return [column for column in columns if not pattern("remarks").search(normalize(column.label))]

    @cached_property
    def links(self) -> dict[Column, RowSet]:
        """The columns that refer to rows, each with the rows that it refers to."""
        found = ((column, column.targets[column.targets >= 0]) for column in self.schema.columns)
        return {column: row_set(targets) for column, targets in found if len(targets) and column.kind != Kind.NAME}

    def targets(self, column: Column, rows: RowSet) -> RowSet:
        targets = column.targets[self.cells(column, rows)]
        return row_set(targets[targets >= 0])

    def leading_to(self, column: Column, rows: RowSet) -> np.ndarray:
        """Which cells refer to one of these rows."""
        if rows and not rows & rows - 1:
            return column.targets == rows.bit_length() - 1
        return as_mask(rows, self.size).take(column.targets)  # -1 falls on its padding

    def thing(self, row: int) -> int:
        return int(self.schema.things[row])

    def row_of_term(self, term: int) -> int:
        """-1 for a term that is no row."""
        return int(self.schema.row_of[term])

    def row_of(self, identifier: str) -> int | None:
        term = self.graph.find(identifier)
        return None if term is None or (row := self.row_of_term(term)) < 0 else row

    def table_of(self, row: int) -> Table | None:
        """The narrowest that holds it."""
        holding = (table for table, extent in zip(self.schema.tables, self.extents, strict=True) if extent >> row & 1)
        return min(holding, key=lambda table: table.rows.bit_count(), default=None)

    def texts(self, column: Column, row: int) -> list[str]:
        return [self.graph.label(term) for term in column.terms[self.cells(column, 1 << row)].tolist()]
