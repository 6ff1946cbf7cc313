"""The triples that reading a question needs: schema, names and links whole, and a sample of what else is large."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import xxhash

from zsnlu.kb import vocabulary as v
from zsnlu.kb.endpoint.client import Endpoint, Incomplete, Row
from zsnlu.kb.patterns import NOT_IN_IRIS, Term, in_any_graph, iri, values
from zsnlu.kb.progress import counter
from zsnlu.storage import write_atomically
from zsnlu.text.normal import fold

TAKEN_WHOLE = 50_000  # literals of one predicate
SAMPLED, MOST_CHOICES, _OF_A_CLASS, _MOST_CLASSES = 5000, 5000, 20, 500
MOST_TRIPLES = 10_000_000
_PATIENCE, _AT_ONCE = 20, 500  # a harvest's queries may take this many times a question's
_GROUNDED = "FILTER(!isBlank(?s) && !isBlank(?o))"


def _spelled(term: Term) -> str:
    """In N-Triples, which keeps an IRI as it is however malformed."""
    if term.form == v.IRI:
        return "<" + NOT_IN_IRIS.sub(lambda match: f"\\u{ord(match[0]):04X}", term.text) + ">"
    return f"_:b{term.text.encode().hex()}" if term.form == v.BLANK else str(term)


def _is_a_name(words: str) -> bool:
    return words in v.NAMES or bool(v.WEAK_NAMES.fullmatch(words) or v.ALIASES.fullmatch(words))


class Harvest:
    def __init__(self, endpoint: Endpoint, folder: Path, given_names: Collection[str] = ()) -> None:
        """Each reply is kept in `folder`, so that a harvest that was stopped goes on where it was."""
        self.endpoint, self.folder, self.given_names = endpoint, folder, set(map(fold, given_names))
        self.sampled: list[str] = []  # predicates

    def _patiently(self, query: str) -> list[Row]:
        return self.endpoint.query(query, _PATIENCE)

    def _ask(self, query: str) -> list[Row]:
        path = self.folder / f"{xxhash.xxh3_128_hexdigest(query.encode())}.json"
        with suppress(OSError, ValueError):
            return [tuple(map(Term._make, row)) for row in json.loads(path.read_bytes())]
        rows = self._patiently(query)
        with suppress(OSError):
            write_atomically(path, json.dumps(rows), mode=0o600)
        return rows

    def _rows(self, variables: str, pattern: str, limit: int | None = None) -> Iterator[Row]:
        selection = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"
        total = self.endpoint.count(selection + f" LIMIT {limit}" * bool(limit), self._ask)
        return self.endpoint.pages(selection, variables, total, ask=self._ask)

    @cached_property
    def named_graphs(self) -> bool:
        """Whether they hold what the default graph does not."""
        some = "SELECT ?s ?p ?o WHERE { GRAPH ?g { ?s ?p ?o } } LIMIT 1000"
        unseen = f"SELECT ?p WHERE {{ {{ {some} }} FILTER NOT EXISTS {{ ?s ?p ?o }} }} LIMIT 1"
        return not self.endpoint.names_its_graphs and bool(self._ask(unseen))

    def _triple(self, predicate: str = "?p", subject: str = "?s", value: str = "?o") -> str:
        triple = f"{subject} {predicate} {value} ."
        return in_any_graph(triple, "?g") if self.named_graphs else triple

    def _census(self) -> dict[str, tuple[int, int, int]]:
        """For each predicate, its triples: in all, with a literal, and with a blank node."""
        sums = "(SUM(IF(isLiteral(?o), 1, 0)) AS ?literal) (SUM(IF(isBlank(?s) || isBlank(?o), 1, 0)) AS ?blank)"
        grouped = f"{{ SELECT ?p (COUNT(*) AS ?all) {sums} WHERE {{ {self._triple()} }} GROUP BY ?p }}"
        total = self.endpoint.count(f"SELECT DISTINCT ?p WHERE {{ {self._triple()} }}", self._ask)
        names = "?p ?all ?literal ?blank"
        rows = self.endpoint.pages(f"SELECT {names} WHERE {{ {grouped} }}", names, total, ask=self._ask)
        return {
            p.text: (int(every.text), int(literal.text), int(blank.text)) for p, every, literal, blank in sorted(rows)
        }

    def _names_things(self, predicate: str) -> bool:
        said = [term for (term,) in self._rows("?o", self._triple(subject=iri(predicate)), 100)]
        words = [v.local_words(term.text) if term.form == v.IRI else term.text.strip().lower() for term in said]
        words += predicate, v.local_name(predicate), v.local_words(predicate)
        return any(_is_a_name(word) or fold(word) in self.given_names for word in words)

    def _sample(self) -> list[Term]:
        """Things of each class, some with each large predicate, and one for each value where there are few."""
        things: list[Row] = []
        for (kind,) in self._rows("?o", f"{self._triple('a')} FILTER(isIRI(?o))", _MOST_CLASSES):
            things += self._rows("?s", self._triple("a", value=str(kind)), _OF_A_CLASS)
        for triple in (self._triple(iri(predicate)) for predicate in self.sampled):
            things += self._rows("?s", triple, SAMPLED)
            choices = f"SELECT DISTINCT ?o WHERE {{ {triple} }} LIMIT {MOST_CHOICES + 1}"
            if self.endpoint.count(choices, self._ask) <= MOST_CHOICES:
                things += self._rows("?one", f"{{ SELECT (MIN(?s) AS ?one) WHERE {{ {triple} }} GROUP BY ?o }}")
        return sorted({thing for (thing,) in things if thing.form == v.IRI})

    def _of(self, predicate: str, restriction: str) -> Iterator[Row]:
        step = Term(predicate, v.IRI)
        return ((s, step, o) for s, o in self._rows("?s ?o", f"{self._triple(str(step))} {restriction}"))

    def _blank_triples(self, predicates: list[str]) -> Iterator[Row]:
        """In one reply if the server allows, and never from an earlier run, as their labels may have changed."""
        pattern = f"{values('?p', map(iri, predicates))} {self._triple()} FILTER(isBlank(?s) || isBlank(?o))"
        selection = f"SELECT DISTINCT ?s ?p ?o WHERE {{ {pattern} }}"
        total = self.endpoint.count(selection, self._patiently)
        return self.endpoint.pages(selection, "?s ?p ?o", total, ask=self._patiently, size=total)

    def _triples(self, census: dict[str, tuple[int, int, int]]) -> Iterator[Row]:
        small = [predicate for predicate, (every, _, _) in census.items() if every <= SAMPLED]
        for start in range(0, len(small), _AT_ONCE):
            listed = values("?p", map(iri, small[start : start + _AT_ONCE]))
            yield from self._rows("?s ?p ?o", f"{listed} {self._triple()} {_GROUNDED}")
        for predicate, (every, literal, _) in census.items():
            if every > SAMPLED and predicate not in self.sampled:
                yield from self._of(predicate, _GROUNDED)
            elif every > max(SAMPLED, literal):
                yield from self._of(predicate, "FILTER(isIRI(?s) && isIRI(?o))")
        things = self._sample() if self.sampled else []
        for start in range(0, len(things), _AT_ONCE):
            listed = values("?s", things[start : start + _AT_ONCE])
            rows = self._rows("?s ?p ?o", f"{listed} {self._triple()} FILTER(isLiteral(?o))")
            yield from (row for row in rows if row[1].text in self.sampled)
        if with_blanks := [predicate for predicate, (_, _, blank) in census.items() if blank]:
            yield from self._blank_triples(with_blanks)

    def ntriples(self) -> Iterator[bytes]:
        if not (census := self._census()):
            raise self.endpoint.error("holds no triples. Load some, or check the URL.", Incomplete)
        large = (predicate for predicate, (_, literal, _) in census.items() if literal > TAKEN_WHOLE)
        self.sampled = [predicate for predicate in large if not self._names_things(predicate)]
        total = sum(every - literal * (p in self.sampled) for p, (every, literal, _) in census.items())
        if total > MOST_TRIPLES:
            size = f"holds {total:,} names, types and links; the limit is {MOST_TRIPLES:,}."
            raise self.endpoint.error(f"{size} Pick a graph by adding ?default-graph-uri=IRI to the URL.", Incomplete)
        with counter("Harvesting the catalogue", " triples", total) as progress:
            for subject, predicate, value in self._triples(census):
                progress.update()
                yield f"{_spelled(subject)} {_spelled(predicate)} {_spelled(value)} .\n".encode(errors="replace")
