"""zsnlu's speed against a nearest-label search with a sentence encoder, as ratios in one run.

python -m eval.speed_benchmark           # needs the extra `research`, and a machine that is otherwise idle
"""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import fmean, median

import zsnlu
from eval.output import machine, script_parser, table, write_report
from eval.peers import ENCODERS, NearestLabel, labels_of, load_encoder
from zsnlu.training.domains import bundled_source, read_questions

WARM_UP, ROUNDS, STARTS = 100, 5, 3
SOURCE = bundled_source("sightseeing")
QUESTION = "博物館はいくら?"
PEER_START = f"""
from eval.peers import *
NearestLabel(labels_of(read_kb([Path({str(SOURCE.kb_files[0])!r})])), load_encoder(ENCODERS[0])).map([{QUESTION!r}])
"""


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


def main() -> None:
    args, nlu = script_parser(__doc__).parse_args(), zsnlu.load(SOURCE.kb_files)
    examples = list({example.text: example for example in read_questions(SOURCE, nlu.index.graph)[0]}.values())
    Random(0).shuffle(examples)
    peer = NearestLabel(labels_of(nlu.index.graph), load_encoder(ENCODERS[0]))
    systems: list[Callable[[str], object]] = [nlu.ask, lambda text: peer.map([text])]
    timed: list[list[tuple[str, float]]] = [[], []]
    # The two take turns in rounds, so that a change in the machine's pace meets both.
    for batch in [examples[:WARM_UP], *(examples[WARM_UP + turn :: ROUNDS] for turn in range(ROUNDS))]:
        for system, times in zip(systems, timed, strict=True):
            times += [(example.kind, seconds(system, example.text)) for example in batch]
    results = {
        f"one {name}, {average.__name__.removeprefix('f')}": [
            average([spent for kind, spent in times[WARM_UP:] if wanted in (None, kind)]) for times in timed
        ]
        for name, wanted in (("lookup", "lookup"), ("question of any kind", None))
        for average in (median, fmean)
    }
    compileall.compile_dir(Path(zsnlu.__file__).parent, quiet=1)  # as installing does
    ours = start_time("cli.py", "ask", QUESTION, "--kb", str(SOURCE.kb_files[0]))
    results["process start to first answer"] = [ours, start_time("-c", PEER_START)]
    rows = (
        [name, f"{1000 * ours:.2f}", f"{1000 * theirs:.1f}", theirs / ours] for name, (ours, theirs) in results.items()
    )
    method = (
        f"Written by `python -m eval.speed_benchmark` on {machine()}: {len(examples) - WARM_UP} distinct questions on "
        f"the sightseeing sample, one at a time, after {WARM_UP} others. The peer is `{ENCODERS[0]}`, on all cores."
    )
    write_report(
        args.out, "speed", ["# Speed", method, table(["measure", "zsnlu, ms", "peer, ms", "ratio"], rows)], results
    )


if __name__ == "__main__":
    main()
