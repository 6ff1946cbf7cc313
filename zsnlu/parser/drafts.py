"""Programs in the making, and the account of which words each has used."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from zsnlu.kb.rows import RowSet, overlap
from zsnlu.kb.schema.columns import Column, Table
from zsnlu.parser.alignment import Alignment
from zsnlu.parser.column_fit import ColumnFit
from zsnlu.parser.leftovers import lacked, unread
from zsnlu.parser.utterance import TokenSet, Utterance, token_set
from zsnlu.parser.weights import Part
from zsnlu.query.program import Program, Rows

_HOPE = 0.7
_WINDOW = 6  # tokens before an amount or a cue that may say which column it is about


class Effort(NamedTuple):
    runs: int = 14  # how many programs are run
    margin: float = 6.0  # what is further behind the best is given up
    steps: int = 2000  # how many times a draft may be extended


class OutOfSteps(Exception):
    """A search that was cut short may have missed the right program, so nothing comes of it."""


class Step(NamedTuple):
    """What adding something to a program does to its score."""

    parts: tuple[Part, ...] = ()
    tokens: TokenSet = 0  # it takes these
    readers: tuple[int, ...] = ()  # it may read any other word as these
    beside: tuple[tuple[int, Part], ...] = ()  # a further cost for a slot, should that stay unread

    def __add__(self, other: "Step") -> "Step":  # type: ignore[override]
        return Step(
            self.parts + other.parts,
            self.tokens | other.tokens,
            self.readers + other.readers,
            self.beside + other.beside,
        )


class Grounding(NamedTuple):
    """A condition that some words may mean."""

    node: Rows
    rows: RowSet
    scope: RowSet  # the tables that it is about
    start: int
    end: int
    sort: str
    step: Step


@dataclass(slots=True)
class Draft:
    node: Rows
    rows: RowSet
    table: Table | None
    groundings: tuple[Grounding, ...]
    step: Step
    read: list[float]  # for each slot, the best score that a reader gives it
    unread: list[float]
    own: float  # of the parts
    score: float
    history: str = ""  # what has been done since the conditions: ranking and hops
    program: Program | None = None
    promise: float | None = None
    effect: int | None = None
    readings: dict[int, int | None] | None = None


class Workspace:
    """All that is worked out for one question."""

    def __init__(self, utterance: Utterance, alignment: Alignment, effort: Effort) -> None:
        self.effort, self.margin, self.steps = effort, effort.margin, 0
        self.slots_left = cache(lambda used: [slot for slot, bit in enumerate(alignment.bits) if not used & bit])
        self.utterance, self.alignment, self.fit = utterance, alignment, ColumnFit(alignment)
        self.store, self.weights, self.flags = alignment.likeness.store, alignment.weights, alignment.weights.flags
        self.all_tokens = token_set(0, utterance.size)
        self.matched: TokenSet = 0  # tokens that some cell holds
        self.whole_names: TokenSet = 0  # tokens that spell all of a row's name
        self.names: list[Grounding] = []  # the likeliest that pick a row or very few
        self.named: TokenSet = 0  # the tokens of the first of those
        self._worths: dict[int, tuple[Step, float]] = {}  # holding one keeps its id its own
        self._effects: dict[Hashable, int] = {}
        self._hopes: dict[tuple[str, TokenSet], list[float]] = {}

    @property
    def named_rows(self) -> RowSet:
        return sum({name.rows for name in self.names if name.rows.bit_count() == 1})

    def scope_of(self, rows: RowSet) -> RowSet:
        return reduce(or_, (extent for extent in self.store.extents if overlap(extent, rows)), 0)

    @cached_property
    def unread(self) -> list[Part]:
        return [
            unread(self.alignment, slot, self.matched, self.whole_names) for slot in range(len(self.alignment.tokens))
        ]

    @cached_property
    def lacked(self) -> list[Part]:
        return [lacked(self.alignment, slot) for slot in range(len(self.alignment.tokens))]

    @cached_property
    def blank(self) -> Draft:
        scores = [part.score for part in self.unread]
        return Draft(Rows(), 0, None, (), Step(), [-np.inf] * len(scores), scores, 0.0, sum(scores))

    @cached_property
    def gains(self) -> np.ndarray:
        """For each slot and reader, how much better than unread."""
        return np.maximum(self.alignment.scores - np.array(self.blank.unread)[:, None], 0)

    def reader(self, of: Column | Table) -> tuple[int, ...]:
        if isinstance(of, Table):
            return (self.alignment.predicates + of.number,)
        return () if of.predicate is None else (of.predicate,)

    def window(self, start: int, end: int, after: int = 3) -> TokenSet:
        first = max(start - _WINDOW, self.utterance.preamble if self.utterance.preamble <= start else 0)
        return token_set(first, end + after)

    def use(self, role: str, column: Column, tokens: TokenSet, *flags: str) -> Step:
        return Step((self.fit.part(role, column, tokens), self.flags(*flags)), 0, self.reader(column))

    def likeliest(self, role: str, columns: Iterable[Column], tokens: TokenSet, count: int) -> list[Column]:
        """By their fit and by the words that they would read."""
        columns = [column for column in columns if column.predicate is not None]
        if len(columns) <= count:
            return columns
        if (scores := self._hopes.get((role, tokens))) is None:
            slots = [slot for slot, bit in enumerate(self.alignment.bits) if tokens & bit]
            gains = self.gains[slots, : self.alignment.predicates].sum(axis=0)
            scores = self._hopes[role, tokens] = (self.fit.scores(role, tokens) + gains).tolist()
        columns.sort(key=lambda column: -scores[column.predicate or 0])
        least = scores[columns[0].predicate or 0] - self.margin
        return [column for column in columns[:count] if scores[column.predicate or 0] >= least]

    def ground(self, node: Rows, scope: RowSet, span: Sequence[int], sort: str, step: Step) -> Grounding:
        return Grounding(node, self.store.run(node).rows, self.scope_of(scope), span[0], span[1], sort, step)

    def extended(self, draft: Draft, step: Step, node: Rows | None = None, rows: RowSet | None = None) -> Draft:
        self.steps += 1
        if self.steps > self.effort.steps:
            raise OutOfSteps
        read, unread, own, whole = draft.read, draft.unread, draft.own, draft.step + step
        for reader in step.readers:
            read = [a if a > b else b for a, b in zip(read, self.alignment.by_reader[reader], strict=True)]
        if step.beside:
            unread = list(unread)
            for slot, part in step.beside:
                unread[slot] += part.score
        for part in step.parts:
            own += part.score
        score = own
        for slot in self.slots_left(whole.tokens):
            score += read[slot] if read[slot] > unread[slot] else unread[slot]
        return Draft(
            node or draft.node, draft.rows if rows is None else rows, draft.table, draft.groundings,
            whole, read, unread, own, score, draft.history, draft.program,
        )  # fmt: skip

    @cached_property
    def _best_readings(self) -> list[float]:
        """An operator may yet take a cue or a number, at no cost."""
        utterance, best = self.utterance, self.alignment.scores.max(axis=1).tolist()
        cued = {n for cue in utterance.all_cues for n in range(cue.start, cue.end)}
        cued |= {n for span, *_ in utterance.amounts for n in range(*span)}
        return [max(score, 0) if n in cued else score for n, score in zip(self.alignment.tokens, best, strict=True)]

    def promise(self, draft: Draft) -> float:
        """Its score, with most of what later steps could gain from the words that it has left."""
        if draft.promise is None:
            best, read, unread, gain = self._best_readings, draft.read, draft.unread, 0.0
            for slot in self.slots_left(draft.step.tokens):
                if best[slot] > unread[slot]:
                    gain += best[slot] - (read[slot] if read[slot] > unread[slot] else unread[slot])
            draft.promise = draft.score + _HOPE * gain
        return draft.promise

    def effect(self, draft: Draft) -> int:
        """The same number for drafts that pick the same rows by the same words. A large set of rows is slow to hash."""
        if draft.effect is None:
            goes_on = bool(draft.groundings) and draft.groundings[0].sort == "context"
            key = draft.table, draft.rows, draft.step.tokens, frozenset(draft.step.readers), draft.history, goes_on
            draft.effect = self._effects.setdefault(key, len(self._effects))
        return draft.effect

    def worth(self, grounding: Grounding) -> float:
        if (found := self._worths.get(id(grounding.step))) is None:
            found = self._worths[id(grounding.step)] = (
                grounding.step,
                self.promise(self.extended(self.blank, grounding.step)),
            )
        return found[1]

    def readings(self, draft: Draft) -> dict[int, int | None]:
        """For each slot that no condition or cue took, its reader, or None if it is unread."""
        if draft.readings is None:
            by_reader, read, unread = self.alignment.by_reader, draft.read, draft.unread
            draft.readings = dict.fromkeys(self.slots_left(draft.step.tokens))
            for reader in reversed(draft.step.readers):
                for slot in draft.readings:
                    if by_reader[reader][slot] == read[slot] > unread[slot]:
                        draft.readings[slot] = reader
        return draft.readings

    def parts_of(self, draft: Draft) -> list[Part]:
        """Their scores add up to the draft's."""
        readings = self.readings(draft)
        words = [self.unread[slot] if by is None else self.alignment.read(slot, by) for slot, by in readings.items()]
        beside = [part for slot, part in draft.step.beside if readings.get(slot, 0) is None]
        return [*draft.step.parts, *words, *beside]
