"""Numbers worked out from cells, in the column's own unit."""

import math
from dataclasses import dataclass

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.query.program import Program, Result, Rows
from zsnlu.query.sparql import Writer, number, query, union
from zsnlu.query.voice import Voice, calendar_day, figure, say
from zsnlu.store.local import Cells, Store

_NO_AMOUNT = Result(reason="incomparable")
_DAYS_IN_A_YEAR = 365.2425


def _one(store: Store, column: Column, rows: RowSet) -> float | None:
    """The one amount that these rows agree on."""
    amounts = set(store.amounts(column, rows).tolist())
    return amounts.pop() if len(amounts) == 1 else None


def _in_own_unit(column: Column, value: float) -> Result:
    return Result(number=value / column.profile.size, unit=column.profile.unit)


def _said(result: Result) -> str:
    return figure(result.number or 0) + result.unit


@dataclass(frozen=True)
class _Worked(Program):
    """Worked out from a few cells, which the sentence shows."""

    def formula(self, writer: Writer, amounts: list[str]) -> str:
        raise NotImplementedError

    def what(self, voice: Voice) -> str:
        raise NotImplementedError

    def sparql(self, writer: Writer) -> str:
        patterns, amounts = [], []
        for column, cells in self.shown(writer.store, self.subject(writer.store)):
            thing, row = writer.variable("thing"), int(column.rows[cells[0]])
            amounts.append(writer.variable("amount"))
            patterns.append(f"{{ {writer.bind(thing, [row])} }} {writer.amount(thing, column, amounts[-1], 1 << row)}")
        return query(f"SELECT DISTINCT ({self.formula(writer, amounts)} AS ?answer)", *patterns)

    def say(self, voice: Voice, result: Result) -> str:
        facts = voice.facts(self.shown(voice.store, self.subject(voice.store)))
        return say("worked", facts=facts, what=self.what(voice), value=_said(result))


@dataclass(frozen=True)
class Total(Program):
    """The sum over the rows, of one column or several, or of a column times another."""

    added: tuple[Column, ...]
    times: Column | None = None
    mean: bool = False

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.added, self.times) if self.times else self.added

    def answer(self, store: Store, rows: RowSet) -> Result:
        amounts = [store.amounts(column, rows) for column in self.added]
        if self.times:
            column, cells = self.added[0], store.cells(self.added[0], rows & self.times.holders)
            factors = store.by_row(self.times, store.ends(self.times)[0])[column.rows[cells]] / self.times.profile.size
            amounts = [store.ends(column)[0][cells] * factors]
        total, size = sum(part.sum() for part in amounts), sum(map(len, amounts))
        if not size or math.isnan(total):
            return _NO_AMOUNT
        return _in_own_unit(self.added[0], total / size if self.mean else total)

    def sparql(self, writer: Writer) -> str:
        rows = self.subject(writer.store)
        things = f"{{ SELECT DISTINCT ?thing WHERE {{ {writer.rows(self.rows, '?thing')} }} }}"

        def bound(column: Column, variable: str) -> str:
            return writer.once(f"?thing {variable}", writer.amount("?thing", column, variable, rows))

        amounts = union([bound(column, "?amount") for column in self.added])
        factor = bound(self.times, "?factor") if self.times else ""
        total = f"{'AVG' if self.mean else 'SUM'}(?amount{' * ?factor' if factor else ''})"
        return query(f"SELECT ({total} AS ?answer)", things, amounts, factor)

    def say(self, voice: Voice, result: Result) -> str:
        columns = ("×" if self.times else say("and")).join(map(voice.column, self.columns))
        what = say("of", owner=self.rows.noun(voice), rest=say("mean" if self.mean else "total", column=columns))
        return say("equals", what=what, value=_said(result))


@dataclass(frozen=True)
class Times(_Worked):
    """Price times quantity, perhaps of several prices: 大人2人と子ども1人."""

    prices: tuple[Column, ...]
    quantities: tuple[float, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.prices

    def answer(self, store: Store, rows: RowSet) -> Result:
        prices = [_one(store, column, rows) for column in self.prices]
        if None in prices:
            return _NO_AMOUNT
        return _in_own_unit(self.prices[0], sum((a or 0) * b for a, b in zip(prices, self.quantities, strict=True)))

    def formula(self, writer: Writer, amounts: list[str]) -> str:
        return " + ".join(f"{a} * {number(b)}" for a, b in zip(amounts, self.quantities, strict=True))

    def what(self, voice: Voice) -> str:
        return say("times", quantities=say("and").join(map(figure, self.quantities)))


@dataclass(frozen=True)
class Packs(_Worked):
    """How many packs hold a quantity, when the column says how much one holds."""

    column: Column
    quantity: float

    def answer(self, store: Store, rows: RowSet) -> Result:
        size = _one(store, self.column, rows)
        return Result(number=math.ceil(self.quantity / size)) if size and size > 0 else _NO_AMOUNT

    def formula(self, writer: Writer, amounts: list[str]) -> str:
        return f"CEIL({number(self.quantity / self.column.profile.size)} / {amounts[0]})"

    def what(self, voice: Voice) -> str:
        return say("packs", quantity=voice.amount(self.column, self.quantity))


@dataclass(frozen=True)
class Difference(_Worked):
    """Between two columns of the same rows, or one column of two sets of rows. With `scale`, their ratio times that."""

    column: Column
    other_rows: Rows
    other: Column
    scale: float = 0.0
    in_years: bool = False  # if they are dates

    def answer(self, store: Store, rows: RowSet) -> Result:
        one, other = _one(store, self.column, rows), _one(store, self.other, store.run(self.other_rows).rows)
        if one is None or other is None or (self.scale and not other):
            return _NO_AMOUNT
        if self.scale:
            return Result(number=self.scale * one / other, unit=say("percent" if self.scale == 100 else "fold"))
        if self._yearly:
            return Result(number=(abs(one - other) + 2) // _DAYS_IN_A_YEAR, unit=say("years"))
        if unit := {"date": say("days"), "clock": say("minutes")}.get(self.column.profile.dimension):
            return Result(number=abs(one - other), unit=unit)
        return _in_own_unit(self.column, abs(one - other))

    @property
    def _yearly(self) -> bool:
        return self.in_years and self.column.profile.dimension == "date"

    def shown(self, store: Store, rows: RowSet) -> list[Cells]:
        others = store.cells(self.other, store.run(self.other_rows).rows)
        return [Cells(self.column, store.cells(self.column, rows)), Cells(self.other, others)]

    def formula(self, writer: Writer, amounts: list[str]) -> str:
        other = f"({amounts[1]} * {number(self.other.profile.size / self.column.profile.size)})"
        gap = f"ABS({amounts[0]} - {other})"
        gap = f"FLOOR(({gap} + 2) / {_DAYS_IN_A_YEAR})" if self._yearly else gap
        return f"{number(self.scale)} * {amounts[0]} / {other}" if self.scale else gap

    def what(self, voice: Voice) -> str:
        return say("ratio" if self.scale else "difference")


@dataclass(frozen=True)
class Elapsed(_Worked):
    """The days or whole years between a date and today."""

    column: Column
    today: int
    in_years: bool = False

    def answer(self, store: Store, rows: RowSet) -> Result:
        cells = store.cells(self.column, rows)
        if (day := _one(store, self.column, rows)) is None or (
            not self.in_years and self.column.high[cells[0]] - day > 1
        ):
            return _NO_AMOUNT
        days = abs(math.floor(day) - self.today)
        return (
            Result(number=days // _DAYS_IN_A_YEAR, unit=say("years"))
            if self.in_years
            else Result(number=days, unit=say("days"))
        )

    def formula(self, writer: Writer, amounts: list[str]) -> str:
        days = f"ABS(FLOOR({amounts[0]}) - {self.today})"
        return f"FLOOR({days} / {_DAYS_IN_A_YEAR})" if self.in_years else days

    def what(self, voice: Voice) -> str:
        day = _one(voice.store, self.column, self.subject(voice.store)) or 0
        return say("until" if day >= self.today else "since", today=calendar_day(self.today))
