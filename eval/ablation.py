"""What each part of the default method is worth, on domains that were left out.

python -m eval.ablation
"""

from dataclasses import replace
from functools import cache
from random import Random

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from eval.output import headlines, script_parser, table, write_report
from zsnlu.evaluation.gold import gold_of
from zsnlu.evaluation.metrics import Outcome, figures
from zsnlu.mapping import to_mapping
from zsnlu.method import FURTHER_GROUPS, Method
from zsnlu.ranker.tagged import TaggedQuestion
from zsnlu.tagger.crf import Tagging
from zsnlu.training.cases import FOLDS, Case, make_cases
from zsnlu.training.domains import ALL, find_sources, load_domain
from zsnlu.training.fit import fit_rankers, unseen_taggings
from zsnlu.training.language import build_language
from zsnlu.vectors.domain import DomainVectors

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
def tagged(tuned: bool, lookups: bool) -> tuple[list[Case], list[Tagging]]:
    language = build_language(tuned)
    cases = make_cases([load_domain(source, language) for source in find_sources(ALL)], Random(0), augment=True)
    return cases, unseen_taggings(cases, replace(FULL, tuned=tuned, lookups=lookups), seed=0)


def measure(method: Method) -> dict[str, float]:
    cases, taggings = tagged(method.tuned, method.lookups)
    vectors = DomainVectors(cases[0].index.language.encoder.table)
    sentences = [
        TaggedQuestion(c.question, c.mentions, t, c.index, method, vectors)
        for c, t in zip(cases, taggings, strict=True)
    ]
    readings = zip(cases, fit_rankers(cases, sentences, method)[2], strict=True)
    return figures(
        [Outcome(gold_of(c.example, c.index.graph), to_mapping(r).to_dict()) for c, r in readings if c.natural]
    )


def main() -> None:
    args, roles = script_parser(__doc__).parse_args(), ("subj", "pred", "hard", "obj")
    with threadpool_limits(1):
        results = {name: measure(method) for name, method in tqdm(ABLATIONS.items())}
    method = (
        f"F over entries, written by `python -m eval.ablation`. The training domains fall into {FOLDS} folds, and each "
        "question is read by a tagger and rankers that were fitted on the other folds."
    )
    rows = ([name, *headlines(found, roles)] for name, found in results.items())
    write_report(args.out, "ablation", ["# Ablation", method, table(["method", *roles], rows)], results)


if __name__ == "__main__":
    main()
