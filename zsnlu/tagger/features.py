"""The CRF's features for each token."""

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.mentions import Mentions
from zsnlu.kb.names import Key, Kind
from zsnlu.text.question import Question

Features = list[list[str]]
_EDGE = ("^", "^")


def word_features(question: Question, index: Index, links: bool) -> Features:
    """Each word's own features, and with `links` the n-grams around it."""
    features = [list(index.word_features(word)) for word in question.words]
    if not links:
        return features
    around = [_EDGE, _EDGE, *[(word.lemma, word.pos) for word in question.words], _EDGE, _EDGE]
    for number, found in enumerate(features):
        (w2, _), (w1, p1), (w, p), (n1, q1), (n2, q2) = around[number : number + 5]
        found += (
            f"-2={w2}", f"-1={w1}", f"+1={n1}", f"+2={n2}", f"-1,0={w1} {w}", f"0,+1={w} {n1}",
            f"p-1,0={p1} {p}", f"p0,+1,+2={p} {q1} {q2}", f"p0,+1={p} {n1}", f"-1,p0={w1} {p}",
        )  # fmt: skip
    for number in sorted(question.after_space):
        features[number].append("space before")
        features[number - 1].append("space after")
    return features


def _sort_of(key: Key, index: Index) -> str:
    term, kind = key.owners[0]
    graph = index.graph
    if graph.is_literal(term):
        return "number" if key.text[0].isdigit() else "sound" if kind == Kind.READING else "value"
    return "subject" if not graph.by_value.size(term) else "linked"


def _mark(features: Features, start: int, end: int, name: str) -> None:
    features[start].append(f"B {name}")
    features[end - 1].append(f"E {name}")
    for number in range(start + 1, end):
        features[number].append(f"I {name}")


def lookup_features(question: Question, mentions: Mentions, index: Index) -> Features:
    """Where the KB's names occur, whole or in part, and where each token stands from them."""
    count = len(question.words)
    features: Features = [[] for _ in range(count)]
    taken, named = [False] * count, [False] * count
    found = [(span, key, "whole") for span, key in (mentions.sounding | mentions.whole).items()]
    found += [(span, keys[0], "part" if len(keys) == 1 else "shared") for span, keys in mentions.partial.items()]
    for (start, end), key, how in sorted(found, key=lambda item: -len(question.key(*item[0]))):
        if not all(taken[start:end]):
            taken[start:end] = [True] * (end - start)
            sort, length = _sort_of(key, index), len(question.key(start, end))
            _mark(features, start, end, f"{how} {sort}")
            for number in range(start, end):
                features[number].append(f"{how} {sort} {min(length, 6) // 2}")
                named[number] |= sort in ("subject", "linked") and (how == "whole" or length > 2)
    for start, end in mentions.predicates:
        _mark(features, start, end, "predicate")

    latest, any_named = -1, any(named)
    for number, word in enumerate(question.words):
        if named[number]:
            latest = number
        place = f"after {min(number - latest, 4)}" if latest >= 0 else "before" if any_named else "nameless"
        features[number].append(f"{place} {word.pos}")
        if number + 1 < count and named[number + 1] and not named[number]:
            features[number].append(f"next named {word.pos}")
    return features


def sentence_place_features(question: Question) -> Features:
    """Whether a token's sentence asks something, which tells a question from its preamble."""
    features: Features = []
    ending, distance = "last", 0
    for word in reversed(question.words):
        if word.surface in "。!?":
            ending, distance = word.surface, 0
        features.append([f"{ending} {min(distance, 9) // 2} {word.content}"])
        distance += 1
    return features[::-1]


def token_features(question: Question, mentions: Mentions | None, index: Index, links: bool) -> Features:
    features = word_features(question, index, links)
    if mentions is not None:
        more = zip(features, lookup_features(question, mentions, index), sentence_place_features(question), strict=True)
        for found, looked_up, place in more:
            found += looked_up + place
    return features
