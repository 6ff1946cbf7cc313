"""Find what picks out a table's rows: a name, a code, both, or a combination of columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from zsnlu.kb.tables import words
from zsnlu.kb.tables.names import Rank, best_name, rank_of
from zsnlu.kb.tables.subjects import noun, row_words, share_a_word
from zsnlu.kb.tables.table import Column, Table
from zsnlu.kb.tables.words import key

SMALL_NUMBER = re.compile(r"\d{1,3}")
_LETTERED_CODE = re.compile(r"(?=.*\d)(?:\d*+[-_])?[A-Za-zＡ-Ｚ][\dA-Za-zＡ-Ｚ_./#-]{1,30}|\d+[A-Z]+-?\d[\dA-Z-]*")
_CODE, _SIGN = re.compile(r"\S{1,40}"), re.compile(r"[A-Z\d]{1,5}|\d+")
_LONGEST_COMBINATION, _LEADING = 5, 12
_NEARLY_UNIQUE = 0.85


@dataclass(frozen=True)
class Identity:
    name: Column | None  # may be the code, or a column of dates
    code: Column | None
    keys: list[Column]  # what tells rows of one name apart


def has_code_header(column: Column) -> bool:
    header = column.own_header
    return bool(header and words.CODES.fullmatch(key(header))) and not words.NOT_CODES.search(key(column.header))


def is_code(column: Column) -> bool:
    if has_code_header(column):
        return column.share(_CODE) > 0.8
    return rank_of(column) >= Rank.UNKNOWN and column.share(_LETTERED_CODE) > 0.9


def is_serial(column: Column) -> bool:
    """Whether it only counts the rows."""
    return column.share(SMALL_NUMBER) == 1 or column.cells[:3] == ["1", "2", "3"]


def _looks_like_key(first: Column, second: Column) -> bool:
    """Whatever its header, a first column of even, short signs before a column of names holds their codes."""
    if first.share(words.NUMBERED) == 1 or (not first.own_header and first.cells[:3] == ["1", "2", "3"]):
        return True
    is_sign = first.share(_SIGN) == 1 and len(set(map(len, first.sample))) <= 2 and rank_of(first) >= Rank.UNKNOWN
    return is_sign and not _is_period(first) and second.is_text and second.distinctness >= _NEARLY_UNIQUE


def _code(table: Table, columns: list[Column]) -> Column | None:
    if len(table.grid.declared_key) == 1:
        declared = next((c for c in columns if c.header == table.grid.declared_key[0]), None)
        if declared and (is_code(declared) or not declared.is_text):
            return declared
    found: list[Column] = []
    for place, column in enumerate(columns[:_LEADING]):
        leads = (
            not place or (place == 1 and not columns[0].is_text and not is_code(columns[0])) or found == columns[:place]
        )
        opens = not place and len(columns) > 1 and _looks_like_key(column, columns[1])
        if (opens or (is_code(column) and (leads or has_code_header(column)))) and column.is_unique:
            found.append(column)
    telling = (
        column for column in found if not is_serial(column) and columns.index(column) <= columns.index(found[0]) + 2
    )
    return next(telling, found[0]) if found else None


def _count(columns: list[Column]) -> int:
    return len(set(zip(*(column.cells for column in columns), strict=True)))


def _combination(start: list[Column], columns: list[Column], size: int) -> list[Column]:
    """The leftmost columns that, with `start`, tell the rows apart; or nearly, as some tables repeat a row."""
    chosen, count = list(start), _count(start)
    for column in columns[:_LEADING]:
        if count == size or len(chosen) == _LONGEST_COMBINATION:
            break
        if 2 * column.filled >= size and (more := _count([*chosen, column])) > max(count, 1):
            chosen, count = [*chosen, column], more
    for column in chosen[len(start) : -1]:
        if _count(fewer := [other for other in chosen if other is not column]) == count:
            chosen = fewer
    return chosen[len(start) :] if count >= 0.9 * size else []


def _is_period(column: Column) -> bool:
    return bool(words.PERIODS.fullmatch(key(column.own_header))) or column.share(words.PERIOD_CELLS) > 0.8


def _keys(name: Column | None, columns: list[Column], size: int) -> list[Column]:
    start = [name] if name else []
    # Amounts differ from row to row, but people do not pick rows by them unless they come first.
    picking = [c for place, c in enumerate(columns) if c.is_text or is_code(c) or _is_period(c) or place < 3]
    return _combination(start, [c for c in picking if c is not name and not words.REMARKS.search(key(c.header))], size)


def is_ledger(table: Table, code: Column | None) -> bool:
    """Whether its rows are events, such as orders, and not the customers or goods that they mention."""
    return any(words.LEDGERS.search(name.lower()) for name in row_words(table, code.own_header if code else ""))


def _names_coded_rows(name: Column, table: Table, code: Column) -> bool:
    rank, subject = rank_of(name), noun(name.own_header)
    if rank <= Rank.THING and any(share_a_word(subject, word) for word in row_words(table, code.own_header)):
        return True
    if is_ledger(table, code):
        return rank == Rank.TITLE or (rank <= Rank.THING and name.distinctness >= _NEARLY_UNIQUE)
    if rank <= Rank.THING:
        return rank <= Rank.TITLE or name.distinctness > (0.5 if rank == Rank.THING else 0.2) or is_serial(code)
    if is_serial(code):
        return rank <= Rank.UNKNOWN or name.is_unique
    return rank <= Rank.UNKNOWN and name.distinctness >= _NEARLY_UNIQUE and abs(name.position - code.position) <= 2


def _uncoded_name(name: Column | None, table: Table, joined: Collection[Column], own: list[Column]) -> Column | None:
    if name and rank_of(name) <= Rank.THING:
        return name
    keys = _keys(None, own, table.size)
    refers = any(column in joined for column in keys)
    if name and rank_of(name) <= Rank.UNKNOWN and (name.is_unique or not refers):
        follows_key = len(keys) == 1 and name.position == keys[0].position + 1 and name.is_unique
        if not keys or name.position <= keys[-1].position or follows_key:
            return name
    if refers:
        return None
    if len(keys) == 1:
        return keys[0]
    return best_name([column for column in keys if not _is_period(column)]) if keys else name


def identify(table: Table, given: Column | None = None, joined: Collection[Column] = ()) -> Identity:
    """`joined` columns refer to other rows, so they neither name nor number these."""
    own = [column for column in table.columns if column not in joined]
    code = _code(table, own)
    others = [column for column in table.columns if column is not code]
    name = given or best_name([column for column in own if column is not code and not is_code(column)])
    if not given and not (code and name and _names_coded_rows(name, table, code)):
        by_code = code and (not is_serial(code) or is_ledger(table, code) or noun(code.own_header))
        name = code if by_code else _uncoded_name(name, table, joined, others) or code
    if name and name.distinct == table.size:
        return Identity(name, code, [])
    declared = [column for column in others if column.header in table.grid.declared_key and column is not name]
    return Identity(
        name, code, declared or _keys(name, others, table.size) or ([code] if code and code is not name else [])
    )
