"""The typed form between a mapping and its execution: which things, which of them, and what about them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from zsnlu.text.amounts import Amount


class Step(NamedTuple):
    predicates: tuple[int, ...]  # any of them: a KB may word one relation in several ways
    inverse: bool = False


Path = tuple[Step, ...]


@dataclass(frozen=True)
class OneOf:
    terms: frozenset[int]
    text: str = ""  # a value that lists this, folded, also passes
    loose: bool = False  # ... or that holds it as words anywhere


@dataclass(frozen=True)
class Affirms:
    """The value is not なし, 不可 or the like."""


@dataclass(frozen=True)
class Bound:
    amount: Amount
    orders: tuple[int, ...]  # of the value to the amount: -1, 0, 1


@dataclass(frozen=True)
class Condition:
    path: Path
    test: OneOf | Affirms | Bound
    negated: bool = False


@dataclass(frozen=True)
class Selection:
    named: tuple[int, ...] | None = None  # None: anything in the KB
    via: Path = ()
    kinds: tuple[int, ...] = ()
    ending: str = ""  # of the name, where the KB has no class for the word
    excluded: tuple[int, ...] = ()
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Extreme:
    path: Path
    sign: int


@dataclass(frozen=True)
class Things:
    """Ask for the things themselves."""


@dataclass(frozen=True)
class Count:
    """Ask how many they are."""


@dataclass(frozen=True)
class Values:
    paths: tuple[Path, ...]
    owners: tuple[int, ...] = ()  # for each path, the one thing that it is asked of; with none, all are asked all


@dataclass(frozen=True)
class Holds:
    conditions: tuple[Condition, ...]
    of_all: bool = True  # else of any


@dataclass(frozen=True)
class Same:
    path: Path
    negated: bool = False
    by_year: bool = False


@dataclass(frozen=True)
class Wins:
    """Ask whether this thing alone is at the extreme."""

    thing: int


@dataclass(frozen=True)
class Query:
    selection: Selection
    ask: Things | Count | Values | Holds | Same | Wins
    extreme: Extreme | None = None


Reason = Literal[
    "chat", "no_entity", "no_predicate", "no_value", "no_fact", "no_match", "incomparable", "tie", "unsure",
    "arithmetic", "which_subject", "which_entity", "which_predicate",
]  # fmt: skip


class Declined(Exception):
    """No answer. `reason` names a message, which `details` fill in; `choices` are terms to pick from."""

    def __init__(self, reason: Reason, choices: tuple[int, ...] = (), **details: str) -> None:
        self.reason, self.choices, self.details = reason, choices, details
