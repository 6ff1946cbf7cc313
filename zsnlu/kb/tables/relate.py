"""Read the tables of one KB together: what names their rows, which are one, and which refer to which."""

from collections.abc import Iterator

from pyoxigraph import Quad

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.joins import find_joins
from zsnlu.kb.tables.keys import Identity, identify
from zsnlu.kb.tables.merge import merged
from zsnlu.kb.tables.names import check_header, given_column
from zsnlu.kb.tables.table import Column, Table
from zsnlu.kb.tables.triples import to_quads


def _check(tables: list[Table], name_column: str | None) -> None:
    """The given name column may be missing from some tables, but not from all."""
    unnamed = [table for table in tables if not given_column(table, name_column)]
    for table in unnamed:
        check_header(table)
    if name_column is not None and tables and unnamed == tables:
        headers = ", ".join(f"{header!r:.40}" for header in tables[-1].headers[:20])
        raise ZsnluError(
            f"{tables[-1].grid.origin} has no filled column {name_column!r}. Give --name-column with one of {headers}."
        )


def _identities(tables: list[Table], name_column: str | None) -> dict[Table, Identity]:
    found: list[tuple[Table, Identity]] = []
    for table in tables:
        identity = identify(table, given_column(table, name_column))
        for place, earlier in enumerate(found):
            if both := merged(*earlier, table, identity):
                found[place] = both, identify(both, given_column(both, name_column))
                break
        else:
            found.append((table, identity))
    return dict(found)


def relate(tables: list[Table], name_column: str | None) -> Iterator[Quad]:
    _check(tables, name_column)
    identities = _identities(tables, name_column)
    joins = find_joins(identities)
    referred: set[Column] = {target.column for target in joins.values()}
    first_names = {table: identity.name for table, identity in identities.items()}
    for table in identities:
        if joined := [column for column in table.columns if column in joins and column not in referred]:
            identities[table] = identify(table, given_column(table, name_column), joined)
    return to_quads(identities, joins, first_names)
