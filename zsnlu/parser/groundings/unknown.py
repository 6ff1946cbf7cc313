"""Words that may name something which the KB lacks. A look-alike has to beat them."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.groundings.matching import in_the_sentence
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import graded
from zsnlu.query.operators import Unknown

UNKNOWN = "unknown"


def unknown(space: Workspace, start: int, end: int, sort: str = UNKNOWN) -> Grounding:
    """`sort` begins the names of its features."""
    utterance, alignment = space.utterance, space.alignment
    tokens, slots = token_set(start, end), alignment.slots_in(start, end)
    held = "".join("1" if space.matched & alignment.bits[slot] else "0" for slot in slots)
    strange = [slot for slot, bit in zip(slots, held, strict=True) if bit == "0"] or slots
    link = next((link for link in utterance.reading.links if link.span == (start, end)), None)
    words = [utterance.words[alignment.tokens[slot]] for slot in strange]
    names = [
        f"{sort} held {held[:4]}",
        f"{sort} link {link and (link.role, link.entry is None)}",
        *(f"{sort} {utterance.classes[alignment.tokens[slot]]}" for slot in strange),
        *(f"{sort} {what}" for word in words for what in (f"word {word.lemma}", word.detail)),
        *[f"{sort} amount"] * any(token_set(*span) & tokens for span, *_ in utterance.amounts),
        *[f"{sort} time"] * any(token_set(*span) & tokens for span, _ in utterance.times),
        *(f"{sort} cue {cue.name}" for cue in utterance.all_cues if cue.tokens & tokens),
    ]
    features = dict.fromkeys(names, 1.0) | in_the_sentence(space, start, end, sort)
    features |= graded(f"{sort} like a header", float(alignment.raw[strange, :, 0].max(axis=1).min()))
    features |= graded(f"{sort} like a table", min(float(alignment.alike[n].of_tables[:, :2].max()) for n in strange))
    features |= graded(f"{sort} theme", min(alignment.alike[slot].theme for slot in strange))
    features |= graded(f"{sort} rarity", max(map(utterance.rarity, words)))
    step = Step((space.weights.part(features),), tokens)
    return Grounding(Unknown(utterance.typed(start, end)), 0, space.store.everything, start, end, sort, step)


def ground_unknown(space: Workspace, known: list[Grounding]) -> Iterator[Grounding]:
    utterance, alignment = space.utterance, space.alignment
    nouns = (
        token for token, sort in zip(alignment.tokens, alignment.sorts, strict=True) if sort in ("noun", "numeral")
    )
    linked = (link.span for link in utterance.reading.links if link.role != "pred")
    for span in dict.fromkeys([*linked, *(utterance.compounds[token] for token in nouns)]):
        found = any(not token_set(*span) & ~g.step.tokens and "reworded" not in g.sort for g in known)
        if alignment.slots_in(*span) and not found and token_set(*span) & ~space.whole_names:
            yield unknown(space, *span)
