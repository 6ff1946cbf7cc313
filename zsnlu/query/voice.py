"""The pieces of Japanese that operators make their sentences from."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import UNKNOWN, Column, Kind, Table
from zsnlu.kb.vocabulary import XSD
from zsnlu.paths import RESOURCES
from zsnlu.store.local import Cells, Store
from zsnlu.text.days import Day
from zsnlu.text.normal import normalize

WORDS = tomllib.loads((RESOURCES / "language" / "messages.toml").read_text(encoding="utf-8"))
MOST_LISTED, _LONGEST_VALUE = 10, 200
_LONGEST_KIND = 6
_MARKUP = re.compile(r"</?(?:br|p|a|b|i|div|span|strong|em|ul|li|font)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)
_BRACKETS = re.compile(r"\s*[(（\[【]([^()（）\[\]【】]*)[)）\]】]")
_BARE_NUMBER = re.compile(r"[-約~～\d.,]*\d")
_CODE = re.compile(WORDS["code_suffix"], re.IGNORECASE)
_SENTENCE = re.compile(WORDS["already_a_sentence"])


class Clause(NamedTuple):
    """A condition in words: 駐車場が, with the verb "have"."""

    stem: str
    verb: str = "be"
    negated: bool = False

    def ending(self, form: int) -> str:
        """0 goes on to another clause, 1 comes before a noun, 2 ends a sentence."""
        return self.stem + WORDS["verbs"][self.verb][self.negated][form]


def say(template: str, **parts: object) -> str:
    return WORDS["say"][template].format(**parts)


def brief(text: str) -> str:
    text = " ".join(_MARKUP.sub(" ", text[: 10 * _LONGEST_VALUE]).split())
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"


def listed(items: Iterable[str], total: int | None = None) -> str:
    items = list(dict.fromkeys(items))
    rest = max(total or 0, len(items)) - MOST_LISTED if len(items) > MOST_LISTED else 0
    shown = "、".join(items[:MOST_LISTED])
    return say("more", values=shown, count=rest) if rest else shown


def figure(number: float) -> str:
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def clock(minute: float) -> str:
    return f"{int(minute) // 60}:{int(minute) % 60:02}"


def calendar_day(ordinal: float) -> str:
    day = date.fromordinal(int(ordinal))
    return say("date", year=day.year, month=day.month, day=day.day)


def day_name(day: Day) -> str:
    if day.weekday is None:
        return say("holiday")
    weekday = WORDS["weekdays"][day.weekday]
    if day.ordinal:
        return say("dated", date=calendar_day(day.ordinal), weekday=weekday)
    return say("nth_weekday" if day.nth else "every_weekday" if day.every else "weekday", nth=day.nth, weekday=weekday)


class Voice:
    def __init__(self, store: Store, asked_as: Mapping[int | None, str] | None = None) -> None:
        """`asked_as` has the asker's own words for some predicates, to stand in for a header that is not Japanese."""
        self.store, self.graph, self._asked_as = store, store.graph, asked_as or {}

    def column(self, column: Column) -> str:
        unit = normalize(column.profile.unit)
        label = _BRACKETS.sub(lambda aside: "" if unit and unit in normalize(aside[1]) else aside[0], column.label)
        return brief(self._asked_as.get(column.predicate, label) if label.isascii() else label) or say("name")

    def link(self, column: Column) -> str:
        """仕入先 for 仕入先CD: it leads to the thing, not to its code."""
        return _CODE.sub("", self.column(column)) or self.column(column)

    def kind(self, table: Table) -> str:
        """A KB's only table needs no mention."""
        words = (name for name in table.names if name.isalpha() and not name.isascii() and len(name) <= _LONGEST_KIND)
        return next(words, "") if len(self.store.schema.tables) > 1 else ""

    def name(self, row: int) -> str:
        """With no name, the cells that tell it from the other rows."""
        thing = self.store.thing(row)
        if self.graph.name(thing) is None and (keys := self.keys(row)):
            return keys
        return brief(self.graph.label(thing)) if self.graph.name(thing) is not None else self._unnamed(thing)

    def _unnamed(self, thing: int) -> str:
        label = self.graph.label(thing)
        return brief(label) if label != self.graph.text(thing) else say("unnamed")

    def keys(self, row: int) -> str:
        table = self.store.table_of(row)
        keys = [column for column in table.keys if column is not table.code] if table else []
        return "・".join(self.value(column, at) for column in keys for at in self.store.cells(column, 1 << row)[:1])

    def subject(self, row: int) -> str:
        name, keys = self.name(row), self.keys(row)
        return say("aside", text=name, aside=keys) if keys and keys != name else name

    def names(self, rows: RowSet, total: int = 0) -> str:
        return listed(map(self.name, members(rows)[: 20 * MOST_LISTED]), total or rows.bit_count())

    def ranked(self, column: Column, rows: RowSet, sign: int) -> str:
        """Names in their order, each with its value."""
        cells = self.store.cells(column, rows)
        cells = cells[(-sign * self.store.ends(column)[sign > 0][cells]).argsort(kind="stable")][: 2 * MOST_LISTED]
        names = (say("aside", text=self.name(int(column.rows[at])), aside=self.value(column, at)) for at in cells)
        return listed(names, rows.bit_count())

    def value(self, column: Column, at: int) -> str:
        term = int(column.terms[at])
        if not self.graph.is_literal(term):
            return brief(self.graph.label(term)) if self.graph.name(term) is not None else self._unnamed(term)
        text = brief(self.graph.text(term))
        wordless = text.isascii() or not text.isalpha()
        if (
            column.truth[at] != UNKNOWN
            and wordless
            and (column.kind == Kind.MARK or self.graph.form(term) == XSD + "boolean")
        ):
            return say("marked" if column.truth[at] else "unmarked", mark=text)
        return text + column.profile.unit if column.kind == Kind.AMOUNT and _BARE_NUMBER.fullmatch(text) else text

    def amount(self, column: Column, value: float) -> str:
        """`value` is in the base unit."""
        match column.profile.dimension:
            case "date":
                return calendar_day(value) if 1 <= value <= date.max.toordinal() else ""
            case "clock":
                return clock(value)
            case "day of year":
                return calendar_day(date(2000, 1, 1).toordinal() + (value - 1) % 366).partition("年")[2]
        return figure(value / column.profile.size) + column.profile.unit

    def facts(self, shown: Sequence[Cells]) -> str:
        """寿寺の住所はA、入場料はB, with no ending."""
        by_row: dict[int, dict[Column, list[str]]] = {}
        for column, cells in shown:
            for at in cells[: 20 * MOST_LISTED].tolist() if column.kind != Kind.NAME else ():
                by_row.setdefault(int(column.rows[at]), {}).setdefault(column, []).append(self.value(column, at))
        parts = []
        for row, columns in by_row.items():
            facts = "、".join(
                say(
                    "fact",
                    column=self.link(column) if column.kind == Kind.LINK else self.column(column),
                    values=self._quoted(listed(values)),
                )
                for column, values in columns.items()
            )
            parts.append(say("of", owner=self.subject(row), rest=facts))
        return listed(parts)

    @staticmethod
    def _quoted(text: str) -> str:
        return say("quoted", words=text.removesuffix("。")) if _SENTENCE.search(text) else text

    @staticmethod
    def described(clauses: Sequence[Clause], noun: str = "") -> str:
        endings = [clause.ending(number == len(clauses)) for number, clause in enumerate(clauses, 1)]
        return "、".join(endings) + (noun or say("things")) if clauses else noun or say("all")
