"""The word for the kind of thing that a question seeks: お寺 in 長谷にあるお寺."""

from typing import NamedTuple

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Place
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import Range

_LIKE, _SURELY_LIKE, _CLOSE, _SHARED = 0.45, 0.7, 0.08, 0.3


class Head(NamedTuple):
    place: Place
    kinds: tuple[int, ...] = ()  # the classes that it names, with those below them
    ending: str = ""
    spelled: bool = False  # it is a class's own name
    generic: bool = False


def _bare(clauses: Clauses, span: Range) -> Range:
    """Without a prefix of politeness or a suffix of number."""
    words, (start, end) = clauses.question.words, span
    start += end - start > 1 and bool(pattern("polite").fullmatch(words[start].surface))
    return start, end - (end - start > 1 and bool(pattern("plural").fullmatch(words[end - 1].surface)))


def _plausible_classes(clauses: Clauses) -> set[int]:
    """The classes whose members have what the question speaks of."""
    graph = clauses.graph
    entries = [(link.role, link.entry) for link in clauses.free if link.entry is not None]
    wanted = {p for role, entry in entries for p in ([entry] if role == "pred" else graph.predicates_to(entry))}
    kinds = [kind for kind, own in graph.class_predicates.items() if not wanted or not own.isdisjoint(wanted)]
    return {parent for kind in kinds for parent in graph.parents[kind]}


def _head_of(clauses: Clauses, span: Range, plausible: set[int]) -> Head | None:
    index, graph, place, (start, end) = clauses.index, clauses.graph, clauses.cues.place(span), _bare(clauses, span)
    said, encoder = clauses.question.key(start, end), index.language.encoder

    def head(classes: set[int], spelled: bool = False) -> Head:
        return Head(place, tuple(kind for kind, up in graph.parents.items() if not classes.isdisjoint(up)), "", spelled)

    if spelled := {kind for kind, names in graph.classes.items() if said in map(fold, names)}:
        return head(spelled, spelled=True)
    if pattern("generic").fullmatch(clauses.question.piece(start, end)):
        return Head(place, generic=True)
    vector = encoder.words(clauses.question.words[start:end])
    likeness = {
        kind: max(
            float(vector @ encoder.text(name)) + _SHARED * (said in fold(name) or fold(name) in said) for name in names
        )
        for kind, names in index.class_names.items()
        if kind in plausible
    }
    best = max(likeness.values(), default=0.0)
    names = [key for key in index.names.resembling([said], 4) if not graph.is_literal(key.owners[0][0])]
    ends = [key.owners[0][0] for key in names if key.text.endswith(said) and key.text != said]
    if best < _SURELY_LIKE and any(
        not graph.types.size(t) or not plausible.isdisjoint(graph.types[t].tolist()) for t in ends
    ):
        return Head(place, ending=said)
    return head({kind for kind, like in likeness.items() if like > best - _CLOSE}) if best >= _LIKE else None


def find_head(clauses: Clauses) -> Head | None:
    """The last noun that names a class; a span that found no entry may be that noun."""
    plausible = _plausible_classes(clauses)
    heads = [head for span in clauses.loose_nouns() if (head := _head_of(clauses, span, plausible))]
    for link in clauses.free:
        named = link.entry is None or (
            link.role == "pred" and clauses.question.key(*link.span) in clauses.index.class_keys
        )
        head = _head_of(clauses, link.span, plausible) if named and clauses.question.words[link.span[0]].noun else None
        # At the front of a question, a word that is merely like a class is a name that the KB lacks.
        first, last = link is clauses.reading.links[0], link is clauses.reading.links[-1]
        if head and ((last and not first) or (link.role != "pred" and (head.spelled or head.generic or head.ending))):
            heads.append(head)
    head = max(heads, key=lambda head: (head.spelled, not head.generic, head.place), default=None)
    for link in [link for link in clauses.free if head and clauses.place(link) == head.place]:
        clauses.drop(link)
    clauses.explained += [head.place] if head else []
    return head
