"""Annotated questions, laid over tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from zsnlu.evaluation.corpus import Example, Mark
from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.mentions import Mentions
from zsnlu.ranker.shortlist import Shortlist
from zsnlu.ranker.tagged import overlaps
from zsnlu.tagger.crf import ROLES, Tagging
from zsnlu.text.question import Question, TokenRange
from zsnlu.training.augment import variations
from zsnlu.training.domains import Domain

FOLDS = 4


@dataclass(frozen=True)
class Case:
    index: Index
    question: Question
    mentions: Mentions
    gold: dict[TokenRange, tuple[str, str | None]]  # span -> role and entry id
    example: Example
    fold: int
    natural: bool = True  # as it was written, not derived
    whole: bool = True  # every role is marked, and not only the predicates

    @property
    def roles(self) -> dict[TokenRange, str]:
        """The tagger's labels: entries abstracted to their roles."""
        return {span: role for span, (role, _) in self.gold.items()}

    def gold_tagging(self) -> Tagging:
        spans = {span: role for span, (role, entry) in self.gold.items() if entry is not None}
        return Tagging.certain(spans, len(self.question.words))

    def verdicts(self, shortlist: Shortlist) -> list[bool] | None:
        """Which of a shortlist's entries are right; None for a span that only repeats what another one says."""
        ids = [self.index.identifier(shortlist.role, entry) for entry in shortlist.entries]
        here = {marked for span, marked in self.gold.items() if overlaps(span, shortlist.span)}
        if not here and any((shortlist.role, identifier) in self.gold.values() for identifier in ids[:1]):
            return None
        inside = {
            marked for span, marked in self.gold.items() if overlaps(span, shortlist.span) and marked[0] == "pred"
        }
        if shortlist.role == "pred" and len(inside) > 1:  # a span that swallows two predicates is neither
            return [False] * len(ids)
        return [(shortlist.role, identifier) in here for identifier in ids]


def without_predicate(case: Case) -> tuple[Case, int] | None:
    """The case as it would be if the KB lacked the one predicate that it asks, and that predicate."""
    asked = [entry for role, entry in case.gold.values() if role == "pred"]
    ids = [predicate.id for predicate in case.index.graph.predicates]
    if len(asked) != 1 or asked[0] not in ids or len(ids) < 2 or "obj" in case.roles.values():
        return None
    gold = {span: (role, None if role == "pred" else entry) for span, (role, entry) in case.gold.items()}
    return replace(case, gold=gold, natural=False), ids.index(asked[0])


def lay_out(example: Example, index: Index, fold: int = 0, natural: bool = True) -> Case:
    question = Question(example.text)
    mentions = index.mentions(question)
    gold: dict[TokenRange, tuple[str, str | None]] = {}
    for mark in example.marks:
        start, end = question.covering(mark.start, mark.end)
        start = max([start, *(taken for _, taken in gold)])  # two marks may share a token
        # A class word that the KB holds as a plain value (種別 "図書館") is an object.
        is_value = mark.entry is not None and index.graph.find(mark.entry) not in index.graph.classes
        role = "obj" if mark.role == "class" and is_value else mark.role
        if role in ROLES and start < end:
            gold[start, end] = role, mark.entry
    return Case(index, question, mentions, gold, example, fold, natural)


def _with_marked_predicates(domain: Domain) -> Iterator[Example]:
    """Plain lookups among the questions that have answers, where the words for each column are marked."""
    index = domain.index
    for gold in domain.questions:
        numbers = [index.predicates_labelled.get(header, []) for header in gold.entries.get("pred", ())]
        plain = gold.kind in ("lookup", "multi") and not gold.uses and not gold.after
        if plain and 0 < len(numbers) == len(gold.marks) and all(len(own) == 1 for own in numbers):
            ids = (index.identifier("pred", number) for (number,) in numbers)
            marks = (Mark(start, end, "pred", entry) for (start, end), entry in zip(gold.marks, ids, strict=True))
            yield Example(gold.text, gold.kind, tuple(marks), None)


def make_cases(domains: Sequence[Domain], random: Random, augment: bool) -> list[Case]:
    """Folds hold whole domains when there are enough, so that each stage is judged on KBs it has not seen."""
    sizes, cases = [0] * FOLDS, []
    for domain in sorted(domains, key=lambda domain: (-len(domain.examples), domain.name)):
        fold = sizes.index(min(sizes))
        partly = list(_with_marked_predicates(domain))
        sizes[fold] += len(domain.examples) + len(partly)
        derived = variations(domain, domains, random) if augment and domain.examples else ()
        for natural, examples in ((True, domain.examples), (False, derived), (True, partly)):
            for example in examples:
                place = fold if len(domains) >= FOLDS else random.randrange(FOLDS)
                cases.append(replace(lay_out(example, domain.index, place, natural), whole=examples is not partly))
    return cases
