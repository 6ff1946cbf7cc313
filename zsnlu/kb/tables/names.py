"""Find the columns that say what each row is called."""

import re
from statistics import median

from zsnlu.errors import ZsnluError
from zsnlu.kb.tables import words
from zsnlu.kb.tables.layout import Column, Table
from zsnlu.kb.tables.words import key, name_rank
from zsnlu.text.normal import normalize

_SAMPLE = 200
_LONGEST_USUAL_NAME = 60
_SURE = 2  # headers that rank below this name their rows whatever the cells hold
_OTHER_NAME, _UNKNOWN, _ATTRIBUTE = (len(words.NAMES) + step for step in range(3))
_QUANTITY = re.compile(r"\D{0,2}\d[\d\W]*(?:\D{1,2}\d+)*\D{0,2}")
_BEFORE_NUMBER, _NUMBER = re.compile(r"^\D+"), re.compile(r"\d+(?:[.,]\d+)*")
_BLOCK_NUMBERS = re.compile(r"0(?:[-‐−ー]0)+")
_ALIAS_SEPARATOR = re.compile(r"\s*[、;；／|\n]\s*")


def listed(columns: list[Column]) -> str:
    return ", ".join(f"{column.header!r:.40}" for column in columns[:20])


def given_column(table: Table, name: str) -> Column | None:
    by_header = (c for c in table.columns if c.header == name)
    by_key = (c for c in table.columns if key(name) and key(name) in (key(c.header), key(c.own_header)))
    return next(iter([*by_header, *by_key, *(c for c in table.columns if str(c.position) == name)]), None)


def _is_text(column: Column) -> bool:
    cells = [cell[:200] for cell in column.cells if cell][:_SAMPLE]
    values = sum(bool(words.VALUE.fullmatch(cell) or _QUANTITY.fullmatch(cell)) for cell in cells)
    return 2 * values <= len(cells) and median(map(len, cells)) <= _LONGEST_USUAL_NAME


def _distinctness(column: Column) -> float:
    return len(set(column.cells) - {""}) / len(column.cells)


def _is_alias_header(header: str) -> bool:
    return bool(words.READINGS.search(key(header)) or words.ALIASES.search(key(header)))


def _rank(column: Column) -> int | None:
    header = column.own_header
    rank = name_rank(header)
    if words.OTHER_NAMES.fullmatch(key(column.header)) or words.OTHER_NAMES.fullmatch(key(header)):
        rank = _OTHER_NAME
    elif rank is not None and rank < _SURE:
        if 2 * sum(map(bool, column.cells)) >= len(column.cells):
            return rank
    elif _is_alias_header(header) or (rank is None and words.ATTRIBUTES.fullmatch(key(header))):
        rank = _ATTRIBUTE
    if rank is not None and rank < _OTHER_NAME:
        is_number = all(map(words.VALUE.fullmatch, filter(None, column.cells[:_SAMPLE])))
        return None if is_number else rank if _distinctness(column) > 1 / 3 else _ATTRIBUTE
    return None if not _is_text(column) else (rank or _UNKNOWN) if _distinctness(column) > 1 / 2 else _ATTRIBUTE


def _number_shape(cell: str) -> str:
    """`0円` for any price and `0-0` for any street address. Empty for a bare number, as in the header 住所1."""
    shape = _NUMBER.sub("0", _BEFORE_NUMBER.sub("", normalize(cell[:200])))
    return "" if shape == "0" else _BLOCK_NUMBERS.sub("0-0", shape)


def _is_like_its_values(column: Column) -> bool:
    header, cells = column.own_header, column.cells[:_SAMPLE]
    is_tick_box = set(cells) == {header, ""}  # 桜 under 桜 means yes
    if header and header in cells and not is_tick_box:
        return True
    shape, shapes = _number_shape(header), [_number_shape(cell) for cell in cells if cell]
    return bool(shape) and 2 * shapes.count(shape) > len(shapes)


def _check_header(table: Table) -> None:
    headers = [column.own_header for column in table.columns]
    if any(name_rank(header) is not None for header in headers):
        return
    values = list(filter(words.is_data, headers))
    alike = [column.own_header for column in table.columns if _is_like_its_values(column)]
    if not any(words.ATTRIBUTES.fullmatch(key(header)) for header in headers if header not in alike):
        values += alike
    if values:
        raise ZsnluError(
            f"{table.source}, line {table.line}: {values[0]!r:.40} looks like data, not a header. "
            "Add a header row or, if this is one, give --name-column."
        )


def find_name_column(table: Table) -> Column:
    _check_header(table)
    ranked = [(rank, column) for column in table.columns if (rank := _rank(column)) is not None]
    best_rank = min((rank for rank, _ in ranked), default=None)
    candidates = [column for rank, column in ranked if rank == best_rank]
    if candidates:
        # Tables put the name before what describes it, so the leftmost wins unless a rival is as distinct.
        best = max(map(_distinctness, candidates))
        first, *rest = (column for column in candidates if _distinctness(column) >= 0.8 * best)
        rivals = [c for c in rest if _distinctness(c) >= _distinctness(first) and c.header != first.header]
        if not rivals:
            return first
        candidates = [first, *rivals]
    raise ZsnluError(
        f"{table.source}: cannot tell which column names the rows. "
        f"Give --name-column with one of {listed(candidates or table.columns)}."
    )


def alias_columns(table: Table, name: Column) -> list[Column]:
    """Readings, translations and other names of the name column, but not those of an address or an author."""

    def subject(header: str) -> str:
        return words.ALIAS_PADDING.sub("", words.ALIASES.sub("", words.READINGS.sub("", key(header))))

    subjects = {"", *map(subject, (name.header, name.own_header, name.header.removesuffix(name.own_header)))}
    found, owner = [], name
    for column in table.columns:
        if column is name or not _is_alias_header(column.header):
            owner = column
        elif _is_text(column) and subject(column.header) in subjects:
            # A bare reading beside another name or an address is that column's.
            has_own_reading = _is_text(owner) and _rank(owner) in (_OTHER_NAME, _ATTRIBUTE) and owner is not name
            if not (
                has_own_reading and owner.position > name.position and words.READINGS.fullmatch(key(column.header))
            ):
                found.append(column)
    return found


def aliases_in(column: Column, cell: str) -> list[str]:
    if cell and words.READINGS.search(key(column.header)):
        return [cell]
    return [alias for alias in _ALIAS_SEPARATOR.split(cell) if alias and alias not in words.NO_ALIAS]
