import io
import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import zsnlu
from zsnlu.errors import ZsnluError
from zsnlu.kb.compile import compile_triples, read_kb
from zsnlu.kb.graph import Graph
from zsnlu.kb.read import read_frames
from zsnlu.kb.triples import collect

FILES = {
    "船": "船CD,船名,定員,全長,就航 B01,はやぶさ,40,12.5,2019-04-01 B02,しらなみ,,8,2021-10-15",
    "運航": "運航日,使用船,乗客 4/1,B01,31 4/1,B02,8 4/2,B01,22",
}


@pytest.fixture
def expected(tables):
    return tables(**FILES)


@pytest.fixture
def frames(expected, tmp_path):
    frames = {title: pd.read_csv(tmp_path / f"{title}.csv") for title in FILES}
    return frames | {"船": frames["船"].astype({"就航": "datetime64[ns]"})}


def from_frames(frames):
    return Graph(*compile_triples(collect(read_frames(frames))))


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def test_frames_a_database_and_json_read_like_the_files(expected, frames, view, tmp_path):
    graphs = [from_frames(frames), from_frames(frames | {"船": frames["船"].set_index("船CD")})]
    plain = {title: pd.read_csv(tmp_path / f"{title}.csv", dtype=str) for title in FILES}
    with closing(sqlite3.connect(tmp_path / "kb.db")) as connection:
        for title, frame in plain.items():
            frame.to_sql(title, connection, index=False)
            frame.to_json(tmp_path / f"{title}.jsonl", orient="records", lines=True)
    (tmp_path / "kb.json").write_text(json.dumps({title: f.to_dict("records") for title, f in plain.items()}))
    for names in (["kb.db"], ["kb.json"], ["船.jsonl", "運航.jsonl"]):
        graphs.append(read_kb([tmp_path / name for name in names]))
    for graph in graphs:
        assert (view(graph).rows(), graph.classes) == (expected.rows(), expected.graph.classes)


def test_a_frame_of_a_sheet_with_a_title(view):
    frame = pd.read_csv(io.StringIO("館一覧,,\n名称,席,階\n甲,1,2\n"))
    assert view(from_frames({"": frame})).rows() == {"甲,1,2"}


def test_load_takes_frames(frames):
    assert len(zsnlu.load(frames).index.graph.sheets) == 2
    assert len(zsnlu.load(frames["船"]).index.graph.sheets) == 1
    for bad, message in [({"船": "船.csv"}, "DataFrame for each table"), (frames["船"][:0], "is empty")]:
        with pytest.raises(ZsnluError, match=message):
            zsnlu.load(bad)


def test_a_database_gives_its_keys_and_is_left_untouched(view, tmp_path):
    path = database(
        tmp_path / "kb?#.sqlite",
        """PRAGMA journal_mode = WAL;
        CREATE TABLE "t""1" (name, k INTEGER PRIMARY KEY AUTOINCREMENT, photo);
        CREATE TABLE u (name, x REFERENCES "T""1"); CREATE VIEW v AS SELECT * FROM u;
        INSERT INTO "t""1" VALUES ('甲', 1, x'00'), ('乙', 2, NULL); INSERT INTO u VALUES ('丙', 2);""",
    )
    before = path.read_bytes()
    read = view(read_kb([path]))
    assert (read.rows(), read.identity('t"1')) == ({"甲,1", "乙,2", "丙,→乙"}, ("name", "k", []))
    assert "view" in read.notes()
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_the_cache_sees_changes_that_are_still_in_the_log(view, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "kb.db")) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (name, n); INSERT INTO t VALUES ('甲', 1)")
        zsnlu.load(path)
        connection.executescript("UPDATE t SET n = 2")
        assert view(zsnlu.load(path).index.graph).rows() == {"甲,2"}


def test_json_keeps_digits_and_flattens_objects(view, tmp_path):
    (path := tmp_path / "kb.json").write_text('[{"name": "a", "fee": {"adult": 1.50}, "tags": ["x", "y"], "ok": true}]')
    assert view(read_kb([path])).rows() == {"a,1.50,x、y,TRUE"}


@pytest.mark.parametrize(
    ("text", "message"), [('{"a": 1}\n{"a": }', "line 2: Expecting"), ("\n[1]", "line 2: this is not")]
)
def test_bad_json_lines(tmp_path, text, message):
    (path := tmp_path / "kb.jsonl").write_text(text)
    with pytest.raises(ZsnluError, match=message):
        read_kb([path])


def halls():
    """Saved by LibreOffice, this is also halls.ods and halls.xls."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "館"
    for row in [
        ["地区", "名称", "原価", "利益", "料金"],
        ["北", "旧館", 1, 2, 3],
        [None, "甲", 70, 5, 1200],
        [None, "乙", 80, 6, 0],
    ]:
        sheet.append(row)
    for cell in sheet["E"]:
        cell.number_format = '#,##0"円";;"無料"'
    sheet.merge_cells("A2:A4")
    sheet.row_dimensions[2].hidden = True
    sheet.column_dimensions.group("C", "D", hidden=True)
    secret = book.create_sheet("給与")
    secret.append(["氏名", "額"])
    secret.append(["森", 1])
    secret.sheet_state = "hidden"
    return book


def strict(path):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(new := path.with_stem("strict"), "w") as copy:
        for name in old.namelist():
            part = old.read(name)
            for ours, theirs in [("spreadsheetml", "main"), ("officeDocument", "relationships")]:
                usual = f"schemas.openxmlformats.org/{ours}/2006/{theirs}"
                part = part.replace(usual.encode(), f"purl.oclc.org/ooxml/{ours}/{theirs}".encode())
            copy.writestr(name, part)
    return new


@pytest.mark.parametrize("kind", ["xlsx", "strict", "ods", "xls"])
def test_what_a_workbook_hides_is_not_read(view, tmp_path, kind):
    halls().save(path := tmp_path / "halls.xlsx")
    path = {"xlsx": path, "strict": strict(path)}.get(kind, Path(__file__).with_name(f"halls.{kind}"))
    read = view(read_kb([path]))
    assert read.rows("館") == read.rows() == {"甲,北,1,200円", "乙,北,無料"}
    assert read.notes() == {"hidden_rows": ["2"], "hidden_columns": ["C", "D"], "hidden_sheet": []}


def test_a_damaged_xls_does_not_hang(tmp_path):
    data = Path(__file__).with_name("halls.xls").read_bytes()
    small_sectors = 512 * (1 + int.from_bytes(data[60:64], "little"))
    (path := tmp_path / "halls.xls").write_bytes(data[:small_sectors] + bytes(4) + data[small_sectors + 4 :])
    with pytest.raises(ZsnluError, match="damaged"):
        read_kb([path])


@pytest.mark.parametrize(
    ("question", "label"),
    [("はやぶさの定員は?", "40"), ("全長が一番短い船は?", "しらなみ"), ("はやぶさの乗客の合計は?", "53")],
)
def test_a_table_its_frames_and_its_database_give_the_same_answers(frames, model, tmp_path, question, label):
    with closing(sqlite3.connect(tmp_path / "kb.db")) as connection:
        for title in FILES:
            pd.read_csv(tmp_path / f"{title}.csv").to_sql(title, connection, index=False)
    for kb in (sorted(tmp_path.glob("*.csv")), frames, tmp_path / "kb.db"):
        assert [entry.label for entry in zsnlu.load(kb, model=model, threshold=0.5).ask(question).answers] == [label]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_in_another_encoding(tmp_path, model):
    path = tmp_path / os.fsdecode("船.csv".encode("cp932"))
    path.write_text(FILES["船"].replace(" ", "\n"), encoding="utf-8")
    assert zsnlu.load(path, model=model).ask("はやぶさの定員は?").answers[0].label == "40"
