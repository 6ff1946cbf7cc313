"""The places where a question may name an entity or a value."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

from marisa_trie import Trie

from zsnlu.kb.names import Key, Kind, NameIndex
from zsnlu.text.question import Question, TokenRange

_RESEMBLING = 12


@dataclass(frozen=True)
class Mentions:
    whole: dict[TokenRange, Key]  # the tokens spell a whole name
    sounding: dict[TokenRange, Key]  # they are read like one
    partial: dict[TokenRange, list[Key]]  # they are found inside these names
    resembling: list[Key]
    predicates: list[TokenRange]  # they spell a predicate's name


def _matches(text: str, places: range | list[int], names: NameIndex) -> list[tuple[int, int, Key]]:
    return [
        (place, place + len(key.text), key)
        for place in places
        if names.prefixes(text[place:])
        for key in names.starting(text[place:])
    ]


def _aligned(matches: list[tuple[int, int, Key]], question: Question, edges: list[int]) -> dict[TokenRange, Key]:
    """The matches that start and end on token boundaries, by their tokens."""
    spoken = [number for number, word in enumerate(question.words) if word.key]
    starts, ends = {edges[n]: n for n in spoken}, {edges[n + 1]: n + 1 for n in spoken}
    return {(starts[start], ends[end]): key for start, end, key in matches if start in starts and end in ends}


def _cuts(matches: list[tuple[int, int, Key]], question: Question) -> set[int]:
    """Where a long name starts or ends inside a token. A short one, such as 京都 in 東京都, is a coincidence."""
    edges, text, cuts = set(question.folded_at), question.folded, set()
    for start, end, key in matches:
        inside = {start, end} - edges
        if not inside or end - start < (3 if max(key.text) > "ゖ" and key.owners[0][1] != Kind.VALUE else 4):
            continue
        in_a_word = any(text[place - 1 : place + 1].isascii() for place in inside)
        outdone = any(s < end and start < e and e - s > end - start for s, e, _ in matches)
        if not in_a_word and not outdone:
            cuts |= inside
    return cuts


def _runs_within(question: Question, key: Key) -> Iterator[TokenRange]:
    """The longest runs of words that all occur in a name."""
    text, first, last = key.text, -1, -1
    for number, word in enumerate(question.words):
        if word.key in text or (len(word.reading) > 2 and word.reading in text):
            if word.content:
                first, last = (number if first < 0 else first), number
        elif first >= 0:
            yield first, last + 1
            first = -1
    if first >= 0:
        yield first, last + 1


def _spelled(question: Question, names: Trie) -> list[TokenRange]:
    ends = {question.folded_at[number + 1]: number + 1 for number, word in enumerate(question.words) if word.key}
    return [
        (start, ends[at + len(name)])
        for start, (word, at) in enumerate(zip(question.words, question.folded_at, strict=False))
        if word.content
        for name in names.prefixes(question.folded[at:])
        if at + len(name) in ends
    ]


def find_mentions(question: Question, names: NameIndex, predicate_names: Trie) -> Mentions:
    """Also cuts the question's tokens where a name demands it."""
    matches = _matches(question.folded, range(len(question.folded)), names)
    if cuts := _cuts(matches, question):
        question.cut(cuts)
        matches = _matches(question.folded, range(len(question.folded)), names)
    words = question.words
    whole = {
        (start, end): key
        for (start, end), key in _aligned(matches, question, question.folded_at).items()
        if len(key.text) > 2 or (words[start].content and key.owners[0][1] != Kind.READING) or words[start].noun
    }

    edges = [0, *accumulate(len(word.reading) for word in words)]
    places = [edge for edge, word in zip(edges, words, strict=False) if word.content]
    heard = _aligned(_matches("".join(word.reading for word in words), places, names), question, edges)
    sounding = {span: key for span, key in heard.items() if len(key.text) > 2 and span not in whole}

    runs = groupby(words, key=lambda word: word.content)
    resembling = names.resembling(["".join(word.key for word in run) for content, run in runs if content], _RESEMBLING)
    partial: dict[TokenRange, list[Key]] = {}
    for key in resembling:
        for span in _runs_within(question, key):
            if len(question.key(*span)) > 1 and whole.get(span) != key:
                partial.setdefault(span, []).append(key)
    return Mentions(whole, sounding, partial, resembling, _spelled(question, predicate_names))
