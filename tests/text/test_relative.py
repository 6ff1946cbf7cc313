from datetime import date, datetime
from math import isfinite

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.text.amounts import find_amounts
from zsnlu.text.days import Day, day_on
from zsnlu.text.normal import normalize
from zsnlu.text.relative import find_times

NOW = datetime(2027, 1, 15, 14, 0)  # a Friday


def whole(text, now=NOW):
    return [time for time in find_times(normalize(text), now) if (time.start, time.end) == (0, len(text))]


def shown(dates):
    ends = [f"{date.fromordinal(int(day)):%y%m%d}" if isfinite(day) else "" for day in (dates.low, dates.high)]
    return "-".join(dict.fromkeys(ends))


MEANT = """
きょう 270115; あさって 270117; 昨日 270114;
今週 270111-270117; 来週 270118-270124; 今週末 270116-270117;
週末 270116-270117; 来週の火曜 270119; 今度の土曜 270116;
次の金曜 270122; 今度の週末 270116-270117; 金曜 270115;
第3月曜 270118; 来月の第3月曜 270215; 先月 261201-261231;
再来月 270301-270331; 月末 270131; 来月15日 270215;
去年 260101-261231; 今年度 260401-270331; 昨年度 250401-260331;
年内 270115-271231; 年度内 270115-270331; 去年の12月 261201-261231;
今年度の2月 270201-270228; 3日後 270118; 2週間前 270101 261228-270103;
1か月以内 270115-270215 261215-270115; ここ1週間 270108-270115 270115-270122; 過去3か月 261015-270115;
3年以上前 -240115; 平成 890108-190430; 1月18日 270118 260118;
12月 261201-261231 271201-271231; 20日 270120 261220; 11月から3月 261101-270331;
2027年3月1日 270301; 年末年始 271229-280103
"""


@pytest.mark.parametrize(("text", "expected"), [case.strip().split(" ", 1) for case in MEANT.split(";")])
def test_the_days_meant(text, expected):
    assert [shown(time.dates) for time in whole(text)] == expected.split()


@pytest.mark.parametrize(("text", "days"), [
    ("明日", [day_on(NOW.toordinal() + 1)]), ("月曜日", [Day(0)]), ("毎週月曜", [Day(0, every=True)]),
    ("第2・4水曜", [Day(2, nth=2), Day(2, nth=4)]), ("土日祝", [Day(5), Day(6), Day(holiday=True)]),
    ("平日", [*map(Day, range(5))]), ("月曜から水曜", [*map(Day, range(3))]), ("年末年始", [Day(new_year=True)]),
    ("先月", []),
])  # fmt: skip
def test_days_for_a_schedule(text, days):
    assert list(whole(text)[0].days) == days


def test_the_present_minute():
    assert [whole(text)[0].minute for text in ("いま", "現在", "これから", "今夜", "今日")] == [
        840,
        840,
        840,
        1200,
        None,
    ]
    assert whole("今夜", NOW.replace(hour=22))[0].minute == 1320


def test_a_month_after_the_31st_ends_with_february():
    assert shown(whole("1か月以内", NOW.replace(day=31))[0].dates) == "270131-270228"
    assert not whole("来月31日")


@pytest.mark.parametrize(
    "text", ["今治のタオル", "やっていますか", "生年月日は", "土木の担当", "水の値段", "定休日は", "お祝い"]
)
def test_words_that_only_look_like_times(text):
    assert find_times(text, NOW) == []


@pytest.mark.parametrize(("text", "low", "high", "dimension"), [
    ("夜八時", 1200, 1200, "clock"), ("夜の8時", 1200, 1200, "clock"), ("朝7時半", 450, 450, "clock"),
    ("深夜1時", 1500, 1500, "clock"), ("夜12時", 1440, 1440, "clock"), ("昼の1時", 780, 780, "clock"),
    ("正午", 720, 720, "clock"), ("10時台", 600, 659, "clock"), ("1万5千円", 15000, 15000, "yen"),
    ("3000円台", 3000, 3999, "yen"), ("8割", 80, 80, "percent"), ("半年", 15768000, 15768000, "duration"),
    ("5gb", 5e9, 5e9, "data"), ("20袋", 20, 20, "袋"), ("ふたり", 2, 2, "人"), ("3f", 3, 3, "階"),
])  # fmt: skip
def test_amounts_as_people_say_them(text, low, high, dimension):
    ((start, end, amount),) = find_amounts(text)
    assert (start, end, amount.low, int(amount.high), amount.dimension) == (0, len(text), low, high, dimension)


WORDS = (
    "今 来月 去年 今週 年度 末 の 0 2 13 29 999 十 月 日 年 曜 第3 土 祝 前 後 以内 以上 半 か月 から 今度 ここ 時 台"
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7), st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)))
def test_any_words_give_sound_times(words, now):
    text = "".join(words)
    for time in find_times(text, now):
        assert 0 <= time.start < time.end <= len(text)
        assert time.days or time.dates
        assert time.dates is None or time.dates.low <= time.dates.high
