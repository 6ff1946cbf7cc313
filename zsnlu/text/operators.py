"""The words that may call for an operator, and the families of words that exclude each other."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from zsnlu.paths import RESOURCES

_WORDS = tomllib.loads((RESOURCES / "language" / "operators.toml").read_text(encoding="utf-8"))
_FAMILIES = _WORDS["converses"] + _WORDS["families"]
Relation = Literal["<", "<=", "=", ">=", ">"]
Sides = frozenset[tuple[int, int]]  # a family, and one of its members


class Degree(NamedTuple):
    sign: int
    on: dict[str, int]
    about: str

    def end(self, dimension: str) -> int:
        return self.on.get(dimension, self.sign)


DEGREES = {name: Degree(d["sign"], d.get("on", {}), d["about"]) for name, d in _WORDS["degrees"].items()}
DAY_PARTS: dict[str, list[int]] = {name: part["minutes"] for name, part in _WORDS["day_parts"].items()}


@cache
def cue_patterns() -> dict[str, re.Pattern[str]]:
    more = {name: entry["words"] for name, entry in (_WORDS["degrees"] | _WORDS["day_parts"]).items()}
    return {name: re.compile(words) for name, words in (_WORDS["cues"] | more).items()}


@cache
def bounds() -> list[tuple[str, re.Pattern[str], list[Relation]]]:
    return [
        (name, re.compile(f" ?{b['after']}" if b["after"] else ""), b["relations"])
        for name, b in _WORDS["bounds"].items()
    ]


@cache
def phrase(name: str) -> re.Pattern[str]:
    return re.compile(_WORDS["patterns"][name])


@cache
def _members() -> list[tuple[tuple[int, int], re.Pattern[str]]]:
    families = enumerate(_FAMILIES)
    return [((family, n), re.compile(words)) for family, members in families for n, words in enumerate(members)]


@cache
def _any_member() -> re.Pattern[str]:
    return re.compile("|".join(words for members in _FAMILIES for words in members))


@lru_cache(maxsize=4096)
def sides_at(normal: str) -> list[tuple[int, int, tuple[int, int]]]:
    """Where a text holds a member of some family."""
    starts = [match.start() for match in _any_member().finditer(normal)]
    matches = ((words.match(normal, start), side) for start in starts for side, words in _members())
    return [(*match.span(), side) for match, side in matches if match]


def sides(normal: str) -> Sides:
    return frozenset(side for _, _, side in sides_at(normal))


def agreement(said: Sides, held: Sides) -> tuple[bool, bool]:
    """Whether two texts share a member, and whether they have different members of one family and none in common."""
    shared = {family for family, _ in said & held}
    return bool(shared), bool({family for family, _ in said} & {family for family, _ in held} - shared)


def are_converse(said: Sides, held: Sides) -> bool:
    """子会社 and 親会社."""
    return agreement(frozenset(side for side in said if side[0] < len(_WORDS["converses"])), held)[1]
