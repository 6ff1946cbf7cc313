"""From rows to the rows that they refer to, and back."""

from dataclasses import dataclass

import numpy as np

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.query.program import Found, Rows
from zsnlu.query.sparql import Writer
from zsnlu.query.voice import Clause, Voice, say
from zsnlu.store.local import Cells, Store


@dataclass(frozen=True)
class Referring(Rows):
    """The rows whose column refers to one of `inner`."""

    column: Column
    inner: Rows

    def _cells(self, store: Store) -> np.ndarray:
        return store.leading_to(self.column, store.run(self.inner).rows)

    def run(self, store: Store) -> Found:
        column, rows = self.column, store.where(self.column, self._cells(store))
        passing, failing = store.run(self.inner)
        unjudged = store.everything & ~passing & ~failing
        doubtful = unjudged and store.where(column, store.leading_to(column, unjudged))
        return Found(rows, store.known(column) & ~rows & ~doubtful)

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        cells = store.cells(self.column, rows)
        leading = cells[self._cells(store)[cells]]
        reached = store.targets(self.column, rows)
        beyond = self.inner.support(store, reached & store.run(self.inner).rows or reached)
        return [Cells(self.column, leading if len(leading) else cells), *beyond]

    def sparql(self, writer: Writer, thing: str) -> str:
        target, cells = writer.variable("target"), np.flatnonzero(self._cells(writer.store))
        return f"{{ {writer.rows(self.inner, target)} }} {{ {writer.link(thing, self.column, target, cells)} }}"

    def clauses(self, voice: Voice) -> list[Clause]:
        noun = self.inner.noun(voice)
        if noun.endswith(say("things")):  # one clause more would stutter: もののもの
            return [Clause(say("is", column=voice.link(self.column), value=say("quoted", words=noun)), "meet")]
        return [Clause(say("is", column=voice.link(self.column), value=noun))]


@dataclass(frozen=True)
class Referred(Rows):
    """The rows that the column of `inner` refers to."""

    column: Column
    inner: Rows

    def run(self, store: Store) -> Found:
        sources = store.run(self.inner).rows
        rows = store.targets(self.column, sources)
        return Found(rows, store.everything & ~rows if sources & self.column.holders else 0)

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        cells = store.cells(self.column, store.run(self.inner).rows)
        leading = cells[store.leading_to(self.column, rows)[cells]]
        cells = leading if len(leading) else cells
        return [*self.inner.support(store, store.where(self.column, cells)), Cells(self.column, cells)]

    def sparql(self, writer: Writer, thing: str) -> str:
        source, cells = writer.variable("source"), writer.store.cells(self.column, writer.store.run(self.inner).rows)
        return f"{{ {writer.rows(self.inner, source)} }} {{ {writer.link(source, self.column, thing, cells)} }}"

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(self.noun(voice), "stand")]

    def noun(self, voice: Voice) -> str:
        return say("of", owner=self.inner.noun(voice), rest=voice.link(self.column))
