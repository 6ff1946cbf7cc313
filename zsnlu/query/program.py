"""The two types of node: `Rows`, which picks things, and `Program`, which asks something of them."""

from dataclasses import dataclass
from typing import NamedTuple

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.query.sparql import Writer
from zsnlu.query.voice import Clause, Voice
from zsnlu.store.local import Cells, Store


class Found(NamedTuple):
    """A row that lacks the fact is in neither set."""

    rows: RowSet
    failing: RowSet = 0


class Result(NamedTuple):
    """One of the first five fields holds the answer, or `reason` says why there is none."""

    rows: RowSet = 0
    terms: tuple[int, ...] = ()
    texts: tuple[str, ...] = ()
    number: float | None = None
    truth: bool | None = None
    unit: str = ""
    reason: str = ""
    total: int = 0  # of the rows, if `rows` has only some


@dataclass(frozen=True)
class Rows:
    def run(self, store: Store) -> Found:
        raise NotImplementedError

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those that it tests."""
        return tuple([field for field in vars(self).values() if type(field) is Column])

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        """The cells that decide the matter for these rows."""
        return [Cells(column, store.cells(column, rows)) for column in self.columns]

    def unjudged(self, store: Store, rows: RowSet) -> RowSet:
        """Those of `rows` that it left out for lack of a value."""
        found: Found = store.run(self)
        return rows & ~found.rows & ~found.failing

    def sparql(self, writer: Writer, thing: str) -> str:
        return writer.listed(thing, writer.store.run(self).rows)

    def clauses(self, voice: Voice) -> list[Clause]:
        return []

    def kind(self, voice: Voice) -> str:
        """The word for the table that the rows were picked from, if that is worth saying."""
        return ""

    def described(self, voice: Voice) -> str:
        """The rows by their conditions: 駐車場がある寺."""
        return voice.described(self.clauses(voice), self.kind(voice))

    def noun(self, voice: Voice) -> str:
        return self.described(voice)


@dataclass(frozen=True)
class Program:
    rows: Rows

    def subject(self, store: Store) -> RowSet:
        return store.run(self.rows).rows

    def run(self, store: Store) -> Result:
        return self.answer(store, rows) if (rows := self.subject(store)) else Result(reason="no_match")

    def answer(self, store: Store, rows: RowSet) -> Result:
        raise NotImplementedError

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those that it asks about."""
        return tuple(field for field in vars(self).values() if isinstance(field, Column))

    def shown(self, store: Store, rows: RowSet) -> list[Cells]:
        """The cells that the answer is made of."""
        return [Cells(column, store.cells(column, rows)) for column in self.columns]

    def mentioned(self) -> Rows:
        """What そこ may mean in the next question."""
        return self.rows

    def sparql(self, writer: Writer) -> str:
        raise NotImplementedError

    def say(self, voice: Voice, result: Result) -> str:
        raise NotImplementedError


class Outcome(NamedTuple):
    """A program as it ran. Against an endpoint, its store and columns hold what was fetched for it."""

    store: Store
    program: Program
    result: Result
    sparql: str | None = None  # set if the store has only some of the rows; empty if no one query gives the result


def outcome_of(store: Store, program: Program) -> Outcome:
    return Outcome(store, program, store.run(program))


def walk(node: object) -> list[object]:
    """All that a program is made of, at any depth."""
    found: list[object] = [node]
    for part in found:
        if isinstance(part, (Rows, Program)):
            for field in vars(part).values():
                found += field if type(field) is tuple else (field,)
    return found
