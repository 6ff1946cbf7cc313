"""Other readings of a question, each one change away, so that one slip of the ranker is not fatal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from zsnlu.answer.query import OneOf
from zsnlu.answer.values import Meanings
from zsnlu.kb.names import Kind
from zsnlu.pipeline import Reading
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.question import Range

_SURE, _UNLIKELY = 0.85, 0.04


@dataclass(frozen=True)
class Rereading:
    reading: Reading
    changes: tuple[str, ...] = ()
    chance: float = 1.0  # that the changes are right, as far as the ranker can tell

    def changed(self, old: Link | None, new: Link | None, change: str, chance: float) -> "Rereading":
        links = [link for link in self.reading.links if link is not old] + ([new] if new else [])
        links.sort(key=lambda link: link.span)
        return Rereading(replace(self.reading, links=links), (*self.changes, change), self.chance * chance)


def _other_role(link: Link, meanings: Meanings) -> Link | None:
    graph, index = meanings.graph, meanings.index
    if link.entry is None or link.role == "pred":
        return None
    if link.role == "obj":
        return next((link._replace(role="subj", entry=thing) for thing in index.things_behind(link.entry)), None)
    values = [term for term in index.equivalents(link.entry) if graph.by_value.size(term)]
    return link._replace(role="obj", entry=values[0]) if values else None


def _in_a_value(link: Link, reading: Reading, meanings: Meanings) -> bool:
    """Whether a span's words occur within a value of a subject: 作曲家 in 指揮者、作曲家."""
    subjects = [other.entry for other in reading.links if other.role == "subj" and other.entry is not None]
    test = OneOf(frozenset(), reading.scene.question.key(*link.span), loose=True)
    return any(meanings.is_one_of(value, test) for subject in subjects for value in meanings.graph.values_of(subject))


def unlinked_values(reading: Reading) -> Iterator[tuple[Range, int]]:
    """Values that the question spells out, but that no span took for a value or a name."""
    scene, graph = reading.scene, reading.scene.index.graph
    taken = [link.span for link in reading.links if link.role != "pred" and link.entry is not None]
    for span, key in scene.mentions.whole.items():
        (term, kind), text = key.owners[0], key.text
        worded = kind != Kind.READING and len(text) > 1 and not text[0].isdigit()
        other_use = (
            text in scene.index.predicate_keys or pattern("yes").fullmatch(text) or pattern("no").fullmatch(text)
        )
        if worded and graph.by_value.size(term) and not other_use and not any(overlaps(span, at) for at in taken):
            yield span, term


def _with_value(base: Rereading, span: Range, term: int) -> Rereading:
    """A predicate's span gives up the value's words, and keeps its longer side."""
    value, host = (
        Link(span, "obj", term, 1.0, [], 1.0),
        next((link for link in base.reading.links if overlaps(link.span, span)), None),
    )
    changed = base.changed(host, value, "value found" if host is None else "value found in a span", 1.0)
    start, end = (
        max((host.span[0], span[0]), (span[1], host.span[1]), key=lambda side: side[1] - side[0]) if host else (0, 0)
    )
    if host is None or host.entry is None or start >= end:
        return changed
    return replace(changed.changed(None, host._replace(span=(start, end)), "", 1.0), changes=changed.changes)


def rereadings(base: Rereading, meanings: Meanings) -> Iterator[Rereading]:
    reading = base.reading
    for span, term in unlinked_values(reading):
        yield _with_value(base, span, term)
    for link in reading.links:
        if other := _other_role(link, meanings):
            share = sum(choice.probability for choice in link.choices if choice.slate.role == other.role)
            yield base.changed(link, other, f"read as {other.role}", max(min(share, 1.0), _UNLIKELY))
        if link.entry is None:
            tagged = reading.scene.tagging.chances[link.role][slice(*link.span)]
            yield base.changed(link, None, f"left out unmapped {link.role}", max(1 - min(tagged), _UNLIKELY))
            if link.role != "obj" and _in_a_value(link, reading, meanings):
                yield base.changed(link, link._replace(role="obj"), "read as part of a value", 1.0)
        elif link.support < _SURE:
            yield base.changed(link, None, f"left out {link.role}", 1 - link.support)
        runner_up = next((choice for choice in link.choices if choice.entry != link.entry), None)
        if runner_up and runner_up.probability > _UNLIKELY and link.role == "pred":
            second = link._replace(entry=runner_up.entry, confidence=runner_up.probability, support=1.0)
            yield base.changed(link, second, "runner-up" if link.entry is not None else "forced", 1.0)
