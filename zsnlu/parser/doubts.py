"""A program that passes over a word has a rival: the same one, with that word as a condition that nothing meets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from zsnlu.kb.index.words import Fit
from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Draft, Step, Workspace
from zsnlu.parser.evidence import last_noun
from zsnlu.parser.groundings.unknown import UNKNOWN, unknown
from zsnlu.parser.weights import graded
from zsnlu.query.operators import Select, Things

_MOST = 4
_FIRM = ("header", "synonym", "word")


def _treatment(space: Workspace, slot: int, reader: int | None) -> str:
    """What the program does with a word, or nothing if that is beyond doubt."""
    alignment, token = space.alignment, space.alignment.tokens[slot]
    sort, negates = alignment.sorts[slot], any(cue.tokens >> token & 1 for cue in space.utterance.found("negation"))
    qualifies = sort in ("noun", "numeral", "affix") or (sort == "other" and space.utterance.words[token].pos != "動詞")
    if not (qualifies or negates) or slot in alignment.naming_a_table:
        return ""
    if reader is None or reader >= alignment.predicates:
        return "unread" if reader is None else "table"
    return "" if (evidence := alignment.evidence(slot, reader)) in _FIRM else evidence


def _is_another_kind(space: Workspace, draft: Draft, start: int, end: int) -> bool:
    """Some rows are called 公園, and none of those that were found is."""
    key, columns = space.utterance.question.key(start, end), space.store.schema.columns
    hits = [hit for hit in space.store.words.hits(key) if columns[hit.column].kind == Kind.NAME and hit.fit >= Fit.WORD]
    called = sum({hit.rows for hit in hits[:1] if hit.example.endswith(key)})
    classless = isinstance(draft.program, Things) and bool(space.store.graph.sheets)
    return classless and bool(called & space.scope_of(draft.rows)) and not called & draft.rows


def doubts(space: Workspace, draft: Draft) -> Iterator[Draft]:
    alignment, utterance, program = space.alignment, space.utterance, draft.program
    assert program
    readings = space.readings(draft)
    treated = {slot: how for slot, reader in readings.items() if (how := _treatment(space, slot, reader))}
    runs = [list(run) for _, run in groupby(treated, lambda slot: utterance.compounds[alignment.tokens[slot]])]
    for slots in runs[-_MOST:]:
        start, end = alignment.tokens[slots[0]], alignment.tokens[slots[-1]] + 1
        rival = unknown(space, start, end, "doubt")
        if rival.step.tokens & draft.step.tokens:
            continue
        how, readers = treated[slots[0]], {readings[slot] for slot in slots} - {None}
        alone = not any(reader in readers and slot not in slots for slot, reader in readings.items())
        what, after = f"doubt {how} {alone}", utterance.following(end)[0]
        whole = (
            "whole" if utterance.compounds[start] == (start, end) else "modifier" if utterance.attached(end) else "head"
        )
        names = (
            what, f"{what} before {after}", f"{what} {utterance.classes[start]}",
            f"{what} {whole} {start < utterance.preamble}", f"doubt begins with {utterance.words[start].surface[0]}",
            f"{what} the last noun {last_noun(space) in slots} in {type(program).__name__}",
            f"doubt in {type(program).__name__} {bool(draft.groundings)} {draft.history} {after}",
            f"{what} after {next((g.sort for g in draft.groundings if 0 <= start - g.end <= 1), '')}",
            f"{what} ahead of {next((g.sort for g in draft.groundings if 0 <= g.start - end <= 1), '')}",
        )  # fmt: skip
        of_tables = (
            max(float(alignment.alike[slot].of_tables[draft.table.number, :3].max()) for slot in slots)
            if draft.table
            else 0
        )
        features = dict.fromkeys(names, 1.0) | graded(f"{what} like its table", of_tables)
        found = space.extended(draft, rival.step + Step((space.weights.part(features),)))
        found.groundings = (*draft.groundings, rival._replace(sort=UNKNOWN))
        found.program = replace(program, rows=Select((program.rows, rival.node)))
        if last_noun(space) in slots and _is_another_kind(space, draft, start, end):  # the asker has to decide
            found.score = max(found.score, draft.score - 1)
        yield found
