import json
import shutil
from dataclasses import asdict

import numpy as np
import pytest

from zsnlu.errors import ZsnluError
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL
from zsnlu.storage import MANIFEST, check_replaceable, verify_folder, writing_folder


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEFAULT_MODEL, tmp_path / "model")


def write(out, text):
    with writing_folder(out, "toy", 1) as draft:
        (draft / "data").write_text(text)


def test_saving_a_loaded_model_changes_nothing(tmp_path):
    model = Model.load(DEFAULT_MODEL)
    model.save(tmp_path / "again")
    again = Model.load(tmp_path / "again")
    assert again.digest == model.digest
    for ranker, other in ((model.things, again.things), (model.predicates, again.predicates)):
        np.testing.assert_equal(asdict(ranker), asdict(other))
        assert all(scorer.weights.any() for scorer in other.scorers.values())
    assert again.parser == model.parser != {}


@pytest.mark.parametrize("name", ["tagger.crfsuite", "model.json", MANIFEST])
@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(path.read_bytes()[:50]), lambda path: path.unlink()])
def test_a_damaged_model_is_refused(copy, name, damage):
    damage(copy / name)
    with pytest.raises(ZsnluError, match=name):
        Model.load(copy)


def test_a_model_of_another_format_is_refused(copy):
    (copy / MANIFEST).write_text(json.dumps(json.loads((copy / MANIFEST).read_bytes()) | {"format": 99}))
    with pytest.raises(ZsnluError, match="format 99"):
        Model.load(copy)


def test_a_failed_write_keeps_the_earlier_folder(tmp_path):
    out = tmp_path / "out"
    write(out, "first")
    write(out, "second")
    digest = verify_folder(out, "toy", 1)
    with pytest.raises(KeyboardInterrupt), writing_folder(out, "toy", 1):
        raise KeyboardInterrupt
    assert (verify_folder(out, "toy", 1), (out / "data").read_text()) == (digest, "second")
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("target", ["model", "model/notes.txt", "model/notes.txt/below", "."])
def test_what_is_not_a_model_is_never_replaced(tmp_path, target):
    write(tmp_path / "model", "first")
    (notes := tmp_path / "model" / "notes.txt").write_text("mine")
    with pytest.raises(ZsnluError, match="another"):
        write(tmp_path / target, "second")
    assert notes.read_text() == "mine"


def test_the_current_folder_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ZsnluError, match="current folder"):
        check_replaceable(tmp_path, "toy")
