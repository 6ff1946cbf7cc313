import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from zsnlu import joint
from zsnlu.errors import ZsnluError
from zsnlu.joint import training
from zsnlu.joint.checkpoint import Progress
from zsnlu.joint.data.corpus import divide
from zsnlu.joint.data.reading import read_training
from zsnlu.vectors.table import WordTable

TEXTS = ["明日の札幌の天気は?", "ｶﾞｲﾄﾞ 🍕 から㈱新宿まで", "x", "\ud800あ", "雨 " * 900]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, sample, log, tiny):
    folder = tmp_path_factory.mktemp("joint") / "model"
    settings = replace(tiny, epochs=8, min_labelled_per_epoch=400, word_table=True)
    return joint.train(sample, folder, unlabelled=log, development=25, settings=settings), folder


def test_a_tiny_model_learns_what_it_has_not_seen(trained, sample):
    model, _ = trained
    held_out = model.score(divide(read_training(sample), development=25).development)
    assert held_out.intent_accuracy >= 0.75
    assert held_out.slot_f1 >= 0.7
    assert held_out == joint.Scores(**model.record["development"][model.record["epoch"] - 1])


def test_the_papers_model_learns(sample, log, tmp_path):
    settings = replace(joint.Settings.paper(), units=32, epochs=20, batch_size=16, learning_rate=0.01)
    joint.train(sample, tmp_path / "m", unlabelled=log, development=0, settings=settings)
    scores = joint.evaluate(joint.load(tmp_path / "m"), sample)
    assert min(scores.intent_accuracy, scores.slot_f1) >= 0.8


def test_loading_batching_and_a_new_word_table_change_no_answer(trained, monkeypatch):
    model, folder = trained
    monkeypatch.setattr(WordTable, "bundled", lambda: WordTable.from_vectors(["雨"], np.ones((1, 256))))
    for together, alone in zip(model.predict_all(TEXTS), map(joint.load(folder).predict, TEXTS), strict=True):
        assert (together.intent.name, together.entities) == (alone.intent.name, alone.entities)
        assert together.intent.confidence == pytest.approx(alone.intent.confidence, abs=2e-4)
        assert all(alone.text[e.start : e.end] == e.value for e in alone.entities)


def test_a_damaged_model_is_refused(trained, tmp_path):
    folder = shutil.copytree(trained[1], tmp_path / "copy")
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(ZsnluError, match="damaged"):
        joint.load(folder)


def test_the_best_harmonic_mean_chooses_the_epoch():
    history = [joint.Scores(9, intent, 0, 0, slot, 0) for intent, slot in [(1, 0.45), (0.7, 0.7), (0.6, 0.75)]]
    assert Progress(history).best_epoch == 2


def test_an_interrupted_run_resumes_to_the_same_weights(sample, log, tiny, tmp_path, monkeypatch):
    def weights(name, settings=tiny):
        joint.train(sample, tmp_path / name, unlabelled=log, settings=settings)
        return (tmp_path / name / "weights.safetensors").read_bytes()

    unbroken, train_epoch, epochs = weights("unbroken"), training._train_epoch, []

    def interrupted_once(*arguments):
        epochs.append(arguments[-1])
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt
        return train_epoch(*arguments)

    monkeypatch.setattr(training, "_train_epoch", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        weights("resumed")
    assert weights("resumed", replace(tiny, seed=1, epochs=1)) != unbroken
    assert weights("resumed") == unbroken
    assert epochs == [0, 1, 2, 0, 2]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "unbroken"]


def test_roles_come_out_and_cut_words_are_reported(write, tiny, tmp_path, caplog):
    lines = ['to [Rome]{"entity": "city", "role": "to"}', "by [train](means)s"]
    data = write("nlu.yml", "nlu:\n- intent: go\n  examples: |\n" + "".join(f"    - {line}\n" for line in lines))
    model = joint.train(data, tmp_path / "m", settings=replace(tiny, min_labelled_per_epoch=200))
    assert model.predict("to Rome").to_dict()["entities"] == [
        {"entity": "city", "value": "Rome", "start": 3, "end": 7, "role": "to"}
    ]
    assert "line 5: 'train' (means) cuts through a word" in caplog.text


def test_an_encoder_backbone_learns_and_is_stored_whole(sample, tiny, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    characters = sorted({c for example in read_training(sample) for c in example.text})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    source = tmp_path / "bert"
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(source)
    (source / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    (source / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    monkeypatch.setattr(training, "ENCODER_LEARNING_RATE", 0.01)

    settings = replace(tiny, encoder=str(source), min_labelled_per_epoch=300)
    model = joint.train(sample, tmp_path / "m", settings=settings)
    shutil.rmtree(source)
    loaded = joint.load(tmp_path / "m")
    assert joint.evaluate(loaded, sample).slot_f1 >= 0.6
    assert [p.entities for p in loaded.predict_all(TEXTS)] == [model.predict(text).entities for text in TEXTS]
    with pytest.raises(ZsnluError, match="does not exist"):
        joint.train(sample, tmp_path / "m", settings=settings)


def test_the_semantic_loss_waits_for_enough_labels_unless_it_is_asked_for():
    chosen = [
        joint.Settings().for_labels(90),
        joint.Settings().for_labels(270),
        joint.Settings(constraint_weight=0.3).for_labels(90),
    ]
    assert [settings.constraint_weight for settings in chosen] == [0, 0.1, 0.3]
    assert joint.Settings.paper().for_labels(90) == joint.Settings.paper()
