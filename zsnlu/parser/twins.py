"""In a graph, two things may state one fact under different predicates: 生年 and 生年月日."""

from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Step, Workspace
from zsnlu.parser.weights import graded
from zsnlu.text.operators import agreement

_FEW_ROWS, _LEAST_LIKENESS = 4, 0.45


def widened(space: Workspace, column: Column, rows: RowSet) -> tuple[Column, Step]:
    """The column, joined with the one most like it among those of the rows that lack it."""
    lacking, headers, own = rows & ~column.holders, space.alignment.headers, column.predicate
    if column.table is not None or own is None or not 0 < lacking.bit_count() < rows.bit_count() <= _FEW_ROWS:
        return column, Step()
    likeness = {
        other: float(headers.vectors[own] @ headers.vectors[other.predicate])
        for other in space.store.columns_of(lacking)
        if other.predicate is not None and other.profile.dimension == column.profile.dimension
        if not other.holders & column.holders & rows
        and not agreement(headers.sides[own], headers.sides[other.predicate])[1]
    }
    twin = max(likeness, key=likeness.__getitem__, default=None)
    if twin is None or likeness[twin] < _LEAST_LIKENESS:
        return column, Step()
    features = graded("twin likeness", likeness[twin]) | {
        "twin": 1,
        f"twin beside it {bool(twin.holders & column.holders)}": 1,
    }
    return space.store.joined(column, twin), Step((space.weights.part(features),), readers=space.reader(twin))
