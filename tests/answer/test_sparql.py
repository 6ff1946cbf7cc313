from pathlib import Path

import pyoxigraph
import pytest
import rdflib

import zsnlu
from zsnlu.evaluation.corpus import read_corpus
from zsnlu.paths import RESOURCES, SAMPLE_KBS

ODD = Path(__file__).parent / "odd.ttl"


@pytest.fixture(scope="module")
def odd():
    return zsnlu.load(ODD, threshold=0), rdflib.Graph().parse(ODD)


@pytest.mark.parametrize(
    ("question", "labels"),
    [
        ("喫茶ひだまりの住所は?", {"港町1-1"}),
        ("純喫茶こもれびの住所は?", {"2-2 Yamate"}),
        ("喫茶ひだまりの電話番号は?", {"03-0000-0001"}),
        ("喫茶ひだまりのメニューは?", {"珈琲", "紅茶", "プリン"}),
        ("喫茶ひだまりの定休日は?", {"月曜日", "火曜日"}),
        ("喫茶ひだまりの標語は?", {'彼は"最高"と\n言った \\u0041 C:\\new'}),
        ("喫茶ひだまりの焙煎士は?", {"佐藤健一"}),
        ("喫茶ひだまりの店主の出身地は?", {"青森県"}),
        ("純喫茶こもれびの店主の出身地は?", {"奈良県"}),
        ("珈琲館みなもの住所は?", {"川端9-9"}),
        ('茶房"あかね"\\U雲の住所は?', {"川端3-3"}),
        ('地区が北"浜"\\u町の喫茶店は?', {"喫茶ひだまり", '茶房"あかね"\\U雲'}),
        ("地区が山手台の喫茶店は?", {"純喫茶こもれび"}),
        ("メニューにプリンがある喫茶店は?", {"喫茶ひだまり"}),
        ("店主が山田花子の喫茶店は?", {"喫茶ひだまり", "珈琲館みなも"}),
        ("店主の出身地が奈良県の喫茶店は?", {"純喫茶こもれび"}),
        ("無線LANがない喫茶店は?", {"純喫茶こもれび"}),
        ("席数が15以上の喫茶店はいくつありますか", {"2"}),
        ("席数が一番多い喫茶店は?", {'茶房"あかね"\\U雲'}),
        ("開業日が一番古い喫茶店は?", {"純喫茶こもれび"}),
        ("開業日が2000年以降の喫茶店は?", {"喫茶ひだまり", '茶房"あかね"\\U雲'}),
        ("珈琲館みなもより席数が少ない喫茶店は?", {"純喫茶こもれび"}),
        ("珈琲館みなも以外の喫茶店はいくつありますか", {"3"}),
        ("珈琲館みなもは純喫茶こもれびより席数が多いですか", {"はい"}),
        ("珈琲館みなもは喫茶ひだまりより席数が多いですか", {"いいえ"}),
        ("喫茶ひだまりと珈琲館みなもは同じ店主ですか", {"はい"}),
        ('喫茶ひだまりと茶房"あかね"\\U雲は同じ地区ですか', {"はい"}),
        ("純喫茶こもれびのメニューにプリンはありますか", {"いいえ"}),
    ],
)
def test_sparql_gives_the_answer(odd, agrees, question, labels):
    nlu, graph = odd
    answer = nlu.ask(question)
    assert {entry.label for entry in answer.answers} == labels
    assert agrees(answer, graph), answer.sparql


def test_amounts_in_text_are_compared_in_sparql_too(odd, agrees):
    nlu, graph = odd
    answer = nlu.ask("料金が一番安い喫茶店は?")
    assert [entry.label for entry in answer.answers] == ["純喫茶こもれび"]
    assert agrees(answer, graph)


def test_evidence_is_in_the_file(town, town_graph):
    evidence = town.ask("寿寺の運営会社の電話番号は?").evidence
    stated = {tuple(map(str, triple)) for triple in town_graph}
    assert len(evidence) == 2
    assert {(triple.subject.id, triple.predicate.id, triple.object.id) for triple in evidence} <= stated


@pytest.mark.filterwarnings("ignore:Parsing weird boolean")
@pytest.mark.parametrize("domain", ["biographies", "companies", "creditcards"])
def test_sparql_agrees_throughout_a_corpus(agrees, domain):
    path = SAMPLE_KBS / f"{domain}.ttl"
    nlu, graph = zsnlu.load(path), rdflib.Graph().parse(path)
    examples = read_corpus(RESOURCES / "corpora" / f"{domain}.txt", nlu.index.graph)
    answered = [answer for example in examples if (answer := nlu.ask(example.text)).answers]
    assert len(answered) > len(examples) / 2
    assert [answer.text for answer in answered if not agrees(answer, graph)] == []


HOSTELS = f"""<#fee> <{rdflib.RDFS.label}> "宿泊料" . <beds> <{rdflib.RDFS.label}> "ベッド数" .
<#a> <{rdflib.RDFS.label}> "つばめ荘" ; <#fee> "3,000円" ; <beds> 12 .
<#b> <{rdflib.RDFS.label}> "かもめ荘" ; <#fee> "4,500円" ; <beds> 20 .
"""
ABOUT_HOSTELS = {"つばめ荘の宿泊料は?": "3,000円", "ベッド数の合計は?": "32", "ベッド数が一番多いのは?": "#b"}


@pytest.mark.parametrize(("question", "ending"), ABOUT_HOSTELS.items())
def test_relative_iris_and_named_graphs(tmp_path, question, ending):
    (path := tmp_path / "hostels.trig").write_text(
        f"<one> {{ {HOSTELS} }} <two> {{ <#a> <beds> 12 }}", encoding="utf-8"
    )
    first, rest = zsnlu.load(path, threshold=0).ask(question).sparql.split("\n", 1)
    assert first == "BASE <http://kb.zsnlu.invalid/>"
    store, base = pyoxigraph.Store(), "https://example.org/data/hostels.trig"
    store.load(path=path, base_iri=base)
    (row,) = store.query(f"BASE <{base}>\n{rest}")
    assert row[0].value.endswith(ending)
