import zsnlu
from zsnlu.inspection import inspect
from zsnlu.kb.schema.columns import Kind
from zsnlu.text.days import Day

TOWN = """@prefix : <http://e/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Temple rdfs:label "寺" ; rdfs:subClassOf :Sight . :Park rdfs:label "公園" ; rdfs:subClassOf :Sight .
:Sight rdfs:label "名所" . :area rdfs:label "地区" . :closed rdfs:label "定休日" . :by rdfs:label "管理" .
:a a :Temple ; rdfs:label "A" ; :area "北野" ; :closed "月曜", "火曜" ; :by :c ; :homepage <https://a.example/> .
:b a :Park ; rdfs:label "B" ; :area "南町" ; :closed "なし" .
:c rdfs:label "北野" . :d rdfs:label "南町" . :e rdfs:label "南町" .
"""
SHOPS = "店舗一覧\n店CD,店名,売上(千円),定休日\nS1,北店,500,月曜\nS2,南店,集計中,不定休\nS3,東店,300,火曜\n"
STOCK = "店CD,品名,価格\nS1,鉛筆,1.5\nS1,定規,2.5\nS2,鉛筆,1.5\n"


def test_a_graph_has_a_table_for_each_class_and_one_for_the_rest(files):
    kb = files(town_ttl=TOWN)
    rows = {table.names[0] if table.names else "": kb.names(table.rows) for table in kb.schema.tables}
    assert rows == {"寺": "A", "公園": "B", "名所": "AB", "": "https://a.example/北野南町南町"}
    assert {(column.table, column.label) for column in kb.schema.columns if column.kind == Kind.NAME} == {
        (None, "名前")
    }
    assert (kb.schema.row_of[kb.schema.things] == range(len(kb.schema.things))).all()


def test_a_literal_leads_to_the_one_thing_that_it_names(files):
    kb = files(town_ttl=TOWN)
    assert [kb.name(row) if row >= 0 else None for row in kb.column("地区").targets] == ["北野", None]
    assert (kb.column("管理").kind, kb.column("homepage").kind) == (Kind.LINK, Kind.URL)


def test_each_of_a_things_closed_days_closes_it(files):
    kb = files(town_ttl=TOWN)
    sights = next(table for table in kb.schema.tables if table.names[:1] == ["名所"])
    schedule = kb.schema.schedules[sights.number]
    assert [list(map(kb.names, schedule.at(Day(n), None))) for n in range(3)] == [["B", "A"], ["B", "A"], ["AB", ""]]


def test_a_header_that_two_sheets_share_is_a_column_of_each(files):
    kb = files(shops_csv=SHOPS, stock_csv=STOCK)
    kinds = {column.table: column.kind for column in kb.schema.columns if column.label == "店CD"}
    assert sorted(kinds.values()) == [Kind.CODE, Kind.LINK]


def test_years_that_name_the_rows_are_dates(files):
    name = files(years_csv="年度,人口\n令和5年度,410\n令和6年度,400\n").table.name
    assert (name.kind, name.profile.dimension, name.low[1] - name.low[0]) == (Kind.NAME, "date", 366)


def test_closing_times_run_past_midnight(sheet):
    kb = sheet({"開店": "11:00|18:00|22:00", "閉店": "22:00|2:00|7:00", "ラストオーダー": "21:30|1:30|23:00"})
    assert kb.column("閉店").low.tolist() == [1320, 1560, 1860]
    assert kb.column("ラストオーダー").low.tolist() == [1290, 1530, 1380]
    assert [[column.label for column in pair] for pair in kb.table.periods] == [["開店", "閉店"]]


def test_positions_in_one_cell_or_under_swapped_headers(sheet):
    for columns in (
        {"location": "34.3474,134.0312|34.3001,134.0555"},
        {"緯度": "134.0312|134.0555", "経度": "34.3474|34.3001"},
    ):
        latitude, longitude = sheet(columns).table.place
        assert (latitude.low[0], longitude.high[0]) == (34.3474, 134.0312)


def test_an_faq_is_known_by_its_headers_or_its_cells(sheet):
    questions, answers = (
        "再発行はできますか？|駐車場はありますか",
        "窓口で手続きしてください。|建物の北側に10台分あります。",
    )
    for columns in ({"Q": "再発行の手続き|駐車場の場所", "A": "窓口へ|北側"}, {"項目": questions, "内容": answers}):
        assert [column.label for column in sheet(columns).table.faq] == list(columns)
    assert sheet({"場所": "北町の公園前|南町の駅前", "内容": answers}).table.faq is None


def test_inspect_tells_of_tables_also_from_the_cache(tmp_path):
    for name, text in (("店.csv", SHOPS), ("在庫.csv", STOCK)):
        (tmp_path / name).write_text(text, "utf-8")
    first, again = (inspect(zsnlu.load(sorted(tmp_path.glob("*.csv"))).index) for _ in range(2))
    assert first == again
    tables = {table["title"]: table for table in again["tables"]}
    shops, columns = tables["店"], {column["header"]: column for column in tables["店"]["columns"]}
    assert (shops["rows"], shops["name"], shops["code"], shops["schedule"]) == (3, "店名", "店CD", ["定休日"])
    assert shops["notes"] == ["店.csv: line 1 above the header is no data."]
    assert (columns["売上(千円)"]["unit"], columns["売上(千円)"]["unread_samples"]) == ("千円", ["集計中"])
    assert columns["定休日"]["unread_samples"] == ["不定休"]
    assert tables["在庫"]["joins"] == [{"column": "店CD", "table": "店", "cells": 3}]
    assert len(again["advice"]) == 1 and "価格" in again["advice"][0]
