"""Propose counts, sums and the other numbers that are worked out from rows."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, permutations, product

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Draft, Step
from zsnlu.parser.groundings.amounts import TIMES, in_base_unit
from zsnlu.parser.heads import Heads
from zsnlu.parser.ranks import bare_degrees, degrees
from zsnlu.parser.utterance import Cue, token_set
from zsnlu.parser.weights import size_of
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Count, Difference, Either, Elapsed, Most, Packs, Select, Times, Total
from zsnlu.query.program import Rows
from zsnlu.text.operators import phrase

_GROUPING = (Kind.CATEGORY, Kind.LINK, Kind.TEXT, Kind.CODE, Kind.DATE, Kind.DAYS, Kind.NAME)
_SCALES = {"difference": 0.0, "ratio": 1.0, "share": 100.0}


class Calculations:
    def __init__(self, heads: Heads, draft: Draft) -> None:
        self.heads, self.space, self.utterance, self.draft = heads, heads.space, heads.utterance, draft
        self.rows, self.free, self.count = draft.node, heads.free(draft), draft.rows.bit_count()
        self.columns = heads.columns(draft)

    @cached_property
    def amounts(self) -> list[Column]:
        return [column for column in self.columns if column.kind == Kind.AMOUNT and column.holders & self.draft.rows]

    @property
    def dated(self) -> list[Column]:
        return [column for column in self.columns if column.kind in (Kind.DATE, Kind.CLOCK)]

    @property
    def _repeated_names(self) -> Column | None:
        """The name column, if some of these rows share a name."""
        name = self.draft.table and self.draft.table.name
        return name if name and 0 < self.space.store.distinct(name, self.draft.rows) < self.count else None

    def _cues(self, *names: str) -> list[Cue]:
        found = self.utterance.found(*names)
        return found and [cue for cue in found if not cue.tokens & ~self.free][-2:]

    def _cued(self, cue: Cue, head: str) -> Step:
        return Step((self.space.flags(f"{head} by {cue.text}"),), cue.tokens)

    def _likeliest(self, columns: list[Column], count: int) -> list[Column]:
        return self.space.likeliest("worked", columns, self.free, count)

    def _use(self, column: Column, head: str) -> Step:
        return self.space.use("worked", column, self.free, f"{head} {shape_of(column)}")

    def _counter(self, cue: Cue) -> Step:
        """何本 counts rows only where no column is in 本."""
        rivals = any(column.profile.unit == cue.text[-1] or cue.text[-1] in column.label for column in self.amounts)
        in_a_header = self.space.alignment.in_a_header(self.space.alignment.slots_in(cue.start, cue.end))
        return Step(
            (
                self.space.flags(
                    f"counted by a column too {rivals} {size_of(self.count)}", f"count in a header {in_a_header}"
                ),
            )
        )

    def counts(self) -> Iterator[Draft]:
        for cue in self._cues("count"):
            yield self.heads.finish(
                self.draft, Count(self.rows), "count", self._cued(cue, "count") + self._counter(cue)
            )
            grouping = [column for column in self.columns if column.kind in _GROUPING]
            if self._repeated_names:
                step = self._cued(cue, "distinct") + Step((self.space.flags("distinct names"),))
                yield self.heads.finish(self.draft, Count(self.rows, self._repeated_names), "distinct names", step)
            for column in self._likeliest(grouping, 2) if self.count > 1 else ():
                step = self._cued(cue, "distinct") + self._use(column, "distinct")
                yield self.heads.finish(self.draft, Count(self.rows, column), "distinct", step)

    def totals(self) -> Iterator[Draft]:
        for cue in self._cues("total", "mean") or self._cues("count", "asking")[:1] * (self.count > 1):
            head, likely = "mean" if cue.name == "mean" else "total", self._likeliest(self.amounts, 3)
            cued = self._cued(cue, head) if cue.name == head else Step((self.space.flags("total unsaid"),))
            for column in likely if self.count > 1 else ():
                yield self.heads.finish(
                    self.draft, Total(self.rows, (column,), mean=head == "mean"), head, cued + self._use(column, head)
                )
            for pair in combinations(likely, 2) if cue.name == "total" else ():
                step, dimensions = (
                    cued + self._use(pair[0], "added") + self._use(pair[1], "added"),
                    {c.profile.dimension for c in pair},
                )
                if len(dimensions) == 1:
                    yield self.heads.finish(self.draft, Total(self.rows, pair), "added", step)
                elif "yen" in dimensions:
                    price, quantity = sorted(pair, key=lambda column: column.profile.dimension != "yen")
                    yield self.heads.finish(self.draft, Total(self.rows, (price,), quantity), "worth", step)

    def products(self) -> Iterator[Draft]:
        space, options = self.space, []
        for (start, end), _, amount in self.utterance.amounts if 0 < self.count <= 3 else ():
            tokens = token_set(start, end)
            if tokens & ~self.free or amount.dimension in TIMES[:2] or amount.number <= 0:
                continue
            counter, after = amount.dimension or "bare", self.utterance.following(end)[0]
            quantity = Step(
                (space.flags(f"quantity {counter}", f"quantity before {after}", f"quantity one {amount.number == 1}"),),
                tokens,
            )
            for column in self._likeliest(self.amounts, 3):
                yield self.heads.finish(
                    self.draft,
                    Times(self.rows, (column,), (amount.number,)),
                    "times",
                    quantity + self._use(column, "times"),
                )
                if column.profile.dimension != "yen" and (held := in_base_unit(amount, column)):
                    yield self.heads.finish(
                        self.draft, Packs(self.rows, column, held[0]), "packs", quantity + self._use(column, "packs")
                    )
            before = token_set(start - 2, start) & self.free
            options.append(
                [
                    (c, amount.number, quantity + space.use("listed", c, before))
                    for c in space.likeliest("listed", self.amounts, before, 1)
                ]
            )
            options[-1] += [(None, amount.number, quantity)]  # type: ignore[list-item]
        for one, other in (pair for two in combinations(options[-3:], 2) for pair in product(*two)):
            if one[0] and other[0] and one[0] is not other[0]:
                yield self.heads.finish(
                    self.draft, Times(self.rows, (one[0], other[0]), (one[1], other[1])), "two times", one[2] + other[2]
                )
            elif not one[0] and not other[0]:  # 3人で2泊
                for column in self._likeliest(self.amounts, 2):
                    step = one[2] + other[2] + self._use(column, "times")
                    yield self.heads.finish(
                        self.draft, Times(self.rows, (column,), (one[1] * other[1],)), "times twice", step
                    )

    def _pairs(self) -> Iterator[tuple[Rows, Rows, Step]]:
        """Two sets of rows that differ in one condition: AとB, or A and a B that is named later."""
        parts, table = self.rows.parts if isinstance(self.rows, Select) else (), self.draft.table

        def swapped(old: Rows, new: Rows) -> Rows:
            return Select(tuple(new if part is old else part for part in parts), table)

        for either in (part for part in parts if isinstance(part, Either) and len(part.parts) == 2):
            yield swapped(either, either.parts[0]), swapped(either, either.parts[1]), Step()
        for own, other in product(self.draft.groundings, self.heads.groundings) if parts else ():
            alike = (
                own.node.columns == other.node.columns and not own.rows & other.rows & self.draft.rows and other.rows
            )
            if alike and other.start >= own.end and not other.step.tokens & ~self.free:
                flags = self.space.flags(f"against before {self.utterance.following(other.end)[0]}")
                yield self.rows, swapped(own.node, other.node), other.step + Step((flags,))

    def _contrasts(self) -> Iterator[tuple[str, Step]]:
        yield from ((cue.name, self._cued(cue, cue.name)) for cue in self._cues(*_SCALES))
        for cue in self._cues("than") if self.utterance.found("asking", "count") else ():
            words = sum({token_set(word.start, word.end) for word in degrees(self.space)[-1:]})
            words = (words | sum({count.tokens for count in self._cues("count")})) & self.free
            yield "difference", self._cued(cue, "difference") + Step(tokens=words)

    def differences(self) -> Iterator[Draft]:
        for name, cued in self._contrasts() if self.count else ():
            scale, years = _SCALES[name], bool(phrase("in_years").search(self.utterance.normal))
            likely = self._likeliest(self.amounts + self.dated * (not scale), 4)
            for (one, other, step), column in product(list(self._pairs())[:3], likely[:3]):
                program = Difference(one, column, other, column, scale, years)
                yield self.heads.finish(
                    self.draft, program, f"{name} of rows", cued + step + self._use(column, "difference")
                )
            beside = [
                c for c in self.amounts for first in likely[:1] if abs(c.number - first.number) == 1 and c not in likely
            ]
            for column, second in (
                (permutations if scale else combinations)(likely + beside, 2) if self.count <= 8 else ()
            ):
                if len({column.profile.dimension, second.profile.dimension} - {""}) < 2:
                    program = Difference(self.rows, column, self.rows, second, scale, years)
                    below_one = (self.space.store.run(program).number or 0) < scale
                    step = cued + self._use(column, "difference") + self._use(second, "difference")
                    neighbours = abs(column.number - second.number) == 1
                    alike = f"difference of like columns {column.profile == second.profile} {neighbours}"
                    step += Step((self.space.flags(f"{name} below one {below_one}", alike),))
                    yield self.heads.finish(self.draft, program, f"{name} of columns", step)

    def elapsed(self) -> Iterator[Draft]:
        for cue in self._cues("elapsed", "elapsed_years") if 0 < self.count <= 3 else ():
            for column in self._likeliest(self.dated, 2):
                program = Elapsed(self.rows, column, self.utterance.now.toordinal(), cue.name == "elapsed_years")
                yield self.heads.finish(
                    self.draft, program, cue.name, self._cued(cue, cue.name) + self._use(column, "elapsed")
                )

    def groups(self) -> Iterator[Draft]:
        for word in (
            (degrees(self.space) or bare_degrees(self.space))[-1:] if self.count > 2 and not self.draft.history else ()
        ):
            tokens = token_set(word.start, word.end) | sum({cue.tokens for cue in self._cues("superlative")})
            cued = Step((self.space.flags(f"most {word.name}"),), tokens)
            grouping = [column for column in self.columns if column.kind in _GROUPING]
            for column in self.space.likeliest("grouped", grouping, self.free, 2):
                step = cued + self.space.use("grouped", column, self.free)
                yield self.heads.finish(self.draft, Most(self.rows, column, word.degree.sign), "most", step)
                for by in self._likeliest(self.amounts, 2):
                    yield self.heads.finish(
                        self.draft,
                        Most(self.rows, column, word.degree.sign, by),
                        "most by",
                        step + self._use(by, "most by"),
                    )

    def all(self) -> Iterator[Draft]:
        for propose in (self.counts, self.totals, self.products, self.differences, self.elapsed, self.groups):
            yield from propose()
