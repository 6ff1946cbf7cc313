"""Settle which things a question is about."""

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.query import Declined
from zsnlu.ranker.link import Link
from zsnlu.ranker.things import COMPLETE

Subjects = dict[int, list[Link]]  # a thing, and the spans that name it
_AS_GOOD = 0.4  # a rival with this share of the best one's probability is as good


def _rivals(clauses: Clauses, link: Link) -> list[int]:
    """The entities that a span names equally well, narrowed by the values that the question gives."""
    choices = [c for c in link.choices if c.slate.role == "subj" and c.slate.features[c.row, COMPLETE]]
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


def _recast(clauses: Clauses) -> None:
    """An entity tagged as a value is the subject if the predicates asked are its own and none leads to it."""
    graph, asked = clauses.graph, {link.entry for link in clauses.links("pred")} - {None}
    objects = clauses.links("obj")
    if asked and len(objects) == 1 and not clauses.links("subj") and (entry := objects[0].entry) is not None:
        for thing in clauses.index.things_behind(entry)[:1]:
            if asked <= graph.predicates_of(thing) and asked.isdisjoint(graph.predicates_to(entry)) and not clauses.cues.find("superlative"):
                clauses.free = [link._replace(role="subj", entry=thing) if link is objects[0] else link for link in clauses.free]


def named_subjects(clauses: Clauses, chosen: int | None = None) -> Subjects:
    """`chosen` is the caller's reply to a question back."""
    _recast(clauses)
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
            clauses.take(link, 1.0 if rivals[0] in subjects else None)
            subjects.setdefault(rivals[0], []).append(link)
    for first, second in zip(links, links[1:], strict=False):
        beside = len(clauses.cues.between(first.span, second.span).strip("『』「」")) <= 2 and clauses.joined(first, second)
        for link in (first, second):
            if beside and any(link is other for other in clauses.free):
                raise unresolved(clauses, link)
    return subjects
