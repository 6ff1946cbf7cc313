import json
from pathlib import Path

import pytest

from zsnlu.cli.main import main

# No model can get the second and third right, so the tests hold for a retrained one.
GOLD = [
    {"text": "マロンの体重は?", "kind": "lookup", "subj": ["マロン"], "pred": ["体重"], "answers": ["3.4kg"]},
    {"text": "<script>大福の性別は?", "kind": "<i>", "subj": ["http://example.org/pets/p13"], "answers": ["<img>"]},
    {"text": "\ud800", "kind": "refused", "pred": ["http://example.org/pets/coat"], "answers": ["茶"]},
]


def write_gold(records, name="gold.jsonl"):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def score(*options, questions="gold.jsonl"):
    return main(["eval", "--kb", "pets.ttl", "--questions", questions, *options])


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_gold(GOLD)


def test_a_refused_question_is_a_miss(capsys):
    assert score("--json") == 0
    out, err = capsys.readouterr()
    summary = json.loads(out)
    assert (summary["questions"], summary["refused"]) == (3, 1)
    assert summary["kinds"]["refused"] == {"questions": 1, "right": 0, "wrong": 0, "unanswered": 1}
    assert "was refused" in err


def test_the_curve_does_not_depend_on_the_threshold(capsys):
    summaries = []
    for threshold in ("0", "1"):
        score("--json", "--threshold", threshold)
        summaries.append(json.loads(capsys.readouterr().out))
    assert summaries[0]["curve"] == summaries[1]["curve"] != []
    assert summaries[1]["scores"]["answer"]["value"] == 0


def test_a_corpus_is_scored_without_answers(capsys):
    Path("gold.txt").write_text("[マロン](subj)の[体重](pred)は?", encoding="utf-8")
    assert score("--report", "report.html", questions="gold.txt") == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[2:5]] == ["role", "subj", "pred"]
    assert "<svg" not in Path("report.html").read_text(encoding="utf-8")


def test_the_report_is_escaped_labelled_and_self_contained():
    assert score("--report", "report.html") == 0
    page = Path("report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<svg", "&lt;img&gt;", "&lt;i&gt;", "もち丸", "毛色", "Refused"))
    assert not any(part in page for part in ("<script", "<img", "<i>", "http"))


def test_saved_runs_are_compared(capsys):
    score("--save", "a.jsonl")
    score("--save", "b.jsonl", "--threshold", "1")
    capsys.readouterr()
    assert main(["eval", "--compare", "a.jsonl", "b.jsonl", "--json"]) == 0
    tests = json.loads(capsys.readouterr().out)["tests"]
    assert {name: sum(map(sum, test["table"])) for name, test in tests.items()} == {"subj": 2, "pred": 2, "answer": 3}
    assert main(["eval", "--compare", "a.jsonl", "a.jsonl"]) == 0
    assert "answer: no clear difference (McNemar, exact, p = 1)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("other", "cause"), [("b.jsonl", "different questions"), ("cut.jsonl", "cut short"), ("gold.jsonl", "not a saved")]
)
def test_runs_that_cannot_be_compared(capsys, other, cause):
    score("--save", "a.jsonl")
    Path("cut.jsonl").write_bytes(b"\n".join(Path("a.jsonl").read_bytes().splitlines()[:-1]))
    write_gold(GOLD[:1])
    score("--save", "b.jsonl")
    assert main(["eval", "--compare", "a.jsonl", other]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "options", ["--save gold.jsonl", "--report notes.html", "--save notes.html", "--save x --report ./x", "--save ."]
)
def test_outputs_replace_no_other_file(capsys, options):
    Path("notes.html").write_text("<!DOCTYPE html>mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert score(*options.split()) == 1
    assert "Choose another name" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_outputs_replace_their_own_kind():
    assert [score("--save", "run.jsonl", "--report", "report.html") for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("options", ["", "--kb pets.ttl", "--compare a b --threshold 0"])
def test_wrong_calls(options):
    assert main(["eval", *options.split()]) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "?",}', "not JSON"),
        ('{"question": "?"}', '"text"'),
        ('{"text": "?", "answer": ["a"]}', "nothing to score"),
        ('{"text": "?", "answers": "a"}', "list of strings"),
        ('{"text": "?", "pred": [], "hard": "false"}', "true or false"),
    ],
)
def test_bad_gold_names_its_line(capsys, line, cause):
    Path("gold.jsonl").write_text(f"\n{line}\n")
    assert score() == 1
    assert cause in capsys.readouterr().err.partition("gold.jsonl:2: ")[2]


def test_a_predicate_that_the_kb_lacks_is_pointed_out(capsys):
    write_gold([{"text": "マロンの体重は?", "pred": ["体重", "体長"], "answers": None}])
    assert score() == 0
    assert "lacks 1 of the gold's predicates, such as 体長" in capsys.readouterr().err
