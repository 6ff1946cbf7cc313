"""How alike two folded strings look."""

from functools import lru_cache

from Levenshtein import distance, ratio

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
