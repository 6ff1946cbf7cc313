"""Along a link and back: a condition on one table, as a condition on another that is joined to it."""

from collections.abc import Iterator

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.utterance import token_set
from zsnlu.query.operators import Referred, Referring

_NAMING = ("header", "synonym", "word")


def may_hop(space: Workspace, column: Column, forward: bool, after: int, rows: RowSet) -> bool:
    """Aの師匠 is never A's pupil. In a graph, a hop onwards must be spoken of."""
    alignment, utterance, predicate = space.alignment, space.utterance, column.predicate or 0
    after += utterance.lemma(after) in "」』" or (after < utterance.size and utterance.words[after].pos == "接尾辞")
    if (
        not forward
        and utterance.lemma(after) == "の"
        and after + 1 < utterance.size
        and space.scope_of(rows) & column.holders
    ):
        slots = alignment.slots_in(*utterance.compounds[after + 1])
        if slots and all(alignment.evidence(slot, predicate) in _NAMING for slot in slots):
            return any(alignment.converse(slot, predicate) for slot in slots)
    for other in (name for name in space.names if not name.rows & rows and utterance.lemma(name.end) == "の"):
        slots = alignment.slots_in(*utterance.compounds[other.end + 1]) if other.end + 1 < utterance.size else []
        if other.start >= after and slots and all(alignment.evidence(slot, predicate) in _NAMING for slot in slots):
            return False  # it is that other name's
    free = [slot for slot, bit in enumerate(alignment.bits) if not space.named & bit]
    return not forward or column.table is not None or bool(space.gains[free, predicate].any())


def hop_step(space: Workspace, column: Column, forward: bool, after: int, what: str) -> Step:
    """`after` is where the words for the starting rows end."""
    alignment, predicate = space.alignment, column.predicate or 0
    slot = int(space.gains[:, predicate].argmax())
    named, converse = alignment.tokens[slot] >= after, alignment.converse(slot, predicate)
    way = f"{'to' if forward else 'from'} {what} {'joined' if column.table is not None else 'linked'}"
    flags = way, f"{way} before {space.utterance.following(after)[0]} {named} {converse}"
    return space.use("hop", column, token_set(after - 4, after + 4) & ~space.named, *flags)


def lifted(space: Workspace, found: list[Grounding]) -> Iterator[Grounding]:
    """Their rows are left empty, as following a link is dear in a large KB and most of them are given up."""
    store, slots = space.store, range(len(space.alignment.tokens))
    spoken = [c for c in store.links if any(space.alignment.converse(slot, c.predicate or 0) for slot in slots)]
    for node, rows, scope, start, end, sort, step in found:
        span, what = (start, end), sort[:4]
        for column, targets in store.links.items():
            in_a_sheet = column.table is not None
            if targets & (scope if in_a_sheet or column in spoken else rows) and may_hop(
                space, column, False, end, rows
            ):
                beyond = store.table_of(targets.bit_length() - 1)
                hop = hop_step(space, column, False, end, what) + Step(readers=space.reader(beyond) if beyond else ())
                yield Grounding(
                    Referring(column, node), 0, space.scope_of(column.holders), *span, f"lifted {what}", step + hop
                )
            back = isinstance(node, Referring) and node.column is column
            leads_on = column.holders & rows and not back and (in_a_sheet or sort.startswith(("name", "either name")))
            if leads_on and may_hop(space, column, True, end, rows):
                table = () if column.table is None else space.reader(store.schema.tables[column.table])
                hop = hop_step(space, column, True, end, what) + Step(readers=table)
                yield Grounding(Referred(column, node), 0, space.scope_of(targets), *span, f"lifted {what}", step + hop)
