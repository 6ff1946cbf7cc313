"""How the words around a span bear on each predicate: the spans beside it, and the sort of answer that is sought."""

from collections.abc import Sequence

from zsnlu.ranker.phrases import Phrases
from zsnlu.ranker.surroundings import Surroundings
from zsnlu.text.cues import pattern, poles
from zsnlu.text.question import TokenRange

FEATURES = (
    "context: apposition", "context: by degree", "graph: own after a topic", "graph: own after an owner",
    "graph: hop after another", "graph: leads to the next", "graph: leads on though last",
    "values: switch though asking", "values: amount by degree", "values: amount though words are sought",
    "lexicon: same pole", "lexicon: opposite pole",
)  # fmt: skip
_EVEN = 0.3  # the lead of a tie, so that a small lag is still above zero


def _lead(phrases: Phrases, around: Surroundings, following: TokenRange) -> float:
    """How much better the next span suits a neighbour's predicate than one of the subject's own."""
    fits = phrases.sentence.sense(following).of_predicates.tolist()
    beyond, own = (max(map(fits.__getitem__, group), default=0.0) for group in (around.beyond, around.of_class))
    return beyond - own + _EVEN


def features(
    phrases: Phrases, around: Surroundings, span: TokenRange, entries: Sequence[int]
) -> list[tuple[float, ...]]:
    (start, end), question, index = span, phrases.question, phrases.sentence.index
    before = next((other for other in reversed(phrases.tagged) if other[1] <= start), None)
    after = next((other for other in phrases.tagged if other[0] >= end), None)
    asks, comments, owned = any(phrases.asking[start:end]), False, False
    if before:
        link = question.piece(before[1], start)
        comments = not any(phrases.asking[slice(*before)]) and bool(pattern("comments").fullmatch(link))
        owned = bool(pattern("of").fullmatch(link))
    name_end = max((name[1] for name in phrases.names if name[1] <= start), default=start)
    is_topic = end < len(question.words) and all(word.noun for word in question.words[start:end])
    apposed = is_topic and bool(pattern("apposition").fullmatch(question.piece(name_end, start)))
    by_degree = bool(pattern("by_degree").search(question.normal))
    for_words = asks and bool(pattern("asks_for_words").search(question.piece(start, end)))
    lead = _lead(phrases, around, after) if after and around.leading else 0.0
    particle = end < len(question.words) and question.words[end].pos == "助詞"  # 何時|まで
    said = poles(question.piece(start, end + particle))
    opposite = {-pole for pole in said}
    return [
        (
            apposed, by_degree, comments and asks and p in around.of_class, owned and p in around.of_class,
            (comments or owned) and p in around.beyond, lead * (p in around.leading),
            not after and len(phrases.found) > 1 and p in around.leading,
            asks * index.switch_shares[p], by_degree * index.amount_shares[p], for_words * index.amount_shares[p],
            not said.isdisjoint(index.poles[p]), not opposite.isdisjoint(index.poles[p]),
        )
        for p in entries
    ]  # fmt: skip
