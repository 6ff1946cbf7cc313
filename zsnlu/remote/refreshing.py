"""The same program, on columns that hold the present facts of the things which it has to look at."""

from dataclasses import fields, replace
from functools import cache, reduce
from operator import and_
from typing import Any

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.query.operators import (
    About,
    Beyond,
    Difference,
    Nearest,
    OpenAt,
    Rank,
    Referred,
    Referring,
    Select,
    Which,
    Within,
)
from zsnlu.query.program import Program, Rows
from zsnlu.query.sparql import MOST_LISTED
from zsnlu.remote.fetching import Fetcher, TooLarge
from zsnlu.remote.narrowing import Narrower, is_settled
from zsnlu.remote.rivals import rivals


class Refresher:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher, self.store, self.blank_rows = fetcher, fetcher.store, fetcher.source.blank_rows
        self.picked, self.scope, self._rivals = cache(self._picked), cache(self._scope), cache(self._find_rivals)

    def narrower(self) -> Narrower:
        return Narrower(self.fetcher, self.picked)

    def _rows(self, node: Rows) -> RowSet:
        return self.store.run(self.picked(node)).rows

    def _picked(self, node: Rows) -> Rows:
        """A node that finds all its rows."""
        return self.refreshed(node, 0 if is_settled(node) else self.scope(node))

    def settled_rows(self, node: Rows) -> RowSet | None:
        """What names, ranks and hops leave of its rows, if it has any of them."""
        if isinstance(node, Select):
            found = [rows for part in node.parts if (rows := self.settled_rows(part)) is not None]
            return reduce(and_, found) if found else None
        return self._rows(node) if is_settled(node) else None

    def _scope(self, node: Rows) -> RowSet:
        """Rows among which all of its own are."""
        settled = self.settled_rows(node)
        if settled is not None and settled.bit_count() <= MOST_LISTED:
            return settled
        table = node.table if isinstance(node, Select) else None
        known = (table.rows | table.totals if table else self.store.everything) if settled is None else settled
        try:
            pattern = self.narrower().rows(node, "?thing")
            found = self.fetcher.matching(pattern) | known & self.blank_rows if pattern else known
        except TooLarge:
            if settled is None:
                raise
            return settled
        return found if settled is None else found & settled

    def _find_rivals(self, rank: Rank) -> RowSet:
        settled = self.settled_rows(rank.inner)
        few = rivals(rank, self.narrower()) if settled is None or settled.bit_count() > MOST_LISTED else None
        return self.scope(rank.inner) if few is None else few | self.blank_rows & rank.column.holders

    def _placed(self, table: Table, rows: RowSet) -> Table:
        assert table.place
        latitude, longitude = (self.fetcher.column(column, rows) for column in table.place)
        return replace(table, place=(latitude, longitude))

    def _scheduled(self, table: Table, rows: RowSet) -> Table:
        live = replace(table, rows=rows)
        if schedule := self.store.schedule(table):
            columns = [self.fetcher.column(column, rows) for column in schedule.columns]
            self.store.schedules[live] = self.store.schema.schedule_over(schedule, columns, rows)
        return live

    def _part(self, part: Any, rows: RowSet) -> Any:
        match part:
            case tuple():
                return tuple(self._part(one, rows) for one in part)
            case Column():
                return self.fetcher.column(part, rows)
            case Table():
                return self.fetcher.table(part, rows)
            case Rows():
                return self.refreshed(part, rows)
        return self.program(part) if isinstance(part, Program) else part

    def _with(self, node: Any, scope: RowSet, **given: Any) -> Any:
        others = (field.name for field in fields(node) if field.name not in given)
        return replace(node, **given, **{name: self._part(getattr(node, name), scope) for name in others})

    def refreshed(self, node: Rows, rows: RowSet) -> Rows:
        """A node that judges `rows` rightly."""
        match node:
            case Rank():
                return self._with(node, rows | self._rivals(node))
            case Referred():
                return self._with(node, self._rows(node.inner), inner=self.picked(node.inner))
            case Referring():
                column = self.fetcher.column(node.column, rows)
                return self._with(node, self.store.targets(column, rows), column=column)
            case Beyond():
                return self._with(node, rows | self._rows(node.than), than=self.picked(node.than))
            case Within() | Nearest():
                rows |= self.scope(node.inner) if isinstance(node, Nearest) else 0
                table = self._placed(node.table, rows | self._rows(node.origin))
                return self._with(node, rows, table=table, origin=self.picked(node.origin))
            case OpenAt():
                return replace(node, table=self._scheduled(node.table, rows))
        return self._with(node, rows)

    def program(self, program: Program, among: RowSet | None = None) -> Program:
        """With `among`, on those rows alone."""
        node = self.picked(program.rows) if among is None else self.refreshed(program.rows, among)
        rows = self.store.run(node).rows
        match program:
            case Which():
                return replace(program, rows=node)
            case About():
                table = self.store.table_of(rows.bit_length() - 1) if rows else None
                own = [column for column in self.store.describing if table is None or column in table.columns]
                return About(node, tuple(column for column in self._part(tuple(own), rows) if column.holders))
            case Difference():
                rows |= self._rows(program.other_rows)
                return self._with(program, rows, rows=node, other_rows=self.picked(program.other_rows))
        return self._with(program, rows, rows=node)
