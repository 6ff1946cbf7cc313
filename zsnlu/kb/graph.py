"""The facts of a KB, for looking up in any direction. Terms, predicates and facts are numbers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from zsnlu.kb.arrays import Arrays, Ragged
from zsnlu.kb.vocabulary import BLANK, IRI, LABEL, TYPE, local_name


@dataclass(frozen=True)
class Predicate:
    """A predicate of the KB, or a path of them through blank nodes."""

    id: str
    label: str
    names: list[str]  # every wording to match questions against, `label` first
    aliases: list[str]  # those of them that the KB gives as aliases
    steps: list[str]
    role: tuple[str, int] | None  # a predicate and a literal that the last blank node must also hold
    labelled: bool  # False when the wording comes from local names
    declared_types: list[str]
    multilingual: bool  # its values in other languages were set aside
    has_blanks: bool  # its values like "-" were set aside
    has_nodes: bool  # it also leads to blank nodes, whose contents are other predicates

    @property
    def goes_by(self) -> list[str]:
        """What the settings may call it."""
        return [*self.names, self.id, *([local_name(self.id)] if len(self.steps) == 1 else [])]


class Note(NamedTuple):
    """Something that a table's reader left out or rearranged. `[notes]` in tables.toml lists the kinds."""

    kind: str
    file: str
    sheet: str  # empty outside a workbook
    places: list[str]  # lines, column letters or headers; a run of lines is "3-7"


@dataclass(frozen=True)
class Sheet:
    """What a table's reader found out beyond its cells."""

    kind: int  # the class of its rows, whose names say what they are
    titles: list[str]  # the name of its sheet or its file's stem; several if several tables describe these rows
    files: list[str]
    name_header: str  # empty when no column names the rows; a code or date that names them is also a predicate
    code: int | None  # the predicate of its code or id column
    keys: list[int]  # the predicates that, with the name if there is one, tell its rows apart
    order: list[int]  # its predicates, left to right
    units: list[tuple[int, str]]  # predicates with the unit that a title or a row of units gives them
    totals: list[int]  # rows such as 合計 or 全国, which can be named but are not among the others
    notes: list[Note]


class Graph:
    def __init__(self, arrays: Arrays, notes: dict[str, Any]) -> None:
        self.predicates = [Predicate(**fields) for fields in notes["predicates"]]
        self.classes: dict[int, list[str]] = dict(notes["classes"])  # class -> its names
        self.parents: dict[int, list[int]] = dict(notes["parents"])  # class -> itself and all above it
        self.sheets = [Sheet(**of | {"notes": [Note(*note) for note in of["notes"]]}) for of in notes["sheets"]]
        self.summary: dict[str, Any] = notes["summary"]
        self.named_graphs: bool = notes["named_graphs"]  # whether the source keeps triples in any
        self.facts = arrays["facts"]  # subject, predicate, value, trail
        self._forms: list[str] = notes["forms"]
        self._name_routes: dict[int, list[str]] = dict(notes["name_routes"])
        self._form_of, self._name_of = arrays["form_of"].data, arrays["name_of"].data
        self._texts, self._trails = Ragged(arrays, "texts"), Ragged(arrays, "trails")
        self.by_subject, self.by_value = Ragged(arrays, "by_subject"), Ragged(arrays, "by_value")
        self.by_predicate, self._other_names = Ragged(arrays, "by_predicate"), Ragged(arrays, "other_names")
        self.types, self.members = Ragged(arrays, "types"), Ragged(arrays, "members")
        self.class_predicates: dict[int, frozenset[int]] = {
            kind: frozenset(predicates) for kind, predicates in notes["class_predicates"]
        }
        self.text, self.label = (
            lru_cache(8192)(self._texts.text),
            lru_cache(8192)(self._label),
        )  # an IRI or lexical form
        self.step_label = lru_cache(1024)(self._step_label)
        self.predicates_of = lru_cache(4096)(self._predicates_of)
        self.values_of = lru_cache(4096)(self._values_of)
        self.predicates_to = lru_cache(4096)(self._predicates_to)

    def form(self, term: int) -> str:
        return self._forms[self._form_of[term]]

    def find(self, identifier: str) -> int | None:
        """The entity with this IRI or blank node label."""
        if blank := re.fullmatch(r"_:b(\d{1,9})", identifier):
            return next(iter(self.terms_of(BLANK)[int(blank[1]) :]), None)
        return self.find_term(identifier, IRI)

    def terms_of(self, form: str) -> range:
        number = self._forms.index(form) if form in self._forms else -1
        return range(bisect_left(self._form_of, number), bisect_right(self._form_of, number))

    def find_term(self, text: str, form: str) -> int | None:
        terms = self.terms_of(form)
        at = bisect_left(terms, text, key=self.text)
        return terms[at] if at < len(terms) and self.text(terms[at]) == text else None

    def _step_label(self, iri: str) -> str:
        term = self.find(iri)
        return local_name(iri) if term is None or self.name(term) is None else self.label(term)

    def typings(self, things: Sequence[int], kinds: Sequence[int]) -> list[tuple[int, str, int]]:
        """The triples that put these things in these classes."""
        return [(thing, TYPE, kind) for thing in things if kinds for kind in self.types_of(thing) if kind in kinds]

    def types_of(self, thing: int) -> list[int]:
        return self.types[thing].tolist()

    def namings(self, things: Sequence[int]) -> list[tuple[int, str, int]]:
        return [(thing, LABEL, name) for thing in things if (name := self.name(thing)) is not None]

    def is_literal(self, term: int) -> bool:
        return self.form(term) not in (IRI, BLANK)

    def literals(self) -> np.ndarray:
        """For each term, whether it is a literal."""
        return np.array([form not in (IRI, BLANK) for form in self._forms])[np.asarray(self._form_of)]

    def names_of_terms(self) -> np.ndarray:
        """For each term, the literal that names it, or -1."""
        return np.asarray(self._name_of)

    def name(self, term: int) -> int | None:
        """The literal that names a thing."""
        return self._name_of[term] if self._name_of[term] >= 0 else None

    def other_names(self, term: int) -> list[str]:
        return [self.text(literal) for literal in self._other_names[term].tolist()]

    def have_aliases(self, terms: np.ndarray) -> np.ndarray:
        """For each term, whether it is a value with no name of its own but with aliases."""
        return (self.names_of_terms()[terms] < 0) & (self._other_names.sizes(terms) > 0)

    def things(self) -> list[int]:
        """Every entity that has a fact or a name."""
        return np.union1d(self.facts[:, 0], np.flatnonzero(np.asarray(self._name_of) >= 0)).tolist()

    def values(self) -> list[int]:
        return np.unique(self.facts[:, 2]).tolist()

    def name_route(self, blank_node: int) -> list[str]:
        return self._name_routes[blank_node]

    def _label(self, term: int) -> str:
        name = self.name(term)
        text = self.text(term if name is None else name)
        if name is None and self.form(term) == IRI and not local_name(text).isascii():
            return local_name(text)
        return text

    def _predicates_of(self, subject: int) -> frozenset[int]:
        return frozenset(self.facts[self.by_subject[subject], 1].tolist())

    def _values_of(self, subject: int) -> frozenset[int]:
        return frozenset(self.facts[self.by_subject[subject], 2].tolist())

    def _predicates_to(self, value: int) -> frozenset[int]:
        return frozenset(np.flatnonzero(np.bincount(self.facts[self.by_value[value], 1])).tolist())

    def sentences(self) -> list[str]:
        """Each fact in words."""
        rows = self.facts.tolist()
        return [f"{self.label(s)} {self.predicates[p].label} {self.label(o)[:1000]}" for s, p, o, _ in rows]

    def triples(self, fact: int) -> list[tuple[int, str, int]]:
        """The file's own triples that make up a fact."""
        subject, predicate, value, trail = self.facts[fact].tolist()
        if trail < 0:
            return [(subject, self.predicates[predicate].steps[0], value)]
        triples = [(node, self.text(step), end) for node, step, end in self._trails[trail].reshape(-1, 3).tolist()]
        role = self.predicates[predicate].role
        return [*triples, (triples[-1][0], *role)] if role else triples
