import weakref
from itertools import count

import pytest

from zsnlu.server import live as live_module
from zsnlu.server.live import QUIET_SECONDS, QUIET_SECONDS_IF_SHRUNK, LiveKB
from zsnlu.server.options import Options

_clock = count(0, 100)


@pytest.fixture
def live(editable_kb):
    return LiveKB(Options(kb=[str(editable_kb)]))


def leave_alone(live, seconds=QUIET_SECONDS_IF_SHRUNK):
    start = next(_clock)
    live.poll(start)
    live.poll(start + seconds)


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def address(live):
    return live.nlu.ask("桜台図書館の住所は?").answers[0].id


def test_an_edit_is_loaded_once_and_the_old_kb_is_freed(live, editable_kb):
    old = weakref.ref(live.nlu.index)
    edit(editable_kb, "桜台3-3", "桜台30-30")
    leave_alone(live, QUIET_SECONDS)
    assert address(live) == "桜台30-30" and old() is None
    current = live.nlu
    leave_alone(live)
    assert live.nlu is current


def test_a_broken_edit_leaves_the_last_good_kb_until_it_is_mended(live, editable_kb, caplog):
    edit(editable_kb, '"桜台3-3"', '"桜台30-30')
    leave_alone(live)
    assert address(live) == "桜台3-3" and live.problem and "libraries.ttl" in caplog.text
    edit(editable_kb, '"桜台30-30', '"桜台30-30"')
    leave_alone(live)
    assert address(live) == "桜台30-30" and not live.problem


def test_a_deleted_file_is_not_taken_for_the_sample_of_its_name(editable_kb, monkeypatch):
    monkeypatch.chdir(editable_kb.parent)
    path = editable_kb.rename("sightseeing.ttl")
    live = LiveKB(Options(kb=[path.name]))
    path.unlink()
    leave_alone(live)
    assert address(live) == "桜台3-3" and live.problem


def test_a_half_written_file_that_parses_is_waited_out(live, editable_kb):
    whole = editable_kb.read_bytes()
    editable_kb.write_bytes(whole[: whole.index(b":sakura")])
    leave_alone(live, QUIET_SECONDS_IF_SHRUNK - 1)
    assert address(live) == "桜台3-3"


def test_a_file_written_to_while_it_is_read_is_read_again(live, editable_kb, monkeypatch):
    load = live_module.load

    def interrupted(*arguments, **options):
        nlu = load(*arguments, **options)
        edit(editable_kb, "桜台30-30", "桜台300-300")
        return nlu

    edit(editable_kb, "桜台3-3", "桜台30-30")
    with monkeypatch.context() as patch:
        patch.setattr(live_module, "load", interrupted)
        leave_alone(live)
    assert address(live) == "桜台3-3"
    leave_alone(live)
    assert address(live) == "桜台300-300"
