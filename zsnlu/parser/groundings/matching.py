"""Find the words of a question in cells: as typed, as read aloud, or in other words."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np

from zsnlu.kb.index.words import LONGEST_SPELLING, Fit, Hit
from zsnlu.kb.schema.columns import Kind
from zsnlu.parser.drafts import Workspace
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import Features, graded, size_of
from zsnlu.ranker.surface import common_length, edits, tell_apart
from zsnlu.text.normal import fold
from zsnlu.text.operators import agreement, phrase, sides
from zsnlu.text.spelling import joined, script, spellings
from zsnlu.vectors.encoder import plain_vector
from zsnlu.vectors.table import unit

_MOST_MATCHES, _LIKE_A_VALUE, _LONG_WORD = 40, 0.62, 4
_NUMBER = re.compile(r"\d+")
PLAIN = ("typed", "heard")


class Match(NamedTuple):
    start: int
    end: int
    spelling: str
    how: str
    hit: Hit
    likeness: Features = {}  # noqa: RUF012  # never changed


def _inside_a_number(pieces: list[str], space: Workspace, at: int) -> bool:
    """Between the tokens of 2.5 or 1,200."""
    text, tokens = space.utterance.normal, space.utterance.question.tokens
    if not 0 < at < len(tokens) or tokens[at - 1].end < tokens[at].start:
        return False
    around = text[max(0, tokens[at].start - 2) : tokens[at].start + 4]
    digits = pieces[at - 1][-1:].isdigit() and pieces[at][:1].isdigit() and around[1:3].isdigit()
    return digits or "." in (pieces[at - 1], pieces[at])


def _least_fit(text: str, first_script: str, bounded: bool, by_sound: bool) -> int:
    """The likelier that some letters meet by chance, the firmer the boundaries that a cell must have around them."""
    if (by_sound and len(text) <= 1 + (first_script == "kanji")) or (not bounded and len(text) == 1):
        return Fit.WHOLE + 1
    if not bounded and (len(text) <= 3 or first_script == "hiragana"):
        return Fit.ITEM
    return Fit.WORD if by_sound or len(text) <= (1 if first_script in ("kanji", "katakana") else 2) else Fit.PART


def _spelled(space: Workspace) -> Iterator[Match]:
    utterance, index = space.utterance, space.store.words
    words, written = utterance.words, spellings(utterance.question.tokens)
    heard = [word.reading if word.key == piece else piece for word, piece in zip(words, written, strict=True)]
    for start in range(space.alignment.first_read, utterance.size):
        if not written[start] or _inside_a_number(written, space, start):
            continue
        for how, pieces in zip(PLAIN, (written, heard), strict=True):
            for end in range(start + 1, utterance.size + 1):
                text = joined(pieces[start:end])
                if len(text) > LONGEST_SPELLING or not index.occurs(text.rstrip("ーが") or text):
                    break
                if not pieces[end - 1] or _inside_a_number(written, space, end):
                    continue
                text = text if index.occurs(text) or len(text) < _LONG_WORD else text.rstrip("ー")
                by_sound = how == "heard"
                bounded = words[start].content and (words[end - 1].content or len(text) > 2)
                least = _least_fit(text, script(words[start].surface[0]), bounded, by_sound)
                least = max(least, Fit.PART if words[end - 1].noun else Fit.WORD)
                if least <= Fit.WHOLE and len(text) > by_sound * 2 - 1:
                    hits = index.hits(text, by_sound)
                    yield from (Match(start, end, text, how, hit) for hit in hits if hit.fit >= least)


def _longest(space: Workspace, matches: list[Match]) -> list[Match]:
    """A match gives way to a longer one in the same column, and a sound to a spelling."""
    kept: list[Match] = []
    columns, words = space.store.schema.columns, space.utterance.words
    for match in sorted(matches, key=lambda m: (m.start - m.end, m.how != "typed", -m.hit.fit)):
        start, end, _, how, hit, _ = match
        rivals = [m for m in kept if m.hit.column == hit.column and m.start <= start and end <= m.end]
        same = [m for m in rivals if (m.start, m.end) == (start, end)]
        if any(m.how != how and m.hit.fit >= min(hit.fit, Fit.WORD) for m in same) or any(
            m.hit.rows == hit.rows for m in rivals if m.hit.fit >= hit.fit
        ):
            continue
        longer = [
            m
            for m in kept
            if m.start <= start and end <= m.end and (m.start, m.end) != (start, end) and m.how == "typed"
            if (m.hit.fit == Fit.WHOLE and columns[m.hit.column].kind == Kind.NAME and hit.fit < Fit.WHOLE)
            or (m in rivals and (m.hit.fit == Fit.WHOLE or hit.fit < Fit.WHOLE) and m.hit.fit > Fit.PART)
            if m.hit.fit == Fit.WHOLE or words[m.end - 1].content
        ]  # fmt: skip
        if not longer:
            # Spaces and signs in running text do not set an item apart.
            if columns[hit.column].kind in (Kind.ADDRESS, Kind.PROSE) and hit.fit == Fit.WORD:
                kept = [m for m in kept if m not in same or m.how != how]
            kept.append(match)
        if len(kept) > 2 * _MOST_MATCHES:
            break
    return kept[:_MOST_MATCHES]


def of_the_edits(said: str, name: str) -> Features:
    """A dropped kana is a slip, a dropped ending a shortening, and another kanji another name."""
    found, slip = edits(said, name), set(said) <= set(name)
    kinds = (
        " for ".join(f"{script(text[0])} {min(len(text), 2)}" if text else "none" for text in pair)
        for pair in found[:3]
    )
    shape = f"edits {min(len(found), 3)} of {size_of(len(said))} letters, none foreign {slip}"
    return dict.fromkeys((shape, *(f"edit {kind} {slip}" for kind in kinds)), 1.0)


def _single_words(space: Workspace) -> list[int]:
    alignment = space.alignment
    return [
        token for token, sort in zip(alignment.tokens, alignment.sorts, strict=True) if sort not in ("asking", "filler")
    ]


def _synonyms(space: Workspace) -> Iterator[Match]:
    utterance, store, vocabulary = space.utterance, space.store, space.store.index.vocabulary
    for start in _single_words(space):
        for end in range(start + 1, min(start + 5, utterance.size) + 1):
            stem, last = utterance.question.key(start, end - 1), utterance.words[end - 1]
            keys = {stem + fold(form) for form in (last.key, last.base, last.lemma)} if last.key else set()
            for number in sorted({number for key in keys for number in vocabulary.synonyms.get(key, ())}):
                spelled = vocabulary.spelled[number]
                hits = (hit for hit in store.words.hits(spelled) if hit.fit > Fit.PART)
                yield from (Match(start, end, spelled, "synonym", hit) for hit in hits)


def _alike(space: Workspace, matches: list[Match]) -> Iterator[Match]:
    """The closest word of the KB by its vector, which is as often a sibling as a synonym."""
    utterance, store = space.utterance, space.store
    vocabulary, table = store.index.vocabulary, store.index.language.encoder.table
    whole = reduce(or_, (token_set(m.start, m.end) for m in matches if m.hit.fit > Fit.WORD and m.how == "typed"), 0)
    alone = [token for token in _single_words(space) if not utterance.words[token].key.isdecimal()]
    linked = [link.span for link in utterance.reading.links if link.role == "obj"]
    spans = dict.fromkeys([*((n, n + 1) for n in alone), *(utterance.compounds[n] for n in alone), *linked])
    if not (vocabulary.words and (open_spans := [span for span in spans if token_set(*span) & ~whole])):
        return
    tuned = np.array([utterance.reading.sentence.sense(span).vector for span in open_spans]) @ vocabulary.tuned.T
    sums = [sum(plain_vector(table, word) for word in utterance.words[a:b]) for a, b in open_spans]
    plain = unit(np.array(sums)) @ vocabulary.plain.T
    both = tuned + plain
    for row, best in enumerate(both.argmax(axis=1).tolist()):
        (start, end), spelled = open_spans[row], vocabulary.spelled[best]
        said, by_tuned, by_plain = utterance.question.key(start, end), float(tuned[row, best]), float(plain[row, best])
        shared = common_length(said, spelled) / len(said) if spelled and said else 0
        if "人名" in utterance.words[start].detail:  # 由美 is not 由美子, however close their vectors
            continue
        if max(by_tuned, by_plain) + 0.2 * shared > _LIKE_A_VALUE and spelled and said != spelled:
            lead = by_tuned + by_plain - float(np.partition(both[row], -2)[-2]) if both.shape[1] > 1 else 0.0
            likeness = graded("alike tuned", by_tuned) | graded("alike plain", by_plain) | graded("alike lead", lead)
            likeness |= graded("alike letters", shared) | graded("alike ranks", table.rarity(said))
            likeness |= of_the_edits(said, spelled) if shared > 0.5 else {}
            likeness |= {
                "alike but in another cell": bool(space.matched & token_set(start, end)),
                "alike holds it": spelled in said,
                "alike is cut from it": shared == 1,
            }
            hits = (hit for hit in store.words.hits(spelled)[:3] if hit.fit > Fit.PART)
            yield from (Match(start, end, spelled, "alike", hit, likeness) for hit in hits)


def _cut(space: Workspace) -> Iterator[Match]:
    """The stem of a verb, and the ends of a long word that no cell holds."""
    words = space.store.words
    for token in (token for token in _single_words(space) if not space.matched >> token & 1):
        word, pieces = space.utterance.words[token], list[str]()
        if not word.noun:
            pieces = [stem for stem in [fold(word.base)[:-1]] if stem and max(stem) >= "一" and words.occurs(stem)]
        elif len(word.key) >= _LONG_WORD:
            ends = ((word.key[:size], word.key[-size:]) for size in range(min(len(word.key), 20) - 1, 2, -1))
            pieces = next((found for pair in ends if (found := list(filter(words.occurs, pair)))), [])
        for piece in pieces:
            how, share = "cut" if word.noun else "stem", graded("cut share", len(piece) / len(word.key))
            share[f"{how} off {script(word.surface[0])} {min(len(word.key) - len(piece), 3)}"] = 1
            yield from (Match(token, token + 1, piece, how, hit, share) for hit in words.hits(piece)[:3])


def in_the_sentence(space: Workspace, start: int, end: int, sort: str) -> Features:
    utterance, chances = space.utterance, space.alignment.chances
    one, two = utterance.following(end)
    features = {f"{sort} before {one}": 1.0, f"words before {two}": 1.0, f"{sort} tokens": min(end - start, 6) / 3}
    features[f"{sort} in preamble"] = start < utterance.preamble
    features[f"{sort} attached {utterance.attached(start)} {utterance.attached(end)}"] = 1
    tokens = token_set(start, end)
    features |= {f"words in cue {cue.name}": 1 for cue in utterance.all_cues if not tokens & ~cue.tokens}
    features[f"{sort} in a header"] = space.alignment.in_a_header(space.alignment.slots_in(start, end))
    features[f"{sort} without a noun"] = not any(word.noun for word in utterance.words[start:end])
    features[f"{sort} quoted"] = utterance.lemma(start - 1) in "「『" and utterance.lemma(end) in "」』"
    for role in ("subj", "obj", "pred"):
        features |= graded(f"{sort} tagged {role}", sum(chances[role][start:end]) / (end - start))
    return features


def _means_another_thing(space: Workspace, match: Match) -> bool:
    """Where a cell only seems to hold the words, or a typed reading says it better."""
    utterance, kind, tokens = space.utterance, space.store.schema.columns[match.hit.column].kind, token_set(*match[:2])
    if kind in (Kind.DAYS, Kind.HOURS) and any(
        time.days and token_set(*span) & tokens for span, time in utterance.times
    ):
        return True
    if kind == Kind.AMOUNT and match.hit.fit < Fit.WHOLE and phrase("tax_basis").fullmatch(match.spelling):
        return True
    if match.how in PLAIN:  # 由美 is not 由美子
        return (
            match.hit.fit == Fit.PART and "人名" in utterance.words[match.end - 1].detail and match.spelling[-1] >= "一"
        )
    return match.how != "synonym" and differ(utterance.question.key(*match[:2]), match.spelling)


def differ(said: str, name: str) -> bool:
    """By a digit, a kanji amid like ones, or a direction. That is another thing, and no slip."""
    numbers = set(_NUMBER.findall(said)) - set(_NUMBER.findall(name))
    return bool(numbers) or tell_apart(said, name) or agreement(sides(said), sides(name))[1]


def find_matches(space: Workspace) -> list[Match]:
    matches = _longest(space, list(_spelled(space)))
    for match in matches:
        space.matched |= token_set(match.start, match.end) if match.hit.fit > Fit.PART and match.how == "typed" else 0
        is_a_name = match.hit.fit == Fit.WHOLE and space.store.schema.columns[match.hit.column].kind == Kind.NAME
        space.whole_names |= token_set(match.start, match.end) * (is_a_name and len(match.spelling) > 4)
    spelled = {(m.start, m.end, m.hit.column) for m in matches if m.hit.fit > Fit.PART}
    known = {(m.start, m.end, m.hit.column, m.hit.rows): m for m in matches}
    for match in chain(_synonyms(space), _alike(space, matches), _cut(space)):
        if (match.start, match.end, match.hit.column) not in spelled:
            known.setdefault((match.start, match.end, match.hit.column, match.hit.rows), match)
    return [match for match in known.values() if not _means_another_thing(space, match)][: 2 * _MOST_MATCHES]
