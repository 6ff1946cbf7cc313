"""Conditions: named values, bounds on amounts, and yes-or-no attributes, each possibly negated."""

from collections.abc import Sequence
from dataclasses import replace

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Place, gap
from zsnlu.answer.query import Affirms, Bound, Condition, Declined, OneOf, Path, Step
from zsnlu.answer.scales import direction
from zsnlu.answer.values import TIMES
from zsnlu.kb.index.profile import sample_values
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import contains, overlaps
from zsnlu.text.amounts import Amount, find_amounts, parse_value
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold

_NEAR, _ADJACENT = 8, 3  # characters between a value and the words for its predicate
_LIKE_VALUES = 0.4  # the similarity from which two predicates hold values of one sort
_POSSIBLE = 0.04  # the least probability at which a span may name a condition's predicate
_AS_FITTING = 0.15  # an implied predicate this close to the best one is tried too


class ConditionReader:
    """Reads the conditions on `things`; with none, on what is sought, of which `examples` may be some."""

    def __init__(self, clauses: Clauses, things: Sequence[int], examples: Sequence[int] = ()) -> None:
        self.clauses, self.things, self.examples, self.cues = clauses, things, things or examples, clauses.cues
        self.meanings, self.graph, self.index = clauses.meanings, clauses.graph, clauses.index
        self.usual = clauses.expected(self.examples)

    def _negated(self, start: int, end: int) -> bool:
        """Whether a negation stands in these characters, or after them and before the next condition."""
        following = [place[0] for link in self.clauses.free if (place := self.clauses.place(link))[0] >= end]
        limit = min([*following, self.cues.sentence(end)[1]])
        pause = self.cues.find("between_conditions", end + 1, limit)
        match = self.cues.find("negation", start)
        if match is None and not self.things:
            match = self.cues.find("excluding", start)
        if match is None or match.start() >= (pause.start() if pause else limit):
            return False
        self.clauses.explained.append(match.span())
        return True

    def _beside(self, place: Place) -> list[Link]:
        """The predicate spans near a value in its sentence, nearest first, and of two as near the one before."""
        sentence, where = self.cues.sentence(place[0]), self.clauses.place
        links = [link for link in self.clauses.links("pred") if overlaps(where(link), sentence)]
        return sorted(links, key=lambda link: (gap(where(link), place), where(link)[0] > place[0]))

    def _reach(self, predicates: tuple[int, ...]) -> Path:
        """The path from the things to these predicates: through a neighbour, if only that has them."""
        clauses, last = self.clauses, Step(predicates)
        around = clauses.neighbours(self.examples) if self.usual.isdisjoint(predicates) else {}
        leads = {step.predicates[0]: step for step, ends in around.items() if clauses.expected(ends) & set(predicates)}
        link = next((link for link in clauses.links("pred") if link.entry in leads), None)
        best = link.entry if link else clauses.likest(leads)
        if best is None:
            return (last,)
        clauses.settle(link, best)
        return leads[best], last

    def _amount_predicate(self, amount: Amount, place: Place, bounded: bool) -> int | None:
        clauses, measures = self.clauses, self.meanings.measures
        for link in self._beside(place):
            scales = {choice.entry for choice in link.choices if measures(choice.entry, amount)}
            found, distance = clauses.best_among(link, scales), gap(clauses.place(link), place)
            near = distance <= _NEAR if bounded or self.things else distance < _ADJACENT
            if found and near and (found.probability > _POSSIBLE or not distance):
                clauses.settle(link, found.entry)
                return found.entry
        values = [link.entry for link in clauses.links("obj") if overlaps(clauses.place(link), place)]
        holders = {p for value in values if value is not None for p in self.graph.predicates_to(value)}
        everything = self.usual or range(len(self.graph.predicates))
        fitting = {p for p in (holders & self.usual if self.usual else holders) or everything if measures(p, amount)}
        with_units = {predicate for predicate in fitting if self.meanings.dimension(predicate)}
        best = clauses.likest(with_units or fitting) if amount.dimension or holders else None
        if best is not None and len(with_units) != 1:
            clauses.settle(None, best)
        return best

    def _orders(self, predicate: int, end: int) -> tuple[tuple[int, ...], int] | None:
        """Which values the words after an amount accept, and where those words end."""
        if bound := self.cues.bound(end):
            return bound
        if not pattern("than").match(self.cues.text, end):
            return (0,), end
        word = self.cues.comparative(end)
        sign = direction(self.clauses, word, predicate)
        return ((sign,), word.place[1]) if word and sign else None

    def _names(self, dates: set[int]) -> list[Place]:
        """Where a number is part of a name."""

        def is_name(link: Link) -> bool:
            is_value = link.role == "obj" and link.entry is not None
            # With no other subject, a name that the KB lacks and that opens with a date is that date.
            dated = link.entry is None and not self.things and self.clauses.place(link)[0] in dates
            return (link.role == "subj" and not dated) or (
                is_value and not parse_value(self.graph.label(link.entry or 0))
            )

        return [self.clauses.place(link) for link in self.clauses.reading.links if is_name(link)]

    def amounts(self, within: Place) -> list[Condition]:
        """An amount without 以下 or the like is a condition only if a predicate can be found for it."""
        clauses, conditions = self.clauses, []
        found = find_amounts(clauses.question.normal)
        names = self._names({start for start, _, amount in found if amount.dimension in TIMES})
        for start, end, amount in found:
            place = start, end
            bounded = bool(self.cues.bound(end) or pattern("than").match(self.cues.text, end))
            taken = any(overlaps(place, other) for other in names + clauses.explained)
            in_label = any(
                contains(self.cues.place(span), place) for span in clauses.reading.sentence.predicate_mentions
            )
            in_a_span = any(contains(clauses.place(link), place) for link in clauses.links("pred"))
            is_a_rate = in_a_span and not bounded and pattern("each").match(self.cues.text, start)  # 一日の料金
            if taken or in_label or is_a_rate or not overlaps(place, within):
                continue
            predicate = self._amount_predicate(amount, place, bounded)
            accepted = None if predicate is None else self._orders(predicate, end)
            if predicate is None or accepted is None:
                if bounded:
                    raise Declined("incomparable", value=clauses.question.normal[start:end])
                continue
            orders, stop = accepted
            for link in [link for link in clauses.free if overlaps(clauses.place(link), (start, stop))]:
                clauses.drop(link)
            clauses.explained.append((start, stop))
            path = self._reach(clauses.synonyms(predicate, self.things))
            conditions.append(Condition(path, Bound(amount, orders), self._negated(stop + bounded, stop)))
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

    def _may_hold(self, predicate: int, value: int | None) -> bool:
        """Whether a value is an entity like those that a predicate leads to."""
        if value is None or self.graph.is_literal(value):
            return False
        held = [thing for sample in sample_values(self.graph, predicate) for thing in self.index.things_behind(sample)]
        return not self.clauses.expected(held).isdisjoint(self.graph.predicates_of(value))

    def _spoken_predicate(self, link: Link, holding: set[int]) -> tuple[Link, int] | None:
        clauses, place, values = self.clauses, self.clauses.place(link), self.index.value_vectors
        beside = self._beside(place)
        for other in beside:
            found, distance = clauses.best_among(other, holding), gap(clauses.place(other), place)
            plausible = found and (found.probability > _POSSIBLE or other.entry is None)
            if found and (found.entry == other.entry or (plausible and distance <= _ADJACENT)):
                return other, found.entry
        # A yes-or-no question may well name a value that its predicate never has.
        for other in beside if self.things else ():
            entry, near = other.entry, gap(clauses.place(other), place) <= _NEAR
            if entry is None or not near or self.meanings.is_switch(entry):
                continue
            alike = any(values[entry] @ values[predicate] > _LIKE_VALUES for predicate in holding)
            if alike or self._may_hold(entry, link.entry):
                return other, entry
        return None

    def _implied_predicates(self, link: Link, holding: set[int]) -> list[int]:
        if not holding:
            raise Declined("no_value", words=self.clauses.said(link))
        fits, usual = self.clauses.fits, sorted(holding & self.usual or holding)
        close = [p for p in usual if self.things or fits[p] > max(fits[usual]) - _AS_FITTING]
        self.clauses.doubts.flags["several implied"] += len(close) > 1
        return sorted(close, key=lambda predicate: -fits[predicate])

    def _value(self, link: Link) -> Condition:
        clauses, (_, end), said = self.clauses, self.clauses.place(link), self.clauses.question.piece(*link.span)
        denied = bool(pattern("no").fullmatch(said))
        if (denied or pattern("yes").fullmatch(said)) and not said.isdigit():
            for owner in self._beside(clauses.place(link))[:1]:
                if gap(clauses.place(owner), clauses.place(link)) <= _ADJACENT:
                    clauses.drop(link)
                    return self.switch(owner, denied, end)
        test = self._test(link)
        holding, stop = self._holding(link, test), end
        if spoken := self._spoken_predicate(link, holding):
            other, predicate = spoken
            if holding == {predicate}:
                clauses.drop(other)
            else:
                clauses.settle(other, predicate)
            predicates, stop = [predicate], max(end, clauses.place(other)[1])
        else:
            predicates = self._implied_predicates(link, holding)
        if link.entry is None:
            clauses.drop(link, "unmapped value")
        else:
            clauses.take(link)
        alike = tuple(dict.fromkeys(other for one in predicates for other in clauses.synonyms(one, self.things)))
        return Condition(self._reach(alike), test, self._negated(end, stop))

    def values(self) -> list[Condition]:
        """Values that か or または joins form one condition."""
        conditions, links = list[Condition](), self.clauses.links("obj")
        for previous, link in zip([None, *links], links, strict=False):
            condition = self._value(link)
            joined = previous and pattern("or").fullmatch(self.cues.between(previous.span, link.span))
            one, other = conditions[-1].test if joined else None, condition.test
            if isinstance(one, OneOf) and isinstance(other, OneOf) and conditions[-1].path == condition.path:
                conditions[-1] = replace(condition, test=OneOf(one.terms | other.terms))
            else:
                conditions.append(condition)
        return conditions

    def switch(self, link: Link, denied: bool = False, end: int = 0) -> Condition:
        """A predicate on its own as a condition: 駐車場のある, 予約がいらない."""
        step = self.clauses.step(link, self.things)
        start, stop = self.clauses.place(link)
        negated = self._negated(end or start, max(stop, end))
        return Condition((step,) if step.inverse else self._reach(step.predicates), Affirms(), negated != denied)
