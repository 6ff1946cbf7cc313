"""What the predicate spans ask of some things: a step each, or two steps that lead on."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.query import Declined, Path, Step
from zsnlu.ranker.link import Link
from zsnlu.text.cues import pattern


class Walk(NamedTuple):
    score: float
    step: Step
    last: int


def _appeal(clauses: Clauses, link: Link | None) -> list[float]:
    """How well each predicate suits a span: its similarity, and the ranker's probability."""
    appeal = (clauses.fits if link is None else clauses.span_fits(link)).tolist()
    for choice in link.choices if link else ():
        appeal[choice.entry] += choice.probability
    return appeal


def best_walk(clauses: Clauses, first: Link | None, second: Link, things: Sequence[int]) -> Walk | None:
    """The two steps through the graph that best fit two spans. With no first span, the whole question chooses."""
    neighbours = clauses.neighbours(things)
    if not neighbours:
        return None
    outward, onward = _appeal(clauses, first), _appeal(clauses, second)
    walks = [
        Walk(min(outward[a], onward[b]) + (outward[a] + onward[b]) / 4 - 0.1 * step.inverse, step, b)
        for step, middles in neighbours.items()
        for a in step.predicates
        for b in clauses.expected(middles)
        if (a != b or not step.inverse) and (first is not None or b == second.entry)
    ]
    return max(walks, default=None)


def take_walk(clauses: Clauses, first: Link | None, second: Link, walk: Walk, things: Sequence[int]) -> Path:
    for link, predicate in ((first, walk.step.predicates[0]), (second, walk.last)):
        clauses.settle(link, predicate)
    middles = clauses.neighbours(things)[walk.step]
    clauses.doubts.flags["several middles"] += len(set(middles)) > len(things)
    return walk.step, Step(clauses.synonyms(walk.last, middles))


def _phrases(clauses: Clauses) -> list[list[Link]]:
    """Spans that stand side by side (AとB) fall into different phrases; AのB is one."""
    phrases: list[list[Link]] = []
    for link in clauses.links("pred"):
        if phrases and not clauses.joined(phrases[-1][-1], link):
            phrases[-1].append(link)
        else:
            phrases.append([link])
    return phrases


def _chain(clauses: Clauses, phrase: list[Link], things: Sequence[int]) -> Path | None:
    own, walks = clauses.expected(things), []
    for first, second in combinations(phrase, 2):
        walk = best_walk(clauses, first, second, things)
        # 最寄り駅からの所要時間 does not walk on: the station has no such fact, and the subject has.
        if (walk and (second.entry not in own or walk.last == second.entry) and first.entry != second.entry) or (
            walk and first.entry is None
        ):
            walks.append((walk.score + 0.05 * phrase.index(second), first, second, walk))
    if not walks:
        return None
    score, first, second, walk = max(walks, key=lambda found: found[0])
    if score < 0.6 and any(link.entry in own for link in phrase):
        return None
    return take_walk(clauses, first, second, walk, things)


def _unspoken_hop(clauses: Clauses, link: Link, things: Sequence[int]) -> Path | None:
    """A first step whose words the tagger missed."""
    start = max((other.span[1] for other in clauses.reading.links if other.span[1] <= link.span[0]), default=0)
    spoken = (
        any(word.content for word in clauses.question.words[start : link.span[0]]) or link.span[1] - link.span[0] > 3
    )
    walk = best_walk(clauses, None, link, things) if spoken else None
    clauses.doubts.flags["unspoken hop"] += walk is not None
    return walk and take_walk(clauses, None, link, walk, things)


def _single(clauses: Clauses, phrase: list[Link], things: Sequence[int], earlier: Path) -> Path:
    """One span of the phrase is what is asked; the others describe it."""
    own = clauses.expected(things)
    link = max(
        phrase, key=lambda link: (link.entry is not None, link.entry in own, link.confidence + clauses.asks(link))
    )
    if link.entry is not None and link.entry not in own and things:
        onward = clauses.neighbours(things).get(earlier[0], []) if earlier else []
        if link.entry in clauses.expected(onward):  # 運営団体と、その電話番号
            return earlier[0], clauses.step(link, onward)
        if not clauses.points_at(link.entry, things) and (path := _unspoken_hop(clauses, link, things)):
            return path
    return (clauses.step(link, things),)


def read_paths(clauses: Clauses, things: Sequence[int]) -> tuple[Path, ...]:
    paths: list[Path] = []
    for phrase in _phrases(clauses):
        path = _chain(clauses, phrase, things)
        if path is None and all(link.entry is None for link in phrase):
            clauses.unanswered.append(clauses.said(phrase[-1]))
            for link in phrase:
                clauses.drop(link, "partly asked")
            continue
        paths.append(path or _single(clauses, phrase, things, paths[-1] if paths else ()))
        used = {predicate for step in paths[-1] for predicate in step.predicates}
        for link in filter(clauses.is_free, phrase):
            harmless = link.entry in used or pattern("generic").fullmatch(clauses.question.piece(*link.span))
            clauses.drop(link, "" if harmless else "unmapped modifier" if link.entry is None else "modifier")
    if not paths:
        raise Declined("no_predicate", words=clauses.unanswered[0])
    clauses.doubts.flags["asked twice"] += len(set(paths)) < len(paths)
    return tuple(dict.fromkeys(paths))


def shared_path(clauses: Clauses, things: Sequence[int]) -> Path:
    """The path along which things are to be alike."""
    links = clauses.links("pred")
    if any(link.entry is not None for link in links):
        return read_paths(clauses, things)[0]
    owned = [clauses.graph.predicates_of(thing) for thing in things]
    best = clauses.likest(frozenset.intersection(*owned) or frozenset.union(*owned))
    if best is None:
        raise Declined("which_predicate", subject=clauses.graph.label(things[0]))
    clauses.settle(links[-1] if links else None, best)
    return (Step(clauses.synonyms(best, things)),)
