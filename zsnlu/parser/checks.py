"""Propose questions whose answer is yes or no."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Draft, Grounding, Step
from zsnlu.parser.groundings.unknown import UNKNOWN
from zsnlu.parser.heads import Heads
from zsnlu.parser.twins import widened
from zsnlu.query.operators import Has, Holds, Same


def _misplaced(draft: Draft, name: Grounding) -> bool:
    """A name is tested for only after a description, as in 一番安いのはAですか."""
    own = [grounding for grounding in draft.groundings if grounding.sort != "context"]
    named = draft.rows.bit_count() == 1 and all(grounding.sort.startswith("name") for grounding in own)
    return not draft.history and (named or any(name.start < g.start and g.sort != "beyond" for g in own[-1:]))


def _may_test(draft: Draft, test: Grounding) -> bool:
    is_a_name = test.sort.startswith(("name", "either name")) and test.rows.bit_count() < 3
    is_a_lookup = isinstance(test.node, Has) and draft.rows.bit_count() == 1
    return not (test.sort == UNKNOWN or is_a_lookup or (is_a_name and _misplaced(draft, test)))


def _wins(heads: Heads, draft: Draft, free: list[Grounding], after: int) -> Iterator[Draft]:
    for name in (name for name in free if name.sort.startswith("name") and name.rows.bit_count() == 1):
        flags = heads.space.flags(f"wins before {heads.utterance.following(name.end)[0]} {name.start >= after}")
        yield heads.finish(draft, Holds(name.node, draft.node), "wins", name.step + Step((flags,)))


def _holds(heads: Heads, draft: Draft, free: list[Grounding], after: int) -> Iterator[Draft]:
    scope, both = heads.space.scope_of(draft.rows), heads.utterance.found("both")[:1]
    for test in (test for test in free if test.scope & scope and _may_test(draft, test)):
        kind = next((column.kind for column in test.node.columns), "")
        following = (f"test then {words}" for words in heads.utterance.following(test.end))
        flags = heads.space.flags(f"test {test.sort} {test.start >= after}", f"test {test.sort} {kind}", *following)
        step = test.step + Step((flags,))
        if not (both and any(grounding.sort == "either name" for grounding in (test, *draft.groundings))):
            yield heads.finish(draft, Holds(draft.node, test.node), "holds", step)
        if draft.rows.bit_count() > 1 and (both or draft.groundings[-1].sort.startswith("either")):
            every = Step(tokens=sum(cue.tokens for cue in both))
            yield heads.finish(draft, Holds(draft.node, test.node, True), "every", step + every)


def _same(heads: Heads, draft: Draft) -> Iterator[Draft]:
    space, free = heads.space, heads.free(draft)
    for cue in space.utterance.found("same", "different")[-1:]:
        for asked in space.likeliest("asked", heads.columns(draft), free, 2):
            column, widening = widened(space, asked, draft.rows)
            step = space.use("asked", asked, free, f"same by {cue.text}") + widening
            for by_year in (False, True)[: 1 + (column.profile.dimension == "date")]:
                years = space.flags(f"same {by_year} {column.kind} {bool(space.utterance.found('year'))}")
                program = Same(draft.node, column, cue.name == "different", by_year)
                yield heads.finish(draft, program, "same", step + Step((years,), cue.tokens))


def checks(heads: Heads, draft: Draft) -> Iterator[Draft]:
    free = [grounding for grounding in heads.groundings if not grounding.step.tokens & draft.step.tokens]
    after = max((grounding.end for grounding in draft.groundings), default=0)
    if "rank" in draft.history:
        yield from _wins(heads, draft, free, after)
    if draft.groundings and draft.rows:
        yield from _holds(heads, draft, free, after)
    if draft.groundings and 1 < draft.rows.bit_count() <= 4:
        yield from _same(heads, draft)
