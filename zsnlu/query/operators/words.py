"""Rows by the words in their names and cells."""

from dataclasses import dataclass

import numpy as np

from zsnlu.kb.index.words import Fit
from zsnlu.kb.schema.columns import NO, Column, Kind
from zsnlu.query.program import Found, Rows
from zsnlu.query.sparql import Writer
from zsnlu.query.voice import Clause, Voice, brief, say
from zsnlu.store.local import Store


@dataclass(frozen=True)
class Contains(Rows):
    column: Column
    spelling: str
    fit: int
    heard: bool = False  # by its reading
    words: str = ""  # as they were typed

    def run(self, store: Store) -> Found:
        column, hits = self.column, store.hits(self.column, self.spelling, self.heard)
        rows = next((hit.rows for hit in reversed(hits) if hit.fit >= self.fit), 0)
        known = store.known(column)
        # Who lists items, and never writes なし, leaves the cell blank for none.
        if column.table is not None and column.kind in (Kind.LIST, Kind.PROSE) and not (column.truth == NO).any():
            known |= store.schema.tables[column.table].rows
        return Found(rows, known & ~rows)

    def sparql(self, writer: Writer, thing: str) -> str:
        store, column = writer.store, self.column
        if column.kind == Kind.NAME:
            return super().sparql(writer, thing)
        rows = store.run(self).rows
        cells, others = store.cells(column, rows), store.cells(column, store.everything & ~rows)
        return writer.holding(thing, column, cells[~np.isin(column.terms[cells], column.terms[others])])

    def noun(self, voice: Voice) -> str:
        rows = voice.store.run(self).rows
        named = self.column.kind in (Kind.NAME, Kind.CODE) and rows.bit_count() == 1
        return voice.names(rows) if named else super().noun(voice)

    def clauses(self, voice: Voice) -> list[Clause]:
        column, store = self.column, voice.store
        cells = store.cells(column, store.run(self).rows)
        if column.kind == Kind.NAME and len(cells) == 1:
            return [Clause(voice.name(int(column.rows[cells[0]])), "among")]
        if len(cells) and self.fit == Fit.WHOLE and (column.terms[cells] == column.terms[cells[0]]).all():
            return [Clause(say("is", column=voice.column(column), value=voice.value(column, cells[0])))]
        return [Clause(say("holds", column=voice.column(column), words=brief(self.words)), "hold")]


@dataclass(frozen=True)
class Has(Rows):
    """A mark says yes, a count is above zero, or a cell is filled with anything but なし."""

    column: Column

    def run(self, store: Store) -> Found:
        column = self.column
        marks = column.kind in (Kind.MARK, Kind.AMOUNT)
        denied = store.where(column, column.truth == NO)
        rows = store.where(column, column.truth > NO) if marks else store.known(column) & ~denied
        if column.table is not None and (column.profile.blank_means_no or not (marks or denied)):
            denied |= store.schema.tables[column.table].rows & ~column.holders
        return Found(rows, denied & ~rows)

    def sparql(self, writer: Writer, thing: str) -> str:
        cells = writer.store.cells(self.column, writer.store.run(self).rows)
        return writer.holding(thing, self.column, cells[self.column.truth[cells] != NO])

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(say("has", column=voice.column(self.column)), "have")]
