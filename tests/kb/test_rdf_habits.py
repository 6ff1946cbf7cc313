import pytest

from zsnlu.kb.compile import read_kb

PREFIXES = """@prefix : <http://e/> . @prefix ic: <http://imi.ipa.go.jp/ns/core/210/#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."""


@pytest.fixture
def read(tmp_path):
    def read(turtle):
        (tmp_path / "kb.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
        return read_kb([tmp_path / "kb.ttl"])

    return read


def test_imi_2_puts_the_class_before_each_property(read):
    graph = read(
        ':a ic:組織_名称 [ ic:名称_表記 "港組合" ; ic:名称_カナ表記 "ミナト" ] ; ic:組織_住所 [ ic:住所_表記 "港1" ] .'
    )
    assert "港組合 住所 港1" in graph.sentences()
    assert graph.other_names(graph.find("http://e/a")) == ["ミナト"]


@pytest.mark.parametrize(
    ("values", "more", "expected"),
    [
        ('"森一", :森一, :q1', ":q1 owl:sameAs :森一 .", ["森一"]),
        ('"森 一", :m', ':m rdfs:label "森一" .', ["http://e/m"]),
        (":m, :q1", ':m rdfs:label "森一" ; owl:sameAs :q1 .', ["http://e/m"]),
        ('"森一", :q1', "", ["http://e/q1", "森一"]),
        ('"林", :m, :n', ':m rdfs:label "森一" . :n rdfs:label "森一" .', ["http://e/m", "http://e/n", "林"]),
    ],
)
def test_one_fact_as_a_literal_and_as_links(read, values, more, expected):
    graph = read(f':a rdfs:label "絵" ; :by {values} . {more}')
    assert sorted(map(graph.text, graph.values_of(graph.find("http://e/a")))) == expected
