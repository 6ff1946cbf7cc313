"""Work and replies are bounded, whatever the table and the question."""

import pytest

import zsnlu
from eval.generated import facilities, write_table
from zsnlu.parser.drafts import Effort
from zsnlu.parser.parse import Parser

ROWS = facilities(600)


@pytest.fixture(scope="module")
def nlu(tmp_path_factory):
    write_table(path := tmp_path_factory.mktemp("kb") / "施設.csv", ROWS)
    return zsnlu.load(path)


def test_a_long_list_is_capped_with_its_total(nlu):
    answer = nlu.ask("定員が100人以上で料金が100円以上の施設は?", threshold=0)
    assert answer.total == sum(row.capacity >= 100 and int(row.fee[:-1]) >= 100 for row in ROWS) > 500
    assert (len(answer.answers), len(answer.evidence), answer.context.subjects) == (200, 400, ())


def test_a_search_that_runs_out_of_steps_gives_no_answer(nlu, monkeypatch):
    text, parse = f"{ROWS[0].name}の住所は?", Parser.parse
    assert nlu.ask(text).status == "answered"
    monkeypatch.setattr(Parser, "parse", lambda *given, **more: parse(*given, effort=Effort(steps=5), **more))
    assert (nlu.ask(text).status, nlu.ask(text).reason) == ("unknown", "unsure")


def test_a_name_is_found_without_its_owner(tmp_path):
    (path := tmp_path / "施設.csv").write_text("名称,定員\n市立田菊浜体育館,120\n県立川泉沢公園,80\n", encoding="utf-8")
    assert zsnlu.load(path).index.words.hits("田菊浜体育館")[0].fit.name == "WORD"


def test_a_question_too_long_to_read_whole_is_put_back_first(nlu):
    ramble = "昨日は友人と駅前で昼食を食べて、午後は映画を見て帰りました。" * 8
    asked = nlu.ask(f"{ramble}{ROWS[0].name}の住所は?", threshold=0)
    assert asked.reason == "confirm"
    assert ROWS[0].address in nlu.ask("はい", asked.context).message
