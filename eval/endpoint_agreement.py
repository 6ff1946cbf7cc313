"""Whether a graph gives the same answers through Oxigraph as from its files.

python -m eval.endpoint_agreement SET ...        # folders of RDF files and questions.jsonl
"""

import os
import tempfile
from pathlib import Path

import urllib3
from pyoxigraph import RdfFormat, serialize

import zsnlu
from eval.gold_sets import kb_files
from eval.output import script_parser, table, write_report
from eval.oxigraph import oxigraph
from zsnlu.evaluation.gold import read_gold
from zsnlu.evaluation.metrics import Record
from zsnlu.evaluation.run import ask
from zsnlu.kb.read import read_files


def upload(address: str, files: list[Path]) -> None:
    quads, headers = serialize(read_files(files), format=RdfFormat.N_QUADS), {"Content-Type": "application/n-quads"}
    reply = urllib3.request("POST", f"{address}/store?lenient=true", body=quads, headers=headers, timeout=60)
    if reply.status >= 300:
        raise SystemExit(f"Oxigraph refused {files[0]}: {reply.data.decode()}")


def said(result: Record) -> tuple[object, ...]:
    """Blank nodes are numbered by each store in its own way."""
    answers = {entry["label"] if entry["id"].startswith("_:") else entry["id"] for entry in result["answers"]}
    return result["status"], result["total"], answers


def compare(folder: Path, url: str) -> list[tuple[Record, Record]]:
    from_files, live = zsnlu.load(kb_files(folder)), zsnlu.load(endpoint=url)
    golds = read_gold(folder / "questions.jsonl", from_files.index.graph)
    return [(ask(from_files, gold).result, ask(live, gold).result) for gold in golds]


def _row(name: str, pairs: list[tuple[Record, Record]]) -> list[object]:
    answered = [said(one) == said(other) for one, other in pairs if one["answers"] or other["answers"]]
    same = sum(said(one) == said(other) for one, other in pairs)
    return [name, len(pairs), 100 * same / len(pairs), len(answered), 100 * sum(answered) / len(answered)]


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    args, found = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ZSNLU_CACHE"] = cache
        for folder in args.sets:
            with oxigraph() as address:
                upload(address, kb_files(folder))
                found[folder.name] = compare(folder, f"{address}/query")
    rows = [_row(*pair) for pair in (*found.items(), ("all", [pair for pairs in found.values() for pair in pairs]))]
    method = (
        "Written by `python -m eval.endpoint_agreement`. Two results are the same if their status, their total and "
        "the ids of their answers are."
    )
    header = ["set", "questions", "the same, %", "answered by either", "of those the same, %"]
    write_report(args.out, "endpoint_agreement", ["# An endpoint against files", method, table(header, rows)], rows)


if __name__ == "__main__":
    main()
