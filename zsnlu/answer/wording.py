"""The sentence for an answer, and for asking whether a reading was meant."""

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.parse import Candidate, Parse
from zsnlu.query.operators import About, Count, Holds, Most, Things, Total, Values
from zsnlu.query.program import Program, walk
from zsnlu.query.voice import Voice, brief, say
from zsnlu.store.local import Store
from zsnlu.text.normal import fold


def voice_for(parse: Parse, candidate: Candidate) -> Voice:
    """With the asker's own noun for each column that one was read as."""
    space, said = parse.space, dict[int | None, str]()
    for slot, reader in space.readings(candidate.draft).items():
        compound = space.utterance.compounds[space.alignment.tokens[slot]]
        plain = all(space.alignment.sorts[n] in ("noun", "affix") for n in space.alignment.slots_in(*compound))
        if reader is not None and plain and space.alignment.sorts[slot] == "noun" and space.gains[slot, reader] > 1:
            said[reader] = (
                space.utterance.typed(*compound) if not candidate.draft.step.tokens & (1 << compound[0]) else ""
            )
    return Voice(candidate.outcome.store, {reader: words for reader, words in said.items() if words})


def _taken_for(parse: Parse, candidate: Candidate, voice: Voice) -> str:
    """A listener must be able to catch a name that was guessed from a slip or a like word."""
    notes = []
    for grounding in (g for g in candidate.draft.groundings if g.sort == "name reworded" and g.rows.bit_count() == 1):
        words, name = parse.space.utterance.typed(grounding.start, grounding.end), voice.names(grounding.rows)
        notes += [say("taken_for", words=brief(words), value=name)] * (fold(words) not in fold(name))
    return "".join(notes)


def _left_out(store: Store, program: Program) -> int:
    rows = program.rows.unjudged(store, store.everything) if isinstance(program, Things | Count | Total | Most) else 0
    if isinstance(program, Total):
        rows |= program.subject(store) & ~store.counted(program.added[0])
    return rows.bit_count()


def answer_message(parse: Parse, candidate: Candidate, voice: Voice) -> str:
    # An endpoint does not send the rows that lack a value. The catalogue knows them, as long as it gives this result.
    catalogue, (_, program, result, _) = parse.space.store, candidate.outcome
    is_known = catalogue.run(candidate.program) == result and not any(
        isinstance(part, Column) and part.presumed for part in walk(candidate.program)
    )
    count = is_known and _left_out(catalogue, candidate.program)
    note = say("left_out", count=count) if count else ""
    return _taken_for(parse, candidate, voice) + program.say(voice, result) + note


def reading_of(program: Program, voice: Voice) -> str:
    """What a program asks, as a noun phrase."""
    rows = program.subject(voice.store)
    subject = voice.subject(rows.bit_length() - 1) if rows.bit_count() == 1 else program.rows.noun(voice)
    if isinstance(program, Holds):
        # A test of the name would otherwise give the answer away, and hide how the rows were found.
        by_name = all(column.kind == Kind.NAME for column in program.test.columns)
        clause = "、".join(clause.ending(3) for clause in program.test.clauses(voice))
        return say("whether", subject=program.rows.noun(voice) if by_name else subject, clause=clause)
    if isinstance(program, Things):
        return program.rows.described(voice)
    if question := getattr(program, "question", None):
        return say("quoted", words=brief("".join(voice.store.texts(question, rows.bit_length() - 1))))
    asked = "" if isinstance(program, About) else say("and").join(map(voice.column, program.columns))
    if not isinstance(program, Values):
        asked = say(f"asks_{type(program).__name__}", column=asked).removeprefix(say("of_time"))
    return say("of", owner=subject, rest=asked) if asked else subject
