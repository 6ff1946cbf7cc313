"""Floors for the bundled model, on domains that it was not trained on."""

import pytest

import zsnlu
from eval.confidence import calibration_errors
from zsnlu.evaluation.gold import read_gold
from zsnlu.evaluation.metrics import figures
from zsnlu.evaluation.run import ask
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.training.domains import bundled_source, find_sources, held_out_names

FLOORS = {"subj F": 95, "pred F": 89, "hard F": 89, "obj F": 80, "answer": 78, "precision": 95, "declined": 90}


@pytest.fixture(scope="module")
def outcomes():
    found = []
    for source in map(bundled_source, held_out_names()):
        nlu = zsnlu.load(source.kb_files)
        found += [ask(nlu, gold) for gold in read_gold(source.corpus_files[0], nlu.index.graph)]
    return found


def test_the_model_was_trained_on_every_domain_but_those_held_out():
    assert list(Model.load(DEFAULT_MODEL).sources) == [source.name for source in find_sources("all")]
    assert set(held_out_names()).isdisjoint(Model.load(DEFAULT_MODEL).sources)


@pytest.mark.parametrize(("figure", "floor"), FLOORS.items())
def test_floor(outcomes, figure, floor):
    assert figures(outcomes)[figure] >= floor


def test_span_confidences_are_probabilities(outcomes):
    assert calibration_errors(outcomes)["spans"] <= 0.05
