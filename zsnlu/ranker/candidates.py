"""The spans that may name a subject or an object, and the entries that each may stand for."""

from collections.abc import Iterable
from typing import NamedTuple

from Levenshtein import ratio

from zsnlu.kb.index.entries import short_label
from zsnlu.kb.names import Key, Kind
from zsnlu.ranker.surface import common_length, tell_apart
from zsnlu.ranker.tagged import TaggedQuestion, overlaps
from zsnlu.text.normal import fold
from zsnlu.text.question import TokenRange

_MOST_CANDIDATES, _MOST_NAMESAKES, _MOST_SPANS = 6, 20, 24
_LEAST_CHANCE, _LEAST_LIKENESS, _LONG_NAME = 0.05, 0.3, 6


class Candidate(NamedTuple):
    likeness: float
    term: int
    key: str
    kind: int


def within(span: TokenRange, others: Iterable[TokenRange]) -> bool:
    start, end = span
    return any(first <= start and end <= last and last - first > end - start for first, last in others)


def name_spans(sentence: TaggedQuestion, naming: list[float]) -> list[TokenRange]:
    """The CRF's spans, whole names, and the loose matches that the CRF gives a chance (`naming`, by token)."""
    tagged, whole = sentence.tagged("subj", "obj"), sentence.mentions.whole
    if not sentence.method.alternatives:
        return [span for span in tagged if sentence.question.key(*span)]
    exact = [span for span in whole if not within(span, whole)]
    loose = [*whole, *sentence.mentions.sounding, *sentence.mentions.partial, *sentence.likely_runs(naming, 0.2)]
    likely = [span for span in dict.fromkeys(loose) if max(naming[span[0] : span[1]]) > _LEAST_CHANCE]
    free = [span for span in likely if span in whole or not within(span, whole)]
    # A long name that is spelled out in full is not taken apart.
    long = [span for span, key in whole.items() if len(key.text) >= _LONG_NAME and key.owners[0][1] == Kind.NAME]
    spans = list(dict.fromkeys([*tagged, *exact, *free]))[: len(tagged) + _MOST_SPANS]
    return [span for span in spans if sentence.question.key(*span) and not within(span, long)]


def _keys(sentence: TaggedQuestion, span: TokenRange, said: str, sound: str) -> list[Key]:
    mentions = sentence.mentions
    if span in mentions.whole and mentions.whole[span].owners[0][1] != Kind.READING:
        return [mentions.whole[span]]
    keys = [key for found in (mentions.whole, mentions.sounding) for at, key in found.items() if overlaps(at, span)]
    if sentence.tagging.spans.get(span, "pred") != "pred":
        keys += sentence.index.names.resembling([said, sound], _MOST_CANDIDATES)
    letters = set(said + sound)
    return [key for key in keys + mentions.resembling if not letters.isdisjoint(key.text)]


def _by_name(keys: list[Key], said: str, sound: str) -> list[Candidate]:
    """Each term by its likest name. Literals that fold alike count once."""
    best: dict[int, Candidate] = {}
    for key in keys:
        shared = common_length(said, key.text)
        likeness = max(0.7 * shared / len(said) + 0.3 * shared / len(key.text), 0.95 * ratio(sound, key.text))
        literals = 0
        for term, kind in key.owners[:_MOST_NAMESAKES] if likeness > _LEAST_LIKENESS else ():
            literals += kind == Kind.VALUE
            if (kind != Kind.VALUE or literals == 1) and (term not in best or best[term].likeness < likeness):
                best[term] = Candidate(likeness, term, key.text, kind)
    ranked = sorted(best.values(), key=lambda candidate: (-candidate.likeness, candidate.kind, candidate.term))
    return ranked[: sum(candidate.key == said for candidate in ranked) or _MOST_CANDIDATES]


def find_candidates(sentence: TaggedQuestion, span: TokenRange, said: str, sound: str) -> list[Candidate]:
    """By name, and for a span that the CRF found, also by meaning."""
    found, role = _by_name(_keys(sentence, span, said, sound), said, sound), sentence.tagging.spans.get(span, "pred")
    for outer in sentence.tagged("subj", "obj") if span not in sentence.mentions.whole else ():
        if within(span, [outer]):  # 図書館 is no way round what 北部図書館 says against 南部図書館
            found = [candidate for candidate in found if not tell_apart(sentence.question.key(*outer), candidate.key)]
    settled = (found and found[0].key == said) or any(map(str.isdigit, said))
    if role != "pred" and not (settled and sentence.method.alternatives):
        count, terms = 2 if sentence.method.alternatives else sentence.method.shortlist, {other.term for other in found}
        for term in sentence.index.entries.nearest(role, sentence.sense(span).vector, count):
            if term not in terms and (name := fold(short_label(sentence.index.graph, term))):
                found.append(Candidate(0.0, term, name, Kind.NAME))
    return found
