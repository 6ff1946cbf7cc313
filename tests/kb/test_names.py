import pytest

from zsnlu.kb import names
from zsnlu.kb.names import Kind, NameIndex, index_names


@pytest.fixture
def index():
    given = ["市立青葉山図書館", "青葉園", "春の坂 (映画)"]
    return NameIndex(index_names((name, term, Kind.NAME) for term, name in enumerate(given)))


def test_a_name_is_also_known_without_its_brackets(index):
    assert index.called("春の坂") == index.called("春の坂（映画）") == [2]


def test_in_a_crowd_of_names_faint_likeness_does_not_count(index, monkeypatch):
    assert [key.text for key in index.resembling(["青葉山図書館"], 5)] == ["市立青葉山図書館", "青葉園"]
    monkeypatch.setattr(names, "_CROWD", 1)
    assert [key.text for key in index.resembling(["青葉山図書館"], 5)] == ["市立青葉山図書館"]
