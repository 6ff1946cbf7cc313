"""tests/format1 holds a model that the first release trained, and that release's mappings.

Its confidences varied with the CPU's rounding, so they were recorded with similarities stepped as in `word_features`.
"""

import json
from pathlib import Path

import pytest

import zsnlu
from zsnlu.model import Model

HERE = Path(__file__).parent / "format1"
MAPPINGS = [json.loads(line) for line in (HERE / "mappings.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def model():
    assert json.loads((HERE / "model" / "manifest.json").read_bytes())["format"] == 1
    return Model.load(HERE / "model")


@pytest.mark.parametrize("kb", sorted({mapping["kb"] for mapping in MAPPINGS}))
def test_it_maps_as_the_first_release_did(model, kb):
    nlu = zsnlu.load(kb, model=model)
    for mapping in (mapping for mapping in MAPPINGS if mapping["kb"] == kb):
        spans = nlu.map(mapping["text"]).spans
        assert [[s.start, s.end, s.role, s.entry and s.entry.id] for s in spans] == [s[:4] for s in mapping["spans"]]
        assert [s.confidence for s in spans] == pytest.approx([s[4] for s in mapping["spans"]], abs=0.02)


def test_it_answers_with_the_bundled_parser_and_saves_whole(model, tmp_path):
    model.save(tmp_path / "again")
    for given in (model, tmp_path / "again"):
        assert (
            zsnlu.load("sightseeing.ttl", model=given).ask("博物館はいくら?").message
            == "市立博物館の入場料は600円です。"
        )
