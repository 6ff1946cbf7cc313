"""Find the columns that say what each row is called."""

import re
from enum import IntEnum

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables import words
from zsnlu.kb.tables.table import SAMPLE, Column, Table
from zsnlu.kb.tables.words import key, name_rank
from zsnlu.text.normal import normalize

_BEFORE_NUMBER, _NUMBER = re.compile(r"^\D+"), re.compile(r"\d+(?:[.,]\d+)*")
_BLOCK_NUMBERS = re.compile(r"0(?:[-‐−ー]0)+")
_ALIAS_SEPARATOR = re.compile(r"\s*[、;；／|\n]\s*")


class Rank(IntEnum):
    """How likely a column is to name its rows. The first four follow `names` in tables.toml."""

    NAME = 0
    TITLE = 1
    NAME_OF_A_KIND = 2
    THING = 3
    OTHER_NAME = 4
    UNKNOWN = 5
    ATTRIBUTE = 6
    VALUE = 7


def given_column(table: Table, name: str | None) -> Column | None:
    if not name:
        return None
    by_header = (c for c in table.columns if c.header == name)
    by_key = (c for c in table.columns if key(name) and key(name) in (key(c.header), key(c.own_header)))
    return next(iter([*by_header, *by_key, *(c for c in table.columns if str(c.position) == name)]), None)


def is_alias_header(header: str) -> bool:
    return bool(words.READINGS.search(key(header)) or words.ALIASES.search(key(header)))


def rank_of(column: Column) -> Rank:
    header = column.own_header
    rank = name_rank(header)
    if words.OTHER_NAMES.fullmatch(key(column.header)) or words.OTHER_NAMES.fullmatch(key(header)):
        rank = Rank.OTHER_NAME
    elif rank is not None and rank <= Rank.TITLE:
        if 2 * column.filled >= len(column.cells):
            return Rank(rank)  # whatever the cells hold
    elif words.ALIASES.search(key(header)) and column.is_unique:
        rank = Rank.UNKNOWN
    elif is_alias_header(header) or (rank is None and words.ATTRIBUTES.fullmatch(key(header))):
        rank = Rank.ATTRIBUTE
    if rank is not None and rank <= Rank.THING:
        if column.share(words.VALUE) == 1:
            return Rank.VALUE
        return Rank(rank) if 2 * column.filled >= len(column.cells) else Rank.ATTRIBUTE
    if not column.is_text:
        return Rank.VALUE
    return Rank(rank or Rank.UNKNOWN) if column.distinctness > 1 / 2 else Rank.ATTRIBUTE


def full_name(columns: list[Column]) -> Column | None:
    """The family and given names together, where no column has the whole name."""
    family, given = (
        next((column for column in columns if part.fullmatch(key(column.own_header))), None)
        for part in (words.FAMILY_NAME, words.GIVEN_NAME)
    )
    if not family or not given or any(name_rank(column.own_header) == Rank.NAME for column in columns):
        return None
    cells = [" ".join(parts).strip() for parts in zip(family.cells, given.cells, strict=True)]
    parts = frozenset((family.position, given.position))
    return Column(words.FULL_NAME, words.FULL_NAME, columns[-1].position + 1, cells, made_of=parts)


def best_name(columns: list[Column]) -> Column | None:
    ranks = {column: rank_of(column) for column in columns}
    # A column of few values, such as a variety, yields to one that tells the rows apart.
    telling = [c for c, rank in ranks.items() if rank <= Rank.THING or (rank <= Rank.UNKNOWN and c.is_unique)]
    if telling and (telling[0].is_unique or any(ranks[c] <= Rank.THING and c.distinctness > 1 / 3 for c in telling)):
        ranks = {c: rank for c, rank in ranks.items() if rank <= Rank.TITLE or c.distinctness > 1 / 3}
    best = min(ranks.values(), default=Rank.VALUE)
    candidates = [column for column, rank in ranks.items() if rank == best != Rank.VALUE]
    # Tables put the name before what describes it, so the leftmost of the most distinct wins.
    most = max((column.distinct for column in candidates), default=0)
    return next((column for column in candidates if column.distinct >= 0.8 * most), None)


def _number_shape(cell: str) -> str:
    """`0円` for any price and `0-0` for any street address. Empty for a bare number, as in the header 住所1."""
    shape = _NUMBER.sub("0", _BEFORE_NUMBER.sub("", normalize(cell[:200])))
    return "" if shape == "0" else _BLOCK_NUMBERS.sub("0-0", shape)


def _is_like_its_values(column: Column) -> bool:
    header, cells = column.own_header, column.cells[:SAMPLE]
    is_tick_box = set(cells) == {header, ""}  # 桜 under 桜 means yes
    if header and header in cells and not is_tick_box:
        return True
    shape, shapes = _number_shape(header), [_number_shape(cell) for cell in cells if cell]
    return bool(shape) and 2 * shapes.count(shape) > len(shapes)


def check_header(table: Table) -> None:
    headers = [column.own_header for column in table.columns]
    is_timeline = (
        all(words.is_period(header) for header in headers[1:]) and not table.columns[-1].share(words.PERIOD_CELLS) > 0.8
    )
    is_declared = table.grid.is_one_table and bool(table.grid.origin.path)
    if is_declared or is_timeline or any(name_rank(header) is not None for header in headers):
        return
    values = list(filter(words.is_data, headers))
    alike = [column.own_header for column in table.columns if _is_like_its_values(column)]
    if not any(words.ATTRIBUTES.fullmatch(key(header)) for header in headers if header not in alike):
        values += alike
    if values:
        raise ZsnluError(
            f"{table.grid.origin}, line {table.line}: {values[0]!r:.40} looks like data, not a header. "
            "Add a header row or, if this is one, give --name-column or a name in the settings."
        )


def alias_columns(table: Table, name: Column) -> list[Column]:
    """Readings, translations and other names of the name column, but not those of an address or an author."""

    def subject(header: str) -> str:
        return words.ALIAS_PADDING.sub("", words.ALIASES.sub("", words.READINGS.sub("", key(header))))

    subjects = {"", *map(subject, (name.header, name.own_header, name.header.removesuffix(name.own_header)))}
    found, owner = [], name
    for column in table.columns:
        if column is name or not is_alias_header(column.header):
            owner = column
        elif (column.is_text or column.share(words.MARKS) == column.distinctness == 1) and subject(
            column.header
        ) in subjects:
            # A bare reading beside another name or an address is that column's.
            has_own_reading = (
                owner.is_text and rank_of(owner) in (Rank.OTHER_NAME, Rank.ATTRIBUTE) and owner is not name
            )
            if not (
                has_own_reading and owner.position > name.position and words.READINGS.fullmatch(key(column.header))
            ):
                found.append(column)
    return found


def aliases_in(column: Column, cell: str) -> list[str]:
    if cell and words.READINGS.search(key(column.header)):
        return [cell]
    return [alias for alias in _ALIAS_SEPARATOR.split(cell) if alias and alias not in words.NO_ALIAS]
