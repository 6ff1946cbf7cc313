"""Settle which things a question is about."""

import re
from itertools import pairwise

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.query import Declined
from zsnlu.ranker.link import Choice, Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.ranker.things import COMPLETE, EQUAL, PLACING
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold, normalize
from zsnlu.text.units import KANJI

Subjects = dict[int, list[Link]]  # a thing, and the spans that name it
_AS_GOOD = 0.4  # a rival with this share of the best one's probability is as good
_SURE_OF_A_VARIANT = 0.75  # from here on, other katakana are taken for a variant spelling
_KANJI, _KANJI_OR_KATAKANA = re.compile(KANJI), re.compile(f"{KANJI}|[ァ-ヴ]")


def _as_good(clauses: Clauses, choice: Choice, best: Choice) -> bool:
    """That only one of two like things has the fact asked for does not show that it was meant."""
    own, other = (clauses.index.expected_predicates(found.entry) for found in (choice, best))
    named_alike = (choice.shortlist.features[choice.row, PLACING] == best.shortlist.features[best.row, PLACING]).all()
    alike = named_alike and 2 * len(own & other) > len(own | other)
    return alike or choice.probability >= _AS_GOOD * best.probability


def _rivals(clauses: Clauses, link: Link) -> list[int]:
    """The entities that a span names equally well, narrowed by the values that the question gives."""
    choices = [c for c in link.choices if c.shortlist.role == "subj" and c.shortlist.features[c.row, COMPLETE]]
    choices = [choice for choice in choices if choice.shortlist.features[choice.row, EQUAL]] or choices
    rivals = [choice.entry for choice in choices if choice is choices[0] or _as_good(clauses, choice, choices[0])]
    if link.entry is not None and link.entry not in rivals:
        return [link.entry]
    given = {other.entry for other in clauses.links("obj")}
    return [rival for rival in rivals if not given.isdisjoint(clauses.graph.values_of(rival))] or rivals


def unresolved(clauses: Clauses, link: Link) -> Declined:
    rivals = _rivals(clauses, link)
    if len(rivals) > 1:
        return Declined("which_entity", tuple(sorted(rivals)), words=clauses.said(link))
    return Declined("no_entity", words=clauses.said(link))


def _whole_name(clauses: Clauses, link: Link) -> str:
    runs = [link.span, *clauses.noun_runs(range(len(clauses.question.words)))]
    edges = [edge for run in runs if overlaps(run, link.span) for edge in run]
    return clauses.question.text[slice(*clauses.question.offsets(min(edges), max(edges)))]


def _replaces_part(clauses: Clauses, link: Link, thing: int) -> bool:
    """Whether the span and each name of the thing both have letters that the other lacks: 北部 and 南部."""
    choice = next((choice for choice in link.choices if choice.entry == thing), None)
    if choice is None or choice.shortlist.features[choice.row, COMPLETE]:
        return False
    letters = _KANJI if link.support >= _SURE_OF_A_VARIANT else _KANJI_OR_KATAKANA
    said = set(letters.findall(clauses.question.piece(*link.span)))
    names = [clauses.graph.label(thing), *clauses.graph.other_names(thing)]
    spellings = [set(letters.findall(normalize(name))) for name in names]
    return all(said - name and name - said for name in spellings if name) and any(spellings)


def _adds_part(clauses: Clauses, link: Link, thing: int) -> bool:
    """Whether a word beside the span makes it another name: 新 before it, or II after it."""
    question, (start, end) = clauses.question, link.span
    for at, cue in ((start - 1, "name_prefix"), (end, "name_suffix")):
        if 0 <= at < len(question.words) and pattern(cue).fullmatch(question.words[at].surface):
            linked = any(overlaps((at, at + 1), other.span) for other in clauses.reading.links)
            if not linked and question.words[at].key not in fold(clauses.graph.label(thing)):
                return True
    return False


def named_subjects(clauses: Clauses, chosen: int | None = None) -> Subjects:
    """`chosen` is the caller's reply to a question back."""
    subjects: Subjects = {}
    links = clauses.links("subj")
    for link in links:
        rivals = _rivals(clauses, link)
        if chosen is not None and len(rivals) > 1 and chosen in rivals:
            clauses.drop(link)
            subjects.setdefault(chosen, []).append(link)
        elif link.entry is None:
            continue
        elif not subjects.keys().isdisjoint(rivals):  # a name given before, or its short form
            clauses.drop(link)
            if len(rivals) == 1:
                subjects[rivals[0]].append(link)
        elif len(rivals) > 1:
            raise unresolved(clauses, link)
        elif _replaces_part(clauses, link, rivals[0]) or _adds_part(clauses, link, rivals[0]):
            raise Declined("no_entity", words=_whole_name(clauses, link))
        else:
            clauses.take(link)
            subjects[rivals[0]] = [link]
    for first, second in pairwise(links):
        beside = clauses.cues.coordinated(first.span, second.span)
        for link in (first, second):
            if beside and clauses.is_free(link):
                raise unresolved(clauses, link)
    return subjects
