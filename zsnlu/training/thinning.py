"""More questions that must get no answer, made by taking columns or rows out of a KB."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from pyoxigraph import Quad

from zsnlu.evaluation.gold import Gold
from zsnlu.kb.graph import Graph

NO_THING, NO_COLUMN = "no thing", "no column"  # kinds of question, by what the KB lacks
_DROPPED_COLUMNS, _DROPPED_ROWS = 0.3, 0.4
Thinned = tuple[list[Quad], list[Gold]]


def _unanswerable(gold: Gold, kind: str) -> Gold:
    return replace(gold, kind=kind, answers=[], entries={}, uses=[])


def _without_columns(quads: Sequence[Quad], graph: Graph, questions: Sequence[Gold], random: Random) -> Thinned:
    keys = {number for sheet in graph.sheets for number in (*sheet.keys, sheet.code)}
    needed = {header for gold in questions for header in (*gold.entries.get("pred", ()), *gold.uses)}
    columns = [p for n, p in enumerate(graph.predicates) if p.label in needed and n not in keys]
    dropped = random.sample(columns, round(_DROPPED_COLUMNS * len(columns)))
    ids, labels, lacking = {p.id for p in dropped}, {p.label for p in dropped}, []
    for gold in (gold for gold in questions if gold.kind != "multi"):
        if labels & set(gold.entries.get("pred", ())[:1]):
            lacking.append(
                _unanswerable(gold, NO_COLUMN if gold.kind == "lookup" and not labels & set(gold.uses) else "oos")
            )
        elif labels & set(gold.uses) and gold.kind in ("compute", "reverse", "aggregate", "yesno"):
            lacking.append(_unanswerable(gold, "oos"))
    return [quad for quad in quads if quad.predicate.value not in ids], lacking


def _without_rows(quads: Sequence[Quad], graph: Graph, questions: Sequence[Gold], random: Random) -> Thinned:
    """A lookup whose answer no row has any more must not get a neighbour's."""
    rows = sorted(set(graph.facts[:, 0].tolist()) - set(graph.facts[:, 2].tolist()))
    dropped = {graph.text(row) for row in random.sample(rows, int(_DROPPED_ROWS * len(rows)))}
    left = {
        (graph.predicates[p].label, graph.label(o))
        for s, p, o, _ in graph.facts.tolist()
        if graph.text(s) not in dropped
    }
    had = {(graph.predicates[p].label, graph.label(o)) for _, p, o, _ in graph.facts.tolist()} - left
    lookups = [gold for gold in questions if gold.kind == "lookup" and gold.entries.get("pred")]
    lacking = [gold for gold in lookups if all((gold.entries["pred"][0], text) in had for text in gold.answers or ())]
    return [quad for quad in quads if str(quad.subject)[1:-1] not in dropped], [
        _unanswerable(gold, NO_THING) for gold in lacking
    ]


def thinned(quads: Sequence[Quad], graph: Graph, questions: Sequence[Gold], random: Random) -> Iterator[Thinned]:
    alone = [gold for gold in questions if gold.answers and not gold.after]
    for thin in (_without_columns, _without_rows):
        if (found := thin(quads, graph, alone, random))[1]:
            yield found
