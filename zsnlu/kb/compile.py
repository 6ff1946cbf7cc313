"""From triples to the arrays and notes that `Graph` and `NameIndex` read."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.kb.aliases import alias_name_columns, alias_predicates, alias_values
from zsnlu.kb.arrays import Arrays, Ragged, distinct, pack_groups, pack_lists, pack_strings
from zsnlu.kb.graph import Graph
from zsnlu.kb.hiding import without_hidden
from zsnlu.kb.names import index_names
from zsnlu.kb.ontology import Ontology
from zsnlu.kb.progress import counted
from zsnlu.kb.read import read_files
from zsnlu.kb.sheets import find_sheets
from zsnlu.kb.triples import Triples, collect
from zsnlu.kb.vocabulary import BLANK
from zsnlu.settings.matching import Matcher
from zsnlu.settings.rules import NO_SETTINGS, Settings


def compile_triples(given: Triples, matcher: Matcher | None = None) -> tuple[Arrays, dict[str, Any]]:
    matcher = matcher or Matcher()
    triples = without_hidden(given, matcher) if len(given.rows) else given
    if not len(triples.rows):
        raise ZsnluError("the KB is empty. Give a file that holds at least one fact.")
    ontology = Ontology(triples, matcher)
    facts, predicates, only_aliases = ontology.facts()
    if not len(facts):
        raise ZsnluError("the KB is empty apart from names and types. Also give the file that holds its facts.")
    alias_predicates(predicates, matcher)
    alias_values(ontology, facts, matcher)
    triples = ontology.triples
    sheets = find_sheets(triples, predicates, ontology.classes)
    classes = {kind: ontology.wordings(triples.texts[kind]) for kind in ontology.classes}
    alias_name_columns(sheets, classes, matcher)
    size, typed, naming, numbers = len(triples.texts), ontology.typed, ontology.naming, np.arange(len(facts))
    name_of = np.full(size, -1, np.int32)
    name_of[list(naming.names)] = [names[0] for names in naming.names.values()]
    others = [(thing, name) for thing, names in naming.names.items() for name in names[1:]]
    others += [(thing, alias) for thing, aliases in naming.aliases.items() for alias in aliases]
    owners, other_names = np.array(others, np.int32).reshape(-1, 2).T
    arrays = {
        "facts": facts,
        "repeats": ontology.repeats,
        "form_of": triples.form_of,
        "name_of": name_of,
        **pack_strings("texts", triples.texts),
        **pack_groups("other_names", owners, other_names, size),
        **pack_lists("trails", ontology.flat.trails),
        **pack_groups("by_subject", facts[:, 0], numbers, size),
        **pack_groups("by_predicate", facts[:, 1], numbers, len(predicates)),
        **pack_groups("by_value", facts[:, 2], numbers, size),
        **pack_groups("types", typed[:, 0], typed[:, 1], size),
        **pack_groups("members", typed[:, 1], typed[:, 0], size),
        **index_names(counted(ontology.names(facts, only_aliases), "Indexing names")),
    }
    notes = {
        "forms": triples.forms,
        "named_graphs": given.named_graphs,
        "predicates": [asdict(predicate) for predicate in predicates],
        "classes": list(classes.items()),
        "parents": list(ontology.parents.items()),
        "class_predicates": _class_predicates(arrays, list(ontology.parents)),
        "name_routes": [
            (thing, list(ontology.flat.routes[route].steps))
            for thing, route in naming.source.items()
            if triples.form(thing) == BLANK
        ],
        "sheets": sheets,
        "summary": ontology.summary(facts),
    }
    return arrays, notes


def read_kb(paths: Sequence[Path], name_column: str | None = None, settings: Settings = NO_SETTINGS) -> Graph:
    """The facts alone, for work that needs no model."""
    matcher = Matcher(settings)
    return Graph(*compile_triples(collect(read_files(paths, name_column, matcher)), matcher))


def _class_predicates(arrays: Arrays, classes: list[int]) -> list[tuple[int, list[int]]]:
    """The predicates that some member of each class has."""
    members, by_subject = Ragged(arrays, "members"), Ragged(arrays, "by_subject")
    found = (distinct(arrays["facts"][by_subject.gather(members[kind]), 1]).tolist() for kind in classes)
    return list(zip(classes, found, strict=True))
