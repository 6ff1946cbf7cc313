"""The semantic-loss paper's experiment on Snips: four methods, three sizes, paired seeds.

    python -m eval.joint_paper SNIPS --runs full.jsonl        # as in the paper; days on a CPU

`--only` also takes the proposed method with other readings of its loss. It resumes where it stopped,
uses a GPU if there is one, and writes tables and a plot beside the runs.
"""

from dataclasses import replace

from eval.joint_report import METHODS, READINGS, write_report
from eval.joint_runs import RunLog, experiment_parser
from zsnlu.joint import Settings
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.reading import read_test, read_training
from zsnlu.joint.data.schema import Schema

DEVELOPMENT = 1000


def methods(proposed: Settings) -> dict[str, Settings]:
    variants = [
        proposed,
        replace(proposed, constraint_weight=0.0, one_hot_weight=0.005),
        replace(proposed, unlabelled_per_epoch=0, constrain_labelled=True),
        replace(proposed, unlabelled_per_epoch=0, constraint_weight=0.0),
        replace(proposed, exactly_one=True),
        replace(proposed, exactly_one=True, negated_atoms=True),
    ]
    return dict(zip((*METHODS, *READINGS), variants, strict=True))


def main() -> None:
    paper = Settings.paper()
    parser = experiment_parser(__doc__, "joint_paper")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 5000, 10000])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=(*METHODS, *READINGS), default=METHODS)
    parser.add_argument("--epochs", type=int, default=paper.epochs)
    parser.add_argument("--unlabelled-per-epoch", type=int, default=paper.unlabelled_per_epoch)
    args = parser.parse_args()

    examples, test, log = read_training(args.data), read_test(args.data), RunLog(args.runs)
    schema = Schema.of(examples)  # the paper takes each intent's slots as given
    for size in args.sizes:
        for seed in range(args.seeds):
            corpus = divide(examples, labelled=size + DEVELOPMENT, development=DEVELOPMENT, schema=schema, seed=seed)
            proposed = replace(paper, epochs=args.epochs, unlabelled_per_epoch=args.unlabelled_per_epoch, seed=seed)
            for method in args.only:
                log.ensure({"method": method, "labels": size, "seed": seed}, corpus, methods(proposed)[method], test)
    write_report(log.runs, args.runs)


if __name__ == "__main__":
    main()
