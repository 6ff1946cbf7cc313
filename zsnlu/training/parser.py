"""Fit the parser's weights to the marginal likelihood of the right answers, searching anew in each round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from zlib import crc32

from zsnlu.parser.weights import IN_A_GRAPH
from zsnlu.training.courses import MANY_KBS, Course
from zsnlu.training.descent import best_factor, optimise
from zsnlu.training.lessons import Choices, choices
from zsnlu.training.workers import on_all_cores

Weights = Mapping[str, float]
# Enough for the first search to find right programs: words should be read, and by headers that they are like.
FIRST_GUESS = {
    "unread asked noun": -2.0, "unread asked numeral": -2.0, "unread asked cue negation": -2.0,
    "read: constant": -3.0, "read: wording>0.0": 2.0, "read: link>0.0": 2.0, "read: word": 1.0,
    "table: constant": -3.0, "table: name>0.0": 3.0, "fit: best link>0.0": 1.0, "fit: centre>0.0": 1.0,
    "asked also tested True  True": -2.0, "condition 0": -0.5, "condition 1": -1.0, "condition 2": -1.0,
    "condition 3": -1.0, "name linked>0.0": 1.0, "value linked>0.0": 1.0, "several": -2.0, "faq: constant": -3.0,
}  # fmt: skip
_LEAST_KBS = 6  # a feature seen on fewer is a domain's word
_HELD_OUT = 8  # one course in so many calibrates the confidences


def search(courses: Sequence[Course], weights: Weights) -> list[Choices]:
    return on_all_cores(lambda course: choices(course, weights), courses, "searching programs", len(courses) > MANY_KBS)


def general_features(found: Sequence[Choices]) -> list[str]:
    kbs = Counter(name for name, _ in {(name, each.course) for each in found for name in each.features})
    return sorted(name for name, count in kbs.items() if count >= _LEAST_KBS)


def fitted(found: Sequence[Choices], unreached: float = 0.1) -> dict[str, float]:
    """The shared weights first, so that tables learn from graphs too; then what graphs add to them."""
    names = general_features(found)
    shared = [name for name in names if not name.endswith(IN_A_GRAPH)]
    graphs = [each for each in found if each.features[-1].endswith(IN_A_GRAPH)]
    return optimise(graphs, names, optimise(found, shared, unreached=unreached), unreached, fixed=set(shared))


def calibrated(found: Sequence[Choices]) -> dict[str, float]:
    """Weights are too sure of themselves on new KBs, by a factor that some held-out ones show."""
    held = [each for each in found if crc32(each.course.encode()) % _HELD_OUT == 0]
    others = [each for each in found if crc32(each.course.encode()) % _HELD_OUT]
    factor = best_factor([each for each in held if each.natural], fitted(others))
    return {name: round(factor * weight, 3) for name, weight in fitted(found).items()}


def fit_parser(courses: Sequence[Course]) -> dict[str, float]:
    """From nothing. The early rounds only have to find the programs, so a part of the courses will do."""
    weights: Weights = FIRST_GUESS
    for every in (8, 4, 2):
        weights = fitted(search(courses[::every], weights), unreached=0.0)
    return calibrated(search(courses, weights))


def adapt_parser(courses: Sequence[Course], bundled: Weights) -> dict[str, float]:
    """A small corpus only nudges the bundled weights."""
    found = search(courses, bundled)
    names = sorted({*bundled, *(name for each in found for name in each.features)})
    return optimise(found, names, bundled, rate=0.05) if found else dict(bundled)
