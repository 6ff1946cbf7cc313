"""Refuse a query that runs, but answers another question than the one asked."""

import numpy as np

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import is_converse
from zsnlu.answer.execute import Result
from zsnlu.answer.heads import find_head
from zsnlu.answer.query import Affirms, Declined, Holds, OneOf, Query, Things, Values
from zsnlu.answer.values import aligned
from zsnlu.kb.index.entries import label_vector
from zsnlu.kb.index.profile import sample_values
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.amounts import find_amounts, parse_value
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import TokenRange
from zsnlu.vectors.table import unit

_MEASURES = {"length", "mass", "volume", "area", "yen", "duration"}  # a value in one never answers for another
_SAMPLE, _RATHER_AN_ATTRIBUTE, _RESTATES = 8, 0.52, 0.35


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


def _restates(clauses: Clauses, span: TokenRange, query: Query) -> bool:
    """Whether a noun only goes with something that was read: 花 in 桜の花, 近く in 駅の近く, or the class again."""
    paths = [part.path for part in (*query.selection.conditions, query.extreme) if part]
    sense, used = clauses.reading.sentence.sense(span), [p for path in paths for step in path for p in step.predicates]
    before = [link.span for link in clauses.reading.links if link.role == "obj" and link.span < span]
    attached = bool(before) and pattern("attaches").fullmatch(clauses.cues.between(before[-1], span)) is not None
    likeness = max([sense.best_class, *sense.of_predicates[used], *sense.of_centres[used]])
    return attached or likeness > _RESTATES or sense.words[-1].detail.endswith("副詞可能")


def _no_unread_condition(clauses: Clauses, query: Query) -> None:
    """札幌にある寺 is not every 寺, nor is 札幌に本社がある any that has a 本社."""
    cues, last = clauses.cues, max((end for _, end in clauses.explained), default=0)
    conditions, is_switch = query.selection.conditions, clauses.meanings.is_switch
    narrowed = query.extreme or any(
        not isinstance(condition.test, Affirms) or is_switch(condition.path[-1].predicates[0])
        for condition in conditions
    )
    for span in clauses.unread_nouns():
        end = cues.place(span)[1]
        narrows = end < last and cues.follows("narrows", span) and not cues.find("preamble_ends", end, last)
        if (narrows and not _restates(clauses, span, query)) if narrowed else (narrows or conditions):
            raise Declined("no_value", words=clauses.question.piece(*span))


def _no_missing_category(clauses: Clauses) -> None:
    """Among 掃除機 and 冷蔵庫, the word 洗濯機 names a category that the KB lacks, not all of them."""
    graph, question = clauses.graph, clauses.question
    for span in clauses.unread_nouns()[-1:]:
        said = question.key(*span)
        if clauses.cues.follows("ends_search", span) and pattern("kind_suffix").fullmatch(said[-1:]):
            values = [value for predicate in clauses.meanings.categories for value in sample_values(graph, predicate)]
            names = [fold(graph.label(value)) for value in values]
            if any(name.endswith(said[-1]) for name in names) and not any(name.endswith(said) for name in names):
                raise Declined("no_value", words=question.piece(*span))


def _no_unknown_attribute(clauses: Clauses, result: Result) -> None:
    """長谷の人口 does not seek the things in 長谷: its last noun is far more like an attribute than like them."""
    links, graph, encoder = clauses.reading.links, clauses.graph, clauses.index.language.encoder
    last = max((link for link in links if link.role == "obj"), key=lambda link: link.span, default=None)
    for span in clauses.noun_runs(range(last.span[1], len(clauses.question.words)))[:1] if last else ():
        owned = last and pattern("of").fullmatch(clauses.cues.between(last.span, span))
        if owned and clauses.cues.follows("ends_search", span) and not clauses.is_generic(span):
            sense, things = clauses.reading.sentence.sense(span), result.things[:_SAMPLE]
            like_them = sense.vector @ unit(np.sum([label_vector(graph, encoder, t) for t in things], axis=0))
            if sense.best_theme - max(sense.best_class, like_them) > _RATHER_AN_ATTRIBUTE:
                raise Declined("no_predicate", words=clauses.question.piece(*span))


def _no_unknown_relation(clauses: Clauses, ask: Holds) -> None:
    """AはBのライバルですか is not settled by another relation between the two."""
    tests = [condition.test for condition in ask.conditions if isinstance(condition.test, OneOf)]
    if not any(clauses.index.things_behind(term) for test in tests for term in test.terms):
        return
    find_head(clauses)  # AはBの製品ですか names a class instead
    used = [condition.path[0].predicates[0] for condition in ask.conditions]
    links = [link for link in clauses.links("pred") if not any(is_converse(clauses.reading, link, p) for p in used)]
    values = [link.span for link in clauses.reading.links if link.role == "obj"]
    for span in [link.span for link in links if not clauses.is_generic(link.span)] + clauses.unread_nouns():
        owned = any(pattern("of").fullmatch(clauses.cues.between(value, span)) for value in values)
        if owned and clauses.cues.follows("copula", span):
            raise Declined("no_predicate", words=clauses.question.piece(*span))


def _no_lost_comparison(clauses: Clauses) -> None:
    """AはBより古いですか is not answered with A's age."""
    cues = clauses.cues
    if cues.find("than", *clauses.asking_sentence) and not (cues.find("interrogative") or cues.find("request")):
        raise Declined("unsure")


def _no_empty_choice(clauses: Clauses, query: Query, result: Result) -> None:
    """That both have some 名物 does not say whose is sweet."""
    selection, is_switch = query.selection, clauses.meanings.is_switch
    vague = all(isinstance(c.test, Affirms) and not is_switch(c.path[-1].predicates[0]) for c in selection.conditions)
    if vague and not query.extreme and not selection.via and len(result.things) == len(selection.named or ()) > 1:
        raise Declined("unsure")


def _no_echo(clauses: Clauses, result: Result) -> None:
    """ポチと呼ばれるのは is not answered with ポチ."""
    said = {clauses.question.key(*link.span) for link in clauses.reading.links if link.role == "subj"}
    values = result.findings[0].values
    if len(values) == 1 and fold(clauses.graph.label(values[0])) in said and clauses.cues.find("asks_who"):
        raise Declined("unsure")


def _in_the_unit_asked(clauses: Clauses, result: Result) -> None:
    """181g does not say 何ミリ, and あり does not say いくら."""
    (_, path, values), meanings = result.findings[0], clauses.meanings
    amount_asked = clauses.cues.find("amount_asked", *clauses.asking_sentence)
    if amount_asked and all(meanings.truth(value) for value in values) and meanings.is_switch(path[-1].predicates[0]):
        raise Declined("no_predicate", words=amount_asked[0])
    asked = clauses.cues.find("asked_unit", *clauses.asking_sentence)
    wanted = parse_value(f"1{asked[1]}") if asked else None
    if asked and wanted and wanted.dimension in _MEASURES:
        given = meanings.amount(values[0], path[-1].predicates[0])
        if given and given.dimension in _MEASURES and not aligned(given, wanted):
            raise Declined("no_predicate", words=asked[0])


def check(clauses: Clauses, query: Query, result: Result) -> None:
    _no_arithmetic(clauses, query)
    if query.selection.named is None:
        _no_unread_condition(clauses, query)
        _no_missing_category(clauses)
        if isinstance(query.ask, Things) and not query.extreme:
            _no_unknown_attribute(clauses, result)
        # A name turns into a condition only where something else is sought.
        flags, lone = clauses.doubts.flags, len(query.selection.conditions) == 1
        if flags["read as obj"] and (flags["no head"] or flags["head was asked"]) and lone and not result.findings:
            raise Declined("unsure")
    elif isinstance(query.ask, Values):
        _no_lost_comparison(clauses)
    elif isinstance(query.ask, Things):
        _no_empty_choice(clauses, query, result)
    if isinstance(query.ask, Holds):
        _no_unknown_relation(clauses, query.ask)
    if len(result.findings) == 1:
        _no_echo(clauses, result)
        _in_the_unit_asked(clauses, result)
