from pathlib import Path

import pytest
import rdflib

import zsnlu

ANSWER = Path(__file__).parents[1] / "answer"
QUESTIONS = {
    "town.ttl": [
        "寿寺の入場料は?", "寿寺について教えて", "寿寺の運営会社の電話番号は?", "入場料が一番高い寺は?",
        "年間来場者数が3万人以上の寺はいくつありますか", "駐車場がない博物館は?", "エリアが長谷の寺の入場料の合計は?",
        "寿寺と竹林寺の入場料の差は?", "寿寺は月曜日に開いていますか", "郷土資料室の入場料は?", "竹林寺の電話番号は?",
        "竹林寺より入場料が安い寺は?", "ほげほげ寺の住所は?",
    ],
    "odd.ttl": [
        "喫茶ひだまりの住所は?", "喫茶ひだまりのメニューは?", "喫茶ひだまりの標語は?", "喫茶ひだまりの焙煎士は?",
        "純喫茶こもれびの店主の出身地は?", "珈琲館みなもの住所は?", '地区が北"浜"\\u町の喫茶店は?',
        "店主が山田花子の喫茶店は?", "席数が一番多い喫茶店は?", "開業日が2000年以降の喫茶店は?",
        "無線LANがない喫茶店は?", "珈琲館みなも以外の喫茶店はいくつありますか",
    ],
}  # fmt: skip


@pytest.mark.parametrize("name", QUESTIONS)
@pytest.mark.parametrize("most_rows", [None, 3])
def test_an_endpoint_answers_as_the_file_does_even_if_it_cuts_results(relay, model, name, most_rows):
    relay.hold((ANSWER / name).read_text(encoding="utf-8"))
    relay.most_rows = most_rows
    from_file, live = zsnlu.load(ANSWER / name, model=model), zsnlu.load(endpoint=relay.url, model=model)
    pairs = [(from_file.ask(text), live.ask(text)) for text in QUESTIONS[name]]
    assert [one.message for one, _ in pairs] == [other.message for _, other in pairs]
    assert all(len(one.evidence) <= len(other.evidence) for one, other in pairs)
    assert sum(one.status == "answered" for one, _ in pairs) >= 8
    assert {query.split()[0] for query in relay.queries} == {"SELECT"}


@pytest.mark.parametrize(
    ("added", "removed", "question", "expected"),
    [
        (':kotobuki :fee "2,400円"', ":kotobuki :fee ?x", "寿寺の入場料は?", {"2,400円"}),
        (':kotobuki :fee "2,400円"', ":kotobuki :fee ?x", "入場料が一番高い寺は?", {"寿寺"}),
        (":komyo :visitors 70000", ":komyo :visitors ?x", "年間来場者数が一番多い寺は?", {"光明院"}),
        (":kotobuki :operator :asahi", ":kotobuki :operator ?x", "寿寺の運営会社の電話番号は?", {"0467-00-0903"}),
        (':komyo :parking "あり"', ":komyo :parking ?x", "駐車場がある寺は?", {"寿寺", "光明院", "竹林寺"}),
        (':chikurin :phone "0467-00-0103"', "", "竹林寺の電話番号は?", {"0467-00-0103"}),
        (':kotobuki :closed "水曜日"', ":kotobuki :closed ?x", "寿寺は月曜日に開いていますか", {"はい"}),
        (':new a :Temple ; rdfs:label "若葉庵" ; :visitors 99000', "", "年間来場者数が一番多い寺は?", {"若葉庵"}),
        ("", ":kotobuki ?p ?x", "駐車場がある寺は?", {"竹林寺"}),
        ("", ":kotobuki :fee ?x", "寿寺の入場料は?", set()),
    ],
)
def test_a_changed_fact_shows_without_a_new_harvest(relay, model, labels, added, removed, question, expected):
    nlu = zsnlu.load(endpoint=relay.url, model=model, threshold=0.5)
    assert labels(nlu.ask(question)) != expected
    relay.update(f"DELETE WHERE {{ {removed} }} ; INSERT DATA {{ {added} }}")
    answer = nlu.ask(question)
    assert labels(answer) == expected
    graph = rdflib.Graph().parse(data=relay.turtle(), format="turtle")
    assert {(t.subject.id, t.predicate.id, t.object.id) for t in answer.evidence} <= {tuple(map(str, t)) for t in graph}
    if expected - {"はい"}:
        assert {str(row[0]) for row in graph.query(answer.sparql)} == {entry.id for entry in answer.answers}


def test_a_follow_up_and_a_confirmation_use_the_present_facts(relay, model, labels):
    nlu = zsnlu.load(endpoint=relay.url, model=model)
    relay.update('INSERT DATA { :new a :Temple ; rdfs:label "若葉庵" ; :visitors 99000 ; :address "北山9-9" }')
    asked = nlu.ask("年間来場者数が一番多い寺は?", threshold=1)
    assert asked.reason == "confirm"
    first = nlu.ask("はい", asked.context)
    assert labels(first) == {"若葉庵"}
    assert labels(nlu.ask("そこの住所は?", first.context)) == {"北山9-9"}


def test_named_graphs_count_once(relay, model, labels):
    prefixes, _, triples = (ANSWER / "town.ttl").read_text(encoding="utf-8").partition("\n\n")
    relay.hold(f"{prefixes}\n:one {{ {triples} }}\n:kotobuki :visitors 52000 .")
    nlu = zsnlu.load(endpoint=relay.url, model=model, threshold=0.5)
    answer = nlu.ask("寺の年間来場者数の合計は?")
    assert [entry.id for entry in answer.answers] == ["91000"]
    assert (
        relay.pool.request("GET", f"{relay.address}/query", fields={"query": answer.sparql}).json()["results"][
            "bindings"
        ][0]["answer"]["value"]
        == "91000"
    )
    assert labels(nlu.ask("寿寺の運営会社の電話番号は?")) == {"0467-00-0901"}


@pytest.mark.parametrize("table", ["*", "寺"])
def test_a_hidden_column_is_neither_fetched_for_a_question_nor_kept(relay, model, tmp_path, table):
    relay.update("INSERT DATA { :kotobuki a :Treasure . :folk a :Treasure }")  # a class of which only some hide it
    (settings := tmp_path / "zsnlu.toml").write_text(f'[tables."{table}"]\nhide = ["電話番号"]', encoding="utf-8")
    nlu = zsnlu.load(endpoint=relay.url, model=model, settings=settings, threshold=0)
    for text in ("寿寺の電話番号は?", "寿寺について教えて", "寺の電話番号は?", "寿寺と南部民俗館の電話番号は?"):
        assert "0467-00-0101" not in str(nlu.ask(text).to_dict())
    assert ("0467-00-0201" in nlu.ask("南部民俗館の電話番号は?").message) == (table == "寺")
    assert not any(b"0467-00-0101" in path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file())


def test_a_question_stays_text(relay, model):
    nlu, before = zsnlu.load(endpoint=relay.url, model=model, threshold=0), relay.turtle()
    for text in ('寿寺" } ; DROP ALL # の住所は?', "住所が汐浦市\\u0022)} の寺は?", "住所に長谷.*(を含む寺は?"):
        nlu.ask(text)
    assert relay.turtle() == before
    assert not any("DROP" in query for query in relay.queries)
