"""What the words say for and against each column that a finished program uses."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.parser.roles import roles_of_columns
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import Features, size_of
from zsnlu.query.operators import Things
from zsnlu.text.question import TokenRange

Readings = dict[int, int | None]


def _compound(space: Workspace, slot: int) -> TokenRange:
    return space.utterance.compounds[space.alignment.tokens[slot]]


def _for(space: Workspace, draft: Draft, readings: Readings, predicate: int, role: str) -> Iterator[str]:
    alignment, utterance, shapes = space.alignment, space.utterance, space.alignment.likeness.shapes
    own = {slot: alignment.evidence(slot, predicate) for slot, reader in readings.items() if reader == predicate}
    best = max(own, key=lambda slot: alignment.by_reader[predicate][slot], default=-1)
    evidence = own.get(best, "nothing")
    mentions = {_compound(space, slot) for slot, how in own.items() if how != "likeness"}
    yield f"{role} said {min(len(mentions), 2)} times, a step {min(draft.step.readers.count(predicate), 2)} times"
    yield f"{role} on {evidence}"
    yield f"{role} on {evidence} among {size_of(shapes.count(shapes[predicate]))} such"
    for slot in (slot for slot, how in own.items() if how == "likeness"):
        if space.matched & alignment.bits[slot]:
            yield f"{role} reads a word of a cell"
        if alignment.sorts[slot] == "noun" and _compound(space, slot) != _compound(space, best):
            yield f"{role} takes in another noun, {utterance.classes[alignment.tokens[slot]]}, beside {evidence}"
    compounds = {_compound(space, slot) for slot in own}
    for slot in (slot for slot, reader in readings.items() if reader in (None, predicate)):
        if how := alignment.contradiction(slot, predicate):
            yield from (f"{how} against {role}", f"{how} against {shapes[predicate]}")
            yield f"{how} against a column, agreed {any(alignment.agrees(n, predicate) for n in own)}"
        if _compound(space, slot) in compounds and alignment.sorts[slot] != "filler":
            place = "modifier" if utterance.attached(alignment.tokens[slot] + 1) else "head"
            yield f"{place} {alignment.sorts[slot]} {own.get(slot, 'unread')} beside {evidence}"


def of_evidence(space: Workspace, draft: Draft, readings: Readings, roles: dict[int, str]) -> Features:
    return {name: 1.0 for predicate, role in roles.items() for name in _for(space, draft, readings, predicate, role)}


def last_noun(space: Workspace) -> int | None:
    """Japanese ends a question with what is asked for."""
    return max((slot for slot, sort in enumerate(space.alignment.sorts) if sort in ("noun", "affix")), default=None)


def _ends_in_another_table(space: Workspace, draft: Draft, readings: Readings) -> bool:
    slot, tables = last_noun(space), space.store.schema.tables
    named = [tables[n].rows for n in space.alignment.naming_a_table.get(slot, ())] if slot in readings else []
    links = [(column.holders, targets) for column, targets in space.store.links.items()]
    linked = any(a & draft.rows and b & rows for rows in named for link in links for a, b in (link, link[::-1]))
    return linked and not any(rows & draft.rows for rows in named)


def stops_short(space: Workspace, draft: Draft) -> bool:
    """上司の上司 is not the 上司, and 最も長い川がある県 is no river."""
    readings = space.readings(draft)
    if isinstance(draft.program, Things) and _ends_in_another_table(space, draft, readings):
        return True
    for column in (column for column in space.store.links if column.predicate in draft.step.readers):
        own = [slot for slot, reader in readings.items() if reader == column.predicate]
        named = sorted({_compound(space, n) for n in own if space.alignment.evidence(n, readings[n] or 0) == "header"})
        if len(named) > draft.step.readers.count(column.predicate) and space.utterance.lemma(named[0][1]) == "の":
            return True
    return False


def _is_opposed(space: Workspace, draft: Draft, readings: Readings, predicate: int, role: str) -> bool:
    alignment = space.alignment
    negations = sum({cue.tokens for cue in space.utterance.found("negation")}) & draft.step.tokens  # the 未 of 未提出
    slots = [
        n for n, by in readings.items() if by in (None, predicate) and not negations & token_set(*_compound(space, n))
    ]
    if "hop from" not in role and any(alignment.converse(slot, predicate) for slot in slots):
        return True
    opposed = any(alignment.contradiction(slot, predicate) == "minimal pair" for slot in slots)
    return opposed and not any(alignment.agrees(slot, predicate) for slot in slots)


def contradicted(space: Workspace, draft: Draft) -> bool:
    """Whether it takes 着時刻 for 発時刻, or 2021年 for 2022年. No weight of evidence makes up for that."""
    alignment, readings = space.alignment, space.readings(draft)
    assert draft.program
    roles = roles_of_columns(draft.program) if alignment.any_minimal_pair or any(alignment.sides) else {}
    return any(_is_opposed(space, draft, readings, *r) for r in roles.items())
