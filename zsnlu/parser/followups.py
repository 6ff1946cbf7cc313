"""Propose ways for a question to go on from the last program: narrowing it, changing a part, or asking more."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from zsnlu.kb.index.words import Fit
from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Draft, Grounding, Step, Workspace
from zsnlu.parser.heads import Heads
from zsnlu.parser.selections import narrowed
from zsnlu.parser.weights import size_of
from zsnlu.query.operators import (
    Contains,
    Count,
    Difference,
    During,
    Each,
    Named,
    Nearest,
    OnDay,
    OpenAt,
    Rank,
    Referred,
    Referring,
    Reply,
    Select,
    Things,
    Times,
    Total,
    Values,
    Which,
)
from zsnlu.query.program import Program, Rows, walk

_SIGNALS = (
    "cue pointing",
    "cue among",
    "cue instead",
    "cue new_topic",
    "cue asking",
    "cue which",
    "ends",
    "subj",
    "obj",
    "pred",
)


def _unwrapped(rows: Rows) -> tuple[Rows, list[Rank | Nearest | Referred | Referring]]:
    """The conditions at the bottom, and the ranks and hops around them, innermost first."""
    wrappers: list[Rank | Nearest | Referred | Referring] = []
    while isinstance(rows, Rank | Nearest | Referred | Referring):
        wrappers.insert(0, rows)
        rows = rows.inner
    return rows, wrappers


def _conditions(rows: Rows) -> list[Rows]:
    return [inner for part in rows.parts for inner in _conditions(part)] if isinstance(rows, Select) else [rows]


def _topics(rows: Rows) -> set[Column | str]:
    """A new condition on one of these replaces the old."""
    return {*rows.columns, *("day" for part in walk(rows) if isinstance(part, OpenAt | OnDay | During))}


class FollowUps:
    def __init__(self, space: Workspace, heads: Heads, last: Program) -> None:
        self.space, self.heads, self.store = space, heads, space.store
        self.asked_back = isinstance(last, Which)
        self.last = last.pending if isinstance(last, Which) else last
        self.base, self.wrappers = _unwrapped(self.last.rows)
        self.table = getattr(self.last.rows, "table", None)
        self.what = "which" if self.asked_back else type(self.last).__name__

    def step(self, how: str, draft: Draft) -> Step:
        new = "new" if draft.groundings else "nothing"
        named = any(grounding.sort.startswith(("name", "lifted name")) for grounding in draft.groundings)
        signals = [f"{how}: {signal}" for signal in self.space.utterance.signals if signal.startswith(_SIGNALS)]
        return Step((self.space.flags(how, f"{how} with {new} {named}", f"{how} after {self.what} {new}", *signals),))

    def _with(self, draft: Draft, how: str, conditions: list[Rows]) -> Draft | None:
        """The draft, among the rows that meet some conditions of the last turn."""
        if conditions in ([], [Named(())]):  # the last name was not found
            return None
        node = conditions[0] if len(conditions) == 1 else Select(tuple(conditions))
        rows = self.store.run(node).rows
        scope = self.space.scope_of(rows or sum({column.holders for column in node.columns}))
        if draft.table and not scope & draft.table.rows:
            column = next(
                (c for c, targets in self.store.links.items() if targets & rows and c.holders & draft.table.rows), None
            )
            return self._with(draft, f"{how} joined", [Referring(column, node)]) if column else None
        sizes = Step((self.space.flags(f"{how} of {size_of(rows.bit_count())} {bool(draft.groundings)}"),))
        # A header that is said again, with no new value, is what is asked.
        readers = Step(readers=sum(map(self.space.reader, node.columns), ()) if draft.groundings else ())
        pointing = Step(
            tokens=sum({cue.tokens for cue in self.space.utterance.found("among")[:1]}) & ~draft.step.tokens
        )
        step = self.step(how, draft) + sizes + readers + (pointing if how == "narrow" else Step())
        found = narrowed(self.space, draft, Grounding(node, rows, scope, 0, 0, "context", step))
        if found:
            found.groundings = (found.groundings[-1], *draft.groundings)
        return found

    def _kept(self, draft: Draft) -> list[Rows]:
        """The last conditions, less those that the new ones replace."""
        kept, rows = list[Rows](), draft.rows
        for condition in reversed(_conditions(self.base)):
            narrower, shared = rows & self.store.run(condition).rows, _topics(condition) & _topics(draft.node)
            by_name = all(isinstance(topic, Column) and topic.predicate is None for topic in _topics(condition))
            if (narrower and (by_name or not shared)) or not (shared or by_name or rows.bit_count() == 1):
                kept, rows = [condition, *kept], narrower
        return kept

    def _corrected(self, draft: Draft) -> list[Rows]:
        """3号 after ルミナ1号: the new words change a part of the name, and the rest stays."""
        for old in _conditions(self.base) if draft.rows.bit_count() > 1 else ():
            if (
                isinstance(old, Contains)
                and old.column in draft.node.columns
                and not self.store.run(old).rows & draft.rows
            ):
                stems = (old.spelling[:size] for size in range(len(old.spelling) - 1, 1, -1))
                parts = (Contains(old.column, stem, Fit.WORD.value, old.heard, stem) for stem in stems)
                return list(islice((part for part in parts if self.store.run(part).rows & draft.rows), 1))
        return []

    def selections(self, drafts: list[Draft]) -> Iterator[Draft]:
        subject, mentioned = self.last.rows, self.last.mentioned()
        for draft in drafts:
            options = {"narrow": [subject] if self.wrappers else _conditions(subject)}
            options["found"] = [mentioned] if mentioned != subject else []
            kept = self._kept(draft)
            options["change"] = kept if kept != options["narrow"] else []
            options["correct"] = [] if options["change"] else self._corrected(draft)
            found = [self._with(draft, how, conditions) for how, conditions in options.items()]
            yield from filter(None, found)
            changed = found[-2] or draft
            if self.wrappers and draft.groundings:
                node = changed.node
                for wrapper in self.wrappers:
                    node = replace(wrapper, inner=node)
                if rows := self.store.run(node).rows:
                    again = self.space.extended(changed, self.step("same steps", draft), node, rows)
                    again.table, again.history = self.store.table_of(rows.bit_length() - 1), "again "
                    yield again

    def _goes_on(self, draft: Draft) -> bool:
        """Whether it names no table of its own: じゃあ北山は after 長谷の寺 is still about temples."""
        alignment = self.space.alignment
        return not alignment.naming_a_table and any(g.rows & self.table.rows for g in draft.groundings if self.table)

    def repeated(self, draft: Draft) -> Iterator[Draft]:
        """The last question, put to other rows or about another column."""
        last, space = self.last, self.space
        if isinstance(last, Each | Difference | Reply) or (
            draft.rows and last.columns and not last.columns[0].holders & space.scope_of(draft.rows)
        ):
            return
        if isinstance(last, Things | Count) and self.table not in (None, draft.table) and self._goes_on(draft):
            return
        before, now = (size_of(rows.bit_count()) for rows in (last.subject(self.store), draft.rows))
        sizes = f"repeat {type(last).__name__} from {before} to {now}"
        changed = any(grounding.sort != "context" for grounding in draft.groundings)
        step = self.step("repeat", draft) + Step((space.flags(sizes, f"repeat changed {changed} {draft.history}"),))
        again = replace(last, rows=draft.node)
        readers = Step(readers=sum(map(space.reader, last.columns), ()))
        by_name = all(grounding.sort.startswith("name") for grounding in draft.groundings) and not draft.history
        if isinstance(again, Values) and self.heads.are_namesakes(draft):
            yield self.heads.finish(draft, Which(draft.node, again), "repeat", step + readers)
        elif not (by_name and changed and isinstance(again, Things)):  # a name is no answer to a search
            yield self.heads.finish(draft, again, "repeat", step + readers)
        if isinstance(again, Values) and draft.rows.bit_count() > 1:
            yield self.heads.finish(draft, Which(draft.node, again), "repeat which", step + readers)
        if isinstance(again, Times | Total) and len(again.columns) == 1:
            free, measures = self.heads.free(draft), [c for c in self.heads.columns(draft) if c in space.store.measures]
            for column in space.likeliest("worked", measures, free, 2):
                other = (
                    replace(again, prices=(column,)) if isinstance(again, Times) else replace(again, added=(column,))
                )
                yield self.heads.finish(
                    draft, other, "repeat with another column", step + space.use("worked", column, free)
                )

    def pointed_at(self, drafts: list[Draft]) -> list[Draft]:
        """そこ is the thing in the last answer if that has what is asked, and only otherwise the last subject."""
        subject, found = self.last.subject(self.store), self.store.run(self.last.mentioned()).rows
        if subject == found or not self.space.utterance.found("pointing"):
            return drafts
        lookups = [(d, d.program.columns) for d in drafts if isinstance(d.program, Values)]
        held = {asked for d, asked in lookups if d.rows == found and all(column.holders & found for column in asked)}
        passed = {id(d) for d, asked in lookups if d.rows == subject and asked in held}
        return [draft for draft in drafts if id(draft) not in passed]

    def mark(self, draft: Draft) -> Draft:
        """What it says of a program that it ignores the last one, or is like it."""
        used = any(grounding.sort == "context" for grounding in draft.groundings) or "again" in draft.history
        program = draft.program.pending if isinstance(draft.program, Which) else draft.program
        alike = f"after {self.what} comes {type(draft.program).__name__} {used}"
        assert program
        sibling = isinstance(program, Values) and any(
            a.profile == b.profile for a in program.columns for b in self.last.columns
        )
        flags = self.space.flags(
            alike, f"like the last column {sibling} {used}", f"the same again {program == self.last}"
        )
        return self.space.extended(draft, Step((flags,)) + (Step() if used else self.step("fresh", draft)))
