import pytest
from hypothesis import given
from hypothesis import strategies as st

from zsnlu.errors import ZsnluError
from zsnlu.text.normal import fold, normalize
from zsnlu.text.question import LONGEST_QUESTION, Question
from zsnlu.text.tokens import tokenize

AWKWARD = [*"東京都庁はのい ､　\0\t\n㈱㍿ｶﾞﾊﾟİß①Ⅳ😀\u3099\u0301\u200b\ufe0f?a1", "博物館", "いくら"]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=20).map("".join)


@given(texts)
def test_tokens_index_the_text_as_typed(text):
    tokens = tokenize(text)
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    for token in tokens:
        assert 0 <= token.start < token.end <= len(text)
        assert fold(token.surface) in fold(text[token.start : token.end])


@given(texts.filter(str.strip), st.data())
def test_cutting_tokens_loses_no_text(text, data):
    question = Question(text + "館")
    before = "".join(word.surface for word in question.words)
    question.cut(data.draw(st.sets(st.integers(0, len(question.folded) - 1), max_size=3)))
    assert "".join(word.surface for word in question.words) == before


def test_spaces_nul_and_half_width_kana_keep_their_places():
    text = "ｶﾞｲﾄﾞ  料金\0博物館"
    assert [text[token.start : token.end] for token in tokenize(text)] == ["ｶﾞｲﾄﾞ", "料金", "博物", "館"]
    assert normalize("ｶﾞｲﾄﾞ") == "ガイド"


@pytest.mark.parametrize("mark", ["?", "？", "。", "！？ "])
def test_the_closing_mark_changes_no_word(mark):
    assert Question(f"いくら{mark}").words == Question("いくら").words


@pytest.mark.parametrize(
    ("one", "other"), [("緑ケ丘", "緑ヶ丘"), ("一丁目", "１丁目"), ("『ＡＢ』", "ab"), ("ｻｸﾗ", "さくら")]
)
def test_spellings_that_fold_alike(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("text", "cause"), [(" 　\n", "empty"), ("あ" * (LONGEST_QUESTION + 1), "limit"), ("\udc82", "UTF-8")], ids=range(3)
)
def test_unusable_questions(text, cause):
    with pytest.raises(ZsnluError, match=cause):
        Question(text)
