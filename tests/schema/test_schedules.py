from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.kb.schema.timetable import Level
from zsnlu.kb.schema.timetable_reader import read_timetable
from zsnlu.text.days import Day, day_on
from zsnlu.text.normal import normalize

DAYS = {letter: Day(number) for number, letter in enumerate("月火水木金土日")}
DAYS |= {"祝": Day(holiday=True), "正月": Day(new_year=True), "第3月": Day(0, nth=3), "第1月": Day(0, nth=1)}
DAYS |= {"毎週月": Day(0, every=True), "-": None}


def moment(text):
    """月, 火@9:30, or a date in 2027, whose 1/11 is a Monday and a holiday."""
    day, _, clock = text.partition("@")
    hour, _, minute = clock.partition(":")
    found = DAYS[day] if day in DAYS else day_on(date(2027, *map(int, day.split("/"))).toordinal())
    return found, int(hour) * 60 + int(minute or 0) if clock else None


def cases(text):
    return [[field.strip() for field in line.split(" ; ")] for line in text.strip().splitlines()]


def check(cell, closed, expected):
    timetable, signs = read_timetable(normalize(cell), closed), dict(zip(Level, "×?~○", strict=True))
    assert [ask[:-1] + signs[timetable.open_at(*moment(ask[:-1]))] for ask in expected.split()] == expected.split()


@pytest.mark.parametrize(("cell", "expected"), cases("""
    11:00～14:00(LO.13:30)/17:00～21:00 ; 月@11○ 月@13:45○ 月@14× 月@20:59○ 月@21× 正月?
    18:00～翌2:00 ; 金@25○ 金@26× 金@17×
    9時～5時 ; 月@16○ 月@18×
    午後1:00～5:00 ; 月@16○ 月@18×
    9:00～17:00（月～金） ; 金@10○ 土× 祝?
    平日9:00～17:00（水曜は19:00まで） ; 火@18× 水@18○ 土× 祝× 1/11×
    平日10:00～20:00 土日10:00～21:00 ; 日@20:30○ 1/11?
    土日祝 10:00～15:00 月～金 9:00～17:00 ; 1/11@16× 1/12@16○
    [月～金]11:00～22:00[土・日]10:00～20:00 ; 月@21○ 月@10× 土@21×
    8:30～17:15（土日祝日及び年末年始を除く） ; 月○ 土× 1/11× 12/30× 正月×
    月～金（祝日を除く）9:00～17:00 ; 火@10○ 土× 1/11×
    9:00～17:00（昼休み12:00～13:00） ; 月@11○ 月@12:30× 月@13○
    9:00～12:00、15:00～18:00（木・土は午前のみ） ; 木@10○ 木@16× 金@16○
    9:00～18:00（水曜午後休診） ; 水○ 水@10○ 水@15×
    11:00～14:00 17:00～22:00 日曜17:00～21:00 ; 日@12○ 日@21:30×
    10:00～18:00 定休日：水曜 ; 水× 木@12○
    9:00～17:00（土曜は第1・3のみ） ; 1/16@10○ 1/23×
    4月～9月 9:00～18:00、10月～3月 9:00～17:00 ; 月@12○ 月@17:30~ 5/10@17:30○ 1/12@17:30×
    Mo-Fr 09:00-17:00 ; 金@10○ 土×
    18:00～LAST ; 月○ 月@17× 月@23?
    火1 ; 火○ 月×
    第1・3 火・金曜 ; 1/15○ 1/22× 金~
    隔週水曜 ; 水~ 1/13? 木×
    毎月15日 ; 1/15○ 1/16× 月?
    月曜以外 ; 月× 火○
    休診 ; 月×
    日の出～日没 ; 日?
"""))  # fmt: skip
def test_open_days_and_hours(cell, expected):
    check(cell, False, expected)


@pytest.mark.parametrize(("cell", "expected"), cases("""
    月曜日～水曜日 ; 火× 木○ 祝○ 正月?
    土日祝 ; 土× 祝× 1/11× 1/12○
    第3月曜 ; 月~ 第3月× 第1月○ 1/18× 1/25○
    水曜（第2・4） ; 1/13× 1/20○
    最終木曜 ; 1/28× 1/21○
    月曜（祝日の場合は翌日）、年末年始 ; 月× 火○ 1/11○ 1/12× 1/19○ 1/2× 1/4× 1/5○ 12/28? 正月×
    月曜（祝日の場合は翌平日） ; 5/3○ 5/4○ 5/6× 5/7○
    月曜（祝日は営業） ; 1/11○ 1/12○ 1/18×
    日曜・木曜午後 ; 日@10× 木○ 木@10○ 木@15×
    火曜（1月～3月は火・水） ; 1/13× 6/2○
    年中無休 ; 月○ 正月○
    なし（年末年始を除く） ; 月○ 1/1×
    年末年始以外無休 ; 月○ 1/1×
    不定休 ; 月?
    市場の休日 ; 日?
"""))  # fmt: skip
def test_closed_days(cell, expected):
    check(cell, True, expected)


WORDS = """月 火曜 土日 祝 第2 ・ 、 / ( ) ※ ~ 9:00 17時 2:00 まで は のみ 休み なし 除く 午後 夜 隔週
12月 1/3 15日 年末年始 祝日の場合は翌日 無休 不定休 営業 昼休み 24時間 平日 店"""


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.booleans())
def test_what_is_open_at_some_time_is_open_that_day(words, closed):
    timetable = read_timetable("".join(words), closed)
    for day in map(moment, ["火", "祝", "正月", "1/11", "1/12"]):
        if any(timetable.open_at(day[0], minute) == Level.ALWAYS for minute in (540, 1080, 1500)):
            assert timetable.open_at(day[0]) != Level.NEVER


@pytest.mark.parametrize(("columns", "expected"), [
    ({"営業時間": "10:00～18:00|18:00～2:00|10:00～18:00|10:00～18:00|", "定休日": "月曜|火曜|不定休||水曜"},
     {"月@12": "D/AB", "月@20": "B/ACD", "水": "ABD/E", "月@25": "B/ACD", "火@1": "B/ACD", "水@1": "/ABCDE",
      "-@12": "ACD/B", "-@1": "B/ACD", "正月": "/"}),
    ({"開店時間": "11:00|18:00|", "閉店時間": "22:00|2:00|22:00", "利用可能曜日": "月～金|金土|月～金"},
     {"金@23": "B/AC", "金@12": "A/B", "土@1": "B/AC", "日": "/ABC"}),
    ({"平日": "9:00～17:00|9:00～17:00|9:00～12:00", "土曜": "9:00～12:00|休止|"},
     {"月@13": "AB/C", "土": "A/BC", "土@13": "/ABC", "日": "/"}),
    ({"営業時間": "9:00～17:00|9:00～17:00", "営業時間(土日)": "10:00～15:00|"}, {"土@16": "B/A", "月@16": "AB/"}),
    ({"午前診療時間": "9:00～12:00|9:00～12:00", "午後診療時間": "15:00～18:00|",
      "延長時間": "18:00～20:00|18:00～20:00"},
     {"月@16": "A/B", "月@19": "/AB"}),
    ({"月": "○|○", "火": "○|", "水": "×|○", "木": "午前|○", "金": "○|○", "診療時間": "9:00～18:00|9:00～12:00"},
     {"火": "A/B", "水@10": "B/A", "木@15": "/AB", "日": "/AB"}),
    ({"営業時間": "9:00～17:00|9:00～17:00", "日曜営業": "○|×"}, {"日@10": "A/B", "月@10": "AB/"}),
    ({"営業時間": "9:00～17:00|||9:00～17:00", "備考": "元日休み|10:00～20:00|ライトアップ18:00～21:00|木曜は売店休み"},
     {"月@19": "B/AD", "1/1@12": "BD/A", "木@12": "AB/"}),
    ({"開始時間": "10:00|10:00", "終了時間": "16:00|16:00", "開催日": "2027/1/16|2027/1/17"}, {"1/16@12": "A/B"}),
    ({"営業時間": "9:00～17:00|9:00～17:00", "営業期間": "4月～11月|12月～3月"}, {"1/12": "B/A", "6/1@10": "A/B"}),
    ({"休館日": "年中無休|年末年始|月曜"}, {"正月": "A/B", "月@10": "/C"}),
    ({"営業時間": "9:00～17:00|9:00～17:00", "特売日": "火曜|土曜"}, {"月@10": "AB/"}),
])  # fmt: skip
def test_rows_that_are_surely_open_and_surely_closed(sheet, columns, expected):
    kb = sheet(columns)
    assert {ask: "/".join(map(kb.names, kb.schema.schedules[0].at(*moment(ask)))) for ask in expected} == expected


def test_kinds_of_rubbish_make_no_schedule(sheet):
    assert not sheet({"可燃": "月・木|火・金", "資源": "水曜|土曜"}).schema.schedules


@pytest.mark.parametrize(("header", "ask", "expected"), [
    ("収集日", "月", [1, 1, 0, -1]), ("収集日", "毎週月", [0, 1, 0, -1]), ("収集日", "1/25", [0, 1, 0, -1]),
    ("定休日", "月", [1, 1, 0, -1]), ("定休日", "第1月", [0, 1, 0, -1]), ("定休日", "火", [0, 1, 1, -1]),
])  # fmt: skip
def test_cells_that_name_a_day(sheet, header, ask, expected):
    kb = sheet({header: "第3月曜|月～水|火曜|未定"})
    assert kb.schema.on_day(kb.column(header), moment(ask)[0]).tolist() == expected
