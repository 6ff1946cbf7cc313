"""Settle an entity's role once the predicates are known."""

from zsnlu.kb.index.catalogue import Index
from zsnlu.ranker.link import Link, disjoint
from zsnlu.ranker.tagged import TaggedQuestion

_SURE = 0.9


def _by_graph(link: Link, asked: set[int], index: Index) -> Link:
    """An entity that has what is asked is the subject, and one that is only its value is an object."""
    other = next((c for c in link.choices if c.entry == link.entry and c.shortlist.role != link.role), None)
    if other is None or link.confidence > _SURE:
        return link
    has = not asked.isdisjoint(index.expected_predicates(other.entry))
    is_value = not asked.isdisjoint(index.graph.predicates_to(other.entry))
    if has == is_value or link.role == ("subj" if has else "obj"):
        return link
    return link._replace(role=other.shortlist.role, choices=[other, *(c for c in link.choices if c is not other)])


def _is_own_value(link: Link, things: list[Link], sentence: TaggedQuestion) -> bool:
    """火曜日 is like 休館日 because it is one."""
    values = [other.entry for other in things if other.role == "obj" and other.span == link.span]
    holders = (sentence.index.graph.predicates_to(value) for value in values if value is not None)
    return link.span in sentence.mentions.whole and any(link.entry in found for found in holders)


def together(things: list[Link], predicates: list[Link], sentence: TaggedQuestion) -> list[Link]:
    links = disjoint(things + [link for link in predicates if not _is_own_value(link, things, sentence)])
    asked = {link.entry for link in links if link.role == "pred" and link.entry is not None}
    alone = sum(link.role != "pred" for link in links) == 1
    if not alone or "graph" not in sentence.method.groups:
        return links
    return [link if link.role == "pred" else _by_graph(link, asked, sentence.index) for link in links]
