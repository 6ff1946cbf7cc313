"""Each bundled domain, scored by a model that was trained without it.

python -m eval.unseen_domains --folds 6      # with no --folds, one training for each domain: over an hour
"""

from threadpoolctl import threadpool_limits
from tqdm import trange

from eval.confidence import calibration_errors, describe, plot_reliability
from eval.output import HEADLINES, headlines, script_parser, table, write_report
from zsnlu.api import NLU
from zsnlu.evaluation.gold import gold_of
from zsnlu.evaluation.metrics import Outcome, figures
from zsnlu.evaluation.run import ask
from zsnlu.method import Method
from zsnlu.training.domains import Domain, bundled_names, bundled_source, load_domain
from zsnlu.training.fit import fit
from zsnlu.training.language import build_language


def leave_out(domains: list[Domain], folds: int) -> dict[str, list[Outcome]]:
    outcomes = {}
    for fold in trange(folds):
        model = fit([domain for number, domain in enumerate(domains) if number % folds != fold], Method())
        for domain in domains[fold::folds]:
            nlu = NLU(model, domain.index)
            outcomes[domain.name] = [ask(nlu, gold_of(example, domain.index.graph)) for example in domain.examples]
    return dict(sorted(outcomes.items()))


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--folds", type=int, default=len(bundled_names()))
    args = parser.parse_args()
    with threadpool_limits(1):
        language = build_language()
        by_domain = leave_out([load_domain(bundled_source(name), language) for name in bundled_names()], args.folds)
    everything = [outcome for found in by_domain.values() for outcome in found]
    kinds = dict.fromkeys(outcome.gold.kind for outcome in everything)
    by_kind = {kind: [outcome for outcome in everything if outcome.gold.kind == kind] for kind in kinds}
    groups = {"kind": {"all": everything} | by_kind, "domain": by_domain}
    results = {by: {name: figures(found) for name, found in group.items()} for by, group in groups.items()}
    errors = calibration_errors(everything)
    plot_reliability(args.out / "reliability.png", everything)
    blocks = [
        "# Domains left out",
        f"Written by `python -m eval.unseen_domains --folds {args.folds}`. Each of {len(by_domain)} model-written "
        "domains is scored by a model that saw neither its KB nor any of its questions.",
        *(
            table(
                [by, "questions", *HEADLINES],
                ([name, len(groups[by][name]), *headlines(f)] for name, f in found.items()),
            )
            for by, found in results.items()
        ),
        describe(errors),
        "![Reliability](reliability.png)",
    ]
    write_report(args.out, "unseen_domains", blocks, results | {"calibration": errors})


if __name__ == "__main__":
    main()
