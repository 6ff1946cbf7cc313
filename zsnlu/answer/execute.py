"""Run a query on the index, keeping the facts that the result rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from zsnlu.answer.query import (
    Affirms,
    Condition,
    Count,
    Declined,
    Extreme,
    Holds,
    OneOf,
    Path,
    Query,
    Same,
    Selection,
    Step,
    Things,
    Values,
    Wins,
)
from zsnlu.answer.values import Meanings, compare
from zsnlu.text.amounts import Amount
from zsnlu.text.normal import fold, normalize

_SCANNED_VALUES = 2000  # a larger predicate is searched by exact value alone, unless the question demands more


class Reached(NamedTuple):
    value: int
    predicate: int
    facts: tuple[int, ...]


class Finding(NamedTuple):
    thing: int
    path: Path
    values: list[int]


@dataclass
class Result:
    answers: list[int] | bool | int = False  # terms, yes or no, or a count
    candidates: list[int] = field(default_factory=list)  # the things that met the conditions
    things: list[int] = field(default_factory=list)  # those of them at the extreme, if one was asked for
    findings: list[Finding] = field(default_factory=list)  # for a question on values
    facts: list[int] = field(default_factory=list)
    passed: dict[Condition, set[int]] = field(default_factory=dict)  # the values that passed each test
    bridges: set[tuple[int, int]] = field(default_factory=set)  # a literal, and the entity whose name it spells
    compared: set[int] = field(default_factory=set)  # values that were read as amounts or as words


class Execution:
    def __init__(self, meanings: Meanings) -> None:
        self.meanings, self.index, self.graph = meanings, meanings.index, meanings.graph
        self.result = Result()

    def _step(self, term: int, step: Step) -> list[Reached]:
        graph = self.graph
        if step.inverse:
            ends = self.index.equivalents(term)
            found = [(end, p, fact) for end in ends for p in step.predicates for fact in graph.facts_to(end, p)]
            self.result.bridges |= {(end, term) for end, _, _ in found if end != term}
            return [Reached(graph.subject(fact), p, (fact,)) for _, p, fact in found]
        things = self.index.things_behind(term)
        self.result.bridges |= {(term, thing) for thing in things if thing != term}
        found = [(thing, p, fact) for thing in things for p in step.predicates for fact in graph.facts_of(thing, p)]
        return [Reached(graph.value(fact), p, (fact,)) for _, p, fact in found]

    def follow(self, thing: int, path: Path) -> list[Reached]:
        reached = [Reached(thing, -1, ())]
        for step in path:
            reached = [
                new._replace(facts=old.facts + new.facts) for old in reached for new in self._step(old.value, step)
            ]
        return reached

    def _known(self, thing: int, path: Path) -> list[Reached]:
        """Values such as 不明 decide nothing."""
        return [end for end in self.follow(thing, path) if not self.meanings.is_unknown(end.value)]

    def _missing(self, thing: int, path: Path) -> Declined:
        return Declined("no_fact", subject=self.graph.label(thing), predicate=path_label(self.meanings, path))

    def _verdict(self, thing: int, condition: Condition) -> tuple[bool | None, list[int]]:
        """Whether a thing meets a condition, None if it has no such fact, and the facts that show it."""
        reached = self._known(thing, condition.path)
        tested = [(end, self.meanings.passes(end.value, end.predicate, condition.test)) for end in reached]
        passing = [end for end, passed in tested if passed]
        if not passing and (unclear := [end for end, passed in tested if passed is None]):
            raise Declined("incomparable", value=self.graph.label(unclear[0].value))
        self.result.passed.setdefault(condition, set()).update(end.value for end in passing)
        if not isinstance(condition.test, OneOf | Affirms):
            self.result.compared.update(end.value for end in reached)
        facts = [fact for end in passing or reached for fact in end.facts]
        return (bool(passing) != condition.negated if reached else None), facts

    def _holders(self, path: Path, test: object = None) -> np.ndarray:
        """The things that may have a fact along a path, narrowed by an index where a test allows."""
        graph, (predicates, inverse) = self.graph, path[0]
        facts = np.concatenate([graph.by_predicate[predicate] for predicate in predicates])
        direct = len(path) == 1 and not inverse
        if direct and isinstance(test, OneOf) and not test.loose and len(facts) > _SCANNED_VALUES:
            facts = np.array([f for term in test.terms for p in predicates for f in graph.facts_to(term, p)], int)
        return np.unique(graph.facts[facts, 2 if inverse else 0])

    def _candidates(self, selection: Selection, extreme: Extreme | None) -> list[int]:
        if selection.named is not None:
            reached = []
            for thing in selection.named:
                if not (ends := self.follow(thing, selection.via)):
                    raise self._missing(thing, selection.via)
                reached += ends
            self.result.facts += [fact for end in reached for fact in end.facts]
            return list(dict.fromkeys(end.value for end in reached))
        pools = [self._holders(c.path, None if c.negated else c.test) for c in selection.conditions]
        if extreme:
            pools.append(self._holders(extreme.path))
        if selection.kinds:
            pools.append(np.unique(np.concatenate([self.graph.members[kind] for kind in selection.kinds])))
        return min(pools, key=len).tolist() if pools else np.unique(self.graph.facts[:, 0]).tolist()

    def _is_of_kind(self, thing: int, selection: Selection) -> bool:
        if selection.ending:
            return fold(self.graph.label(thing)).endswith(selection.ending)
        return not selection.kinds or not set(selection.kinds).isdisjoint(self.graph.types[thing].tolist())

    def _select(self, selection: Selection, extreme: Extreme | None, needs_all: bool) -> dict[int, list[int]]:
        """The things that meet every condition, each with the facts that show it."""
        chosen = {}
        for thing in self._candidates(selection, extreme):
            if thing in selection.excluded or not self._is_of_kind(thing, selection):
                continue
            shown: list[int] = []
            for condition in sorted(selection.conditions, key=lambda c: not isinstance(c.test, OneOf)):
                met, facts = self._verdict(thing, condition)
                if met is None and needs_all:
                    raise self._missing(thing, condition.path)
                if not met:
                    break
                shown += facts
            else:
                chosen[thing] = shown
        return chosen

    def _amounts(self, things: Iterable[int], path: Path, all_needed: bool) -> list[tuple[int, Amount]]:
        amounts = []
        for thing in things:
            reached = self._known(thing, path)
            if not reached and all_needed:
                raise self._missing(thing, path)
            for end in reached:
                amount = self.meanings.amount(end.value, end.predicate)
                if amount is not None:
                    amounts.append((thing, amount))
                    self.result.compared.add(end.value)
                    self.result.facts += end.facts
                elif all_needed or self.meanings.truth(end.value) is not False:
                    raise Declined("incomparable", value=self.graph.label(end.value))
        return amounts

    def _extreme(self, things: Iterable[int], extreme: Extreme, all_needed: bool) -> list[int]:
        amounts = self._amounts(things, extreme.path, all_needed)
        if not amounts:
            raise Declined("no_match")
        winner, best = amounts[0]
        for thing, amount in amounts:
            if compare(amount, best, extreme.sign) == 1:
                winner, best = thing, amount
        orders = [(thing, compare(amount, best, extreme.sign)) for thing, amount in amounts]
        if unclear := [thing for thing, ordered in orders if ordered is None and thing != winner]:
            raise Declined("incomparable", value=self.graph.label(self.follow(unclear[0], extreme.path)[0].value))
        return list(dict.fromkeys(thing for thing, ordered in orders if ordered == 0))

    def _values(self, things: list[int], ask: Values) -> list[int]:
        for thing, path in zip(ask.owners, ask.paths, strict=True) if ask.owners else product(things, ask.paths):
            reached = self.follow(thing, path)
            self.result.findings.append(Finding(thing, path, list(dict.fromkeys(end.value for end in reached))))
            self.result.facts += [fact for end in reached for fact in end.facts]
        values = [value for finding in self.result.findings for value in finding.values]
        if not values:
            raise self._missing(things[0], ask.paths[0])
        return list(dict.fromkeys(values))

    def _holds(self, things: list[int], ask: Holds) -> bool:
        """A fact that is missing is not a no, but it need not be known when the others decide."""
        verdicts, missing = set(), None
        for thing in things:
            own = {}
            for condition in ask.conditions:
                own[condition], facts = self._verdict(thing, condition)
                self.result.facts += facts
            lacking = [condition for condition, met in own.items() if met is None]
            if lacking and False not in own.values():
                missing = self._missing(thing, lacking[0].path)
            else:
                verdicts.add(all(own.values()))
        decisive = not ask.of_all  # one no decides "all", and one yes decides "any"
        if missing and decisive not in verdicts:
            raise missing
        return decisive if decisive in verdicts else not decisive

    def _alike(self, one: Reached, other: Reached, by_year: bool) -> bool:
        if one.value == other.value:
            return True
        first, second = (self.meanings.amount(end.value, end.predicate) for end in (one, other))
        labels = [normalize(self.graph.label(end.value)) for end in (one, other)]
        if first and second:
            ordered = int(first.number != second.number) if by_year else compare(first, second, 1)
            if ordered is None:
                raise Declined("incomparable", value=self.graph.label(other.value))
            self.result.compared |= {one.value, other.value}
            return ordered == 0
        if not any(self.graph.is_literal(end.value) for end in (one, other)):
            return False
        truths = {self.meanings.truth(end.value) for end in (one, other)}
        alike = truths in ({True}, {False}) or any(
            self.meanings.is_one_of(end.value, OneOf(frozenset(), fold(label)))
            for end, label in zip((other, one), labels, strict=True)
        )
        if alike:
            self.result.compared |= {one.value, other.value}
        return alike

    def _same(self, things: list[int], ask: Same) -> bool:
        reached = [self._known(thing, ask.path) for thing in things]
        for thing, ends in zip(things, reached, strict=True):
            if not ends:
                raise self._missing(thing, ask.path)
            self.result.facts += [fact for end in ends for fact in end.facts]
        first, *rest = reached
        shared = any(all(any(self._alike(one, other, ask.by_year) for other in ends) for ends in rest) for one in first)
        return shared != ask.negated

    def run(self, query: Query) -> Result:
        selection, ask, result = query.selection, query.ask, self.result
        chosen = self._select(selection, query.extreme, needs_all=isinstance(ask, Wins))
        things = list(chosen)
        among_named = selection.named is not None and (not selection.via or len(selection.named) > 1)
        if not things and not isinstance(ask, Count | Wins):
            raise Declined("no_match")
        if query.extreme:
            things = self._extreme(things, query.extreme, among_named)
            if among_named and len(things) == len(chosen) > 1 and not isinstance(ask, Wins):
                raise Declined("tie", predicate=path_label(self.meanings, query.extreme.path))
        result.candidates, result.things = list(chosen), things
        result.facts += [fact for thing in things for fact in chosen[thing]]
        match ask:
            case Things():
                result.answers = things
            case Count():
                result.answers = len(things)
            case Values():
                result.answers = self._values(things, ask)
            case Holds():
                result.answers = self._holds(things, ask)
            case Same():
                result.answers = self._same(things, ask)
            case Wins():
                result.answers = things == [ask.thing]
        return result


def path_label(meanings: Meanings, path: Path) -> str:
    return "の".join(meanings.index.wordings[step.predicates[0]].japanese for step in path)
