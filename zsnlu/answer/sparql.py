"""Write a query as SPARQL for the original files."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from urllib.parse import quote

from zsnlu.answer.execute import Result
from zsnlu.answer.query import Bound, Condition, Count, Holds, OneOf, Path, Query, Same, Selection, Things, Values, Wins
from zsnlu.answer.values import Meanings
from zsnlu.kb import vocabulary as v
from zsnlu.kb.graph import Predicate

_NUMBERS = {v.XSD + name for name in ("integer", "decimal", "double", "float", "int", "long", "nonNegativeInteger")}
_JAPANESE = ", ".join(f'"{form[1:]}"' for form in v.JAPANESE)
_OPERATORS = {(-1,): "<", (-1, 0): "<=", (0,): "=", (0, 1): ">=", (1,): ">"}
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# SPARQL expands \uXXXX before it parses, so a backslash of the text must not be followed by a plain u.
_SPECIAL = re.compile(r'[\\"\x00-\x1f]|(?<=\\)[uU]')
_MOST_MEMBERS = 50  # of a container: SPARQL has no wildcard for rdf:_1, rdf:_2, ...
_PADDING = "^[\\s\u3000]+|[\\s\u3000]+$"
_NOT_IN_IRIS = re.compile(r'[<>"{}|^`\\\x00-\x20]')


def _string(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda match: _ESCAPES.get(match[0]) or f"\\U{ord(match[0]):08X}", text) + '"'


def _iri(text: str) -> str:
    return "<" + _NOT_IN_IRIS.sub(lambda match: quote(match[0]), text) + ">"


def _hop(step: str) -> str:
    if step == v.FIRST:
        return f"{_iri(v.REST)}*/{_iri(v.FIRST)}"
    if step == v.MEMBER:
        return "(" + "|".join(_iri(f"{v.RDF}_{number + 1}") for number in range(_MOST_MEMBERS)) + ")"
    return _iri(step)


def _route(steps: Iterable[str]) -> str:
    return "/".join(map(_hop, steps))


class _Writer:
    def __init__(self, meanings: Meanings, result: Result) -> None:
        self.meanings, self.graph, self.result = meanings, meanings.graph, result
        self._numbers = count(1)

    def variable(self, name: str) -> str:
        return f"?{name}{next(self._numbers)}"

    def among(self, variable: str, terms: Iterable[int]) -> str:
        """A test that a variable is one of these terms. Strings go by their text, whatever their language."""
        graph, texts, exact = self.graph, [], []
        for term in sorted(terms):
            form, text = graph.form(term), graph.text(term)
            if form == v.IRI:
                exact.append(_iri(text))
            elif form[0] == "@" or form == v.XSD + "string":
                texts.append(_string(text))
            elif form != v.BLANK:
                exact.append(f"{_string(text)}^^{_iri(form)}")
        groups = ((f"STR({variable})", texts), (variable, exact))
        tests = [f"{left} IN ({', '.join(items)})" for left, items in groups if items]
        return " || ".join(tests) or "1 = 0"

    def bind(self, variable: str, things: Iterable[int]) -> str:
        """A blank node can only be found by its name."""
        graph = self.graph
        iris = [_iri(graph.text(thing)) for thing in things if graph.form(thing) == v.IRI]
        patterns = [f"VALUES {variable} {{ {' '.join(iris)} }}"] if iris else []
        for thing in things:
            if graph.form(thing) == v.BLANK and (literal := graph.name(thing)) is not None:
                name = self.variable("name")
                patterns.append(
                    f"{variable} {_route(graph.name_route(thing))} {name} FILTER({self.among(name, [literal])})"
                )
        return self.either(patterns)

    @staticmethod
    def either(patterns: list[str]) -> str:
        return patterns[0] if len(patterns) == 1 else " UNION ".join(f"{{ {pattern} }}" for pattern in patterns)

    def triple(self, subject: str, predicate: Predicate, value: str) -> str:
        *outer, last = predicate.steps
        if predicate.role and outer:
            holder, role = self.variable("node"), self.variable("role")
            text = f"{subject} {_route(outer)} {holder} . {holder} {_route([last])} {value} ; "
            text += f"{_iri(predicate.role[0])} {role} . FILTER({self.among(role, [predicate.role[1]])})"
        else:
            text = f"{subject} {_route(predicate.steps)} {value} ."
        if predicate.has_nodes:
            text += f" FILTER(!isBlank({value}))"
        if predicate.has_blanks:
            blanks = ", ".join(map(_string, sorted(v.BLANKS)))
            text += f" FILTER(REPLACE(STR({value}), {_string(_PADDING)}, '') NOT IN ({blanks}))"
        if predicate.multilingual:
            other = self.variable("ja")
            text += f' FILTER(!isLiteral({value}) || LCASE(LANG({value})) IN ("", {_JAPANESE}) || NOT EXISTS'
            text += f" {{ {subject} {_route(predicate.steps)} {other} FILTER(LCASE(LANG({other})) IN ({_JAPANESE})) }})"
        return text

    def bridge(self, pairs: list[tuple[int, int]], source: str, target: str) -> str:
        """Go from a term to the one with the same name; any other term stands for itself."""
        named = [(literal, thing) for literal, thing in sorted(pairs) if self.graph.form(thing) == v.IRI]
        rows = " ".join(f"({_string(self.graph.text(a))} {_iri(self.graph.text(b))})" for a, b in named)
        text, other = self.variable("text"), self.variable("same")
        lookups = [f"VALUES ({text} {other}) {{ {rows} }}"] if named else []
        for literal, thing in sorted(set(pairs).difference(named)):
            lookups.append(f"{self.bind(other, [thing])} BIND({_string(self.graph.text(literal))} AS {text})")
        lookup = f"OPTIONAL {{ {self.either(lookups)} FILTER(STR({source}) = {text}) }}"
        return f"{lookup} BIND(COALESCE({other}, {source}) AS {target})"

    def walk(self, start: str, path: Path, end: str) -> str:
        patterns: list[str] = []
        for number, step in enumerate(path, 1):
            target = end if number == len(path) else self.variable("via")
            predicates = [self.graph.predicates[predicate] for predicate in step.predicates]
            bridges = [(a, b) for a, b in self.result.bridges if self.graph.is_literal(a)]
            if step.inverse and bridges:
                held = self.variable("held")
                tests = [f"STR({held}) = STR({start})"]
                tests += [f"(({self.among(held, [a])}) && ({self.among(start, [b])}))" for a, b in sorted(bridges)]
                patterns += (
                    self.either([self.triple(target, p, held) for p in predicates]),
                    f"FILTER({' || '.join(tests)})",
                )
            elif step.inverse:
                patterns.append(self.either([self.triple(target, p, start) for p in predicates]))
            else:
                if bridges and number > 1:
                    literal, start = start, self.variable("entity")
                    patterns.append(self.bridge(bridges, literal, start))
                patterns.append(self.either([self.triple(start, p, target) for p in predicates]))
            start = target
        return "\n  ".join(patterns)

    def typed(self) -> bool:
        """Whether SPARQL can compare the values itself."""
        forms = {self.graph.form(term) for term in self.result.compared}
        return forms <= _NUMBERS or (len(forms) == 1 and forms < {v.XSD + "date", v.XSD + "dateTime"})

    def test(self, condition: Condition, value: str) -> str:
        passed, test = self.result.passed.get(condition, set()), condition.test
        if isinstance(test, Bound) and test.amount.low == test.amount.high:
            units = [self.meanings.unit(predicate) for predicate in condition.path[-1].predicates]
            if not any(units) and all(self.graph.form(term) in _NUMBERS for term in self.result.compared):
                return f"{value} {_OPERATORS[test.orders]} {test.amount.number:.15g}"
        return self.among(value, passed | test.terms if isinstance(test, OneOf) else passed)

    def condition(self, thing: str, condition: Condition) -> str:
        value = self.variable("value")
        met = f"{self.walk(thing, condition.path, value)} FILTER({self.test(condition, value)})"
        if not condition.negated:
            return met
        return f"{self.walk(thing, condition.path, self.variable('value'))}\n  FILTER NOT EXISTS {{ {met} }}"

    def selection(self, selection: Selection, thing: str) -> list[str]:
        patterns: list[str] = []
        if selection.named is not None:
            start = self.variable("named") if selection.via else thing
            patterns += self.bind(start, selection.named), self.walk(start, selection.via, thing)
        elif selection.ending:
            patterns.append(self.bind(thing, self.result.candidates))
        if selection.kinds:
            kind = self.variable("class")
            patterns.append(f"{thing} a {kind} . FILTER({self.among(kind, selection.kinds)})")
        patterns += [self.condition(thing, condition) for condition in selection.conditions]
        if selection.excluded:
            patterns.append(f"FILTER(!({self.among(thing, selection.excluded)}))")
        blanks = [other for other in selection.excluded if self.graph.form(other) == v.BLANK]
        return patterns + [f"FILTER NOT EXISTS {{ {self.bind(thing, [blank])} }}" for blank in blanks]

    def things(self, query: Query, thing: str) -> list[str]:
        patterns = self.selection(query.selection, thing)
        if query.extreme is None:
            return patterns
        rival, best, own, other = (self.variable(name) for name in ("rival", "best", "value", "value"))
        field = " ".join([*self.selection(query.selection, rival), self.walk(rival, query.extreme.path, other)])
        aggregate = "MAX" if query.extreme.sign > 0 else "MIN"
        subquery = f"{{ SELECT ({aggregate}({other}) AS {best}) WHERE {{ {field} }} }}"
        return [subquery, *patterns, f"{self.walk(thing, query.extreme.path, own)} FILTER({own} = {best})"]

    def compared(self, query: Query) -> tuple[str, list[str]]:
        """The things in question, with the values that were compared as text."""
        ask, selection = query.ask, query.selection
        conditions = selection.conditions + (ask.conditions if isinstance(ask, Holds) else ())
        paths = [c.path for c in conditions if isinstance(c.test, Bound)]
        paths += [part.path for part in (query.extreme, ask if isinstance(ask, Same) else None) if part]
        exact = tuple(c for c in selection.conditions if not isinstance(c.test, Bound))
        patterns = self.selection(replace(selection, conditions=exact), "?thing")
        values = self.either([self.walk("?thing", path, "?value") for path in paths])
        return "SELECT DISTINCT ?thing ?value", [*patterns, values]

    def each_thing(self) -> list[tuple[str, str]]:
        """A variable for each thing in question, and the pattern that binds it."""
        variables = {thing: self.variable("thing") for thing in self.result.things}
        return [(variable, self.bind(variable, [thing])) for thing, variable in variables.items()]

    def write(self, query: Query) -> tuple[str, list[str]]:
        if not self.typed() or (isinstance(query.ask, Same) and self.result.compared):
            return self.compared(query)
        match query.ask:
            case Things():
                return "SELECT DISTINCT ?answer", self.things(query, "?answer")
            case Count():
                return "SELECT (COUNT(DISTINCT ?thing) AS ?answer)", self.things(query, "?thing")
            case Values(paths, owners) if owners:
                pairs = zip(owners, paths, strict=True)
                each = [
                    f"{self.bind('?thing', [thing])} {self.walk('?thing', path, '?answer')}" for thing, path in pairs
                ]
                return "SELECT DISTINCT ?answer", [self.either(each)]
            case Values(paths):
                values = self.either([self.walk("?thing", path, "?answer") for path in paths])
                return "SELECT DISTINCT ?answer", [*self.things(query, "?thing"), values]
            case Wins(thing):
                others = f"FILTER NOT EXISTS {{ {' '.join(self.things(query, '?other'))} FILTER(?other != ?thing) }}"
                return "ASK", [self.bind("?thing", [thing]), others]
            case Holds(conditions, of_all):
                each = [
                    " ".join([bound, *(self.condition(variable, condition) for condition in conditions)])
                    for variable, bound in self.each_thing()
                ]
                return "ASK", each if of_all else [self.either(each)]
            case Same(path, negated):
                walks = [f"{bound} {self.walk(variable, path, '?shared')}" for variable, bound in self.each_thing()]
                shared = " ".join(walks)
                return "ASK", [f"FILTER NOT EXISTS {{ {shared} }}" if negated else shared]


def to_sparql(meanings: Meanings, query: Query, result: Result) -> str:
    head, patterns = _Writer(meanings, result).write(query)
    return f"{head} WHERE {{\n" + "".join(f"  {pattern}\n" for pattern in patterns if pattern) + "}"
