"""Columns that a row has or lacks, named by their header: 駐車場がある, 在庫切れ."""

from collections.abc import Iterator

from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.utterance import token_set
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Has, Not
from zsnlu.text.operators import agreement


def ground_marks(space: Workspace) -> Iterator[Grounding]:
    utterance, alignment, store = space.utterance, space.alignment, space.store
    marks = [column for column in store.schema.columns if column.kind == Kind.MARK]
    others = [column for column in store.schema.columns if column.kind != Kind.MARK]
    for column in space.likeliest("marked", marks, space.all_tokens, 3) + space.likeliest(
        "marked", others, space.all_tokens, 2
    ):
        slot = int(space.gains[:, column.predicate].argmax())
        found = store.run(Has(column))
        if not space.gains[slot, column.predicate] or (column.kind != Kind.MARK and not found.failing):
            continue
        start, end = utterance.compounds[alignment.tokens[slot]]
        _, opposed = agreement(alignment.sides[slot], alignment.headers.sides[column.predicate or 0])
        used_up = column.kind in (Kind.AMOUNT, Kind.MARK) and utterance.found("used_up")
        sort = "mark" if column.kind == Kind.MARK else "filled"
        verb = next((utterance.lemma(n) for n in alignment.tokens[slot + 1 : slot + 2]), "$")
        flags = (
            f"{sort} before {utterance.following(end)[1]}",
            f"{sort} then {verb}",
            f"{sort} used up {bool(used_up)}",
            f"has {shape_of(column)} {column.profile.blank_means_no}",
        )
        step = space.use("marked", column, token_set(start - 2, end + 3), *flags)
        yield space.ground(Has(column), column.holders, (start, alignment.tokens[slot] + 1), sort, step)
        if opposed or used_up:  # 喫煙 asked of a column for 禁煙
            step += Step((space.flags("mark opposed" if opposed else "used up"),), used_up[0].tokens if used_up else 0)
            yield space.ground(Not(Has(column)), column.holders, (start, end), sort, step)
