"""Readings in which some words stand for what the KB lacks. They compete with those that answer."""

from dataclasses import dataclass

from zsnlu.kb.rows import RowSet
from zsnlu.query.program import Found, Program, Result, Rows, walk
from zsnlu.query.voice import Clause, Voice, brief, say
from zsnlu.store.local import Store


@dataclass(frozen=True)
class Unknown(Rows):
    """A name or a value that no cell holds."""

    words: str

    def run(self, store: Store) -> Found:
        return Found(0)

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(say("quoted", words=brief(self.words)), "among")]


@dataclass(frozen=True)
class Lacking(Program):
    """Asks of the rows something for which there is no column."""

    def answer(self, store: Store, rows: RowSet) -> Result:
        return Result(reason="no_predicate")


def is_absent(program: Program) -> bool:
    return not {Lacking, Unknown}.isdisjoint(map(type, walk(program)))
