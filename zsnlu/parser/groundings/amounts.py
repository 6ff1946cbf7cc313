"""Amounts, dates and times with their bounds, and columns against each other."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import cast

import numpy as np

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.utterance import token_set
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Compare, During, Exceeds
from zsnlu.query.operators.comparison import Relation
from zsnlu.text.amounts import Amount, readings
from zsnlu.text.operators import bounds
from zsnlu.text.question import TokenRange

TIMES = ("date", "clock", "day of year")
_TIMES_A_YEAR = {"year": 1, "month": 12}
_BETWEEN_COLUMNS: dict[str, Relation] = {
    "above_other": ">",
    "below_other": "<",
    "within_other": "<=",
    "equal_other": ">=",
}


def in_base_unit(amount: Amount, column: Column) -> tuple[float, float, str] | None:
    """The amount as the column counts, and how sure it is that they measure the same."""
    profile = column.profile
    for place, reading in enumerate(readings(amount)):
        if reading.dimension == profile.dimension and reading.dimension:
            factor = (
                _TIMES_A_YEAR[reading.per] / _TIMES_A_YEAR[profile.per]
                if {reading.per, profile.per} <= _TIMES_A_YEAR.keys()
                else 1
            )
            return reading.low * factor, reading.high * factor, "same" if not place else "same if reread"
    if profile.dimension in TIMES or amount.dimension in TIMES[1:] or not math.isfinite(amount.high - amount.low):
        return None
    if amount.dimension == "date":
        return (
            (amount.number, amount.number, "year") if not profile.dimension and amount.high - amount.low > 360 else None
        )
    scale = profile.size * (amount.number / amount.low if amount.low else 1)
    if not amount.dimension or not profile.dimension:
        return amount.low * scale, amount.high * scale, f"bare {bool(amount.dimension)} {bool(profile.dimension)}"
    counted = not (amount.dimension.isascii() or profile.dimension.isascii())
    return (amount.low * scale, amount.high * scale, "other counter") if counted else None


@cache
def _extent(column: Column) -> tuple[float, float]:
    finite = (
        column.low[np.isfinite(column.low)] if np.isfinite(column.low).any() else column.high[np.isfinite(column.high)]
    )
    return (float(finite.min()), float(finite.max())) if len(finite) else (math.nan, math.nan)


def _plausibility(column: Column, low: float, high: float) -> str:
    least, most = _extent(column)
    if high >= least and low <= most:
        return "among"
    slack = 400 if column.profile.dimension in TIMES else 0
    return "near" if least / 3 - slack <= high and low <= most * 3 + slack else "far"


def _bounded(space: Workspace, span: TokenRange, end: int, amount: Amount, source: str) -> Iterator[Grounding]:
    utterance, store = space.utterance, space.store
    bound, match, relations = next(
        (name, m, r) for name, after, r in bounds() if (m := after.match(utterance.normal, end))
    )
    last = utterance.covering(end, match.end())[1] if match[0] else span[1]
    tokens, window = token_set(span[0], last), space.window(span[0], last)
    convertible = {c: found for c in store.measures if (found := in_base_unit(amount, c))}
    sure = [c for c, found in convertible.items() if found[2].startswith("same")]
    likely = [c for c, (low, high, _) in convertible.items() if c not in sure and _plausibility(c, low, high) != "far"]
    names = [c for c in sure if c.kind == Kind.NAME]
    one, two = utterance.following(last)
    for column in [
        *space.likeliest("bounded", sure, window, 3),
        *space.likeliest("bounded", likely, window, 2),
        *names,
    ]:
        low, high, sureness = convertible[column]
        for relation in cast(list[Relation], relations):
            node = Compare(column, relation, low, high)
            rows, kind = store.run(node).rows, "time" if column.profile.dimension in TIMES else "amount"
            met = "none" if not rows else "all" if rows == column.holders else "some"
            flags = [
                f"bound {source} {sureness}", f"bound {kind} {bound} {relation}", f"bound {source} {bound} {column.kind}",
                f"bound {kind} {_plausibility(column, low, high)}", f"bound {bound == 'none'} {relation} meets {met}",
                f"bound {relation} {bound} before {one}", f"bound {relation} before {two}", f"bound among {min(len(sure), 3)} {sureness}",
                f"bound {source} preamble {span[0] < utterance.preamble}", f"bound {relation} {bound} {shape_of(column)}",
            ]  # fmt: skip
            if column.predicate is not None and len(relations) > 1:
                headers = space.alignment.headers
                flags += [
                    f"bound {relation} {bound} on {part}"
                    for part in (*headers.sides[column.predicate], *headers.lemmas[column.predicate])
                ]
            step = space.use("bounded", column, window, *flags)._replace(tokens=tokens)
            yield space.ground(node, column.holders, (span[0], last), kind, step)
    for table in store.schema.tables if "=" in relations else ():
        for start, finish in table.periods:
            if start.profile.dimension != "clock" and (found := convertible.get(start)):
                step = Step(
                    (space.flags("during", f"during {source} {bound}", f"during before {two}"),),
                    tokens,
                    space.reader(start) + space.reader(finish),
                )
                yield space.ground(During(start, finish, *found[:2]), table.rows, (span[0], last), "time", step)


def _against_now(space: Workspace) -> Iterator[Grounding]:
    """期限切れ, これから."""
    utterance, now = space.utterance, space.utterance.now
    moments = {"date": (now.toordinal(), now.toordinal() + 0.999), "clock": (now.hour * 60 + now.minute,) * 2}
    for cue in utterance.found("past", "coming"):
        relation: Relation = "<" if cue.name == "past" else ">="
        window, columns = (
            space.window(cue.start, cue.end),
            [c for c in space.store.measures if c.profile.dimension in moments],
        )
        for column in space.likeliest("dated", columns, window, 3):
            flags = (
                f"{cue.name} {shape_of(column)}",
                f"{cue.name} by {cue.text}",
                *(f"{cue.name} {side}" for side in space.alignment.headers.sides[column.predicate or 0]),
            )
            step = space.use("dated", column, window, *flags)._replace(tokens=cue.tokens)
            node = Compare(column, relation, *moments[column.profile.dimension])
            yield space.ground(node, column.holders, (cue.start, cue.end), "time", step)


def _between_columns(space: Workspace) -> Iterator[Grounding]:
    """予算オーバー, 発注点を下回る."""
    utterance, headers = space.utterance, space.alignment.headers
    after_amounts = {end + gap for (_, end), *_ in utterance.amounts for gap in (0, 1)}
    for cue in utterance.found(*_BETWEEN_COLUMNS)[-2:]:
        if cue.start in after_amounts and cue.name != "below_other":
            continue
        window, before = space.window(cue.start, cue.end), token_set(cue.start - 3, cue.end)
        columns = [c for c in space.store.measures if c.kind in (Kind.AMOUNT, Kind.DATE)]
        likely = dict.fromkeys(
            space.likeliest("limit", columns, before, 2) + space.likeliest("measured", columns, window, 4)
        )
        for column, other in permutations(likely, 2):
            dimensions = {column.profile.dimension, other.profile.dimension}
            if column.holders & other.holders and (len(dimensions) == 1 or not dimensions & set(TIMES)):
                ours, theirs = (headers.sides[c.predicate or 0] for c in (column, other))
                alike = _plausibility(column, *_extent(other)) == "among"
                flags = [
                    f"exceeds by {cue.text}",
                    f"exceeds {len(dimensions)} {alike}",
                    *(f"exceeds {cue.name} {a} {b}" for a in ours for b in theirs),
                ]
                flags += [f"limit {lemma}" for lemma in headers.lemmas[other.predicate or 0]] + [
                    f"measured {lemma}" for lemma in headers.lemmas[column.predicate or 0]
                ]
                step = space.use("limit", other, before, *flags) + space.use("measured", column, window)
                node = Exceeds(column, _BETWEEN_COLUMNS[cue.name], other)
                yield space.ground(
                    node, column.holders, (cue.start, cue.end), "exceeds", step._replace(tokens=cue.tokens)
                )


def ground_amounts(space: Workspace) -> Iterator[Grounding]:
    utterance = space.utterance
    for span, end, amount in utterance.amounts:
        yield from _bounded(space, span, end, amount, "amount")
    for cue in utterance.found("free"):
        yield from _bounded(space, (cue.start, cue.end), len(utterance.normal), Amount(0, 0, "yen", 0), "free")
    seen = set()
    for span, time in utterance.times:
        if time.dates:
            inner = any(other != span and other[0] <= span[0] and span[1] <= other[1] for other, _ in utterance.times)
            source = f"time {'again' if span in seen else 'now' if time.minute is not None else time.relative} {inner}"
            seen.add(span)
            yield from _bounded(space, span, time.end, time.dates, source)
    yield from _against_now(space)
    yield from _between_columns(space)
