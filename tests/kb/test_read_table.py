import csv
import gzip
import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.errors import ZsnluError
from zsnlu.kb.read import read_files, to_turtle
from zsnlu.kb.vocabulary import ALT_LABEL, LABEL, ROW, TYPE
from zsnlu.storage import decode

HEADER, FIRST, SECOND = "No,名称,住所,料金\n", "1,北図書館①,北区1-2,100\n", "2,南公園,南区3,なし\n"
PLAIN = HEADER + FIRST + SECOND
EXPECTED = [
    {"label": "北図書館①", "No": "1", "住所": "北区1-2", "料金": "100"},
    {"label": "南公園", "No": "2", "住所": "南区3", "料金": "なし"},
]


def entities(*paths, name_column=None):
    quads = list(read_files(paths, name_column))
    headers = {q.subject.value: q.object.value for q in quads if not q.subject.value.startswith(ROW)}
    headers |= {LABEL: "label", ALT_LABEL: "alias"}
    rows = {}
    for quad in quads:
        if quad.subject.value.startswith(ROW) and quad.predicate.value != TYPE:
            row, header = rows.setdefault(quad.subject, {}), headers[quad.predicate.value]
            row[header] = f"{row[header]}+{quad.object.value}" if header in row else quad.object.value
    in_order = dict.fromkeys(q.subject for q in quads if q.predicate.value == TYPE)
    return [rows[row] for row in in_order]


@pytest.fixture
def load(tmp_path):
    def load(content, name="t.csv", name_column=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return entities(tmp_path / name, name_column=name_column)

    return load


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "cp932": PLAIN.encode("cp932"),
    "euc-jp": PLAIN.encode("euc_jis_2004"),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "semicolons": PLAIN.replace(",", ";"),
    "sep line": "sep=:\n" + PLAIN.replace(",", ":"),
    "title and date": "施設一覧,,,\n,,,2024年4月1日現在\n,,,\n" + PLAIN,
    "title beside date": "施設一覧,,,令和6年4月1日現在\n" + PLAIN,
    "labelled date": "作成日,2024/4/1\n" + PLAIN,
    "blank rows": "\n" + HEADER + "\n" + FIRST + ",,,\n" + SECOND + "\n",
    "notes": PLAIN + "※料金は税込,,,\n\n市民課調べ\n",
    "repeated header": HEADER + FIRST + "\n" + HEADER + SECOND,
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in PLAIN.splitlines()),
    "padding": PLAIN.replace(",", "　, ").replace("名称", "名　称").replace("住所", '"住\n所"').replace('"　', '"'),
    "guarded codes": HEADER + "'" + FIRST + '="2"' + SECOND[1:],
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_read_alike(load, form):
    assert load(FORMS[form]) == EXPECTED


def test_gzip_and_xlsx_read_alike(load):
    assert load(gzip.compress(PLAIN.replace(",", "\t").encode()), "t.tsv.gz") == EXPECTED
    assert load(saved(workbook(csv.reader(PLAIN.splitlines()))), "t.xlsx") == EXPECTED


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text('東京館あアｱ①髙a1 ,;\t"\n', max_size=8).map("図{}室".format), min_size=1, max_size=5),
    st.sampled_from(",\t;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
)
def test_no_row_or_character_is_lost(tmp_path_factory, names, separator, encoding):
    path = tmp_path_factory.mktemp("kb") / "t.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["名称", "備考"], *([name, name] for name in names)])
    assert entities(path) == [{"label": name, "備考": name} for name in names]


def test_the_standard_open_data_layout(load):
    [row] = load(
        "都道府県コード,NO,都道府県名,市区町村名,名称,名称_カナ,名称_英語,住所,住所_カナ,連絡先名称,別名\n"
        "13,1,東京都,北区,北図書館,キタトショカン,North Library,北区1,キタク,総務課,北館、赤れんが\n"
    )
    assert (row["label"], row["alias"]) == ("北図書館", "キタトショカン+North Library+北館+赤れんが")
    assert row["名称_カナ"] == "キタトショカン"


def test_a_bare_reading_belongs_to_the_name_before_it(load):
    [row] = load("店名,ふりがな,担当者名,フリガナ\n梨,なし,山田,ヤマダ\n")
    assert row["alias"] == "なし"


@pytest.mark.parametrize(
    "table",
    [
        "No,作者名,作品名\n1,山田,甲\n2,鈴木,乙\n",
        "区分,山,標高,所在地\n火山,甲,100m,北区\n火山,乙,200m,南区\n",
        "都道府県名,人口\n甲,1\n乙,2\n",
        "id,title,url\n1,甲,http://e/1\n2,乙,http://e/2\n",
        "市町村,2020,2021\n甲,1,2\n乙,3,4\n",
        ",住所,電話\n甲,北区,03-1\n乙,南区,03-2\n",
        "名称\n甲\n乙\n",
        "一覧,総務課\n名称,住所,電話\n甲,北区,1\n乙,南区,2\n",
    ],
)
def test_the_name_column_is_found(load, table):
    assert [row["label"] for row in load(table)] == ["甲", "乙"]


def test_the_name_column_can_be_given(load):
    table = "番号,東,西\n1,白山,黒川\n2,青海,赤城\n"
    assert load(table)[0]["label"] == "白山"
    assert load(table, name_column="西")[0]["label"] == load(table, name_column="3")[0]["label"] == "黒川"
    with pytest.raises(ZsnluError, match="no filled column '北'"):
        load(PLAIN, name_column="北")


def test_odd_rows_are_kept(load):
    assert load('名称,電話,電話,\n甲,1,2,余り\n甲\n,3,-\n計,時計店,〃\n5"号,"a\r\nb"\n乙,〃\n') == [
        {"label": "甲", "電話": "1+2", "列4": "余り"},
        {"label": "甲"},
        {"電話": "3"},
        {"label": "計", "電話": "時計店"},
        {"label": '5"号', "電話": "a\nb"},
        {"label": "乙", "電話": "a\nb"},
    ]


def test_rows_left_out_are_reported(load, caplog):
    load(PLAIN + "合計,,,100\n")
    assert "t.csv: line 4 is a total" in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "名称,料金,,備考\n,大人,子供,\n",
        "名称,料金,料金,備考\n名称,大人,子供,備考\n",
        ",料金,料金,\n名称,大人,子供,備考\n",
    ],
)
def test_two_header_rows(load, header):
    assert load(f"一覧\n{header}甲,2,1,新館\n") == [{"label": "甲", "料金 大人": "2", "料金 子供": "1", "備考": "新館"}]


def test_groups_over_a_complete_header_keep_the_name_and_its_reading(load):
    [row] = load("基本,,利用,\n施設名,ふりがな,料金,時間\n甲,こう,1,2\n")
    assert (row["label"], row["alias"], row["利用 時間"]) == ("甲", "こう", "2")


def test_a_first_row_that_ends_like_a_name_header_is_data(load):
    assert [row["label"] for row in load("駅,電話,電話\n海老名,046-1,046-2\n")] == ["海老名"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.text("ab,1 ", max_size=40),
    st.text("東京館あアー、", min_size=1, max_size=20),
    st.sampled_from(["utf-8", "cp932", "euc_jp", "iso2022_jp", "utf-16"]),
)
def test_no_encoding_is_taken_for_another(start, text, encoding):
    assert decode(f"{start}の{text}\n".encode(encoding), "t.csv") == f"{start}の{text}\n"


def test_accented_utf8_is_not_taken_for_cp932(load):
    assert load("name,a\nDuë Vâfä-Geçgérî,1\n")[0]["label"] == "Duë Vâfä-Geçgérî"


def test_a_second_table_below_the_first(load):
    assert load(PLAIN + "\n学校\n学校名,電話\n北小,03-1\n") == [*EXPECTED, {"label": "北小", "電話": "03-1"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + '1,"北,a,1\n' + SECOND, "line 2: a quote is not closed"),
        (HEADER + '1,"北,a,1\n2,"南",b,2\n', "line 2: a quote is not closed"),
        (PLAIN + '3,"西', "line 4: a quote is not closed"),
        (HEADER, "no data rows"),
        ("北館,03-1234-5678\n南館,03-1234-0000\n", "line 1.*looks like data"),
        ("a\n" * 2_000_001, "2,000,000 rows"),
    ],
    ids=["open quote", "quote closed by the next", "quote on the last line", "header only", "no header", "too long"],
)
def test_bad_tables(load, content, message):
    with pytest.raises(ZsnluError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("北館,東区,あり\n南館,西区,なし\n中央館,東区,なし\n", "東区"),
        ("北館,東京都\n南館,東京都\n", "東京都"),
        ("北館,北区本町1-2\n南館,南区栄３－４－５\n", "北区本町1-2"),
        ('北館,500円\n南館,"1,200円"\n西館,無料\n東館,80円\n', "500円"),
        ("北館,令和6年4月1日\n南館,平成30年12月10日\n", "令和6年4月1日"),
    ],
)
def test_a_first_row_like_the_rows_below_is_no_header(load, table, value):
    with pytest.raises(ZsnluError, match=f"line 1: '{value}' looks like data.*Add a header row"):
        load(table)
    assert load(table, name_column="1")[0]["label"] == "南館"


@pytest.mark.parametrize(
    "table",
    [
        "山,桜,紅葉\n甲,桜,\n乙,,紅葉\n",
        "山,2020年,2021年\n甲,100,200\n乙,300,400\n",
        "山,標高1,標高2\n甲,100,200\n乙,300,400\n",
        "山,その他,住所\n甲,その他,北区\n乙,その他,南区\n",
    ],
)
def test_a_header_that_only_resembles_data_is_kept(load, table):
    assert [row["label"] for row in load(table)] == ["甲", "乙"]


def test_files_share_headers_and_export_as_turtle(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path in paths:
        path.write_text("名称,料金 (円/人).\nA<B>,1\n", encoding="utf-8")
    quads = set(read_files(paths))
    assert sum(quad.object.value == "A<B>" for quad in quads) == 1
    assert set(pyoxigraph.parse(to_turtle(paths), pyoxigraph.RdfFormat.TURTLE)) == quads


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1200.0, "General", "1200"),
        (0.1 + 0.2, "General", "0.3"),
        (4901234567894, "General", "4901234567894"),
        (0.125, "0.0%", "12.5%"),
        (2.5, "0_ ", "3"),
        (1200, '#,##0"円"', "1,200円"),
        (-1200, '"¥"#,##0;[Red]"¥"\\-#,##0', "¥-1,200"),
        (-3, "0.00", "-3.00"),
        (600001, "000\\-0000", "060-0001"),
        (date(2024, 4, 1), "mm-dd-yy", "2024/4/1"),
        (date(2024, 4, 1), '[$-411]ggge"年"m"月"d"日"(aaa)', "令和6年4月1日(月)"),
        (datetime(2024, 4, 1, 9, 5), "yyyy-mm-dd hh:mm", "2024-04-01 09:05"),
        (time(9, 0), "h:mm", "9:00"),
        (timedelta(hours=25, minutes=30), "[h]:mm", "25:30"),
        (True, "General", "TRUE"),
    ],
)
def test_xlsx_cells_read_as_they_are_shown(load, value, number_format, shown):
    book = workbook([["名称", "値"], ["甲", value]])
    book.active["B2"].number_format = number_format
    assert load(saved(book), "t.xlsx") == [{"label": "甲", "値": shown}]


def rezipped(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()


def test_a_japanese_built_in_date_format(load):
    book = workbook([["名称", "日"], ["甲", 45383]])
    book.active["B2"].number_format = "0.00"
    data = rezipped(saved(book), lambda name, part: part.replace(b'numFmtId="2"', b'numFmtId="31"'))
    assert load(data, "t.xlsx")[0]["日"] == "2024年4月1日"


def test_sheets_and_merged_cells(load, caplog):
    first = [["一覧"], ["地区", "名称", "料金"], [None, None, "大人", "子供"], ["北", "甲", 2, 1], [None, "乙", 4]]
    book = workbook(first, [], [["説明"], ["税込です"]], [["店名", "地区"], ["丙", "南"]], [["名称", "値"], ["丁", 1]])
    for cells in ("A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"):
        book.worksheets[0].merge_cells(cells)
    book.worksheets[-1].sheet_state = "hidden"
    assert load(saved(book), "t.xlsx") == [
        {"label": "甲", "地区": "北", "料金 大人": "2", "料金 子供": "1"},
        {"label": "乙", "地区": "北", "料金 大人": "4"},
        {"label": "丙", "地区": "南"},
    ]
    assert "hidden" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda part: part[:-30], "damaged"),
        (lambda part: part + b" " * (33 << 20), "unpacks to over"),
        (lambda part: b'<!DOCTYPE a [<!ENTITY x "y">]>' + part, "entities"),
    ],
)
def test_bad_workbooks(load, change, message):
    data = saved(workbook([["名称"], ["甲"]]))
    with pytest.raises(ZsnluError, match=message):
        load(rezipped(data, lambda name, part: change(part) if "sheet1" in name else part), "t.xlsx")
