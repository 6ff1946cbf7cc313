"""Questions with their answers, and the programs that the parser finds for them, as sparse matrices."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

import numpy as np
from scipy.sparse import csr_array, hstack

from zsnlu.answer.entries import answers_of, total_of
from zsnlu.evaluation.gold import Gold
from zsnlu.evaluation.metrics import is_right
from zsnlu.kb.schema.columns import Column
from zsnlu.parser.drafts import Effort
from zsnlu.parser.parse import Candidate, Parse, Parser
from zsnlu.parser.weights import GRAPH_SHARE, IN_A_GRAPH, Part
from zsnlu.query.operators import Lacking, OpenAt, Referred, Referring, Unknown
from zsnlu.query.operators.absent import is_absent
from zsnlu.query.program import Program, Rows, walk
from zsnlu.store.local import Store
from zsnlu.training.courses import Course, Lesson
from zsnlu.training.thinning import NO_COLUMN, NO_THING

_EFFORTS = Effort(20, 10.0, 10**6), Effort(90, 22.0, 10**6)  # the second is for when the first finds nothing right
_MOST_WRONG, _MOST_RIGHT, _STRAY_CONTEXT = 28, 8, 0.12
_ABSENT = ("oos", NO_THING, NO_COLUMN)
_USUAL_TIME = "2027-01-15T14:00+09:00"


@dataclass(frozen=True)
class Choices:
    """Each lesson's candidates, declining last, as sums of parts."""

    course: str
    natural: bool
    features: list[str]
    parts: csr_array  # part x feature
    candidates: csr_array  # candidate x part
    right: np.ndarray
    sizes: np.ndarray  # how many candidates each lesson has
    weights: np.ndarray
    found: np.ndarray  # whether a lesson's answer was among them


def _agreement(store: Store, candidate: Candidate, gold: Gold) -> float:
    """How many of the columns that the gold names the program uses, less a little for each detour."""
    parts = list(walk(candidate.program))
    named = {*gold.entries.get("pred", ()), *gold.uses}
    # Yes or no is right by chance half of the time, whatever is tested.
    detours = Rows if gold.answers and gold.answers[0] in ("true", "false") else Referred | Referring
    stray = {
        c.label for part in parts if isinstance(part, detours) for c in part.columns if c.predicate is not None
    } - named
    parts += [twin for part in parts if isinstance(part, Column) for twin in part.parts]
    parts += [column for part in parts if isinstance(part, OpenAt) for column in part.table.columns]
    numbers = (part.predicate for part in parts if isinstance(part, Column) and part.predicate is not None)
    names = {name for p in map(store.graph.predicates.__getitem__, numbers) for name in (p.id, p.label)}
    return len(names & named) + 1 / (2 + len(stray) * bool(gold.uses or gold.kind in ("lookup", "multi")))


def verdicts(parse: Parse, gold: Gold) -> list[bool | None]:
    """For each candidate, whether it is what the question means. None for one that is right only by luck."""
    store, wanted = parse.space.store, gold.answers or []
    if not wanted:
        asks_back = (True,) if gold.kind == "nosubj" else (False,) if gold.kind in _ABSENT else (True, False)
        mistaken = {NO_THING: Lacking, NO_COLUMN: Unknown}.get(gold.kind, ())
        return [
            bool(c.result.reason)
            and not any(isinstance(part, mistaken) for part in walk(c.program))
            and (c.result.reason.startswith("which") in asks_back or None)
            for c in parse.candidates
        ]
    known: dict[object, bool] = {}
    for result in {candidate.result for candidate in parse.candidates}:
        plausible = not result.reason and total_of(result) <= 30 * len(wanted)
        known[result] = plausible and is_right([entry.to_dict() for entry in answers_of(store, result)], gold)
    agreements = [_agreement(store, c, gold) if known[c.result] else -1 for c in parse.candidates]
    best, yes_or_no = max(agreements), wanted[0] in ("true", "false")
    if yes_or_no and best < 1 and gold.uses:
        return [False] * len(agreements)
    least = int(best) if yes_or_no else 0
    return [agreement >= least and (agreement == best or None) for agreement in agreements]


def parses(course: Course, weights: Mapping[str, float]) -> Iterator[tuple[Lesson, Parse, list[bool | None]]]:
    """A follow-up goes on from the program that answered the turn before. Some other questions get a stray one."""
    parser, random = Parser(Store(course.index), weights), Random(course.name)
    settled: dict[tuple[str, ...], Program] = {}  # by the turns that led to it
    for lesson in course.lessons:
        gold, last = lesson.gold, None
        now = datetime.fromisoformat(gold.now or _USUAL_TIME)
        for turn, reading in enumerate(lesson.earlier, 1):
            last = settled.get(tuple(gold.after[:turn])) or parser.parse(reading, now, last).candidates[0].program
        if (
            not last
            and random.random() < _STRAY_CONTEXT
            and gold.kind in ("lookup", "multi", "yesno", "chain", *_ABSENT)
        ):
            named = gold.answers or gold.kind != "oos" or "pred" in gold.entries
            last = next(reversed(settled.values()), None) if named else None
        for effort in _EFFORTS:
            parse = parser.parse(lesson.reading, now, last, effort)
            if True in (right := verdicts(parse, gold)):
                break
        if True in right and (gold.answers or gold.kind not in _ABSENT):
            settled[*gold.after, gold.text] = parse.candidates[right.index(True)].program
        yield lesson, parse, right


class _Rows:
    def __init__(self) -> None:
        self.columns, self.values, self.ends = array("i"), array("f"), array("i", [0])

    def add(self, columns: list[int], values: Sequence[float]) -> int:
        self.columns.extend(columns)
        self.values.extend(values)
        self.ends.append(len(self.columns))
        return len(self.ends) - 2

    def matrix(self, width: int) -> csr_array:
        return csr_array(
            (np.array(self.values), np.array(self.columns), np.array(self.ends)), (len(self.ends) - 1, width)
        )


def choices(course: Course, weights: Mapping[str, float]) -> Choices:
    features: dict[str, int] = {}
    parts, candidates, right, sizes, lesson_weights, found = _Rows(), _Rows(), [], [], [], []
    for lesson, parse, judged in parses(course, weights):
        reached = True in judged or not lesson.gold.answers
        if not reached:  # then the right thing is to decline
            judged = [is_absent(candidate.program) for candidate in parse.candidates]
        kept = [n for n, verdict in enumerate(judged) if verdict is False][:_MOST_WRONG]
        kept += (good := [n for n, verdict in enumerate(judged) if verdict][:_MOST_RIGHT])
        numbers: dict[Part, int] = {}
        for own in [*(parse.space.parts_of(parse.candidates[n].draft) for n in kept), parse.declining]:
            for part in (part for part in own if part not in numbers):
                values = part.features()
                numbers[part] = parts.add(
                    [features.setdefault(name, len(features)) for name in values], list(values.values())
                )
            candidates.add([numbers[part] for part in own], [1.0] * len(own))
        declined = not reached or not good or (not lesson.gold.answers and lesson.gold.kind != "nosubj")
        right += [*(n in good for n in kept), declined]
        sizes.append(len(kept) + 1)
        lesson_weights.append(course.weight * (reached or course.natural))
        found.append(reached)
    names, of_parts = list(features), parts.matrix(len(features))
    if not course.index.graph.sheets:
        names += [name + IN_A_GRAPH for name in features]
        of_parts = hstack([of_parts, of_parts * GRAPH_SHARE], "csr")
    return Choices(
        course.name,
        course.natural,
        names,
        of_parts,
        candidates.matrix(len(parts.ends) - 1),
        np.array(right, bool),
        np.array(sizes, int),
        np.array(lesson_weights),
        np.array(found, bool),
    )
