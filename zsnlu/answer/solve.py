"""From a reading to a result, or to the reason why there is none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.confidence import answer_features, confidence
from zsnlu.answer.execute import Execution, Result
from zsnlu.answer.named import NamedPlanner
from zsnlu.answer.query import Declined, Query
from zsnlu.answer.rereading import Rereading, rereadings
from zsnlu.answer.search import is_yardstick, plan_search
from zsnlu.answer.subjects import Subjects, named_subjects, unresolved
from zsnlu.answer.values import Meanings
from zsnlu.pipeline import Reading

_GOOD_ENOUGH, _MOST_LINKS, _DEPTH, _BEAM = 0.8, 12, 2, 3


@dataclass(frozen=True)
class Solution:
    reading: Reading
    query: Query
    result: Result
    features: dict[str, float]
    confidence: float
    unanswered: list[str]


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
        unlinked = clauses.links("subj")
        with suppress(*[Declined] * bool(unlinked)):
            query = plan_search(clauses, subjects)
            if not clauses.links("subj"):  # an unlinked name may have turned out to be a class word
                return query
        raise unresolved(clauses, unlinked[0])

    def _solve(self, candidate: Rereading, first_refusal: Declined | None) -> Solution:
        clauses = Clauses(candidate.reading, self.meanings)
        clauses.doubts.flags.update({*candidate.changes, " and ".join(sorted(candidate.changes))} - {""})
        if first_refusal:
            clauses.doubts.flags[f"at first {first_refusal.reason}"] += 1
        query = self._plan(clauses)
        result = Execution(self.meanings).run(query)
        features = answer_features(clauses, candidate, query, result)
        return Solution(
            candidate.reading, query, result, features, confidence(features, self.weights), clauses.unanswered
        )

    def solutions(self, reading: Reading) -> tuple[list[Solution], Declined | None]:
        """The reading's and, unless that is good enough, its rereadings'; and why the reading itself has none."""
        found, refusal = [], None
        try:
            found.append(self._solve(Rereading(reading), None))
        except Declined as declined:
            refusal = declined
        # To ask back is an outcome, not a failure.
        asks_back = refusal is not None and refusal.reason in ("which_subject", "which_entity")
        beam, seen = [] if asks_back or len(reading.links) > _MOST_LINKS else [Rereading(reading)], set()
        for _ in range(_DEPTH):
            if any(solution.confidence >= _GOOD_ENOUGH for solution in found):
                break
            tried = []
            for candidate in [other for base in beam for other in rereadings(base, self.meanings)]:
                if (key := tuple(link[:3] for link in candidate.reading.links)) not in seen:
                    seen.add(key)
                    tried.append(candidate)
                    with suppress(Declined):
                        found.append(self._solve(candidate, refusal))
            beam = sorted(tried, key=lambda candidate: -candidate.chance)[:_BEAM]
        return found, refusal
