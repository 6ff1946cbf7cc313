"""The chance that an answer is right: a logistic model of what was doubtful on the way to it."""

import math

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.execute import Result
from zsnlu.answer.query import Query, Values
from zsnlu.answer.rereading import Rereading, unlinked_values
from zsnlu.ranker.tagged import overlaps

DEFAULT_THRESHOLD = 0.6
_PRIORS = {"bias": 2.5, "links": 1.0, "log": 1.0, "ask": 0.0, "fit": 0.0}
_LEAST_CHANCE, _SURE = 1e-3, 0.98
_MOST_NOUNS, _LIKE_A_CLASS = 3, 0.5


def prior_weight(name: str) -> float:
    """Before any data: trust the links' own probabilities, and count every doubt against the answer."""
    return _PRIORS.get(name.partition(" ")[0], -1.0)


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))


def _chances(clauses: Clauses, reading: Rereading) -> dict[str, float]:
    """Log-odds of the links' probability, less that of a sure link, for each role."""
    found = {"log chance of changes": math.log(reading.chance + _LEAST_CHANCE)}
    for role, chances in clauses.doubts.chances.items():
        chance = min(max(math.prod(chances), _LEAST_CHANCE), _SURE)
        found[f"links {role}"] = _log_odds(chance) - _log_odds(_SURE)
    return found


def _leftovers(clauses: Clauses, searching: bool) -> dict[str, float]:
    """What the asking sentence says that the query does not."""
    cues, found = clauses.cues, dict[str, float]()
    for link in clauses.free:
        chances = clauses.reading.sentence.tagging.chances[link.role][slice(*link.span)]
        name = f"unused {'unmapped ' if link.entry is None else ''}{link.role}"
        found[name] = found.get(name, 0.0) + max(link.support, sum(chances) / len(chances))
    places = [clauses.place(link) for link in clauses.reading.links]
    sentence, where = clauses.asking_sentence, " in a search" if searching else ""
    found[f"loose nouns{where}"] = min(len(clauses.unread_nouns()), _MOST_NOUNS) / 2
    values = [cues.place(span) for span, _ in unlinked_values(clauses.reading)]
    found[f"loose value{where}"] = any(overlaps(place, sentence) for place in values)
    for cue in ("negation", "amount_asked", "superlative", "same", "than"):
        match = cues.find(cue, *sentence)
        taken = clauses.explained + places if cue != "negation" or not searching else clauses.explained
        found[f"loose {cue}{where}"] = match is not None and not any(overlaps(match.span(), place) for place in taken)
    return found


def _unlike_the_found(clauses: Clauses, result: Result) -> float:
    """How far the noun that closes a search is from the class of what was found: 長谷の人口 seeks no temple."""
    index, start = clauses.index, max((link.span[1] for link in clauses.reading.links if link.role == "obj"), default=0)
    kinds = index.graph.types[result.things[0]].tolist() if result.things else []
    names = [name for kind in kinds for name in index.class_names.get(kind, ())]
    runs = clauses.noun_runs(range(start, len(clauses.question.words)))
    nouns = [run for run in runs if clauses.cues.follows("ends_search", run) and not clauses.cues.asks(run)]
    if not (start and names and nouns) or clauses.is_generic(nouns[-1]):
        return 0.0
    vector = clauses.reading.sentence.sense(nouns[-1]).vector
    return 2 * max(0.0, _LIKE_A_CLASS - max(float(vector @ index.language.encoder.text(name)) for name in names))


def answer_features(clauses: Clauses, reading: Rereading, query: Query, result: Result) -> dict[str, float]:
    doubts, index, searching = clauses.doubts, clauses.index, query.selection.named is None
    types, ask = clauses.reading.sense.types, type(query.ask).__name__
    features = {
        "bias": 1.0,
        f"ask {ask}{' of found things' if searching else ''}{' by extreme' if query.extreme else ''}": 1.0,
        "chat": float(types[index.type_number["chat"]]) * (1 + searching),
        "like a statement": (searching or ask == "Holds") and bool(clauses.cues.find("statement")),
        "count of nothing": ask == "Count" and not result.answers,
        "class by ending": bool(query.selection.ending),
        **{flag: min(count, 2) for flag, count in doubts.flags.items()},
        **_chances(clauses, reading),
        **_leftovers(clauses, searching),
    }
    if searching and not isinstance(query.ask, Values):
        features["last noun unlike the found"] = _unlike_the_found(clauses, result)
    if doubts.guesses:
        features["guess"] = 4 * (1 - min(doubts.guesses))
    if isinstance(query.ask, Values):
        coarse = index.language.sentence_types.inventories.slices["coarse"]
        fits = index.value_fits[query.ask.paths[-1][-1].predicates[0]]
        features["fit of type"] = float(fits[coarse] @ types[coarse])
        features["clash of type"] = float((1 - fits[index.shaped_types]) @ types[index.shaped_types] ** 2)
        features["many things"] = searching and len(result.things) > 2
        features["partly missing"] = not all(finding.values for finding in result.findings)
    return {name: float(value) for name, value in features.items() if value}


def confidence(features: dict[str, float], weights: dict[str, float]) -> float:
    score = sum(value * weights.get(name, prior_weight(name)) for name, value in features.items())
    return round(1 / (1 + math.exp(-max(score, -50))), 4)
