import os
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-c", "from zsnlu.cli.main import main; raise SystemExit(main())"]
QUESTIONS = """[桜台図書館](subj)の[住所](pred)は? => 桜台3-3
[青葉公園](subj)は[どこ](pred:住所)? => 青葉1-1
[図書館](subj:桜台図書館)の[連絡先](pred:電話番号)を教えて
[青葉公園](subj)の[電話番号](pred)は?
"""


@pytest.fixture
def questions(run):
    """The questions of a user's folder, `mine`."""
    Path("mine").mkdir()
    Path("mine/kb.csv").write_bytes(Path("kb.csv").read_bytes())
    (path := Path("mine/questions.txt")).write_text(QUESTIONS, encoding="utf-8")
    return path


def test_a_tiny_folder_trains_to_the_same_bytes_under_any_hash_seed(run, questions):
    processes = [
        subprocess.Popen([*COMMAND, "train", "--src", "mine", *out], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed, out in (("1", []), ("2", ["--out", "again"]))
    ]
    assert [process.wait() for process in processes] == [0, 0]
    assert Path("models/mine/manifest.json").read_bytes() == Path("again/manifest.json").read_bytes()
    (mapping,) = run("map 青葉公園の住所は? --kb kb.csv --model again --json").records
    assert [span["entry"]["label"] for span in mapping["spans"]] == ["青葉公園", "住所"]


def test_the_papers_method_on_a_users_own_vectors(run, questions):
    assert run("vectors --kb kb.csv --corpus mine/questions.txt --out v.txt").status == 0
    first = Path("v.txt").read_bytes()
    assert run("vectors --kb kb.csv --corpus mine/questions.txt --out v.txt").status == 0
    assert Path("v.txt").read_bytes() == first
    assert run("train --src mine --method paper --word-vectors v.txt --domain-vectors v.txt").status == 0
    (mapping,) = run("map 青葉公園の住所は? --kb kb.csv --model models/mine --domain-vectors v.txt --json").records
    assert [span["text"] for span in mapping["spans"]] == ["青葉公園", "住所"]


def test_every_bad_line_is_reported_and_nothing_is_written(run, questions):
    questions.write_text(QUESTIONS + "[港](subj)の住所\n[青葉公園](who)\n", encoding="utf-8")
    status, _, err = run("train --src mine")
    assert status == 1 and "questions.txt:5: " in err and "questions.txt:6: " in err
    assert not Path("models").exists()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("train --src nowhere", 1, "sightseeing"),
        ("train --src .", 1, "*.txt"),
        ("train --src mine --out mine", 1, "left as it is"),
        ("train --src mine --out kb.csv/model", 1, "cannot write"),
        ("train --src mine --seed -1", 2, "whole number"),
        ("train --src mine --word-vectors kb.csv", 1, "word2vec"),
        ("vectors --out v.txt", 2, "--corpus"),
        ("vectors --kb kb.csv --out kb.csv", 1, "left as it is"),
        ("vectors --kb kb.csv --out mine", 1, "is a folder"),
        ("vectors --kb kb.csv --out v.bin", 2, ".txt"),
        ("map 住所 --kb kb.csv --domain-vectors missing.txt", 1, "missing.txt"),
    ],
)
def test_errors(run, questions, line, status, cause):
    outcome = run(line)
    assert outcome.status == status and cause in outcome.err


def test_vectors_that_are_not_numbers_are_refused(run):
    Path("v.txt").write_text("1 2\nword nan 1\n")
    assert "not numbers" in run("map 住所 --kb kb.csv --domain-vectors v.txt").err
