"""Rows, columns and values drawn at random from a KB, with words for them. A KB that has none raises LookupError."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from zsnlu.kb.index.headers import Listed
from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Column, Kind, Table
from zsnlu.kb.schema.lists import items
from zsnlu.paths import RESOURCES
from zsnlu.query.operators import Compare, Contains, Named, Select
from zsnlu.query.program import Found, Rows
from zsnlu.query.voice import Voice
from zsnlu.store.local import Store
from zsnlu.text.days import Day
from zsnlu.text.normal import fold
from zsnlu.text.operators import Relation
from zsnlu.text.spelling import synonyms
from zsnlu.text.tokens import words_of

DRILLS = tomllib.loads((RESOURCES / "drills.toml").read_text(encoding="utf-8"))
_LONGEST_NAME, _LONGEST_WORD = 30, 14
_PLAIN = re.compile(r"[^\W\d_][\w・ー]*")


@dataclass(frozen=True)
class _Valued(Rows):
    column: Column
    term: int

    def run(self, store: Store) -> Found:
        rows = store.where(self.column, self.column.terms == self.term)
        return Found(rows, store.known(self.column) & ~rows)


def words_for(store: Store, column: Column, written: Mapping[str, Sequence[str]]) -> list[str]:
    """Its header, what askers wrote for it, and a synonym or two: those that name no other column."""
    header = Voice(store).column(column)
    words = [header, header, *written.get(column.label, ()), *synonyms(header)[:2]]

    def is_its_own(word: str) -> bool:
        listed = store.index.headers.listed.get(fold(word), ())
        rivals = (Listed.HEADER,) if word == header else (Listed.HEADER, Listed.SYNONYM)
        return all(number == column.predicate or how not in rivals for number, how in listed)

    return [w for w in words if _PLAIN.fullmatch(w) and not w.isascii() and len(w) <= _LONGEST_WORD and is_its_own(w)]


class Draw:
    """Each is drawn when a template or its program first needs it."""

    def __init__(self, store: Store, words: Mapping[Column, Sequence[str]], random: Random) -> None:
        self.store, self.words, self.random = store, words, random
        self._columns: list[Column] = []

    def _column(self, row: int, kinds: Iterable[Kind] = ()) -> Column:
        kinds = set(kinds) or set(Kind) - {Kind.NAME, Kind.COORDINATE, Kind.CODE}
        held = self.store.columns_of(1 << row)
        column = self.random.choice([c for c in held if c.kind in kinds and self.words[c] and c not in self._columns])
        self._columns.append(column)
        return column

    def _term(self, column: Column, row: int) -> int:
        cells = self.store.cells(column, 1 << row & self.store.known(column))
        if len(cells) != 1:
            raise LookupError
        return int(column.terms[cells[0]])

    def named(self, row: int) -> Rows:
        return Select((Named((self.store.graph.text(self.store.thing(row)),)),))

    def name(self, row: int) -> str:
        graph, name = self.store.graph, self.table.name
        label = graph.label(self.store.thing(row))
        if not name or len(label) > _LONGEST_NAME or (name.terms == self._term(name, row)).sum() > 1:
            raise LookupError
        return label

    def text(self, column: Column, term: int) -> str:
        """Of a value that its words alone pick out."""
        text = self.store.graph.label(term)
        hits = self.store.words.hits(fold(text)) if 1 < len(fold(text)) <= _LONGEST_WORD else ()
        if len(hits) != 1 or (
            hits[0].column == column.number and hits[0].rows != self.store.run(_Valued(column, term)).rows
        ):
            raise LookupError
        return text

    @cached_property
    def table(self) -> Table:
        tables = [table for table in self.store.schema.tables if not table.faq]
        return self.random.choice([table for table in tables for _ in range(table.rows.bit_count().bit_length() - 1)])

    def where(self, *conditions: Rows) -> Rows:
        return Select(conditions, self.table)

    @cached_property
    def a(self) -> int:
        return self.random.choice(members(self.table.rows))

    @cached_property
    def b(self) -> int:
        rows = self.table.rows & ~(1 << self.a)
        alike = self.store.run(self.valued).rows & rows if "group" in vars(self) and self.random.random() < 0.5 else 0
        return self.random.choice(members(alike or rows))

    x, y, z = (cached_property(lambda self: self._column(self.a)) for _ in range(3))
    group = cached_property(lambda self: self._column(self.a, (Kind.CATEGORY, Kind.LINK)))
    mark = cached_property(lambda self: self._column(self.a, (Kind.MARK,)))
    link = cached_property(lambda self: self._column(self.a, (Kind.LINK,)))
    measure = cached_property(lambda self: self._column(self.a, (Kind.AMOUNT, Kind.DATE, Kind.CLOCK)))
    target = cached_property(lambda self: members(self.store.targets(self.link, 1 << self.a))[0])
    far = cached_property(lambda self: self._column(self.target))
    valued = cached_property(lambda self: _Valued(self.group, self._term(self.group, self.a)))
    far_valued = cached_property(lambda self: _Valued(self.far, self._term(self.far, self.target)))
    far_measure = cached_property(lambda self: self._column(self.target, (Kind.AMOUNT, Kind.DATE)))
    hour = cached_property(lambda self: self.random.randrange(7, 23))
    day = cached_property(lambda self: Day(self.random.randrange(7)))
    sign = cached_property(lambda self: self.random.choice((-1, 1)))
    relation = cached_property(lambda self: self.random.choice((">=", ">=", "<=", "<=", "<", ">")))

    def _word_in(self, column: Column | None, word: str) -> Contains:
        """One that some rows hold in this column, and in no other."""
        hits = self.store.words.hits(fold(word)) if column and len(word) > 1 and _PLAIN.fullmatch(word) else ()
        if (
            not column
            or len(hits) != 1
            or hits[0].column != column.number
            or hits[0].rows & self.table.rows == self.table.rows
        ):
            raise LookupError
        return Contains(column, fold(word), hits[0].fit.value, words=word)

    @cached_property
    def kind(self) -> Contains:
        """The ending that a name shares with some others: 図書館."""
        words = words_of(self.name(self.a))[1:]
        kind = self._word_in(
            self.table.name, "".join(word.surface for word in words[-1 - (len(words[-1].surface) == 1) :])
        )
        if self.store.run(kind).rows.bit_count() < 2:
            raise LookupError
        return kind

    @cached_property
    def price(self) -> Column:
        """The only amount of money."""
        prices = [column for column in self.table.columns if column.profile.money]
        return self.random.choice(prices if len(prices) == 1 else [])

    @cached_property
    def item(self) -> Contains:
        column = self._column(self.a, (Kind.LIST,))
        return self._word_in(column, self.random.choice(items(self.store.graph.label(self._term(column, self.a)))))

    @cached_property
    def limit(self) -> Column:
        alike = [c for c in self.table.columns if c.profile == self.measure.profile and c is not self.measure]
        return self.random.choice([column for column in alike if self.words[column]])

    @cached_property
    def rivalled(self) -> _Valued:
        return _Valued(self.group, self.random.choice(sorted(set(self.group.terms.tolist()) - {self.valued.term})))

    @cached_property
    def amount(self) -> float:
        column, own = self.measure, self.random.random() < 0.4
        amounts = self.store.amounts(column, 1 << self.a if own else self.table.rows)
        if column.profile.dimension == "day of year" or (column.high > column.low + 1).any():
            raise LookupError
        amount = float(self.random.choice(amounts.tolist()))
        return amount // 1 if column.profile.dimension == "date" else amount

    def compared(self, relation: Relation) -> Rows:
        return Compare(
            self.measure, relation, self.amount, self.amount + 0.999 * (self.measure.profile.dimension == "date")
        )
