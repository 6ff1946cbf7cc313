"""Conditions: named values, bounds on amounts, and yes-or-no attributes, each possibly negated."""

from collections.abc import Sequence
from dataclasses import replace

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Place, pattern
from zsnlu.answer.query import Affirms, Bound, Condition, Declined, OneOf, Path, Step
from zsnlu.answer.values import TIMES
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import overlaps
from zsnlu.text.amounts import Amount, find_amounts, parse_value
from zsnlu.text.normal import fold

_NEAR = 8  # characters between a value and the words for its predicate
_RANKS = ("位",)


def direction(signs: list[int], dimension: str | None, looks_like_years: bool = False) -> int:
    return signs[1 if dimension in TIMES or looks_like_years else 2 if dimension in _RANKS else 0]


def _gap(one: Place, other: Place) -> int:
    return max(one[0] - other[1], other[0] - one[1], 0)


class ConditionReader:
    """Reads the conditions on `things`, or on anything if there are none."""

    def __init__(self, clauses: Clauses, things: Sequence[int], kinds: Sequence[int] = ()) -> None:
        self.clauses, self.things, self.cues = clauses, things, clauses.cues
        self.meanings, self.graph, self.index = clauses.meanings, clauses.graph, clauses.index
        usual = [*map(self.index.expected_predicates, things), *(self.graph.class_predicates[kind] for kind in kinds)]
        self.usual = frozenset().union(*usual)
        self.last_end = 0  # where the last condition's words end

    def _negated(self, start: int, end: int) -> bool:
        """Whether a negation stands in these characters, or after them and before the next condition."""
        following = [place[0] for link in self.clauses.free if (place := self.clauses.place(link))[0] >= end]
        limit = min([*following, self.cues.sentence(end)[1]])
        pause = self.cues.find("between_conditions", end + 1, limit)
        match = self.cues.find("negation", start)
        self.last_end = max(self.last_end, end)
        if match is None or match.start() >= (pause.start() if pause else limit):
            return False
        self.clauses.explained.append(match.span())
        self.last_end = max(self.last_end, match.end())
        return True

    def _beside(self, place: Place) -> list[Link]:
        """The predicate spans near a value in its sentence, nearest first, and of two as near the one before."""
        sentence, where = self.cues.sentence(place[0]), self.clauses.place
        links = [link for link in self.clauses.links("pred") if overlaps(where(link), sentence)]
        return sorted(links, key=lambda link: _gap(where(link), place) + 0.5 * (where(link)[0] > place[0]))

    def _reach(self, predicates: tuple[int, ...]) -> Path:
        """The path from the things to these predicates: through a neighbour, if only that has them."""
        if not self.usual or self.usual & set(predicates):
            return (Step(predicates),)
        things = self.things or [m for k in self.graph.class_predicates if self.graph.class_predicates[k] <= self.usual for m in self.graph.members[k][:20].tolist()]
        leads = [
            step
            for step, others in self.clauses.neighbours(things).items()
            if any(self.index.expected_predicates(other) & set(predicates) for other in others)
        ]
        if not leads:
            return (Step(predicates),)
        for link in self.clauses.links("pred"):
            for step in leads:
                if link.entry in step.predicates:
                    self.clauses.take(link)
                    return step, Step(predicates)
        best = self.clauses.guess(step.predicates[0] for step in leads)
        return next(step for step in leads if best in step.predicates), Step(predicates)

    def _amount_predicate(self, amount: Amount, place: Place, bounded: bool) -> int | None:
        clauses = self.clauses
        for link in self._beside(place):
            fitting = {choice.entry for choice in link.choices if self.meanings.measures(choice.entry, amount)}
            found = clauses.best_among(link, fitting)
            near = _gap(clauses.place(link), place) <= (_NEAR if bounded or self.things else 2)
            if found and near and (found[0] == link.entry or found[1] > 0.03 or overlaps(clauses.place(link), place)):
                clauses.take(link, found[1] + (link.confidence if link.entry is None else 0) / 2)
                return found[0]
        holders = {p for link in clauses.links("obj") if link.entry is not None and overlaps(clauses.place(link), place) for p in self.graph.predicates_to(link.entry)}
        everything = self.usual or range(len(self.graph.predicates))
        fitting = {p for p in holders or everything if self.meanings.measures(p, amount)}
        united = {p for p in fitting if self.meanings.dimension([p])}
        if len(united) == 1 and amount.dimension:
            return united.pop()
        return clauses.guess(united or fitting) if amount.dimension or holders else None

    def amounts(self, is_check: bool) -> list[Condition]:
        """An amount without 以下 or the like counts as a condition only if a predicate can be found for it."""
        clauses, conditions = self.clauses, []
        names = [clauses.place(link) for link in clauses.reading.links if link.role == "subj"]
        names += [clauses.place(link) for link in clauses.links("obj") if link.entry is not None and self.meanings.amount(link.entry, 0) is None]
        for start, end, amount in find_amounts(clauses.question.normal):
            bound, than = self.cues.bound(end), pattern("than").match(self.cues.text, end)
            if any(overlaps((start, end), place) for place in names + clauses.explained):
                continue
            inside_predicate = any(overlaps((start, end), clauses.place(link)) for link in clauses.links("pred"))
            if (self.things and not is_check) or (inside_predicate and not bound and not than):
                continue
            predicate = self._amount_predicate(amount, (start, end), bool(bound or than))
            if predicate is None:
                if bound or than:
                    raise Declined("incomparable", value=clauses.question.normal[start:end])
                continue
            orders, stop = bound or ((0,), end)
            if than and not bound:
                word = self.cues.comparative(end)
                sign = word and direction(word.signs, amount.dimension)
                if not word or not sign:
                    raise Declined("incomparable", value=clauses.question.normal[start:end])
                orders, stop = (sign,), word.place[1]
            for link in [link for link in clauses.free if overlaps(clauses.place(link), (start, stop))]:
                clauses.drop(link)
            clauses.explained.append((start, stop))
            path = self._reach(clauses.synonyms(predicate, self.things))
            conditions.append(Condition(path, Bound(amount, orders), self._negated(stop + 1 if bound else stop, stop)))
        return conditions

    def _test(self, link: Link) -> OneOf | Bound:
        said = self.clauses.question.key(*link.span)
        if link.entry is None:
            return OneOf(frozenset(), said, loose=True)
        label = self.graph.label(link.entry)
        terms, key = frozenset(self.index.equivalents(link.entry)), fold(label)
        if not self.graph.is_literal(link.entry):
            return OneOf(terms, key)
        if (free := parse_value(label)) and free.dimension and not free.number:  # 無料 is any amount of nothing
            return Bound(free, (0,))
        return OneOf(terms, said if said in key else key, loose=bool(self.things) or (said in key and said != key))

    def _holding(self, link: Link, test: OneOf | Bound) -> set[int]:
        """The predicates that have the named value."""
        terms = test.terms if isinstance(test, OneOf) else [link.entry]
        holding = {p for term in terms if term is not None for p in self.graph.predicates_to(term)}
        for thing in self.things if isinstance(test, OneOf) else ():
            rows = self.graph.facts[self.graph.by_subject[thing]].tolist()
            holding |= {predicate for _, predicate, value, _ in rows if self.meanings.passes(value, predicate, test)}
        return holding

    def _value_predicates(self, link: Link, holding: set[int]) -> tuple[tuple[int, ...], Place]:
        clauses, place = self.clauses, self.clauses.place(link)
        beside = self._beside(place)
        for other in beside:
            found = clauses.best_among(other, holding)
            if found and (found[0] == other.entry or (found[1] > 0.05 and _gap(clauses.place(other), place) <= 3)):
                clauses.take(other, max(found[1], 0.5))
                return clauses.synonyms(found[0], self.things), (place[0], max(place[1], clauses.place(other)[1]))
        # A yes-or-no question may well name a value that its predicate never has.
        for other in beside if self.things and not self.cues.find("asking", *self.cues.sentence(place[0])) else ():
            if other.entry is not None and not self.meanings.is_switch(other.entry) and holding and _gap(clauses.place(other), place) <= _NEAR:
                if any(clauses.index.value_vectors[other.entry] @ clauses.index.value_vectors[p] > 0.4 for p in holding):
                    clauses.take(other)
                    return clauses.synonyms(other.entry, self.things), (place[0], max(place[1], clauses.place(other)[1]))
        if not holding:
            raise Declined("no_value", words=clauses.said(link))
        usual = sorted(holding & self.usual or holding, key=lambda p: (-clauses.fits[p], p))
        close = tuple(p for p in usual if clauses.fits[p] > clauses.fits[usual[0]] - (1 if self.things else 0.15))
        clauses.doubts.flags["several implied"] += len(close) > 1
        return tuple(dict.fromkeys(p for one in close for p in clauses.synonyms(one, self.things))), place

    def values(self) -> list[Condition]:
        clauses, conditions, previous = self.clauses, list[Condition](), None
        for link in clauses.links("obj"):
            said = clauses.question.piece(*link.span)
            if (truth := not pattern("no").fullmatch(said)) is False or pattern("yes").fullmatch(said):
                owners = [o for o in self._beside(clauses.place(link)) if _gap(clauses.place(o), clauses.place(link)) <= 3]
                if owners and not said.isdigit():
                    clauses.drop(link)
                    conditions.append(self.switch(owners[0], not truth, clauses.place(link)[1]))
                    continue
            test = self._test(link)
            predicates, place = self._value_predicates(link, self._holding(link, test))
            clauses.take(link, None if link.entry is not None else 0.8)
            condition = Condition(self._reach(predicates), test, self._negated(clauses.place(link)[1], place[1]))
            last = conditions[-1] if previous and pattern("or").fullmatch(self.cues.between(previous.span, link.span)) else None
            if last and isinstance(last.test, OneOf) and isinstance(test, OneOf) and last.path == condition.path:
                conditions[-1] = replace(condition, test=OneOf(last.test.terms | test.terms))
            else:
                conditions.append(condition)
            previous = link
        return conditions

    def switch(self, link: Link, denied: bool = False, end: int = 0) -> Condition:
        """A predicate on its own as a condition: 駐車場のある, 予約がいらない."""
        step = self.clauses.step(link, self.things)
        start, stop = self.clauses.place(link)
        negated = self._negated(end or start, max(stop, end))
        return Condition((step,) if step.inverse else self._reach(step.predicates), Affirms(), negated != denied)
