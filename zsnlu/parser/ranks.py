"""Propose extremes, places and the nearest."""

from collections.abc import Iterator
from typing import NamedTuple

from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Draft, Step, Workspace
from zsnlu.parser.twins import widened
from zsnlu.parser.utterance import TokenSet, token_set
from zsnlu.parser.weights import graded, size_of
from zsnlu.parser.word_likeness import shape_of
from zsnlu.query.operators import Compare, Nearest, Rank, Select
from zsnlu.query.program import Rows
from zsnlu.text.operators import DEGREES, Degree, phrase

_BARE = {
    "top": Degree(1, {"位": -1}, ""),
    "bottom": Degree(-1, {"位": 1}, ""),
    "superlative": Degree(1, {}, ""),
    "next": Degree(-1, {}, "日付 時刻"),
}
_MOST_PLACES = 50


class DegreeWord(NamedTuple):
    name: str
    start: int
    end: int
    degree: Degree

    def sign(self, column: Column) -> int:
        rate = column.kind == Kind.AMOUNT and phrase("rate").search(column.label)
        return self.degree.end("speed" if rate else column.profile.dimension)


def degrees(space: Workspace) -> list[DegreeWord]:
    return [DegreeWord(cue.name, cue.start, cue.end, DEGREES[cue.name]) for cue in space.utterance.found(*DEGREES)][-3:]


def bare_degrees(space: Workspace) -> list[DegreeWord]:
    """トップ, 最多: these say which end, and not of what."""
    return [DegreeWord(cue.name, cue.start, cue.end, _BARE[cue.name]) for cue in space.utterance.found(*_BARE)]


def degree_step(space: Workspace, word: DegreeWord, column: Column, window: TokenSet) -> Step:
    """A word of degree also says what it compares: 重い is no reason to rank by price."""
    about, headers, predicate = word.degree.about.split(), space.alignment.headers, column.predicate or 0
    encode = space.store.index.language.encoder.text
    likeness = max((float(encode(text) @ headers.vectors[predicate]) for text in about), default=0.0)
    slots = space.alignment.slots_in(word.start, word.end)
    others = [slot for slot, bit in enumerate(space.alignment.bits) if window & bit and slot not in slots]
    told = bool(space.gains[others, predicate].max(initial=0) > 1)
    features = graded(f"degree about, told {told}", likeness) | {
        f"{word.name} {shape_of(column)}": 1,
        f"{word.name} told {told}": 1,
    }
    features[f"{word.name} {shape_of(column)} told {told}"] = 1
    features |= graded("degree word like header", float(space.alignment.raw[slots, predicate, :5].max(initial=0)))
    features |= {f"{word.name} on {lemma}": 1 for lemma in headers.lemmas[predicate]}
    return space.use("ranked", column, window) + Step((space.weights.part(features),), token_set(word.start, word.end))


def _places(space: Workspace, used: TokenSet) -> Iterator[tuple[int, int, Step]]:
    """The first place, how many, and the words that say so."""
    utterance = space.utterance
    cues = [cue for cue in utterance.found("superlative", "top", "bottom", "order", "which") if not cue.tokens & used]
    cued, names = sum({cue.tokens for cue in cues}), sorted({cue.name for cue in cues}) or ["bare"]
    yield 1, 1, Step((space.flags(*(f"extreme {name}" for name in names)),), cued)
    for cue in utterance.found("second"):
        yield 2, 1, Step((space.flags("second"),), cued | cue.tokens)
    for token in space.alignment.tokens:
        amount = next((amount for (start, _), _, amount in utterance.amounts if start == token), None)
        word = utterance.words[token].key
        number = amount.number if amount else int(word) if word.isdecimal() else 0
        if 1 < number <= _MOST_PLACES and number == int(number) and not used >> token & 1:
            end = utterance.compounds[token][1]
            counter, tokens = (
                utterance.question.piece(token + 1, min(end, token + 3)),
                cued | token_set(token, min(end, token + 3)),
            )
            for sort, place in (("nth", (int(number), 1)), ("top", (1, int(number)))):
                yield (
                    *place,
                    Step((space.flags(f"{sort} counted {counter}", *(f"{sort} {name}" for name in names)),), tokens),
                )


def _coming(space: Workspace, inner: Rows, column: Column) -> Rows | None:
    now = space.utterance.now
    moment = {"date": now.toordinal(), "clock": now.hour * 60 + now.minute}.get(column.profile.dimension)
    return None if moment is None else Select((inner, Compare(column, ">=", moment, moment)))


def _finished(space: Workspace, draft: Draft, step: Step, node: Rows, what: str) -> Draft:
    rows = space.store.run(node).rows
    sizes = space.flags(
        f"{what} of {size_of(draft.rows.bit_count())} {draft.groundings[-1].sort if draft.groundings else ''}"
    )
    ranked = space.extended(draft, step + Step((sizes,)), node, rows)
    ranked.history += f"{what} "
    return ranked


def ranked(space: Workspace, draft: Draft) -> Iterator[Draft]:
    used, utterance = draft.step.tokens, space.utterance
    bare = bare_degrees(space)
    words = [word for word in degrees(space) if not token_set(word.start, word.end) & used]
    words += [
        word for word in bare if (not words or word.name == "next") and not token_set(word.start, word.end) & used
    ]
    if not (words or utterance.found("near", "far")) or draft.rows.bit_count() < 2:
        return
    places, columns = (
        list(_places(space, used)),
        [column for column in space.store.measures if column.holders & draft.rows],
    )
    for word in words:
        window = space.window(word.start, word.end, after=4) & ~used
        suited = [column for column in columns if word.sign(column)]
        steps = {
            column: degree_step(space, word, column, window) for column in space.likeliest("ranked", suited, window, 6)
        }
        for column in sorted(steps, key=lambda column: -space.extended(draft, steps[column]).score)[:3]:
            if inner := _coming(space, draft.node, column) if word.name == "next" else draft.node:
                key, widening = widened(space, column, draft.rows)
                for first, count, step in places:
                    node: Rows = Rank(inner, key, word.sign(column), first, count)
                    yield _finished(space, draft, steps[column] + step + widening, node, "rank")
    for cue in utterance.found("near", "far")[-1:] if draft.table and draft.table.place else ():
        assert draft.table
        for origin in (name for name in space.names if not name.step.tokens & used and name.rows.bit_count() == 1):
            flags = space.flags(f"nearest {cue.text}", f"nearest from {utterance.following(origin.end)[0]}")
            for first, count, step in places:
                node = Nearest(draft.table, origin.node, draft.node, 1 if cue.name == "far" else -1, first, count)
                yield _finished(space, draft, origin.step + step + Step((flags,), cue.tokens), node, "nearest")
