"""Find the columns that refer to the rows of a table, by their values and their headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from zsnlu.kb.tables import words
from zsnlu.kb.tables.keys import Identity, has_code_header, is_code
from zsnlu.kb.tables.names import is_alias_header
from zsnlu.kb.tables.subjects import noun, row_words, share_a_word
from zsnlu.kb.tables.table import Column, Table
from zsnlu.kb.tables.words import key, spelling

_SEPARATOR, _CODE_SEPARATOR = re.compile(r"\s*[、,，・･/／;；|\n]\s*"), re.compile(r"[\s、,，・･/／;；|+＋]+")
_NUMBER, _LONG_NUMBER = re.compile(r"[\d\W]+"), re.compile(r"\d[\d-]{3,30}")
_LETTER, _KANJI = re.compile(r"[A-Za-zＡ-Ｚ]"), re.compile("[一-鿿]")


@dataclass(frozen=True, eq=False)
class Target:
    """A column whose cells each stand for one row."""

    table: Table
    column: Column
    is_code: bool

    @cached_property
    def rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, cell in enumerate(map(spelling, self.column.cells)):
            rows[cell] = -1 if cell in rows else row
        return {cell: row for cell, row in rows.items() if cell and row >= 0}

    @cached_property
    def row_words(self) -> list[str]:
        return row_words(self.table, self.column.own_header)

    def resolve(self, cell: str) -> list[int | str]:
        """The rows that a cell refers to, and the items of it that no row has."""
        if (row := self.rows.get(spelling(cell))) is not None:
            return [row]
        items = filter(None, (_CODE_SEPARATOR if self.is_code else _SEPARATOR).split(cell))
        found = [self.rows.get(spelling(item), item) for item in items]
        return found if any(isinstance(item, int) for item in found) else [cell]


def targets(table: Table, identity: Identity) -> Iterator[Target]:
    if identity.code:
        yield Target(table, identity.code, is_code=True)
    name = identity.name
    if name and name is not identity.code and name.distinct >= 0.9 * name.filled and (name.is_text or is_code(name)):
        yield Target(table, name, is_code=False)


def _leading(table: Table, identity: Identity) -> Iterator[Target]:
    """Other tables may cite a row by its first cell, even if another column names it better."""
    first = table.columns[0]
    if first not in (identity.name, identity.code) and first.is_unique and first.is_text and not identity.code:
        yield Target(table, first, is_code=False)


def headers_agree(column: Column, target: Target) -> bool:
    subject = noun(column.own_header)
    return bool(subject) and any(share_a_word(subject, word) for word in target.row_words)


def _are_scattered(codes: Column) -> bool:
    """Long numbers with gaps between them, unlike 1001, 1002 and 1003, which many tables count with."""
    numbers = [int(cell.replace("-", "")) for cell in codes.counts if _LONG_NUMBER.fullmatch(cell)]
    return len(numbers) == codes.distinct and max(numbers) - min(numbers) > 10 * len(numbers)


def _may_hold_numbers_of(table: Table, column: Column, target: Target) -> bool:
    """Small numbers overlap by chance, so the header must say whose they are."""
    subject = key(noun(column.own_header))
    if words.ROLES.search(subject) and any(words.PEOPLE.search(word.lower()) for word in target.row_words):
        return not words.MEASURES.search(key(column.header))
    if not has_code_header(column):
        ends = any(subject.endswith(key(word)) for word in target.row_words)
        return ends and not words.MEASURES.search(key(column.header))
    if table is target.table and words.PARENTS.search(subject):
        return True
    return headers_agree(column, target) or (bool(subject) and _are_scattered(target.column))


def _owns(target: Target, column: Column) -> bool:
    """Of two tables that both list a thing once, the one with more of them, or that leads with it, is its home."""
    return (target.column.distinct, -target.column.position) > (column.distinct, -column.position)


def _fit(table: Table, identity: Identity, column: Column, target: Target) -> tuple[bool, float] | None:
    """Whether the headers agree, and the share of the values that are found; None if it is no join."""
    found = {item for cell in set(column.sample) for item in target.resolve(cell) if item not in words.NO_ALIAS}
    hits = sum(isinstance(item, int) for item in found)
    if not hits:
        return None
    agree, share = headers_agree(column, target), hits / len(found)
    if table is target.table:
        own_rows = sum(ours == theirs != "" for ours, theirs in zip(column.cells, target.column.cells, strict=True))
        if 2 * own_rows > column.filled or is_alias_header(column.header) or column in (identity.name, identity.code):
            return None
    elif column.header == target.column.header and set(table.headers) == set(target.table.headers):
        return None  # one sheet for each month or branch
    is_own_key = column is identity.code or (column is identity.name and column.distinct >= 0.9 * column.filled)
    if column is table.columns[0] and column.is_unique and target.column is target.table.columns[0]:
        is_own_key = is_own_key or not _owns(target, column)
    if is_own_key and not (agree and _owns(target, column) and share >= 0.9):
        return None
    if target.column.share(_NUMBER) > 0.5:
        return (agree, share) if share >= 0.7 and _may_hold_numbers_of(table, column, target) else None
    if agree:
        return (agree, share) if share >= 0.5 else None
    if target.column.share(_LETTER) > 0.5 and not set(_KANJI.findall(column.own_header)) & set(
        "".join(target.row_words)
    ):
        return None  # A, B and C are also grades
    return (agree, share) if share >= 0.6 and (hits > 1 or (target.is_code and share == 1)) else None


def _declared(table: Table, column: Column, tables: list[Table]) -> Target | None:
    title, header = table.grid.declared_joins[column.header]
    homes = (home for home in tables if title.lower() in map(str.lower, home.titles) and table.files[0] in home.files)
    return next(
        (Target(home, c, True) for home in homes for c in home.columns if c.header.lower() == header.lower()), None
    )


def find_joins(identities: dict[Table, Identity]) -> dict[Column, Target]:
    homes: dict[str, list[Target]] = {}
    for table, identity in identities.items():
        for target in (*targets(table, identity), *_leading(table, identity)):
            for cell in target.rows:
                homes.setdefault(cell, []).append(target)
    joins = {}
    for table, identity in identities.items():
        for column in table.columns:
            if column.header in table.grid.declared_joins and (declared := _declared(table, column, list(identities))):
                joins[column] = declared
                continue
            items = {item for cell in column.sample for item in (cell, *_SEPARATOR.split(cell), *cell.split())}
            rivals = {
                target for item in items for target in homes.get(spelling(item), ()) if target.column is not column
            }
            fits = {target: fit for target in rivals if (fit := _fit(table, identity, column, target))}
            best = [target for target, fit in fits.items() if fit == max(fits.values())]
            if len(best) == 1:  # of two tables that fit as well, either might be the wrong one
                joins[column] = best[0]
    return joins
