"""Each kind of question through each interface, on a small, a long and a wide table.

python -m eval.tables_benchmark          # needs the extra `research`, and a machine that is otherwise idle
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import fmean
from typing import Any

import duckdb

import zsnlu
from eval.generated import Facility, Question, facilities, is_right, questions, write_table
from eval.output import machine, script_parser, table, write_report
from eval.oxigraph import free_port, wait_for
from eval.scale_benchmark import START, cost

SHAPES = {"small": (200, 10), "long": (100_000, 10), "wide": (1000, 300)}
ROUNDS, WARM_UP = 31, 6
COMMAND = [sys.executable, "-m", "zsnlu"]

Ask = Callable[[str], Any]


@contextmanager
def python(path: Path) -> Iterator[Ask]:
    nlu = zsnlu.load(path)
    yield lambda text: nlu.ask(text).to_dict()


@contextmanager
def command_line(path: Path) -> Iterator[Ask]:
    command = [*COMMAND, "ask", "--kb", str(path), "--input", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def ask(text: str) -> Any:
            assert process.stdin and process.stdout
            print(text, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


@contextmanager
def http(path: Path) -> Iterator[Ask]:
    command = [*COMMAND, "serve", "--kb", str(path), "--port", str(port := free_port())]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(port, process)
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:

                def ask(text: str) -> Any:
                    connection.request("POST", "/ask", json.dumps({"text": text}).encode())
                    return json.loads(connection.getresponse().read())

                yield ask
        finally:
            process.terminate()


@contextmanager
def duck(path: Path) -> Iterator[Ask]:
    with duckdb.connect() as database:
        database.execute(
            "CREATE TABLE t AS SELECT * REPLACE (rtrim(料金, '円')::INT AS 料金) FROM read_csv(?)", [str(path)]
        )
        yield lambda sql: database.execute(sql).fetchall()


def timed(ask: Ask, text: str) -> tuple[float, Any]:
    start = time.perf_counter()
    result = ask(text)
    return 1000 * (time.perf_counter() - start), result


def by_kind(ask: Ask, asked: list[Question], field: str = "text") -> dict[str, list[tuple[Question, float, Any]]]:
    runs = [(question, *timed(ask, text)) for question in asked if (text := getattr(question, field))]
    found = defaultdict(list)
    for run in runs[WARM_UP:]:
        found[run[0].kind].append(run)
    return found


def longest_questions(rows: list[Facility]) -> list[str]:
    texts = [
        "、".join(row.name for row in rows[:200]),
        "".join(row.summary for row in rows[:60]),
        f"{rows[5].name}の住所と電話番号と" * 80,
        "定員が100人以上で料金が500円以下の北山の図書館か" * 50,
        "月曜日の10時に駐車場がない施設以外で" * 60,
        *(words * 1000 for words in ("1 2 3 4 5 ", "あ", "一番高い", "山川谷沢野原田島")),
    ]
    return [text[:1000] for text in texts]


def measure(name: str, path: Path, rows: list[Facility]) -> tuple[list[list[object]], list[object]]:
    asked, runs = list(questions(rows, ROUNDS)), []
    for interface in (python, command_line, http, duck):
        with interface(path) as ask:
            runs.append(by_kind(ask, asked, "sql" if interface is duck else "text"))
            if interface is python:
                slowest = max(timed(ask, text)[0] for text in longest_questions(rows))
    means = [{kind: fmean(spent for _, spent, _ in own) for kind, own in found.items()} for found in runs]
    lines: list[list[object]] = []
    for kind, own in runs[0].items():
        right = sum(is_right(question, result) for question, _, result in own)
        wrong = sum(result["status"] == "answered" for *_, result in own) - right
        times = [mean.get(kind) for mean in means]
        lines.append([name, kind, *times, means[0][kind] / means[0]["lookup"], len(own), right, wrong])
    ordinary = fmean(means[0].values())
    return lines, [name, ordinary, slowest, slowest / ordinary]


def main() -> None:
    args, (wide_rows, wide_columns) = script_parser(__doc__).parse_args(), SHAPES["wide"]
    kinds, longest, first = [], [], {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ZSNLU_CACHE"] = folder
        for name, (count, columns) in (SHAPES | {"narrow": (wide_rows * wide_columns // 10, 10)}).items():
            (path := Path(folder, name, "施設.csv")).parent.mkdir()
            write_table(path, rows := facilities(count, seed=1), columns)
            first[name] = [name, f"{count:,} × {columns}", *cost(START, path, f"{rows[0].name}の住所は?")]
            if name in SHAPES:
                lines, slowest = measure(name, path, rows)
                kinds += lines
                longest.append(slowest)
    method = (
        f"Written by `python -m eval.tables_benchmark` on {machine()}. The tables hold invented facilities, and the "
        "questions come from templates. Times are mean milliseconds for one question at a time, in a process that has "
        "loaded the table. DuckDB gets the SQL, and its table in memory."
    )
    header = [
        "table",
        "kind",
        "Python",
        "command line",
        "HTTP",
        "DuckDB",
        "against a lookup",
        "asked",
        "right",
        "wrong",
    ]
    blocks = [
        "# Tables of three shapes",
        method,
        table(header, kinds),
        "## First use",
        table(["table", "rows × columns", "CPU seconds", "peak MiB"], first.values()),
        f"The wide table takes {first['wide'][2] / first['narrow'][2]:.2f} times as long as the narrow one.",  # type: ignore[operator]
        "## The slowest of nine questions of 1,000 characters",
        table(["table", "an ordinary question, ms", "the slowest, ms", "ratio"], longest),
    ]
    write_report(args.out, "tables", blocks, {"kinds": kinds, "first use": first, "longest": longest})


if __name__ == "__main__":
    main()
