"""Settle which things a question is about."""

from itertools import pairwise

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.query import Declined
from zsnlu.ranker.link import Link
from zsnlu.ranker.things import COMPLETE, EQUAL
from zsnlu.text.cues import pattern

Subjects = dict[int, list[Link]]  # a thing, and the spans that name it
_AS_GOOD = 0.4  # a rival with this share of the best one's probability is as good


def _rivals(clauses: Clauses, link: Link) -> list[int]:
    """The entities that a span names equally well, narrowed by the values that the question gives."""
    choices = [c for c in link.choices if c.slate.role == "subj" and c.slate.features[c.row, COMPLETE]]
    choices = [choice for choice in choices if choice.slate.features[choice.row, EQUAL]] or choices
    rivals = [choice.entry for choice in choices if choice.probability >= _AS_GOOD * choices[0].probability]
    if link.entry is not None and link.entry not in rivals:
        return [link.entry]
    given = {other.entry for other in clauses.links("obj")}
    return [rival for rival in rivals if not given.isdisjoint(clauses.graph.values_of(rival))] or rivals


def unresolved(clauses: Clauses, link: Link) -> Declined:
    rivals = _rivals(clauses, link)
    if len(rivals) > 1:
        return Declined("which_entity", tuple(sorted(rivals)), words=clauses.said(link))
    return Declined("no_entity", words=clauses.said(link))


def named_subjects(clauses: Clauses, chosen: int | None = None) -> Subjects:
    """`chosen` is the caller's reply to a question back."""
    subjects: Subjects = {}
    links = clauses.links("subj")
    for link in links:
        rivals = _rivals(clauses, link)
        if len(rivals) > 1 and chosen in rivals:
            clauses.drop(link)
            subjects.setdefault(chosen or 0, []).append(link)
        elif link.entry is not None:
            if len(rivals) > 1 and subjects.keys().isdisjoint(rivals):
                raise unresolved(clauses, link)
            if len(rivals) > 1:  # a short form of a name given before
                clauses.drop(link)
                continue
            clauses.drop(link) if rivals[0] in subjects else clauses.take(link)
            subjects.setdefault(rivals[0], []).append(link)
    for first, second in pairwise(links):
        beside = pattern("and").fullmatch(clauses.cues.between(first.span, second.span))
        for link in (first, second):
            if beside and clauses.is_free(link):
                raise unresolved(clauses, link)
    return subjects
