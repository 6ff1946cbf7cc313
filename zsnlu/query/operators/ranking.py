"""Extremes, the nth and the top k, by a column or by distance."""

from dataclasses import dataclass

import numpy as np

from zsnlu.kb.rows import RowSet, as_mask, row_set
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.query.program import Found, Rows
from zsnlu.query.sparql import Writer
from zsnlu.query.voice import WORDS, Clause, Voice, figure, say
from zsnlu.store.local import Cells, Store

_KM_IN_A_DEGREE = 111.195


def _placed(rows: np.ndarray, keys: np.ndarray, first: int, count: int) -> Found:
    """The rows in `count` places from the `first`, least key first. Rows that tie share a place."""
    known = ~np.isnan(keys)
    rows, keys, last = rows[known], keys[known], first + count - 1
    if len(rows) < first:
        return Found(0)
    places = first - 1, min(last, len(keys)) - 1
    least, most = np.partition(keys, places)[list(places)]
    chosen = row_set(rows[(keys >= least) & (keys <= most)])
    return Found(chosen, row_set(rows) & ~chosen)


def _place_words(first: int, count: int, end: str) -> str:
    return say("top" if count > 1 else "nth" if first > 1 else "extreme", count=count, nth=first, end=end)


@dataclass(frozen=True)
class Rank(Rows):
    inner: Rows
    column: Column
    sign: int  # 1 for the greatest
    first: int = 1
    count: int = 1

    def _keys(self, store: Store) -> tuple[np.ndarray, np.ndarray]:
        cells = store.cells(self.column, store.run(self.inner).rows)
        return self.column.rows[cells], -self.sign * store.ends(self.column)[self.sign > 0][cells]

    def run(self, store: Store) -> Found:
        found, rivals = _placed(*self._keys(store), self.first, self.count), store.run(self.inner).rows
        # One of two that lacks the value may be the winner; two that tie have none.
        undecided = not found.failing and rivals.bit_count() > 1 and self.count == 1
        return Found(0) if undecided else found

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        rivals = store.run(self.inner).rows
        return [*self.inner.support(store, rows), *super().support(store, rivals if rivals.bit_count() < 4 else rows)]

    def unjudged(self, store: Store, rows: RowSet) -> RowSet:
        sheet = self.column.table is not None
        return self.inner.unjudged(store, rows) | (super().unjudged(store, store.run(self.inner).rows) if sheet else 0)

    def sparql(self, writer: Writer, thing: str) -> str:
        if not self.column.typed or (self.first, self.count) != (1, 1):
            cells = writer.store.cells(self.column, writer.store.run(self).rows)
            return f"{{ {writer.rows(self.inner, thing)} }} {writer.holding(thing, self.column, cells)}"
        rival, best, own, other = map(writer.variable, ("rival", "best", "value", "value"))
        rivals = f"{{ {writer.rows(self.inner, rival)} }} {writer.cell(rival, self.column, other)}"
        function = "MAX" if self.sign > 0 else "MIN"
        extreme = f"{{ SELECT ({function}({writer.key(self.column, other)}) AS {best}) WHERE {{ {rivals} }} }}"
        winning = f"{writer.cell(thing, self.column, own)} FILTER({writer.key(self.column, own)} = {best})"
        return f"{extreme}\n  {{ {writer.rows(self.inner, thing)} }}\n  {winning}"

    def kind(self, voice: Voice) -> str:
        return self.inner.kind(voice)

    def clauses(self, voice: Voice) -> list[Clause]:
        ends = WORDS["ends"].get(self.column.profile.dimension, WORDS["ends"][""])
        place = _place_words(self.first, self.count, ends[self.sign > 0])
        return [*self.inner.clauses(voice), Clause(say("is", column=voice.column(self.column), value=place), "bare")]


@dataclass(frozen=True)
class _ByDistance(Rows):
    table: Table
    origin: Rows

    def _coordinates(self, store: Store, table: Table | None) -> np.ndarray | None:
        if table is None or table.place is None:
            return None
        latitude, longitude = table.place
        return np.radians([store.by_row(latitude, latitude.low), store.by_row(longitude, longitude.high)])

    def kilometres(self, store: Store) -> np.ndarray:
        """For every row; NaN for the origin itself and where a place is unknown."""
        origin = store.run(self.origin).rows
        row = origin.bit_length() - 1
        home = (
            self.table if self.table.place and origin & self.table.place[0].holders else origin and store.table_of(row)
        )
        own = self._coordinates(store, home or None) if origin.bit_count() == 1 else None
        if own is None or (others := self._coordinates(store, self.table)) is None:
            return np.full(store.size, np.nan)
        half_sines = np.sin((others - own[:, row, None]) / 2) ** 2
        angles = 2 * np.arcsin(np.sqrt(half_sines[0] + np.cos(others[0]) * np.cos(own[0, row]) * half_sines[1]))
        angles[row] = np.nan
        return np.degrees(angles) * _KM_IN_A_DEGREE

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(dict.fromkeys(self.table.place or ()))


@dataclass(frozen=True)
class Within(_ByDistance):
    km: float

    def run(self, store: Store) -> Found:
        distances = self.kilometres(store)
        return Found(row_set(np.flatnonzero(distances <= self.km)), row_set(np.flatnonzero(distances > self.km)))

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(say("within", origin=self.origin.noun(voice), km=figure(self.km)))]


@dataclass(frozen=True)
class Nearest(_ByDistance):
    inner: Rows
    sign: int = -1
    first: int = 1
    count: int = 1

    def run(self, store: Store) -> Found:
        rows = np.flatnonzero(as_mask(store.run(self.inner).rows, store.size))
        return _placed(rows, -self.sign * self.kilometres(store)[rows], self.first, self.count)

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        return [*self.inner.support(store, rows), *super().support(store, rows | store.run(self.origin).rows)]

    def unjudged(self, store: Store, rows: RowSet) -> RowSet:
        return super().unjudged(store, store.run(self.inner).rows & ~store.run(self.origin).rows)

    def clauses(self, voice: Voice) -> list[Clause]:
        place = _place_words(self.first, self.count, WORDS["ends"]["distance"][self.sign > 0])
        return [*self.inner.clauses(voice), Clause(say("from", origin=self.origin.noun(voice), place=place), "bare")]
