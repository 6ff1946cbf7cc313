"""Propose what is asked of some rows: the rows, their facts, or whether something holds of them."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations, pairwise, product

from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Draft, Grounding, Step, Workspace
from zsnlu.parser.utterance import TokenSet, token_set
from zsnlu.parser.weights import Part, size_of
from zsnlu.query.operators import About, Each, Either, Has, Items, Lacking, Select, Things, Values, Which
from zsnlu.query.program import Program
from zsnlu.store.local import Store
from zsnlu.text.operators import phrase

_ASKED, _SPLITS, _FEW_ROWS = 4, 4, 30
_TELLING, _CLEAR = 0.5, 1.2  # what a word gains from a column
_NOTHING = Step()


def _agree(store: Store, column: Column, rows: RowSet) -> bool:
    few = column.kind != Kind.LIST and rows.bit_count() <= _FEW_ROWS and not rows & ~column.holders
    return few and store.distinct(column, rows) == 1


class Heads:
    def __init__(self, space: Workspace, groundings: list[Grounding]) -> None:
        self.space, self.utterance, self.groundings = space, space.utterance, groundings
        self.by_signals = cache(self._by_signals)
        self._last: tuple[Draft | None, dict[str, Step]] = None, {}  # a draft gets all its heads in a row

    def _by_signals(self, head: str) -> Part:
        features = {f"{head}: {signal}": 1.0 for signal in self.utterance.signals}
        types = self.utterance.reading.sense.types
        for name, number in self.space.store.index.type_number.items():
            if types[number] > 0.1:
                features[f"{head}: type {name}"] = float(types[number])
        return self.space.weights.part(features)

    def _after(self, draft: Draft, head: str) -> Step:
        last, size = draft.groundings[-1] if draft.groundings else None, size_of(draft.rows.bit_count())
        by_name = any(grounding.sort.startswith("name") for grounding in draft.groundings)
        flags = [head, f"{head} of {size} {by_name}", f"{head} after {last and last.sort} {draft.history}"]
        if last and not draft.history:
            after = max(grounding.end for grounding in draft.groundings)
            flags += [f"{head} then {words}" for words in self.utterance.following(after)]
        return Step((self.space.flags(*flags), self.by_signals(head)))

    def finish(self, draft: Draft, program: Program, head: str, step: Step = _NOTHING) -> Draft:
        if self._last[0] is not draft:
            self._last = draft, {}
        if head not in (steps := self._last[1]):
            steps[head] = self._after(draft, head)
        found = self.space.extended(draft, step + steps[head])
        found.program = program
        return found

    def free(self, draft: Draft) -> TokenSet:
        return self.space.all_tokens & ~draft.step.tokens

    def columns(self, draft: Draft) -> list[Column]:
        """A sheet's, filled or not; in a graph, those that these rows have or that their class has."""
        store, table = self.space.store, draft.table
        if table and (table.classes or store.graph.sheets):
            return table.columns
        return store.columns_of(draft.rows) if draft.rows else store.schema.columns

    def _asked(self, draft: Draft, role: str, column: Column, tokens: TokenSet) -> Step:
        tested = column in draft.node.columns and any(grounding.sort != "context" for grounding in draft.groundings)
        return self.space.use(
            role, column, tokens, f"asked also tested {tested} {draft.history} {bool(column.holders & draft.rows)}"
        )

    def are_namesakes(self, draft: Draft) -> bool:
        """Whether the rows were picked by the one name that they share. Listing them would say nothing."""
        store, by_name = self.space.store, [grounding.sort for grounding in draft.groundings] == ["name"]
        rows = members(draft.rows) if by_name and not draft.history and draft.rows.bit_count() <= _FEW_ROWS else []
        return len(rows) > 1 and len({store.graph.label(store.thing(row)) for row in rows}) == 1

    def lookups(self, draft: Draft) -> Iterator[Draft]:
        if self.are_namesakes(draft):
            yield self.finish(draft, Which(draft.node, About(draft.node)), "which about")
        else:
            yield self.finish(draft, Things(draft.node), "things")
        free, count = self.free(draft), draft.rows.bit_count()
        if count == 1 and any(column.holders & draft.rows for column in self.space.store.describing):
            yield self.finish(
                draft, About(draft.node), "about", Step(tokens=sum(c.tokens for c in self.utterance.found("about")[:1]))
            )
        for column in self.space.likeliest("asked", self.columns(draft), free, _ASKED if count else 1):
            if count == 1 and any(grounding.node == Has(column) for grounding in draft.groundings):
                continue
            step, values = self._asked(draft, "asked", column, free), Values(draft.node, (column,))
            yield self.finish(draft, values, "values", step)
            if count > 1:
                if _agree(self.space.store, column, draft.rows):  # there is nothing to ask back
                    continue
                yield self.finish(draft, Which(draft.node, values), "which", step)
                if column.kind == Kind.LIST:
                    yield self.finish(draft, Items(draft.node, (column,)), "items", step)

    def lacking(self, draft: Draft) -> Iterator[Draft]:
        """The words that are left ask for something, and no column is it."""
        space, alignment, free = self.space, self.space.alignment, self.free(draft)
        slots = [slot for slot, bit in enumerate(alignment.bits) if free & bit and bit >> self.utterance.preamble]
        unknown = [slot for slot in slots if slot not in alignment.naming_a_table and alignment.sorts[slot] != "filler"]
        if unknown and draft.rows:
            taken = sum(alignment.bits[slot] for slot in unknown) & ~space.matched
            parts = tuple(space.lacked[slot] for slot in slots if taken & alignment.bits[slot])
            yield self.finish(draft, Lacking(draft.node), "lacking", Step(parts, taken))

    def offered(self, draft: Draft) -> Iterator[Draft]:
        """山城か平城か: the values on offer say which column is asked."""
        for options in (g for g in self.groundings if isinstance(g.node, Either) and draft.rows.bit_count() == 1):
            if len(asked := options.node.columns) == 1 and not options.step.tokens & draft.step.tokens:
                flags = self.space.flags(f"offered {asked[0].kind} {bool(options.rows & draft.rows)}")
                yield self.finish(draft, Values(draft.node, asked), "offered", options.step + Step((flags,)))

    def _splits(self, free: TokenSet) -> list[int]:
        """Where one thing that is asked may end, and another start."""
        space, utterance, tokens = self.space, self.utterance, self.space.alignment.tokens
        slots, found = [slot for slot, bit in enumerate(space.alignment.bits) if free & self._telling & bit], []
        for one, other in pairwise(slots):
            gap = utterance.between(tokens[one] + 1, tokens[other])
            if " " in gap or phrase("between_facts").search(gap) or (not gap and self._of_two_columns(one, other)):
                found.append(tokens[other])
        return found[-_SPLITS:]

    @cached_property
    def _telling(self) -> TokenSet:
        """The words that may ask for a column."""
        alignment, gains = self.space.alignment, self.space.gains[:, : self.space.alignment.predicates].max(axis=1)
        asked = (
            sort == "noun" and bit >> self.utterance.preamble
            for sort, bit in zip(alignment.sorts, alignment.bits, strict=True)
        )
        return sum(bit for bit, gain, noun in zip(alignment.bits, gains, asked, strict=True) if noun or gain > _TELLING)

    def _joint(self, cut: int, free: TokenSet) -> str:
        nouns = [n for n in self.space.alignment.tokens if n < cut and free >> n & 1]
        gap = self.utterance.between(nouns[-1] + 1, cut)
        return " " if gap.isspace() else "".join(phrase("between_facts").findall(gap)[:2])

    def _of_two_columns(self, one: int, other: int) -> bool:
        gains = self.space.gains[[one, other], : self.space.alignment.predicates]
        return bool(gains.max(axis=1).min() > _CLEAR > gains.min(axis=0).max())

    def several(self, draft: Draft) -> Iterator[Draft]:
        space, free, columns = self.space, self.free(draft), self.columns(draft)
        splits = self._splits(free)
        for cuts in (cuts for count in (1, 2, 3) for cuts in combinations(splits, count)):
            parts = [free & token_set(a, b) for a, b in zip((0, *cuts), (*cuts, self.utterance.size), strict=True)]
            flags = [f"listed by {self._joint(cut, free)}" for cut in cuts]
            for asked in product(
                *(space.likeliest("listed", columns, part, 2 if len(cuts) == 1 else 1) for part in parts)
            ):
                if len(set(asked)) == len(asked):
                    steps = (self._asked(draft, "listed", *pair) for pair in zip(asked, parts, strict=True))
                    yield self.finish(
                        draft, Values(draft.node, asked), "several", sum(steps, Step((space.flags(*flags),)))
                    )
        for period in draft.table.periods if draft.table else ():
            step = self._asked(draft, "period", period[0], free) + self._asked(draft, "period", period[1], free)
            yield self.finish(draft, Values(draft.node, period), "period", step)
        yield from self._each(draft)

    def _each(self, draft: Draft) -> Iterator[Draft]:
        either = draft.groundings[0] if len(draft.groundings) == 1 and not draft.history else None
        if either and isinstance(either.node, Either) and len(either.node.parts) == 2 and draft.rows.bit_count() == 2:
            free = self.free(draft)
            parts = free & token_set(either.start, either.end), free & token_set(either.end, self.utterance.size)
            asked = [self.space.likeliest("listed", self.columns(draft), part, 1) for part in parts]
            if (
                all(asked)
                and asked[0] != asked[1]
                and any(self.space.alignment.slots_in(n, n + 1) for n in range(either.end) if parts[0] >> n & 1)
            ):
                facts = (
                    Values(Select((rows,), draft.table), tuple(own))
                    for rows, own in zip(either.node.parts, asked, strict=True)
                )
                step = self._asked(draft, "listed", asked[0][0], parts[0]) + self._asked(
                    draft, "listed", asked[1][0], parts[1]
                )
                yield self.finish(draft, Each(draft.node, *facts), "each", step)
