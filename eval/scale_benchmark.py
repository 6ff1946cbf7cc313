"""Measure large KBs, each step in a fresh process: `python -m eval.scale_benchmark` writes docs/results/scale.md."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import NamedTuple

from eval import generated
from eval.generated import KANA, KANJI, KINDS, OWNERS
from eval.output import RESULTS
from zsnlu.kb.compile import read_kb
from zsnlu.paths import SAMPLE_KBS
from zsnlu.storage import write_atomically

SMALL_KB = SAMPLE_KBS / "sightseeing.ttl"
TRIPLES_EACH, QUESTIONS, ROUNDS = 10, 300, 3
TEMPLATES = ("{}の{}は?", "{}の{}を教えて", "{}の{}が知りたいです")
HEADER = """@prefix : <http://example.org/scale/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
PREDICATES = ("住所", "電話番号", "料金", "定員", "設立日", "代表者", "概要", "提携先")

PARSE = "import sys, rdflib; rdflib.Graph().parse(sys.argv[1])"
START = "import sys, zsnlu; zsnlu.load(sys.argv[1]).ask(sys.argv[2])"
ASK = """import json, sys, time, zsnlu
nlu = zsnlu.load(sys.argv[1])
for text in sys.argv[2:]:
    start = time.process_time()
    answer = nlu.ask(text)
    print(json.dumps([time.process_time() - start, [entry.label for entry in answer.answers]]))"""
# A child's peak counts that of the process it was forked from, so a small one stands in between.
WATCH = """import resource, subprocess, sys
subprocess.run([sys.executable, "-c", *sys.argv[1:]], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))"""


class Lookup(NamedTuple):
    text: str
    answer: str


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


@dataclass(frozen=True)
class Asked:
    milliseconds: float
    right: float
    wrong: float
    declined: float


def _lookup(random: Random, name: str, predicate: str, answer: str) -> Lookup:
    return Lookup(random.choice(TEMPLATES).format(name, predicate), answer)


def generate(path: Path, entities: int) -> dict[str, list[Lookup]]:
    """Write a KB, and return lookups by whole names and by names without their owner, which are still unique."""
    random = Random(0)
    word = partial(generated.word, random)
    short_names = [stem + KINDS[number % len(KINDS)] for number, stem in enumerate(generated.stems(random, entities))]
    names = [random.choice(OWNERS) + name for name in short_names]
    asked = set(random.sample(range(entities), min(entities, QUESTIONS)))
    lookups: dict[str, list[Lookup]] = {"exact": [], "shortened": []}
    with path.open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for prefix, labels in (("p", PREDICATES), ("C", KINDS)):
            file.writelines(f':{prefix}{number} rdfs:label "{label}"@ja .\n' for number, label in enumerate(labels))
        for number, name in enumerate(names):
            draw = random.randint
            literals = [
                (f"{word(KANJI, 2)}市{word(KANJI, 2)}町{draw(1, 9)}-{draw(1, 40)}", "@ja"),
                (f"0{draw(10, 99)}-{draw(100, 999)}-{draw(1000, 9999)}", ""),
                (f"{draw(1, 300) * 10}円", ""),
                (str(draw(5, 5000)), "^^xsd:integer"),
                (f"{draw(1900, 2020)}-{draw(1, 12):02}-{draw(1, 28):02}", "^^xsd:date"),
                (f"{word(KANJI, 2)} {word(KANJI, 2)}", "@ja"),
                (f"{word(KANJI, 2)}駅から徒歩{draw(1, 30)}分。{word(KANA, 4)}で知られています。", "@ja"),
            ]
            partner = random.randrange(entities)
            values = [*(f'"{text}"{tag}' for text, tag in literals), f":e{partner}"]
            facts = "".join(f" ;\n  :p{at} {value}" for at, value in enumerate(values))
            file.write(f':e{number} a :C{number % len(KINDS)} ; rdfs:label "{name}"@ja{facts} .\n')
            if number in asked:
                answers = [*(text for text, _ in literals), names[partner]]
                for kind, said in (("exact", name), ("shortened", short_names[number])):
                    lookups[kind].append(
                        _lookup(random, said, *random.choice([*zip(PREDICATES, answers, strict=True)]))
                    )
    return lookups


def sample_lookups() -> list[Lookup]:
    graph, random = read_kb([SMALL_KB]), Random(0)
    slots = {(subject, predicate): value for subject, predicate, value, _ in graph.facts.tolist()}
    return [
        _lookup(random, graph.label(subject), graph.predicates[predicate].label, graph.label(value))
        for (subject, predicate), value in random.sample(list(slots.items()), min(len(slots), QUESTIONS))
    ]


def _python(code: str, *arguments: object) -> str:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def cost(code: str, *arguments: object) -> Cost:
    return Cost(*map(float, _python(WATCH, code, *arguments).split()))


def ask(kb: Path, lookups: list[Lookup]) -> Asked:
    replies = [json.loads(line) for line in _python(ASK, kb, *(lookup.text for lookup in lookups)).splitlines()]
    right = [lookup.answer in labels for lookup, (_, labels) in zip(lookups, replies, strict=True)]
    answered = mean(bool(labels) for _, labels in replies)
    return Asked(1000 * mean(seconds for seconds, _ in replies), mean(right), answered - mean(right), 1 - answered)


def measure(folder: Path, triples: int) -> str:
    tenth, large = folder / "tenth.ttl", folder / "large.ttl"
    first_tenth = cost(START, tenth, generate(tenth, triples // TRIPLES_EACH // 10)["exact"][0].text)
    lookups, samples = generate(large, triples // TRIPLES_EACH), sample_lookups()
    first, parse = cost(START, large, lookups["exact"][0].text), cost(PARSE, large)
    cost(START, SMALL_KB, samples[0].text)
    # Taking turns spreads other load on the machine over both sides.
    starts, rounds = [], []
    for _ in range(ROUNDS):
        starts.append((cost(START, large, lookups["exact"][0].text), cost(START, SMALL_KB, samples[0].text)))
        rounds.append((ask(SMALL_KB, samples), *(ask(large, found) for found in lookups.values())))
    start, small_start = (median(one.seconds for one in side) for side in zip(*starts, strict=True))
    small, *per_question = (median(one.milliseconds for one in side) for side in zip(*rounds, strict=True))
    rows = [
        ("first use, s", first.seconds, "rdflib's bare parse", parse.seconds, 1),
        ("first use, peak MiB", first.mebibytes, "rdflib's bare parse", parse.mebibytes, 1),
        ("later start to first answer, s", start, SMALL_KB.name, small_start, 2),
        *((f"{kind} names, ms a question", ms, SMALL_KB.name, small, 3)
          for kind, ms in zip(lookups, per_question, strict=True)),
        ("first use, s", first.seconds, "a tenth of the triples", first_tenth.seconds, 10),
        ("first use, peak MiB", first.mebibytes, "a tenth of the triples", first_tenth.mebibytes, 10),
    ]  # fmt: skip
    lines = [
        f"# A KB of {triples:,} triples",
        "",
        f"`python -m eval.scale_benchmark`, {time.strftime('%Y-%m-%d')}: {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}. The KB is generated Turtle with {triples // TRIPLES_EACH:,} entities. "
        "Each figure comes from a fresh process on one thread. Times are CPU time, which other load disturbs less; "
        f"later starts and questions are the median of {ROUNDS}.",
        "",
        "| measure | this KB | against | its figure | ratio | target |",
        "|---|---:|---|---:|---:|---:|",
        *(f"| {what} | {own:.2f} | {peer} | {other:.2f} | {own / other:.2f} | <= {target} |"
          for what, own, peer, other, target in rows),
        "",
        "| distinct lookups | right | wrong | not answered |",
        "|---|---:|---:|---:|",
        *(f"| {len(lookups[kind])} by {kind} names | {one.right:.1%} | {one.wrong:.1%} | {one.declined:.1%} |"
          for kind, one in zip(lookups, rounds[0][1:], strict=True)),
    ]  # fmt: skip
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, default=1_000_000)
    parser.add_argument("--out", type=Path, default=RESULTS / "scale.md")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ZSNLU_CACHE=folder, OMP_NUM_THREADS="1")
        report = measure(Path(folder), args.triples)
    write_atomically(args.out, report)
    print(report)


if __name__ == "__main__":
    main()
