"""What `zsnlu kb inspect` prints: tables in their owner's terms, and a graph in RDF's."""

from typing import Any

from zsnlu.cli.views import cell, table

Report = dict[str, Any]
_KINDS = {
    "link": "refers to rows",
    "clock": "time of day",
    "mark": "yes or no",
    "phone": "phone number",
    "url": "URL or e-mail",
}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _quoted(texts: list[str]) -> str:
    return " | ".join(cell(text, 20) for text in texts)


def _holds(column: Report) -> str:
    kind = f"closed {column['kind']}" if column["closed"] else _KINDS.get(column["kind"], column["kind"])
    details = [column["unit"], column["per"] and f"per {column['per']}", column["tax"] and f"tax {column['tax']}"]
    return cell(", ".join(filter(None, [kind, *details])))


def _facts_about(found: Report) -> list[tuple[str, str]]:
    unread = [column for column in found["columns"] if column["unread"]]
    return [
        ("Rows are called", ", ".join(found["called"])),
        ("Named by", found["name"] or "no column"),
        ("Code", found["code"] or ""),
        ("Told apart by", " + ".join(dict.fromkeys(filter(None, [found["keys"] and found["name"], *found["keys"]])))),
        ("Totals", ", ".join(found["totals"])),
        *(("Join", f"{j['column']} → {j['table']} ({_count(j['cells'], 'cell')})") for j in found["joins"]),
        ("Open or closed by", ", ".join(found["schedule"])),
        *(("Start and end", ", ".join(period)) for period in found["periods"]),
        ("Position", ", ".join(found["place"])),
        ("Question and answer", ", ".join(found["faq"])),
        *(
            ("Read as text only", f"{_count(c['unread'], 'cell')} of {c['header']}: {_quoted(c['unread_samples'])}")
            for c in unread
        ),
        *(("Note", note) for note in found["notes"]),
    ]


def _table(found: Report) -> str:
    size = f"{_count(found['rows'], 'row')}, {_count(len(found['columns']), 'column')}"
    files = ", ".join(filter(None, found["files"]))
    title = cell(found["title"] or "Table", 200) + (f" ({cell(files, 200)})" if files else "")
    facts = [[name, cell(text, 400)] for name, text in _facts_about(found) if text]
    columns = [[cell(c["header"]), _holds(c), f"{c['filled']:,}", _quoted(c["samples"])] for c in found["columns"]]
    heading = ["column", "holds", "filled", "such as"]
    return "\n".join([f"{title}: {size}", *table(facts), "", *table([heading, *columns])])


def _sections(sections: dict[str, list[list[str]]]) -> list[str]:
    return ["\n".join([f"{title}:", *table(rows)]) for title, rows in sections.items() if rows]


def _graph(report: Report) -> list[str]:
    predicates = [
        [cell(p["label"]), f"{p['facts']:,}", p["kind"], cell(p["unit"]), *p["types"].values(), _quoted(p["samples"])]
        for p in report["predicates"]
        if not p["in_table"]
    ]
    if not predicates:
        return []
    heading = ["label", "facts", "holds", "unit", "coarse", "ene1", "ene2", "sample values"]
    sections = {
        "Names come from": [[cell(source, 200), f"{count:,}"] for source, count in report["name_sources"].items()],
        "Classes": [[cell(kind["label"]), f"{kind['members']:,}"] for kind in report["classes"]],
        _count(len(predicates), "predicate"): [heading, *predicates],
        f"{report['unnamed']} without a name, such as": [[cell(iri, 200)] for iri in report["unnamed_examples"]],
    }
    counts = [f"{report[name]:,} {name}" for name in ("triples", "facts", "entities", "aliases")]
    return [", ".join(counts), *_sections(sections)]


def render_report(report: Report) -> str:
    why = {True: "its header says it is private; `show` in the settings shows it", False: "by the settings"}
    hidden = [[cell(found["table"]), cell(found["column"]), why[found["by_default"]]] for found in report["hidden"]]
    advice = _sections({"Hidden": hidden, "To improve it": [[cell(text, 400)] for text in report["advice"]]})
    return "\n\n".join([*map(_table, report["tables"]), *_graph(report), *advice])
