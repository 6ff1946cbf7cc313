"""Turn paths through blank nodes into single facts."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.kb import vocabulary as v
from zsnlu.kb.progress import counted
from zsnlu.kb.triples import Triples
from zsnlu.kb.vocabulary import IRI

MAX_DEPTH = 8
MAX_GROWTH = 20  # facts for each triple; only blank nodes shared on a grand scale come near it
MAX_ROLES, LONGEST_ROLE = 300, 12
_WORDED = (v.XSD + "string", *v.JAPANESE)

Trail = tuple[int, ...]  # subject, predicate, object, and so on for each triple from a subject to a value


class Route(NamedTuple):
    """How a subject reaches a value. With a role, the last blank node must also hold that literal."""

    steps: tuple[str, ...]
    role: tuple[str, int] | None = None


@dataclass(frozen=True)
class Flattened:
    routes: list[Route]
    rows: np.ndarray  # subject, route, value, trail (-1 for a plain triple)
    trails: list[Trail]


class _Walker:
    def __init__(self, triples: Triples, inner: np.ndarray) -> None:
        self.triples = triples
        self.inner: list[bool] = inner.tolist()
        self.held: dict[int, list[tuple[int, int]]] = {}
        for node, predicate, value in triples.rows[inner[triples.rows[:, 0]]].tolist():
            self.held.setdefault(node, []).append((predicate, value))
        self.subjects = set(np.unique(triples.rows[:, 0]).tolist())
        self.uses = np.bincount(triples.rows[:, 2], minlength=len(inner))
        self.budget = MAX_GROWTH * len(triples.rows) + 100_000
        self.short_texts = lru_cache(64)(self._short_texts)

    def walk(self, subject: int, predicate: int, node: int) -> Iterator[tuple[tuple[str, ...], Trail]]:
        """Each value under a blank node. A node is entered once, so cycles end."""
        texts = self.triples.texts
        queue: deque[tuple[tuple[str, ...], Trail]] = deque([((texts[predicate],), (subject, predicate, node))])
        seen = {node}
        while queue:
            steps, trail = queue.popleft()
            for step, value in self.held.get(trail[-1], ()):
                self._spend()
                iri = v.MEMBER if texts[step].startswith(v.RDF + "_") else texts[step]
                further = steps if iri == v.REST else (*steps, iri)
                # Of a list's links each item keeps the last, or long lists would take quadratic room.
                longer = (*(trail[:-3] if iri == v.REST and step == trail[-2] else trail), trail[-1], step, value)
                if not self.inner[value]:
                    if iri not in (v.TYPE, v.REST):
                        yield further, longer
                elif value not in seen and len(further) < MAX_DEPTH:
                    seen.add(value)
                    queue.append((further, longer))

    def _spend(self) -> None:
        self.budget -= 1
        if self.budget < 0:
            raise ZsnluError(
                f"the KB's blank nodes unfold into over {MAX_GROWTH} facts a triple. "
                "Give IRIs to the nodes that many things share."
            )

    def _short_texts(self, holder: int) -> list[tuple[int, int]]:
        texts, form = self.triples.texts, self.triples.form
        return [
            pair for pair in self.held[holder][:32] if len(texts[pair[1]]) <= LONGEST_ROLE and form(pair[1]) in _WORDED
        ]

    def roles(self, trail: Trail) -> Iterator[tuple[str, int]]:
        """Short texts beside a value that say what it is to the subject: [ target :x ; note "mentor" ]."""
        triples, (holder, own_step, value) = self.triples, trail[-3:]
        is_target = value in self.subjects or triples.form(value) == IRI
        for step, text in self.short_texts(holder):
            words = v.local_words(triples.texts[step])
            # A name that many nodes share is a role too: [ name "大人" ; price 500 ].
            is_role = words in v.ROLES or (words in v.NAMES and self.uses[text] > 1)
            if step != own_step and (is_role or (is_target and words not in v.CARRIERS)):
                yield triples.texts[step], text


def flatten(triples: Triples, entities: np.ndarray, inner: np.ndarray) -> Flattened:
    """The facts of each term that `entities` marks, reached through the nodes that `inner` marks."""
    rows = triples.rows[entities[triples.rows[:, 0]]]
    nested = inner[rows[:, 2]]
    found: list[tuple[int, Route, Trail]] = []
    if nested.any():
        walker = _Walker(triples, inner)
        for subject, predicate, node in counted(rows[nested].tolist(), "Unfolding blank nodes"):
            for steps, trail in walker.walk(subject, predicate, node):
                found.append((subject, Route(steps), trail))
                found += [(subject, Route(steps, role), trail) for role in walker.roles(trail)]
    uses = Counter(route for _, route, _ in found if route.role)
    rare = set(sorted(uses, key=lambda route: (-uses[route], route))[MAX_ROLES:])
    found = [fact for fact in found if fact[1] not in rare]

    plain = rows[~nested]
    predicates, inverse = np.unique(plain[:, 1], return_inverse=True)
    direct = [Route((triples.texts[predicate],)) for predicate in predicates]
    routes = sorted({*direct, *(route for _, route, _ in found)}, key=lambda route: (route.steps, route.role or ()))
    number = {route: index for index, route in enumerate(routes)}
    plain[:, 1] = np.array([number[route] for route in direct], np.int32)[inverse]
    unfolded = [(subject, number[route], trail[-1], index) for index, (subject, route, trail) in enumerate(found)]
    facts = np.vstack([np.c_[plain, np.full(len(plain), -1, np.int32)], np.array(unfolded, np.int32).reshape(-1, 4)])
    return Flattened(routes, facts, [trail for _, _, trail in found])
