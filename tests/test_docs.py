"""The manual's examples run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from zsnlu.cli.main import main, make_parser

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def without_confidences(text):
    return re.sub(r"\b[01]\.\d\d\b", "P", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_give_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    if page.name == "joint.md":
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    for folder in ("kb", "resources", "tests"):
        Path(folder).symlink_to(ROOT / folder)
    names = {}
    for language, title, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(body, encoding="utf-8")
        elif language == "python":
            exec(body, names)
        elif language == "console":
            for example in body.split("$ ")[1:]:
                command, *shown = example.splitlines()
                assert main(shlex.split(command)[1:]) == 0
                printed = without_confidences(capsys.readouterr().out)
                assert [line for line in shown if without_confidences(line) not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for command in re.findall(r"^(?:    |\$ |ExecStart=\S+/)?zsnlu (.+)", text, re.MULTILINE):
        if "--" in command:
            assert make_parser().parse_args(shlex.split(command, comments=True)).run
    targets = re.findall(r"\]\((?!http|#|subj|pred|obj|class|role)([^)#]+\.\w+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
