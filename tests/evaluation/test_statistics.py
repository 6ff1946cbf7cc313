from math import erfc, sqrt

import pytest

from zsnlu.evaluation.calibration import Bin, expected_calibration_error, reliability
from zsnlu.evaluation.significance import mcnemar


def verdicts(both, only_first, only_second, neither):
    first = [True] * (both + only_first) + [False] * (only_second + neither)
    return first, [True] * both + [False] * only_first + [True] * only_second + [False] * neither


def test_few_differing_pairs_get_the_binomial_test():
    test = mcnemar(*verdicts(50, 8, 2, 40))
    assert (test.table, test.exact) == (((50, 8), (2, 40)), True)
    assert test.p_value == pytest.approx(2 * (1 + 10 + 45) / 2**10)


def test_many_differing_pairs_get_the_corrected_chi_square():
    test = mcnemar(*verdicts(5, 10, 30, 5))
    assert not test.exact
    assert test.p_value == pytest.approx(erfc(sqrt((20 - 1) ** 2 / 40 / 2)))


def test_equal_runs_do_not_differ():
    assert mcnemar([True, False], [True, False]).p_value == 1


def test_verdicts_must_pair_up():
    with pytest.raises(ValueError, match="same questions"):
        mcnemar([True], [True, False])


PAIRS = [(0.0, False), (0.3, True), (0.3, False), (0.9, True), (1.0, False)]


def test_a_bin_holds_its_lower_edge_and_the_last_also_holds_one():
    assert reliability(PAIRS) == [Bin(0, 0.1, 1, 0, 0), Bin(0.3, 0.4, 2, 0.3, 0.5), Bin(0.9, 1, 2, 0.95, 0.5)]
    assert [each.count for each in reliability(PAIRS, bins=2)] == [3, 2]


def test_calibration_error_weighs_bins_by_size():
    assert expected_calibration_error(iter(PAIRS)) == pytest.approx((0 + 2 * 0.2 + 2 * 0.45) / 5)


@pytest.mark.parametrize("pairs", [[], [(1.5, True)], [(float("nan"), True)]])
def test_calibration_needs_probabilities(pairs):
    with pytest.raises(ValueError, match="Give"):
        expected_calibration_error(pairs)
