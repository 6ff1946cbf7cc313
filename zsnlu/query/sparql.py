"""The patterns that operators write their SPARQL with, for the original files."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from urllib.parse import quote

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.schema.columns import Column
from zsnlu.store.local import Store

MOST_LISTED = 1000
_NUMBERS = {v.XSD + name for name in ("integer", "decimal", "double", "float", "int", "long", "nonNegativeInteger")}
_JAPANESE = ", ".join(f'"{form[1:]}"' for form in v.JAPANESE)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# SPARQL expands \uXXXX before it parses, so a backslash of the text must not be followed by a plain u.
_SPECIAL = re.compile(r'[\\"\x00-\x1f]|(?<=\\)[uU]')
_MOST_MEMBERS = 50  # of a container: SPARQL has no wildcard for rdf:_1, rdf:_2, ...
_PADDING = "^[\\s\u3000]+|[\\s\u3000]+$"
_NOT_IN_IRIS = re.compile(r'[<>"{}|^`\\\x00-\x20]')


class TooLong(Exception):
    """The query would have to list more than `MOST_LISTED` things or values."""


def string(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda match: _ESCAPES.get(match[0]) or f"\\U{ord(match[0]):08X}", text) + '"'


def iri(text: str) -> str:
    return "<" + _NOT_IN_IRIS.sub(lambda match: quote(match[0]), text) + ">"


def number(value: float) -> str:
    return np.format_float_positional(value, 12, trim="-")


def union(patterns: Sequence[str]) -> str:
    return patterns[0] if len(patterns) == 1 else " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def query(head: str, *patterns: str) -> str:
    return f"{head} WHERE {{\n" + "".join(f"  {pattern}\n" for pattern in patterns if pattern) + "}"


def _step(step: str) -> str:
    if step == v.FIRST:
        return f"{iri(v.REST)}*/{iri(v.FIRST)}"
    if step == v.MEMBER:
        return "(" + "|".join(iri(f"{v.RDF}_{place + 1}") for place in range(_MOST_MEMBERS)) + ")"
    return iri(step)


def _route(steps: Iterable[str]) -> str:
    return "/".join(map(_step, steps))


def _check(items: Sequence[object] | np.ndarray) -> None:
    if len(items) > MOST_LISTED:
        raise TooLong


class Writer:
    def __init__(self, store: Store) -> None:
        self.store, self.graph = store, store.graph
        self._numbers = count(1)

    def variable(self, name: str) -> str:
        return f"?{name}{next(self._numbers)}"

    def among(self, variable: str, terms: Sequence[int]) -> str:
        """A test that a variable is one of these terms. Strings go by their text, whatever their language."""
        _check(terms)
        graph, tests = self.graph, []
        for term in terms:
            form, text = graph.form(term), graph.text(term)
            if form == v.IRI:
                tests.append(f"{variable} = {iri(text)}")
            elif form[0] == "@" or form == v.XSD + "string":
                tests.append(f"STR({variable}) = {string(text)}")
            elif form != v.BLANK:
                tests.append(f"{variable} = {string(text)}^^{iri(form)}")
        return " || ".join(tests) or "1 = 0"

    def bind(self, variable: str, rows: Sequence[int]) -> str:
        """A blank node can only be found by its name."""
        _check(rows)
        graph, things = self.graph, list(map(self.store.thing, rows))
        iris = [iri(graph.text(thing)) for thing in things if graph.form(thing) == v.IRI]
        patterns = [f"VALUES {variable} {{ {' '.join(iris)} }}"] if iris else []
        for thing in things:
            if graph.form(thing) == v.BLANK and (literal := graph.name(thing)) is not None:
                name, route = self.variable("name"), _route(graph.name_route(thing))
                patterns.append(f"{variable} {route} {name} FILTER({self.among(name, [literal])})")
        return union(patterns) if patterns else "FILTER(1 = 0)"

    def member(self, thing: str, classes: Sequence[int]) -> str:
        kind = self.variable("class")
        return f"{thing} a {kind} . FILTER({self.among(kind, classes)})"

    def cell(self, thing: str, column: Column, value: str) -> str:
        if column.parts:
            own, twin = (self.cell(thing, part, value) for part in column.parts)
            return union(
                [own, f"{twin} FILTER NOT EXISTS {{ {self.cell(thing, column.parts[0], self.variable('value'))} }}"]
            )
        if column.predicate is None:
            return f"{thing} {iri(v.LABEL)} {value} ."
        predicate = self.graph.predicates[column.predicate]
        *outer, last = predicate.steps
        if predicate.role and outer:
            holder, role = self.variable("node"), self.variable("role")
            text = f"{thing} {_route(outer)} {holder} . {holder} {_route([last])} {value} ; "
            text += f"{iri(predicate.role[0])} {role} . FILTER({self.among(role, [predicate.role[1]])})"
        else:
            text = f"{thing} {_route(predicate.steps)} {value} ."
        if predicate.has_nodes:
            text += f" FILTER(!isBlank({value}))"
        if predicate.has_blanks:
            blanks = ", ".join(map(string, sorted(v.BLANKS)))
            text += f" FILTER(REPLACE(STR({value}), {string(_PADDING)}, '') NOT IN ({blanks}))"
        if predicate.multilingual:
            other, route = self.variable("ja"), _route(predicate.steps)
            text += f' FILTER(!isLiteral({value}) || LCASE(LANG({value})) IN ("", {_JAPANESE}) || NOT EXISTS'
            text += f" {{ {thing} {route} {other} FILTER(LCASE(LANG({other})) IN ({_JAPANESE})) }})"
        return text

    def holding(self, thing: str, column: Column, cells: np.ndarray) -> str:
        """The thing has one of the values that these cells have."""
        value = self.variable("value")
        return f"{self.cell(thing, column, value)} FILTER({self.among(value, np.unique(column.terms[cells]).tolist())})"

    def _listed(self, value: str, pairs: dict[int, str], result: str) -> str:
        _check(list(pairs))
        graph, text = self.graph, self.variable("text")
        lines = " ".join(f"({string(graph.text(term))} {meaning})" for term, meaning in pairs.items())
        return f"VALUES ({text} {result}) {{ {lines} }} FILTER(STR({value}) = {text})"

    def typed(self, column: Column) -> bool:
        """Whether SPARQL can compare its values itself. Terms are sorted by form, so the ends tell."""
        forms = {self.graph.form(int(term)) for term in (column.terms.min(), column.terms.max())}
        return column.profile.dimension != "date" and not column.parts and len(forms) == 1 and forms <= _NUMBERS

    def amount(self, thing: str, column: Column, result: str, rows: int, end: int = 0) -> str:
        """Bind the column's number, in its own unit. What text such as 2.4万円 comes to is listed, for these rows."""
        if self.typed(column):
            return self.cell(thing, column, result)
        value, cells = self.variable("value"), self.store.cells(column, rows)
        amounts = (self.store.ends(column)[end][cells] / column.profile.size).tolist()
        pairs = {term: number(x) for term, x in zip(column.terms[cells].tolist(), amounts, strict=True) if x == x}
        return f"{self.cell(thing, column, value)} {self._listed(value, pairs, result)}"

    def label(self, thing: str, column: Column, result: str, rows: int) -> str:
        """Bind what a value is called, so that a link equals the literal that spells it. The pairs are listed."""
        value, terms = self.variable("value"), column.terms[self.store.cells(column, rows)].tolist()
        if any(self.graph.form(term) == v.BLANK for term in terms):
            return self.cell(thing, column, result)
        labels = {term: string(self.graph.label(term)) for term in terms}
        return f"{self.cell(thing, column, value)} {self._listed(value, labels, result)}"

    def link(self, thing: str, column: Column, target: str, cells: np.ndarray) -> str:
        """A literal that spells a thing's name leads to that thing; such pairs are listed, for these cells."""
        graph, value = self.graph, self.variable("value")
        pairs = dict(zip(column.terms[cells].tolist(), column.targets[cells].tolist(), strict=True))
        spelled = [(term, row) for term, row in pairs.items() if row >= 0 and graph.is_literal(term)]
        _check(spelled)
        direct = [self.cell(thing, column, target)] if len(spelled) < len(pairs) or not spelled else []
        cell = self.cell(thing, column, value)
        bridges = [
            f"{cell} {{ {self.bind(target, [row])} }} FILTER({self.among(value, [term])})" for term, row in spelled
        ]
        return union(direct + bridges)
