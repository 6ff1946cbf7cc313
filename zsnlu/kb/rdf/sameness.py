"""One fact given several times, as a literal and as links to the same thing, is one fact."""

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.triples import Triples
from zsnlu.text.normal import fold


def _representatives(triples: Triples) -> dict[int, int]:
    """For each term in an owl:sameAs, one that stands for all that are the same."""
    groups: dict[int, list[int]] = {}
    for first, second in triples.pairs(v.SAME_AS).tolist():
        large, small = sorted((groups.setdefault(term, [term]) for term in (first, second)), key=len, reverse=True)
        if large is not small:
            large += small
            groups.update(dict.fromkeys(small, large))
    return {term: group[0] for term, group in groups.items()}


def repeats(triples: Triples, facts: np.ndarray, slots: np.ndarray, names: dict[int, list[int]]) -> np.ndarray:
    """Marks the facts that only say again what another in their slot, a subject and predicate, says."""
    found, values, same = np.zeros(len(facts), bool), facts[:, 2], _representatives(triples)
    linked = triples.has_form(v.IRI, v.BLANK)[values]
    twins = slots[np.isin(values, list(same))]
    suspects = np.flatnonzero(np.isin(slots, np.union1d(np.intersect1d(slots[linked], slots[~linked]), twins)))
    described = set(np.intersect1d(values[suspects], facts[:, 0][~np.isin(values, list(same))]).tolist())

    def preference(fact: int) -> tuple[int, bool]:
        """A thing with a name or facts says more than a literal, and a bare link says less."""
        value = int(values[fact])
        is_opaque = v.local_name(triples.texts[value]).isascii()
        return (0 if value in names or value in described else 2, is_opaque) if linked[fact] else (1, False)

    def spellings(value: int, is_link: bool) -> set[str]:
        texts = [triples.texts[name] for name in names.get(value, ())]
        return {
            fold(text) for text in texts or [v.local_name(triples.texts[value]) if is_link else triples.texts[value]]
        } - {""}

    # A literal is the same as a link that it spells, but two things of one name are still two.
    seen: set[tuple[int, object, bool]] = set()
    ordered = [(fact, int(slots[fact]), int(values[fact])) for fact in sorted(suspects.tolist(), key=preference)]
    for fact, slot, value in ordered:
        is_link, thing = bool(linked[fact]), same.get(value, value)
        own = spellings(value, is_link)
        found[fact] = (slot, thing, True) in seen or any((slot, text, not is_link) in seen for text in own)
        seen.update((slot, mark, is_link) for mark in (thing, *own))
    return found
