"""A large graph behind Oxigraph: the harvest, each kind of question, and a fact that changes.

python -m eval.endpoint_benchmark [--triples N] [--store DIR]        # needs the extra `research`
"""

import os
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import urllib3

import zsnlu
from eval.generated import Facility, facilities, is_right, questions, write_graph
from eval.output import machine, script_parser, table, write_report
from eval.oxigraph import PROGRAM, oxigraph
from eval.scale_benchmark import cost

TRIPLES_EACH, ROUNDS = 10, 5
START = "import sys, zsnlu; zsnlu.load(endpoint=sys.argv[1]).ask(sys.argv[2])"


def fill(store: Path, rows: list[Facility]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_graph(path := Path(folder, "facilities.ttl"), rows)
        subprocess.run([PROGRAM, "load", "--location", store, "--file", path], check=True, capture_output=True)
    subprocess.run([PROGRAM, "optimize", "--location", store], check=True, capture_output=True)


def started(url: str, text: str) -> list[object]:
    start = time.perf_counter()
    used = cost(START, url, text)
    return [time.perf_counter() - start, used.seconds, round(used.mebibytes)]


def by_kind(nlu: zsnlu.NLU, rows: list[Facility]) -> list[list[object]]:
    timed = defaultdict(list)
    for question in questions(rows, ROUNDS):
        start, own = time.perf_counter(), time.process_time()
        answer = nlu.ask(question.text)
        spent = time.perf_counter() - start, time.process_time() - own
        if answer.reason == "confirm":
            answer = nlu.ask("はい", answer.context)
        timed[question.kind].append((*spent, is_right(question, answer.to_dict()), answer.status == "answered"))
    figures: list[list[object]] = []
    for kind, runs in timed.items():
        wall, cpu, right, answered = zip(*runs, strict=True)
        times = (round(1000 * seconds) for seconds in (median(wall), max(wall), fmean(cpu)))
        figures.append([kind, len(runs), *times, sum(right), sum(answered) - sum(right)])
    return figures


def shows_a_change(nlu: zsnlu.NLU, address: str, rows: list[Facility]) -> bool:
    def set_capacity(value: int) -> None:
        fact = f"<http://example.org/facilities/e{len(rows) // 2}> <http://example.org/facilities/p4>"
        update = f"DELETE WHERE {{ {fact} ?old }} ; INSERT DATA {{ {fact} {value} }}"
        urllib3.request("POST", f"{address}/update", body=update, headers={"Content-Type": "application/sparql-update"})

    row = rows[len(rows) // 2]
    set_capacity(98765)
    messages = [nlu.ask(text).message for text in (f"{row.name}の定員は?", "定員が一番多い施設は?")]
    set_capacity(row.capacity)
    return all("98765" in message and row.name in message for message in messages)


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--triples", type=int, default=10_000_000)
    parser.add_argument("--store", type=Path, help="Oxigraph's folder, to keep it for another run")
    args = parser.parse_args()
    rows = facilities(args.triples // TRIPLES_EACH)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ZSNLU_CACHE=folder, OMP_NUM_THREADS="1")
        if not (store := args.store or Path(folder, "store")).exists():
            fill(store, rows)
        with oxigraph(store) as address:
            url, text = f"{address}/query", f"{rows[0].name}の住所は?"
            starts = [[name, *started(url, text)] for name in ("first use, with the harvest", "a later start")]
            nlu = zsnlu.load(endpoint=url)
            kinds, shows = by_kind(nlu, rows), shows_a_change(nlu, address, rows)
    method = (
        f"Written by `python -m eval.endpoint_benchmark` on {machine()}, which also ran the server. The graph has "
        f"{len(rows):,} invented facilities; the catalogue holds {nlu.index.graph.summary['triples']:,} triples. "
        "A question back is answered with はい, outside the timing."
    )
    blocks = [
        f"# {args.triples:,} triples behind Oxigraph",
        method,
        table(["to the first answer", "seconds", "zsnlu's CPU seconds", "zsnlu's peak MiB"], starts),
        table(["kind", "questions", "median ms", "slowest ms", "zsnlu's CPU ms", "right", "wrong"], kinds),
        f"A changed fact {'shows' if shows else 'does not show'} in a lookup and a superlative, with no new harvest.",
    ]
    write_report(args.out, "endpoint", blocks, {"starts": starts, "kinds": kinds, "shows_a_change": shows})


if __name__ == "__main__":
    main()
