import numpy as np
import pytest

from zsnlu.ranker.calibration import RIVALS
from zsnlu.ranker.shortlist import with_maxima
from zsnlu.tagger.crf import to_spans, to_tags
from zsnlu.training.calibration import Scored, calibrate

NO_RIVALS = [0.0] * len(RIVALS)


def spans_of_one_candidate(right, wrong, feature, natural=True):
    features = np.array([feature, *NO_RIVALS])
    return [Scored(np.zeros(1), np.array([outcome]), features, natural) for outcome in [True] * right + [False] * wrong]


def chance(calibration, feature):
    return calibration.probabilities([0.0], np.array([feature]), NO_RIVALS)[0][0]


def test_calibration_recovers_observed_frequencies():
    spans = spans_of_one_candidate(900, 100, 1.0) + spans_of_one_candidate(300, 700, 0.0)
    calibration = calibrate(spans, np.array([True]), use_rivals=True)
    assert chance(calibration, 1.0) == pytest.approx(0.9, abs=0.01)
    assert chance(calibration, 0.0) == pytest.approx(0.3, abs=0.01)


def test_derived_cases_do_not_set_how_common_no_entry_is():
    spans = spans_of_one_candidate(800, 200, 1.0) + spans_of_one_candidate(0, 1000, 1.0, natural=False)
    assert chance(calibrate(spans, np.array([True]), use_rivals=True), 1.0) == pytest.approx(0.8, abs=0.01)


def test_features_are_clipped_and_followed_by_their_maxima():
    assert with_maxima([(0.5, -1.0), (0.25, 3.0)]).tolist() == [[0.5, 0, 0.5, 1], [0.25, 1, 0.5, 1]]


def test_tags_keep_adjacent_spans_apart_only_with_links():
    spans = {(0, 2): "subj", (3, 4): "pred", (4, 6): "pred"}
    assert to_spans(to_tags(spans, 7, links=True)) == spans
    assert to_spans(to_tags(spans, 7, links=False)) == {(0, 2): "subj", (3, 6): "pred"}
