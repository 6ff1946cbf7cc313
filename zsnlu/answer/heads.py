"""The word for the kind of thing that a question seeks: お寺 in 長谷にあるお寺."""

from typing import NamedTuple

from zsnlu.answer.clauses import Clauses
from zsnlu.answer.cues import Place, pattern
from zsnlu.text.normal import fold
from zsnlu.text.question import Range

_LIKE, _CLOSE = 0.45, 0.08


class Head(NamedTuple):
    place: Place
    kinds: tuple[int, ...] = ()  # the classes that it names, with those below them
    ending: str = ""
    spelled: bool = False  # it is a class's own name
    generic: bool = False


def _bare(clauses: Clauses, span: Range) -> Range:
    """Without a prefix of politeness or a suffix of number."""
    words, (start, end) = clauses.question.words, span
    start += end - start > 1 and words[start].lemma == "御"
    return start, end - (end - start > 1 and words[end - 1].lemma in ("達", "さん", "等", "一覧", "全部"))


def _with_subclasses(clauses: Clauses, classes: set[int]) -> tuple[int, ...]:
    return tuple(kind for kind, parents in clauses.graph.parents.items() if not classes.isdisjoint(parents))


def head_of(clauses: Clauses, span: Range) -> Head | None:
    index, place, (start, end) = clauses.index, clauses.cues.place(span), _bare(clauses, span)
    said = clauses.question.key(start, end)
    spelled = {kind for kind, names in index.class_names.items() if said in map(fold, names)}
    if spelled:
        return Head(place, _with_subclasses(clauses, spelled), spelled=True)
    if pattern("generic").fullmatch(clauses.question.piece(start, end)):
        return Head(place, generic=True)
    encoder = index.language.encoder
    vector = encoder.words(clauses.question.words[start:end])
    likeness = {
        kind: max(float(vector @ encoder.text(name)) + 0.3 * (said in fold(name) or fold(name) in said) for name in names)
        for kind, names in index.class_names.items()
    }
    best = max(likeness.values(), default=0.0)
    ends_names = any(key.text.endswith(said) and key.text != said and not index.graph.is_literal(key.owners[0][0]) for key in index.names.resembling([said], 4))
    if ends_names and len(index.graph.parents) < 2 and best < 0.7:
        return Head(place, ending=said)
    if best < _LIKE:
        return None
    return Head(place, _with_subclasses(clauses, {kind for kind, like in likeness.items() if like > best - _CLOSE}))


def find_head(clauses: Clauses) -> Head | None:
    """The last noun that names a class; a span that found no entry may be that noun."""
    heads = [head for span in clauses.loose_nouns() if (head := head_of(clauses, span))]
    for link in clauses.free:
        head = head_of(clauses, link.span) if link.entry is None and link.role != "pred" else None
        # At the front of a question, a word that is merely like a class is a name that the KB lacks.
        if head and (head.spelled or head.generic or head.ending or link is not clauses.reading.links[0]):
            heads.append(head)
    head = max(heads, key=lambda head: (head.spelled, not head.generic, head.place), default=None)
    if head:
        clauses.explained.append(head.place)
        for link in [link for link in clauses.free if clauses.place(link) == head.place]:
            clauses.drop(link)
    return head
