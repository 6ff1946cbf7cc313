"""Yes or no, always with the fact that decides it. A missing fact is never a no."""

from dataclasses import dataclass

from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column
from zsnlu.query.operators.schedule import OpenAt
from zsnlu.query.operators.selection import Not
from zsnlu.query.program import Program, Result, Rows
from zsnlu.query.sparql import Writer, query
from zsnlu.query.voice import Voice, say
from zsnlu.store.local import Cells, Store

_NO_FACT = Result(reason="no_fact")


def _verdict(result: Result, sentence: str) -> str:
    return say("yes" if result.truth else "no", sentence=sentence)


@dataclass(frozen=True)
class Holds(Program):
    """Whether some of the rows meet a condition, or every one."""

    test: Rows
    every: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.test.columns

    def answer(self, store: Store, rows: RowSet) -> Result:
        passing, failing = store.run(self.test)
        yes, no = (not rows & ~passing, rows & failing) if self.every else (rows & passing, not rows & ~failing)
        return Result(truth=bool(yes)) if yes or no else _NO_FACT

    def shown(self, store: Store, rows: RowSet) -> list[Cells]:
        return self.test.support(store, rows if self.every else rows & store.run(self.test).rows or rows)

    def sparql(self, writer: Writer) -> str:
        things, test = writer.rows(self.rows, "?thing"), writer.rows(self.test, "?thing")
        failing = f"{{ {things} }} MINUS {{ {test} }}"
        return query("ASK", f"FILTER NOT EXISTS {{ {failing} }}" if self.every else f"{{ {things} }} {{ {test} }}")

    def say(self, voice: Voice, result: Result) -> str:
        rows = self.subject(voice.store)
        facts = voice.facts(self.shown(voice.store, rows))
        tested = self.test.inner if isinstance(self.test, Not) else self.test
        if not isinstance(tested, OpenAt):  # with no facts, a name was tested: say which it is
            named = say("equals", what=self.rows.noun(voice), value=voice.names(rows))
            return _verdict(result, say("facts", facts=facts) if facts else named)
        clause = (self.test if result.truth else Not(self.test)).clauses(voice)[-1]
        stated = say("stated", subject=voice.names(rows), clause=clause.ending(2))
        return _verdict(result, stated + (say("facts", facts=facts) if facts else ""))


@dataclass(frozen=True)
class Same(Program):
    """Whether the rows have a value in common, or a year."""

    column: Column
    negated: bool = False
    by_year: bool = False

    def _values(self, store: Store, row: int) -> set[object]:
        column, cells = self.column, store.cells(self.column, 1 << row & store.known(self.column))
        if self.by_year:
            return {(day - 1) // 365.2425 for day in (column.low[cells] + 2).tolist() if day == day}
        return {store.graph.label(term) for term in column.terms[cells].tolist()}

    def answer(self, store: Store, rows: RowSet) -> Result:
        values = [self._values(store, row) for row in members(rows)]
        return Result(truth=bool(set.intersection(*values)) != self.negated) if all(values) else _NO_FACT

    def sparql(self, writer: Writer) -> str:
        store, patterns = writer.store, []
        for row in members(self.subject(store)):
            thing, value = writer.variable("thing"), writer.variable("value")
            if self.by_year:
                day = writer.amount(thing, self.column, value, 1 << row)
                shared = f"{day} BIND(FLOOR(({value} + 1) / 365.2425) AS ?shared)"
            else:
                shared = writer.label(thing, self.column, "?shared", 1 << row)
            patterns.append(f"{{ {{ {writer.bind(thing, [row])} }} {shared} }}")
        return query("ASK", f"FILTER NOT EXISTS {{ {' '.join(patterns)} }}" if self.negated else " ".join(patterns))

    def say(self, voice: Voice, result: Result) -> str:
        return _verdict(result, say("facts", facts=voice.facts(self.shown(voice.store, self.subject(voice.store)))))
