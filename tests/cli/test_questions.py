import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import zsnlu.sources
from zsnlu.cli.views import width
from zsnlu.kb import progress

COMMAND = [sys.executable, "-c", "from zsnlu.cli.main import main; raise SystemExit(main())"]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("map --kb kb.csv", 2, "--input"),
        ("map 住所", 2, "--kb"),
        ("ask 住所 --kb kb.csv --input -", 2, "not allowed"),
        ("ask 住所 --kb kb.csv --threshold 2", 2, "between 0 and 1"),
        ("ask 住所 --kb kb.csv --now tomorrow", 2, "2027-01-15T14:00+09:00"),
        ("ask 住所 --kb missing.ttl", 1, "missing.ttl"),
        ("ask 住所 --kb ./sightseeing.ttl", 1, "Check the path"),
        ("ask 住所 --kb kb.csv --model missing", 1, "does not exist"),
        ("ask --kb kb.csv --input missing.txt", 1, "missing.txt"),
        ("ask 　 --kb kb.csv --json", 1, "empty"),
        ("kb export kb.csv --out kb.csv", 1, "left as it is"),
    ],
)
def test_errors(run, line, status, cause):
    outcome = run(line)
    assert (outcome.status, outcome.out) == (status, "")
    assert cause in outcome.err


def test_running_out_of_memory_is_told_without_a_traceback(run, monkeypatch):
    monkeypatch.setattr(zsnlu.sources, "compile_index", lambda *_: bytearray(1 << 62))
    Path("new.csv").write_text("名称,色\n桜,赤\n梅,白\n", encoding="utf-8")
    status, _, err = run("ask 色 --kb new.csv")
    assert status == 1 and "not enough memory" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_batch_goes_on_after_a_refused_line(run, encoding):
    lines = ["桜台図書館の住所は?", "", "あ" * 1001, "こんにちは"]
    Path("in.txt").write_bytes("\r\n".join(lines).encode(encoding))
    outcome = run("ask --kb kb.csv --input in.txt --json")
    assert [record["text"] for record in outcome.records] == list(filter(None, lines))
    assert ["error" in record for record in outcome.records] == [False, True, False]
    assert outcome.status == 1 and "line 3" in outcome.err


def test_stdin_is_answered_line_by_line(run):
    command = [*COMMAND, "ask", "--kb", "kb.csv", "--input", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def reply(line):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert "UTF-8" in reply(b"\xff\xfe")["error"]
        assert reply("桜台図書館の住所は?".encode())["answers"][0]["id"] == "桜台3-3"
    assert process.returncode == 1


def test_a_sample_is_used_only_when_no_file_has_its_name(run):
    outcome = run("map 博物館はいくら? --kb sightseeing.ttl --json")
    assert outcome.err == "zsnlu: there is no sightseeing.ttl here, so the bundled sample is used\n"
    assert len(outcome.records) == 1
    assert run("kb export kb.csv --out sightseeing.ttl").status == 0
    outcome = run("ask 桜台図書館の住所は? --kb sightseeing.ttl")
    assert (outcome.status, outcome.err) == (0, "") and "桜台3-3" in outcome.out


def test_marks_stand_under_full_width_words(run):
    text, marks, *_ = run("map ｱﾉ､桜台図書館の住所は? --kb kb.csv").out.splitlines()
    assert marks.index("^" * 10) == width("ｱﾉ､") == 3
    assert marks.index("~" * 4) == width(text.partition("住所")[0])


def test_explain_shows_contributions(run):
    assert "why, for 住所" in run("map 桜台図書館の住所は? --kb kb.csv --explain").out


def test_explain_shows_the_programs_and_what_chose_between_them(run):
    line = "ask 桜台図書館の住所は? --kb kb.csv"
    best, other = run(f"{line} --explain --json").records[0]["programs"]
    shown = run(f"{line} --explain").out
    decisive = max(
        best["contributions"], key=lambda f: abs(best["contributions"][f] - other["contributions"].get(f, 0))
    )
    assert all(text in shown for text in (best["program"], other["program"], decisive, f"{best['score']:+.2f}"))
    assert "program" not in run(line).out


def test_the_lines_of_a_dialogue_follow_on_and_others_do_not(run):
    Path("in.txt").write_text("桜台図書館の住所は?\n電話番号は?\n", encoding="utf-8")
    line = "ask --kb kb.csv --input in.txt --json"
    assert run(f"{line} --dialogue").records[1]["answers"][0]["id"] == "03-1111-2222"
    assert run(line).records[1]["answers"] == []


@pytest.mark.parametrize(
    "line",
    ["ask 桜台図書館の住所は? --explain --kb", "map 桜台図書館\x1b[2Jの住所 --json --kb", "kb inspect", "kb export"],
)
def test_text_cannot_drive_the_terminal(run, line):
    escapes = "\x1b]0;x\x07\x9b2J\u202e"
    Path("bad.csv").write_text(f"名称,住所,色{escapes}\n桜台図書館,桜台{escapes},赤\n梅{escapes},梅町,白\n", "utf-8")
    status, out, err = run(f"{line} bad.csv")
    assert status == 0 and "\\u001b" in out.lower()
    assert not set("\x1b\x07\x9b\u202e") & set(out + err)


def test_inspect_reports_what_is_seen(run):
    (report,) = run("kb inspect kb.csv --json").records
    assert (report["entities"], report["facts"], report["unnamed"]) == (2, 4, 0)
    assert {found["label"]: found["samples"] for found in report["predicates"]}["住所"] == ["桜台3-3", "青葉1-1"]


def test_compiling_shows_progress_on_a_terminal(run, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    Path("new.ttl").write_text('<a> <p> [<q> "1"] .')
    zsnlu.load("new.ttl")
    assert all(step in terminal.getvalue() for step in ("Compiling", "Reading new.ttl", "Unfolding", "Indexing"))
