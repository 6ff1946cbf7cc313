"""How alike two folded strings look."""

from Levenshtein import distance, ratio

FEATURES = ("surface: equal", "surface: inside entry", "surface: holds entry", "characters: shared", "edit: similarity")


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
