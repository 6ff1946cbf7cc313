"""What the predicate spans ask of some things: a step each, or two steps that lead on."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from zsnlu.answer.clauses import SYNONYM, Clauses
from zsnlu.answer.cues import is_converse
from zsnlu.answer.query import Declined, Path, Step
from zsnlu.kb.index.profile import sample_values
from zsnlu.ranker.link import Link
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.tokens import words_of

_BACKWARDS = 0.1  # what a backward step takes off a walk's score
_LATER = 0.05  # what each later place adds: the last span is what is asked
_GOOD_WALK = 0.6  # below this score, a subject's own fact is the likelier meaning
_SURE = 0.8
_LONG_SPAN = 4  # in tokens; it may hold the words of two steps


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


def _goes_the_way(clauses: Clauses, link: Link | None, step: Step) -> bool:
    """Aの師匠 is never the one whose 師匠 is A, and Aの弟子 always is."""
    if link is None or link.entry not in step.predicates:
        return True
    if is_converse(clauses.reading, link, step.predicates[0]):
        return step.inverse
    names = [other for other in clauses.reading.links if other.role == "subj" and other.span < link.span]
    owned = names and pattern("of").fullmatch(clauses.cues.between(names[-1].span, link.span))
    return not (step.inverse and owned and link.span in clauses.reading.sentence.predicate_mentions)


def best_walk(clauses: Clauses, first: Link | None, second: Link, things: Sequence[int]) -> Walk | None:
    """The two steps through the graph that best fit two spans. With no first span, the whole question chooses."""
    neighbours = clauses.neighbours(things)
    if not neighbours:
        return None
    outward, onward = _appeal(clauses, first), _appeal(clauses, second)
    walks = [
        Walk(min(outward[a], onward[b]) + (outward[a] + onward[b]) / 4 - _BACKWARDS * step.inverse, step, b)
        for step, middles in neighbours.items()
        if _goes_the_way(clauses, first, step)
        for a in step.predicates
        for b in clauses.expected(middles)
        if (a != b or not step.inverse) and (first is not None or b == second.entry)
    ]
    return max(walks, default=None)


def take_walk(clauses: Clauses, first: Link | None, second: Link, walk: Walk, things: Sequence[int]) -> Path:
    for link, predicate in ((first, walk.step.predicates[0]), (second, walk.last)):
        clauses.settle(link, predicate)
    middles = clauses.neighbours(things)[walk.step]
    clauses.doubts.flags["walk with no entry"] += second.entry is None and (first is None or first.entry is None)
    clauses.doubts.flags["first step with no entry"] += first is not None and first.entry is None
    clauses.doubts.flags["several middles"] += len(set(middles)) > len(things)
    return walk.step, Step(clauses.synonyms(walk.last, middles))


def _phrases(clauses: Clauses, links: list[Link]) -> list[list[Link]]:
    """Spans that stand side by side (AとB) fall into different phrases; AのB is one."""
    phrases: list[list[Link]] = []
    for link in links:
        if phrases and not clauses.cues.joined(phrases[-1][-1].span, link.span):
            phrases[-1].append(link)
        else:
            phrases.append([link])
    return phrases


def _leads_on(clauses: Clauses, first: Link, second: Link) -> bool:
    """Whether the grammar makes the second span ask about the first one's value: 師匠の生年月日."""
    is_noun = clauses.question.words[first.span[1] - 1].noun
    linked = pattern("leads_on").fullmatch(clauses.cues.between(first.span, second.span))
    return bool(is_noun and linked and first.entry is not None and first.confidence > _SURE)


def _walks_on(clauses: Clauses, first: Link, second: Link, walk: Walk, own: frozenset[int]) -> bool:
    """最寄り駅からの所要時間 does not walk on: the station has no such fact, and the subject has."""
    if first.entry is None:
        return True
    if first.entry == second.entry:
        repeats = clauses.said(first) == clauses.said(second)
        return _leads_on(clauses, first, second) and (repeats or walk.last != first.entry)
    if second.entry is None or second.entry not in own or walk.last == second.entry:
        return True
    return _leads_on(clauses, first, second) and clauses.likeness(walk.last, second.entry) >= SYNONYM


def _chain(clauses: Clauses, phrase: list[Link], things: Sequence[int]) -> Path | None:
    if len(phrase) > 2 and all(_leads_on(clauses, *pair) for pair in pairwise(phrase)):
        step = Step((phrase[0].entry or 0,))
        middles = clauses.neighbours(things).get(step)
        if middles and (rest := _chain(clauses, phrase[1:], middles)):
            clauses.take(phrase[0])
            return step, *rest
    own, walks = clauses.expected(things), []
    for first, second in combinations(phrase, 2):
        walk = best_walk(clauses, first, second, things)
        if walk and _walks_on(clauses, first, second, walk, own):
            walks.append((walk.score + _LATER * phrase.index(second), first, second, walk))
    if not walks:
        return None
    score, first, second, walk = max(walks, key=lambda found: found[0])
    if score < _GOOD_WALK and any(link.entry in own for link in phrase):
        return None
    return take_walk(clauses, first, second, walk, things)


def _unspoken_hop(clauses: Clauses, link: Link, things: Sequence[int]) -> Path | None:
    """A first step whose words the tagger missed."""
    start = max((other.span[1] for other in clauses.reading.links if other.span[1] <= link.span[0]), default=0)
    words_before = any(word.content for word in clauses.question.words[start : link.span[0]])
    spoken = words_before or link.span[1] - link.span[0] >= _LONG_SPAN
    walk = best_walk(clauses, None, link, things) if spoken else None
    if walk is None:
        return None
    clauses.doubts.flags["unspoken hop"] += 1
    return take_walk(clauses, None, link, walk, things)


def _what_is_asked(clauses: Clauses, phrase: list[Link], own: frozenset[int]) -> Link:
    """One span of a phrase is what is asked; the others describe it."""
    for first, second in pairwise(phrase):
        if first.entry is None or second.entry is None or first.entry == second.entry:
            continue
        if clauses.cues.supposes(first.span, second.span) and clauses.meanings.samples(first.entry):
            clauses.drop(second)  # 子どもだといくら: the case is the more exact of the two
            return first
        if _leads_on(clauses, first, second) and second.confidence > _SURE and {first.entry, second.entry} <= own:
            _refuse_if_another_thing(clauses, first, second)
            return second
    return max(
        phrase,
        key=lambda link: (link.entry is not None, link.entry in own, link.confidence + clauses.cues.asks(link.span)),
    )


def _refuse_if_another_thing(clauses: Clauses, first: Link, second: Link) -> None:
    """師匠の生年月日 is not the subject's own, even if the KB knows nothing of the 師匠."""
    labels = [clauses.index.wordings[link.entry or 0].japanese for link in (first, second)]
    one_topic = any(word.key in fold(labels[1]) for word in words_of(labels[0]) if word.content)
    is_thing = any(map(clauses.index.things_behind, sample_values(clauses.graph, first.entry or 0)))
    if not one_topic and (is_thing or clauses.cues.follows("of", first.span)):
        raise Declined("no_fact", subject=clauses.said(first), predicate=labels[1])


def _single(clauses: Clauses, phrase: list[Link], things: Sequence[int], earlier: Path) -> Path:
    own = clauses.expected(things)
    link = _what_is_asked(clauses, phrase, own)
    if link.entry is not None and link.entry not in own and things:
        onward = clauses.neighbours(things).get(earlier[0], []) if earlier else []
        if link.entry in clauses.expected(onward):  # 運営団体と、その電話番号
            return earlier[0], clauses.step(link, onward)
        if not clauses.points_at(link.entry, things) and (path := _unspoken_hop(clauses, link, things)):
            return path
    return (clauses.step(link, things),)


def read_paths(clauses: Clauses, things: Sequence[int], links: list[Link] | None = None) -> tuple[Path, ...]:
    paths: list[Path] = []
    phrases = _phrases(clauses, links or clauses.links("pred"))
    for number, phrase in enumerate(phrases):
        path = _chain(clauses, phrase, things)
        if path is None and all(link.entry is None for link in phrase):
            clauses.unanswered.append(clauses.said(phrase[-1]))
            for link in phrase:
                clauses.drop(link, "partly asked")
            continue
        paths.append(path or _single(clauses, phrase, things, paths[-1] if paths else ()))
        used = {predicate for step in paths[-1] for predicate in step.predicates}
        for link in filter(clauses.is_free, phrase):
            harmless = link.entry in used or clauses.is_generic(link.span)
            flag = f"{'unmapped ' if link.entry is None else ''}{'last ' if link is phrase[-1] else ''}modifier"
            clauses.drop(link, "" if harmless else flag)
        goes_on = len(paths) == len(phrases) == 2 and paths[1][:-1] == paths[0]
        if goes_on and pattern("aside").fullmatch(clauses.cues.between(phrases[number - 1][-1].span, phrase[0].span)):
            del paths[0]  # 運営団体、電話番号は: the first only leads to the second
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
