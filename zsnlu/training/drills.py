"""Training questions from templates. They drill how conditions compose, and what a look-alike costs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random

from zsnlu.answer.entries import answers_of, total_of
from zsnlu.evaluation.gold import Gold
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.query import operators as op
from zsnlu.query.program import Program, Rows, walk
from zsnlu.query.voice import Voice, say
from zsnlu.store.local import Store
from zsnlu.text.tokens import words_of
from zsnlu.training.domains import Domain
from zsnlu.training.draws import DRILLS, Draw, words_for
from zsnlu.training.traps import lacking_column, lacking_degree, lacking_name, slipped

_TRAPS, _TRIES, _MOST_ANSWERS = 0.3, 12, 80
_COLUMNS, _NAMES = ("x", "y", "z", "group", "mark", "link", "measure", "far"), ("a", "b")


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
    "unnamed": lambda d: op.Which(d.where(), op.Values(d.where(), (d.x,))),
    "of_a_part": lambda d: op.Lacking(_a(d)),
    "by_another_degree": lambda d: op.Lacking(_a(d)),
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
_TEMPLATES = [(meaning, text) for meaning, texts in DRILLS["templates"].items() for text in texts]


class _Slots(dict[str, str]):
    """Fills a template. A name or a column is worded alike wherever it stands."""

    def __init__(self, draw: Draw, foreign: Sequence[str]) -> None:
        self.draw, self.foreign, self.pick = draw, foreign, draw.random.choice

    def _nouns(self, row: int) -> list[str]:
        table = self.draw.store.table_of(row)
        ending = words_of(self.draw.store.graph.label(self.draw.store.thing(row)))[-1]
        shared = table and any(hit.rows & table.rows == table.rows for hit in self.draw.store.words.hits(ending.key or "?"))
        names = [name for name in (table.names if table else ()) if name.isalpha() and not name.isascii() and len(name) < 6]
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
            case "foreign":
                return lacking_column(draw, "", self.foreign)
            case "degree_that":
                return self["degree"] + DRILLS["joins_a_noun"] * (words_of(self["degree"])[-1].pos != "形容詞")
            case "things" | "noun" | "target_noun":
                return pick(self._nouns(draw.target if slot == "target_noun" else draw.a) + [say("things")] * (slot != "things"))
        return pick(draw.words[getattr(draw, slot)])

    def __missing__(self, slot: str) -> str:
        return self.pick(DRILLS["words"][slot]) if slot in DRILLS["words"] else self.setdefault(slot, self._word(slot))


def _written(domain: Domain) -> dict[str, list[str]]:
    """By header, the nouns by which the domain's own questions ask for it."""
    labels = {predicate.id: predicate.label for predicate in domain.index.graph.predicates}
    said = [(labels.get(m.entry or ""), e.text[m.start : m.end]) for e in domain.examples for m in e.marks if m.role == "pred"]
    for gold in domain.questions:
        said += [(h, gold.text[a:b]) for h, (a, b) in zip(gold.entries.get("pred", ()), gold.marks, strict=False)]
    found: dict[str, list[str]] = {}
    for header, text in dict.fromkeys(said):
        if header and len(text) > 1 and all(word.noun and not word.numeral for word in words_of(text)) and "何" not in text:
            found.setdefault(header, []).append(text)
    return found


def _drill(draw: Draw, meaning: str, template: str, foreign: Sequence[str], trap: bool) -> Gold:
    store, program, slots = draw.store, MEANINGS[meaning](draw), _Slots(draw, foreign)
    result, last_turn = store.run(program), template.split(" / ")[-1]
    template.format_map(slots)
    if isinstance(program, op.Lacking | op.Which):
        return Gold(template.format_map(slots), "oos" if isinstance(program, op.Lacking) else "nosubj", False, {}, [], [])
    if result.reason or total_of(result) > _MOST_ANSWERS or any(not column.holders & program.subject(store) for column in program.columns):
        raise LookupError
    answers = [entry.id for entry in answers_of(store, result)]
    if trap and meaning not in ("two", "three", "mark_and", "each", "of_both"):
        slot = draw.random.choice([slot for slot in (*_COLUMNS, *_NAMES) if f"{{{slot}}}" in last_turn])
        slots[slot] = lacking_name(draw, slots[slot]) if slot in _NAMES else lacking_column(draw, slots[slot], foreign)
        answers = []
    elif meaning == "lookup" and draw.random.random() < _TRAPS / 2:
        slots["a"] = slipped(draw, slots["a"])
    *after, text = template.format_map(slots).split(" / ")
    uses = sorted({part.label for part in walk(program) if isinstance(part, Column)}) * bool(answers)
    return Gold(text, "lookup" if answers else "oos", False, {}, [], answers, after=after, uses=uses)


def drills(domain: Domain, foreign: Sequence[str], count: int, random: Random) -> Iterator[Gold]:
    """`foreign` are the headers of other KBs."""
    store, written = Store(domain.index), _written(domain)
    words: Mapping[Column, list[str]] = {c: words_for(store, c, written) for c in store.schema.columns}
    for _ in range(count):
        (meaning, template), trap = random.choice(_TEMPLATES), random.random() < _TRAPS
        for _ in range(_TRIES):
            with suppress(LookupError):
                yield _drill(Draw(store, words, random), meaning, template, foreign, trap)
                break
