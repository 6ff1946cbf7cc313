"""Find the rows that sum up others."""

import re
from collections.abc import Iterable
from functools import lru_cache

from zsnlu.kb.tables import words
from zsnlu.kb.tables.table import Column
from zsnlu.kb.tables.words import key
from zsnlu.text.normal import normalize

_NUMBER = re.compile(r"\D?(\d[\d,]*(?:\.\d+)?)\D{0,3}")
_LONGEST_LABEL, _LABEL_COLUMNS, _MOST_CHECKED = 20, 4, 200
_FEWEST_PARTS, _MOST_SUMMED = 3, 5000


def _number(cell: str) -> float | None:
    found = _NUMBER.fullmatch(normalize(cell)) if len(cell) < 30 else None
    return float(found[1].replace(",", "")) if found else None


def _amounts(columns: list[Column], row: int) -> list[Column]:
    return [column for column in columns if _number(column.cells[row])]


def _sums(column: Column, row: int, parts: Iterable[int]) -> bool:
    numbers = [number for part in parts if (number := _number(column.cells[part]))]
    total = _number(column.cells[row]) or 0
    return len(numbers) > 1 and abs(sum(numbers) - total) <= 0.002 * total  # parts are rounded


def _sums_a_run(columns: list[Column], row: int) -> bool:
    """Whether a row is the sum of the rows just above it, or just below it, in most of its columns."""
    amounts = _amounts(columns, row)[:5]
    size = len(columns[0].cells)
    for side in (range(row - 1, -1, -1), range(row + 1, size)):
        for column in amounts:
            left, count = _number(column.cells[row]) or 0, 0
            while left > 0 and count < min(len(side), _MOST_CHECKED):
                left, count = left - (_number(column.cells[side[count]]) or 0), count + 1
            if 2 * sum(_sums(other, row, side[:count]) for other in amounts) > len(amounts):
                return True
    return False


def _is_the_whole(label: Column, after: list[Column], row: int) -> bool:
    """全国 sums up places, but beside 北海道 in a list of postage it is one more zone."""
    if label.share(words.PLACES) > 0.7 and label.distinct > _FEWEST_PARTS:
        return True
    others = [other for other in range(min(len(label.cells), _MOST_CHECKED)) if label.cells[other] != label.cells[row]]
    return any(_sums(column, row, others) for column in _amounts(after, row)) or _sums_a_run(after, row)


@lru_cache(maxsize=4096)
def _may_label(cell: str) -> bool:
    if len(cell) > _LONGEST_LABEL or not words.TOTAL_HINT.search(cell):
        return False
    return bool(
        words.TOTALS.fullmatch(text := key(cell)) or words.WHOLES.fullmatch(text) or words.TOTAL_ENDINGS.search(text)
    )


def _is_total(columns: list[Column], place: int, row: int) -> bool:
    column, after = columns[place], columns[place + 1 :]
    label, text = column.cells[row], key(column.cells[row])
    rest = [cell for other in after if (cell := other.cells[row]) and cell != label]
    # The cells before the label are a code, or say which group is summed.
    before = [c for c in columns[:place] if c.cells[row] not in ("", label) and c.is_text]
    worded = [cell for cell in rest if not words.COUNTS.fullmatch(key(cell))]
    if len(rest) == len(worded) or any(c.counts[c.cells[row]] == 1 for c in before):
        return not rest and not before and bool(words.TOTALS.fullmatch(text))
    if words.TOTALS.fullmatch(text) and not worded:
        return not (before and words.AVERAGES.fullmatch(text))
    if len(worded) > 1 or row >= _MOST_SUMMED:
        return False
    return _is_the_whole(column, after, row) if words.WHOLES.fullmatch(text) else _sums_a_run(after, row)


def _unlabelled(columns: list[Column], found: dict[int, str]) -> dict[int, str]:
    """A first or last row that is exactly the sum of the others, such as a prefecture above its towns."""
    size = len(columns[0].cells)
    for row in (0, size - 1) if _FEWEST_PARTS < size - len(found) <= _MOST_SUMMED else ():
        parts = [other for other in range(size) if other != row and other not in found]
        amounts = [column for column in _amounts(columns, row) if (_number(column.cells[row]) or 0) >= 100]
        exact = [c for c in amounts if sum(_number(c.cells[part]) or 0 for part in parts) == _number(c.cells[row])]
        exact = [
            column for column in exact if sum(bool(_number(column.cells[part])) for part in parts) >= _FEWEST_PARTS
        ]
        if row not in found and (len(exact) > 1 or (exact and len(parts) >= 3 * _FEWEST_PARTS)):
            labels = (column.cells[row] for column in columns if column.is_text and column.cells[row])
            return {row: next(labels, words.TOTAL)}
    return {}


def _extremes(columns: list[Column], found: dict[int, str]) -> dict[int, str]:
    """Rows such as 最高 and 最低, where they end a table below a total."""
    rows = range(max(found) + 1, len(columns[0].cells)) if found else ()
    labels = {row: next((column.cells[row] for column in columns if column.cells[row]), "") for row in rows}
    return labels if all(words.EXTREMES.fullmatch(label) for label in labels.values()) else {}


def find_totals(columns: list[Column]) -> dict[int, str]:
    """The rows, with their labels."""
    found: dict[int, str] = {}
    for place, column in enumerate(columns[: min(_LABEL_COLUMNS, len(columns) - 1)]):
        labelled = [row for row, cell in enumerate(column.cells) if _may_label(cell) and row not in found]
        found |= {row: column.cells[row] for row in labelled if _is_total(columns, place, row)}
    found |= _extremes(columns, found) | _unlabelled(columns, found)
    return dict(sorted(found.items())) if len(found) < len(columns[0].cells) else {}
