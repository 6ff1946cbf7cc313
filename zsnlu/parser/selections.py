"""Enumerate the rows that a question may be about: a beam over its conditions, then ranks and hops."""

import math
from collections.abc import Hashable, Iterable, Iterator

from zsnlu.kb.rows import overlap
from zsnlu.kb.schema.columns import Kind, Table
from zsnlu.parser.drafts import Draft, Grounding, Step, Workspace
from zsnlu.parser.groundings.joins import hop_step, may_hop
from zsnlu.parser.weights import size_of
from zsnlu.query.operators import Has, Referred, Referring, Select
from zsnlu.query.program import walk

BEAM, _EMPTY, _TABLES, _HOPS = 11, 3, 6, 3


def likeliest(space: Workspace, drafts: Iterable[Draft], count: int) -> list[Draft]:
    """Those with no rows do not crowd out the others, and each table and each kind of step keeps its best two."""
    distinct: dict[int, Draft] = {}
    for draft in sorted(drafts, key=space.promise, reverse=True):
        distinct.setdefault(space.effect(draft), draft)
    least = next((space.promise(draft) - space.margin for draft in distinct.values() if draft.rows), -math.inf)
    kept, with_rows, without, of_kind = [], 0, 0, dict[Hashable, int]()
    for draft in distinct.values():
        if space.promise(draft) < least:
            break
        if draft.rows:
            kind, with_rows = (draft.table, draft.history), with_rows + 1
            of_kind[kind] = of_kind.get(kind, 0) + 1
            kept += [draft] * (with_rows <= count or of_kind[kind] <= 2)
        else:
            without += 1
            kept += [draft] * (without <= _EMPTY)
    return kept


def _whole(space: Workspace, table: Table | None) -> Draft:
    step = Step((space.flags(f"whole table {table is not None}"),), readers=space.reader(table) if table else ())
    draft = space.extended(space.blank, step, Select((), table), table.rows if table else space.store.everything)
    draft.table = table
    return draft


def starts(space: Workspace, groundings: list[Grounding]) -> list[Draft]:
    """The tables that a word speaks of, or that a condition is about. A graph may be asked without a class."""
    tables = space.store.schema.tables
    drafts = [_whole(space, table) for table in tables]
    if len(tables) > _TABLES:
        held = [sum(bool(grounding.rows & table.rows) for grounding in groundings) for table in tables]
        drafts = [
            d for d, _ in sorted(zip(drafts, held, strict=True), key=lambda p: -p[0].score - min(p[1], 3))[:_TABLES]
        ]
    return drafts + [_whole(space, None)] * (len(tables) > 1 and not space.store.graph.sheets)


def narrowed(space: Workspace, draft: Draft, grounding: Grounding) -> Draft | None:
    table, before = draft.table, draft.groundings
    if draft.step.tokens & grounding.step.tokens or (
        table and not overlap(grounding.scope, space.store.extents[table.number])
    ):
        return None
    if any(not overlap(other.scope, grounding.scope) or other.node == grounding.node for other in before):
        return None
    if isinstance(grounding.node, Has) and draft.rows.bit_count() == 1 and draft.rows & grounding.rows:
        return None  # of one thing, it is what is asked
    assert isinstance(draft.node, Select)
    node, rows = Select((*draft.node.parts, grounding.node), table), draft.rows & grounding.rows
    if table and table.totals:
        rows = space.store.run(node).rows
    effect = "empties" if draft.rows and not rows else "idle" if rows == draft.rows else "narrows"
    if not rows and "reworded" in grounding.sort and before:  # a guess that fits no row is no reading
        return None
    flags = [
        f"{grounding.sort} {effect} {size_of(draft.rows.bit_count()) if before else 'all'}",
        f"condition {min(len(before), 3)}",
    ]
    if before:
        last = before[-1]
        gap = space.utterance.following(last.end)[0] if last.end < grounding.start else ""
        same = any(set(other.node.columns) & set(grounding.node.columns) for other in before)
        flags += f"{last.sort} and {grounding.sort} {same} {effect}", f"and by {gap} {same} {effect}"
        flags += [f"and in one noun {same} {effect}"] * (not gap and space.utterance.attached(grounding.start))
    found = space.extended(draft, grounding.step + Step((space.flags(*flags),)), node, rows)
    found.groundings = (*before, grounding)
    return found


def conjunctions(space: Workspace, whole: list[Draft], groundings: list[Grounding]) -> list[Draft]:
    beam: list[Draft] = []
    for grounding in groundings:
        if found := [new for draft in (*whole, *beam) if (new := narrowed(space, draft, grounding))]:
            beam = likeliest(space, beam + found, BEAM)
    return likeliest(space, [*whole, *beam], BEAM)


def lessened(space: Workspace, draft: Draft) -> Iterator[Draft]:
    """Each without one of its conditions, whose words may turn out to be a test, a quantity or an origin."""
    for left_out in draft.groundings if not draft.history else ():
        found: Draft | None = _whole(space, draft.table)
        for grounding in (grounding for grounding in draft.groundings if grounding is not left_out):
            found = found and narrowed(space, found, grounding)
        if found:
            yield found


def hops(space: Workspace, draft: Draft) -> Iterator[Draft]:
    """Onwards along a link; and back along one from rows that no lifted condition could have started from."""
    store, free = space.store, space.all_tokens & ~draft.step.tokens
    after = draft.groundings[-1].end if draft.groundings else 0
    onwards = [column for column in store.links if column.holders & draft.rows]
    back = [column for column, targets in store.links.items() if targets & draft.rows] if draft.history else []
    came_by = walk(draft.node) if onwards or back else []
    if not space.utterance.found("same"):  # there and back again
        onwards = [c for c in onwards if not any(isinstance(p, Referring) and p.column is c for p in came_by)]
        back = [c for c in back if not any(isinstance(p, Referred) and p.column is c for p in came_by)]
    for forward, columns in ((True, onwards), (False, back)):
        allowed = (column for column in columns if may_hop(space, column, forward, after, draft.rows))
        for column in space.likeliest("hop", allowed, free, _HOPS):
            node = (Referred if forward else Referring)(column, draft.node)
            rows = store.run(node).rows
            if rows and (table := store.table_of(rows.bit_length() - 1)):
                what = f"hop {draft.history.count('hop')} {bool(draft.groundings)} {column.kind == Kind.LINK}"
                step = hop_step(space, column, forward, after, what) + Step(readers=space.reader(table))
                found = space.extended(draft, step, node, rows)
                found.table, found.history = table, draft.history + "hop "
                yield found
