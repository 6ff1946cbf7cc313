import tomllib
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zsnlu

HAZARDS = tomllib.loads((Path(__file__).parent / "hazards.toml").read_text(encoding="utf-8"))
NOW = datetime(2027, 1, 15, 14)


def labels(nlu, turns):
    context = None
    for text in turns.split(" / "):
        answer = nlu.ask(text, context, now=NOW)
        context = answer.context
    return {entry.label for entry in answer.answers}


@pytest.mark.parametrize("name", HAZARDS)
def test_hazard(name, tmp_path, model, confirming):
    hazard = HAZARDS[name]
    for file in (key for key in hazard if "." in key):
        (tmp_path / file).write_text(hazard[file], encoding=hazard.get("encoding", "utf-8"))
    nlu = zsnlu.load(sorted(tmp_path.iterdir()), model=model)
    expected = {turns: set(filter(None, answers.split("、"))) for turns, answers in hazard["asks"].items()}
    assert {turns: labels(nlu, turns) for turns in expected} == expected
    for text, label in hazard.get("likely", {}).items():
        assert [entry.label for entry in confirming(nlu, text, now=NOW).answers] == [label]


def test_a_workbook_is_answered_as_it_looks(tmp_path, model):
    sheet = openpyxl.Workbook().active
    for row in (["氏名", "郵便番号", "給与"], ["真壁涼", 600001, 310000], ["久慈遥", 1000001, 290000]):
        sheet.append(row)
    sheet["B2"].number_format = sheet["B3"].number_format = "000-0000"
    sheet.column_dimensions["C"].hidden = True
    sheet.parent.save(path := tmp_path / "staff.xlsx")
    nlu = zsnlu.load(path, model=model)
    assert (labels(nlu, "真壁涼の郵便番号は?"), labels(nlu, "真壁涼の給与は?")) == ({"060-0001"}, set())


BATHS = [
    ["名称", "地区", "料金", "定休日", "サウナ"],
    ["竹の湯", "北浜", "450円", "水曜日", "○"],
    ["萩の湯", "南台", "700円", "金曜日", "×"],
    ["柏の湯", "北浜", "520円", "月曜日", "×"],
]
OPPOSITES = [
    ("{name}は水曜日に開いていますか", "{name}は水曜日は休みですか"),
    ("{name}は北浜ですか", "{name}は北浜以外ですか"),
    ("{name}の料金は500円以上ですか", "{name}の料金は500円未満ですか"),
    ("{name}は柏の湯より料金が高いですか", "{name}は柏の湯より料金が安いですか"),
]


def load_table(rows, folder, model):
    (path := folder / "baths.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return zsnlu.load(path, model=model)


@pytest.mark.parametrize("pair", OPPOSITES)
@pytest.mark.parametrize("name", ["竹の湯", "萩の湯"])
def test_a_question_and_its_opposite_get_opposite_answers(pair, name, tmp_path, model):
    nlu = load_table(BATHS, tmp_path, model)
    assert [label for text in pair for label in labels(nlu, text.format(name=name))] in (
        ["はい", "いいえ"],
        ["いいえ", "はい"],
    )


@settings(max_examples=8, deadline=None, derandomize=True)
@given(rows=st.permutations(BATHS[1:]), columns=st.permutations(range(5)))
def test_the_order_of_rows_and_columns_changes_nothing(tmp_path_factory, model, rows, columns):
    nlu = load_table([[row[n] for n in columns] for row in (BATHS[0], *rows)], tmp_path_factory.mktemp("kb"), model)
    expected = {
        "萩の湯はいくら?": {"700円"},
        "北浜で一番安いのは?": {"竹の湯"},
        "サウナがないのは?": {"萩の湯", "柏の湯"},
        "金曜日に開いているのは?": {"竹の湯", "柏の湯"},
        "萩の湯の電話番号は?": set(),
    }
    assert {text: labels(nlu, text) for text in expected} == expected
