"""Run one question's programs: the server narrows, counts and sums, and the operators finish on what it sent."""

from functools import cache, partial

import numpy as np

from zsnlu.kb.schema.columns import Column
from zsnlu.query.operators import Count, OpenAt, Things, Total, Which
from zsnlu.query.operators.absent import is_absent
from zsnlu.query.program import Outcome, Program, Result, Rows, outcome_of, walk
from zsnlu.query.sparql import MOST_LISTED
from zsnlu.remote.fetching import MOST_FETCHED, Fetcher, TooLarge
from zsnlu.remote.narrowing import Narrower
from zsnlu.remote.refreshing import Refresher
from zsnlu.remote.source import Source

_FOR_LACK_OF_FACTS = ("no_fact", "no_match", "incomparable")
_SHOWN = 200


class Runner:
    def __init__(self, source: Source) -> None:
        self.source, self.catalogue, self.fetcher = source, source.catalogue, Fetcher(source)
        self.store, self.refresher, self.run = self.fetcher.store, Refresher(self.fetcher), cache(self._run)

    def _columns(self, node: Program | Rows) -> list[Column]:
        """Those of facts, as against names."""
        found: list[Column] = []
        for part in walk(node):
            found += part.columns if isinstance(part, Rows | Program) else ()
            if isinstance(part, OpenAt) and (schedule := self.catalogue.schedule(part.table)):
                found += schedule.columns
        return [part for column in found for part in column.parts or (column,) if part.predicate is not None]

    def guess(self, program: Program) -> Outcome:
        """On the catalogue. A fact that its sample lacks is taken to be there."""
        result = self.catalogue.run(program)
        if result.reason in _FOR_LACK_OF_FACTS and not is_absent(program) and self._is_sampled(program):
            result = Result(texts=(str(hash(program)),))
        return Outcome(self.catalogue, program, result)

    def _is_sampled(self, node: Program | Rows) -> bool:
        return any(column.presumed for column in self._columns(node))

    def _run(self, program: Program) -> Outcome:
        columns, too_large = self._columns(program), Outcome(self.catalogue, program, Result(reason="too_large"))
        as_harvested = partial(outcome_of, self.catalogue, program)
        if is_absent(program) or (isinstance(program, Which) and not self._is_sampled(program.rows)):
            return as_harvested()
        if any(map(self.source.is_partly_hidden, columns)):
            return too_large if self._is_sampled(program) else as_harvested()
        try:
            if outcome := self._by_the_server(program):
                return outcome
            live = self.refresher.program(program)
        except TooLarge:
            return too_large if columns else as_harvested()
        return outcome_of(self.store, live)

    def _by_the_server(self, program: Program) -> Outcome | None:
        """A list, a count or a sum of many things. Only some are fetched, to be shown."""
        if not isinstance(program, Things | Count | Total) or not self.source.takes_new_things:
            return None
        settled, narrower = self.refresher.settled_rows(program.rows), self.refresher.narrower()
        table = getattr(program.rows, "table", None)
        if settled is not None or self.source.blank_rows & (table.rows if table else -1):
            return None
        pattern = narrower.rows(program.rows, "?thing")
        if not (pattern and narrower.exact) or any(c.parts or c.predicate is None for c in program.columns):
            return None
        some = self.fetcher.select("?thing", pattern, MOST_LISTED + 1)
        if len(some) <= MOST_LISTED:
            live = self.refresher.program(program, self.fetcher.rows([thing for (thing,) in some]))
            return outcome_of(self.store, live)
        if (number := self._number(program, narrower, pattern)) is None:
            return None
        live = self.refresher.program(program, self.fetcher.rows([thing for (thing,) in some[:_SHOWN]]))
        if (shown := self.store.run(live)).reason:
            return None
        result = shown._replace(total=int(number)) if isinstance(program, Things) else shown._replace(number=number)
        is_plain = not isinstance(program, Total) or all(column.typed for column in program.columns)
        return Outcome(self.store, live, result, program.sparql(narrower) if is_plain else "")

    def _number(self, program: Things | Count | Total, narrower: Narrower, pattern: str) -> float | None:
        if isinstance(program, Things):
            program = Count(program.rows)
        if isinstance(program, Count) or all(column.typed == "number" for column in program.columns):
            return self.source.endpoint.number(program.sparql(narrower))
        if len(program.columns) > 1:
            return None
        (column,) = program.columns
        cells = f"{{ {pattern} }} {narrower.cell('?thing', column, '?value')}"
        uses = f"{{ SELECT ?value (COUNT(DISTINCT ?thing) AS ?uses) WHERE {{ {cells} }} GROUP BY ?value }}"
        if len(found := self.fetcher.select("?value ?uses", uses, MOST_FETCHED + 1)) > MOST_FETCHED:
            raise TooLarge
        low, high = self.store.ends(self.fetcher.listed(column, [value for value, _ in found]).column)
        weights = np.array([int(count.text) for _, count in found])[low == high]
        if not weights.sum():
            return None
        return float(low[low == high] @ weights / (weights.sum() if program.mean else 1) / column.profile.size)
