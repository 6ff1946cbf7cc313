"""Tables as triples: a row is an entity and a header is a predicate."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.grid import Grid
from zsnlu.kb.tables.layout import Column, Table, find_tables
from zsnlu.kb.tables.names import alias_columns, aliases_in, find_name_column, given_column, listed
from zsnlu.kb.vocabulary import ALT_LABEL, LABEL

ROW, COLUMN = "urn:zsnlu:table:row:", "urn:zsnlu:table:column:"
_LABEL, _ALT_LABEL = NamedNode(LABEL), NamedNode(ALT_LABEL)


def _escaped(text: str) -> str:
    return re.sub(r"[^\w\u3001-\u30ff\uff01-\uff9f]", lambda match: quote(match[0]), text)


class TableReader:
    """Reads the tables of one KB, in which rows that share a name stay different things."""

    def __init__(self, name_column: str | None) -> None:
        self._name_column = name_column
        self._names: Counter[str] = Counter()
        self._found_given = False
        self._last: Table | None = None

    def read(self, grids: list[Grid]) -> Iterator[Quad]:
        tables = [list(find_tables(grid)) for grid in grids]
        has_wide = any(len(table.columns) > 1 for found in tables for table in found)
        for grid, found in zip(grids, tables, strict=True):
            kept = [table for table in found if len(table.columns) > 1 or not has_wide]
            if grid.rows and len(grids) > 1 and (not kept or len(kept) < len(found)):
                logging.getLogger(__name__).warning("%s: left out text that is not a table.", grid.source)
            for table in kept:
                yield from self._quads(table, self._name_of(table))

    def finish(self) -> None:
        """The given name column may be missing from some tables, but not from all."""
        if self._name_column is not None and self._last and not self._found_given:
            raise ZsnluError(
                f"{self._last.source} has no filled column {self._name_column!r}. "
                f"Give --name-column with one of {listed(self._last.columns)}."
            )

    def _name_of(self, table: Table) -> Column:
        given = given_column(table, self._name_column) if self._name_column else None
        self._last, self._found_given = table, self._found_given or given is not None
        return given or find_name_column(table)

    def _entity(self, name: str) -> NamedNode:
        name = name[:100]
        self._names[name] += 1
        count = self._names[name]
        return NamedNode(ROW + (f"{count}:" if count > 1 or not name else "") + _escaped(name))

    def _quads(self, table: Table, name: Column) -> Iterator[Quad]:
        facts = [
            (NamedNode(COLUMN + _escaped(column.header)), column) for column in table.columns if column is not name
        ]
        for predicate, column in facts:
            yield Quad(predicate, _LABEL, Literal(column.header))
        aliases = alias_columns(table, name)
        for row, label in enumerate(name.cells):
            entity = self._entity(label)
            for predicate, column in [(_LABEL, name), *facts]:
                if cell := column.cells[row]:
                    yield Quad(entity, predicate, Literal(cell))
            for column in aliases:
                for alias in aliases_in(column, column.cells[row]):
                    yield Quad(entity, _ALT_LABEL, Literal(alias))
