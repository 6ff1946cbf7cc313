"""The word for the kind of thing that a question seeks: お寺 in 長谷にあるお寺."""

from collections.abc import Iterator
from typing import NamedTuple

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Place
from zsnlu.kb.graph import Graph
from zsnlu.ranker.link import Link
from zsnlu.text.cues import pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import TokenRange

_LIKE, _SURELY_LIKE = 0.45, 0.6  # similarities of a word to a class's name
_CLOSE = 0.12  # a word this near to two sibling classes means them all
_SPELLED_ALIKE = 0.3  # added for 寺 and 寺院, but not for 宿 and 民宿, which is one sort of it
_SIBLING = 0.5  # the share of their predicates that sibling classes have in common
_NAMES_TRIED = 16
_SURELY_ASKED = 0.8


class Head(NamedTuple):
    place: Place
    kinds: tuple[int, ...] = ()  # the classes that it names, with those below them
    ending: str = ""
    spelled: bool = False  # it is a class's own name
    generic: bool = False


def _bare(clauses: Clauses, span: TokenRange) -> TokenRange:
    """Without a prefix of politeness or a suffix of number."""
    words, (start, end) = clauses.question.words, span
    if end - start > 1 and pattern("polite").fullmatch(words[start].surface):
        start += 1
    if end - start > 1 and pattern("plural").fullmatch(words[end - 1].surface):
        end -= 1
    return start, end


def _plausible_classes(clauses: Clauses) -> set[int]:
    """The classes whose members have what the question speaks of."""
    graph = clauses.graph
    entries = [(link.role, link.entry) for link in clauses.free if link.entry is not None]
    wanted = {p for role, entry in entries for p in ([entry] if role == "pred" else graph.predicates_to(entry))}
    kinds = [kind for kind, own in graph.class_predicates.items() if not wanted or not own.isdisjoint(wanted)]
    return {parent for kind in kinds for parent in graph.parents[kind]}


def _with_subclasses(graph: Graph, classes: set[int]) -> tuple[int, ...]:
    return tuple(kind for kind, above in graph.parents.items() if not classes.isdisjoint(above))


def _siblings(graph: Graph, kind: int) -> set[int]:
    own = graph.class_predicates.get(kind, frozenset())
    shared = graph.class_predicates.items()
    return {kind, *(other for other, its in shared if len(own & its) > _SIBLING * min(len(own), len(its)))}


def _likeness(clauses: Clauses, span: TokenRange, plausible: set[int]) -> dict[int, float]:
    said, encoder = clauses.question.key(*span), clauses.index.language.encoder
    vector = encoder.words(clauses.question.words[slice(*span)])

    def like(name: str) -> float:
        spelled_alike = said in fold(name)[:-1] or fold(name) in said
        return float(vector @ encoder.text(name)) + _SPELLED_ALIKE * spelled_alike

    return {kind: max(map(like, names)) for kind, names in clauses.index.class_names.items() if kind in plausible}


def _meant_classes(clauses: Clauses, said: str, likeness: dict[int, float]) -> set[int]:
    """The likest class, or all its siblings if the word is above them: 保険 for 火災保険 and 医療保険."""
    names = clauses.index.class_names
    narrower = [kind for kind in likeness if any(fold(name).endswith(said) for name in names[kind])]
    best = max(narrower if len(narrower) > 1 else likeness, key=likeness.__getitem__)
    siblings = _siblings(clauses.graph, best)
    rivals = [kind for kind in siblings & likeness.keys() if likeness[kind] > likeness[best] - _CLOSE]
    if len(rivals) > 1 or len(narrower) > 1:
        return siblings.union(narrower)
    return {kind for kind, like in likeness.items() if like > likeness[best] - _CLOSE / 2}


def _ends_names(clauses: Clauses, said: str, plausible: set[int]) -> bool:
    graph, keys = clauses.graph, clauses.index.names.resembling([said], _NAMES_TRIED)
    named = [key.owners[0][0] for key in keys if key.text.endswith(said) and key.text != said]
    kinds = [graph.types[thing].tolist() for thing in named if graph.by_subject.size(thing)]
    return any(not own or not plausible.isdisjoint(own) for own in kinds)


def _spelled_head(clauses: Clauses, span: TokenRange) -> Head | None:
    said, graph = clauses.question.key(*_bare(clauses, span)), clauses.graph
    spelled = {kind for kind, names in graph.classes.items() if said in map(fold, names)}
    return Head(clauses.cues.place(span), _with_subclasses(graph, spelled), spelled=True) if spelled else None


def _head_of(clauses: Clauses, span: TokenRange, plausible: set[int]) -> Head | None:
    if head := _spelled_head(clauses, span):
        return head
    place, bare = clauses.cues.place(span), _bare(clauses, span)
    if clauses.is_generic(bare):
        return Head(place, generic=True)
    said, likeness = clauses.question.key(*bare), _likeness(clauses, bare, plausible)
    best, broad = max(likeness.values(), default=0.0), pattern("broad").fullmatch(clauses.question.piece(*bare))
    if best < _SURELY_LIKE and not broad and _ends_names(clauses, said, plausible):
        return Head(place, ending=said)
    if best >= _LIKE:
        return Head(place, _with_subclasses(clauses.graph, _meant_classes(clauses, said, likeness)))
    return Head(place, generic=True) if broad else None


def _heads_in(clauses: Clauses, link: Link, plausible: set[int]) -> Iterator[Head]:
    """A span that found no entry may be the class word, and a predicate's span may have swallowed it."""
    question, links = clauses.question, clauses.reading.links
    is_class_name = link.role == "pred" and question.key(*link.span) in clauses.index.class_keys
    if (link.entry is None or is_class_name) and question.words[link.span[0]].noun:
        head = _head_of(clauses, link.span, plausible)
        # At the front of a question, a word that is merely like a class is a name that the KB lacks.
        closes = link is links[-1] and link is not links[0]
        if head and (closes or (link.role != "pred" and (head.spelled or head.generic or head.ending))):
            yield head
            return
    if link.role == "pred" and link.span not in clauses.reading.sentence.predicate_mentions:
        runs = [run for run in clauses.noun_runs(range(*link.span)) if run != link.span]
        yield from filter(None, (_spelled_head(clauses, run) for run in runs))
        # 一時預かりがない保育園: a clause on a yes-or-no attribute, and then the noun that it describes.
        described = [run for run in runs[1:][-1:] if question.words[run[0] - 1].pos in ("動詞", "形容詞", "助動詞")]
        if link.entry is not None and clauses.meanings.is_switch(link.entry):
            yield from filter(None, (_head_of(clauses, run, plausible) for run in described))


def _head_beyond(clauses: Clauses, plausible: set[int], head: Head) -> Head | None:
    """A last noun of a class that lies a hop away from the conditions: 力餅が名物の地区にあるお寺."""
    for span in clauses.unread_nouns()[-1:]:
        place, bare = clauses.cues.place(span), _bare(clauses, span)
        if head.place >= place or place[1] - place[0] < 2 or not clauses.cues.follows("ends_search", span):
            continue
        likeness = _likeness(clauses, bare, clauses.index.class_names.keys() - plausible)
        if max(likeness.values(), default=0.0) >= _SURELY_LIKE:
            meant = _meant_classes(clauses, clauses.question.key(*bare), likeness)
            return Head(place, _with_subclasses(clauses.graph, meant))
    return None


def find_head(clauses: Clauses) -> Head | None:
    """The last noun that names a class."""
    plausible = _plausible_classes(clauses)
    heads = [head for span in clauses.loose_nouns() if (head := _head_of(clauses, span, plausible))]
    heads += [head for link in clauses.free for head in _heads_in(clauses, link, plausible)]
    head = max(heads, key=lambda head: (head.spelled, not head.generic, head.place), default=None)
    if head:
        head = _head_beyond(clauses, plausible, head) or head
        for link in [link for link in clauses.free if clauses.place(link) == head.place]:
            surely_asked = min(clauses.reading.sentence.tagging.chances["pred"][slice(*link.span)]) > _SURELY_ASKED
            clauses.drop(link, "head was asked" if head.generic and surely_asked else "")
        clauses.explained.append(head.place)
    return head
