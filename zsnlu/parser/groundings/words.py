"""Words that cells hold: as typed, as read aloud, in other words, or as the ranker linked them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from zsnlu.kb.index.words import LONGEST_SPELLING, Fit, Hit
from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import Features, Part, graded, size_of
from zsnlu.query.operators import Contains, Named
from zsnlu.ranker.link import Choice
from zsnlu.ranker.surface import common_length, tell_apart
from zsnlu.text.normal import fold
from zsnlu.text.spelling import joined, script, spellings
from zsnlu.vectors.encoder import plain_vector
from zsnlu.vectors.table import unit

_MOST_MATCHES, _LIKE_A_VALUE, _LEAST_LINK, _LONG_WORD = 40, 0.62, 0.1, 4
_PLAIN = ("typed", "heard")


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


def _spelled(space: Workspace) -> Iterator[Match]:
    utterance, index = space.utterance, space.store.words
    words, written = utterance.words, spellings(utterance.question.tokens)
    heard = [word.reading if word.key == piece else piece for word, piece in zip(words, written, strict=True)]
    for start in range(utterance.size):
        if not written[start] or _inside_a_number(written, space, start):
            continue
        for how, pieces in zip(_PLAIN, (written, heard), strict=True):
            for end in range(start + 1, utterance.size + 1):
                text = joined(pieces[start:end])
                if len(text) > LONGEST_SPELLING or not index.occurs(text.rstrip("ーが") or text):
                    break
                if not pieces[end - 1] or _inside_a_number(written, space, end):
                    continue
                text = text if index.occurs(text) or len(text) < _LONG_WORD else text.rstrip("ー")
                by_sound = how == "heard"
                hits = index.hits(text, by_sound) if index.occurs(text) and len(text) > by_sound * 2 - 1 else ()
                bounded = words[start].content and (words[end - 1].content or len(text) > 2)
                for hit in hits:
                    part_is_long = len(text) > (1 if script(text[0]) == "kanji" else 2)
                    if (bounded or (hit.fit >= Fit.ITEM and len(text) > 1) or len(text) > 3) and (
                        hit.fit > Fit.PART or part_is_long
                    ):
                        if not by_sound or (
                            hit.fit > Fit.PART and len(text) > 1 + (script(words[start].surface[0]) == "kanji")
                        ):
                            yield Match(start, end, text, how, hit)


def _longest(matches: list[Match]) -> list[Match]:
    """A match gives way to a longer one in the same column, and a sound to a spelling."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda m: (m.start - m.end, m.how != "typed", -m.hit.fit)):
        start, end, _, how, hit, _ = match
        rivals = [m for m in kept if m.hit.column == hit.column and m.start <= start and end <= m.end]
        same = [m for m in rivals if (m.start, m.end) == (start, end)]
        if any(m.how != how and m.hit.fit >= hit.fit for m in same) or any(
            m.hit.rows == hit.rows for m in rivals if m.hit.fit >= hit.fit
        ):
            continue
        if (
            not any(
                m.hit.fit > Fit.PART and m.how == "typed" and m.spelling[-1] >= "ゖ" for m in rivals if m not in same
            )
            or hit.fit == Fit.WHOLE
        ):
            kept.append(match)
    return kept[:_MOST_MATCHES]


def _reworded(space: Workspace, matches: list[Match]) -> Iterator[Match]:
    """Synonyms, like words, and the ends of a long word that no cell holds."""
    utterance, store = space.utterance, space.store
    vocabulary, encoder = store.index.vocabulary, store.index.language.encoder
    whole = sum({token_set(m.start, m.end) for m in matches if m.hit.fit > Fit.WORD and m.how == "typed"})
    singles = [
        (n, n + 1)
        for n in space.alignment.tokens
        if space.alignment.sorts[space.alignment.slots[n]] in ("noun", "other")
    ]
    runs = [
        (n, end)
        for n, _ in singles
        for end in range(n + 2, min(n + 4, utterance.size) + 1)
        if utterance.words[end - 1].key
    ]
    for start, end in singles + runs:
        key = utterance.question.key(start, end)
        for number in vocabulary.synonyms.get(key) or vocabulary.synonyms.get(
            fold(utterance.lemma(start)) * (end - start == 1), ()
        ):
            spelled = vocabulary.spelled[number]
            yield from (
                Match(start, end, spelled, "synonym", hit) for hit in store.words.hits(spelled) if hit.fit > Fit.PART
            )
    linked = [link.span for link in utterance.reading.links if link.role == "obj"]
    spans = [
        span
        for span in dict.fromkeys([*singles, *(utterance.compounds[n] for n, _ in singles), *linked])
        if token_set(*span) & ~whole
    ]
    if not (spans and vocabulary.words):
        return
    tuned = np.array([utterance.reading.sentence.sense(span).vector for span in spans]) @ vocabulary.tuned.T
    plain = (
        unit(np.array([sum(plain_vector(encoder.table, w) for w in utterance.words[a:b]) for a, b in spans]))
        @ vocabulary.plain.T
    )
    for row, best in enumerate((tuned + plain).argmax(axis=1).tolist()):
        (start, end), spelled = spans[row], vocabulary.spelled[best]
        said = utterance.question.key(start, end)
        shared = common_length(said, spelled) / len(said) if spelled else 0
        if max(tuned[row, best], plain[row, best]) + 0.2 * shared > _LIKE_A_VALUE and spelled and said != spelled:
            likeness = graded("alike tuned", float(tuned[row, best])) | graded("alike plain", float(plain[row, best]))
            likeness |= graded("alike letters", shared) | {"alike but told apart": tell_apart(said, spelled)}
            likeness |= {
                "alike but in another cell": bool(space.matched & token_set(start, end)),
                "alike holds it": spelled in said,
            }
            yield from (
                Match(start, end, spelled, "alike", hit, likeness)
                for hit in store.words.hits(spelled)[:3]
                if hit.fit > Fit.PART
            )
    for start, end in singles:
        word = utterance.words[start]
        if len(word.key) >= _LONG_WORD and not space.matched >> start & 1:
            ends = ((word.key[:size], word.key[-size:]) for size in range(len(word.key) - 1, 2, -1))
            for piece in next((found for pair in ends if (found := list(filter(store.words.occurs, pair)))), ()):
                share = graded("cut share", len(piece) / len(word.key))
                yield from (Match(start, end, piece, "cut", hit, share) for hit in store.words.hits(piece)[:3])


def _linked_rows(space: Workspace, choice: Choice) -> RowSet:
    store, term = space.store, choice.entry
    if store.graph.is_literal(term):
        return sum({1 << int(store.schema.row_of[s]) for s in store.graph.facts[store.graph.by_value[term][:8], 0]})
    return 1 << int(store.schema.row_of[term]) if store.schema.row_of[term] >= 0 else 0


def _in_the_sentence(space: Workspace, start: int, end: int, sort: str) -> Features:
    utterance, chances = space.utterance, space.alignment.chances
    one, two = utterance.following(end)
    features = {f"{sort} before {one}": 1.0, f"words before {two}": 1.0, f"{sort} tokens": min(end - start, 6) / 3}
    features[f"{sort} in preamble"] = start < utterance.preamble
    features[f"{sort} attached {utterance.attached(start)} {utterance.attached(end)}"] = 1
    for role in ("subj", "obj", "pred"):
        features |= graded(f"{sort} tagged {role}", sum(chances[role][start:end]) / (end - start))
    return features


def _beside(space: Workspace, match: Match, sort: str) -> tuple[tuple[int, Part], ...]:
    """A word next to a match may make it another name: the 北部 of 北部図書館, the Max of 15 Pro Max."""
    utterance, hit, found = space.utterance, match.hit, []
    for side, direction, edge, goes_on in (
        ("before", -1, match.start - 1, hit.at > 0),
        ("after", 1, match.end, hit.at + len(match.spelling) < len(hit.example)),
    ):
        token = next((n for n in (edge, edge + direction) if n in space.alignment.slots), None)
        if token is not None and utterance.words[token].noun:
            gap = utterance.between(*((token + 1, match.start) if direction < 0 else (match.end, token)))
            where = f"beside {sort} {side} {goes_on} {gap if gap in ('', ' ', 'の') else 'word' if gap.isalpha() else 'sign'}"
            found.append((space.alignment.slots[token], space.flags(where, f"{where} {utterance.classes[token]}")))
    return tuple(found)


def _grounding(
    space: Workspace, match: Match, matches: list[Match], links: list[tuple[int, RowSet, float]]
) -> Grounding:
    utterance, (start, end, spelling, how, hit, likeness) = space.utterance, match
    column: Column = space.store.schema.columns[hit.column]
    sort, fit, tokens = "name" if column.kind == Kind.NAME else "value", hit.fit.name.lower(), token_set(start, end)
    rarity = max(space.store.index.language.encoder.table.rarity(word.base) for word in utterance.words[start:end])
    rivals = [
        m for m in matches if m.start <= start and end <= m.end and m.hit.column != hit.column and m.how in _PLAIN
    ]
    slots = space.alignment.slots_in(start, end)
    names = [
        f"{how} {column.kind}", f"{how} {fit}", f"{column.kind} {fit}", f"{sort} {fit} in {size_of(hit.rows.bit_count())}",
        f"{how} {utterance.classes[start]}", f"{fit} {script(spelling[-1])} of {min(len(spelling), 5)}",
        f"{sort} ends in {utterance.words[end - 1].pos}", f"{sort} starts in {utterance.words[start].pos}",
        *[f"match of {utterance.lemma(start)}"] * (end - start == 1), *[f"{sort} alias"] * hit.alias,
        *[f"{sort} inside a longer match"] * any(m.end - m.start > end - start for m in rivals),
        *[f"{sort} fits better elsewhere"] * any(m.hit.fit > hit.fit for m in rivals),
        *[f"{sort} only here"] * (not rivals),
        *[f"{sort} fits better here"] * any(m[:2] == match[:2] and m.hit.column == hit.column and m.hit.fit > hit.fit for m in matches),
        *[f"{sort} in every row"] * (hit.rows == column.holders),
        *[f"{sort} {fit} in an amount"] * any(token_set(*span) & tokens for span, *_ in utterance.amounts),
        *[f"{sort} cuts an amount"] * any(token_set(*s) & tokens and token_set(*s) & ~tokens for s, *_ in utterance.amounts),
        *[f"{sort} {column.kind} in a time"] * any(token_set(*span) & tokens for span, _ in utterance.times),
    ]  # fmt: skip
    if column.predicate is not None:
        names += [
            f"side {side} before {utterance.following(end)[0]} {utterance.lemma(end)}"
            for side in space.alignment.headers.sides[column.predicate]
        ]
    features = dict.fromkeys(names, 1.0) | likeness | _in_the_sentence(space, start, end, sort)
    features |= graded(f"{sort} share of cell", len(spelling) / len(hit.example)) | graded(f"{sort} rarity", rarity)
    features |= graded(f"{sort} share of rows", hit.rows.bit_count() / column.holders.bit_count())
    features |= graded(
        f"{sort} linked", max((p for at, rows, p in links if at & tokens and rows & hit.rows), default=0)
    )
    features |= graded(f"{sort} like a header", float(space.alignment.raw[slots, :, 0].max(initial=0)))
    node = Contains(
        column, spelling, hit.fit.value, how == "heard", utterance.typed(start, end) if how in _PLAIN else spelling
    )
    step = Step((space.weights.part(features),), tokens, space.reader(column), _beside(space, match, sort))
    scope = space.scope_of(hit.rows if column.kind == Kind.NAME else column.holders)
    return Grounding(node, hit.rows, scope, start, end, sort if how in _PLAIN else f"{sort} reworded", step)


def _from_links(space: Workspace, found: list[Grounding]) -> Iterator[Grounding]:
    """The ranker also finds names with a slip in them, and abbreviations."""
    store = space.store
    for link in (link for link in space.utterance.reading.links if link.role != "pred"):
        (start, end), tokens = link.span, token_set(*link.span)
        for choice in (choice for choice in link.choices[:2] if choice.probability > _LEAST_LINK):
            rows, label = _linked_rows(space, choice), store.graph.label(choice.entry)
            if not rows or any(
                not tokens & ~g.step.tokens and g.rows & rows for g in found if "reworded" not in g.sort
            ):
                continue
            said, name = space.utterance.question.key(start, end), fold(label)
            features = graded("link", choice.probability) | _in_the_sentence(space, start, end, "link")
            features |= graded("link letters", common_length(said, name) / len(said)) | {
                "link told apart": tell_apart(said, name)
            }
            features |= graded("link share of name", common_length(said, name) / (len(name) or 1))
            features["link with other digits or letters"] = not {c for c in said if c.isascii()} <= set(name)
            features[f"link literal {store.graph.is_literal(choice.entry)}"] = 1
            step = Step((space.weights.part(features),), tokens)
            if not store.graph.is_literal(choice.entry):
                yield space.ground(Named((store.graph.text(choice.entry),)), rows, link.span, "name reworded", step)
            for hit in store.words.hits(name)[:2] if store.graph.is_literal(choice.entry) and name else ():
                column = store.schema.columns[hit.column]
                node = Contains(column, name, hit.fit.value, words=label)
                yield space.ground(
                    node, column.holders, link.span, "value reworded", step._replace(readers=space.reader(column))
                )


def ground_words(space: Workspace) -> list[Grounding]:
    matches = _longest(list(_spelled(space)))
    for match in matches:
        space.matched |= token_set(match.start, match.end) if match.hit.fit > Fit.PART and match.how == "typed" else 0
    known = {(m.start, m.end, m.hit.column, m.hit.rows) for m in matches}
    for match in _reworded(space, list(matches)):
        if (key := (match.start, match.end, match.hit.column, match.hit.rows)) not in known and len(
            matches
        ) < 2 * _MOST_MATCHES:
            known.add(key)
            matches.append(match)
    links = [
        (token_set(*link.span), _linked_rows(space, choice), choice.probability)
        for link in space.utterance.reading.links
        for choice in link.choices[:3]
        if link.role != "pred"
    ]
    found = [_grounding(space, match, matches, links) for match in matches]
    return [*found, *_from_links(space, found)]
