"""The paper's method, run under each of its conditions. Features are computed once and shared by the variants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from zsnlu.evaluation.gold import gold_of
from zsnlu.evaluation.metrics import Outcome
from zsnlu.mapping import to_mapping
from zsnlu.method import PRESETS, Method
from zsnlu.ranker.link import Link, Ranker, disjoint
from zsnlu.ranker.predicates import PredicateShortlists
from zsnlu.ranker.reading import Reading
from zsnlu.ranker.shortlist import Shortlist
from zsnlu.ranker.tagged import TaggedQuestion
from zsnlu.ranker.things import ThingShortlists
from zsnlu.tagger.crf import Tagging
from zsnlu.training.cases import Case
from zsnlu.training.ranker import fit_plain_ranker
from zsnlu.training.tagger import fit_tagger, tag
from zsnlu.vectors.domain import DomainVectors

PAPER = PRESETS["paper"]
TYPE_CONDITIONS = {
    "none": PAPER.without("q-match", "q-pair"),
    "q-match": PAPER.without("q-pair"),
    "q-match + q-pair": PAPER,
}
Variant = tuple[str, bool]  # a condition of question types, and whether relative features are used
VARIANTS: dict[Variant, Method] = {
    (name, relative): replace(method, relative=relative)
    for name, method in TYPE_CONDITIONS.items()
    for relative in (False, True)
}
Rankers = tuple[Ranker, Ranker]


@dataclass(frozen=True)
class Prepared:
    case: Case
    predicates: PredicateShortlists
    thing_shortlists: list[Shortlist]
    predicate_shortlists: list[Shortlist]


def prepare(case: Case, tagging: Tagging, vectors: DomainVectors) -> Prepared:
    sentence = TaggedQuestion(case.question, case.mentions, tagging, case.index, PAPER, vectors)
    # The paper's predicate features use where the subjects stand, never what they are linked to.
    predicates = PredicateShortlists(sentence, [Link(span, "subj", None, 1.0, []) for span in sentence.tagged("subj")])
    return Prepared(case, predicates, ThingShortlists(sentence).all(), predicates.all())


def with_gold_spans(cases: Sequence[Case], vectors: DomainVectors) -> list[Prepared]:
    return [prepare(case, case.gold_tagging(), vectors) for case in cases]


def with_tagged_spans(
    training: Sequence[Case], cases: Sequence[Case], links: bool, vectors: DomainVectors
) -> list[Prepared]:
    method = replace(PAPER, links=links)
    tagger = fit_tagger(training, method, seed=0)
    return [prepare(case, tag(tagger, case, method), vectors) for case in cases]


def fit_variants(training: Sequence[Prepared], variants: dict[Variant, Method]) -> dict[Variant, Rankers]:
    cases = [item.case for item in training]
    things = {
        relative: fit_plain_ranker(
            ("subj", "obj"), cases, [item.thing_shortlists for item in training], replace(PAPER, relative=relative)
        )
        for relative in {relative for _, relative in variants}
    }
    shortlists = [item.predicate_shortlists for item in training]
    return {
        key: (things[key[1]], fit_plain_ranker(("pred",), cases, shortlists, method))
        for key, method in variants.items()
    }


def outcome(item: Prepared, rankers: Rankers) -> Outcome:
    sentence = item.predicates.sentence
    links = rankers[0].link(item.thing_shortlists, [], sentence) + rankers[1].link(
        item.predicate_shortlists, [], sentence
    )
    mapping = to_mapping(Reading(sentence, disjoint(links), item.predicates.sense))
    return Outcome(gold_of(item.case.example, sentence.index.graph), mapping.to_dict())


def run(items: Sequence[Prepared], fitted: dict[Variant, Rankers]) -> dict[Variant, list[Outcome]]:
    return {variant: [outcome(item, rankers) for item in items] for variant, rankers in fitted.items()}


def cross_validate(gold: Sequence[Prepared], folds: int, vectors: DomainVectors) -> dict[Variant, list[Outcome]]:
    outcomes: dict[Variant, list[Outcome]] = {variant: [] for variant in VARIANTS}
    for fold in range(folds):
        training = [item for number, item in enumerate(gold) if number % folds != fold]
        test = with_tagged_spans(
            [item.case for item in training], [item.case for item in gold[fold::folds]], True, vectors
        )
        for variant, found in run(test, fit_variants(training, VARIANTS)).items():
            outcomes[variant] += found
    return outcomes
