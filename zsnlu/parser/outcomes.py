"""Features that need a finished program: its result, and how its words were shared out."""

from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Draft, Step, Workspace
from zsnlu.parser.evidence import last_noun, of_evidence
from zsnlu.parser.roles import of_the_sequence, roles_of_columns
from zsnlu.parser.weights import Features, graded, size_of
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Count, Reply, Things, Which
from zsnlu.query.program import Result
from zsnlu.ranker.surface import common_length
from zsnlu.text.normal import fold
from zsnlu.text.tokens import words_of
from zsnlu.vectors.table import unit

LATE = "whole: "  # begins the name of each, as the search cannot go by them
_CLEAR = 1.0  # a word gains this much from a header that it plainly speaks of


def _size(result: Result) -> str:
    if result.reason or result.number is not None or result.truth is not None:
        return result.reason or "one"
    return size_of(result.rows.bit_count() + len(result.terms) + len(result.texts))


def _of_the_name(space: Workspace, draft: Draft, unread: list[int]) -> Features:
    """How much of a single row's name was said, and whether unread words are like the rest: 高校 for 高等学校."""
    store, alignment, utterance = space.store, space.alignment, space.utterance
    named = [grounding for grounding in draft.groundings if grounding.sort.startswith("name")]
    if not named or draft.history or not 0 < draft.rows.bit_count() <= 3:
        return {}
    label = store.graph.label(store.thing(members(draft.rows)[0]))[:60]
    said = "".join(utterance.question.key(grounding.start, grounding.end) for grounding in named)
    features = graded("name said", common_length(said, fold(label)) / (len(fold(label)) or 1))
    rest = [word for word in words_of(label) if word.content and word.key not in said] if unread else []
    for slot in unread if rest else ():
        word, vector = utterance.words[alignment.tokens[slot]], unit(alignment.alike[slot].vector)
        likeness = max(float(store.index.sense([other]).vector @ vector) for other in rest)
        letters = common_length(word.key, "".join(other.key for other in rest)) / (len(word.key) or 1)
        sort = utterance.classes[alignment.tokens[slot]].split()[0]
        features |= graded(f"unread {sort} like the name", likeness) | graded(f"unread {sort} in the name", letters)
    return features


def _of_readers(space: Workspace, draft: Draft, readings: dict[int, int | None]) -> list[str]:
    alignment, program, names = space.alignment, draft.program, []
    assert program
    won: dict[int, list[int]] = {}
    for slot, reader in readings.items():
        if reader is not None and reader < alignment.predicates:
            won.setdefault(reader, []).append(slot)
    for column in program.columns[:3]:
        slots = won.get(column.predicate or 0, [])
        head = "Values" if isinstance(program, Which) else type(program).__name__
        names.append(f"{head} column reads {'+'.join(sorted({alignment.sorts[slot] for slot in slots}))}")
        if not slots:
            names += [
                f"implied {shape_of(column)}",
                f"implied among {size_of(len(draft.table.columns) // 2) if draft.table else ''}",
            ]
    for reader, slots in won.items():
        compounds = {
            space.utterance.compounds[alignment.tokens[s]]
            for s in slots
            if space.gains[s, reader] > _CLEAR and alignment.sorts[s] == "noun"
        }
        names += ["one column for two nouns"] * (len(compounds) > draft.step.readers.count(reader))
    order = [won[reader][-1] for reader in dict.fromkeys(draft.step.readers) if reader in won]
    return names + [f"columns in the order of the words {order == sorted(order)} {draft.history}"] * (len(order) > 1)


def _of_the_last_noun(space: Workspace, head: str, readings: dict[int, int | None]) -> Features:
    """Whether what is asked for was passed over, or only guessed at, while some header speaks of it."""
    alignment, slot = space.alignment, last_noun(space)
    if slot is None or slot not in readings:
        return {}
    reader, predicates = readings[slot], range(alignment.predicates)
    how = "unread" if reader is None else alignment.evidence(slot, reader) if reader in predicates else "table"
    rival = any(other != reader for other in alignment.listing(slot))
    start = space.utterance.compounds[alignment.tokens[slot]][0]
    after = space.utterance.words[start - 1].pos if start else ""
    name = f"{head} last noun {how}, another header {rival}"
    return {name: 1.0, f"{name} after {after}": 1.0} | graded(f"{name} like", alignment.alike[slot].best_header)


def judged(space: Workspace, draft: Draft, result: Result) -> Draft:
    program, alignment = draft.program, space.alignment
    assert program
    if isinstance(program, Reply):
        return draft
    head, readings = type(program).__name__, space.readings(draft)
    unread = [
        slot
        for slot, reader in readings.items()
        if reader is None and alignment.sorts[slot] in ("noun", "numeral", "affix")
    ]
    asked = [slot for slot in unread if alignment.tokens[slot] >= space.utterance.preamble]
    subject, whole = size_of(draft.rows.bit_count()), bool(draft.table and draft.rows == draft.table.rows)
    names = [
        f"{head} gives {_size(result)} of {subject} {whole}",
        f"{head} leaves {min(len(asked), 3)} nouns",
        *_of_readers(space, draft, readings),
    ]
    if isinstance(program, Things | Count) and draft.table:
        sort = alignment.likeness.sort_of_names(draft.table)
        names += [f"{head} of {sort} by {word}" for word in space.utterance.asking]
        names += [f"{head} of {sort} called {space.utterance.lemma(alignment.tokens[slot])}" for slot in asked[-1:]]
    if isinstance(program, Which):
        names.append(f"which of {_size(space.store.run(program.pending))} answers {bool(draft.groundings)}")
    if draft.rows.bit_count() > 1 and draft.rows.bit_count() < 20 and draft.table and draft.table.name:
        names.append(f"{head} of one name {space.store.distinct(draft.table.name, draft.rows) == 1}")
    if any(column.kind == Kind.PROSE for column in draft.node.columns):
        names.append(f"{head} by prose")
    roles = roles_of_columns(program)
    names += of_the_sequence(space, draft, head, readings, roles)
    features = dict.fromkeys(names, 1.0) | _of_the_name(space, draft, unread) | _of_the_last_noun(space, head, readings)
    features |= of_evidence(space, draft, readings, roles)
    return space.extended(draft, Step((space.weights.part({LATE + name: x for name, x in features.items()}),)))
