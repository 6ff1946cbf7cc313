"""Readings that are ruled out, however well they score."""

from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.parser.evidence import Readings, compound_of, last_noun
from zsnlu.parser.roles import roles_of_columns
from zsnlu.parser.utterance import token_set
from zsnlu.query.operators import Things
from zsnlu.query.operators.absent import is_absent
from zsnlu.text.operators import phrase


def _miscounts_hops(space: Workspace, draft: Draft, readings: Readings) -> bool:
    """上司の上司 is not the 上司, nor the other way round."""
    goes_on = any(grounding.sort == "context" for grounding in draft.groundings) or space.utterance.found("same")
    for link in {column.predicate or 0 for column in space.store.links} & set(draft.step.readers):
        own = [slot for slot, reader in readings.items() if reader == link]
        said = sorted({compound_of(space, n) for n in own if space.alignment.evidence(n, link) == "header"})
        steps = draft.step.readers.count(link)
        if len(said) > steps and space.utterance.lemma(said[0][1]) == "の":
            return True
        if 0 < len(said) == len({compound_of(space, n) for n in own}) < steps and not goes_on:
            return True
    return False


def _ends_in_another_table(space: Workspace, draft: Draft, readings: Readings) -> bool:
    """最も長い川がある県 is no river."""
    slot, tables = last_noun(space), space.store.schema.tables
    if slot is None or slot not in readings or not isinstance(draft.program, Things):
        return False
    named = [tables[number].rows for number in space.alignment.naming_a_table.get(slot, ())]
    links = [(column.holders, targets) for column, targets in space.store.links.items()]
    linked = any(a & draft.rows and b & rows for rows in named for link in links for a, b in (link, link[::-1]))
    return linked and not any(rows & draft.rows for rows in named)


def _ignores_an_exclusion(space: Workspace, draft: Draft) -> bool:
    """A ない may be a mere tag on a question. 以外 never is."""
    utterance, taken = space.utterance, draft.step.tokens
    cues = (cue for cue in utterance.found("negation") if cue.start and phrase("exclusion").match(cue.text))
    return any(taken >> cue.start - 1 & 1 and not taken & cue.tokens for cue in cues)


def ruled_out(space: Workspace, draft: Draft) -> bool:
    readings = space.readings(draft)
    misses = _miscounts_hops(space, draft, readings) or _ends_in_another_table(space, draft, readings)
    return misses or _ignores_an_exclusion(space, draft)


def takes_a_lookalike(space: Workspace, draft: Draft) -> bool:
    """新寿寺 is not 寿寺."""
    utterance, alignment = space.utterance, space.alignment
    starts = [g.start for g in draft.groundings if g.sort == "name" and g.start and g.rows.bit_count() == 1]
    marks = [
        n - 1 for n in starts if utterance.attached(n) and phrase("name_mark").fullmatch(utterance.words[n - 1].key)
    ]
    assert draft.program
    if not marks or is_absent(draft.program):
        return False
    return any(space.readings(draft).get(alignment.slots.get(mark, -1), 0) is None for mark in marks)


def _is_opposed(space: Workspace, draft: Draft, readings: Readings, predicate: int, role: str) -> bool:
    alignment = space.alignment
    negations = sum({cue.tokens for cue in space.utterance.found("negation")}) & draft.step.tokens  # the 未 of 未提出
    slots = [
        n for n, by in readings.items() if by in (None, predicate) and not negations & token_set(*compound_of(space, n))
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
