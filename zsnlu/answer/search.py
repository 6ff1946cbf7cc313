"""Questions that seek things: by conditions, by an extreme, or all of a kind."""

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.conditions import ConditionReader
from zsnlu.answer.cues import Place
from zsnlu.answer.execute import Execution
from zsnlu.answer.heads import Head, find_head
from zsnlu.answer.paths import read_paths, shared_path
from zsnlu.answer.query import Bound, Condition, Count, Declined, Extreme, OneOf, Query, Selection, Step, Things, Values
from zsnlu.answer.scales import read_extreme
from zsnlu.answer.subjects import Subjects
from zsnlu.ranker.link import Link
from zsnlu.ranker.tagged import overlaps
from zsnlu.text.cues import pattern
from zsnlu.text.tokens import words_of

_SAMPLE = 50
_SURE = 0.6  # that a span around a counting word is a predicate: 何人収容できる


def is_yardstick(clauses: Clauses, subjects: Subjects) -> bool:
    """Whether the named things only set a mark for others: Aより安い, Aと同じエリアの, A以外の."""
    links = [link for found in subjects.values() for link in found]
    cues = ("except",) if len(subjects) > 1 or clauses.links("subj") else ("except", "than", "same_as")
    return bool(links) and any(clauses.cues.follows(cue, links[-1].span) for cue in cues)


def _sample(clauses: Clauses, selection: Selection) -> list[int]:
    """Some of the things that a selection finds, for choosing among predicates."""
    return Execution(clauses.meanings).run(Query(selection, Count())).things[:_SAMPLE]


def _yardstick_conditions(clauses: Clauses, subjects: Subjects) -> list[Condition]:
    conditions, execution = [], Execution(clauses.meanings)
    for thing, (link, *_) in subjects.items():
        end = clauses.place(link)[1]
        if cue := pattern("than").match(clauses.cues.text, end):
            clauses.explained.append(cue.span())
            extreme = read_extreme(clauses, [thing], end)
            amounts = [clauses.meanings.amount(at.value, at.predicate) for at in execution.follow(thing, extreme.path)]
            if len(amounts) != 1 or amounts[0] is None:
                raise Declined("incomparable", value=clauses.graph.label(thing))
            conditions.append(Condition(extreme.path, Bound(amounts[0], (extreme.sign,))))
        elif cue := pattern("same_as").match(clauses.cues.text, end):
            clauses.explain(cue.span())
            path = shared_path(clauses, [thing])
            conditions.append(Condition(path, OneOf(frozenset(at.value for at in execution.follow(thing, path)))))
        elif cue := clauses.cues.find("except", end):
            clauses.explain(cue.span())
    return conditions


def _restricts(clauses: Clauses, link: Link, head: Head | None, searching: bool) -> bool:
    """Whether a predicate span narrows the search (駐車場のある寺) rather than being what is asked."""
    if link.entry is None:
        return False
    cues, (start, end) = clauses.cues, clauses.place(link)
    stop = cues.sentence(start)[1]
    before_head = (head is not None and start < head.place[0] <= stop) or bool(cues.find("nominalised", end, stop))
    exists = bool(pattern("has").match(cues.text, end))
    if not clauses.meanings.is_switch(link.entry):
        return before_head and exists and not cues.find("superlative") and not clauses.meanings.samples(link.entry)
    more_follows = any(other.span > link.span for other in clauses.reading.links)
    return before_head or (searching and (exists or more_follows or not cues.find("interrogative", start, stop)))


def _nothing_sought(clauses: Clauses) -> Declined:
    asked = clauses.links("pred")
    if asked and (cue := clauses.cues.find("arithmetic")):
        return Declined("arithmetic", words=cue[0])
    if known := [link.entry for link in asked if link.entry is not None]:
        return Declined("which_subject", predicate=clauses.index.wordings[known[0]].japanese)
    return Declined("no_predicate", words=clauses.said(asked[0])) if asked else Declined("chat")


def _implied_amount(clauses: Clauses, things: list[int], word: str) -> Values:
    """What a bare いくら or いつ asks of the things that were found."""
    scales = [predicate for predicate in clauses.expected(things) if clauses.meanings.samples(predicate)]
    fits = clauses.index.sense(words_of(word)).of_predicates
    best = clauses.likest(scales, fits)
    if best is None:
        raise Declined("no_predicate", words=word)
    clauses.doubts.guesses.append(float(fits[best]))
    return Values(((Step((best,)),),))


def conclude(clauses: Clauses, selection: Selection, extreme: Extreme | None) -> Query:
    """Ask for the things themselves, unless predicates are left to ask of them."""
    paths = [condition.path for condition in selection.conditions] + ([extreme.path] if extreme else [])
    used = {predicate for path in paths for step in path for predicate in step.predicates}
    for link in clauses.links("pred"):
        bare = clauses.is_generic(link.span) and not clauses.question.words[link.span[0]].noun
        asks_amount = link.entry is not None and clauses.cues.find("amount_asked", *clauses.place(link))
        if (bare and not asks_amount) or (link.entry in used and not (extreme and clauses.cues.asks(link.span))):
            clauses.drop(link)
    if clauses.links("pred"):
        return Query(selection, Values(read_paths(clauses, _sample(clauses, selection))), extreme)
    last = max((clauses.place(link)[1] for link in clauses.reading.links), default=0)
    if cue := clauses.cues.find("amount_asked", last, clauses.asking_sentence[1]):
        clauses.explain(cue.span())
        ask = Values((extreme.path,)) if extreme else _implied_amount(clauses, _sample(clauses, selection), cue[0])
        return Query(selection, ask, extreme)
    return Query(selection, Things(), extreme)


def _drop_linking_words(clauses: Clauses, head: Head | None) -> None:
    """In Aの会社が扱う商品, both 会社 and 扱う only tie a value to what is sought."""
    values = [link for link in clauses.reading.links if link.role == "obj"]
    for link in clauses.links("pred"):
        start, end = clauses.place(link)
        is_verb = clauses.question.words[link.span[1] - 1].pos in ("動詞", "助動詞")
        follows_value = any(0 <= start - clauses.place(value)[1] <= 2 for value in values)
        if head and is_verb and follows_value and end == head.place[0]:
            clauses.drop(link, "linking verb")
        elif head and link.entry is None and clauses.question.key(*link.span) in clauses.index.class_keys:
            clauses.drop(link)


def _only_counts(clauses: Clauses, link: Link, count: Place) -> bool:
    """Whether a span says no more than 何件ある."""
    start, end = clauses.place(link)
    if not overlaps((start, end), count):
        return False
    is_amount = link.entry is not None and link.confidence > _SURE and clauses.meanings.samples(link.entry)
    return not is_amount or bool(pattern("exists_there").fullmatch(clauses.cues.text, min(count[1], end), end))


def _extreme_from(clauses: Clauses, head: Head | None, has_conditions: bool) -> int | None:
    """Where the words for an extreme start, if one is sought: 一番安い, or 安いほうは among several."""
    cues, word = clauses.cues, clauses.cues.comparative()
    if cue := cues.find("superlative"):
        # The 最大 of 最大人数が7人以上 belongs to a condition, and 最高でした seeks nothing.
        taken = [clauses.place(link) for link in clauses.reading.links if not clauses.is_free(link)]
        in_condition = len(cue[0]) == 1 and has_conditions and any(overlaps(cue.span(), place) for place in taken)
        seeks = head or clauses.reading.links or cues.find("nominalised") or cues.find("request")
        return cue.start() if seeks and not in_condition else None
    free = word and not any(overlaps(word.place, place) for place in clauses.explained)
    if word and free and (head or has_conditions) and pattern("picks").match(cues.text, word.place[1]):
        return word.place[0]
    return None


def _seeks_whole_class(clauses: Clauses, head: Head | None) -> bool:
    cues = clauses.cues
    if head and not head.generic:
        return bool(head.spelled or cues.find("count") or cues.find("list"))
    # Every record is meant only where all are of one kind.
    return bool(cues.find("records") and cues.find("count")) and len(clauses.graph.class_predicates) <= 1


def _points_at_one(clauses: Clauses) -> bool:
    """そこの住所 and そのカフェ are about one thing from the context; そこで桜があるのは is a search."""
    cue = clauses.cues.find("pointing_at_one", *clauses.asking_sentence)
    return cue is not None and not any(clauses.place(link)[0] > cue.end() for link in clauses.links("obj"))


def plan_search(clauses: Clauses, subjects: Subjects) -> Query:
    cues, count = clauses.cues, clauses.cues.find("count")
    if not subjects and _points_at_one(clauses):
        raise _nothing_sought(clauses)
    clauses.explained += [cue.span() for cue in (cues.find("superlative"), count, cues.find("list")) if cue]
    head = find_head(clauses)
    kinds = head.kinds if head else ()
    members = [member for kind in kinds for member in clauses.graph.members[kind][:_SAMPLE].tolist()]
    reader = ConditionReader(clauses, (), members)
    conditions = _yardstick_conditions(clauses, subjects) + reader.amounts((0, len(cues.text))) + reader.values()
    extreme_from = _extreme_from(clauses, head, bool(conditions))
    searching = bool(conditions or subjects) or extreme_from is not None
    conditions += [reader.switch(link) for link in clauses.links("pred") if _restricts(clauses, link, head, searching)]
    if extreme_from is None:
        _drop_linking_words(clauses, head)

    asked = [link for link in clauses.links("pred") if not (count and _only_counts(clauses, link, count.span()))]
    if not (conditions or searching or (not asked and _seeks_whole_class(clauses, head))):
        raise _nothing_sought(clauses)
    says_what = head or extreme_from is not None or cues.find("nominalised") or (count and cues.find("exists"))
    clauses.doubts.flags["no head"] += not (says_what or cues.find("records"))
    selection = Selection(None, (), kinds, head.ending if head else "", tuple(subjects), tuple(conditions))
    if extreme_from is not None:
        things = _sample(clauses, selection) if conditions else members
        return conclude(clauses, selection, read_extreme(clauses, things, extreme_from))
    if count and not asked:
        clauses.explain(count.span())
        return Query(selection, Count())
    return conclude(clauses, selection, None)
