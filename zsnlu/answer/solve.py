"""From a reading to a result, or to the reason why there is none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.confidence import answer_features, confidence
from zsnlu.answer.execute import Execution, Result
from zsnlu.answer.guards import check
from zsnlu.answer.named import NamedPlanner
from zsnlu.answer.query import Declined, Query
from zsnlu.answer.repair import repaired
from zsnlu.answer.rereading import Rereading, found_values, rereadings
from zsnlu.answer.search import is_yardstick, plan_search
from zsnlu.answer.subjects import Subjects, named_subjects, unresolved
from zsnlu.answer.values import Meanings
from zsnlu.pipeline import Reading

_GOOD_ENOUGH = 0.8  # a confidence that ends the search for other readings
_MOST_LINKS = 12  # a longer question is read once
_DEPTH, _BEAM = 2, 3  # changes to a reading, and readings that are changed further


@dataclass(frozen=True)
class Solution:
    reading: Reading
    query: Query
    result: Result
    features: dict[str, float]
    confidence: float
    unanswered: list[str]

    @property
    def settles(self) -> bool:
        return self.confidence >= _GOOD_ENOUGH and "loose value in a search" not in self.features


@dataclass(frozen=True)
class Solver:
    meanings: Meanings
    weights: dict[str, float]
    instead: Sequence[int] = ()  # things to put the question to, in place of any that it names
    chosen: int | None = None  # the caller's reply to a question back

    def _plan(self, clauses: Clauses) -> Query:
        for link in clauses.links("subj") if self.instead else ():
            clauses.drop(link)
        subjects: Subjects = {thing: [] for thing in self.instead} or named_subjects(clauses, self.chosen)
        if subjects and not is_yardstick(clauses, subjects):
            return NamedPlanner(clauses, subjects).plan()
        unlinked = clauses.links("subj")  # such a name may yet turn out to be a class word
        try:
            query = plan_search(clauses, subjects)
        except Declined:
            if not unlinked:
                raise
        else:
            if not clauses.links("subj"):
                return query
        raise unresolved(clauses, unlinked[0])

    def _solve(self, candidate: Rereading, first_refusal: Declined | None) -> Solution:
        clauses = Clauses(candidate.reading, self.meanings)
        clauses.doubts.flags.update({*candidate.changes, " and ".join(sorted(candidate.changes))} - {""})
        if first_refusal:
            clauses.doubts.flags[f"at first {first_refusal.reason}"] += 1
        query = self._plan(clauses)
        result = Execution(self.meanings).run(query)
        check(clauses, query, result)
        features = answer_features(clauses, candidate, query, result)
        chance = confidence(features, self.weights)
        return Solution(candidate.reading, query, result, features, chance, clauses.unanswered)

    def _rounds(self, first: Rereading, refusal: Declined | None) -> Iterator[list[Rereading]]:
        """The rereadings with one change, then with two. To ask back or to refuse a sum is no failure to read."""
        reason = refusal and refusal.reason
        if reason == "which_subject":
            yield list(found_values(first))
        if reason in ("which_subject", "which_entity", "arithmetic") or len(first.reading.links) > _MOST_LINKS:
            return
        beam, seen = [first], set()
        for _ in range(_DEPTH):
            fresh = []
            for candidate in (other for base in beam for other in rereadings(base, self.meanings)):
                key = tuple((link.span, link.role, link.entry) for link in candidate.reading.links)
                if key not in seen:
                    seen.add(key)
                    fresh.append(candidate)
            yield fresh
            beam = sorted(fresh, key=lambda candidate: -candidate.chance)[:_BEAM]

    def solutions(self, reading: Reading) -> tuple[list[Solution], Declined | None]:
        """The reading's and, unless that is good enough, its rereadings'; and why the reading itself has none."""
        first, found, refusal = Rereading(repaired(reading, self.meanings)), [], None
        try:
            found.append(self._solve(first, None))
        except Declined as declined:
            refusal = declined
        rounds = self._rounds(first, refusal)
        while not any(solution.settles for solution in found) and (candidates := next(rounds, None)):
            for candidate in candidates:
                with suppress(Declined):
                    found.append(self._solve(candidate, refusal))
        return found, refusal
