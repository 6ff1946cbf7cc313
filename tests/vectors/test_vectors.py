import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.qtype.inventory import NO_ENTITY, Inventories
from zsnlu.training.qtypes import read_typed_questions
from zsnlu.training.tuning import Schedule, loss_gradient, tune
from zsnlu.vectors.encoder import OFFSET_LEVELS, Encoder, Tuning
from zsnlu.vectors.lexicon import Concept, read_lexicon
from zsnlu.vectors.table import BUNDLED_TABLE, WordTable


def test_the_bundled_table_is_large_small_and_bilingual():
    table = WordTable.bundled()
    assert len(table.words) >= 100_000
    assert sum(path.stat().st_size for path in BUNDLED_TABLE.iterdir()) <= 50_000_000
    assert table.vector("電話") @ table.vector("telephone") > table.vector("電話") @ table.vector("address")


def test_a_word_outside_the_table_is_composed_from_its_parts():
    table = WordTable.from_vectors(["駐車", "料金", "駐"], np.eye(3))
    assert table.vector("駐車料金") == pytest.approx([0.5**0.5, 0.5**0.5, 0])
    assert not table.vector("☃").any()


def test_the_lexicon_and_the_type_corpus_cover_their_ground():
    assert len(read_lexicon()) >= 2000
    inventories = Inventories.bundled()
    assert len(inventories.words["coarse"]) == 23
    assert len(inventories.words["ene1"].keys() - {NO_ENTITY}) == 28
    for name, types in inventories.words.items():
        assert {labels[name] for _, labels in read_typed_questions(inventories)} == set(types)


def test_tuning_teaches_what_the_table_does_not_know():
    table = WordTable.from_vectors(["犬", "猫", "赤", "青"], np.eye(4))
    concepts = [Concept("toy", ["赤"], ["red"], ["犬"]), Concept("toy", ["青"], ["blue"], ["猫"])]
    encoder = Encoder(table, tune(table, concepts, schedule=Schedule(offset_rate=0.05)))
    (dog_red, dog_blue), (cat_red, cat_blue) = encoder.texts(["犬", "猫"]) @ encoder.texts(["赤", "青"]).T
    assert dog_red > dog_blue + 0.3 and cat_blue > cat_red + 0.3


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 10_000))
def test_the_tuning_gradient_matches_finite_differences(seed):
    random = np.random.default_rng(seed)
    sums, direction = 2 + random.random((2, 5, 4))
    right = np.array([[True, False, True], [False, True, False]])

    def loss(values):
        vectors = values / np.linalg.norm(values, axis=1, keepdims=True)
        scores = 3 * vectors[:2] @ vectors[2:].T
        return (np.log(np.exp(scores).sum(axis=1)) - (scores * right).sum(axis=1) / right.sum(axis=1)).sum()

    slope = (loss(sums + 1e-5 * direction) - loss(sums - 1e-5 * direction)) / 2e-5
    assert 3 * (loss_gradient(sums, right, 3.0) * direction).sum() == pytest.approx(slope, abs=1e-6)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(1, 5), st.integers(1, 5), st.integers(0, 10_000))
def test_a_tuning_of_any_shape_is_stored_whole(tmp_path_factory, keys, dimensions, seed):
    offsets = np.random.default_rng(seed).integers(-OFFSET_LEVELS, OFFSET_LEVELS + 1, (keys, dimensions), np.int8)
    path = tmp_path_factory.mktemp("tuning") / "tuning.npz"
    Tuning(list("abcde"[:keys]), np.ones(keys), offsets, np.ones(keys), np.eye(dimensions)).save(path)
    assert Tuning.load(path).offsets.tolist() == offsets.tolist()
