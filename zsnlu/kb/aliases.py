"""Give predicates, things and cells the other names that the settings list."""

from typing import Any

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.graph import Predicate
from zsnlu.kb.ontology import Ontology
from zsnlu.kb.schema.lists import items
from zsnlu.settings.matching import Matcher
from zsnlu.settings.rules import Topic


def alias_predicates(predicates: list[Predicate], matcher: Matcher) -> None:
    for predicate in predicates:
        for alias in matcher.aliases(Topic.COLUMN_ALIAS, predicate.goes_by):
            if alias not in predicate.names:
                predicate.names.append(alias)
                predicate.aliases.append(alias)


def alias_name_columns(sheets: list[dict[str, Any]], classes: dict[int, list[str]], matcher: Matcher) -> None:
    """The name column is no predicate. Its header says what the rows are, and so do its aliases."""
    for sheet in sheets:
        classes[sheet["kind"]] += matcher.aliases(Topic.COLUMN_ALIAS, [sheet["name_header"]])


def _spellings(ontology: Ontology, term: int) -> list[str]:
    text = ontology.triples.texts[term]
    return [text, *(items(text) if ontology.literal[term] else ontology.given_names(term) or [v.local_name(text)])]


def alias_values(ontology: Ontology, facts: np.ndarray, matcher: Matcher) -> None:
    """A cell that lists several items also takes the aliases of each."""
    if not matcher.has(Topic.VALUE_ALIAS):
        return
    named = [thing for thing in ontology.naming.names if not ontology.schema[thing]]
    first, added = len(ontology.triples.texts), dict[str, int]()
    for term in dict.fromkeys([*np.unique(facts[:, ::2]).tolist(), *named, *ontology.classes]):
        for alias in matcher.aliases(Topic.VALUE_ALIAS, _spellings(ontology, term)):
            ontology.naming.aliases.setdefault(term, []).append(added.setdefault(alias, first + len(added)))
    ontology.triples = ontology.triples.plus(list(added))
