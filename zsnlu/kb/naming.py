"""Find what each thing is called, wherever its vocabulary puts that."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from zsnlu.kb import vocabulary as v
from zsnlu.kb.flatten import Flattened, Route
from zsnlu.kb.triples import Triples
from zsnlu.kb.vocabulary import BLANK, IRI

LONGEST_NAME = 300
_GIVEN, _WEAK = -1, len(v.NAMES)
_GUESS, _ALIAS = _WEAK + 1, _WEAK + 2


@dataclass
class Naming:
    names: dict[int, list[int]] = field(default_factory=dict)  # thing -> its name literals, the one to show first
    aliases: dict[int, list[int]] = field(default_factory=dict)
    source: dict[int, int] = field(default_factory=dict)  # thing -> the route of the name to show
    routes: set[int] = field(default_factory=set)  # routes that do nothing but name
    alias_routes: set[int] = field(default_factory=set)


def _declared_names(triples: Triples) -> set[str]:
    """Predicates that only the KB's schema shows to be names: by their label, or as a kind of name."""
    texts, used = triples.texts, np.unique(triples.rows[:, 1])
    labels, kinds = (
        pairs[np.isin(pairs[:, 0], used)].tolist() for pairs in map(triples.pairs, (v.LABEL, v.SUBPROPERTY))
    )
    by_label = {texts[predicate] for predicate, label in labels if texts[label].strip().lower() in v.NAMES}
    return by_label | {texts[predicate] for predicate, kind in kinds if v.local_words(texts[kind]) in v.NAMES}


def _rank(route: Route, declared: set[str], given: Collection[str]) -> int | None:
    """How good a name a route leads to; lower is better."""
    first, *rest = (v.local_words(step) for step in route.steps)
    if route.role:
        return None
    if route.steps[0] in given and v.CARRIERS.issuperset(rest):
        return _GIVEN
    if v.ALIASES.fullmatch(first) or (first in v.NAMES and rest and v.ALIASES.fullmatch(rest[-1])):
        return _ALIAS if all(step in v.CARRIERS or v.ALIASES.fullmatch(step) for step in rest) else None
    if not v.CARRIERS.issuperset(rest) or route.steps[0].startswith(v.COLUMN):  # a table's reader chose its names
        return None
    if first in v.NAMES:
        return v.NAMES.index(first)
    if route.steps[0] in declared:
        return _WEAK
    return _WEAK + first.endswith((" name", "名", "名称")) if v.WEAK_NAMES.fullmatch(first) else None


def _language_rank(form: str) -> int:
    return 0 if form in v.JAPANESE else 2 if form.startswith("@") else 1


def find_names(triples: Triples, flat: Flattened, given: Collection[str]) -> Naming:
    """`given` are the predicates that the owner says are names."""
    naming = Naming()
    literal = ~triples.has_form(IRI, BLANK)
    language = np.array([_language_rank(form) for form in triples.forms])[triples.form_of]
    ranked, declared = [], _declared_names(triples)
    for number, route in enumerate(flat.routes):
        if (rank := _rank(route, declared, given)) is not None:
            rows = flat.rows[flat.rows[:, 1] == number]
            rows = rows[literal[rows[:, 2]]]
            # Among guesses such as 施設名 and 都道府県名, the one that tells things apart is the name.
            distinct = len(np.unique(rows[:, 2]))
            if rank != _GUESS or 2 * distinct >= len(rows):
                ranked.append((rank, -distinct, number, rows))
    for rank, _, number, rows in sorted(ranked, key=lambda item: item[:3]):
        rows = rows[np.lexsort((rows[:, 2], language[rows[:, 2]]))]
        for thing, _, text, _ in rows.tolist():
            if triples.texts[text].strip() in v.BLANKS or len(triples.texts[text]) > LONGEST_NAME:
                continue
            if rank == _ALIAS:
                naming.aliases.setdefault(thing, []).append(text)
            elif naming.source.setdefault(thing, number) == number or rank < _WEAK:
                names = naming.names.setdefault(thing, [])
                is_given = flat.routes[naming.source[thing]].steps[0] in given
                if names and language[text] < language[names[0]] and not is_given:
                    names.insert(0, text)
                    naming.source[thing] = number
                else:
                    names.append(text)
        if rank < _WEAK or flat.routes[number].steps[0].startswith(v.SKOS):
            naming.routes.add(number)
        if rank == _ALIAS:
            naming.alias_routes.add(number)
    named_by = Counter(naming.source.values())
    naming.routes |= {number for _, _, number, rows in ranked if 2 * named_by[number] > len(rows)}
    return naming


def name_nodes(triples: Triples) -> np.ndarray:
    """IRIs that are names, not things, as SKOS-XL and IMI allow: only name predicates lead to them."""
    rows, size = triples.rows, len(triples.texts)
    words = {predicate: v.local_words(triples.texts[predicate]) for predicate in np.unique(rows[:, 1]).tolist()}
    words = {p: text for p, text in words.items() if not triples.texts[p].startswith(v.COLUMN)}
    naming = np.isin(rows[:, 1], [p for p, text in words.items() if text in v.NAMES or v.ALIASES.fullmatch(text)])
    spelling = np.isin(rows[:, 1], [p for p, text in words.items() if text in v.CARRIERS and text not in v.NAMES])
    nodes = np.zeros(size, bool)
    nodes[np.intersect1d(rows[naming, 2], rows[spelling, 0])] = True
    nodes[rows[~naming, 2]] = False
    return nodes & triples.has_form(IRI)


def standalone(triples: Triples) -> np.ndarray:
    """The things in their own right: IRIs, and blank nodes that nothing holds or that have a unique name."""
    blank, rows = triples.has_form(BLANK), triples.rows
    things = ~blank
    things[np.setdiff1d(rows[blank[rows[:, 0]], 0], rows[:, 2])] = True
    predicates = np.unique(rows[:, 1]).tolist()
    naming = [predicate for predicate in predicates if v.local_words(triples.texts[predicate]) in v.NAMES]
    named = rows[np.isin(rows[:, 1], naming)]
    unique = np.bincount(named[:, 2], minlength=len(blank))[named[:, 2]] == 1
    things[named[unique, 0]] = True
    return things
