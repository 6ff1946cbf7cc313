"""The program that each kind of template means."""

from collections.abc import Callable

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.query import operators as op
from zsnlu.query.program import Program, Rows
from zsnlu.training.draws import Draw


def _a(d: Draw) -> Rows:
    return d.named(d.a)


def _pair(d: Draw) -> Rows:
    return op.Either((_a(d), d.named(d.b)))


def _ranked(d: Draw, *conditions: Rows, first: int = 1, count: int = 1) -> Rows:
    return op.Rank(d.where(*conditions), d.measure, d.sign, first, count)


def _beyond(d: Draw, row: int) -> Rows:
    return op.Beyond(d.measure, ">" if d.sign > 0 else "<", d.named(row))


def _by_target(d: Draw) -> Rows:
    return op.Referring(d.link, d.named(d.target))


def _single(d: Draw, rows: Rows) -> Rows:
    if d.store.run(rows).rows.bit_count() != 1:
        raise LookupError
    return rows


def _added(d: Draw, dimension: str = "") -> Column:
    if d.measure.kind != Kind.AMOUNT or dimension not in ("", d.measure.profile.dimension):
        raise LookupError
    return d.measure


MEANINGS: dict[str, Callable[[Draw], Program]] = {
    "lookup": lambda d: op.Values(_a(d), (d.x,)),
    **dict.fromkeys(("unnamed", "unknown", "unanswerable"), lambda d: op.Lacking(_a(d))),
    "price": lambda d: op.Values(_a(d), (d.price,)),
    "about": lambda d: op.About(_a(d)),
    "of_a_kind": lambda d: op.Things(d.where(d.kind)),
    "count_of_a_kind": lambda d: op.Count(d.where(d.kind)),
    "valued_of_a_kind": lambda d: op.Things(d.where(d.kind, d.valued)),
    "bounded_of_a_kind": lambda d: op.Things(d.where(d.kind, d.compared(d.relation))),
    "extreme_of_a_kind": lambda d: op.Things(_ranked(d, d.kind)),
    "open_at": lambda d: op.Things(d.where(op.OpenAt(d.table, (), 60 * d.hour))),
    "open_on": lambda d: op.Things(d.where(op.OpenAt(d.table, (d.day,)))),
    "is_open": lambda d: op.Holds(_a(d), op.OpenAt(d.table, (d.day,))),
    "is_closed": lambda d: op.Holds(_a(d), op.Not(op.OpenAt(d.table, (d.day,)))),
    "is_linked": lambda d: op.Holds(_a(d), _by_target(d)),
    "is_linked_back": lambda d: op.Holds(d.named(d.target), op.Referring(d.link, _a(d))),
    "avoiding": lambda d: op.Things(d.where(op.Not(d.item))),
    "with_item": lambda d: op.Things(d.where(d.item)),
    "hop_twice": lambda d: op.Values(op.Referred(d.link, _a(d)), (d.link,)),
    "of_two_targets": lambda d: op.Things(op.Rank(op.Referred(d.link, _pair(d)), d.far_measure, d.sign)),
    "total_of_all": lambda d: op.Total(d.where(), (_added(d),)),
    "by_degree": lambda d: op.Things(_ranked(d, _pair(d))),
    "extreme_by_degree": lambda d: op.Things(_ranked(d)),
    "times": lambda d: op.Times(_a(d), (_added(d, "yen"),), (3,)),
    "has_value_after_all": lambda d: op.Holds(_a(d), d.valued),
    "both_marked": lambda d: op.Holds(_pair(d), op.Has(d.mark), every=True),
    "extreme_holder": lambda d: op.Values(_ranked(d), (d.link,)),
    "hop_valued": lambda d: op.Things(d.where(_by_target(d), d.valued)),
    "hop_fact": lambda d: op.Values(_single(d, d.where(_by_target(d), d.valued)), (d.x,)),
    "hop_count": lambda d: op.Count(d.where(_by_target(d))),
    "hop_extreme": lambda d: op.Things(_ranked(d, _by_target(d))),
    "two": lambda d: op.Values(_a(d), (d.x, d.y)),
    "three": lambda d: op.Values(_a(d), (d.x, d.y, d.z)),
    "of_both": lambda d: op.Values(_pair(d), (d.x,)),
    "each": lambda d: op.Each(_pair(d), op.Values(_a(d), (d.x,)), op.Values(d.named(d.b), (d.y,))),
    "has_value": lambda d: op.Holds(_a(d), d.valued),
    "has_rival": lambda d: op.Holds(_a(d), d.rivalled),
    "has_amount": lambda d: op.Holds(_a(d), d.compared("=")),
    "meets_bound": lambda d: op.Holds(_a(d), d.compared(d.relation)),
    "both_have": lambda d: op.Holds(test=d.valued, rows=_pair(d), every=True),
    "which_has": lambda d: op.Things(d.where(_pair(d), d.valued)),
    "it_has": lambda d: op.Holds(_a(d), d.rivalled),
    "same": lambda d: op.Same(column=d.group, rows=_pair(d)),
    "differ": lambda d: op.Same(column=d.group, rows=_pair(d), negated=True),
    "of_two": lambda d: op.Things(_ranked(d, _pair(d))),
    "beats": lambda d: op.Holds(_a(d), _beyond(d, d.b)),
    "beyond": lambda d: op.Things(d.where(_beyond(d, d.a))),
    "gap": lambda d: op.Difference(_a(d), _added(d), d.named(d.b), d.measure),
    "all": lambda d: op.Things(d.where()),
    "count_all": lambda d: op.Count(d.where()),
    "valued": lambda d: op.Things(d.where(d.valued)),
    "not_valued": lambda d: op.Things(d.where(op.Not(d.valued))),
    "either": lambda d: op.Things(d.where(op.Either((d.valued, d.rivalled)))),
    "neither": lambda d: op.Things(d.where(op.Not(op.Either((d.valued, d.rivalled))))),
    "count_valued": lambda d: op.Count(d.where(d.valued)),
    "marked": lambda d: op.Things(d.where(op.Has(d.mark))),
    "unmarked": lambda d: op.Things(d.where(op.Not(op.Has(d.mark)))),
    "its_mark": lambda d: op.Values(_a(d), (d.mark,)),
    "mark_and": lambda d: op.Values(_a(d), (d.mark, d.x)),
    "valued_and_marked": lambda d: op.Things(d.where(d.valued, op.Has(d.mark))),
    "valued_or_marked": lambda d: op.Things(d.where(op.Either((d.valued, op.Has(d.mark))))),
    "bounded": lambda d: op.Things(d.where(d.compared(d.relation))),
    "valued_and_bounded": lambda d: op.Things(d.where(d.valued, d.compared(d.relation))),
    "count_bounded": lambda d: op.Count(d.where(d.compared(d.relation))),
    "extreme": lambda d: op.Things(_ranked(d)),
    "extreme_valued": lambda d: op.Things(_ranked(d, d.valued)),
    "extreme_bounded": lambda d: op.Things(_ranked(d, d.compared(d.relation))),
    "extreme_fact": lambda d: op.Values(_ranked(d), (d.x,)),
    "extreme_amount": lambda d: op.Values(_ranked(d), (d.measure,)),
    "second": lambda d: op.Things(_ranked(d, first=2)),
    "top": lambda d: op.Things(_ranked(d, count=3)),
    "top_unsaid": lambda d: op.Things(op.Rank(d.where(), _added(d), 1, 1, 3)),
    "exceeding": lambda d: op.Things(d.where(op.Exceeds(_added(d), ">", d.limit))),
    "short_of": lambda d: op.Things(d.where(op.Exceeds(_added(d), "<", d.limit))),
    "nearest": lambda d: op.Things(op.Nearest(d.table, _a(d), d.where())),
    "most": lambda d: op.Most(d.where(), d.group, 1),
    "total": lambda d: op.Total(d.where(d.valued), (_added(d),)),
    "total_of_two": lambda d: op.Total(_pair(d), (_added(d),)),
    "mean": lambda d: op.Total(d.where(), (_added(d),), mean=True),
    "distinct": lambda d: op.Values(d.where(), (d.group,)),
    "hop": lambda d: op.Values(op.Referred(d.link, _a(d)), (d.far,)),
    "hop_back": lambda d: op.Things(d.where(op.Referring(d.link, d.far_valued))),
    "extreme_hop": lambda d: op.Values(_ranked(d), (d.link,)),
}
