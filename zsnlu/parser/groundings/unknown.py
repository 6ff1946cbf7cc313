"""Words that may name something which the KB lacks. A look-alike has to beat them."""

from collections.abc import Iterator

from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.groundings.matching import in_the_sentence
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import graded
from zsnlu.query.operators import Unknown

UNKNOWN = "unknown"


def ground_unknown(space: Workspace, known: list[Grounding]) -> Iterator[Grounding]:
    utterance, alignment = space.utterance, space.alignment
    nouns = [
        token for token, sort in zip(alignment.tokens, alignment.sorts, strict=True) if sort in ("noun", "numeral")
    ]
    links = {link.span: link for link in utterance.reading.links if link.role != "pred"}
    for start, end in dict.fromkeys([*links, *(utterance.compounds[token] for token in nouns)]):
        tokens, slots = token_set(start, end), alignment.slots_in(start, end)
        if not slots or any(not tokens & ~g.step.tokens and "reworded" not in g.sort for g in known):
            continue
        held = "".join("1" if space.matched >> alignment.tokens[slot] & 1 else "0" for slot in slots)
        strange = [slot for slot, bit in zip(slots, held, strict=True) if bit == "0"] or slots
        link, words = links.get((start, end)), [utterance.words[alignment.tokens[slot]] for slot in strange]
        names = [
            f"unknown held {held[:4]}",
            f"unknown link {link and (link.role, link.entry is None)}",
            *{f"unknown {utterance.classes[alignment.tokens[slot]]}" for slot in strange},
            *{f"unknown word {word.lemma}" for word in words},
            *["unknown amount"] * any(token_set(*span) & tokens for span, *_ in utterance.amounts),
            *["unknown time"] * any(token_set(*span) & tokens for span, _ in utterance.times),
            *{f"unknown cue {cue.name}" for cue in utterance.found(*utterance.cues) if cue.tokens & tokens},
        ]
        features = dict.fromkeys(names, 1.0) | in_the_sentence(space, start, end, UNKNOWN)
        features |= graded("unknown like a header", float(alignment.raw[strange, :, 0].max(axis=1).min()))
        features |= graded(
            "unknown like a table", min(float(alignment.alike[n].of_tables[:, :2].max()) for n in strange)
        )
        features |= graded("unknown theme", min(alignment.alike[slot].theme for slot in strange))
        features |= graded("unknown rarity", max(map(utterance.rarity, words)))
        step = Step((space.weights.part(features),), tokens)
        yield Grounding(Unknown(utterance.typed(start, end)), 0, space.store.everything, start, end, UNKNOWN, step)
