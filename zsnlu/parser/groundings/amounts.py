"""Amounts, dates and times with their bounds, and columns against each other."""

import math
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

import numpy as np

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.ranks import degrees
from zsnlu.parser.utterance import Bound, Cue, TokenSet, token_set
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Compare, During, Exceeds
from zsnlu.text.amounts import Amount, readings
from zsnlu.text.operators import DAY_PARTS, Relation, phrase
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
    counted = not (amount.dimension.isascii() or profile.dimension.isascii())
    if amount.dimension and profile.dimension and not counted:
        return None
    # A bare 80 is in the column's unit; 80万 is not in units of 万円; 3割 is 0.3 or 30.
    scales = (profile.size * (amount.number / amount.low if amount.low else 1), 1, 0.01)
    fitting = (
        s
        for s in scales[: 2 + (amount.dimension == "percent")]
        if _plausibility(column, amount.low * s, amount.high * s) != "far"
    )
    scale = next(fitting, scales[0])
    how = "other counter" if counted else f"bare {bool(amount.dimension)} {bool(profile.dimension)}"
    return amount.low * scale, amount.high * scale, how


@lru_cache(maxsize=1024)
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


def _in_its_year(column: Column, low: float, high: float) -> int:
    """The days from 2月13日 of about now to that of the nearest year in which the column's dates lie."""
    least, most = _extent(column)
    if (
        not 1 < least <= most < date.max.toordinal()
        or not 1 < low < date.max.toordinal()
        or (high >= least and low <= most)
    ):
        return 0
    day = date.fromordinal(int(low))
    years = range(date.fromordinal(int(least)).year, date.fromordinal(int(most)).year + 1)
    shifts = [date(year, day.month, 1).toordinal() + day.day - 1 - int(low) for year in years]
    return min((shift for shift in shifts if high + shift >= least and low + shift <= most), key=abs, default=0)


def _bounded(space: Workspace, span: TokenRange, said: Bound, amount: Amount, source: str) -> Iterator[Grounding]:
    utterance, store, headers = space.utterance, space.store, space.alignment.headers
    bound, relations, last = said.name, said.relations, max(said.end, span[1])
    tokens, window = token_set(span[0], last), space.window(span[0], last)
    convertible = {c: found for c in store.measures if (found := in_base_unit(amount, c))}
    sure = [c for c, found in convertible.items() if found[2].startswith("same")]
    likely = [c for c, (low, high, _) in convertible.items() if c not in sure and _plausibility(c, low, high) != "far"]
    names = [c for c in sure if c.kind == Kind.NAME]
    one, two = utterance.following(last)
    counter = utterance.words[span[1] - 1].key
    undated = source.startswith("time False") and bool(phrase("month_alone").match(utterance.question.piece(*span)))
    for column in [
        *space.likeliest("bounded", sure, window, 3),
        *space.likeliest("bounded", likely, window, 3),
        *names,
    ]:
        low, high, sureness = convertible[column]
        if undated and column.profile.dimension == "date" and (shift := _in_its_year(column, low, high)):
            low, high, sureness = low + shift, high + shift, "same in another year"
        kind, number = "time" if column.profile.dimension in TIMES else "amount", column.predicate
        shared = [
            f"bound {source} {sureness}", f"bound {source} {bound} {column.kind}",
            f"bound {kind} {_plausibility(column, low, high)}", f"bound among {min(len(sure), 3)} {sureness}",
            f"bound {source} preamble {span[0] < utterance.preamble}",
            f"bound {sureness} counted {counter[-2:] * (not counter.isdecimal())}",
            *(f"bound after cue {cue.name}" for cue in utterance.all_cues if 0 <= span[0] - cue.end <= 1),
            f"bound counter in header {counter in column.label and not counter.isdecimal()} {sureness}",
        ]  # fmt: skip
        for relation in relations:
            node = Compare(column, relation, low, high)
            rows = store.run(node).rows
            met = "none" if not rows else "all" if rows == column.holders else "some"
            flags = [
                f"bound {kind} {bound} {relation}", f"bound {bound == 'none'} {relation} meets {met}",
                f"bound {relation} {bound} before {one}", f"bound {relation} before {two}",
                f"bound {relation} {bound} {shape_of(column)}",
            ]  # fmt: skip
            if number is not None and len(relations) > 1:
                flags += [f"bound {relation} {bound} on {x}" for x in (*headers.sides[number], *headers.lemmas[number])]
            step = space.use("bounded", column, window, *shared, *flags)._replace(tokens=tokens)
            yield space.ground(node, column.holders, (span[0], last), kind, step)
    for table in store.schema.tables if "=" in relations else ():
        for start, finish in table.periods:
            if found := convertible.get(start):
                step = Step(
                    (space.flags(f"during {start.kind}", f"during {source} {bound}", f"during before {two}"),),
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


def _relations_of_columns(space: Workspace) -> Iterator[tuple[Cue, Relation, TokenSet]]:
    after_amounts = {end + gap for (_, end), *_ in space.utterance.amounts for gap in (0, 1)}
    for cue in space.utterance.found(*_BETWEEN_COLUMNS)[-2:]:
        if cue.start not in after_amounts or cue.name == "below_other":
            yield cue, _BETWEEN_COLUMNS[cue.name], cue.tokens
    for cue in (cue for cue in space.utterance.found("than")[-1:] if cue.start not in after_amounts):
        for word in (word for word in degrees(space) if word.start >= cue.end - 1):
            yield cue, ">" if word.degree.sign > 0 else "<", cue.tokens | token_set(word.start, word.end)


def _comparable(column: Column, other: Column) -> bool:
    dimensions = {column.profile.dimension, other.profile.dimension}
    alike = len(dimensions) == 1 or not any(d and d.isascii() for d in dimensions) or dimensions == {"", "yen"}
    return alike and column is not other and bool(column.holders & other.holders)


def _between_columns(space: Workspace) -> Iterator[Grounding]:
    """予算オーバー, 発注点を下回る. The noun just before the cue is the limit, unless it is the subject."""
    utterance, headers = space.utterance, space.alignment.headers
    columns = [c for c in space.store.measures if c.kind in (Kind.AMOUNT, Kind.DATE)]
    for cue, relation, tokens in _relations_of_columns(space):
        nouns = [n for n in range(max(cue.start - 2, 0), cue.start) if utterance.words[n].noun]
        limiting = nouns and not phrase("subject_particle").fullmatch(utterance.between(nouns[-1] + 1, cue.start))
        before = token_set(utterance.compounds[nouns[-1]][0], cue.start) if limiting else 0
        window = space.window(cue.start, tokens.bit_length()) & ~before
        for other in space.likeliest("limit", columns, before or cue.tokens, 2 if before else 3):
            for column in space.likeliest("measured", (c for c in columns if _comparable(c, other)), window, 3):
                own, others, apart = column.predicate or 0, other.predicate or 0, column.number - other.number
                flags = [
                    f"exceeds by {cue.text}",
                    f"exceeds {column.profile == other.profile} {_plausibility(column, *_extent(other))}",
                    f"exceeds a neighbour {abs(apart) == 1} {apart > 0} {relation}",
                    f"exceeds a limit that is said {bool(before)}",
                    *(f"exceeds {cue.name} {a} {b}" for a in headers.sides[own] for b in headers.sides[others]),
                    *(f"limit {lemma}" for lemma in headers.lemmas[others]),
                    *(f"measured {lemma}" for lemma in headers.lemmas[own]),
                ]
                step = space.use("limit", other, before or cue.tokens, *flags) + space.use("measured", column, window)
                node, span = Exceeds(column, relation, other), (cue.start, tokens.bit_length())
                yield space.ground(node, column.holders, span, "exceeds", step._replace(tokens=tokens))


def ground_amounts(space: Workspace) -> Iterator[Grounding]:
    utterance = space.utterance
    for span, end, amount in utterance.amounts:
        yield from _bounded(space, span, utterance.bound(end), amount, "amount")
    for cue in utterance.found("free", "paid"):
        bound = Bound(cue.name, ["=" if cue.name == "free" else ">"], cue.end)
        yield from _bounded(space, (cue.start, cue.end), bound, Amount(0, 0, "yen", 0), cue.name)
    for cue in utterance.found(*DAY_PARTS):
        first, _, last = DAY_PARTS[cue.name]
        part = Amount(first, last, "clock", first)
        yield from _bounded(space, (cue.start, cue.end), Bound("part", ["="], cue.end), part, "part of the day")
    seen = set()
    for span, time in utterance.times:
        if time.dates:
            inner = any(other != span and other[0] <= span[0] and span[1] <= other[1] for other, _ in utterance.times)
            source = f"time {'again' if span in seen else 'now' if time.minute is not None else time.relative} {inner}"
            seen.add(span)
            yield from _bounded(space, span, utterance.bound(time.end), time.dates, source)
    yield from _against_now(space)
    yield from _between_columns(space)
