"""Conditions that rest on a named thing: more than it has, or within a distance of it."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.groundings.amounts import in_base_unit
from zsnlu.parser.ranks import degree_step, degrees
from zsnlu.parser.twins import widened
from zsnlu.parser.utterance import token_set
from zsnlu.query.operators import Beyond, Within
from zsnlu.query.operators.comparison import MIRRORED
from zsnlu.text.operators import Relation

_DAYS_IN_A_YEAR = 365.2425
_REACH = 5  # tokens from a name to its より


def _margins(space: Workspace, after: int) -> Iterator[tuple[int, Relation, Step]]:
    """Each later amount by its place among the amounts, with its bound: 10歳以上, 2倍以上."""
    utterance = space.utterance
    for number, ((start, _), end, _) in enumerate(utterance.amounts):
        if start >= after:
            bound = utterance.bound(end)
            yield number, bound.relations[0], Step((space.flags("margin"),), token_set(start, bound.end))


def _beyond(space: Workspace, name: Grounding) -> Iterator[Grounding]:
    utterance = space.utterance
    columns = [column for column in space.store.measures if column.holders & name.rows]
    than = next((cue for cue in utterance.found("than") if 0 <= cue.start - name.end <= _REACH), None)
    if than and any(name.end <= other.start < than.start and other.rows != name.rows for other in space.names):
        return  # より goes with the nearest name
    for degree in degrees(space) if than else ():
        assert than
        window = space.window(min(name.start, degree.start), degree.end) & ~name.step.tokens
        for column in space.likeliest("ranked", columns, window, 3):
            if sign := degree.sign(column):
                step = (
                    name.step + degree_step(space, degree, column, window) + Step((space.flags("beyond"),), than.tokens)
                )
                column, widening = widened(space, column, space.named_rows)
                step, span = step + widening, (name.start, max(degree.end, than.end))
                yield space.ground(
                    Beyond(column, ">" if sign > 0 else "<", name.node), column.holders, span, "beyond", step
                )
                for number, relation, margin in _margins(space, than.end):
                    amount = utterance.amounts[number][2]
                    years = amount.number * _DAYS_IN_A_YEAR if column.profile.dimension == "date" else None
                    if shift := years or (in_base_unit(amount, column) or (0,))[0]:
                        node = Beyond(
                            column, relation if sign > 0 else MIRRORED[relation], name.node, shift=sign * shift
                        )
                        yield space.ground(node, column.holders, span, "beyond", step + margin)
    for number, relation, margin in _margins(space, name.end):
        (start, end), _, amount = utterance.amounts[number]
        if amount.dimension == "倍" and start - name.end <= _REACH:
            window = space.window(name.start, end) & ~name.step.tokens
            for column in space.likeliest("ranked", columns, window, 2):
                step = name.step + margin + space.use("ranked", column, window, "beyond times")
                yield space.ground(
                    Beyond(column, relation, name.node, amount.number),
                    column.holders,
                    (name.start, end),
                    "beyond",
                    step,
                )


def _within(space: Workspace, name: Grounding) -> Iterator[Grounding]:
    for number, _, margin in _margins(space, name.end):
        (_, end), _, amount = space.utterance.amounts[number]
        for table in space.store.schema.tables if amount.dimension == "length" else ():
            if table.place:
                step = name.step + margin + Step((space.flags("within", f"within {space.utterance.lemma(name.end)}"),))
                yield space.ground(
                    Within(table, name.node, amount.high / 1000), table.rows, (name.start, end), "within", step
                )


def ground_relative(space: Workspace, names: list[Grounding]) -> Iterator[Grounding]:
    for name in names:
        yield from _beyond(space, name)
        yield from _within(space, name)
