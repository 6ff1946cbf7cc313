"""Rows by table, by identity, and by and, or and not."""

from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.query.operators.words import Contains
from zsnlu.query.program import Found, Rows
from zsnlu.query.sparql import Writer, union
from zsnlu.query.voice import Clause, Voice, say
from zsnlu.store.local import Cells, Store


@dataclass(frozen=True)
class Named(Rows):
    ids: tuple[str, ...]

    def run(self, store: Store) -> Found:
        rows = sum({1 << row for row in map(store.row_of, self.ids) if row is not None})
        return Found(rows, store.everything & ~rows)

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(voice.names(voice.store.run(self).rows), "among")]

    def noun(self, voice: Voice) -> str:
        return voice.names(voice.store.run(self).rows)


@dataclass(frozen=True)
class _Several(Rows):
    parts: tuple[Rows, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple({column: None for part in self.parts for column in part.columns})

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        return [cells for part in self.parts for cells in part.support(store, rows)]


@dataclass(frozen=True)
class Select(_Several):
    """The rows of a table that meet every condition. A total is among them only if words pick nothing else."""

    table: Table | None = None

    def run(self, store: Store) -> Found:
        found, table = [store.run(part) for part in self.parts], self.table
        rows = reduce(and_, (part.rows for part in found), table.rows | table.totals if table else store.everything)
        if table and (rows & table.rows or not any(isinstance(part, Contains | Named) for part in self.parts)):
            rows &= table.rows
        return Found(rows, reduce(or_, (part.failing for part in found), 0))

    def unjudged(self, store: Store, rows: RowSet) -> RowSet:
        rows &= (self.table.rows if self.table else rows) & ~store.run(self).failing
        for column in self.columns:  # in a graph, a thing that has none of them is of another kind
            rows &= column.holders if column.table is None and not (self.table and self.table.classes) else rows
        return reduce(or_, (part.unjudged(store, rows) for part in self.parts), 0)

    def sparql(self, writer: Writer, thing: str) -> str:
        patterns, table = [f"{{ {own} }}" for part in self.parts if (own := writer.rows(part, thing))], self.table
        if table and table.classes:
            patterns.append(writer.member(thing, table.classes))
        if table and (totals := table.totals & ~writer.store.run(self).rows):
            patterns.append(f"MINUS {{ {writer.bind(thing, members(totals))} }}")
        return "\n  ".join(patterns) or super().sparql(writer, thing)

    def clauses(self, voice: Voice) -> list[Clause]:
        return [clause for part in self.parts for clause in part.clauses(voice)]

    def kind(self, voice: Voice) -> str:
        return voice.kind(self.table) if self.table else "".join([part.kind(voice) for part in self.parts][:1])

    def noun(self, voice: Voice) -> str:
        rows = voice.store.run(self).rows
        if self.parts and rows.bit_count() == 1 and all(map(_by_name, self.parts)):
            return voice.names(rows)
        return self.parts[0].noun(voice) if len(self.parts) == 1 else super().noun(voice)


def _by_name(rows: Rows) -> bool:
    return isinstance(rows, Named) or (bool(rows.columns) and all(column.predicate is None for column in rows.columns))


@dataclass(frozen=True)
class Either(_Several):
    def run(self, store: Store) -> Found:
        found = [store.run(part) for part in self.parts]
        return Found(reduce(or_, (part.rows for part in found)), reduce(and_, (part.failing for part in found)))

    def sparql(self, writer: Writer, thing: str) -> str:
        patterns = [writer.rows(part, thing) for part in self.parts]
        return union(patterns) if all(patterns) else ""

    def clauses(self, voice: Voice) -> list[Clause]:
        if all(map(_by_name, self.parts)):
            return [Clause(self.noun(voice), "among")]
        options = ["、".join(clause.ending(3) for clause in part.clauses(voice)) for part in self.parts]
        return [Clause(say("or").join(say("quoted", words=option) for option in options), "meet")]

    def noun(self, voice: Voice) -> str:
        return voice.names(voice.store.run(self).rows) if all(map(_by_name, self.parts)) else super().noun(voice)


@dataclass(frozen=True)
class Not(Rows):
    inner: Rows

    def run(self, store: Store) -> Found:
        rows, failing = store.run(self.inner)
        return Found(failing, rows)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.inner.columns

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        return self.inner.support(store, rows)

    def clauses(self, voice: Voice) -> list[Clause]:
        *first, last = self.inner.clauses(voice)
        if first:
            return [Clause(say("quoted", words=self.inner.noun(voice)), "be", True)]
        return [last._replace(negated=not last.negated)]
