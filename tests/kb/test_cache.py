import os
import subprocess
import sys

import numpy as np
import pytest

from zsnlu.kb.index import cache

# Dies, or waits for a line on stdin, when half of the index is written.
HALF_WRITTEN = """import os, sys, numpy as np
from pathlib import Path
from zsnlu.kb.index import cache
def pack(compiled, whole=cache._pack):
    for number, piece in enumerate(whole(compiled)):
        if number == 1:
            print("writing", flush=True)
            input()
        yield piece
cache._pack = pack
kb = Path(sys.argv[1])
print(cache.cached([kb], "model", lambda: ({"text": np.fromfile(kb, np.uint8)}, {}))[0]["text"].tobytes().decode())
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSNLU_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class KB:
    """A file whose index is its own bytes."""

    def __init__(self, path):
        self.path, self.builds = path, 0
        path.write_text("one")

    def build(self):
        self.builds += 1
        return {"text": np.fromfile(self.path, np.uint8), "none": np.zeros((0, 3), np.float32)}, {}

    def read(self, settings="model"):
        return cache.cached([self.path], settings, self.build)[0]["text"].tobytes().decode()


@pytest.fixture
def kb(tmp_path, folder):
    return KB(tmp_path / "kb.ttl")


@pytest.fixture
def writer(kb):
    command = [sys.executable, "-c", HALF_WRITTEN, kb.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        yield process


def test_an_index_is_built_once(kb):
    assert (kb.read(), kb.read(), kb.builds) == ("one", "one", 1)


def test_an_edit_is_seen_even_with_the_same_size_and_time(kb):
    kb.read()
    before = kb.path.stat()
    kb.path.write_text("two")
    os.utime(kb.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert kb.read() == "two"


def test_another_model_or_version_gets_its_own_index(kb, monkeypatch):
    kb.read()
    kb.read("another model")
    monkeypatch.setattr(cache, "_installation", lambda: ["another version"])
    kb.read()
    assert kb.builds == 3


def test_an_edit_during_the_build_is_not_kept_under_the_old_content(kb):
    def edit_and_build():
        kb.path.write_text("two")
        return kb.build()

    cache.cached([kb.path], "model", edit_and_build)
    kb.path.write_text("one")
    assert kb.read() == "one"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-40], lambda data: b"x" + data[1:]])
def test_a_damaged_index_is_replaced(kb, folder, damage):
    kb.read()
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert (kb.read(), kb.read(), kb.builds) == ("one", "one", 2)


def test_a_kill_while_writing_leaves_a_draft_that_is_cleared_later(kb, folder, writer):
    writer.kill()
    writer.wait()
    (draft,) = folder.iterdir()
    os.utime(draft, (0, 0))
    assert kb.read() == "one"
    assert [path.suffix for path in folder.iterdir()] == [".index"]


def test_two_processes_may_write_at_once(kb, folder, writer):
    assert kb.read() == "one"
    assert writer.communicate("\n")[0] == "one\n"
    assert (kb.read(), kb.builds, len(list(folder.iterdir()))) == ("one", 1, 1)


@pytest.mark.parametrize("block", [lambda folder: folder.mkdir(mode=0o500), lambda folder: folder.touch()])
def test_an_unwritable_folder_costs_only_time(kb, folder, block):
    block(folder)
    assert (kb.read(), kb.read()) == ("one", "one")


@pytest.mark.parametrize(("limit", "value", "kept"), [("MOST_FILES", 2, 2), ("MOST_BYTES", 1, 1)])
def test_the_cache_is_bounded_and_spares_other_files(kb, folder, monkeypatch, limit, value, kept):
    monkeypatch.setattr(cache, limit, value)
    folder.mkdir()
    (folder / "notes.txt").touch()
    assert [kb.read(number) for number in range(5)] == ["one"] * 5
    assert len(list(folder.glob("*.index"))) == kept
    assert (folder / "notes.txt").exists()
