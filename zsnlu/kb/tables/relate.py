"""Read the tables of one KB together: what names their rows, which are one, and which refer to which."""

from collections.abc import Callable, Iterator

from pyoxigraph import Quad

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables.hiding import without_hidden
from zsnlu.kb.tables.joins import Target, find_joins
from zsnlu.kb.tables.keys import Identity, identify
from zsnlu.kb.tables.merge import merged
from zsnlu.kb.tables.names import check_header, given_column
from zsnlu.kb.tables.table import Column, Table
from zsnlu.kb.tables.triples import to_quads
from zsnlu.settings.matching import Matcher, names_table
from zsnlu.settings.rules import Topic, spelling

GivenName = Callable[[Table], Column | None]


def _check(tables: list[Table], name_column: str | None, given: GivenName) -> None:
    """The given name column may be missing from some tables, but not from all."""
    for table in tables:
        if not given(table):
            check_header(table)
    if name_column is not None and tables and not any(given_column(table, name_column) for table in tables):
        headers = ", ".join(f"{header!r:.40}" for header in tables[-1].headers[:20])
        raise ZsnluError(
            f"{tables[-1].grid.origin} has no filled column {name_column!r}. Give --name-column with one of {headers}."
        )


def _identities(tables: list[Table], given: GivenName) -> dict[Table, Identity]:
    found: list[tuple[Table, Identity]] = []
    for table in tables:
        identity = identify(table, given(table))
        for place, earlier in enumerate(found):
            if both := merged(*earlier, table, identity):
                found[place] = both, identify(both, given(both))
                break
        else:
            found.append((table, identity))
    return dict(found)


def _given_target(column: Column, identities: dict[Table, Identity], title: str, header: str = "") -> Target | None:
    """Without a header, it is the column of that table in which most of the cells are found."""
    hits = {
        target: sum(isinstance(item, int) for cell in column.sample for item in target.resolve(cell))
        for table, identity in identities.items()
        if names_table(title, table.goes_by)
        for other in dict.fromkeys(filter(None, (identity.code, identity.name, *table.columns)))
        if other is not column and (not header or spelling(header) in map(spelling, other.names))
        for target in [Target(table, other, is_code=other is identity.code)]
    }
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None


def _joins(identities: dict[Table, Identity], matcher: Matcher) -> dict[Column, Target]:
    joins = find_joins(identities)
    for table in identities:
        for column in table.columns:
            rules = [r for r in matcher.candidates(Topic.JOIN, column.names) if names_table(r.table, table.goes_by)]
            if rules or matcher.find(Topic.KIND, column.names, table.goes_by):
                joins.pop(column, None)
            for rule in rules:
                if not rule.values:
                    matcher.use(rule)
                elif target := _given_target(column, identities, *rule.values):
                    joins[column] = target
                    matcher.use(rule)
    return joins


def relate(read: list[Table], name_column: str | None, matcher: Matcher) -> Iterator[Quad]:
    def given(table: Table) -> Column | None:
        names = {column: column.names for column in table.columns}
        return matcher.pick(Topic.NAME, names, table.goes_by) or given_column(table, name_column)

    tables = [shown for table in read if (shown := without_hidden(table, matcher))]
    _check(tables, name_column, given)
    identities = _identities(tables, given)
    joins = _joins(identities, matcher)
    referred: set[Column] = {target.column for target in joins.values()}
    first_names = {table: identity.name for table, identity in identities.items()}
    for table in identities:
        if joined := [column for column in table.columns if column in joins and column not in referred]:
            identities[table] = identify(table, given(table), joined)
    return to_quads(identities, joins, first_names)
