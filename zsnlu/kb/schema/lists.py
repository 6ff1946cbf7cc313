"""Cells that list several items: 小麦・大豆, 売店、授乳室, Win;Mac."""

import re
from collections import Counter

from zsnlu.kb.schema.words import looks_like

_ASIDE = re.compile(r"[(（【\[][^()（）【】\[\]]*[)）】\]]")
# The strongest separator that a cell holds divides it, so the ・ of 毛布、非常食・水 stays in its item.
_SEPARATORS = [
    re.compile(r"[、､;；|｜\n]|(?<![0-9])[,，]|[,，](?![0-9]{3})"),
    re.compile(r"(?<![0-9])[/／]|[/／](?![0-9])|　"),
    re.compile(r"[・･＋]|(?<=[^ -~]) (?=[^ -~])"),
]
_LONGEST_ITEM = 16


def items(cell: str) -> list[str]:
    """The items of a cell of a LIST column, as written. What stands in brackets is not divided."""
    cell = cell.strip()
    masked = _ASIDE.sub(lambda aside: "_" * len(aside[0]), cell)
    cuts = next((found for separator in _SEPARATORS if (found := list(separator.finditer(masked)))), [])
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(cell)]
    return [item for start, end in zip(starts, ends, strict=True) if (item := cell[start:end].strip())]


def are_lists(cells: list[str], expected: bool) -> bool:
    """Whether a column's distinct cells are lists. Names hold ・ and spaces too, but their parts seldom recur."""
    divided = [items(cell) for cell in cells]
    several = [(cell, parts) for cell, parts in zip(cells, divided, strict=True) if len(parts) > 1]
    if len(several) < (0.1 if expected else 0.2) * len(cells) or not several:
        return False
    parts = [part for _, found in several for part in found]
    wordy = sum(len(_ASIDE.sub("", part)) > _LONGEST_ITEM or looks_like("clause", part) for part in parts)
    if wordy > 0.1 * len(parts):
        return False
    uses, whole = Counter(part for found in divided for part in set(found)), set(cells)
    recurring = sum(uses[part] > 1 for part in parts) / len(parts)
    if sum(bool(_SEPARATORS[0].search(cell)) for cell, _ in several) >= len(several) / 2:
        return expected or recurring >= 0.2 or len(several) >= len(cells) / 2
    is_spaced = sum(not re.search("[・･/／＋]", cell) for cell, _ in several) > len(several) / 2
    if is_spaced:
        return recurring >= 0.6 and (expected or any(part in whole for part in parts))
    return expected or recurring >= 0.4
