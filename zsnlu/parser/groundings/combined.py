"""Conditions made of others: the pieces of a name, or, across a join, and not."""

from collections.abc import Iterable, Iterator
from itertools import permutations

from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.groundings.amounts import ground_amounts
from zsnlu.parser.groundings.joins import lifted
from zsnlu.parser.groundings.marks import ground_marks
from zsnlu.parser.groundings.relative import ground_relative
from zsnlu.parser.groundings.schedules import ground_schedules
from zsnlu.parser.groundings.unknown import ground_unknown
from zsnlu.parser.groundings.words import ground_words
from zsnlu.parser.utterance import Cue, token_set
from zsnlu.parser.weights import size_of
from zsnlu.query.operators import Contains, Either, Not, Referring, Select
from zsnlu.text.operators import phrase

_MOST_PLAIN, _MOST_COMBINED, _MOST_LIFTED, _MOST = 20, 5, 10, 24
_NEGATION_REACH, _OR_REACH = 6, 7


def _best(space: Workspace, found: Iterable[Grounding], count: int) -> list[Grounding]:
    """Best first, without those that are far worse than leaving their words alone."""
    least = space.promise(space.blank) - space.margin
    return [g for g in sorted(found, key=space.worth, reverse=True)[:count] if space.worth(g) >= least]


def _joined(space: Workspace, found: list[Grounding], count: int) -> list[Grounding]:
    return [g._replace(rows=space.store.run(g.node).rows) for g in _best(space, lifted(space, found), count)]


def _pieces(space: Workspace, words: list[Grounding]) -> Iterator[Grounding]:
    """濃口 and 10L, of one name."""
    for one, other in permutations(words, 2):
        rows = one.rows & other.rows
        near = 0 <= other.start - one.end <= 2 and not phrase("apart").search(
            space.utterance.between(one.end, other.start)
        )
        if rows and near and one.node.columns == other.node.columns and one.node != other.node:
            narrows = f"pieces {one.sort} {rows != one.rows} {rows != other.rows} {size_of(rows.bit_count())}"
            step = (
                one.step
                + other.step
                + Step((space.flags(narrows, f"pieces by {space.utterance.between(one.end, other.start)[:2]}"),))
            )
            yield Grounding(
                Select((one.node, other.node)), rows, one.scope & other.scope, one.start, other.end, one.sort, step
            )


def _either(space: Workspace, firsts: list[Grounding], found: list[Grounding]) -> Iterator[Grounding]:
    utterance = space.utterance
    for one in firsts:
        for other in found:
            if (
                not 0 <= other.start - one.end <= _OR_REACH
                or not one.scope & other.scope
                or one.step.tokens & other.step.tokens
            ):
                continue
            gap, between = utterance.between(one.end, other.start), token_set(one.end, other.start)
            same = one.node.columns == other.node.columns or one.sort[:4] == other.sort[:4] == "name"
            cue = next((cue for cue in utterance.found("or") if cue.tokens & between), None)
            listing = phrase("listing").search(gap)
            if other.rows & ~one.rows and (cue or (same and listing)):
                how = (
                    gap.strip("、 『』「」")[:3]
                    if phrase("listing").fullmatch(gap)
                    else cue.text
                    if cue
                    else f"apart {listing and listing[0][:2]}"
                )
                flags = space.flags(
                    f"either {same} {how}",
                    f"either {one.sort} {other.sort}",
                    f"either overlap {bool(one.rows & other.rows)}",
                )
                step = one.step + other.step + Step((flags,), cue.tokens if cue else 0)
                parts = one.node.parts if isinstance(one.node, Either) else (one.node,)
                yield Grounding(
                    Either((*parts, other.node)),
                    one.rows | other.rows,
                    one.scope | other.scope,
                    one.start,
                    other.end,
                    f"either {one.sort[:4]}",
                    step,
                )


def _negation_flags(space: Workspace, inner: Grounding, cue: Cue) -> tuple[str, ...]:
    between = space.alignment.slots_in(inner.end, cue.start)
    nouns = sum(space.alignment.sorts[slot] == "noun" for slot in between)
    kind = next((column.kind for column in inner.node.columns), Kind.NAME)
    return (
        f"not {cue.text}",
        f"not by way of {' '.join(space.utterance.lemma(n) for n in range(inner.end, cue.start))[:12]} {cue.name}",
        f"not twice {isinstance(inner.node, Not)} {inner.sort[:3]}",
        f"not {cue.name} {inner.sort} {kind}",
        f"not after {min(len(between), 3)} words {min(nouns, 2)} nouns {cue.start < inner.start}",
    )


def _negated(space: Workspace, found: list[Grounding]) -> Iterator[Grounding]:
    alignment, cues = space.alignment, space.utterance.found("negation", "closing_negation", "avoidance")
    # The フリー of バリアフリー negates nothing where that is a header.
    cues = [c for c in cues if c.name == "avoidance" or not alignment.in_a_header(alignment.slots_in(c.start, c.end))]
    for inner in found:
        for cue in cues:
            prefixed = cue.end in (inner.start, inner.start + 1) and phrase("negating_prefix").fullmatch(cue.text)
            if (prefixed or -1 <= cue.start - inner.end <= _NEGATION_REACH) and not cue.tokens & inner.step.tokens:
                step = inner.step + Step(
                    (space.flags(*_negation_flags(space, inner, cue)),), cue.tokens * (cue.name != "avoidance")
                )
                node = inner.node.inner if isinstance(inner.node, Not) else Not(inner.node)
                if cue.name != "avoidance" or isinstance(inner.node, Contains | Either):
                    yield space.ground(
                        node, inner.scope, (inner.start, max(inner.end, cue.end)), f"not {inner.sort[:4]}", step
                    )


def ground(space: Workspace) -> list[Grounding]:
    """The likeliest, in the order of the question."""
    words = _best(space, ground_words(space), _MOST_PLAIN)
    words = _best(space, words + _best(space, _pieces(space, words), _MOST_COMBINED), _MOST_PLAIN + 2)
    space.names = [grounding for grounding in words if grounding.rows.bit_count() <= 3]
    space.names = list({(name.rows, name.start): name for name in reversed(space.names)}.values())
    space.names = sorted(space.names, key=space.worth, reverse=True)[:4]
    space.named = space.names[0].step.tokens if space.names else 0
    others = [
        *ground_amounts(space),
        *ground_schedules(space),
        *ground_marks(space),
        *ground_relative(space, space.names),
    ]
    plain = _best(space, words + others, _MOST_PLAIN + 4)
    found = list(plain)
    either = _best(space, _either(space, found, found), _MOST_COMBINED)
    found += either + _best(space, _either(space, either[:2], found), 2)
    if space.store.links:
        joined = _joined(space, _best(space, found, _MOST_LIFTED), _MOST_LIFTED)
        found += joined + _joined(space, [g for g in joined[:4] if isinstance(g.node, Referring)], 3)
    negated = _best(space, _negated(space, found), 2 * _MOST_COMBINED)
    found += negated + _best(space, _negated(space, negated[:3]), 2)
    chosen = _best(space, found, _MOST)
    chosen += [grounding for grounding in either[:1] if all(grounding is not other for other in chosen)]
    taken = 0
    for grounding in plain:  # each word keeps its best plain meaning, however many combinations outscore it
        chosen += [grounding] * (bool(grounding.step.tokens & ~taken) and all(grounding is not g for g in chosen))
        taken |= grounding.step.tokens
    found = chosen + _best(space, ground_unknown(space, words), 2)
    return sorted(found, key=lambda grounding: grounding.start)
