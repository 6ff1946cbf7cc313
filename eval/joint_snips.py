"""The default joint model on Snips: with few labels, with all of them, and with parts taken away.

    python -m eval.joint_snips SNIPS --seeds 3 --only "both, 1000 labels"

Each run equals `zsnlu joint train` with the same options. The row `encoder` downloads DistilBERT.
"""

from dataclasses import replace
from statistics import mean

from eval.joint_runs import Run, RunLog, experiment_parser
from eval.output import table
from zsnlu.joint import Settings
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.reading import read_test, read_training
from zsnlu.storage import write_atomically

SUPERVISED = Settings(constraint_weight=0.0, self_training=False)
PARTS = {
    "both": Settings(constraint_weight=0.1),
    "self-training": Settings(constraint_weight=0.0),
    "semantic loss": Settings(constraint_weight=0.1, self_training=False),
    "supervised": SUPERVISED,
}
CONFIGURATIONS: dict[str, tuple[int | None, Settings]] = {
    **{f"{name}, {size} labels": (size, settings) for size in (100, 300, 1000) for name, settings in PARTS.items()},
    "supervised, no word table": (1000, replace(SUPERVISED, word_table=False)),
    "supervised, no characters": (1000, replace(SUPERVISED, characters=False)),
    "supervised, no swapping": (1000, replace(SUPERVISED, swap_rate=0.0)),
    "supervised, no CRF": (1000, replace(SUPERVISED, crf=False)),
    "supervised, no CRF, no joint decoding": (1000, replace(SUPERVISED, crf=False, joint_decoding=False)),
    "encoder": (1000, Settings.for_encoder("distilbert/distilbert-base-uncased")),
    "all labels": (None, Settings()),
}


def main() -> None:
    parser = experiment_parser(__doc__, "joint_snips")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=CONFIGURATIONS, default=list(CONFIGURATIONS))
    args = parser.parse_args()

    examples, test, log = read_training(args.data), read_test(args.data), RunLog(args.runs)
    for name in args.only:
        labelled, settings = CONFIGURATIONS[name]
        for seed in range(args.seeds):
            corpus = divide(examples, labelled=labelled, seed=seed)
            log.ensure({"configuration": name, "seed": seed}, corpus, replace(settings, seed=seed), test)

    groups = {name: [run for run in log.runs if run["configuration"] == name] for name in CONFIGURATIONS}
    header = (
        "configuration",
        "labels + development",
        "intent accuracy, by seed",
        "slot F1, by seed",
        "mean",
        "CPU minutes",
    )
    report = table(header, [_row(name, runs) for name, runs in groups.items() if runs])
    write_atomically(args.runs.with_suffix(".md"), f"# The joint model on Snips' test utterances\n\n{report}\n")


def _row(name: str, runs: list[Run]) -> list[str]:
    scores = [", ".join(f"{100 * run[measure]:.1f}" for run in runs) for measure in ("intent_accuracy", "slot_f1")]
    labels = f"{runs[0]['training_labels']:,} + {runs[0]['development_labels']:,}"
    return [
        name,
        labels,
        *scores,
        f"{100 * mean(run['slot_f1'] for run in runs):.1f}",
        f"{mean(run['cpu_seconds'] for run in runs) / 60:.1f}",
    ]


if __name__ == "__main__":
    main()
