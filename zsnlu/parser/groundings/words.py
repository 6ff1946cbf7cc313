"""Conditions from the words that cells hold, and from the names that the ranker linked."""

from collections.abc import Iterator

from zsnlu.kb.index.words import Fit
from zsnlu.kb.rows import RowSet
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.parser.drafts import Grounding, Step, Workspace
from zsnlu.parser.groundings.matching import PLAIN, Match, differ, find_matches, in_the_sentence, of_the_edits
from zsnlu.parser.utterance import token_set
from zsnlu.parser.weights import Part, graded, size_of
from zsnlu.query.operators import Contains, Named
from zsnlu.ranker.link import Choice
from zsnlu.ranker.surface import common_length
from zsnlu.text.normal import fold
from zsnlu.text.operators import agreement
from zsnlu.text.spelling import script

_LEAST_LINK = 0.1


def _linked_rows(space: Workspace, choice: Choice) -> RowSet:
    store, term = space.store, choice.entry
    if store.graph.is_literal(term):
        return sum({1 << int(store.schema.row_of[s]) for s in store.graph.facts[store.graph.by_value[term][:8], 0]})
    return 1 << int(store.schema.row_of[term]) if store.schema.row_of[term] >= 0 else 0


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
            joint = gap if gap in ("", " ", "の") else "word" if gap.isalpha() else "sign"
            where = f"beside {sort} {side} {goes_on} {joint}"
            found.append((space.alignment.slots[token], space.flags(where, f"{where} {utterance.classes[token]}")))
    return tuple(found)


def _against_rivals(match: Match, matches: list[Match], sort: str, kind: Kind) -> Iterator[str]:
    (start, end, _, _, hit, _), fit = match, match.hit.fit.name.lower()
    rivals = [m for m in matches if m.start <= start and end <= m.end and m.hit.column != hit.column and m.how in PLAIN]
    fits_here = [m.hit.fit for m in matches if m[:2] == match[:2] and m.hit.column == hit.column]
    holding = {
        f"{sort} inside a longer match": any(m.end - m.start > end - start for m in rivals),
        f"{sort} fits better elsewhere": any(m.hit.fit > hit.fit for m in rivals),
        f"{sort} only here": not rivals,
        f"{kind} fits worse here": any(Fit.PART < other < hit.fit for other in fits_here),
        f"{sort} fits better here": max(fits_here) > hit.fit,
        f"{sort} {kind} {fit} fits better here": max(fits_here) > hit.fit,
    }
    return (name for name, holds in holding.items() if holds)


def _of_the_match(space: Workspace, match: Match, sort: str, column: Column) -> list[str]:
    utterance, (start, end, spelling, how, hit, _) = space.utterance, match
    fit, tokens, rest = hit.fit.name.lower(), token_set(start, end), hit.example[hit.at + len(spelling) :]
    amounts = [token_set(*span) for span, *_ in utterance.amounts if token_set(*span) & tokens]
    return [
        f"{how} {column.kind}",
        f"{how} {fit}",
        f"{column.kind} {fit}",
        f"{sort} {fit} in {size_of(hit.rows.bit_count())}",
        f"{how} {utterance.classes[start]}",
        f"{fit} {script(spelling[-1])} of {min(len(spelling), 5)}",
        f"{sort} ends in {utterance.words[end - 1].pos}",
        f"{sort} starts in {utterance.words[start].pos}",
        f"{sort} {how in PLAIN} {fit} among {len(column.rows).bit_length() // 2} cells",
        *[f"match of {utterance.lemma(start)}"] * (end - start == 1),
        *[f"{sort} alias"] * hit.alias,
        *(f"{sort} part goes on in {script(letter)} {min(len(rest), 3)}" for letter in rest[: hit.fit == Fit.PART]),
        *[f"{sort} in every row"] * (hit.rows == column.holders),
        *[f"{sort} {fit} in an amount"] * bool(amounts),
        *[f"{sort} cuts an amount"] * any(amount & ~tokens for amount in amounts),
        *[f"{sort} {column.kind} in a time"] * any(token_set(*span) & tokens for span, _ in utterance.times),
    ]


def _grounding(
    space: Workspace, match: Match, matches: list[Match], links: list[tuple[int, RowSet, float]]
) -> Grounding:
    utterance, (start, end, spelling, how, hit, likeness) = space.utterance, match
    column: Column = space.store.schema.columns[hit.column]
    sort, fit, tokens = "name" if column.kind == Kind.NAME else "value", hit.fit.name.lower(), token_set(start, end)
    rarity, slots = max(map(utterance.rarity, utterance.words[start:end])), space.alignment.slots_in(start, end)
    names = [*_of_the_match(space, match, sort, column), *_against_rivals(match, matches, sort, column.kind)]
    if column.predicate is not None:
        held = space.alignment.headers.sides[column.predicate]
        names += [f"side {side} before {utterance.following(end)[0]}" for side in held]
        names += [f"words followed by a side {agreement(utterance.sides_after(end), held)}"]
    features = dict.fromkeys(names, 1.0) | likeness | in_the_sentence(space, start, end, sort)
    features |= graded(f"{sort} share of cell", len(spelling) / len(hit.example)) | graded(f"{sort} rarity", rarity)
    features |= graded(f"{sort} {how in PLAIN} {fit} share of cell", len(spelling) / len(hit.example))
    features |= graded(f"{sort} share of rows", hit.rows.bit_count() / column.holders.bit_count())
    features |= graded(
        f"{sort} linked", max((p for at, rows, p in links if at & tokens and rows & hit.rows), default=0)
    )
    features |= graded(f"{sort} like a header", float(space.alignment.raw[slots, :, 0].max(initial=0)))
    node = Contains(
        column, spelling, hit.fit.value, how == "heard", utterance.typed(start, end) if how in PLAIN else spelling
    )
    step = Step((space.weights.part(features),), tokens, space.reader(column), _beside(space, match, sort))
    scope = space.scope_of(hit.rows if column.kind == Kind.NAME else column.holders)
    return Grounding(node, hit.rows, scope, start, end, sort if how in PLAIN else f"{sort} reworded", step)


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
            if differ(said, name) and all(differ(said, fold(other)) for other in store.graph.other_names(choice.entry)):
                continue
            features = graded("link", choice.probability) | in_the_sentence(space, start, end, "link")
            features |= graded("link letters", common_length(said, name) / len(said))
            features |= of_the_edits(said, name)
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


def _is_the_table(space: Workspace, match: Match) -> bool:
    """In a table of 彫刻, that word means all the rows, and not those with it in their names."""
    column, alignment = space.store.schema.columns[match.hit.column], space.alignment
    named = alignment.naming_a_table.get(alignment.slots.get(match.start, -1), ())
    alone = space.utterance.compounds[match.start] == (match.start, match.end)
    return alone and column.kind == Kind.NAME and column.table in named and match.hit.fit != Fit.WHOLE


def ground_words(space: Workspace) -> list[Grounding]:
    matches = [match for match in find_matches(space) if not _is_the_table(space, match)]
    links = [
        (token_set(*link.span), _linked_rows(space, choice), choice.probability)
        for link in space.utterance.reading.links
        for choice in link.choices[:3]
        if link.role != "pred"
    ]
    found = [_grounding(space, match, matches, links) for match in matches]
    return [*found, *_from_links(space, found)]
