"""What the compiler makes of names, blank nodes and classes."""

import random

import numpy as np
import pytest
from pyoxigraph import RdfFormat, parse

from zsnlu.errors import ZsnluError
from zsnlu.kb.compile import compile_triples
from zsnlu.kb.graph import Graph
from zsnlu.kb.names import NameIndex
from zsnlu.kb.triples import collect

PREFIXES = """@prefix : <http://e/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix s: <http://schema.org/> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix ic: <http://imi.go.jp/ns/core/rdf#> .
"""


def quads(turtle):
    return list(parse(PREFIXES + turtle, RdfFormat.TURTLE))


def graph_of(turtle):
    return Graph(*compile_triples(collect(quads(turtle))))


def sentences(turtle):
    return set(graph_of(turtle).sentences())


@pytest.mark.parametrize(
    "naming",
    [
        ':a s:name "桜館" .',
        ':a dct:title "桜館" .',
        ':a skos:prefLabel "Sakura"@en, "桜館"@ja-JP .',
        ':a ic:名称 [ic:表記 "桜館"] .',
        ':a ic:名称 :n . :n ic:表記 "桜館" .',
        ':a xl:prefLabel :n . :n a xl:Label ; xl:literalForm "桜館" .',
        ':a :施設名 "桜館" .',
        ':a :P1 "桜館" . :P1 rdfs:label "名称" .',
        ':a :P1 "桜館" . :P1 rdfs:subPropertyOf rdfs:label .',
    ],
)
def test_a_name_is_found_wherever_it_is_put(naming):
    assert sentences(f'{naming} :a :色 "赤" .') == {"桜館 色 赤"}


@pytest.mark.parametrize(
    "alias",
    ['skos:altLabel "さくら"', 's:alternateName "サクラ"', 'ic:名称 [ic:カナ表記 "ｻｸﾗ"]', 's:givenName "さくら"'],
)
def test_aliases_find_the_thing_but_do_not_name_it(alias):
    arrays, notes = compile_triples(collect(quads(f':a rdfs:label "桜館" ; :色 "赤" ; {alias} .')))
    assert [Graph(arrays, notes).label(term) for term in NameIndex(arrays).called("さくら")] == ["桜館"]


def test_a_value_that_most_things_share_is_not_taken_for_their_name():
    graph = graph_of(" ".join(f':e{number} :市区町村名 "北市" ; :色 "赤" .' for number in range(3)))
    assert graph.summary["unnamed"] == 3
    assert {predicate.label for predicate in graph.predicates} == {"市区町村名", "色"}


def test_predicates_without_a_label_are_read_from_their_local_names():
    graph = graph_of(':a a :Shop ; :openingHours "9" ; :Shop_closed_days "月" ; :%E8%89%B2 "赤" .')
    assert {predicate.label for predicate in graph.predicates} == {"opening hours", "closed days", "色"}


def test_the_path_is_the_predicate_and_its_triples_are_the_evidence():
    graph = graph_of(':a rdfs:label "祭" ; :主催 [:住所 [ic:表記 "北町"]] ; :会場 [:住所 [ic:表記 "南町"]] .')
    assert set(graph.sentences()) == {"祭 主催 住所 北町", "祭 会場 住所 南町"}
    first, second, third = graph.triples(0)
    assert (graph.label(first[0]), first[2], second[2], third[2]) == ("祭", second[0], third[0], graph.facts[0, 2])


def test_a_qualified_node_gives_its_target_a_role():
    found = sentences(':a rdfs:label "花子" ; :関係 [:対象 :b ; :備考 "師匠"] . :b rdfs:label "太郎" .')
    assert "花子 関係 対象 師匠 太郎" in found


def test_cycles_end():
    graph = graph_of(
        ':a a :A ; rdfs:label "甲" ; :p _:x . _:x :q _:y . _:y :q _:x ; :色 "赤" .'
        ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A ."
    )
    assert graph.sentences() == ["甲 p q 色 赤"]
    assert [len(parents) for parents in graph.parents.values()] == [2]


def test_a_long_list_is_read_and_its_evidence_is_all_of_its_triples():
    turtle = f":a :線 ({' '.join(map(str, range(5000)))}) ."
    graph = graph_of(turtle)
    evidence = {triple for fact in range(len(graph.facts)) for triple in graph.triples(fact)}
    assert len(graph.facts) == 5000
    assert len(evidence) == len(quads(turtle)) - 1  # all but the link to rdf:nil


def test_blank_nodes_shared_on_a_grand_scale_are_refused():
    with pytest.raises(ZsnluError, match="Give IRIs"):
        graph_of(" ".join(f":e{number} :p _:x . _:x :q {number} ." for number in range(400)))


@pytest.mark.parametrize("tag", ["ja", "ja-JP"])
def test_translations_and_none_given_are_set_aside(tag):
    turtle = f':a rdfs:label "甲" ; :色 "red"@en, "赤"@{tag} ; :形 "round"@en ; :駐車場 "なし" ; :料金 "-" .'
    assert sentences(turtle) == {"甲 色 赤", "甲 形 round", "甲 駐車場 なし"}


def test_the_order_of_triples_leaves_no_trace_even_on_blank_nodes():
    given = quads(" ".join(f'[] s:name "館{n}" ; :住所 [:市 "北" ; :番地 [:値 {n % 3}]] .' for n in range(9)))
    arrays, notes = compile_triples(collect(given))
    shuffled_arrays, shuffled_notes = compile_triples(collect(random.Random(0).sample(given * 2, 2 * len(given))))
    assert shuffled_notes == notes
    assert all(np.array_equal(arrays[name], shuffled_arrays[name]) for name in arrays)


@pytest.mark.parametrize("turtle", ["", ':a a :A ; rdfs:label "甲" .', ':a :p "-" .'])
def test_a_kb_without_facts_is_an_error(turtle):
    with pytest.raises(ZsnluError, match="empty"):
        graph_of(turtle)
