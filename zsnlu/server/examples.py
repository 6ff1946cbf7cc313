"""Questions to try, made from a KB's own words and kept only if it answers them."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from zsnlu.api import NLU
from zsnlu.kb.graph import Graph

_LONGEST_WORDS, _PREDICATES_TRIED, _FACTS_TRIED = 24, 30, 3

Candidate = tuple[str, int, str]  # a question, the predicate it uses, and the id of an answer that it must get


def _facts(nlu: NLU) -> Iterator[tuple[int, int, int]]:
    """Some facts with short names, the commonest predicates first."""
    graph, random = nlu.index.graph, Random(0)
    predicates = sorted(range(len(graph.predicates)), key=lambda predicate: -graph.by_predicate.size(predicate))
    for predicate in predicates[:_PREDICATES_TRIED]:
        facts = graph.by_predicate[predicate]
        for fact in facts[random.sample(range(len(facts)), min(_FACTS_TRIED, len(facts)))].tolist():
            subject, value = graph.subject(fact), graph.value(fact)
            if graph.name(subject) is not None and _fits(graph.label(subject), nlu.index.wordings[predicate].japanese):
                yield subject, predicate, value


def _fits(*words: str) -> bool:
    return all(0 < len(text) <= _LONGEST_WORDS and text.isprintable() for text in words)


def _kind(graph: Graph, thing: int) -> str:
    return next((graph.classes[kind][0] for kind in graph.types[thing].tolist()), "もの")


def _lookups(nlu: NLU) -> Iterator[Candidate]:
    graph, wordings = nlu.index.graph, nlu.index.wordings
    for subject, predicate, value in _facts(nlu):
        yield f"{graph.label(subject)}の{wordings[predicate].japanese}は？", predicate, graph.text(value)


def _searches(nlu: NLU) -> Iterator[Candidate]:
    graph, wordings = nlu.index.graph, nlu.index.wordings
    for subject, predicate, value in _facts(nlu):
        wording, label, kind = wordings[predicate].japanese, graph.label(value), _kind(graph, subject)
        if _fits(label, kind) and len(graph.facts_to(value, predicate)) > 1:
            yield f"{wording}が{label}の{kind}は？", predicate, graph.text(subject)


def _counts(nlu: NLU) -> Iterator[Candidate]:
    graph = nlu.index.graph
    for kind in sorted(graph.parents, key=lambda kind: -graph.members.size(kind))[:_PREDICATES_TRIED]:
        if _fits(name := graph.classes[kind][0]):
            yield f"{name}は何件？", -1, str(graph.members.size(kind))


def example_questions(nlu: NLU) -> list[str]:
    used: set[int] = set()

    def answered(candidates: Iterator[Candidate]) -> Iterator[str]:
        for question, predicate, expected in candidates:
            if predicate not in used and any(entry.id == expected for entry in nlu.ask(question).answers):
                used.add(predicate)
                yield question

    others = [*islice(answered(_searches(nlu)), 1), *islice(answered(_counts(nlu)), 1)]
    return [*islice(answered(_lookups(nlu)), 6 - len(others)), *others]
