"""The things that decide a ranking: those in its places or before them, and one that comes after."""

import numpy as np

from zsnlu.kb.arrays import distinct
from zsnlu.kb.endpoint.client import Row
from zsnlu.kb.patterns import string
from zsnlu.kb.rows import RowSet, row_set
from zsnlu.query.operators import Rank
from zsnlu.remote.narrowing import Narrower

_SPARE, _MANY_CELLS = 300, 1000  # spare rows, so that a tie seldom needs a second query


def _by_the_server(rank: Rank, narrower: Narrower, pattern: str, places: int) -> RowSet | None:
    fetcher, key = narrower.fetcher, narrower.key(rank.column, "?value")
    pattern += " " + narrower.cell("?thing", rank.column, "?value")
    order = f"{'DESC' if rank.sign > 0 else 'ASC'}({key})"
    top: list[Row] = fetcher.select("?thing ?value", pattern, places + _SPARE, order)
    if len(top) <= places:
        return None
    last = top[places - 1][1]
    after = next((at for at in range(places, len(top)) if top[at][1] != last), None)
    if after is not None:
        return fetcher.rows([thing for thing, _ in top[: after + 1]])
    edge = string(last.text) if rank.column.typed == "date" else str(last)
    better, worse = (">=", "<") if rank.sign > 0 else ("<=", ">")
    loser = fetcher.select("?thing", f"{pattern} FILTER({key} {worse} {edge})", 1)
    return fetcher.matching(f"{pattern} FILTER({key} {better} {edge})") | fetcher.rows([thing for (thing,) in loser])


def _by_values(rank: Rank, narrower: Narrower, pattern: str, places: int) -> RowSet | None:
    """The values are put in order here, and ever more of the best are looked up."""
    fetcher, store = narrower.fetcher, narrower.store
    if (choices := fetcher.choices(rank.column)) is None:
        return None
    keys = -rank.sign * store.ends(choices.column)[rank.sign > 0]
    levels, count = distinct(keys[~np.isnan(keys)]), 2
    while count < len(levels):
        best = narrower.among_values("?thing", choices, row_set(np.flatnonzero(keys < levels[count])))
        rows = fetcher.matching(f"{{ {best} }} {pattern}")
        found = np.sort(-rank.sign * store.ends(fetcher.column(rank.column, rows))[rank.sign > 0])
        if len(found) > places and found[-1] > found[places - 1]:
            return rows
        count *= 4
    return None


def rivals(rank: Rank, narrower: Narrower) -> RowSet | None:
    """None if all of them have to be fetched."""
    column, places = rank.column, rank.first + rank.count - 1
    pattern = narrower.rows(rank.inner, "?thing")
    if not narrower.exact or column.parts or column.predicate is None:
        return None
    if column.typed:
        return _by_the_server(rank, narrower, f"{{ {pattern} }}", places)
    return (
        _by_values(rank, narrower, f"{{ {pattern} }}", places)
        if column.presumed or len(column.rows) > _MANY_CELLS
        else None
    )
