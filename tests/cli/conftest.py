import json
from typing import NamedTuple

import pytest

from zsnlu.cli.main import main

TABLE = "名称,住所,電話番号\n桜台図書館,桜台3-3,03-1111-2222\n青葉公園,青葉1-1,03-3333-4444\n"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command line in a new folder that holds kb.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kb.csv").write_text(TABLE, encoding="utf-8")

    def run(line):
        try:
            status = main(line.split(" "))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
