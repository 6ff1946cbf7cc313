"""What the product sees in a KB, and how its owner can improve that."""

from typing import Any

import numpy as np

from zsnlu.kb.graph import Sheet
from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.profile import sample_values
from zsnlu.kb.notes import word_note
from zsnlu.kb.rows import as_mask, members
from zsnlu.kb.schema.columns import UNKNOWN, Column, Kind, Table

_SAMPLES, _LONGEST_SAMPLE, _MOST_NAMED = 3, 80, 5
_SELF_EVIDENT = (Kind.CODE, Kind.PHONE, Kind.URL, Kind.COORDINATE)
_MEASURED = (Kind.AMOUNT, Kind.DATE, Kind.CLOCK, Kind.COORDINATE)


def _predicate(index: Index, number: int) -> dict[str, Any]:
    graph, inventories = index.graph, index.language.sentence_types.inventories
    predicate, qtp = graph.predicates[number], index.qtp[number]
    return {
        "id": predicate.id,
        "label": predicate.label,
        "japanese": index.wordings[number].japanese,
        "labelled": predicate.labelled,
        "aliases": predicate.names[1:],
        "facts": graph.by_predicate.size(number),
        "types": {name: inventories.types[at.start + int(qtp[at].argmax())] for name, at in inventories.slices.items()},
        "samples": [graph.label(value)[:_LONGEST_SAMPLE] for value in sample_values(graph, number, _SAMPLES)],
    }


def _samples(index: Index, terms: np.ndarray) -> list[str]:
    distinct = list(dict.fromkeys(terms[:1000].tolist()))[:_SAMPLES]
    return [index.graph.label(term)[:_LONGEST_SAMPLE] for term in distinct]


def _unread(index: Index, column: Column) -> np.ndarray:
    """The cells that are not what their column holds."""
    if column.kind in _MEASURED:
        return np.isnan(column.low) & (column.truth != 0)
    if column.kind in (Kind.DAYS, Kind.HOURS):
        return index.schema.unread_days(column)
    if column.kind == Kind.MARK:
        return column.truth == UNKNOWN
    return (column.targets < 0) & (column.kind == Kind.LINK)


def _column(index: Index, column: Column) -> dict[str, Any]:
    profile, unread = column.profile, column.terms[_unread(index, column)]
    return {
        "header": column.label,
        "kind": str(column.kind),
        "unit": profile.unit,
        "money": profile.money,
        "per": profile.per,
        "tax": profile.tax,
        "closed": profile.closed,
        "filled": len(column.rows),
        "samples": _samples(index, column.terms),
        "unread": len(unread),
        "unread_samples": _samples(index, unread),
    }


def _joins(index: Index, table: Table) -> list[dict[str, Any]]:
    schema, joins = index.schema, []
    for column in table.columns:
        targets = column.targets[column.targets >= 0]
        for other, sheet in zip(schema.tables, index.graph.sheets if len(targets) else (), strict=False):
            if cells := int(as_mask(other.rows | other.totals, len(schema.things))[targets].sum()):
                joins.append({"column": column.label, "table": _title(sheet), "cells": cells})
    return joins


def _title(sheet: Sheet) -> str:
    return " + ".join(dict.fromkeys(sheet.titles))


def _table(index: Index, table: Table, sheet: Sheet) -> dict[str, Any]:
    def headers(columns: Any) -> list[str]:
        return list(dict.fromkeys(column.label for column in columns or () if column))

    schedule = index.schema.schedules.get(table.number)
    # A code or a date that names the rows is a column twice over.
    own = [column for column in table.columns if column is not table.name]
    columns = own if table.name and table.name.label in headers(own) else table.columns
    return {
        "title": _title(sheet),
        "files": sheet.files,
        "rows": table.rows.bit_count(),
        "totals": [index.graph.label(int(index.schema.things[row])) for row in members(table.totals)],
        "called": table.names,
        "name": sheet.name_header or None,
        "code": table.code and table.code.label,
        "keys": headers(table.keys),
        "columns": [_column(index, column) for column in columns],
        "joins": _joins(index, table),
        "schedule": headers(schedule and schedule.columns),
        "periods": [headers(period) for period in table.periods],
        "place": headers(table.place),
        "faq": headers(table.faq),
        "notes": [word_note(note) for note in sheet.notes],
    }


def _some(names: list[str]) -> str:
    return ", ".join(list(dict.fromkeys(names))[:_MOST_NAMED])


def _foreign(index: Index, columns: list[Column]) -> list[str]:
    return [c.label for c in columns if c.predicate is not None and index.wordings[c.predicate].japanese.isascii()]


def _table_advice(index: Index, columns: list[Column]) -> dict[str, object]:
    foreign = _foreign(index, [column for column in columns if column.kind not in _SELF_EVIDENT])
    unitless = [column.label for column in columns if column.profile.money and not column.profile.unit]
    return {
        f"Some headers have no Japanese meaning that zsnlu knows, such as {_some(foreign)}. Reword them.": foreign,
        f"Some amounts of money have no unit, such as {_some(unitless)}. Put it in the header: 売上(千円).": unitless,
    }


def _graph_advice(index: Index, columns: list[Column]) -> dict[str, object]:
    summary, foreign = index.graph.summary, _foreign(index, columns)
    return {
        f"{summary['unnamed']} entities have no name. Give each an rdfs:label.": summary["unnamed"],
        f"{len(foreign)} predicates have no Japanese wording, such as {_some(foreign)}. "
        "Give each an rdfs:label in Japanese; a second --kb file will do.": foreign,
        "No entity has an alias. Add skos:altLabel for nicknames and abbreviations.": not summary["aliases"],
        "No entity has a class. An rdf:type with a label lets people ask for a kind of thing.": not index.graph.parents,
    }


def _advice(index: Index, in_tables: list[Column], in_graph: list[Column]) -> list[str]:
    strays = index.graph.summary["stray_aliases"]
    advice = _table_advice(index, in_tables) | (_graph_advice(index, in_graph) if in_graph else {})
    advice[
        f"Aliases are given to IRIs that no fact mentions, such as {', '.join(strays)}. "
        "Check their spelling; `zsnlu kb export` shows a table's IRIs."
    ] = strays
    return [text for text, applies in advice.items() if applies]


def inspect(index: Index) -> dict[str, Any]:
    graph, schema = index.graph, index.schema
    in_tables = [column for column in schema.columns if column.table is not None]
    in_graph = [column for column in schema.columns if column.table is None and column.predicate is not None]
    held = {
        column.predicate: {"kind": str(column.kind), "unit": column.profile.unit, "in_table": column.table is not None}
        for column in in_tables + in_graph
    }
    return graph.summary | {
        "tables": [_table(index, table, sheet) for table, sheet in zip(schema.tables, graph.sheets, strict=False)],
        "classes": [{"label": graph.classes[kind][0], "members": graph.members.size(kind)} for kind in graph.parents],
        "predicates": [_predicate(index, number) | held[number] for number in range(len(graph.predicates))],
        "hidden": index.hidden,
        "advice": _advice(index, in_tables, in_graph),
    }


def outline(index: Index) -> dict[str, Any]:
    """What can be asked about, with nothing that is for the owner alone."""
    tables = [
        {
            "names": table.names,
            "rows": table.rows.bit_count(),
            "columns": [{"header": c.label, "kind": str(c.kind), "unit": c.profile.unit} for c in table.columns],
        }
        for table in index.schema.tables
    ]
    return {"tables": tables}
