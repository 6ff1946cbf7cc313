"""From a reading to a result, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.confidence import answer_features
from zsnlu.answer.execute import Execution, Result
from zsnlu.answer.planner import Planner
from zsnlu.answer.query import Declined, Query
from zsnlu.answer.subjects import named_subjects, unresolved
from zsnlu.answer.values import Meanings
from zsnlu.pipeline import Reading


@dataclass(frozen=True)
class Solution:
    query: Query
    result: Result
    features: dict[str, float]  # for the confidence
    unanswered: list[str]


def solve(reading: Reading, meanings: Meanings, instead: Sequence[int] = (), chosen: int | None = None) -> Solution:
    """Raises `Declined`. With `instead`, the question is put to those things in place of any that it names."""
    clauses = Clauses(reading, meanings)
    for link in clauses.links("subj") if instead else ():
        clauses.drop(link)
    subjects = {thing: [] for thing in instead} or named_subjects(clauses, chosen)
    unlinked = [] if subjects else clauses.links("subj")
    try:
        query = Planner(clauses).plan(subjects)
    except Declined:
        if unlinked:
            raise unresolved(clauses, unlinked[0]) from None
        raise
    if not subjects and (unlinked := clauses.links("subj")):
        raise unresolved(clauses, unlinked[0])
    result = Execution(meanings).run(query)
    return Solution(query, result, answer_features(clauses, query, result), clauses.unanswered)
