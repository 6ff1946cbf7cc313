"""zsnlu's speed against a nearest-label search with a sentence encoder, as ratios in one run.

python -m eval.speed_benchmark           # needs the extra `research`, and a machine that is otherwise idle
"""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, median

import zsnlu
from eval.fresh_tables import FRESH
from eval.output import machine, script_parser, table, write_report
from eval.peers import ENCODERS, Encode, NearestLabel, labels_of, load_encoder
from zsnlu.training.domains import Source, bundled_source, folder_source, read_questions

TURN, STARTS = 100, 3
SOURCE = bundled_source("sightseeing")
QUESTION = "博物館はいくら?"
PEER_START = f"""
from eval.peers import *
NearestLabel(labels_of(read_kb([Path({str(SOURCE.kb_files[0])!r})])), load_encoder(ENCODERS[0])).map([{QUESTION!r}])
"""


@cache
def encoder() -> Encode:
    return load_encoder(ENCODERS[0])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def start_time(*arguments: str) -> float:
    """The first run fills the caches of the index and of the disk."""
    runs = [
        seconds(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))
        for _ in range(1 + STARTS)
    ]
    return median(runs[1:])


def in_turns(source: Source) -> list[tuple[str, float, float]]:
    """Each question's kind, our time and the peer's. They take turns, so that a change in pace meets both."""
    nlu = zsnlu.load(source.kb_files)
    examples, golds = read_questions(source, nlu.index.graph)
    kinds = {one.text: one.kind for one in examples} | {one.text: one.kind for one in golds if not one.after}
    Random(0).shuffle(texts := list(kinds))
    peer, found = NearestLabel(labels_of(nlu.index.graph), encoder()), list[tuple[str, float, float]]()
    for batch in (texts[start : start + TURN] for start in range(0, len(texts), TURN)):
        ours, theirs = [seconds(nlu.ask, text) for text in batch], [seconds(peer.map, [text]) for text in batch]
        found += zip((kinds[text] for text in batch), ours, theirs, strict=True)
    return found


def main() -> None:
    args, sample = script_parser(__doc__).parse_args(), in_turns(SOURCE)
    fresh = [run for folder in sorted(FRESH.iterdir()) for run in in_turns(folder_source(folder))]
    groups = {
        "sightseeing, the first 100": sample[:TURN],
        "sightseeing, the rest": sample[TURN:],
        "fresh tables": fresh,
    }
    groups |= {f"… {kind}": [run for run in fresh if run[0] == kind] for kind in sorted({run[0] for run in fresh})}
    results = {
        f"{name} ({len(runs)})": [fmean(run[1] for run in runs), fmean(run[2] for run in runs)]
        for name, runs in groups.items()
    }
    compileall.compile_dir(Path(zsnlu.__file__).parent, quiet=1)  # as installing does
    ours = start_time("cli.py", "ask", QUESTION, "--kb", str(SOURCE.kb_files[0]))
    results["process start to first answer"] = [ours, start_time("-c", PEER_START)]
    rows = (
        [name, f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", theirs / ours] for name, (ours, theirs) in results.items()
    )
    method = (
        f"Written by `python -m eval.speed_benchmark` on {machine()}: the mean time of distinct "
        f"questions, one at a time. The peer is a nearest-label search with `{ENCODERS[0]}`, on all cores. "
        "Each fresh table gets some 40 questions, so its caches stay cold."
    )
    write_report(
        args.out, "speed", ["# Speed", method, table(["questions", "zsnlu, ms", "peer, ms", "ratio"], rows)], results
    )


if __name__ == "__main__":
    main()
