"""Tell what a graph's triples are: classes, names, and the facts that can be asked about."""

from collections import Counter
from typing import Any

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.arrays import distinct
from zsnlu.kb.flatten import Route, flatten
from zsnlu.kb.graph import Predicate
from zsnlu.kb.hiding import Terms
from zsnlu.kb.names import Kind
from zsnlu.kb.naming import find_names, name_nodes, standalone
from zsnlu.kb.rdf.sameness import repeats
from zsnlu.kb.triples import Triples, distinct_rows
from zsnlu.kb.vocabulary import BLANK, IRI
from zsnlu.settings.matching import Matcher
from zsnlu.settings.rules import Topic

_SCHEMA_TYPES = [v.RDF + "Property", v.OWL + "Ontology"] + [
    f"{v.OWL}{kind}Property" for kind in ("Object", "Datatype", "Annotation")
]
_NOT_ASKED = {v.TYPE, v.SUBCLASS, v.QUESTION_TYPE, v.RDFS + "domain", v.RDFS + "range", v.SUBPROPERTY, v.SHEET}


def _given_names(triples: Triples, matcher: Matcher) -> set[str]:
    """The predicates that the settings say are names."""
    if not matcher.has(Topic.NAME) or not matcher.graph_titles:
        return set()
    terms = Terms(triples)
    titles = [*matcher.graph_titles, *(name for kind in terms.classes for name in terms.names(kind))]
    return {triples.texts[p] for p in terms.predicates if matcher.find(Topic.NAME, terms.names(p), titles)}


class Ontology:
    def __init__(self, triples: Triples, matcher: Matcher) -> None:
        self.triples, self.size = triples, len(triples.texts)
        mere_names = name_nodes(triples)
        things = standalone(triples) & ~mere_names
        self.flat = flatten(triples, things, triples.has_form(BLANK) | mere_names)
        self.naming = find_names(triples, self.flat, _given_names(triples, matcher))
        self.literal = ~triples.has_form(IRI, BLANK)

        typed = triples.pairs(v.TYPE)
        self.schema = np.zeros(self.size, bool)
        self.schema[triples.rows[:, 1]] = True
        self.schema[typed[np.isin(typed[:, 1], [triples.iris.get(iri, -1) for iri in _SCHEMA_TYPES]), 0]] = True
        meta = [triples.iris.get(iri, -1) for iri in (v.RDFS + "Class", v.OWL + "Class", v.OWL + "NamedIndividual")]
        typed = typed[things[typed[:, 0]] & ~self.schema[typed[:, 0]] & ~np.isin(typed[:, 1], meta)]
        self.typed = typed[~triples.has_form(BLANK)[typed[:, 1]]]
        self.parents = self._parents()
        self.classes = sorted({parent for parents in self.parents.values() for parent in parents})
        self.schema[np.setdiff1d(self.classes, self._with_own_facts()).astype(int)] = True
        self.class_words = {
            v.local_words(triples.texts[kind]) for kind in self.parents if not triples.texts[kind].startswith(v.TABLE)
        }
        self.inner_steps = {route.steps[:end] for route in self.flat.routes for end in range(len(route.steps))}
        self.declared_types = triples.pairs(v.QUESTION_TYPE).tolist()

    def _with_own_facts(self) -> np.ndarray:
        """Subjects of more than documentation. A class with such facts (犬 寿命 …) is also a thing to ask about."""
        rows, texts = self.triples.rows, self.triples.texts
        naming = {self.flat.routes[route].steps[0] for route in self.naming.routes | self.naming.alias_routes}
        own = [
            p
            for p in np.unique(rows[:, 1]).tolist()
            if not texts[p].startswith(v.DOCUMENTING) and texts[p] not in {*naming, v.SHEET}
        ]
        return rows[np.isin(rows[:, 1], own), 0]

    def _parents(self) -> dict[int, list[int]]:
        above: dict[int, list[int]] = {}
        for child, parent in self.triples.pairs(v.SUBCLASS).tolist():
            if self.triples.form(parent) == IRI:
                above.setdefault(child, []).append(parent)
        parents = {kind: [kind] for kind in np.unique(self.typed[:, 1]).tolist()}
        for found in parents.values():
            for kind in found:
                found += [parent for parent in above.get(kind, ()) if parent not in found]
        return parents

    def given_names(self, term: int) -> list[str]:
        literals = self.naming.names.get(term, []) + self.naming.aliases.get(term, [])
        return [self.triples.texts[literal].strip() for literal in literals]

    def wordings(self, iri: str) -> list[str]:
        """A predicate's or class's labels and aliases, and its local name unless that is a mere code."""
        term = self.triples.iris.get(iri, -1)
        given, local = self.given_names(term), v.local_words(iri)
        if iri.startswith(v.TABLE) and given:
            return given
        owner, _, rest = local.partition(" ")
        if rest and owner in self.class_words and term not in self.classes:  # Class_property, or bookFormat of a Book
            local = rest
        if term not in self.naming.names:
            return [local or iri, *given]
        return [*given, local] if len(local) > 2 and local.replace(" ", "").isalpha() else given

    def predicate(self, route: Route, multilingual: bool, has_blanks: bool) -> Predicate:
        first, *rest = route.steps
        telling = [first, *(step for step in rest if v.local_words(step) not in v.CARRIERS)]
        *outer, inner = (self.wordings(step) for step in telling)
        names = [" ".join([*(wordings[0] for wordings in outer), wording]) for wording in inner]
        identifier = " ".join(route.steps)
        if route.role:
            role = self.triples.texts[route.role[1]]
            names, identifier = [f"{names[0]} {role}", role], f"{identifier} [{role}]"
        elif outer:
            names += inner
        terms = [self.triples.iris.get(step, -1) for step in telling]
        declared = [self.triples.texts[name] for term, name in self.declared_types if term == terms[-1]]
        aliases = [self.triples.texts[alias] for alias in self.naming.aliases.get(terms[-1], ())]
        return Predicate(identifier, names[0], list(dict.fromkeys(names)), aliases, list(route.steps), route.role,
                         terms[-1] in self.naming.names, declared, multilingual, has_blanks,
                         route.steps in self.inner_steps)  # fmt: skip

    def name_wholes(self, predicates: list[Predicate], uses: np.ndarray) -> None:
        """A blank node's own predicate (期間) also stands for its shallowest, commonest part (期間 説明)."""
        order = sorted(range(len(predicates)), key=lambda n: (len(predicates[n].steps), -uses[n]))
        named = {name for predicate in predicates for name in predicate.names[:1]}
        for predicate in (predicates[number] for number in order if not predicates[number].role):
            whole = self.wordings(predicate.steps[0])[0]
            if whole not in named:
                named.add(whole)
                predicate.names.append(whole)

    def facts(self) -> tuple[np.ndarray, list[Predicate], np.ndarray]:
        """The facts that can be asked about, their predicates, and which of those only hold aliases."""
        triples, routes = self.triples, self.flat.routes
        asked = np.array([route.steps[0] not in _NOT_ASKED for route in routes], bool)
        asked[list(self.naming.routes)] = False
        # The year, month and day of a date that is also given whole.
        wholes = {
            route.steps[:-1] for route in routes if route.steps[1:] and v.local_words(route.steps[-1]) in v.CARRIERS
        }
        asked &= [route.steps[:-1] not in wholes or v.local_words(route.steps[-1]) not in v.PARTS for route in routes]
        rows = self.flat.rows[asked[self.flat.rows[:, 1]] & ~self.schema[self.flat.rows[:, 0]]]
        rows = rows[distinct_rows(rows)]

        blank = (np.array([text.strip() in v.BLANKS for text in triples.texts]) & self.literal)[rows[:, 2]]
        with_blanks, rows = set(rows[blank, 1].tolist()), rows[~blank]
        slot = rows[:, 0].astype(np.int64) * len(routes) + rows[:, 1]
        tagged = triples.has_form(*(form for form in triples.forms if form[0] == "@"))[rows[:, 2]]
        japanese = triples.has_form(*v.JAPANESE)[rows[:, 2]]
        translated = tagged & ~japanese & np.isin(slot, slot[japanese])
        multilingual, rows = set(rows[translated, 1].tolist()), rows[~translated]
        used, rows[:, 1] = np.unique(rows[:, 1], return_inverse=True)
        repeated = repeats(triples, rows, slot[~translated], self.naming.names)
        self.repeats, rows = rows[repeated, :3], rows[~repeated]

        predicates = [self.predicate(routes[at], at in multilingual, at in with_blanks) for at in used.tolist()]
        self.name_wholes(predicates, np.bincount(rows[:, 1]))
        return rows, predicates, np.isin(used, list(self.naming.alias_routes))

    def names(self, facts: np.ndarray, only_aliases: np.ndarray) -> list[tuple[str, int, Kind]]:
        texts, naming = self.triples.texts, self.naming
        names = [
            (texts[literal], thing, kind)
            for kind, table in ((Kind.NAME, naming.names), (Kind.ALIAS, naming.aliases))
            for thing, literals in table.items()
            if not self.schema[thing]
            for literal in literals
        ]
        for term in distinct(np.r_[facts[:, 0], facts[~only_aliases[facts[:, 1]], 2]]).tolist():
            if self.literal[term]:
                names.append((texts[term], term, Kind.VALUE))
            elif term in naming.names or texts[term].startswith(v.ROW):
                continue
            elif any(map(str.isalpha, local := v.local_name(texts[term]))):
                names.append((local, term, Kind.ALIAS if local.isascii() else Kind.NAME))
        return names

    def summary(self, facts: np.ndarray) -> dict[str, Any]:
        entities = np.unique(facts[:, 0]).tolist()
        sources = Counter(self.naming.source[entity] for entity in entities if entity in self.naming.source)
        unnamed = [entity for entity in entities if entity not in self.naming.source]
        mentioned = set(np.unique(facts[:, ::2]).tolist()) if self.naming.aliases else set()
        strays = [thing for thing in self.naming.aliases if thing not in self.naming.names and not self.schema[thing]]
        return {
            "triples": len(self.triples.rows),
            "facts": len(facts),
            "entities": len(entities),
            "aliases": sum(len(aliases) for thing, aliases in self.naming.aliases.items() if not self.schema[thing]),
            "name_sources": {" ".join(self.flat.routes[route].steps): count for route, count in sources.most_common()},
            "unnamed": len(unnamed),
            "unnamed_examples": [self.triples.texts[entity] for entity in unnamed[:5]],
            "stray_aliases": [self.triples.texts[thing] for thing in strays if thing not in mentioned][:5],
        }
