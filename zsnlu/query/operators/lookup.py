"""Ask for the rows themselves, or for what they hold."""

from dataclasses import dataclass

from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.schema.lists import items
from zsnlu.query.operators.hops import Referred
from zsnlu.query.operators.ranking import Rank
from zsnlu.query.program import Program, Result, Rows
from zsnlu.query.sparql import Writer, query, union
from zsnlu.query.voice import MOST_LISTED, Voice, brief, listed, say
from zsnlu.store.local import Cells, Store


@dataclass(frozen=True)
class Things(Program):
    def answer(self, store: Store, rows: RowSet) -> Result:
        return Result(rows=rows)

    def sparql(self, writer: Writer) -> str:
        return query("SELECT DISTINCT ?answer", writer.rows(self.rows, "?answer"))

    def say(self, voice: Voice, result: Result) -> str:
        names = voice.ranked(self.rows.column, result.rows, self.rows.sign) if isinstance(self.rows, Rank) else None
        noun = self.rows.described(voice)
        return say("things_found", things=noun, names=names or voice.names(result.rows, result.total))


@dataclass(frozen=True)
class Values(Program):
    asked: tuple[Column, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.asked

    def answer(self, store: Store, rows: RowSet) -> Result:
        terms = [term for column, cells in self.shown(store, rows) for term in column.terms[cells].tolist()]
        return Result(terms=tuple(dict.fromkeys(terms))) if terms else Result(reason="no_fact")

    def mentioned(self) -> Rows:
        leads_on = len(self.asked) == 1 and (self.asked[0].targets >= 0).any()
        return Referred(self.asked[0], self.rows) if leads_on else self.rows

    def sparql(self, writer: Writer) -> str:
        columns = [column for column, _ in self.shown(writer.store, self.subject(writer.store))]
        values = union([writer.cell("?thing", column, "?answer") for column in columns])
        return query("SELECT DISTINCT ?answer", f"{{ {writer.rows(self.rows, '?thing')} }}", f"{{ {values} }}")

    def say(self, voice: Voice, result: Result) -> str:
        rows = self.subject(voice.store)
        shown = self.shown(voice.store, rows)
        if rows.bit_count() > MOST_LISTED or rows.bit_count() > 2 * len(result.terms) > 0:
            values = [voice.value(column, at) for column, cells in shown for at in cells[:1000].tolist()]
            columns = say("and").join(map(voice.column, self.columns))
            return say("values", things=self.rows.noun(voice), column=columns, values=listed(values, len(result.terms)))
        missing = [
            voice.column(column)
            if rows.bit_count() == 1
            else say("of", owner=voice.subject(row), rest=voice.column(column))
            for column in self.columns
            for row in members(rows & ~column.holders)
        ]
        sentence = say("partly" if missing else "facts", facts=voice.facts(shown), missing=listed(missing))
        # How the subject was found, unless by its name.
        noun, names = self.rows.noun(voice), voice.names(rows)
        found_by_name = all(column.kind in (Kind.NAME, Kind.CODE) for column in self.rows.columns)
        keyed = rows.bit_count() == 1 and voice.keys(rows.bit_length() - 1)
        plain = (found_by_name and not isinstance(self.rows, Referred)) or keyed or names in noun
        return sentence if plain else say("things_found", things=noun, names=names) + sentence


@dataclass(frozen=True)
class About(Values):
    """All that describes one thing."""

    asked: tuple[Column, ...] = ()

    def shown(self, store: Store, rows: RowSet) -> list[Cells]:
        return [
            Cells(column, store.cells(column, rows))
            for column in self.asked or store.describing
            if column.holders & rows
        ]


@dataclass(frozen=True)
class Items(Values):
    """The distinct items of a column of lists."""

    def answer(self, store: Store, rows: RowSet) -> Result:
        found = super().answer(store, rows)
        texts = dict.fromkeys(item for term in found.terms for item in items(store.graph.label(term)))
        return Result(texts=tuple(texts)) if texts else Result(reason="no_fact")

    def say(self, voice: Voice, result: Result) -> str:
        column, values = voice.column(self.asked[0]), listed(map(brief, result.texts))
        return say("values", things=self.rows.noun(voice), column=column, values=values)


@dataclass(frozen=True)
class Reply(Values):
    """The answer cell of an FAQ, with the stored question that it answers."""

    question: Column

    def say(self, voice: Voice, result: Result) -> str:
        question = voice.store.texts(self.question, self.subject(voice.store).bit_length() - 1)
        return say("reply", question=brief("".join(question)), answer=voice.graph.label(result.terms[0]))


@dataclass(frozen=True)
class Each(Program):
    """A different fact of each of two things: 寿寺の住所と竹林寺の入場料."""

    first: Values
    second: Values

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.first.columns + self.second.columns

    def answer(self, store: Store, rows: RowSet) -> Result:
        one, other = store.run(self.first), store.run(self.second)
        return next((r for r in (one, other) if r.reason), Result(terms=tuple(dict.fromkeys(one.terms + other.terms))))

    def shown(self, store: Store, rows: RowSet) -> list[Cells]:
        return [cells for part in (self.first, self.second) for cells in part.shown(store, part.subject(store))]

    def sparql(self, writer: Writer) -> str:
        return query("SELECT DISTINCT ?answer", union([part.sparql(writer) for part in (self.first, self.second)]))

    def say(self, voice: Voice, result: Result) -> str:
        return say("facts", facts=voice.facts(self.shown(voice.store, 0)))


@dataclass(frozen=True)
class Which(Program):
    """Ask back which of several things is meant, before putting `pending` to it."""

    pending: Program

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.pending.columns

    def answer(self, store: Store, rows: RowSet) -> Result:
        return Result(reason="which_entity" if getattr(self.rows, "parts", True) else "which_subject")
