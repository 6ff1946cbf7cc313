"""The chance that an answer is right: a logistic model of what was doubtful on the way to it."""

import math

from zsnlu.answer.clauses import Clauses
from zsnlu.text.cues import pattern
from zsnlu.answer.execute import Result
from zsnlu.answer.query import Query, Values
from zsnlu.ranker.scene import overlaps

DEFAULT_THRESHOLD = 0.5
_NEUTRAL = ("bias", "guess likeness", "type fit", "ask ", "only scale")


def prior_weight(name: str) -> float:
    """Before any data: trust the links' own probabilities, and count every doubt against the answer."""
    return 1.0 if name == "links" else 0.0 if name.startswith(_NEUTRAL) else -1.0


def _leftovers(clauses: Clauses, searching: bool) -> dict[str, float]:
    """What the asking sentence says that the query does not."""
    cues, question, found = clauses.cues, clauses.question, dict[str, float]()
    for link in clauses.free:
        chances = clauses.reading.scene.tagging.chances[link.role][slice(*link.span)]
        name = f"unused {'unmapped ' if link.entry is None else ''}{link.role}"
        found[name] = found.get(name, 0.0) + sum(chances) / len(chances)
    spans = [clauses.place(link) for link in clauses.reading.links]
    sentence = cues.sentence(spans[-1][0] if spans else 0)
    nouns = [
        span
        for span in clauses.loose_nouns()
        if overlaps(cues.place(span), sentence) and not pattern("generic").fullmatch(question.piece(*span))
    ]
    found["loose nouns in a search" if searching else "loose nouns"] = min(len(nouns), 3) / 2
    negation = cues.find("negation", *sentence)
    if searching and negation and not any(overlaps(negation.span(), place) for place in clauses.explained):
        found["loose negation"] = 2.0
    return found


def answer_features(clauses: Clauses, query: Query, result: Result) -> dict[str, float]:
    doubts, index, searching = clauses.doubts, clauses.index, query.selection.named is None
    chance = min(max(math.prod(doubts.chances), 1e-3), 0.99)
    kind = f"{type(query.ask).__name__}{' of found things' if searching else ''}{' by extreme' if query.extreme else ''}"
    features = {"bias": 1.0, "links": math.log(chance / (1 - chance)), f"ask {kind}": 1.0}
    features |= {flag: float(min(count, 2)) for flag, count in doubts.flags.items()} | _leftovers(clauses, searching)
    features["chat"] = float(clauses.reading.sentence_types[index.type_number["chat"]]) * (1 + searching)
    if doubts.guesses:
        features |= {"guess": 1.0, "guess likeness": 4 * min(doubts.guesses)}
    if isinstance(query.ask, Values):
        coarse = index.language.sentence_types.inventories.slices["coarse"]
        fit = index.value_fits[query.ask.paths[-1][-1].predicates[0], coarse] @ clauses.reading.sentence_types[coarse]
        features |= {"type fit": float(fit), "many things": float(searching and len(result.things) > 2)}
    return features


def confidence(features: dict[str, float], weights: dict[str, float]) -> float:
    score = sum(value * weights.get(name, prior_weight(name)) for name, value in features.items())
    return 1 / (1 + math.exp(-max(score, -50)))
