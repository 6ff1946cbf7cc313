"""The part that each word plays in a finished program, read as a sequence: name の asked は."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Draft, Workspace
from zsnlu.query.operators import Beyond, Holds, Rank, Referred, Referring
from zsnlu.query.program import Program, Rows, walk

_ROLES: dict[type, str] = {Rank: "ranked", Beyond: "ranked", Referred: "hop to", Referring: "hop from"}


class Phrase(NamedTuple):
    """Neighbouring words that play one part."""

    role: str
    start: int
    end: int
    about: frozenset[int]  # predicates
    noun: bool


def roles_of_columns(program: Program) -> dict[int, str]:
    """By predicate."""
    roles: dict[int, set[str]] = {}
    for node in walk(program):
        for field in vars(node).values() if isinstance(node, (Rows, Program)) else ():
            for column in field if type(field) is tuple else (field,):
                if type(column) is Column:
                    role = _ROLES.get(type(node), "tested" if isinstance(node, Rows) else "asked")
                    for part in column.parts or (column,):
                        if part.predicate is not None:
                            roles.setdefault(part.predicate, set()).add(role)
    return {predicate: "+".join(sorted(own)) for predicate, own in roles.items()}


def _taken(space: Workspace, draft: Draft, token: int) -> tuple[str, frozenset[int]]:
    for grounding in draft.groundings:
        if grounding.step.tokens >> token & 1:
            way = f" {type(grounding.node).__name__}" * grounding.sort.startswith("lifted")
            return grounding.sort.removesuffix(" reworded") + way, frozenset(grounding.step.readers)
    if isinstance(draft.program, Holds) and not space.utterance.cued >> token & 1:
        return "test", frozenset(column.predicate or 0 for column in draft.program.columns)
    return "cue" if space.utterance.cued >> token & 1 else "operand", frozenset()


def _phrases(space: Workspace, draft: Draft, readings: dict[int, int | None], roles: dict[int, str]) -> list[Phrase]:
    alignment, phrases = space.alignment, list[Phrase]()
    for slot, token in enumerate(alignment.tokens):
        sort, about = alignment.sorts[slot], frozenset[int]()
        if slot not in readings:
            role, about = _taken(space, draft, token)
        elif sort in ("asking", "filler"):
            role = sort
        elif (reader := readings[slot]) is not None:
            role, about = (
                "table" if reader >= alignment.predicates else roles.get(reader, "tested"),
                frozenset([reader]),
            )
        elif sort == "other" or token < space.utterance.preamble:
            continue
        else:
            role = "unread"
        if phrases and phrases[-1].role == role and phrases[-1].about == about:
            phrases[-1] = phrases[-1]._replace(end=token + 1, noun=sort != "other")
        else:
            phrases.append(Phrase(role, token, token + 1, about, sort != "other"))
    return phrases


def of_the_sequence(
    space: Workspace, draft: Draft, head: str, readings: dict[int, int | None], roles: dict[int, str]
) -> Iterator[str]:
    utterance, phrases = space.utterance, _phrases(space, draft, readings, roles)
    for one, other in pairwise(phrases):
        joint = "+" if one.end == other.start else utterance.following(one.end)[0]
        pair = f"{one.role} then {'its ' * bool(one.about & other.about)}{other.role}"
        yield from (pair, f"{pair} by {joint} {one.noun}")
    for phrase in phrases:
        yield f"{phrase.role} in {head} before {utterance.following(phrase.end)[0] if phrase.noun else 'a verb'}"
    meant = [phrase for phrase in phrases if phrase.role not in ("asking", "filler")]
    for what, last in (("word", meant[-1:]), ("noun", [phrase for phrase in meant if phrase.noun][-1:])):
        for phrase in last:
            yield f"{head} last {what} {phrase.role}"
            yield f"{head} last {what} {phrase.role} before {utterance.following(phrase.end)[0]} {utterance.asking[0]}"
    yield f"{head} ends {' '.join(phrase.role for phrase in phrases[-2:])}"
