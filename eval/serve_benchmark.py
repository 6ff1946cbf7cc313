"""Measure `zsnlu serve` on loopback: `python -m eval.serve_benchmark` writes docs/results/serve.md.

It needs Linux, for the memory figures.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count, islice
from pathlib import Path
from random import Random

import numpy as np
import psutil

import zsnlu
from eval.output import machine, script_parser, table
from zsnlu.storage import write_atomically

KB = "sightseeing.ttl"
WORKERS, CLIENTS, CHECKPOINTS, WARM_UP, START_SECONDS = (1, 2), (1, 16), 10, 320, 120
TEMPLATES = ("{}の{}は?", "{}の{}を教えて", "{}って{}はどうなってる?", "{}の{}が知りたいです")
KATAKANA = [chr(code) for code in range(ord("ア"), ord("ン") + 1)]
SERVE = [sys.executable, "-c", "from zsnlu.cli.main import main; raise SystemExit(main())", "serve"]


def distinct_questions() -> Iterator[str]:
    """Each asks for a fact and holds a new made-up word, which a cache without a bound would keep."""
    graph, random = zsnlu.load(KB).index.graph, Random(0)
    facts = graph.facts.tolist()
    for number in count():
        subject, predicate, *_ = random.choice(facts)
        word = "".join(KATAKANA[number // len(KATAKANA) ** place % len(KATAKANA)] for place in range(4))
        yield f"{word}です。" + random.choice(TEMPLATES).format(graph.label(subject), graph.predicates[predicate].label)


@dataclass(frozen=True)
class Server:
    port: int
    workers: list[psutil.Process]

    def ask_all(self, questions: Sequence[str], clients: int, deadline: float) -> list[float]:
        """Each request's seconds. A client keeps its connection, and sends again once it has a reply."""

        def client(number: int) -> list[float]:
            latencies = []
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
                for text in questions[number::clients]:
                    if (start := time.monotonic()) > deadline:
                        break
                    connection.request("POST", "/ask", json.dumps({"text": text}).encode())
                    response = connection.getresponse()
                    body = response.read()
                    if response.status != 200:
                        raise SystemExit(f"{text} got the status {response.status}: {body.decode()}")
                    latencies.append(time.monotonic() - start)
            return latencies

        with ThreadPoolExecutor(clients) as pool:
            return [latency for latencies in pool.map(client, range(clients)) for latency in latencies]

    def mebibytes(self, kind: str) -> str:
        rollups = "".join(Path(f"/proc/{worker.pid}/smaps_rollup").read_text() for worker in self.workers)
        kibibytes = re.findall(rf"^{kind}: +(\d+)", rollups, re.MULTILINE)
        return f"{sum(map(int, kibibytes)) / 1024:.1f}"


def _holding_index(parent: psutil.Process) -> list[psutil.Process]:
    """Its workers that have mapped the index, or the process itself when it has none."""
    candidates = parent.children() or [parent]
    return [process for process in candidates if any(m.path.endswith(".index") for m in process.memory_maps())]


@contextmanager
def serving(workers: int) -> Iterator[Server]:
    environment = {name: value for name, value in os.environ.items() if name != "ZSNLU_TOKEN"}
    command = [*SERVE, "--kb", KB, "--host", "127.0.0.1", "--port", "0", "--workers", str(workers)]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as stderr:
        process = subprocess.Popen(command, stderr=stderr, env=environment | {"ZSNLU_CACHE": folder})
        try:
            deadline = time.monotonic() + START_SECONDS
            while process.poll() is None and time.monotonic() < deadline:
                port = re.search(rb"serving on http://127.0.0.1:(\d+)/", log.read_bytes())
                if port and len(ready := _holding_index(psutil.Process(process.pid))) == workers:
                    yield Server(int(port[1]), ready)
                    return
                time.sleep(0.2)
            raise SystemExit(f"the server did not start:\n{log.read_text(encoding='utf-8')}")
        finally:
            process.terminate()
            process.wait()


def speed_rows(args: Namespace) -> Iterator[list[object]]:
    for workers in WORKERS:
        questions = distinct_questions()
        with serving(workers) as server:
            server.ask_all(list(islice(questions, WARM_UP)), max(CLIENTS), time.monotonic() + args.seconds)
            for clients in CLIENTS:
                batch, start = list(islice(questions, args.requests)), time.monotonic()
                latencies = server.ask_all(batch, clients, start + args.seconds)
                rate = len(latencies) / (time.monotonic() - start)
                quantiles = [f"{1000 * seconds:.1f}" for seconds in np.percentile(latencies, [50, 99])]
                yield [workers, clients, f"{len(latencies):,}", f"{rate:.0f}", *quantiles, server.mebibytes("Pss")]


def memory_rows(args: Namespace) -> Iterator[list[object]]:
    questions, asked = distinct_questions(), 0
    with serving(1) as server:
        deadline = time.monotonic() + 60 * args.minutes
        yield [0, server.mebibytes("Pss_Anon"), server.mebibytes("Pss_File")]
        for checkpoint in range(1, CHECKPOINTS + 1):
            batch = list(islice(questions, args.questions * checkpoint // CHECKPOINTS - asked))
            asked += len(server.ask_all(batch, 4, deadline))
            yield [f"{asked:,}", server.mebibytes("Pss_Anon"), server.mebibytes("Pss_File")]
            if time.monotonic() > deadline:
                return


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--requests", type=int, default=5000, help="in each speed run (%(default)s)")
    parser.add_argument("--seconds", type=float, default=60, help="the longest speed run (%(default)s)")
    parser.add_argument("--questions", type=int, default=100_000, help="in the memory run (%(default)s)")
    parser.add_argument("--minutes", type=float, default=30, help="the longest memory run (%(default)s)")
    args = parser.parse_args()
    if min(args.requests, args.seconds, args.questions, args.minutes) <= 0:
        parser.error("counts and times must be over 0")
    speed = ["workers", "clients", "requests", "requests a second", "p50 (ms)", "p99 (ms)", "workers' PSS (MiB)"]
    sections = [
        "# Serving",
        f"Written by `{' '.join(['python -m eval.serve_benchmark', *sys.argv[1:]])}` on {machine()}.\n"
        f"`POST /ask` on {KB} over loopback. The clients share the server's cores, and each waits for a reply\n"
        "before it sends again. No question is repeated, and each holds a made-up word of its own.",
        "## Speed",
        table(speed, speed_rows(args)),
        "## Memory of one worker",
        "Both are parts of PSS, which counts a shared page once; RSS would count MeCab's mapped dictionary again\n"
        "for each thread. Mapped files are pages that the system can drop and read again.",
        table(["distinct questions", "allocated (MiB)", "mapped files (MiB)"], memory_rows(args)),
    ]
    report = "\n\n".join(sections)
    write_atomically(args.out / "serve.md", report + "\n")
    print(report)


if __name__ == "__main__":
    main()
