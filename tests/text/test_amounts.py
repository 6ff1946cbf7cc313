from datetime import date
from math import floor, inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.text.amounts import find_amounts, order, parse_value, readings
from zsnlu.text.normal import normalize

XSD = "http://www.w3.org/2001/XMLSchema#"
quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def cases(text):
    return [line.strip().split(" | ") for line in text.replace(";", "\n").splitlines() if line.strip()]


@pytest.mark.parametrize(("text", "expected"), cases("""
    2.4万円 | 24000 yen; 1億2000万 | 120000000; 三千五百 | 3500; ¥1,200 | 1200 yen; 無料 | 0 yen; １２人 | 12 人
    1,200円/月 | 1200 yen month; 月額1200円 | 1200 yen month; 1200円(月額) | 1200 yen month; 年2回 | 2 回 year
    北山駅から徒歩7分 | 420 duration; 1時間30分 | 5400 duration; 1時間半 | 5400 duration; PT1H30M | 5400 duration
    2泊3日 | 259200 duration; 523.1 km（実延長） | 523100 length; 約2450億円(2020年3月期) | 245000000000 yen
    -5℃ | -5 temperature; マイナス3 | -3; 25㎡ | 25 area; 500cc | 0.5 volume; 3名 | 3 人; 2カプセル | 2 カプセル
    午後3時半 | 930 clock; 翌2時 | 1560 clock; 09:00 | 540 clock; 時速約60キロ | 60 speed; 1日3回 | 3 回 day
"""))  # fmt: skip
def test_single_values(text, expected):
    value, dimension, per = [*expected.split(), "", ""][:3]
    amount = parse_value(text)
    assert (amount.low, amount.high, amount.dimension, amount.per) == (float(value), float(value), dimension, per)


@pytest.mark.parametrize(("text", "low", "high"), [
    ("1泊6000円から", 6000, inf), ("18歳以上", 18, inf), ("3〜5万円", 30000, 50000), ("5000~1万円", 5000, 10000),
    ("2-4人", 2, 4), ("10:00~20:00", 600, 1200), ("22:00~2:00", 1320, 1560), ("午後1時から3時まで", 780, 900),
    ("9時~5時", 540, 1020), ("10kg以下", -inf, 10000), ("10:00-20:00", 600, 1200),
    ("1日1~2回", 1, 2), ("1泊2食付12000円~", 12000, inf),
])  # fmt: skip
def test_ranges(text, low, high):
    assert (parse_value(text).low, parse_value(text).high) == (low, high)


@pytest.mark.parametrize(("text", "first", "last"), cases("""
    1894年〈明治27年〉11月27日 | 1894-11-27 | 1894-11-27; 1978年10月3日（45歳） | 1978-10-03 | 1978-10-03
    二〇二〇年 | 2020-01-01 | 2020-12-31; 平成元年 | 1989-01-01 | 1989-12-31; R2.4.1 | 2020-04-01 | 2020-04-01
    永禄3年（1560年）5月19日 | 1560-05-19 | 1560-05-19; 1970年代 | 1970-01-01 | 1979-12-31
    19世紀 | 1801-01-01 | 1900-12-31; 令和2年度 | 2020-04-01 | 2021-03-31; 2021年2月下旬 | 2021-02-21 | 2021-02-28
    2018/02/27 18:30 | 2018-02-27 | 2018-02-27; 2020年4月1日(水)~5日 | 2020-04-01 | 2020-04-05
    2018-02-27T18:30:00+09:00 | 2018-02-27 | 2018-02-27; 1990~1995年 | 1990-01-01 | 1995-12-31
"""))  # fmt: skip
def test_dates(text, first, last):
    amount = parse_value(text)
    assert amount.dimension == "date"
    assert [date.fromordinal(floor(day)).isoformat() for day in (amount.low, amount.high)] == [first, last]


@pytest.mark.parametrize("text", [
    "", "03-1234-5678", "123-4567", "0120", "汐浦市本町1-2-3", "浦浜市本町9", "Lumio 11", "PG12", "千葉",
    "13番目の証人", "Pico Note 5G", "H2O", "君と十二月",
    "大人500円、子供200円", "2021年2月30日", "幅30×奥行20×高さ10cm", "あまつぶ2号", "3A-1", "1.2.3", "9" * 100,
])  # fmt: skip
def test_not_amounts(text):
    assert parse_value(text) is None


def test_datatypes_and_column_units():
    assert parse_value("1978", XSD + "gYear") == parse_value("1978年")
    assert parse_value("--06-19", XSD + "gMonthDay") == parse_value("6月19日")
    assert parse_value("09:30:00Z", XSD + "time").low == 570
    assert parse_value("1.5E3", XSD + "double").low == 1500
    assert parse_value("12", XSD + "integer", "千円") == parse_value("12000円")
    assert parse_value("3km", unit="cm").low == 3000


@pytest.mark.parametrize(("question", "expected"), [
    ("予算五千円以下で徒歩10分以内", ["五千円", "10分"]), ("1000円から2000円までの本", ["1000円から2000円"]),
    ("令和元年より前", ["令和元年"]), ("月1200円以上", ["月1200円"]), ("5以上", ["5"]), ("1番安い店", []),
    ("千葉と三重と九州と六本木で一番十分な店に一緒に一人で行くと何円", []), ("数百円", []), ("x7と0467-00-0301", []),
])  # fmt: skip
def test_find_amounts(question, expected):
    assert [question[start:end] for start, end, _ in find_amounts(question)] == expected


@pytest.mark.parametrize(("text", "dimensions"), [
    ("5キロ", ["length", "mass", "speed"]), ("5年", ["duration", "date"]), ("1978年", ["date", "duration"]),
    ("2018/02/27 18:30", ["date", "day of year", "clock"]),
])  # fmt: skip
def test_readings(text, dimensions):
    assert [reading.dimension for reading in readings(parse_value(text))] == dimensions


@pytest.mark.parametrize(("a", "b", "expected"), [
    ("1.1km", "1100m", 0), ("12か月", "1年", 0), ("1000円/月", "年額11000円", 1), ("1000円/月", "1000円", 0),
    ("1000円/月", "100円/日", None), ("3km", "3kg", None), ("3km", "4", -1), ("1978年", "1978年10月3日", None),
    ("紀元前300年", "紀元前44年3月15日", -1), ("紀元前1年", "1年1月1日", -1), ("4月上旬", "4月11日", -1),
    ("18歳未満", "18歳", -1), ("1978年まで", "1950年", None),
])  # fmt: skip
def test_order(a, b, expected):
    assert order(parse_value(a), parse_value(b)) == expected
    assert order(parse_value(b), parse_value(a)) == (expected and -expected)


@quick
@given(st.integers(0, 10**14), st.dates())
def test_round_trips(number, day):
    assert parse_value(f"{number:,}円").low == number
    assert parse_value(f"{day.year}年{day.month}月{day.day}日").low == day.toordinal()
    assert parse_value(day.isoformat(), XSD + "date").low == day.toordinal()


@quick
@given(st.text("0123456789一十千万元年月日時分半円泊の~-/.,:() kmpt"), st.sampled_from(["", "gYear", "double"]))
def test_any_text_gives_ordered_spans_and_intervals(text, datatype):
    parse_value(text, XSD + datatype, "円")
    previous_end = 0
    for start, end, amount in find_amounts(normalize(text)):
        assert previous_end <= start < end <= len(text)
        assert amount.low <= amount.high
        previous_end = end
