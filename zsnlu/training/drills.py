"""Training questions from templates. They drill how conditions compose, and what a look-alike costs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random

from zsnlu.answer.entries import answers_of, total_of
from zsnlu.evaluation.gold import Gold
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.query.program import walk
from zsnlu.query.voice import Voice, day_name, say
from zsnlu.store.local import Store
from zsnlu.text.tokens import words_of
from zsnlu.training.domains import Domain
from zsnlu.training.draws import DRILLS, Draw, words_for
from zsnlu.training.meanings import MEANINGS
from zsnlu.training.thinning import NO_COLUMN, NO_THING
from zsnlu.training.traps import Foreign, lacking_column, lacking_degree, lacking_name, lacking_word, slipped

_TRAPS, _TRIES, _MOST_ANSWERS = 0.3, 12, 80
_COLUMNS, _NAMES = ("x", "y", "z", "group", "mark", "link", "measure", "far"), ("a", "b")
_TEMPLATES = [(meaning, text) for meaning, texts in DRILLS["templates"].items() for text in texts]


class _Slots(dict[str, str]):
    """Fills a template. A name or a column is worded alike wherever it stands."""

    def __init__(self, draw: Draw, foreign: Foreign) -> None:
        self.draw, self.foreign, self.pick = draw, foreign, draw.random.choice

    def _nouns(self, row: int) -> list[str]:
        table = self.draw.store.table_of(row)
        ending = words_of(self.draw.store.graph.label(self.draw.store.thing(row)))[-1]
        shared = table and any(
            hit.rows & table.rows == table.rows for hit in self.draw.store.words.hits(ending.key or "?")
        )
        names = [
            name for name in (table.names if table else ()) if name.isalpha() and not name.isascii() and len(name) < 6
        ]
        return names + [ending.surface] * bool(shared and ending.noun)

    def _word(self, slot: str) -> str:
        draw, pick = self.draw, self.pick
        match slot:
            case "a" | "b":
                return draw.name(getattr(draw, slot))
            case "value" | "rival" | "far_value":
                valued = getattr(draw, {"value": "valued", "rival": "rivalled", "far_value": "far_valued"}[slot])
                return draw.text(valued.column, valued.term)
            case "amount":
                return Voice(draw.store).amount(draw.measure, draw.amount)
            case "bound":
                return pick(DRILLS["bounds" if draw.measure.kind == Kind.AMOUNT else "time_bounds"][draw.relation])
            case "degree":
                return pick(DRILLS["degrees"].get(draw.measure.profile.dimension, DRILLS["degrees"][""])[draw.sign > 0])
            case "other_degree":
                return lacking_degree(draw)
            case "own_degree":
                held = Counter(column.profile.dimension for column in draw.store.measures)
                dimension = draw.measure.profile.dimension
                return pick(DRILLS["own_degrees"][dimension if held[dimension] == 1 else ""][draw.sign > 0])
            case "target_name":
                return draw.text(draw.link, draw.store.thing(draw.target))
            case "foreign_header" | "foreign_value" | "foreign_noun" | "foreign_name":
                return lacking_word(draw, getattr(self.foreign, slot.removeprefix("foreign_") + "s"))
            case "kind" | "item":
                return getattr(draw, slot).words
            case "hour":
                return str(draw.hour)
            case "weekday":
                return day_name(draw.day)
            case "far_degree":
                return pick(
                    DRILLS["degrees"].get(draw.far_measure.profile.dimension, DRILLS["degrees"][""])[draw.sign > 0]
                )
            case "degree_that":
                return self["degree"] + DRILLS["joins_a_noun"] * (words_of(self["degree"])[-1].pos != "形容詞")
            case "things" | "noun" | "target_noun":
                return pick(
                    self._nouns(draw.target if slot == "target_noun" else draw.a) + [say("things")] * (slot != "things")
                )
        return pick(draw.words[getattr(draw, slot)])

    def __missing__(self, slot: str) -> str:
        return self.pick(DRILLS["words"][slot]) if slot in DRILLS["words"] else self.setdefault(slot, self._word(slot))


def _written(domain: Domain) -> dict[str, list[str]]:
    """By header, the nouns by which the domain's own questions ask for it."""
    labels = {predicate.id: predicate.label for predicate in domain.index.graph.predicates}
    said = [
        (labels.get(m.entry or ""), e.text[m.start : m.end])
        for e in domain.examples
        for m in e.marks
        if m.role == "pred"
    ]
    for gold in domain.questions:
        said += [(h, gold.text[a:b]) for h, (a, b) in zip(gold.entries.get("pred", ()), gold.marks, strict=False)]
    found: dict[str, list[str]] = {}
    for header, text in dict.fromkeys(said):
        if (
            header
            and len(text) > 1
            and all(word.noun and not word.numeral for word in words_of(text))
            and "何" not in text
        ):
            found.setdefault(header, []).append(text)
    return found


def _drill(draw: Draw, meaning: str, template: str, foreign: Foreign, trap: bool) -> Gold:
    store, program, slots = draw.store, MEANINGS[meaning](draw), _Slots(draw, foreign)
    result, last_turn = store.run(program), template.split(" / ")[-1]
    template.format_map(slots)
    kind = {"unnamed": "nosubj", "unknown": NO_THING, "unanswerable": "oos"}.get(meaning)
    if kind:
        *after, text = template.format_map(slots).split(" / ")
        return Gold(text, kind, False, {}, [], [], after=after)
    if (
        result.reason
        or total_of(result) > _MOST_ANSWERS
        or any(not column.holders & program.subject(store) for column in program.columns)
    ):
        raise LookupError
    answers = [entry.id for entry in answers_of(store, result)]
    if trap and meaning not in ("two", "three", "mark_and", "each", "of_both"):
        slot = draw.random.choice([slot for slot in (*_COLUMNS, *_NAMES) if f"{{{slot}}}" in last_turn])
        slots[slot] = lacking_name(draw, slots[slot]) if slot in _NAMES else lacking_column(draw, slots[slot], foreign)
        answers, kind = [], (NO_THING if slot in _NAMES else NO_COLUMN) if meaning == "lookup" else "oos"
    elif meaning == "lookup" and draw.random.random() < _TRAPS / 2:
        slots["a"] = slipped(draw, slots["a"])
    *after, text = template.format_map(slots).split(" / ")
    uses = sorted({part.label for part in walk(program) if isinstance(part, Column)}) * bool(answers)
    return Gold(text, kind or "lookup", False, {}, [], answers, after=after, uses=uses)


def drills(domain: Domain, foreign: Foreign, count: int, random: Random) -> Iterator[Gold]:
    store, written = Store(domain.index), _written(domain)
    words: Mapping[Column, list[str]] = {c: words_for(store, c, written) for c in store.schema.columns}
    for _ in range(count):
        (meaning, template), trap = random.choice(_TEMPLATES), random.random() < _TRAPS
        for _ in range(_TRIES):
            with suppress(LookupError):
                yield _drill(Draw(store, words, random), meaning, template, foreign, trap)
                break
