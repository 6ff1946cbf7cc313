import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zsnlu
from zsnlu.errors import ZsnluError
from zsnlu.evaluation.corpus import Example, Mark, read_corpus

PETS = "http://example.org/pets/"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSNLU_CACHE", str(folder))
        graph = zsnlu.load("pets.ttl").index.graph

    def read(text, encoding="utf-8"):
        (folder / "corpus.txt").write_bytes(text.encode(encoding))
        return read_corpus(folder / "corpus.txt", graph)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_marks_resolve_to_ids(read, encoding):
    text = "# note\r\n## lookup\r\n\r\n[レオ](subj)の[重さ](pred:weight)と[餌](pred:-) => 約31kg\r\n"
    marks = Mark(0, 2, "subj", PETS + "p4"), Mark(3, 5, "pred", PETS + "weight"), Mark(6, 7, "pred", None)
    assert read(text, encoding) == [Example("レオの重さと餌", "lookup", marks, ("約31kg",))]


@pytest.mark.parametrize(
    ("ending", "answers"),
    [
        ("", None),
        (" => -", ()),
        ("　＝＞　ー", ()),
        (" => 茶 | 黒", ("茶", "黒")),
        ("=>茶|黒", ("茶", "黒")),
        ("＝＞茶｜黒", ("茶", "黒")),
        (r" => 茶\|黒", ("茶|黒",)),
    ],
)
def test_answers(read, ending, answers):
    assert read(f"＃＃色\n何色?{ending}") == [Example("何色?", "色", (), answers)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[ポチ](subj)は?", "no subj called ポチ"),
        ("[ハナ](who)は?", "who is no role"),
        ("[ハナ]（subj）は?", "half-width"),
        ("[ ](subj:ハナ)は?", "holds no words"),
        ("何色? =>", "answer is empty"),
        ("=> 茶", "question is empty"),
        ("何色? => 茶 => 黒", "more than one"),
    ],
)
def test_every_bad_line_is_named(read, line, cause):
    with pytest.raises(ZsnluError, match=f"(?s)corpus.txt:1: .*{cause}.*corpus.txt:3: .*{cause}"):
        read(f"{line}\n何色?\n{line}")


pieces = st.text("あ犬ｶﾞ𠮷a1 　()[]\\=>|#", max_size=5)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.tuples(pieces, pieces.map("猫".__add__)), max_size=4))
def test_offsets_give_back_the_marked_words(read, parts):
    def escape(text):
        return re.sub(r"[\\\[\]=]", r"\\\g<0>", text)

    [example] = read("問" + "".join(f"{escape(gap)}[{escape(words)}](pred:-)" for gap, words in parts))
    text, places = "問", []
    for gap, words in parts:
        text += gap + words
        places.append((len(text) - len(words), len(text)))
    assert (example.text, [(mark.start, mark.end) for mark in example.marks]) == (text, places)


def test_an_escape_in_an_entry_is_plain_text(read):
    assert read(r"[レオ](subj:\レオ)") == read("[レオ](subj)")
