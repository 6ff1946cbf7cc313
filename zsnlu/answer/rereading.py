"""Other readings of a question, each one change away, so that one slip of the ranker is not fatal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from zsnlu.answer.cues import Cues
from zsnlu.answer.query import OneOf
from zsnlu.answer.values import Meanings
from zsnlu.kb.names import Kind
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import TokenRange

_SURE, _UNLIKELY = 0.85, 0.04


@dataclass(frozen=True)
class Rereading:
    reading: Reading
    changes: tuple[str, ...] = ()
    chance: float = 1.0  # that the changes are right, as far as the ranker can tell

    def then(self, reading: Reading, change: str, chance: float = 1.0) -> "Rereading":
        return Rereading(reading, (*self.changes, change), self.chance * chance)


def _replacing(reading: Reading, old: Link | None, *new: Link) -> Reading:
    links = [*(link for link in reading.links if link is not old), *new]
    return replace(reading, links=sorted(links, key=lambda link: link.span))


def in_other_role(link: Link, meanings: Meanings) -> Link | None:
    graph, index = meanings.graph, meanings.index
    if link.entry is None or link.role == "pred":
        return None
    if link.role == "obj":
        return next((link._replace(role="subj", entry=thing) for thing in index.things_behind(link.entry)), None)
    values = [term for term in index.equivalents(link.entry) if graph.by_value.size(term)]
    return link._replace(role="obj", entry=values[0]) if values else None


def _as_own_value(link: Link, reading: Reading, meanings: Meanings) -> Link | None:
    """A nickname is also a value of its bearer, by which the bearer may be sought."""
    key = reading.sentence.mentions.whole.get(link.span)
    if link.role != "subj" or link.entry is None or key is None:
        return None
    own = meanings.graph.values_of(link.entry)
    return next((link._replace(role="obj", entry=term) for term, _ in key.owners if term in own), None)


def _in_a_value(link: Link, reading: Reading, meanings: Meanings) -> bool:
    """Whether a span's words occur within a value of a subject: 歌手 in 俳優、歌手."""
    subjects = [other.entry for other in reading.links if other.role == "subj" and other.entry is not None]
    test = OneOf(frozenset(), reading.sentence.question.key(*link.span), loose=True)
    return any(meanings.is_one_of(value, test) for subject in subjects for value in meanings.graph.values_of(subject))


def unlinked_values(reading: Reading) -> Iterator[tuple[TokenRange, int]]:
    """Values that the question spells out, but that no span took for a value or for part of a name."""
    sentence, graph = reading.sentence, reading.sentence.index.graph
    taken = [link.span for link in reading.links if link.role != "pred" and link.entry is not None]
    unknown_names = [link.span for link in reading.links if link.role == "subj" and link.entry is None]
    for span, key in sentence.mentions.whole.items():
        (term, kind), text = key.owners[0], key.text
        if any(overlaps(span, at) for at in taken) or any(overlaps(span, at) and span != at for at in unknown_names):
            continue
        worded = kind != Kind.READING and len(text) > 1 and not text[0].isdigit()
        says_yes_or_no = pattern("yes").fullmatch(text) or pattern("no").fullmatch(text)
        if worded and graph.by_value.size(term) and text not in sentence.index.predicate_keys and not says_yes_or_no:
            yield span, term


def with_value(reading: Reading, span: TokenRange, term: int) -> Reading:
    """A predicate's span gives up the value's words, and keeps its longer side."""
    value = Link(span, "obj", term, 1.0, [], 1.0)
    host = next((link for link in reading.links if overlaps(link.span, span)), None)
    if host is None or host.entry is None:
        return _replacing(reading, host, value)
    start, end = max((host.span[0], span[0]), (span[1], host.span[1]), key=lambda side: side[1] - side[0])
    rest = [host._replace(span=(start, end))] if start < end else []
    return _replacing(reading, host, value, *rest)


def found_values(base: Rereading) -> Iterator[Rereading]:
    for span, term in unlinked_values(base.reading):
        hosted = any(overlaps(link.span, span) for link in base.reading.links)
        yield base.then(with_value(base.reading, span, term), "value found in a span" if hosted else "value found")
    sentence, links = base.reading.sentence, base.reading.links
    for span, (key, *_) in sentence.mentions.partial.items():  # 緑町 of an address
        (term, kind), end = key.owners[0], sentence.question.tokens[span[1] - 1].end
        free = not any(overlaps(link.span, span) for link in links) and span not in sentence.mentions.whole
        if free and kind == Kind.VALUE and pattern("located").match(sentence.question.normal, end):
            yield base.then(with_value(base.reading, span, term), "value found")


def _is_asked(link: Link, reading: Reading, cues: Cues) -> bool:
    """Whether leaving a span out would answer another question: it is in a list, a condition, or a second hop."""
    others = [other for other in reading.links if other.role == link.role and other is not link]
    if any(cues.listed(*sorted((link.span, other.span))) for other in others):
        return True
    subjects = [other.entry for other in reading.links if other.role == "subj" and other.entry is not None]
    if link.role == "obj":
        return link.entry is None and not subjects and cues.follows("case_particle", link.span)
    if not subjects:
        generic = pattern("generic").fullmatch(reading.sentence.question.piece(*link.span))
        return link.role == "pred" and bool(others) and cues.asks(link.span) and not generic
    steps = [reading.sentence.index.hops(subject) for subject in subjects]
    hops = {predicate for leading, _ in steps for predicate in leading}
    after_a_hop = any(other.span < link.span and other.entry in hops - {link.entry} for other in others)
    lies_beyond = any(link.entry in beyond for _, beyond in steps)
    return link.role == "pred" and after_a_hop and (cues.asks(link.span) or lies_beyond)


def _owns_next(link: Link, reading: Reading, cues: Cues) -> bool:
    """As a value, the A of Aの師匠 would turn the relation round."""
    after = next((other for other in reading.links if other.span > link.span), None)
    if (
        link.role != "subj"
        or link.entry is None
        or after is None
        or after.span not in reading.sentence.predicate_mentions
    ):
        return False
    has_it = after.entry in reading.sentence.index.graph.predicates_of(link.entry)
    return has_it and pattern("of").fullmatch(cues.between(link.span, after.span)) is not None


def _listed_with_a_subject(link: Link, reading: Reading, cues: Cues) -> bool:
    others = [other for other in reading.links if other.role == link.role == "subj" and other is not link]
    return any(cues.coordinated(*sorted((link.span, other.span))) for other in others)


def _left_out(base: Rereading, link: Link) -> Iterator[Rereading]:
    without = _replacing(base.reading, link)
    if link.entry is None:
        tagged = base.reading.sentence.tagging.chances[link.role][slice(*link.span)]
        place = "last " if link.role == "pred" and link is base.reading.links[-1] else ""
        yield base.then(without, f"left out unmapped {place}{link.role}", max(1 - min(tagged), _UNLIKELY))
    elif link.support < _SURE:
        yield base.then(without, f"left out {link.role}", 1 - link.support)


def _runner_up(base: Rereading, link: Link, asked: bool) -> Iterator[Rereading]:
    """A span that asks for something does not just repeat another."""
    taken = {other.entry for other in base.reading.links if other.role == "pred"} if asked else {link.entry}
    choice = next((choice for choice in link.choices if choice.entry not in taken), None)
    if choice and choice.probability > _UNLIKELY:
        second = link._replace(entry=choice.entry, confidence=choice.probability, support=1.0)
        yield base.then(_replacing(base.reading, link, second), "forced" if link.entry is None else "runner-up")


def rereadings(base: Rereading, meanings: Meanings) -> Iterator[Rereading]:
    reading, cues = base.reading, Cues(base.reading)
    yield from found_values(base)
    for link in reading.links:
        other = _as_own_value(link, reading, meanings) or in_other_role(link, meanings)
        if other and not _owns_next(link, reading, cues) and not _listed_with_a_subject(link, reading, cues):
            share = sum(choice.probability for choice in link.choices if choice.shortlist.role == other.role)
            yield base.then(_replacing(reading, link, other), f"read as {other.role}", max(min(share, 1), _UNLIKELY))
        if link.entry is None and link.role != "obj" and _in_a_value(link, reading, meanings):
            yield base.then(_replacing(reading, link, link._replace(role="obj")), "read as part of a value")
        asked = _is_asked(link, reading, cues)
        if not asked:
            yield from _left_out(base, link)
        if link.role == "pred":
            yield from _runner_up(base, link, asked)
