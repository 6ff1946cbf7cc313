"""Write conditions as patterns that assume nothing of the facts, so that the server does the choosing."""

from collections.abc import Callable
from dataclasses import replace

from zsnlu.kb.arrays import distinct
from zsnlu.kb.patterns import values
from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column
from zsnlu.query.operators import (
    Beyond,
    Compare,
    Contains,
    Either,
    Has,
    Named,
    Nearest,
    Not,
    OnDay,
    Rank,
    Referred,
    Referring,
    Select,
)
from zsnlu.query.program import Rows
from zsnlu.query.sparql import MOST_LISTED, Writer
from zsnlu.remote.fetching import Choices, Fetcher
from zsnlu.remote.sieve import sieve

_MANY_VALUES = 300


def is_settled(node: Rows) -> bool:
    """Whether its rows are worked out here and then listed: names are the catalogue's, and ranks need all rivals."""
    if isinstance(node, Select | Either):
        return isinstance(node, Either) and all(map(is_settled, node.parts))
    by_name = isinstance(node, Contains | Compare) and node.column.predicate is None
    return by_name or isinstance(node, Named | Rank | Nearest | Referred)


class Narrower(Writer):
    """A pattern matches every thing that meets the condition. While `exact` holds, it matches no other."""

    def __init__(self, fetcher: Fetcher, picked: Callable[[Rows], Rows]) -> None:
        """`picked` gives a node that finds its rows among the present facts."""
        super().__init__(fetcher.store)
        self.fetcher, self.picked, self.exact = fetcher, picked, True

    def listed(self, thing: str, rows: RowSet) -> str:
        self.exact = False
        return ""

    def among_values(self, thing: str, choices: Choices, places: RowSet) -> str:
        value = self.variable("value")
        listed = values(value, (choices.terms[at] for at in members(places & choices.column.holders)))
        return f"{listed} {self.cell(thing, choices.column, value)}"

    def _worth_sieving(self, node: Rows, column: Column) -> str:
        """The spelling that the server can sieve the values by, if there is one and they are many."""
        if not isinstance(node, Contains) or node.heard or self.graph.have_aliases(column.terms).any():
            return ""
        return node.spelling if len(distinct(column.terms)) > _MANY_VALUES else ""

    def _by_values(self, node: Compare | Contains | Has | OnDay | Referring, thing: str, negated: bool = False) -> str:
        """Text is judged here, one distinct value at a time."""
        column, value = node.column, self.variable("value")
        spelling = "" if negated else self._worth_sieving(node, column)
        if column.parts or (choices := self.fetcher.choices(column, sieve("?value", spelling))) is None:
            self.exact = False
            return f"{self.cell(thing, column, value)} {sieve(value, spelling)}"
        passing, failing = self.store.run(replace(node, column=choices.column))
        met = self.among_values(thing, choices, passing)
        return f"{self.among_values(thing, choices, failing)} MINUS {{ {met} }}" if negated else met

    def rows(self, node: Rows, thing: str) -> str:
        if is_settled(node):
            rows = self.store.run(self.picked(node)).rows & ~self.fetcher.source.blank_rows
            return self.bind(thing, members(rows)) if rows.bit_count() <= MOST_LISTED else self.listed(thing, rows)
        match node:
            case Referring() if self.fetcher.source.has_spelled_links(node.column):
                return self._by_values(replace(node, inner=self.picked(node.inner)), thing)
            case Select() | Either() | Referring():
                return node.sparql(self, thing)
            case Compare() if node.column.typed:
                return node.sparql(self, thing)
            case Compare() | Contains() | Has() | OnDay():
                return self._by_values(node, thing)
            case Not(Compare() | Contains() | Has() | OnDay() as inner) if not is_settled(inner):
                # In a sheet, a blank cell may mean no.
                return self._by_values(inner, thing, True) if inner.column.table is None else self.listed(thing, 0)
            case Beyond():
                than = self.picked(node.than)
                live = replace(node, than=than, column=self.fetcher.column(node.column, self.store.run(than).rows))
                self.exact &= node.relation in ("<", ">")
                bound = live.bound(self.store)
                return self.rows(replace(bound, column=node.column), thing) if bound else values(thing, ())
        return self.listed(thing, 0)
