"""Train the CRF and the rankers. Each stage learns from what the stage before it says of questions it has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from zsnlu.errors import ZsnluError
from zsnlu.method import Method
from zsnlu.model import Model, bundled_parser
from zsnlu.ranker.link import Ranker
from zsnlu.ranker.predicates import PredicateShortlists
from zsnlu.ranker.tagged import TaggedQuestion
from zsnlu.ranker.things import ThingShortlists
from zsnlu.tagger.crf import Tagger
from zsnlu.training.cases import FOLDS, Case, make_cases, without_predicate
from zsnlu.training.domains import Domain
from zsnlu.training.ranker import fit_ranker
from zsnlu.training.tagger import fit_tagger, tag
from zsnlu.training.workers import on_all_cores
from zsnlu.vectors.domain import DomainVectors

T = TypeVar("T")
LEAST_MARKS = 2
_HIDE_EVERY = 3
Rankers = tuple[Ranker, Ranker]  # for things and for predicates


class Cascade(NamedTuple):
    model: Model  # with the bundled parser
    unseen: dict[str, Model]  # by domain: one that was fitted without it, if there are enough domains


def progress(items: Iterable[T], what: str) -> Iterable[T]:
    return tqdm(items, desc=what, disable=None, leave=False)


def fit_taggers(cases: Sequence[Case], method: Method, seed: int, folds: Sequence[int]) -> list[Tagger]:
    """One without each of these folds."""
    marked = [case for case in cases if case.whole]

    def without(fold: int) -> bytes:
        return fit_tagger([case for case in marked if case.fold != fold] or marked, method, seed).data

    return list(map(Tagger, on_all_cores(without, folds, "fitting taggers", len(marked) > 2000)))


def fit_rankers(
    cases: Sequence[Case], sentences: Sequence[TaggedQuestion], method: Method
) -> tuple[Rankers, list[Rankers]]:
    """The rankers, and for each fold those that did not see it."""
    thing_shortlists = [ThingShortlists(sentence).all() for sentence in progress(sentences, "ranking names")]
    marked, shortlists = zip(
        *(pair for pair in zip(cases, thing_shortlists, strict=True) if pair[0].whole), strict=True
    )
    things, unseen_things = fit_ranker(("subj", "obj"), marked, shortlists, method)
    named = [
        unseen_things[case.fold].link(own, sentence.tagged("subj", "obj"), sentence)
        for case, sentence, own in zip(cases, sentences, thing_shortlists, strict=True)
    ]
    asked = [
        PredicateShortlists(sentence, links).all()
        for sentence, links in zip(progress(sentences, "ranking predicates"), named, strict=True)
    ]
    lacking = [
        (found[0], PredicateShortlists(sentence, links, found[1]).all())
        for case, sentence, links in list(zip(cases, sentences, named, strict=True))[::_HIDE_EVERY]
        if method.declines and (found := without_predicate(case))
    ]
    all_cases, all_shortlists = zip(*zip(cases, asked, strict=True), *lacking, strict=True)
    predicates, unseen_predicates = fit_ranker(("pred",), all_cases, all_shortlists, method)
    return (things, predicates), list(zip(unseen_things, unseen_predicates, strict=True))


def fit_cascade(
    domains: Sequence[Domain], method: Method, seed: int = 0, vectors: DomainVectors | None = None
) -> Cascade:
    language = domains[0].index.language
    vectors = vectors or DomainVectors(language.encoder.table)
    cases = make_cases(domains, Random(seed), augment=method.declines)
    for role in ("subj", "pred"):
        marks = (mark for case in cases if case.whole for mark in case.gold.values())
        if sum(marked == role and bool(entry) for marked, entry in marks) < LEAST_MARKS:
            raise ZsnluError(f"too few questions mark a {role}. Annotate more, or add `--src all` to your own.")
    # With only the CRF's best spans to rank, the ranker has nothing to learn from its slips, as in the paper.
    tagger, *unseen_taggers = fit_taggers(cases, method, seed, [FOLDS, *range(FOLDS * method.alternatives)])
    taggings = [tag(unseen_taggers[c.fold], c, method) if unseen_taggers else c.gold_tagging() for c in cases]
    sentences = [
        TaggedQuestion(case.question, case.mentions, tagging, case.index, method, vectors)
        for case, tagging in zip(cases, taggings, strict=True)
    ]
    rankers, unseen_rankers = fit_rankers(cases, sentences, method)
    model = Model(language, method, tagger, *rankers, bundled_parser(), tuple(domain.name for domain in domains))
    unseen = [
        replace(model, tagger=own, things=things, predicates=predicates)
        for own, (things, predicates) in zip(unseen_taggers or [tagger] * FOLDS, unseen_rankers, strict=True)
    ]
    folds = {id(case.index): case.fold for case in cases}
    return Cascade(model, {domain.name: unseen[folds.get(id(domain.index), 0)] for domain in domains})
