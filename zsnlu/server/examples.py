"""Questions to try, made from a KB's own words and kept only if it answers them."""

import re
import tomllib
from collections.abc import Iterator
from itertools import chain, islice
from random import Random
from typing import NamedTuple

import numpy as np

from zsnlu.api import NLU
from zsnlu.kb.schema.columns import YES, Column, Kind, Table
from zsnlu.paths import RESOURCES
from zsnlu.query.voice import WORDS, Voice, say
from zsnlu.store.local import Store
from zsnlu.text.cues import pattern
from zsnlu.text.normal import normalize

_TEMPLATES = tomllib.loads((RESOURCES / "language" / "examples.toml").read_text(encoding="utf-8"))
_SHOWN, _LONGEST, _TABLES_TRIED, _CELLS_TRIED, _QUESTIONS_TRIED = 5, 40, 3, 2, 16


class _Example(NamedTuple):
    question: str
    column: Column
    expected: int  # a term that the answer must hold


def _sort(column: Column) -> str:
    return "money" if column.kind == Kind.AMOUNT and column.profile.money else str(column.kind)


class _Maker:
    def __init__(self, store: Store, table: Table) -> None:
        self.store, self.table, self.voice, self.random = store, table, Voice(store), Random(0)
        self.things = next((name for name in table.names if not name.isascii()), say("things"))

    def _header(self, column: Column) -> str:
        header = self.voice.link(column) if column.kind == Kind.LINK else self.voice.column(column)
        if header.isascii() and column.predicate is not None:
            return self.store.index.wordings[column.predicate].japanese
        return header

    def _columns(self, family: str) -> Iterator[tuple[Column, str, np.ndarray]]:
        """Those worth asking about, each with its template and its cells."""
        for sort, template in _TEMPLATES[family].items():
            for column in (column for column in self.table.columns if _sort(column) == sort):
                header, cells = self._header(column), self.store.cells(column, self.table.rows)
                dull = re.search(_TEMPLATES["dull"], header) or pattern("remarks").search(normalize(header))
                if not dull and not header.isascii() and len(np.unique(column.terms[cells])) > (len(cells) > 1):
                    yield column, template, cells

    def _some(self, cells: np.ndarray) -> list[int]:
        return cells[self.random.sample(range(len(cells)), min(_CELLS_TRIED, len(cells)))].tolist()

    def _picking(self, template: str, column: Column, at: int, **words: str) -> _Example:
        question = template.format(column=self._header(column), things=self.things, **words)
        return _Example(question, column, self.store.thing(int(column.rows[at])))

    def stored(self) -> Iterator[_Example]:
        """An FAQ's own questions."""
        if self.table.faq:
            question, answer = self.table.faq
            for at in self.store.cells(answer, self.table.rows)[:_QUESTIONS_TRIED].tolist():
                for text in self.store.texts(question, int(answer.rows[at]))[:1]:
                    yield _Example(text, question, int(answer.terms[at]))

    def lookups(self) -> Iterator[_Example]:
        for column, template, cells in self._columns("lookups"):
            for at in self._some(cells):
                row = int(column.rows[at])
                name = say("of_time").join(filter(None, dict.fromkeys([self.voice.keys(row), self.voice.name(row)])))
                yield _Example(template.format(name=name, column=self._header(column)), column, int(column.terms[at]))

    def searches(self) -> Iterator[_Example]:
        for column, template, cells in self._columns("searches"):
            for at in self._some(cells[column.truth[cells] == YES] if column.kind == Kind.MARK else cells):
                yield self._picking(template, column, at, value=self.voice.value(column, at))

    def extremes(self) -> Iterator[_Example]:
        for column, template, cells in self._columns("extremes"):
            amounts = column.low[cells] * (1 if column.profile.money else -1)
            if not np.isnan(amounts).all():
                _, high = WORDS["ends"].get(column.profile.dimension, WORDS["ends"][""])
                yield self._picking(template, column, int(cells[np.nanargmin(amounts)]), high=high)


def example_questions(nlu: NLU) -> list[str]:
    store, used = Store(nlu.index), set[Column]()
    tables = sorted(store.schema.tables, key=lambda table: -table.rows.bit_count() * len(table.columns))
    makers = [_Maker(store, table) for table in tables[:_TABLES_TRIED]]

    def answered(examples: Iterator[_Example]) -> Iterator[str]:
        fresh = (e for e in examples if e.column not in used and len(e.question) <= _LONGEST)
        for question, column, expected in islice(fresh, _QUESTIONS_TRIED):
            if question.isprintable() and store.graph.text(expected) in (e.id for e in nlu.ask(question).answers):
                used.update([column] * (column.kind != Kind.QUESTION))
                yield question

    stored, lookups, searches, extremes = (
        answered(chain.from_iterable(map(family, makers)))
        for family in (_Maker.stored, _Maker.lookups, _Maker.searches, _Maker.extremes)
    )
    picks = [islice(stored, 3), islice(lookups, 3), islice(searches, 1), islice(extremes, 1), lookups, stored]
    return list(islice((question for questions in picks for question in questions), _SHOWN))
