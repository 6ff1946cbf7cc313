"""How the size of the lexicon moves the tuned vectors, with no ranker.

python -m eval.learning_curve
"""

from random import Random
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits

from eval.output import plot, script_parser, table, write_report
from zsnlu.kb.compile import read_kb
from zsnlu.kb.graph import Predicate
from zsnlu.training.domains import bundled_names, bundled_source, read_questions
from zsnlu.training.tuning import tune
from zsnlu.vectors.encoder import BUNDLED_TUNING, Encoder, Tuning
from zsnlu.vectors.lexicon import read_lexicon
from zsnlu.vectors.table import WordTable

SIZES = (300, 600, 1200, 2400, 4800, 9600)
Task = tuple[list[Predicate], list[tuple[str, str]]]  # a KB's predicates, and gold spans with their predicate's id


def read_task(name: str) -> Task:
    source = bundled_source(name)
    graph = read_kb(source.kb_files)
    asked = [example for example in read_questions(source, graph)[0] if example.kind in ("lookup", "multi", "nosubj")]
    return graph.predicates, [
        (e.text[m.start : m.end], m.entry) for e in asked for m in e.marks if m.role == "pred" and m.entry
    ]


def top_one(encoder: Encoder, task: Task) -> float:
    predicates, spans = task
    names, ids = zip(*((name, predicate.id) for predicate in predicates for name in predicate.names), strict=True)
    nearest = np.argmax(encoder.texts([words for words, _ in spans]) @ encoder.texts(names).T, axis=1)
    return 100 * fmean(ids[row] == wanted for row, (_, wanted) in zip(nearest, spans, strict=True))


def main() -> None:
    args, words, concepts = script_parser(__doc__).parse_args(), WordTable.bundled(), read_lexicon()
    tasks = [task for task in map(read_task, bundled_names()) if task[1]]
    english = [task for task in tasks if all(predicate.label.isascii() for predicate in task[0])]
    groups = {"all": tasks, "Japanese labels": [task for task in tasks if task not in english], "English IRIs": english}
    Random(0).shuffle(concepts)
    tunings: dict[int, Tuning | None] = {0: None}
    with threadpool_limits(1):
        tunings |= {size: tune(words, concepts[:size]) for size in SIZES}
    tunings[len(concepts)] = Tuning.load(BUNDLED_TUNING)
    encoders = {size: Encoder(words, tuning) for size, tuning in tunings.items()}
    results = {
        size: {name: fmean(top_one(encoder, task) for task in group) for name, group in groups.items()}
        for size, encoder in encoders.items()
    }
    with plot(args.out / "learning_curve.png") as (axes,):
        for name in groups:
            axes.plot(list(results), [found[name] for found in results.values()], marker="o", label=name)
        axes.set(xlabel="concepts in the lexicon", ylabel="top-1, %")
        axes.legend()
    method = (
        "Written by `python -m eval.learning_curve`. The share of gold predicate spans whose nearest label, by cosine "
        f"alone, is the right one, averaged over {len(tasks)} domains. Tuning sees none of their KBs or questions."
    )
    rows = ([size, *found.values()] for size, found in results.items())
    blocks = ["# Learning curve", method, table(["concepts", *groups], rows), "![Learning curve](learning_curve.png)"]
    write_report(args.out, "learning_curve", blocks, results)


if __name__ == "__main__":
    main()
