"""Why there is no answer, and what the KB has that comes close."""

from typing import NamedTuple

from zsnlu.answer.entries import things
from zsnlu.kb.index.words import Fit
from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.groundings.unknown import UNKNOWN
from zsnlu.parser.parse import Candidate, Parse
from zsnlu.query.operators import Lacking, Rank
from zsnlu.query.voice import MOST_LISTED, Voice, brief, listed, say
from zsnlu.results import Entry
from zsnlu.text.normal import fold

_EXAMPLES, _CHAT, _CLOSE, _LIKELY_ABSENT = 3, 0.5, 0.45, 0.4
_REASONS = {"subj": "no_entity", "pred": "no_predicate", "obj": "no_value"}


class Declined(NamedTuple):
    reason: str
    message: str
    choices: tuple[Entry, ...] = ()


def _which(candidate: Candidate, voice: Voice) -> Declined:
    store, reason = voice.store, candidate.result.reason
    rows = candidate.outcome.program.subject(store)
    for column in candidate.outcome.program.columns[:1]:
        rows = rows & column.holders or rows
    choices = things(store, members(rows)[: MOST_LISTED if reason == "which_entity" else _EXAMPLES])
    names = [say("aside", text=brief(c.label), aside=brief(c.detail)) if c.detail else brief(c.label) for c in choices]
    if reason == "which_entity":
        names = [say("choice", number=number, name=name) for number, name in enumerate(names, 1)]
    more = rows.bit_count() - len(names) if reason == "which_entity" else 0
    offered = say("more", values=listed(names), count=more) if more else listed(names)
    columns = say("and").join(map(voice.column, candidate.outcome.program.columns))
    return Declined(reason, say(reason, column=columns, choices=offered), tuple(choices))


def understood(candidate: Candidate, voice: Voice) -> Declined:
    """The question was read, and the KB has no answer to it."""
    program, store, reason = candidate.outcome.program, voice.store, candidate.result.reason
    if reason.startswith("which"):
        return _which(candidate, voice)
    if reason == "too_large":
        return Declined(reason, say(reason))
    rows, columns = program.subject(store), say("and").join(map(voice.column, program.columns))
    if (
        isinstance(rank := program.rows, Rank)
        and (rivals := store.run(rank.inner).rows)
        and rank.first <= rivals.bit_count()
    ):
        known = (rivals & store.counted(rank.column)) == rivals
        return Declined(reason := "tie" if known else "incomparable", say(reason, column=voice.column(rank.column)))
    if reason == "no_fact" and (not program.columns or rows & store.known(program.columns[0])):
        facts = voice.facts(program.shown(store, rows))
        return Declined(
            reason, say("undecided", subject=voice.names(rows)) + (say("facts", facts=facts) if facts else "")
        )
    described = program.rows.described(voice)
    return Declined(reason, say(reason, subject=voice.names(rows), column=columns, things=described))


def _missing(parse: Parse, best: Candidate) -> tuple[str, int, int] | None:
    """The role and the tokens of what the best program takes the KB to lack."""
    space, groundings = parse.space, best.draft.groundings
    utterance, alignment = space.utterance, space.alignment
    for start, end in ((g.start, g.end) for g in groundings if g.sort == UNKNOWN and g.end > utterance.preamble):
        role = max(_REASONS, key=lambda role: sum(alignment.chances[role][start:end]))
        return role, min(start, utterance.compounds[start][0]), max(end, utterance.compounds[end - 1][1])
    lacked = best.draft.step.tokens & ~sum({grounding.step.tokens for grounding in groundings})
    opposed = [slot for slot in space.readings(best.draft) if alignment.has_minimal_pair(slot)]
    nouns = opposed or [
        slot for slot, bit in enumerate(alignment.bits) if lacked & bit and alignment.sorts[slot] == "noun"
    ]
    nouns = [
        slot
        for slot in nouns
        if "asking"
        not in (alignment.sorts[n] for n in alignment.slots_in(*utterance.compounds[alignment.tokens[slot]]))
    ]
    if not nouns or not isinstance(best.program, Lacking):
        return None
    start, end = utterance.compounds[alignment.tokens[max(nouns, key=lambda slot: space.lacked[slot].score)]]
    only_the_last = all(grounding.sort == "context" for grounding in groundings)
    return "subj" if only_the_last and "固有名詞" in utterance.words[start].detail else "pred", start, end


def _close(parse: Parse, best: Candidate, role: str, start: int, end: int, voice: Voice) -> list[str]:
    space, store = parse.space, voice.store
    if role == "pred":
        likeness = space.utterance.reading.sentence.sense((start, end)).of_predicates
        columns = [
            c
            for c in store.columns_of(best.draft.rows or store.everything)
            if c.predicate is not None and c.kind != Kind.PROSE
        ]
        near = sorted((c for c in columns if likeness[c.predicate] > _CLOSE), key=lambda c: -likeness[c.predicate])
        return [voice.column(column) for column in near[:_EXAMPLES]]
    said = space.utterance.question.key(start, end)
    terms = [key.owners[0][0] for key in store.index.names.resembling([said], _EXAMPLES)]
    labels = [brief(store.graph.label(term)) for term in terms]
    return [
        label for label in labels if 2 * len(set(said) & set(fold(label))) >= len(set(said)) and fold(label) != said
    ]


def _is_there(parse: Parse, start: int, end: int) -> bool:
    """Words that spell a header or a name were misread, and are not missing."""
    space = parse.space
    hits = space.store.words.hits(space.utterance.question.key(start, end))
    return space.alignment.in_a_header(space.alignment.slots_in(start, end)) or any(
        hit.fit == Fit.WHOLE for hit in hits
    )


def not_understood(parse: Parse, best: Candidate, chance: float, voice: Voice) -> Declined:
    """It says that the KB lacks something only when that is the likely reading."""
    utterance, thanks = parse.space.utterance, parse.space.utterance.found("thanks")
    chat = utterance.reading.sense.types[voice.store.index.type_number["chat"]] > _CHAT
    if (chat or thanks) and all(grounding.sort in (UNKNOWN, "context") for grounding in best.draft.groundings):
        return Declined("chat", say("thanks" if thanks else "chat"))
    missing = None if utterance.found("request") or chance < _LIKELY_ABSENT else _missing(parse, best)
    if not missing or _is_there(parse, *missing[1:]):
        return Declined("unsure", say("unsure"))
    role, start, end = missing
    if role == "obj" and any(column.presumed for column in voice.store.schema.columns):  # a sample may lack it
        return Declined("unsure", say("unsure"))
    close = "".join(say("quoted", words=words) for words in dict.fromkeys(_close(parse, best, role, start, end, voice)))
    hint = say("close", values=close) if close else ""
    return Declined(_REASONS[role], say(_REASONS[role], words=brief(utterance.typed(start, end))) + hint)
