"""Rows by how an amount, a date or a time compares: with a bound, with another column, or with another row."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from zsnlu.kb.rows import RowSet, row_set
from zsnlu.kb.schema.columns import Column
from zsnlu.query.program import Found, Rows
from zsnlu.query.sparql import Writer, number
from zsnlu.query.voice import WORDS, Clause, Voice, say
from zsnlu.store.local import Cells, Store
from zsnlu.text.dates import whole_days
from zsnlu.text.operators import Relation

Ends = tuple[np.ndarray | float, np.ndarray | float]
MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}
_SLACK = 1e-7  # of a day, for rounding


def judge(own: tuple[np.ndarray, np.ndarray], relation: Relation, other: Ends) -> tuple[np.ndarray, np.ndarray]:
    """Where two intervals surely stand in a relation, and where they surely do not. NaN is in neither."""
    (low, high), (least, most) = own, other
    match relation:
        case "=":
            return (low <= most) & (high >= least), (low > most) | (high < least)
        case "<":
            return high < least, low >= least
        case "<=":
            return high <= most, low > most
        case ">=":
            return low >= least, high < least
        case ">":
            return low > most, high <= most


def _found(store: Store, column: Column, verdicts: tuple[np.ndarray, np.ndarray]) -> Found:
    rows = store.where(column, verdicts[0])
    return Found(rows, store.where(column, verdicts[1]) & ~rows)


def _relation(column: Column, relation: Relation) -> str:
    return WORDS["relations"]["time" if column.profile.dimension in ("date", "clock", "day of year") else "amount"][
        relation
    ]


@dataclass(frozen=True)
class Compare(Rows):
    column: Column
    relation: Relation
    low: float  # in the base unit
    high: float

    def _verdicts(self, store: Store) -> tuple[np.ndarray, np.ndarray]:
        """A limit such as ～80名 takes in 50, yet counts as 80 against a bound."""
        own = (self.column.low, self.column.high) if self.relation == "=" else store.ends(self.column)
        return judge(own, self.relation, (self.low, self.high))

    def run(self, store: Store) -> Found:
        return _found(store, self.column, self._verdicts(store))

    def sparql(self, writer: Writer, thing: str) -> str:
        if not self.column.typed:
            return writer.holding(thing, self.column, np.flatnonzero(self._verdicts(writer.store)[0]))
        value = writer.variable("value")
        bounds = {">=": self.low, "<=": self.high} if self.relation == "=" else {self.relation: self._bound}
        tests = [self._test(writer.key(self.column, value), *pair) for pair in bounds.items()]
        return f"{writer.cell(thing, self.column, value)} FILTER({' && '.join(tests)})"

    def _test(self, key: str, relation: str, bound: float) -> str:
        if math.isinf(bound):
            return "1 = 1" if (bound > 0) == (relation[0] == "<") else "1 = 0"
        if self.column.typed == "number":
            return f"{key} {relation} {number(bound / self.column.profile.size)}"
        day = whole_days(0, 0).high  # how far a date's cell reaches beyond its start
        reach = day if (relation[0] == "<") != (self.relation == "=") else 0
        first = math.ceil(bound - reach - _SLACK) if relation in ("<", ">=") else math.floor(bound - reach + _SLACK) + 1
        edge = date.fromordinal(min(max(first, 1), date.max.toordinal()))
        return f'{key} {"<" if relation[0] == "<" else ">="} "{edge}"'

    @property
    def _bound(self) -> float:
        return self.low if self.relation in ("<", ">=") else self.high

    def clauses(self, voice: Voice) -> list[Clause]:
        ends = (self.low, self.high) if self.relation == "=" else (self._bound,)
        bound = "～".join(dict.fromkeys(voice.amount(self.column, end) for end in ends))
        return [
            Clause(say("is", column=voice.column(self.column), value=bound + _relation(self.column, self.relation)))
        ]


@dataclass(frozen=True)
class Exceeds(Rows):
    """One column against another of the same row."""

    column: Column
    relation: Relation
    other: Column

    def run(self, store: Store) -> Found:
        low, high = (store.by_row(self.other, end)[self.column.rows] for end in store.ends(self.other))
        return _found(store, self.column, judge(store.ends(self.column), self.relation, (low, high)))

    def clauses(self, voice: Voice) -> list[Clause]:
        bound = voice.column(self.other) + _relation(self.column, self.relation)
        return [Clause(say("is", column=voice.column(self.column), value=bound))]


@dataclass(frozen=True)
class Beyond(Rows):
    """Against what another row has, perhaps multiplied or shifted: Aの2倍以上, Aより10歳以上年下."""

    column: Column
    relation: Relation
    than: Rows
    factor: float = 1.0
    shift: float = 0.0

    def bound(self, store: Store) -> Compare | None:
        cells, (low, high) = store.cells(self.column, store.run(self.than).rows), store.ends(self.column)
        stated = {(a, b) for a, b in zip(low[cells].tolist(), high[cells].tolist(), strict=True) if a == a}
        if len(stated) != 1:
            return None
        return Compare(self.column, self.relation, *(end * self.factor + self.shift for end in stated.pop()))

    def run(self, store: Store) -> Found:
        if (bound := self.bound(store)) is None:
            return Found(0)
        own, (rows, failing) = store.run(self.than).rows, store.run(bound)
        if self.column.profile.dimension == "date":  # 1950年 is neither before nor after 1950年4月1日
            failing &= ~store.run(Compare(self.column, "=", bound.low, bound.high)).rows
        return Found(rows & ~own, failing & ~own)

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        return [*super().support(store, rows), Cells(self.column, store.cells(self.column, store.run(self.than).rows))]

    def sparql(self, writer: Writer, thing: str) -> str:
        bound = self.bound(writer.store)
        others = f"MINUS {{ {writer.rows(self.than, thing)} }}" if self.relation not in "<>" else ""
        return f"{writer.rows(bound, thing)} {others}" if bound else super().sparql(writer, thing)

    def clauses(self, voice: Voice) -> list[Clause]:
        if (self.factor, self.shift) != (1, 0) and (bound := self.bound(voice.store)):
            return bound.clauses(voice)
        bound_words = self.than.noun(voice) + _relation(self.column, self.relation)
        return [Clause(say("is", column=voice.column(self.column), value=bound_words))]


@dataclass(frozen=True)
class During(Rows):
    """The period from one column to another takes in some of an interval."""

    column: Column
    end: Column
    low: float
    high: float

    def run(self, store: Store) -> Found:
        own = store.by_row(self.column, self.column.low), store.by_row(self.end, self.end.high)
        return Found(*(row_set(np.flatnonzero(rows)) for rows in judge(own, "=", (self.low, self.high))))

    def clauses(self, voice: Voice) -> list[Clause]:
        when = "～".join(dict.fromkeys(voice.amount(self.column, end) for end in (self.low, self.high)))
        return [Clause(say("spans", start=voice.column(self.column), end=voice.column(self.end), when=when), "hold")]
