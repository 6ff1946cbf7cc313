"""What a word costs when a program makes no use of it. A preamble is cheap; a numeral or a negation is not."""

from zsnlu.parser.alignment import Alignment
from zsnlu.parser.utterance import TokenSet, token_set
from zsnlu.parser.weights import Features, Part, graded


def _grades(alignment: Alignment, slot: int, name: str) -> Features:
    token, alike, chances = alignment.tokens[slot], alignment.alike[slot], alignment.chances
    features: Features = {}
    for grade, value in (
        ("tagged pred", chances["pred"][token]),
        ("tagged name", chances["subj"][token] + chances["obj"][token]),
        ("theme", alike.theme),
        ("weight", alike.size / 2),
        ("rarity", alignment.utterance.rarity(alignment.utterance.words[token])),
        ("like a header", alike.best_header),
    ):
        features |= graded(f"{name} {grade}", value)
    return features


def unread(alignment: Alignment, slot: int, matched: TokenSet, whole_names: TokenSet) -> Part:
    """`matched` are the tokens that some cell holds."""
    utterance, token, sort = alignment.utterance, alignment.tokens[slot], alignment.sorts[slot]
    word, bit = utterance.words[token], 1 << token
    place = "preamble" if token < utterance.preamble else "asked"
    if whole_names & bit:  # what it is made of says nothing
        return alignment.weights.flags(
            "unread in a name", f"unread in a name {place} {bool(whole_names >> token + 1 & 1)}"
        )
    names = [
        f"unread {place} {sort}", f"unread {place} {utterance.classes[token]}", f"unread {word.detail}",
        f"unread word {word.lemma}", f"unread {sort} before {utterance.following(token + 1)[0]}",
        f"unread {sort} in a noun before {utterance.following(utterance.compounds[token][1])[1]}",
        f"unread {sort} attached {utterance.attached(token)} {utterance.attached(token + 1)}",
        *(f"unread {place} cue {name}" for name, cues in utterance.cues.items() for cue in cues if cue.tokens & bit),
        *[f"unread {place} amount {sort}"] * any(token_set(*span) & bit for span, *_ in utterance.amounts),
        *[f"unread {place} time {sort}"] * any(token_set(*span) & bit for span, _ in utterance.times),
        *[f"unread {place} {sort} in a cell"] * bool(matched & bit),
        *[f"unread {place} side"] * bool(alignment.sides[slot]),
        *[f"unread {place} attribute"] * (word.key in alignment.headers.attribute_labels),
        *(f"unread {k.role} {k.entry is not None}" for k in utterance.reading.links if token_set(*k.span) & bit),
    ]  # fmt: skip
    grades = _grades(alignment, slot, f"unread {place} {'noun' if word.noun else 'word'}")
    return alignment.weights.part(dict.fromkeys(names, 1.0) | grades)


def lacked(alignment: Alignment, slot: int) -> Part:
    """As a word for an attribute that the KB does not have."""
    utterance, token, sort = alignment.utterance, alignment.tokens[slot], alignment.sorts[slot]
    word, compound = utterance.words[token], utterance.compounds[token]
    names = [
        f"lacked {sort}", f"lacked {utterance.classes[token]}", f"lacked word {word.lemma}",
        f"lacked {sort} attached {utterance.attached(token)} {utterance.attached(token + 1)}",
        f"lacked {sort} before {utterance.following(compound[1])[0]}",
        *(f"lacked cue {name}" for name, cues in utterance.cues.items() for cue in cues if cue.tokens >> token & 1),
        *["lacked attribute"] * (utterance.question.key(*compound) in alignment.headers.attribute_labels),
        *["lacked side"] * bool(alignment.sides[slot]),
        *(f"lacked {k.role} {k.entry is not None}" for k in utterance.reading.links if k.span[0] <= token < k.span[1]),
    ]  # fmt: skip
    return alignment.weights.part(dict.fromkeys(names, 1.0) | _grades(alignment, slot, f"lacked {word.noun}"))
