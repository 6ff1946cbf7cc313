"""Train the cascade. Each stage learns from what the stage before it says of questions that it has not seen."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from zsnlu.errors import ZsnluError
from zsnlu.kb.compile import read_kb
from zsnlu.method import Method
from zsnlu.model import Model
from zsnlu.ranker.link import Ranker
from zsnlu.ranker.predicates import PredicateShortlists
from zsnlu.ranker.reading import Reading
from zsnlu.ranker.roles import together
from zsnlu.ranker.tagged import TaggedQuestion
from zsnlu.ranker.things import ThingShortlists
from zsnlu.tagger.crf import Tagging
from zsnlu.training.answers import fit_confidence
from zsnlu.training.cases import FOLDS, Case, make_cases, without_predicate
from zsnlu.training.domains import Domain, Source, load_domain, read_examples
from zsnlu.training.language import build_language
from zsnlu.training.ranker import fit_ranker
from zsnlu.training.tagger import fit_tagger, tag
from zsnlu.vectors.domain import DomainVectors
from zsnlu.vectors.word2vec import read_word2vec

T = TypeVar("T")
LEAST_MARKS = 2
_HIDE_EVERY = 3


def progress(items: Iterable[T], what: str) -> Iterable[T]:
    return tqdm(items, desc=what, disable=None, leave=False)


def unseen_taggings(cases: Sequence[Case], method: Method, seed: int) -> list[Tagging]:
    taggers = [
        fit_tagger([case for case in cases if case.fold != fold] or cases, method, seed)
        for fold in progress(range(FOLDS), "fitting taggers")
    ]
    return [tag(taggers[case.fold], case, method) for case in cases]


def fit_rankers(
    cases: Sequence[Case], sentences: Sequence[TaggedQuestion], method: Method
) -> tuple[Ranker, Ranker, list[Reading]]:
    """The rankers for things and for predicates, and each question as read by rankers that did not see it."""
    thing_shortlists = [ThingShortlists(sentence).all() for sentence in progress(sentences, "ranking names")]
    things, unseen = fit_ranker(("subj", "obj"), cases, thing_shortlists, method)
    named = [
        unseen[case.fold].link(shortlists, sentence.tagged("subj", "obj"), sentence)
        for case, sentence, shortlists in zip(cases, sentences, thing_shortlists, strict=True)
    ]
    makers = [PredicateShortlists(sentence, links) for sentence, links in zip(sentences, named, strict=True)]
    predicate_shortlists = [maker.all() for maker in progress(makers, "ranking predicates")]
    lacking = [
        (found[0], PredicateShortlists(sentence, links, found[1]).all())
        for case, sentence, links in list(zip(cases, sentences, named, strict=True))[::_HIDE_EVERY]
        if method.declines and (found := without_predicate(case))
    ]
    all_cases, all_shortlists = zip(*zip(cases, predicate_shortlists, strict=True), *lacking, strict=True)
    predicates, unseen = fit_ranker(("pred",), all_cases, all_shortlists, method)
    readings = []
    for case, links, maker, shortlists in zip(cases, named, makers, predicate_shortlists, strict=True):
        asked = unseen[case.fold].link(shortlists, maker.tagged, maker.sentence)
        readings.append(Reading(maker.sentence, together(links, asked, maker.sentence), maker.sense))
    return things, predicates, readings


def fit(domains: Sequence[Domain], method: Method, seed: int = 0, vectors: DomainVectors | None = None) -> Model:
    language = domains[0].index.language
    vectors = vectors or DomainVectors(language.encoder.table)
    cases = make_cases(domains, Random(seed), augment=method.declines)
    for role in ("subj", "pred"):
        if sum(marked == role and bool(entry) for case in cases for marked, entry in case.gold.values()) < LEAST_MARKS:
            raise ZsnluError(f"too few questions mark a {role}. Annotate more, or add `--src all` to your own.")
    # With only the CRF's best spans to rank, the ranker has nothing to learn from its slips, as in the paper.
    taggings = unseen_taggings(cases, method, seed) if method.alternatives else [case.gold_tagging() for case in cases]
    sentences = [
        TaggedQuestion(case.question, case.mentions, tagging, case.index, method, vectors)
        for case, tagging in zip(cases, taggings, strict=True)
    ]
    things, predicates, readings = fit_rankers(cases, sentences, method)
    tagger, sources = fit_tagger(cases, method, seed), tuple(domain.name for domain in domains)
    return Model(language, method, tagger, things, predicates, fit_confidence(cases, readings), sources)


def train(
    sources: Sequence[Source],
    method: Method,
    seed: int = 0,
    word_vectors: Path | None = None,
    domain_vectors: str | None = None,
    name_column: str | None = None,
) -> Model:
    for source in sources:  # report bad lines before any long work
        read_examples(source, read_kb(source.kb_files, name_column))
    with threadpool_limits(1):  # sums then come in one order, whatever the number of cores
        language = build_language(method.tuned, read_word2vec(word_vectors) if word_vectors else None, seed)
        vectors = DomainVectors.load(language.encoder.table, domain_vectors)
        domains = [load_domain(source, language, name_column) for source in progress(sources, "reading domains")]
        return fit(domains, method, seed, vectors)
