"""How many rows or distinct values there are, and which group has most."""

from dataclasses import dataclass

import numpy as np

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.query.program import Program, Result
from zsnlu.query.sparql import Writer, query
from zsnlu.query.voice import WORDS, Voice, figure, listed, say
from zsnlu.store.local import Store


@dataclass(frozen=True)
class Count(Program):
    """With a column, its distinct values."""

    column: Column | None = None

    def answer(self, store: Store, rows: RowSet) -> Result:
        if self.column is None:
            return Result(number=rows.bit_count(), unit=say("counter"))
        distinct = store.distinct(self.column, rows)
        return Result(number=distinct, unit=say("kinds")) if distinct else Result(reason="no_fact")

    def sparql(self, writer: Writer) -> str:
        counted, value = ("?value", writer.cell("?thing", self.column, "?value")) if self.column else ("?thing", "")
        return query(f"SELECT (COUNT(DISTINCT {counted}) AS ?answer)", writer.rows(self.rows, "?thing"), value)

    def say(self, voice: Voice, result: Result) -> str:
        things = self.rows.described(voice)
        counted = say("of", owner=things, rest=voice.column(self.column)) if self.column else things
        return say("equals", what=counted, value=figure(result.number or 0) + result.unit)


@dataclass(frozen=True)
class Most(Program):
    """The value of `column` that most rows have, or whose rows add up to most in `by`."""

    column: Column
    sign: int
    by: Column | None = None

    def _sizes(self, store: Store, rows: RowSet) -> tuple[np.ndarray, np.ndarray]:
        cells = store.cells(self.column, rows)
        groups, group_of = np.unique(self.column.terms[cells], return_inverse=True)
        weights = (
            np.nan_to_num(store.by_row(self.by, store.ends(self.by)[0])[self.column.rows[cells]]) if self.by else None
        )
        return groups, np.bincount(group_of, weights)

    def answer(self, store: Store, rows: RowSet) -> Result:
        groups, sizes = self._sizes(store, rows)
        if len(groups) < 2 or sizes.min() == sizes.max():
            return Result(reason="tie" if len(groups) else "no_fact")
        return Result(terms=tuple(groups[sizes == (sizes.max() if self.sign > 0 else sizes.min())].tolist()))

    def sparql(self, writer: Writer) -> str:
        rows = self.subject(writer.store)
        size, amount = (
            ("SUM(?n)", writer.once("?thing ?n", writer.amount("?thing", self.by, "?n", rows)))
            if self.by
            else ("COUNT(DISTINCT ?thing)", "")
        )
        things = f"{{ SELECT DISTINCT ?thing WHERE {{ {writer.rows(self.rows, '?thing')} }} }}"
        grouped = query(
            "SELECT ?answer",
            things,
            writer.once("?thing ?answer", writer.cell("?thing", self.column, "?answer")),
            amount,
        )
        order, winners = "DESC" if self.sign > 0 else "ASC", len(self.answer(writer.store, rows).terms)
        return f"{grouped} GROUP BY ?answer ORDER BY {order}({size}) LIMIT {winners}"

    def say(self, voice: Voice, result: Result) -> str:
        sizes = self._sizes(voice.store, self.subject(voice.store))[1]
        size = float(sizes.max() if self.sign > 0 else sizes.min())
        return say(
            "most",
            scope="".join(f"{clause.ending(0)}、" for clause in self.rows.clauses(voice)),
            measure=say("total", column=voice.column(self.by)) if self.by else say("row_count"),
            end=WORDS["ends"]["count"][self.sign > 0],
            column=voice.link(self.column),
            values=listed(map(voice.graph.label, result.terms)),
            size=voice.amount(self.by, size) if self.by else figure(size) + say("counter"),
        )
