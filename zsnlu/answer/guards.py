"""Refuse a query that runs, but answers another question than the one asked."""

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import is_converse
from zsnlu.answer.execute import Result
from zsnlu.answer.query import Affirms, Declined, Holds, OneOf, Query, Values
from zsnlu.answer.values import aligned
from zsnlu.ranker.scene import overlaps
from zsnlu.text.amounts import find_amounts, parse_value
from zsnlu.text.cues import pattern

_MEASURES = {"length", "mass", "volume", "area", "yen", "duration"}  # a value in one never answers for another


def _no_arithmetic(clauses: Clauses, query: Query) -> None:
    """2倍以上, 2番目に安い and 10歳以上年上 are beyond the query form."""
    cues, places = clauses.cues, [clauses.place(link) for link in clauses.reading.links]
    cue = cues.find("arithmetic", *clauses.asking_sentence)
    plain_lookup = isinstance(query.ask, Values) and len(query.selection.named or ()) == 1
    if cue and not (plain_lookup and any(overlaps(cue.span(), place) for place in places)):
        raise Declined("arithmetic", words=cue[0])
    if query.extreme and (than := cues.find("than")):
        for start, end, _ in find_amounts(cues.text):
            if start >= than.end():
                raise Declined("arithmetic", words=cues.text[start:end])


def _no_unread_condition(clauses: Clauses, query: Query) -> None:
    """イタリア製の掃除機 is not every 掃除機, nor is 札幌に本社がある any that has a 本社."""
    conditions = query.selection.conditions
    if query.extreme or not all(isinstance(condition.test, Affirms) for condition in conditions):
        return
    if any(clauses.meanings.is_switch(condition.path[-1].predicates[0]) for condition in conditions):
        return
    for span in clauses.unread_nouns():
        if conditions or clauses.cues.follows("modifies", span):
            raise Declined("no_value", words=clauses.question.piece(*span))


def _no_unknown_relation(clauses: Clauses, ask: Holds) -> None:
    """AはBのライバルですか is not settled by another relation between the two."""
    used = [condition.path[0].predicates[0] for condition in ask.conditions]
    values = [term for condition in ask.conditions if isinstance(condition.test, OneOf) for term in condition.test.terms]
    for link in clauses.links("pred") if any(map(clauses.index.things_behind, values)) else ():
        is_noun = clauses.question.words[link.span[1] - 1].noun
        names_relation = is_noun and clauses.cues.follows("copula", link.span) and not clauses.is_generic(link.span)
        if names_relation and not any(is_converse(clauses.reading, link, predicate) for predicate in used):
            raise Declined("no_predicate", words=clauses.said(link))


def _in_the_unit_asked(clauses: Clauses, result: Result) -> None:
    """181g does not say 何ミリ, and あり does not say いくら."""
    (_, path, values), meanings = result.findings[0], clauses.meanings
    amount_asked = clauses.cues.find("amount_asked", *clauses.asking_sentence)
    if amount_asked and all(meanings.truth(value) for value in values) and meanings.is_switch(path[-1].predicates[0]):
        raise Declined("no_predicate", words=amount_asked[0])
    unit = clauses.cues.find("asked_unit", *clauses.asking_sentence)
    wanted = parse_value(f"1{unit[1]}") if unit else None
    if unit and wanted and wanted.dimension in _MEASURES:
        given = meanings.amount(values[0], path[-1].predicates[0])
        if given and given.dimension in _MEASURES and not aligned(given, wanted):
            raise Declined("no_predicate", words=unit[0])


def check(clauses: Clauses, query: Query, result: Result) -> None:
    _no_arithmetic(clauses, query)
    if query.selection.named is None:
        _no_unread_condition(clauses, query)
        # A name turns into a condition only where something else is sought.
        flags, lone = clauses.doubts.flags, len(query.selection.conditions) == 1
        if flags["read as obj"] and flags["no head"] and lone and not result.findings:
            raise Declined("unsure")
    if isinstance(query.ask, Holds):
        _no_unknown_relation(clauses, query.ask)
    if len(result.findings) == 1:
        _in_the_unit_asked(clauses, result)
