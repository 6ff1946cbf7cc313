"""Tables as triples: a row is an entity, a header is a predicate and a table is a class."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from zsnlu.kb import vocabulary as v
from zsnlu.kb.tables import words
from zsnlu.kb.tables.joins import Target
from zsnlu.kb.tables.keys import SMALL_NUMBER, Identity
from zsnlu.kb.tables.names import Rank, alias_columns, aliases_in, rank_of
from zsnlu.kb.tables.subjects import row_words
from zsnlu.kb.tables.table import Column, Table

_LABEL, _ALT_LABEL, _TYPE, _SHEET = map(NamedNode, (v.LABEL, v.ALT_LABEL, v.TYPE, v.SHEET))


def _escaped(text: str) -> str:
    return re.sub(r"[^\w\u3001-\u30ff\uff01-\uff9f]", lambda match: quote(match[0]), text)


def _predicate(column: Column) -> NamedNode:
    return NamedNode(v.COLUMN + _escaped(column.header))


class _Minter:
    """Gives IRIs by name, numbering those that repeat."""

    def __init__(self, namespace: str) -> None:
        self._namespace, self._counts = namespace, Counter[str]()

    def __call__(self, name: str) -> NamedNode:
        name = name[:100]
        self._counts[name] += 1
        count = self._counts[name]
        return NamedNode(self._namespace + (f"{count}:" if count > 1 or not name else "") + _escaped(name))


def _facts(table: Table, identity: Identity) -> list[Column]:
    """A code or a date that names the rows is also a column to ask about and to compare."""
    name = identity.name
    only_names = name and name is not identity.code and (name.is_text or rank_of(name) <= Rank.THING)
    return [column for column in table.columns if not (only_names and column is name)]


def _describe(kind: NamedNode, table: Table, identity: Identity, totals: list[NamedNode]) -> Iterator[Quad]:
    name, code, facts = identity.name, identity.code, _facts(table, identity)
    label, *others = row_words(table, name.own_header if name else "") or [words.ANY_ROW]
    yield Quad(kind, _LABEL, Literal(label))
    yield from (Quad(kind, _ALT_LABEL, Literal(other)) for other in others)
    yield from (Quad(_predicate(column), _LABEL, Literal(column.header)) for column in facts)
    sheet = {
        "titles": list(dict.fromkeys(table.titles)),
        "files": list(dict.fromkeys(filter(None, table.files))),
        "name_header": name.header if name else "",
        "code": code and _predicate(code).value,
        "keys": [_predicate(column).value for column in identity.keys],
        "order": [_predicate(column).value for column in facts],
        "units": {_predicate(column).value: column.unit for column in facts if column.unit},
        "totals": [row.value for row in totals],
        "notes": table.notes,
    }
    yield Quad(kind, _SHEET, Literal(json.dumps(sheet, ensure_ascii=False), datatype=NamedNode(v.RDF + "JSON")))


def _names(table: Table, identity: Identity, rows: list[NamedNode]) -> Iterator[Quad]:
    name, code = identity.name, identity.code
    if name:
        yield from (Quad(row, _LABEL, Literal(cell)) for row, cell in zip(rows, name.cells, strict=True) if cell)
        for column in alias_columns(table, name):
            for row, cell in zip(rows, column.cells, strict=True):
                yield from (Quad(row, _ALT_LABEL, Literal(alias)) for alias in aliases_in(column, cell))
    if code and code is not name and code.share(SMALL_NUMBER) < 1 and code.cells[0] != "1":  # 3 is seldom row 3
        yield from (Quad(row, _ALT_LABEL, Literal(cell)) for row, cell in zip(rows, code.cells, strict=True) if cell)


def _cells(
    column: Column, target: Target | None, own: list[NamedNode], rows: dict[Table, list[NamedNode]]
) -> Iterator[Quad]:
    predicate = _predicate(column)
    for row, cell in zip(own, column.cells, strict=True):
        if cell and target:
            for item in target.resolve(cell):
                yield Quad(row, predicate, rows[target.table][item] if isinstance(item, int) else Literal(item))
        elif cell:
            yield Quad(row, predicate, Literal(cell))


def _totals(table: Table, identity: Identity, mint: _Minter) -> tuple[list[NamedNode], list[Quad]]:
    rows, quads, facts = [], [], _facts(table, identity)
    for total in table.totals:
        label = total.cells.get(identity.name.position if identity.name else 0, total.label)
        rows.append(row := mint(label))
        quads.append(Quad(row, _LABEL, Literal(label)))
        cells = ((column, total.cells.get(column.position)) for column in facts)
        quads += [Quad(row, _predicate(column), Literal(cell)) for column, cell in cells if cell and cell != label]
    return rows, quads


def to_quads(
    identities: dict[Table, Identity], joins: dict[Column, Target], first_names: dict[Table, Column | None]
) -> Iterator[Quad]:
    """A row's IRI comes from the column that would name it without joins, as it does in its table alone."""
    mint_row, mint_class = _Minter(v.ROW), _Minter(v.TABLE)
    rows = {
        table: list(map(mint_row, name.cells if name else [""] * table.size)) for table, name in first_names.items()
    }
    for table, identity in identities.items():
        kind, (totals, of_totals) = mint_class("".join(table.titles[:1])), _totals(table, identity, mint_row)
        yield from _describe(kind, table, identity, totals)
        yield from (Quad(row, _TYPE, kind) for row in rows[table] + totals)
        yield from _names(table, identity, rows[table])
        for column in _facts(table, identity):
            yield from _cells(column, joins.get(column), rows[table], rows)
        yield from of_totals
