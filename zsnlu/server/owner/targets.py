"""What a word can be taught to mean: the columns, and the names and short cells."""

from typing import Literal, NamedTuple

import numpy as np

from zsnlu.api import NLU
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.lists import items
from zsnlu.server.live import once_per_kb
from zsnlu.text.normal import fold

TargetKind = Literal["column", "value"]
_WORDY = (Kind.NAME, Kind.CATEGORY, Kind.LIST, Kind.TEXT, Kind.LINK, Kind.CODE, Kind.QUESTION)
_LONGEST, _SAMPLES = 100, 3


class Target(NamedTuple):
    label: str
    hint: str  # a column's first cells, or a cell's column
    is_name: bool  # it already has a meaning of its own, as a header or a row's name
    folded: str


def _cells(nlu: NLU, column: Column, most: int | None = None) -> list[str]:
    _, first = np.unique(column.terms, return_index=True)
    return [nlu.index.graph.label(term) for term in column.terms[np.sort(first)[:most]].tolist()]


@once_per_kb
def targets_of(nlu: NLU) -> dict[TargetKind, dict[str, Target]]:
    columns: dict[str, Target] = {}
    values: dict[str, Target] = {}
    for column in nlu.index.schema.columns:
        if column.label and (column.predicate is not None or column.table is not None):
            samples = "、".join(_cells(nlu, column, _SAMPLES))[:_LONGEST]
            columns.setdefault(column.label, Target(column.label, samples, True, fold(column.label)))
    for column in (column for kind in _WORDY for column in nlu.index.schema.columns if column.kind == kind):
        for cell in _cells(nlu, column):
            for text in items(cell) if column.kind == Kind.LIST else [cell]:
                if len(text) <= _LONGEST and text not in values:
                    values[text] = Target(text, column.label, column.kind == Kind.NAME, fold(text))
    return {"column": columns, "value": values}


def search(nlu: NLU, kind: TargetKind, words: str) -> list[Target]:
    wanted = list(map(fold, words.split()))
    return [target for target in targets_of(nlu)[kind].values() if all(word in target.folded for word in wanted)]


def already_named(nlu: NLU, alias: str) -> list[str]:
    """The headers and rows that are called so. An alias like one of them would take its questions away."""
    key, everything = fold(alias), (target for found in targets_of(nlu).values() for target in found.values())
    return [target.label for target in everything if target.is_name and target.folded == key]
