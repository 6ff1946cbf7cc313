from collections.abc import Callable
from pathlib import Path

import pytest
import rdflib

import zsnlu
from zsnlu.api import NLU
from zsnlu.results import Answer

TOWN = Path(__file__).parent / "town.ttl"


@pytest.fixture(scope="session")
def town() -> NLU:
    return zsnlu.load(TOWN)


@pytest.fixture(scope="session")
def town_graph() -> rdflib.Graph:
    return rdflib.Graph().parse(TOWN)


def _same(term: rdflib.term.Node, identifier: str) -> bool:
    """rdflib rewrites typed literals, and numbers blank nodes in its own way."""
    if isinstance(term, rdflib.Literal) and term.datatype:
        return bool(rdflib.Literal(identifier, datatype=term.datatype) == term)
    return identifier.startswith("_:") if isinstance(term, rdflib.BNode) else str(term) == identifier


def sparql_agrees(answer: Answer, graph: rdflib.Graph) -> bool:
    result, ids = graph.query(answer.sparql), [entry.id for entry in answer.answers]
    if result.type == "ASK":
        return ids == [str(result.askAnswer).lower()]
    found = {row[-1] for row in result}
    matched = all(any(_same(term, text) for term in found) for text in ids)
    blanks = sum(isinstance(term, rdflib.BNode) for term in found) == sum(text.startswith("_:") for text in ids)
    return matched and blanks and all(any(_same(term, text) for text in ids) for term in found)


@pytest.fixture(scope="session")
def agrees() -> Callable[[Answer, rdflib.Graph], bool]:
    return sparql_agrees


@pytest.fixture(scope="session")
def confirming():
    """Ask, and say はい if it asks whether a reading was meant."""

    def ask(nlu, text, context=None, **options):
        answer = nlu.ask(text, context, **options)
        return nlu.ask("はい", answer.context) if answer.reason == "confirm" else answer

    return ask
