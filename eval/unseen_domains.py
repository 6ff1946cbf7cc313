"""The mapping of each marked domain, by a tagger and rankers that were trained without it.

python -m eval.unseen_domains
"""

from threadpoolctl import threadpool_limits

from eval.confidence import calibration_errors, describe
from eval.output import MAPPING, headlines, script_parser, table, write_report
from zsnlu.api import NLU
from zsnlu.evaluation.gold import gold_of
from zsnlu.evaluation.metrics import Outcome, figures
from zsnlu.method import Method
from zsnlu.model import Model
from zsnlu.training.cascade import fit_cascade
from zsnlu.training.cases import FOLDS
from zsnlu.training.domains import Domain, bundled_names, bundled_source
from zsnlu.training.fit import load_domains
from zsnlu.training.language import build_language


def mapped(model: Model, domain: Domain) -> list[Outcome]:
    """Answers are not scored: the bundled parser has seen these domains."""
    nlu, graph = NLU(model, domain.index), domain.index.graph
    return [Outcome(gold_of(example, graph), nlu.map(example.text).to_dict()) for example in domain.examples]


def leave_out(domains: list[Domain], method: Method) -> dict[str, list[Outcome]]:
    unseen = fit_cascade(domains, method).unseen
    return {domain.name: mapped(unseen[domain.name], domain) for domain in domains}


def main() -> None:
    args = script_parser(__doc__).parse_args()
    with threadpool_limits(1):
        by_domain = leave_out(load_domains(list(map(bundled_source, bundled_names())), build_language()), Method())
    everything = [outcome for found in by_domain.values() for outcome in found]
    kinds = dict.fromkeys(outcome.gold.kind for outcome in everything)
    by_kind = {kind: [outcome for outcome in everything if outcome.gold.kind == kind] for kind in kinds}
    groups = {"kind": {"all": everything} | by_kind, "domain": by_domain}
    results = {by: {name: figures(found) for name, found in group.items()} for by, group in groups.items()}
    errors = calibration_errors(everything)
    blocks = [
        "# Domains left out",
        f"F over entries, written by `python -m eval.unseen_domains`. The {len(by_domain)} model-written domains fall "
        f"into {FOLDS} folds, and each is mapped by a tagger and rankers that were fitted on the other folds.",
        *(
            table(
                [by, "questions", *MAPPING], ([n, len(groups[by][n]), *headlines(f, MAPPING)] for n, f in found.items())
            )
            for by, found in results.items()
        ),
        describe(errors),
    ]
    write_report(args.out, "unseen_domains", blocks, results | {"calibration": errors})


if __name__ == "__main__":
    main()
