"""Rows by the day of the week and the hour."""

from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import NO, YES, Column, Table
from zsnlu.query.program import Found, Rows
from zsnlu.query.voice import Clause, Voice, clock, day_name, say
from zsnlu.store.local import Cells, Store
from zsnlu.text.days import Day


def _over_days(found: list[Found], every: bool) -> Found:
    met, failed = (and_, or_) if every else (or_, and_)
    return Found(reduce(met, (day.rows for day in found)), reduce(failed, (day.failing for day in found)))


def _days(days: tuple[Day, ...], every: bool) -> str:
    return say("and" if every else "or").join(map(day_name, days))


@dataclass(frozen=True)
class OnDay(Rows):
    """A column of days holds any of these, or every one."""

    column: Column
    days: tuple[Day, ...]
    every: bool = False

    def _on(self, store: Store, day: Day) -> Found:
        verdicts = store.schema.on_day(self.column, day)
        rows = store.where(self.column, verdicts == YES)
        return Found(rows, store.where(self.column, verdicts == NO) & ~rows)

    def run(self, store: Store) -> Found:
        return _over_days([self._on(store, day) for day in self.days], self.every)

    def clauses(self, voice: Voice) -> list[Clause]:
        return [Clause(say("on_day", column=voice.column(self.column), days=_days(self.days, self.every)), "hold")]


@dataclass(frozen=True)
class OpenAt(Rows):
    """By the one schedule that all of a table's hours and days make up."""

    table: Table
    days: tuple[Day, ...]
    minute: int | None = None
    every: bool = False

    def run(self, store: Store) -> Found:
        schedule = store.schedule(self.table)
        found = [Found(*schedule.at(day, self.minute)) for day in self.days or [None]] if schedule else [Found(0)]
        return _over_days(found, self.every)

    def support(self, store: Store, rows: RowSet) -> list[Cells]:
        schedule = store.schedule(self.table)
        return [Cells(column, store.cells(column, rows)) for column in (schedule.columns if schedule else ())]

    def clauses(self, voice: Voice) -> list[Clause]:
        when = [_days(self.days, self.every), "" if self.minute is None else clock(self.minute)]
        return [Clause(say("at", when=say("of_time").join(filter(None, when))), "open")]
