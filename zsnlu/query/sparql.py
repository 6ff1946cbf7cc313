"""The patterns that operators write their SPARQL with, for the original files."""

from collections.abc import Sequence
from itertools import count, pairwise
from typing import TYPE_CHECKING

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.arrays import distinct
from zsnlu.kb.patterns import in_any_graph, iri, string, values
from zsnlu.kb.rows import RowSet, members
from zsnlu.kb.schema.columns import Column
from zsnlu.store.local import Store

if TYPE_CHECKING:
    from zsnlu.query.program import Rows

MOST_LISTED = 1000
_JAPANESE = ", ".join(f'"{form[1:]}"' for form in v.JAPANESE)
_MOST_MEMBERS = 50  # of a container: SPARQL has no wildcard for rdf:_1, rdf:_2, ...
_PADDING = "^[\\s\u3000]+|[\\s\u3000]+$"


class TooLong(Exception):
    """The query would have to list more than `MOST_LISTED` things or values."""


def number(value: float) -> str:
    return np.format_float_positional(value, 12, trim="-")


def union(patterns: Sequence[str]) -> str:
    return patterns[0] if len(patterns) == 1 else " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def query(head: str, *patterns: str) -> str:
    return f"{head} WHERE {{\n" + "".join(f"  {pattern}\n" for pattern in patterns if pattern) + "}"


def _check(items: Sequence[object] | np.ndarray) -> None:
    if len(items) > MOST_LISTED:
        raise TooLong


class Writer:
    def __init__(self, store: Store, base: str = "") -> None:
        self.store, self.graph = store, store.graph
        self._numbers = count(1)
        self.base, self._is_relative = base, False

    def written(self, query: str) -> str:
        """The file's relative IRIs stay so, under a line that can be set to the base that it is loaded with."""
        return f"BASE {iri(self.base)}\n{query}" if self._is_relative else query

    def iri(self, text: str) -> str:
        rest = text.removeprefix(self.base)
        if rest == text or ":" in rest.partition("/")[0]:
            return iri(text)
        self._is_relative = True
        return iri(rest)

    def rows(self, node: "Rows", thing: str) -> str:
        return node.sparql(self, thing)

    def listed(self, thing: str, rows: RowSet) -> str:
        """For what SPARQL cannot work out, such as a schedule."""
        _check(range(rows.bit_count()))
        return self.bind(thing, members(rows))

    def _step(self, step: str) -> str:
        if step == v.FIRST:
            return f"{iri(v.REST)}*/{iri(v.FIRST)}"
        if step == v.MEMBER:
            return "(" + "|".join(iri(f"{v.RDF}_{place + 1}") for place in range(_MOST_MEMBERS)) + ")"
        return "a" if step == v.TYPE else self.iri(step)

    def path(self, start: str, steps: Sequence[str], end: str) -> str:
        if not self.graph.named_graphs:
            return f"{start} {'/'.join(map(self._step, steps))} {end} ."
        nodes = pairwise([start, *(self.variable("node") for _ in steps[1:]), end])
        triples = (f"{one} {self._step(step)} {other}" for step, (one, other) in zip(steps, nodes, strict=True))
        return " ".join(in_any_graph(triple, self.variable("graph")) for triple in triples)

    def variable(self, name: str) -> str:
        return f"?{name}{next(self._numbers)}"

    def among(self, variable: str, terms: Sequence[int]) -> str:
        """A test that a variable is one of these terms. Strings go by their text, whatever their language."""
        _check(terms)
        graph, tests = self.graph, []
        for term in terms:
            form, text = graph.form(term), graph.text(term)
            if form == v.IRI:
                tests.append(f"{variable} = {self.iri(text)}")
            elif form[0] == "@" or form == v.XSD + "string":
                tests.append(f"STR({variable}) = {string(text)}")
            elif form != v.BLANK:
                tests.append(f"{variable} = {string(text)}^^{iri(form)}")
        return " || ".join(tests) or "1 = 0"

    def bind(self, variable: str, rows: Sequence[int]) -> str:
        """A blank node can only be found by its name."""
        _check(rows)
        graph, things = self.graph, list(map(self.store.thing, rows))
        iris = [self.iri(graph.text(thing)) for thing in things if graph.form(thing) == v.IRI]
        patterns = [values(variable, iris)] if iris else []
        for thing in things:
            if graph.form(thing) == v.BLANK and (literal := graph.name(thing)) is not None:
                name = self.variable("name")
                patterns.append(
                    f"{self.path(variable, graph.name_route(thing), name)} FILTER({self.among(name, [literal])})"
                )
        return union(patterns) if patterns else values(variable, ())

    def member(self, thing: str, classes: Sequence[int]) -> str:
        kinds = [self.iri(self.graph.text(kind)) for kind in classes]
        if len(kinds) == 1:
            return self.path(thing, [v.TYPE], kinds[0])
        kind = self.variable("class")
        return f"{self.path(thing, [v.TYPE], kind)} FILTER({kind} IN ({', '.join(kinds)}))"

    def cell(self, thing: str, column: Column, value: str) -> str:
        if column.parts:
            own, twin = (self.cell(thing, part, value) for part in column.parts)
            return union(
                [own, f"{twin} FILTER NOT EXISTS {{ {self.cell(thing, column.parts[0], self.variable('value'))} }}"]
            )
        if column.predicate is None:
            return self.path(thing, [v.LABEL], value)
        predicate = self.graph.predicates[column.predicate]
        *outer, last = predicate.steps
        if predicate.role and outer:
            holder, role = self.variable("node"), self.variable("role")
            text = f"{self.path(thing, outer, holder)} {self.path(holder, [last], value)} "
            text += f"{self.path(holder, predicate.role[:1], role)} FILTER({self.among(role, [predicate.role[1]])})"
        else:
            text = self.path(thing, predicate.steps, value)
        if predicate.has_nodes:
            text += f" FILTER(!isBlank({value}))"
        if predicate.has_blanks:
            blanks = ", ".join(map(string, sorted(v.BLANKS)))
            text += f" FILTER(REPLACE(STR({value}), {string(_PADDING)}, '') NOT IN ({blanks}))"
        if predicate.multilingual:
            other = self.variable("ja")
            text += f' FILTER(!isLiteral({value}) || LCASE(LANG({value})) IN ("", {_JAPANESE}) || NOT EXISTS'
            text += f" {{ {self.path(thing, predicate.steps, other)} FILTER(LCASE(LANG({other})) IN ({_JAPANESE})) }})"
        return text

    def holding(self, thing: str, column: Column, cells: np.ndarray) -> str:
        """The thing has one of the values that these cells have."""
        value = self.variable("value")
        return f"{self.cell(thing, column, value)} FILTER({self.among(value, distinct(column.terms[cells]).tolist())})"

    def _listed(self, value: str, pairs: dict[int, str], result: str) -> str:
        _check(list(pairs))
        graph, text = self.graph, self.variable("text")
        spelled = ((self.iri if graph.form(term) == v.IRI else string)(graph.text(term)) for term in pairs)
        lines = " ".join(f"({term} {meaning})" for term, meaning in zip(spelled, pairs.values(), strict=True))
        return f"VALUES ({text} {result}) {{ {lines} }} FILTER(STR({value}) = STR({text}))"

    @staticmethod
    def key(column: Column, value: str) -> str:
        """What a typed column is ordered by. Not every engine compares dates, but their texts sort alike."""
        return f"STR({value})" if column.typed == "date" else value

    def amount(self, thing: str, column: Column, result: str, rows: int) -> str:
        """Bind the column's number, in its own unit. What text such as 2.4万円 comes to is listed, for these rows."""
        if column.typed == "number":
            return self.cell(thing, column, result)
        value, cells = self.variable("value"), self.store.cells(column, rows)
        terms, first = np.unique(column.terms[cells], return_index=True)
        _check(terms)
        amounts = (self.store.ends(column)[0][cells[first]] / column.profile.size).tolist()
        pairs = {term: number(x) for term, x in zip(terms.tolist(), amounts, strict=True) if x == x}
        return f"{self.cell(thing, column, value)} {self._listed(value, pairs, result)}"

    def once(self, variables: str, pattern: str) -> str:
        """A triple that several graphs hold must not be added twice."""
        return f"{{ SELECT DISTINCT {variables} WHERE {{ {pattern} }} }}" if self.graph.named_graphs else pattern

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
        terms, first = np.unique(column.terms[cells], return_index=True)
        pairs = dict(zip(terms.tolist(), column.targets[cells[first]].tolist(), strict=True))
        spelled = [(term, row) for term, row in pairs.items() if row >= 0 and graph.is_literal(term)]
        _check(spelled)
        direct = [self.cell(thing, column, target)] if len(spelled) < len(pairs) or not spelled else []
        cell = self.cell(thing, column, value)
        bridges = [
            f"{cell} {{ {self.bind(target, [row])} }} FILTER({self.among(value, [term])})" for term, row in spelled
        ]
        return union(direct + bridges)
