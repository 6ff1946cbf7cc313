"""A result and its evidence, in the KB's ids and labels."""

import numpy as np

from zsnlu.kb.rows import RowSet, members, row_set
from zsnlu.query.operators import Select
from zsnlu.query.program import Program, Result
from zsnlu.query.voice import Voice, figure, say
from zsnlu.results import Entry, Triple
from zsnlu.store.local import Store

MOST_ANSWERS, MOST_EVIDENCE = 200, 400
_FEW_VALUES = 40


def _difference(store: Store, row: int, namesakes: list[int]) -> str | None:
    """The shortest value that none of a row's namesakes has, words before numbers."""
    graph = store.graph
    own = graph.values_of(store.thing(row)).difference(*(graph.values_of(store.thing(other)) for other in namesakes))
    labels = [graph.label(value) for value in sorted(own)[:_FEW_VALUES]]
    return min(labels, key=lambda label: (any(map(str.isdigit, label)), len(label)), default=None)


def things(store: Store, rows: list[int]) -> list[Entry]:
    voice, graph, entries = Voice(store), store.graph, []
    by_name: dict[str, list[int]] = {}
    for row in rows:
        by_name.setdefault(graph.label(store.thing(row)), []).append(row)
    for row in rows:
        thing, table = store.thing(row), store.table_of(row)
        label, keys = graph.label(thing), voice.keys(row)
        code = next(iter(store.texts(table.code, row)), None) if table and table.code else None
        namesakes = [other for other in by_name[label] if other != row]
        detail = (keys or _difference(store, row, namesakes)) if namesakes else None
        entries.append(
            Entry(graph.text(thing), keys if keys and graph.name(thing) is None else label, key=code, detail=detail)
        )
    return entries


def total_of(result: Result) -> int:
    return result.total or result.rows.bit_count() + len(result.terms) + len(result.texts) or int(not result.reason)


def answers_of(store: Store, result: Result) -> list[Entry]:
    if result.truth is not None:
        return [Entry(str(result.truth).lower(), say("true" if result.truth else "false"))]
    if result.number is not None:
        digits = f"{result.number:.4f}".rstrip("0").rstrip(".")
        return [Entry(digits, digits if result.unit == say("counter") else figure(result.number) + result.unit)]
    graph, terms = store.graph, result.terms[:MOST_ANSWERS]
    rows = list(map(store.row_of_term, terms))
    linked = iter(things(store, [row for row in rows if row >= 0]))
    values = [
        next(linked) if row >= 0 else Entry(graph.text(t), graph.label(t)) for t, row in zip(terms, rows, strict=True)
    ]
    texts = [Entry(text, text) for text in result.texts[:MOST_ANSWERS]]
    return list(dict.fromkeys([*things(store, members(result.rows)[:MOST_ANSWERS]), *values, *texts]))


def _first(rows: RowSet) -> RowSet:
    return rows if rows.bit_count() <= MOST_ANSWERS else row_set(np.array(members(rows)[:MOST_ANSWERS]))


def evidence_of(store: Store, program: Program) -> list[Triple]:
    graph, rows = store.graph, _first(program.subject(store))
    cells = [*program.rows.support(store, rows), *program.shown(store, rows)]
    facts = dict.fromkeys(
        fact for column, at in cells for fact in column.facts[at[:MOST_EVIDENCE]].tolist() if fact >= 0
    )
    triples = [triple for fact in list(facts)[:MOST_EVIDENCE] for triple in graph.triples(fact)]
    table = program.rows.table if isinstance(program.rows, Select) else None
    if not triples:  # the rows were picked by their class or their names alone
        named = list(map(store.thing, members(rows)))
        triples = graph.typings(named, table.classes if table else []) or graph.namings(named)

    def entry(term: int) -> Entry:
        return Entry(graph.text(term), graph.label(term))

    return [Triple(entry(s), Entry(step, graph.step_label(step)), entry(o)) for s, step, o in dict.fromkeys(triples)]
