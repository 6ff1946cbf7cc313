import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from zsnlu.errors import ZsnluError
from zsnlu.kb.notes import word_note

HALLS = {"北館,10", "南館,20", "東館,30", "西館,40"}


@pytest.mark.parametrize(
    ("table", "rows", "totals"),
    [
        ("No,名称,席 1,甲,1 ,小計,1 2,乙,2 合　計,,3", {"甲,1,1", "乙,2,2"}, {"小計,,1", "合　計,,3"}),
        ("県名,人口 全国,60 甲県,10 乙県,20 丙県,30", {"甲県,10", "乙県,20", "丙県,30"}, {"全国,60"}),
        ("名称,数 甲,1 乙,2 北部計,3 体温計,7", {"甲,1", "乙,2", "体温計,7"}, {"北部計,3"}),
        ("氏名,点 森,80 林,60 平均,70 最高,80", {"森,80", "林,60"}, {"平均,70", "最高,80"}),
        ("地域,送料 全国,500 北海道,900 離島,1500", {"全国,500", "北海道,900", "離島,1500"}, set()),
        ("名称,難易度,点 甲,平均,3 乙,高い,5", {"甲,平均,3", "乙,高い,5"}, set()),
        ("町,区分,数 甲,男,1 甲,女,2 甲,計,3 乙,男,4", {"甲,男,1", "甲,女,2", "乙,男,4"}, {"甲,計,3"}),
        (
            "名称,人,戸 甲県,600,150 東市,100,40 西市,200,50 南市,300,60",
            {"東市,100,40", "西市,200,50", "南市,300,60"},
            {"甲県,600,150"},
        ),
    ],
)
def test_totals_stand_apart(tables, table, rows, totals):
    read = tables(table)
    assert (read.rows(), read.totals()) == (rows, totals)


@pytest.mark.parametrize("name", ["丙", "【新】丙", "#3", "資料館", "注文の店", "合計堂"])
@pytest.mark.parametrize("gap", ["", ", "])
def test_a_row_with_only_a_name_is_no_note(tables, name, gap):
    assert tables(f"名称,席 甲,1 乙,2 {gap}{name},").rows() == {"甲,1", "乙,2", f"{name},"}


@pytest.mark.parametrize(
    "note", ["※税込", "（注）概数", "出典：年報", "総務課調べ", "席は予約できます。", "2027年4月1日現在"]
)
def test_a_note_is_no_row(tables, note):
    read = tables(f"名称,席 甲,1 乙,2 {note},")
    assert (read.rows(), read.notes()) == ({"甲,1", "乙,2"}, {"notes": ["4"]})
    assert word_note(read.sheet().notes[0], "ja") == "kb.csv: 4 行目は注記として読み飛ばします。"


@pytest.mark.parametrize("row", ["乙,1,200,新館", "乙,1,200,"])
def test_a_row_longer_than_its_header_is_an_error(tables, row):
    with pytest.raises(ZsnluError, match="line 3: the row has 4 cells, but the header has 3"):
        tables(f"名称,料金,備考 甲,500,旧館 {row}")


def test_a_separator_at_the_end_of_each_row_shifts_nothing(tables):
    assert tables("名称,階,料金 甲,1,500, 乙,2,800,").rows() == {"甲,1,500", "乙,2,800"}


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("地区,名称,席 北,甲,1 ,乙,2 南,丙,3", {"甲,北,1", "乙,北,2", "丙,南,3"}),
        (
            "No,部,課,氏名 1,営業,一,森 2,,,林 3,,二,原 4,総務,一,岡",
            {"森,1,営業,一", "林,2,営業,一", "原,3,営業,二", "岡,4,総務,一"},
        ),
        ("名称,席種,料金 甲,S,5 ,A,3 乙,S,6 ,A,4", {"甲,S,5", "甲,A,3", "乙,S,6", "乙,A,4"}),
        ("新作,名称,席 ○,甲,1 ,乙,2 ,丙,3", {"甲,○,1", "乙,,2", "丙,,3"}),
        ("品番,品名,席 K-1,甲,1 ,乙,2 K-3,丙,3", {"甲,K-1,1", "乙,,2", "丙,K-3,3"}),
        ("名称,愛称,席 甲,こう,1 乙,,2 丙,へい,3", {"甲,こう,1", "乙,,2", "丙,へい,3"}),
        ("地区,名称,席 北,甲,1 北,乙,2 ,丙,3 南,丁,4", {"甲,北,1", "乙,北,2", "丙,,3", "丁,南,4"}),
        ("名称,住所,席 甲,北区,1 ,南区,2 丙,東区,3", {"甲,北区,1", ",南区,2", "丙,東区,3"}),
    ],
)
def test_only_groups_are_filled_down(tables, table, rows):
    assert tables(table).rows() == rows


@pytest.mark.parametrize(
    "table",
    [
        "名称,席,,名称,席 北館,10,,東館,30 南館,20,,西館,40",
        "名称,席,名称,席 北館,10,東館,30 南館,20,西館,40",
        "名称,席,,施設名,定員 北館,10,,東館,30 南館,20,,西館,40",
        "名称,席 北館,10 南館,20 , 施設名,定員 東館,30 西館,40",
        "名称,席 北館,10 南館,20 ※概数, 会場, 会場名,定員 東館,30 西館,40",
        "#LINK, #lang,ja #property,name #object_type_xsd,string 10,北館 20,南館 30,東館 40,西館",
    ],
)
def test_tables_beside_and_below_each_other(tables, table):
    assert tables(table).rows() == HALLS


@pytest.mark.parametrize(
    "table",
    [
        "名称,席 【本館】, 甲,1 【別館】, 乙,2",
        "■本館, 名称,席 甲,1 , ■別館, 名称,席 乙,2",
        "本館,,,別館, 名称,席,,名称,席 甲,1,,乙,2",
    ],
)
def test_captions_become_a_column(tables, table):
    assert tables(table).rows() == {"甲,1,本館", "乙,2,別館"}


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (
            "項目,梅,竹,松 月額,500円,900円,1500円 容量,5GB,20GB,50GB 相談,×,○,○",
            {"梅,500円,5GB,×", "竹,900円,20GB,○", "松,1500円,50GB,○"},
        ),
        ("項目,2025年,2026年 料金,5円,9円 面積,5㎡,8㎡", {"料金,5円,9円", "面積,5㎡,8㎡"}),
        ("項目,下限,上限 鉄,1mg,3mg 濁り,1度,2度", {"鉄,1mg,3mg", "濁り,1度,2度"}),
        ("項目,北店,南店 客数,5,9 売上額,50,80", {"客数,5,9", "売上額,50,80"}),
    ],
)
def test_only_a_table_on_its_side_is_turned(tables, table, rows):
    assert tables(table).rows() == rows


@pytest.mark.parametrize(
    ("above", "header", "headers"),
    [
        ("code,area,A1101,A1301 年度,年度,2020,2020", "地域コード,地域,人口,子供", ["地域コード", "人口", "子供"]),
        (",,A1101,A1101 ,,2015,2020", "地域コード,地域,人口,人口", ["地域コード", "2015 人口", "2020 人口"]),
    ],
)
def test_codes_and_years_above_the_header(tables, above, header, headers):
    read = tables(f"{above} {header} R01,甲,50,7 R02,乙,60,9")
    assert read.rows() == {"甲,R01,50,7", "乙,R02,60,9"}
    assert list(map(read.header, read.sheet().order)) == headers


@pytest.mark.parametrize(
    ("table", "units"),
    [
        ("（単位：千円）,,,, No,名称,売上,客数,面積(坪) 1,甲,5,6,7 2,乙,5,6,7", {"売上": "千円"}),
        ("名称,売上,面積 ,(万円),(坪) 甲,5,6", {"売上": "万円", "面積": "坪"}),
        ("名称,売上,面積 単位,百万円,- 甲,5,6", {"売上": "百万円"}),
        ("名称,売上 甲,5 単位：千円,", {"売上": "千円"}),
        ("（単位：千円、人）,, 名称,売上,客 甲,5,6", {}),
        ("料金表（税込）, 名称,料金 甲,5", {}),
    ],
)
def test_units_outside_the_header(tables, table, units):
    read = tables(table)
    assert {read.header(predicate): unit for predicate, unit in read.sheet().units} == units
    assert len(read.rows()) == table.count("甲") + table.count("乙")


def test_a_row_of_dashes_is_blank(tables):
    assert tables("名称,a,b ,-, 甲,1,2 -,-,- 乙,3,4").rows() == {"甲,1,2", "乙,3,4"}


def test_marks_for_no_value(tables):
    assert tables("名称,a,b,c,d 甲,NULL,・,…,なし 乙,1,2,3,4").rows() == {"甲,,,,なし", "乙,1,2,3,4"}


CELLS = [
    "",
    "",
    "",
    "名称",
    "料金",
    "No",
    "甲",
    "乙",
    "1",
    "2",
    "300",
    "合計",
    "全国",
    "※注",
    "【北】",
    "単位",
    "円",
    "2020",
    "A-1",
    "〃",
    "-",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.lists(st.sampled_from(CELLS), min_size=5, max_size=5), max_size=7), min_size=1, max_size=2))
def test_any_grid_is_read_or_refused_with_a_reason(tables, grids):
    try:
        read = tables(**{f"t{n}": " ".join(map(",".join, grid)) for n, grid in enumerate(grids)})
    except ZsnluError as error:
        assert "empty" in str(error) or "looks like data" in str(error)
    else:
        assert read.rows()
