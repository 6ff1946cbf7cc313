from pathlib import Path

import pytest

import zsnlu
from zsnlu import settings
from zsnlu.cli.main import main
from zsnlu.errors import ZsnluError
from zsnlu.inspection import inspect

GOODS = """品番,品名,会員価格(円),通常価格(円),棚,仕入先CD,内部メモ
G1,竹ざる,800,1000,12,S1,値引き可
G2,木べら,300,450,7,S2,廃番予定
G3,土鍋,3800,4200,3,S1,割れやすい
"""
MAKERS = "仕入先CD,仕入先名,電話番号\nS1,樫尾工房,06-0000-0301\nS2,久慈木工,06-0000-0302\n"


@pytest.fixture
def load(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    Path("商品.csv").write_text(GOODS, encoding="utf-8")
    Path("仕入先.csv").write_text(MAKERS, encoding="utf-8")

    def load(text=None):
        if text is not None:
            Path("zsnlu.toml").write_text(text, encoding="utf-8")
        return zsnlu.load("商品.csv", "仕入先.csv", settings="zsnlu.toml", model=model)

    return load


def ids(answer):
    return [entry.id for entry in answer.answers]


def goods(nlu):
    return next(table for table in inspect(nlu.index)["tables"] if table["title"] == "商品")


def test_aliases(load):
    nlu = load('[aliases.columns]\n"通常価格(円)" = ["ジョウダイ"]\n[aliases.values]\n"土鍋" = ["ドナちゃん"]')
    assert ids(nlu.ask("ドナちゃんのジョウダイは?")) == ["4200"]


@pytest.mark.parametrize(("header", "price", "other"), [("会員価格", "800", "1000"), ("通常価格", "1000", "800")])
def test_the_price_column_answers_unless_another_is_named(load, header, price, other):
    nlu = load(f'[tables."商品"]\nprice = "{header}(円)"')
    assert ids(nlu.ask("竹ざるはいくら?")) == [price]
    assert ids(nlu.ask(f"竹ざるの{({'会員価格', '通常価格'} - {header}).pop()}は?")) == [other]


def test_the_default_column_answers_a_bare_name(load):
    nlu = load('[tables."商品"]\ndefault = "棚"')
    assert (ids(nlu.ask("木べら")), ids(nlu.ask("木べらの通常価格は?"))) == (["7"], ["450"])


def test_names_kinds_and_joins(load):
    assert goods(load(""))["joins"]
    table = goods(load('[tables."商品"]\nname = "品番"\nkinds = { "棚" = "code" }\njoins = { "仕入先CD" = false }'))
    kinds = {column["header"]: column["kind"] for column in table["columns"]}
    assert (table["name"], kinds["棚"], table["joins"]) == ("品番", "code", [])


def test_the_fallback_follows_a_decline_only(load):
    nlu = load('[messages]\nfallback = "窓口へどうぞ。"')
    assert nlu.ask("鉄瓶の通常価格は?").message.endswith("窓口へどうぞ。")
    assert "窓口" not in nlu.ask("土鍋の通常価格は?").message


def test_a_private_header_is_hidden_unless_shown(load):
    assert inspect(load("").index)["hidden"] == [{"table": "商品", "column": "内部メモ", "by_default": True}]
    assert ids(load('[tables."商品"]\nshow = ["内部メモ"]').ask("土鍋の内部メモは?")) == ["割れやすい"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n[tables."商品"]\nhid = ["棚"]', 'line 3: "hid" is not a key.*Did you mean "hide"'),
        ('[tables."商品"]\nhide = ["原価"]', 'line 2: there is no column "原価"'),
        ('[tables."品物"]\nhide = ["棚"]', "Nothing was loaded"),
        ('[tables."商品"]\nkinds = { "棚" = "number" }', "not a kind of column"),
        ("format = 2", "Upgrade zsnlu"),
        ("[tables.商品]", "not TOML"),
    ],
)
def test_faults_name_their_line(load, text, message):
    with pytest.raises(ZsnluError, match=message):
        load(text)


def test_an_entry_that_matches_nothing_is_reported(load, caplog):
    assert len(load('[aliases.values]\n"鉄瓶" = ["テツ"]').unmatched_settings) == 1
    assert "line 2" in caplog.text


def test_edits_keep_comments_and_can_be_undone(load):
    load(before := '# 総務課\n[aliases.values]\n"土鍋" = ["ナベ"]  # 店での呼び名\n')
    assert settings.add_value_alias("zsnlu.toml", "木べら", 'ヘラ"ちゃん')
    assert not settings.add_value_alias("zsnlu.toml", "土鍋", "ナベ")
    assert ids(load().ask('ヘラ"ちゃんの棚は?')) == ["7"]
    assert settings.remove_value_alias("zsnlu.toml", "木べら", 'ヘラ"ちゃん')
    assert Path("zsnlu.toml").read_text(encoding="utf-8") == before


def test_init_writes_settings_whose_every_example_is_valid(load):
    assert main(["kb", "init", "商品.csv", "仕入先.csv"]) == 0
    assert main(["kb", "init", "商品.csv"]) == 1  # it is not written over
    written = Path("zsnlu.toml").read_text(encoding="utf-8")
    assert 'hide = ["内部メモ"]' in written and load().unmatched_settings == []
    lines = [
        line[2:] if line.startswith("# ") and " = " in line and "別名" not in line else line
        for line in written.split("\n")
    ]
    assert len(settings.file.parse_settings("\n".join(lines), Path("all")).rules) > 10
