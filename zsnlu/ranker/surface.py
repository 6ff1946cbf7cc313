"""How alike two folded strings look."""

import re
from functools import lru_cache

from Levenshtein import distance, opcodes, ratio

_TELLING = re.compile(r"[\d一-鿿]+")
FEATURES = ("surface: equal", "surface: inside entry", "surface: holds entry", "characters: shared", "edit: similarity")


@lru_cache(maxsize=4096)
def surface_features(said: str, name: str) -> tuple[float, ...]:
    characters, others = set(said), set(name)
    return (
        said == name,
        said in name,
        name in said,
        2 * len(characters & others) / (len(characters) + len(others)),
        1 - distance(said, name) / max(len(said), len(name)),
    )


def common_length(said: str, name: str) -> float:
    """Of their longest common subsequence."""
    return ratio(said, name) * (len(said) + len(name)) / 2


def likest(said: str, names: list[str]) -> str:
    return names[0] if len(names) == 1 else max(names, key=lambda name: ratio(said, name))


def edits(said: str, name: str) -> list[tuple[str, str]]:
    """What was said in place of each differing stretch of a name."""
    return [(said[a:b], name[c:d]) for kind, a, b, c, d in opcodes(said, name) if kind != "equal"]


@lru_cache(maxsize=4096)
def tell_apart(said: str, name: str) -> bool:
    """Whether, amid like characters, a kanji or a digit stands for another. That is no slip of the finger."""
    changes = [change for change in opcodes(said, name) if change[0] != "equal"]
    return (
        len(changes) <= 2 < len(said)
        and any(
            kind == "replace"
            and end - start <= 2
            and (end < len(said) or said[start].isdigit())  # a last word may be a title or a class word
            and _TELLING.fullmatch(said[start:end] + name[other:other_end])
            for kind, start, end, other, other_end in changes
        )
    )
