"""What the parser learns from: each KB's questions as the cascade reads them, and the same with parts of it gone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from zsnlu.evaluation.gold import Gold, gold_of
from zsnlu.kb.arrays import Compiled
from zsnlu.kb.index.catalogue import Index, compile_index
from zsnlu.kb.read import read_files
from zsnlu.model import Model
from zsnlu.pipeline import understand
from zsnlu.ranker.reading import Reading
from zsnlu.training.domains import Domain, Source
from zsnlu.training.drills import drills
from zsnlu.training.thinning import thinned
from zsnlu.training.traps import Foreign
from zsnlu.training.workers import on_all_cores
from zsnlu.vectors.domain import DomainVectors

MANY_KBS = 8  # from here, more processes pay
_DRILLS = 64
_DRILL_WEIGHT, _THINNED_WEIGHT = 0.2, 0.15  # questions as written count for 1


class Lesson(NamedTuple):
    gold: Gold
    reading: Reading
    earlier: tuple[Reading, ...]  # of the turns before it


@dataclass(frozen=True)
class Course:
    name: str
    index: Index
    lessons: Sequence[Lesson]
    weight: float = 1.0
    natural: bool = True  # else a question that no program answers is the template's fault


def course_of(
    name: str, index: Index, questions: Sequence[Gold], reader: Model, vectors: DomainVectors, weight: float = 1.0
) -> Course:
    texts = dict.fromkeys(text for gold in questions for text in (*gold.after, gold.text))
    read = {text: understand(text, reader, index, vectors) for text in texts}
    lessons = [Lesson(gold, read[gold.text], tuple(read[text] for text in gold.after)) for gold in questions]
    return Course(name, index, lessons, weight)


def answered(domain: Domain) -> list[Gold]:
    marked = [gold_of(example, domain.index.graph) for example in domain.examples if example.answers is not None]
    return [*marked, *(gold for gold in domain.questions if gold.answers is not None)]


def drilled(domain: Domain, foreign: Foreign, reader: Model, vectors: DomainVectors, seed: int) -> Course:
    questions = list(drills(domain, foreign, _DRILLS, Random(f"{seed} {domain.name}")))
    return replace(course_of(domain.name, domain.index, questions, reader, vectors, _DRILL_WEIGHT), natural=False)


def thinned_kbs(
    source: Source, domain: Domain, seed: int, name_column: str | None
) -> list[tuple[Compiled, list[Gold]]]:
    quads = list(read_files(source.kb_files, name_column)) if domain.questions else []
    found = thinned(quads, domain.index.graph, domain.questions, Random(seed)) if quads else ()
    return [(compile_index(left, domain.index.language), lacking) for left, lacking in found]


def make_courses(
    taught: Sequence[tuple[Source, Domain]],
    readers: Mapping[str, Model],
    vectors: DomainVectors,
    seed: int,
    name_column: str | None,
) -> list[Course]:
    thin = on_all_cores(
        lambda pair: thinned_kbs(pair[0], pair[1], seed, name_column), taught, "thinning", len(taught) > MANY_KBS
    )
    courses, foreign = [], Foreign.of([domain.index for _, domain in taught])
    for (source, domain), kbs in zip(taught, thin, strict=True):
        name, reader = domain.name, readers[domain.name]
        courses.append(course_of(name, domain.index, answered(domain), reader, vectors))
        courses += [drilled(domain, foreign, reader, vectors, seed)] if source.bundled else []
        for compiled, lacking in kbs:
            courses.append(course_of(name, Index(compiled, reader.language), lacking, reader, vectors, _THINNED_WEIGHT))
    return [course for course in courses if course.lessons]
