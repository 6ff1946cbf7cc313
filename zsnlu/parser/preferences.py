"""Where the question leaves the column open, the owner's settings choose it."""

from dataclasses import fields, replace
from typing import Any

from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.query.operators import Values
from zsnlu.query.program import Program, Rows, walk

_TELLING = 1.0  # a word that gains this much more from one column than from another picks it


def _swapped(node: Any, old: Column, new: Column) -> Any:
    if isinstance(node, Rows | Program):
        return replace(node, **{field.name: _swapped(getattr(node, field.name), old, new) for field in fields(node)})
    return tuple(_swapped(part, old, new) for part in node) if type(node) is tuple else new if node is old else node


def preferred(space: Workspace, draft: Draft) -> Program:
    table, program = draft.table, draft.program
    assert program
    if not (table and (table.default or table.price)):
        return program
    free = [slot for slot in space.readings(draft) if space.alignment.sorts[slot] != "filler"]
    if (
        table.default
        and not free
        and draft.rows.bit_count() == 1
        and [g.sort[:4] for g in draft.groundings] == ["name"]
    ):
        program = (
            Values(draft.node, (table.default,)) if draft.step.tokens == draft.groundings[0].step.tokens else program
        )
    elif price := table.price:
        money = {part for part in walk(program) if isinstance(part, Column) and part.profile.money}
        if len(money) == 1 and (used := money.pop()) in table.columns:
            lead = space.gains[free, used.predicate] - space.gains[free, price.predicate]
            named = [space.alignment.evidence(slot, used.predicate or 0) in ("header", "word") for slot in free]
            program = program if (lead[named] > _TELLING).any() else _swapped(program, used, price)
    return program
