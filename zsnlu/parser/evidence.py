"""What the words say for and against each column that a finished program uses."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.parser.weights import Features, size_of
from zsnlu.text.question import TokenRange

Readings = dict[int, int | None]


def compound_of(space: Workspace, slot: int) -> TokenRange:
    return space.utterance.compounds[space.alignment.tokens[slot]]


def _for(space: Workspace, draft: Draft, readings: Readings, predicate: int, role: str) -> Iterator[str]:
    alignment, utterance, shapes = space.alignment, space.utterance, space.alignment.likeness.shapes
    own = {slot: alignment.evidence(slot, predicate) for slot, reader in readings.items() if reader == predicate}
    best = max(own, key=lambda slot: alignment.by_reader[predicate][slot], default=-1)
    evidence = own.get(best, "nothing")
    mentions = {compound_of(space, slot) for slot, how in own.items() if how != "likeness"}
    yield f"{role} said {min(len(mentions), 2)} times, a step {min(draft.step.readers.count(predicate), 2)} times"
    yield f"{role} on {evidence}"
    yield f"{role} on {evidence} among {size_of(shapes.count(shapes[predicate]))} such"
    for slot in (slot for slot, how in own.items() if how == "likeness"):
        if space.matched & alignment.bits[slot]:
            yield f"{role} reads a word of a cell"
        if alignment.sorts[slot] == "noun" and compound_of(space, slot) != compound_of(space, best):
            yield f"{role} takes in another noun, {utterance.classes[alignment.tokens[slot]]}, beside {evidence}"
    compounds = {compound_of(space, slot) for slot in own}
    for slot in (slot for slot, reader in readings.items() if reader in (None, predicate)):
        if how := alignment.contradiction(slot, predicate):
            yield from (f"{how} against {role}", f"{how} against {shapes[predicate]}")
            yield f"{how} against a column, agreed {any(alignment.agrees(n, predicate) for n in own)}"
        if compound_of(space, slot) in compounds and alignment.sorts[slot] != "filler":
            place = "modifier" if utterance.attached(alignment.tokens[slot] + 1) else "head"
            yield f"{place} {alignment.sorts[slot]} {own.get(slot, 'unread')} beside {evidence}"


def of_evidence(space: Workspace, draft: Draft, readings: Readings, roles: dict[int, str]) -> Features:
    return {name: 1.0 for predicate, role in roles.items() for name in _for(space, draft, readings, predicate, role)}


def last_noun(space: Workspace) -> int | None:
    """Japanese ends a question with what is asked for."""
    return max((slot for slot, sort in enumerate(space.alignment.sorts) if sort in ("noun", "affix")), default=None)
