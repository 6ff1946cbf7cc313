"""Where the question leaves the column open, the owner's settings choose it. いくら is never a shop's own cost."""

from dataclasses import fields, replace
from typing import Any

from zsnlu.kb.schema.columns import Column, Table
from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.query.operators import Values
from zsnlu.query.program import Program, Rows, walk
from zsnlu.text.operators import phrase

_TELLING = 1.0  # a word that gains this much more from one column than from another picks it


def _swapped(node: Any, old: Column, new: Column) -> Any:
    if isinstance(node, Rows | Program):
        return replace(node, **{field.name: _swapped(getattr(node, field.name), old, new) for field in fields(node)})
    return tuple(_swapped(part, old, new) for part in node) if type(node) is tuple else new if node is old else node


def _is_a_bare_name(draft: Draft, free: list[int]) -> bool:
    by_name = [grounding.sort[:4] for grounding in draft.groundings] == ["name"]
    return by_name and not free and draft.rows.bit_count() == 1 and draft.step.tokens == draft.groundings[0].step.tokens


def _selling_price(table: Table, used: Column) -> Column | None:
    others = [c for c in table.columns if c.profile.money and not phrase("cost").search(c.label)]
    selling = [column for column in others if phrase("selling").search(column.label)]
    return selling[0] if len(selling) == 1 and phrase("cost").search(used.label) else None


def _is_named(space: Workspace, free: list[int], used: int, price: int) -> bool:
    alignment = space.alignment
    spoken = [slot for slot in free if alignment.evidence(slot, used) != "likeness"]
    leads = (space.gains[spoken, used] - space.gains[spoken, price] > _TELLING).any()
    return bool(leads) or any(alignment.agrees(slot, used) and not alignment.agrees(slot, price) for slot in free)


def preferred(space: Workspace, draft: Draft, last: Program | None) -> Program:
    table, program = draft.table, draft.program
    assert program
    money = {part for part in walk(program) if isinstance(part, Column) and part.profile.money}
    if not table or not (table.default or money):
        return program
    free = [slot for slot in space.readings(draft) if space.alignment.sorts[slot] != "filler"]
    if table.default and _is_a_bare_name(draft, free):
        return Values(draft.node, (table.default,))
    if len(money) != 1 or (used := money.pop()) not in table.columns or any(part is used for part in walk(last)):
        return program
    price = table.price or _selling_price(table, used)
    is_open = price and not _is_named(space, free, used.predicate or 0, price.predicate or 0)
    return _swapped(program, used, price) if price and is_open else program
