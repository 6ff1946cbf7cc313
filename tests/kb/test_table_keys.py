import pytest

from zsnlu.errors import ZsnluError
from zsnlu.kb.compile import read_kb
from zsnlu.kb.read import to_turtle
from zsnlu.kb.tables.subjects import subjects

BOATS = "船CD,船名,定員 B01,はやぶさ,40 B02,しらなみ,12 B03,あかつき,80"
TRIPS = "運航日,使用船,乗客 4/1,B01,31 4/1,B02,8 4/2,B01,22"


@pytest.mark.parametrize(
    ("table", "identity"),
    [
        (BOATS, ("船名", "船CD", [])),
        ("No,品番,品名 1,K-1,鍋 2,K-2,釜", ("品名", "品番", [])),
        ("tag,model,ram T-01,Aster,8 T-02,Aster,16 T-03,Birch,8", ("tag", "tag", [])),
        ("iso,country,area JP,日本,37 FR,フランス,55", ("country", "iso", [])),
        ("予約番号,氏名,泊数 R1,森,1 R2,森,2 R3,林,1", ("予約番号", "予約番号", [])),
        ("伝票No,商品名,数量 1,鍋,1 2,鍋,2 3,釜,1", ("伝票No", "伝票No", [])),
        ("社員番号,氏名,部署 1001,森,営業 1002,森,総務 1003,林,営業", ("氏名", "社員番号", ["部署"])),
        ("名称,電話番号 甲,03-0000-0001 乙,03-0000-0002", ("名称", None, [])),
        ("年,町,人口 2020,本町,10 2020,栄町,12 2025,本町,9 2025,栄町,13", ("町", None, ["年"])),
        ("サイズ,重さ,送料 60,2,800 60,5,900 80,2,1000 80,5,1100", ("", None, ["サイズ", "重さ"])),
        ("年,人口,世帯 2020,410,120 2025,405,124", ("年", None, [])),
        ("日付,天気,気温 4/1,晴,12 4/2,雨,10 4/3,晴,15", ("日付", None, [])),
        ("姓,名,部署 森,一,営業 森,二,総務", ("氏名", None, [])),
        (",人口,世帯 本町,410,120 栄町,405,124", ("列1", None, [])),
        ("地区,館,席 北,甲,1 北,乙,2 南,丙,3 南,丁,3", ("館", None, [])),
    ],
)
def test_what_picks_out_the_rows(tables, table, identity):
    assert tables(table).identity() == identity


def test_a_column_that_sounds_like_a_name_stays_a_column(tables):
    read = tables("注文番号,商品名,名前 R1,鍋,森 R2,鍋,森 R3,釜,林")
    assert read.rows() == {"R1,R1,鍋,森", "R2,R2,鍋,森", "R3,R3,釜,林"}
    assert read.graph.predicates[read.sheet().code].label == read.sheet().name_header == "注文番号"


def test_a_code_is_an_alias_but_a_row_number_is_not(tables):
    for table, aliases in [(BOATS, ["B01"]), ("No,船名 1,はやぶさ 2,しらなみ", [])]:
        graph = tables(table).graph
        assert graph.other_names(graph.find("urn:zsnlu:table:row:はやぶさ")) == aliases


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("船舶一覧_2027年4月", ["船舶一覧", "船舶"]),
        ("令和8年度 貸室台帳（最新版）", ["貸室台帳", "貸室"]),
        ("012345_hall_list", ["hall list", "hall"]),
        ("第2工場", ["第2工場"]),
        *((title, []) for title in ("kb", "data", "Sheet1", "0013", "Book2", "シート1", "一覧")),
    ],
)
def test_what_a_title_says_the_rows_are(title, names):
    assert subjects(title) == names


def test_the_class_of_a_table(tables):
    read = tables(fleet="連絡船一覧,, " + BOATS)
    assert read.graph.classes[read.sheet().kind] == ["fleet", "船", "連絡船", "連絡船一覧"]
    read = tables(Sheet1="名称,席 甲,1")
    assert (read.sheet().titles, read.graph.classes[read.sheet().kind]) == (["Sheet1"], ["データ"])


def test_a_code_leads_to_its_row_under_any_header(tables):
    read = tables(運航=TRIPS + " 4/2,B09,5", 船=BOATS)
    assert read.rows("運航") == {",4/1,→はやぶさ,31", ",4/1,→しらなみ,8", ",4/2,→はやぶさ,22", ",4/2,B09,5"}
    assert read.identity("運航") == ("", None, ["運航日", "使用船"])


@pytest.mark.parametrize(
    ("other", "row"),
    [
        ("航路名,船 北,B01・B02 南,B03", "北,→しらなみ+→はやぶさ"),
        ("航路名,担当 北,はやぶさ、あかつき 南,しらなみ", "北,→あかつき+→はやぶさ"),
        ("航路名,船 北,ｂ０１ 南,B03", "北,→はやぶさ"),
    ],
)
def test_lists_names_and_spellings_join(tables, other, row):
    assert row in tables(航路=other, 船=BOATS).rows("航路")


def test_a_table_refers_to_itself(tables):
    assert "林,2,→森" in tables("id,name,parent_id 1,森, 2,林,1 3,原,1").rows()


@pytest.mark.parametrize(
    ("other", "joins"),
    [
        ("id,name,team_id 1,森,1 2,林,2 3,原,2", {"team_id"}),
        ("id,name,floor,years 1,森,1,3 2,林,2,1 3,原,2,2", set()),
        ("id,name,room_no 1,森,1 2,林,2 3,原,2", set()),
        ("name,team_size 森,1 林,2 原,2", set()),
    ],
)
def test_small_numbers_join_only_if_the_header_says_so(tables, other, joins):
    read = tables(teams="id,name,floor 1,赤組,2 2,白組,3 3,青組,1", people=other)
    assert (read.joins(), len(read.sheets)) == (joins, 2)


def test_long_numbers_join_unless_they_only_count(tables):
    stock = "棚,JAN,数 上,{0},1 下,{0},2 奥,{1},2"
    for codes, joins in [((4900123, 4955001), {"JAN"}), ((1001, 1002), set())]:
        assert tables(品="品番,品名 {},鍋 {},釜".format(*codes), 棚卸=stock.format(*codes)).joins() == joins


def test_a_role_refers_to_people_and_a_head_count_does_not(tables):
    read = tables(職員="No,氏名 1,森 2,林 3,原", 行事="名称,担当者,参加者 花見,1,3 月見,1,2")
    assert read.joins() == {"担当者"}


def test_rows_keep_their_iris_beside_a_table_that_they_refer_to(tables):
    graph = tables(寄港="船名,港 はやぶさ,北 はやぶさ,南 あかつき,南", 船=BOATS).graph
    assert graph.name(graph.find("urn:zsnlu:table:row:2:はやぶさ")) is None
    assert graph.other_names(graph.find("urn:zsnlu:table:row:3:はやぶさ")) == ["B01"]


def test_grades_and_parallel_codes_are_no_joins(tables):
    assert not tables(棟="記号,棟名 A,本館 B,別館 C,新館", 生徒="氏名,評価 森,A 林,B 原,A").joins()
    read = tables(船=BOATS, 橋="橋CD,橋名,長さ B01,大橋,40 B02,小橋,12")
    assert (read.joins(), len(read.sheets)) == (set(), 2)


@pytest.mark.parametrize("other", ["船名,母港 はやぶさ,北港 しらなみ,南港", "船CD,母港 B01,北港 B02,南港"])
def test_two_files_about_the_same_things_are_one_table(tables, other):
    read = tables(船=BOATS, 母港=other)
    assert read.rows() == {"はやぶさ,B01,40,北港", "しらなみ,B02,12,南港", "あかつき,B03,80,"}
    assert (read.sheet().titles, read.sheet().files) == (["船", "母港"], ["船.csv", "母港.csv"])


def test_files_that_disagree_stay_apart(tables):
    read = tables(春="名称,料金 甲,1 乙,2", 秋="名称,料金 甲,3 乙,2")
    assert (read.rows("春"), read.rows("秋"), read.joins()) == ({"甲,1", "乙,2"}, {"甲,3", "乙,2"}, set())


def test_an_export_reads_back_the_same(tables, tmp_path):
    read = tables(運航="（単位：人）,, " + TRIPS + " 合計,,61", 船=BOATS)
    turtle = to_turtle([tmp_path / "運航.csv", tmp_path / "船.csv"])
    (path := tmp_path / "kb.ttl").write_bytes(turtle)
    again = read_kb([path])
    assert (again.sheets, again.sentences()) == (read.sheets, read.graph.sentences())
    assert read.sheet("運航").totals and read.sheet("運航").units
    path.write_bytes(turtle.replace(b"name_header", b"other"))
    with pytest.raises(ZsnluError, match="Export the table again"):
        read_kb([path])
