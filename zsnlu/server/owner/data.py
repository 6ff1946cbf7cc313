"""The data as it was read, for an owner who knows spreadsheets."""

from itertools import islice
from typing import Any

from zsnlu.api import NLU
from zsnlu.inspection import inspect
from zsnlu.kb.notes import word_note
from zsnlu.kb.rows import members
from zsnlu.kb.schema.columns import Kind, Table
from zsnlu.query.voice import brief
from zsnlu.store.local import Store

_SAMPLE_ROWS, _MOST_CLASSES, _VALUES_A_CELL = 5, 30, 3


def _sample(store: Store, table: Table) -> dict[str, Any]:
    # A code or a date that names the rows is a column twice over.
    others = {column.label for column in table.columns if column is not table.name}
    columns = [column for column in table.columns if column is not table.name or column.label not in others]
    rows = members(table.rows)[:_SAMPLE_ROWS]
    return {
        "columns": [
            {
                "header": column.label,
                "kind": "closed" if column.kind == Kind.DAYS and column.profile.closed else str(column.kind),
                "unit": column.profile.unit,
                "lacks_unit": column.profile.money and not column.profile.unit,
            }
            for column in columns
        ],
        "sample": [[brief("、".join(store.texts(c, row)[:_VALUES_A_CELL])) for c in columns] for row in rows],
    }


def data_view(nlu: NLU) -> dict[str, Any]:
    """A graph's classes are shown as tables too, the largest first."""
    index, store = nlu.index, Store(nlu.index)
    sheets, tables = index.graph.sheets, index.schema.tables
    shown = [
        report
        | _sample(store, table)
        | {"unread": [column for column in report["columns"] if column["unread"]]}
        | {"notes": [word_note(note, "ja") for note in sheet.notes]}
        for report, table, sheet in zip(inspect(index)["tables"], tables, sheets, strict=False)
    ]
    classes = sorted(tables[len(sheets) :], key=lambda table: -table.rows.bit_count())
    shown += [
        {"title": "、".join(table.names[:1]), "rows": table.rows.bit_count(), **_sample(store, table)}
        for table in islice(classes, _MOST_CLASSES)
    ]
    unmatched = [nlu.settings.rules[number].target for number in index.unmatched]
    return {"tables": shown, "left_out": len(tables) - len(shown), "hidden": index.hidden, "unmatched": unmatched}
