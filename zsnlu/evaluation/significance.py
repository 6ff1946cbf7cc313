"""McNemar's test: do two systems differ on the same questions by more than chance?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from statsmodels.stats import contingency_tables

_EXACT_BELOW = 25  # with fewer differing pairs, the chi-square approximation is poor


@dataclass(frozen=True)
class McNemar:
    table: tuple[tuple[int, int], tuple[int, int]]  # ((both right, only the first), (only the second, neither))
    p_value: float  # two-sided
    exact: bool  # binomial, rather than chi-square with continuity correction


def mcnemar(first: Sequence[bool], second: Sequence[bool]) -> McNemar:
    """Each sequence says, question by question, whether a system was right."""
    if len(first) != len(second):
        raise ValueError(f"{len(first)} verdicts cannot be paired with {len(second)}. Score the same questions.")
    pairs = Counter(zip(first, second, strict=True))
    table = (pairs[True, True], pairs[True, False]), (pairs[False, True], pairs[False, False])
    exact = pairs[True, False] + pairs[False, True] < _EXACT_BELOW
    return McNemar(table, float(contingency_tables.mcnemar(table, exact=exact).pvalue), exact)
