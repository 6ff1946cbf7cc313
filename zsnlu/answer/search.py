"""Questions that seek things: by conditions, by an extreme, or all of a kind."""

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.conditions import ConditionReader
from zsnlu.answer.execute import Execution
from zsnlu.answer.heads import Head, find_head
from zsnlu.answer.paths import read_paths, shared_path
from zsnlu.answer.query import Bound, Condition, Count, Declined, Extreme, OneOf, Query, Selection, Things, Values
from zsnlu.answer.scales import read_extreme
from zsnlu.answer.subjects import Subjects
from zsnlu.ranker.link import Link
from zsnlu.ranker.scene import overlaps
from zsnlu.text.cues import pattern

_SAMPLE = 50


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
        if clauses.cues.follows("than", link.span):
            clauses.explained.append((end, end + 4))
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
    before_head = (head is not None and end <= head.place[0] <= stop) or bool(cues.find("nominalised", end, stop))
    exists = bool(pattern("has").match(cues.text, end))
    if not clauses.meanings.is_switch(link.entry):
        return before_head and exists and not cues.find("superlative") and not clauses.meanings.samples(link.entry)
    more_follows = any(other.span > link.span for other in clauses.reading.links)
    return before_head or (searching and (exists or more_follows or not cues.find("asking", start, stop)))


def _nothing_sought(clauses: Clauses) -> Declined:
    asked = clauses.links("pred")
    if known := [link.entry for link in asked if link.entry is not None]:
        return Declined("which_subject", predicate=clauses.index.wordings[known[0]].japanese)
    return Declined("no_predicate", words=clauses.said(asked[0])) if asked else Declined("chat")


def conclude(clauses: Clauses, selection: Selection, extreme: Extreme | None) -> Query:
    """Ask for the things themselves, unless predicates are left to ask of them."""
    paths = [condition.path for condition in selection.conditions] + ([extreme.path] if extreme else [])
    used = {predicate for path in paths for step in path for predicate in step.predicates}
    for link in clauses.links("pred"):
        bare = (
            pattern("generic").fullmatch(clauses.question.piece(*link.span))
            and not clauses.question.words[link.span[0]].noun
        )
        if bare or (link.entry in used and not (extreme and clauses.asks(link))):
            clauses.drop(link)
    if not clauses.links("pred"):
        return Query(selection, Things(), extreme)
    return Query(selection, Values(read_paths(clauses, _sample(clauses, selection))), extreme)


def plan_search(clauses: Clauses, subjects: Subjects) -> Query:
    cues = clauses.cues
    superlative, count, listing = cues.find("superlative"), cues.find("count"), cues.find("list")
    if cues.find("pointing_at_one") and not subjects and not clauses.links("obj"):
        raise _nothing_sought(clauses)
    clauses.explained += [cue.span() for cue in (superlative, count, listing) if cue]
    head = find_head(clauses)
    kinds = head.kinds if head else ()
    members = [member for kind in kinds for member in clauses.graph.members[kind][:_SAMPLE].tolist()]
    reader = ConditionReader(clauses, (), members)
    conditions = _yardstick_conditions(clauses, subjects) + reader.amounts((0, len(cues.text))) + reader.values()
    searching = bool(conditions or superlative or subjects)
    conditions += [reader.switch(link) for link in clauses.links("pred") if _restricts(clauses, link, head, searching)]

    asked = [link for link in clauses.links("pred") if not (count and overlaps(clauses.place(link), count.span()))]
    whole_class = head and not head.generic and (count or listing or head.spelled) and not asked
    if not (conditions or searching or whole_class):
        raise _nothing_sought(clauses)
    clauses.doubts.flags["no head"] += head is None and not (superlative or count or cues.find("nominalised"))
    selection = Selection(None, (), kinds, head.ending if head else "", tuple(subjects), tuple(conditions))
    if superlative:
        things = _sample(clauses, selection) if conditions else members
        return conclude(clauses, selection, read_extreme(clauses, things, superlative.start()))
    if count and not asked:
        clauses.explain(count.span())
        return Query(selection, Count())
    return conclude(clauses, selection, None)
