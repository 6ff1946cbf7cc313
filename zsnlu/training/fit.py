"""Train the cascade. Each stage learns from what the stage before it says of questions that it has not seen."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from tqdm import tqdm

from zsnlu.errors import ZsnluError
from zsnlu.method import Method
from zsnlu.model import Model
from zsnlu.ranker.link import Ranker
from zsnlu.ranker.predicates import PredicateSlates
from zsnlu.ranker.scene import Scene
from zsnlu.ranker.things import ThingSlates
from zsnlu.tagger.crf import Tagging
from zsnlu.training.cases import FOLDS, Case, make_cases
from zsnlu.training.domains import Domain
from zsnlu.training.ranker import fit_ranker, judge
from zsnlu.training.tagger import fit_tagger, tag
from zsnlu.vectors.domain import DomainVectors

T = TypeVar("T")
LEAST_MARKS = 2


def progress(items: Iterable[T], what: str) -> Iterable[T]:
    return tqdm(items, desc=what, disable=None, leave=False)


def unseen_taggings(cases: Sequence[Case], method: Method, seed: int) -> list[Tagging]:
    taggers = [
        fit_tagger([case for case in cases if case.fold != fold] or cases, method, seed)
        for fold in progress(range(FOLDS), "fitting taggers")
    ]
    return [tag(taggers[case.fold], case, method) for case in cases]


def fit_rankers(cases: Sequence[Case], scenes: Sequence[Scene], method: Method) -> tuple[Ranker, Ranker]:
    thing_slates = [ThingSlates(scene).all() for scene in progress(scenes, "ranking names")]
    judged = [item for case, slates in zip(cases, thing_slates, strict=True) for item in judge(case, slates)]
    things, unseen = fit_ranker(("subj", "obj"), judged, method)
    judged = []
    for case, scene, slates in zip(progress(cases, "ranking predicates"), scenes, thing_slates, strict=True):
        links = unseen[case.fold].link(slates, scene.tagged("subj", "obj"), scene)
        judged += judge(case, PredicateSlates(scene, links).all())
    return things, fit_ranker(("pred",), judged, method)[0]


def fit(domains: Sequence[Domain], method: Method, seed: int = 0, vectors: DomainVectors | None = None) -> Model:
    language = domains[0].index.language
    vectors = vectors or DomainVectors(language.encoder.table)
    cases = make_cases(domains, Random(seed))
    for role in ("subj", "pred"):
        if sum(marked == role and bool(entry) for case in cases for marked, entry in case.gold.values()) < LEAST_MARKS:
            raise ZsnluError(f"too few questions mark a {role}. Annotate more, or add `--src all` to your own.")
    scenes = [
        Scene(case.question, case.mentions, tagging, case.index, method, vectors)
        for case, tagging in zip(cases, unseen_taggings(cases, method, seed), strict=True)
    ]
    rankers = fit_rankers(cases, scenes, method)
    return Model(language, method, fit_tagger(cases, method, seed), *rankers, tuple(d.name for d in domains))
