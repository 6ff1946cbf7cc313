"""Drop a table's hidden columns, before anything is made of its cells."""

from dataclasses import replace

from zsnlu.kb.tables import words
from zsnlu.kb.tables.table import Column, Table, Total
from zsnlu.settings.matching import Matcher, looks_private


def _names(column: Column) -> list[str]:
    """A header over several columns hides them all."""
    parts = column.header.removesuffix(column.own_header).split()
    return [*column.names, *(" ".join(parts[:end]) for end in range(1, len(parts) + 1))]


def without_hidden(table: Table, matcher: Matcher) -> Table | None:
    hidden: set[int] = set()
    for column in table.columns:
        if matcher.hides(_names(column), table.goes_by, looks_private(column.header) or bool(hidden & column.made_of)):
            hidden.add(column.position)
    matcher.headers.update(column.header for column in table.columns if column.position not in hidden)
    for header in table.empty_headers:
        matcher.hides([header], table.goes_by, looks_private(header))
    if not (columns := [column for column in table.columns if column.position not in hidden]):
        return None
    totals = [
        Total(words.TOTAL if total.label in map(total.cells.get, hidden) else total.label,
              {position: cell for position, cell in total.cells.items() if position not in hidden})
        for total in table.totals
    ]  # fmt: skip
    return replace(table, columns=columns, totals=totals)
