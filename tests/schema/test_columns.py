from datetime import date
from math import inf, isnan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.kb.schema.columns import Kind
from zsnlu.kb.schema.contents import ColumnReader
from zsnlu.kb.schema.headers import Header
from zsnlu.kb.schema.lists import items


def read_column(header, texts, filled):
    datatypes = [""] * len(texts)
    return ColumnReader(header, texts, datatypes, len(texts), filled, None).read(texts, datatypes)


def cases(text):
    return [[field.strip() for field in line.split(" ; ")] for line in text.strip().splitlines()]


def read(header, cells, unit=""):
    texts = cells.split("|")
    return read_column(Header(header, unit), texts, 2 * len(texts))


@pytest.mark.parametrize(("header", "cells", "kind"), cases("""
    内線 ; 2101|2102|3300 ; code
    区域 ; 0467|0120|0031 ; code
    棚 ; A-01|B-12|C-03 ; code
    連絡先 ; 03-0000-1111|090-0000-2222（代表） ; phone
    サイト ; https://a.example/|b@example.com ; url
    所在地 ; 青葉市本町1-2-3|若葉市港4丁目 ; address
    本社 ; 東京都北区|静岡県青葉市 ; address
    緯度 ; 35.1|36.25 ; coordinate
    屋根 ; 1|0 ; mark
    在庫数 ; 1|0 ; amount
    喫煙 ; 喫煙可|なし|あり ; mark
    材料 ; 卵・乳|卵|小麦・乳 ; list
    監督 ; ジョン・マーロウ|パク・ジノ|エマ・クレイ ; category
    担当 ; 青葉 太郎|青葉 花子|若葉 太郎 ; category
    紹介 ; 駅から近いお店です。|海が見える席があります。 ; prose
    収集日 ; 毎週月・木曜日|第1・3金曜日 ; days
    時限 ; 火1|月2|木3 ; days
    メダル ; 金|銀|銅 ; category
    保険料 ; 300円/月|500円/月 ; amount
    区分 ; 第2類|第3類 ; category
    直 ; 昼|夜 ; category
    受付 ; 9:00～17:00|24時間 ; hours
    Open Hours ; 24時間|9:00-22:00 ; hours
    稼働可能時間 ; 24時間|48時間|72時間 ; amount
    間取 ; 1K|2DK|3LDK ; code
    全日 ; 21000|18500 ; amount
"""))  # fmt: skip
def test_kinds(header, cells, kind):
    assert read(header, cells).profile.kind == kind


@pytest.mark.parametrize(("header", "cells", "dimension", "values"), cases("""
    料金(円) ; 500|1,200|無料|なし ; yen ; 500 1200 0 0
    売上（単位：千円） ; 1200|▲12 ; yen ; 1200000 -12000
    重量kg ; 1.5|800g ; mass ; 1500 800
    weightKg ; 2|3 ; mass ; 2000 3000
    price_jpy ; 80|90 ; yen ; 80 90
    走行(万km) ; 3.2|1 ; length ; 32000000 10000000
    世帯数(千世帯) ; 7|12 ; 世帯 ; 7000 12000
    価格(L) ; 480|520 ; yen ; 480 520
    料金（基本） ; 480|520 ; yen ; 480 520
    売上 ; 500|900 ; - ; 500 900
    価格 ; 118.5|96 ; - ; 118.5 96
    サイズM ; 3|5 ; - ; 3 5
    age_min ; 3|5 ; - ; 3 5
    walk_min ; 3|5 ; duration ; 180 300
    定員 ; 30|45 ; 人 ; 30 45
    単価(円) ; 1.320E+03|2.40E+02|5E-01 ; yen ; 1320 240 0.5
    参加者（人） ; 約1500|150余|… ; 人 ; 1500 150 nan
    協賛金 ; 8000円|参萬円 ; yen ; 8000 30000
    収容人数 ; 200人(大広間70人)|～80名 ; 人 ; 200 80
    駐車場 ; 普20台/大型1台|普3台|なし|お問い合わせください ; 台 ; 20 3 0 nan
    駐車場 ; 300円|無料|なし ; yen ; 300 0 nan
    使用回数 ; 3回以内|1回|制限なし ; 回 ; 3 1 inf
    使用時期 ; 収穫7日前まで|収穫前日まで|収穫3日前まで|定植時 ; duration ; 604800 86400 259200 nan
    価格 ; 1000円(税別)|1050円(税込)|税抜980円(税込1058円)|700円 ; yen ; 1100 1050 1058 700
    会費 ; 500円/月|600円/月|12000円/年|300円/回 ; yen ; 500 600 1000 nan
    呼び ; M6|M8|M10 ; - ; 6 8 10
    フロア ; 3F|B1F|2階 ; 階 ; 3 -1 2
    評価 ; ☆☆|☆☆☆ ; - ; 2 3
    対象年齢 ; 6か月|1歳6か月|3歳 ; age ; 0.5 1.5 3
    補助率 ; 1/2|3/4 ; - ; 0.5 0.75
    所要 ; 1:30|0:45 ; duration ; 5400 2700
    タイム ; 3:05|1:02:03 ; duration ; 185 3723
    締日 ; 20日|末日|15日 ; day of month ; 20 31 15
    着時刻 ; 翌6:40|16:45 ; clock ; 1840 1005
    営業時間 ; 11:00～14:00/17:00～22:00|18:00～2:00 ; clock ; 1320 1560
    定員 ; 120|90|60|1号認定 40、2号認定 80 ; 人 ; 120 90 60 nan
"""))  # fmt: skip
def test_amounts_in_their_base_unit(header, cells, dimension, values):
    contents = read(header, cells)
    assert contents.profile.dimension == dimension.strip("-")
    assert contents.high.tolist() == pytest.approx([float(value) for value in values.split()], nan_ok=True)


def test_bounds_units_and_periods():
    assert read("想定人数", "～80名|20～30名").low.tolist() == [-inf, 20]
    profile = read("売上", "1200|900", unit="千円").profile
    assert (profile.unit, profile.size, profile.unit_in_cells, profile.money) == ("千円", 1000, False, True)
    profile = read("メモリ", "8GB|16GB").profile
    assert (profile.unit, profile.size, profile.unit_in_cells) == ("GB", 1e9, True)
    profile = read("基本料金(税抜/月)", "5000|8000").profile
    assert (profile.unit, profile.per, profile.tax) == ("円", "month", "excluded")
    assert read("収量", "8|9", unit="俵").profile.unit == "俵"


@pytest.mark.parametrize(("header", "cell", "first", "last"), cases("""
    生まれ ; 19600401 ; 1960-04-01 ; 1960-04-01
    開館日 ; 1985.4 ; 1985-04-01 ; 1985-04-30
    開設 ; R6.4.1 ; 2024-04-01 ; 2024-04-01
    開設日 ; 平18.6.1 ; 2006-06-01 ; 2006-06-01
    入社日 ; 45383 ; 2024-04-01 ; 2024-04-01
    年度 ; 2020 ; 2020-04-01 ; 2021-03-31
    竣工(年) ; 1998 ; 1998-01-01 ; 1998-12-31
    更新 ; 2026/4/1 9:30 ; 2026-04-01 ; 2026-04-01
    会期 ; 2026/4/1～2026/5/6 ; 2026-04-01 ; 2026-05-06
"""))  # fmt: skip
def test_dates(header, cell, first, last):
    contents = read(header, cell)
    assert (contents.profile.kind, contents.profile.dimension) == (Kind.DATE, "date")
    assert [date.fromordinal(int(day[0])).isoformat() for day in (contents.low, contents.high)] == [first, last]


def test_a_date_without_a_year_is_a_day_of_the_year():
    contents = read("開催日", "7/7|1月2日")
    assert (contents.profile.dimension, contents.low.tolist()) == ("day of year", [189, 2])


@pytest.mark.parametrize(("header", "cells", "truths"), cases("""
    駐車場 ; ○|〇|◯|●|✓|有(10台)|あり|可|TRUE|Y|済 ; 1 1 1 1 1 1 1 1 1 1 1
    駐車場 ; ○|×|無|なし|不可|FALSE|N|未|△|要相談 ; 1 0 0 0 0 0 0 0 -1 -1
    駐車台数 ; 12|0|不明 ; 1 0 -1
    祭壇 ; 生花|なし|白木|未定 ; 1 0 1 -1
    祭壇 ; 生花|白木 ; -1 -1
    駐車場 ; 300円|無料 ; -1 -1
    地区 ; 有明|無量町|可児 ; -1 -1 -1
"""))  # fmt: skip
def test_truth(header, cells, truths):
    assert read(header, cells).truth.tolist() == list(map(int, truths.split()))


def test_blanks_mean_no_only_among_ticks():
    assert read("洪水", "○|〇").profile.blank_means_no
    assert not read("洪水", "○|×").profile.blank_means_no


@pytest.mark.parametrize(("cell", "expected"), [
    ("小麦・大豆", ["小麦", "大豆"]), ("毛布、非常食・水", ["毛布", "非常食・水"]), ("Win;Mac;", ["Win", "Mac"]),
    ("売店（土・日のみ）／食堂", ["売店（土・日のみ）", "食堂"]), ("1,200円コース", ["1,200円コース"]),
    ("洪水　地震　", ["洪水", "地震"]), ("Apple Pay", ["Apple Pay"]),
])  # fmt: skip
def test_items(cell, expected):
    assert items(cell) == expected


LETTERS = "0123456789:~/.,-()、・ 年月日時分円万人歳台火曜祝休第末半以上内税込抜○×☆なしrfm"
HEADERS = "列 料金 開催日 年度 営業時間 定休日 年齢 緯度 タイム 重量kg 締日"


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(HEADERS.split()), st.lists(st.text(LETTERS, min_size=1, max_size=12), min_size=1, max_size=4))
def test_any_cells_give_ordered_intervals(header, texts):
    contents = read_column(Header(header), texts, len(texts))
    for low, high in zip(contents.low, contents.high, strict=True):
        assert low <= high or (isnan(low) and isnan(high))
