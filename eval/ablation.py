"""What each part of the default method is worth, on domains that were left out.

python -m eval.ablation
"""

from dataclasses import replace
from functools import cache

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from eval.output import MAPPING, headlines, script_parser, table, write_report
from eval.unseen_domains import leave_out
from zsnlu.evaluation.metrics import figures
from zsnlu.method import FURTHER_GROUPS, Method
from zsnlu.training.cases import FOLDS
from zsnlu.training.domains import Domain, bundled_names, bundled_source, held_out_names
from zsnlu.training.fit import load_domains
from zsnlu.training.language import build_language

FULL = Method()
ABLATIONS = {
    "the default method": FULL,
    "without tuning on the lexicon": replace(FULL, tuned=False),
    "without the CRF's lookups": replace(FULL, lookups=False),
    "without alternative spans": replace(FULL, alternatives=False),
    "never mapping to nothing": replace(FULL, declines=False),
    "without question types": FULL.without("q-match", "q-pair"),
    **{f"without the features `{group}`": FULL.without(group) for group in FURTHER_GROUPS},
    "without all those further features": FULL.without(*FURTHER_GROUPS),
}


@cache
def domains(tuned: bool) -> list[Domain]:
    marked = [bundled_source(name) for name in bundled_names() if name not in held_out_names()]
    return load_domains(marked, build_language(tuned))


def measure(method: Method) -> dict[str, float]:
    return figures([outcome for found in leave_out(domains(method.tuned), method).values() for outcome in found])


def main() -> None:
    args = script_parser(__doc__).parse_args()
    with threadpool_limits(1):
        results = {name: measure(method) for name, method in tqdm(ABLATIONS.items())}
    method = (
        f"F over entries, written by `python -m eval.ablation`. The training domains fall into {FOLDS} folds, and each "
        "question is read by a tagger and rankers that were fitted on the other folds."
    )
    rows = ([name, *headlines(found, MAPPING)] for name, found in results.items())
    write_report(args.out, "ablation", ["# Ablation", method, table(["method", *MAPPING], rows)], results)


if __name__ == "__main__":
    main()
