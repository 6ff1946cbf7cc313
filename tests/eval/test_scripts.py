import json

import numpy as np
import pytest

from eval import paper, paper_runs, peers
from eval.glosses import with_glosses
from zsnlu.kb.compile import read_kb
from zsnlu.training.cases import lay_out
from zsnlu.training.domains import bundled_source, load_domain
from zsnlu.vectors.domain import DomainVectors
from zsnlu.vectors.table import WordTable


def test_a_small_run_of_the_paper(tmp_path):
    paper.main(["--small", "--out", str(tmp_path)])
    results = json.loads((tmp_path / "paper.json").read_text(encoding="utf-8"))
    for direction in results["directions"]:
        cells = {(c["system"], c["types"], c["relative"]): c["figures"]["pred F"] for c in direction["table1"]}
        assert len(cells) == 4 * 3 * 2
        assert cells["gold sequence", "q-match + q-pair", True] > cells["baseline", "none", False]
        assert direction["default"]["pred F"] >= 65
        assert all(0 <= test["p_value"] <= 1 for test in direction["mcnemar"].values())
    assert "(45.2)" in (tmp_path / "paper.md").read_text(encoding="utf-8")
    assert (tmp_path / "paper.png").read_bytes().startswith(b"\x89PNG")


def test_label_matching_takes_the_longest_labels(tmp_path):
    path = tmp_path / "shops.csv"
    path.write_text("名称,料金,駐車料金\n桜湯,500円,100円\n桜湯別館,600円,200円\n", encoding="utf-8")
    spans, rest = peers.match_labels("桜湯別館の駐車料金は?", peers.labels_of(read_kb([path])))
    assert {(span["role"], span["entry"]["label"]) for span in spans} == {("subj", "桜湯別館"), ("pred", "駐車料金")}
    assert rest == "の駐車料金は?"


def test_glosses_move_japanese_words_and_leave_english_ones():
    table = WordTable.from_vectors(["目方", "はかり", "weight", "scale", "eye"], np.eye(5))
    lines = ["目方 [めかた] /(n) (1) weight/(n) (2) (arch) eye/(P)/", "秤 [はかり] /(n) (uk) a scale/", "a bad line"]
    moved, half = with_glosses(table, lines), 0.5**0.5
    assert moved.vector("目方") == pytest.approx([half, 0, half, 0, 0])
    assert moved.vector("はかり") == pytest.approx([0, half, 0, half, 0])
    assert (moved.rows[2:] == table.rows[2:]).all()


def test_the_papers_method_types_only_a_predicate_that_ends_the_sentence(model):
    domain = load_domain(bundled_source("insurance"), model.language)
    example = next(e for e in domain.examples if [mark.role for mark in e.marks] == ["subj", "pred", "pred"])
    (item,) = paper_runs.with_gold_spans([lay_out(example, domain.index)], DomainVectors(model.language.encoder.table))
    assert [shortlist.types[0].any() for shortlist in item.predicate_shortlists] == [False, True]
