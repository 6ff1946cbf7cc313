import codecs
import gzip
import json

import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat

from zsnlu.errors import ZsnluError
from zsnlu.kb import read
from zsnlu.kb.read import is_kb_file, read_files, read_graph, to_turtle

TURTLE = """@prefix e: <http://e/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
e:a e:name "図書館"@ja ; e:code "0467"^^xsd:integer ; e:open "はい"^^xsd:boolean ; e:near e:b .
"""
QUADS = list(pyoxigraph.parse(TURTLE, RdfFormat.TURTLE))
SYNTAXES = {
    "ttl": RdfFormat.TURTLE, "nt": RdfFormat.N_TRIPLES, "nq": RdfFormat.N_QUADS, "trig": RdfFormat.TRIG,
    "rdf": RdfFormat.RDF_XML, "owl": RdfFormat.RDF_XML, "jsonld": RdfFormat.JSON_LD, "json": RdfFormat.JSON_LD,
}  # fmt: skip


def xml(body, entities=""):
    doctype = f"<!DOCTYPE rdf:RDF [{entities}]>" if entities else ""
    namespaces = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e/"'
    return f"{doctype}<rdf:RDF {namespaces}>\n{body}\n</rdf:RDF>\n"


def described(value):
    return f'<rdf:Description rdf:about="http://e/a"><e:p>{value}</e:p></rdf:Description>'


def triples(quads):
    return {quad.triple for quad in quads}


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def load(save):
    return lambda name, content: list(read_files([save(name, content)]))


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_every_syntax_gives_the_same_triples(load, suffix):
    data = pyoxigraph.serialize(QUADS, format=SYNTAXES[suffix])
    windows = codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n")
    assert triples(load(f"kb.{suffix}", data)) == triples(QUADS)
    assert triples(load(f"KB.{suffix.upper()}.gz", gzip.compress(windows))) == triples(QUADS)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1), st.sampled_from(list(SYNTAXES)))
def test_any_literal_keeps_its_text(tmp_path_factory, text, suffix):
    node, path = pyoxigraph.NamedNode("http://e/a"), tmp_path_factory.mktemp("kb") / f"kb.{suffix}"
    pyoxigraph.serialize([pyoxigraph.Triple(node, node, pyoxigraph.Literal(f"<{text}>"))], path, SYNTAXES[suffix])
    assert [quad.object.value for quad in read_files([path])] == [f"<{text}>"]


def test_blank_nodes_belong_to_their_file_and_relative_iris_to_none(save):
    first, second = read_files([save(name, "_:x <p> <#it> .") for name in ("a.ttl", "b.ttl")])
    assert first.subject != second.subject
    assert first.object.value == second.object.value == "http://kb.zsnlu.invalid/#it"


def test_a_file_of_many_blocks_is_read_whole(load, monkeypatch):
    monkeypatch.setattr(read, "_BLOCK", 16)
    assert triples(load("kb.ttl", TURTLE)) == triples(QUADS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kb.ttl", '<http://e/a b> <http://e/p> "@ab_CD."@ja_JP .'),
        ("kb.rdf", xml('<rdf:Description rdf:about="http://e/a b" xml:lang="ja_JP" e:p="@ab_CD."/>')),
        ("kb.json", '{"@id": "http://e/a b", "http://e/p": {"@value": "@ab_CD.", "@language": "ja_JP"}}'),
    ],
)
def test_slightly_invalid_iris_and_language_tags_load(load, name, content):
    [quad] = load(name, content)
    assert (quad.subject.value, quad.object.value, quad.object.language) == ("http://e/a b", "@ab_CD.", "ja-jp")


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("kb.ttl", "<a> <p> 1 .\n<a> <p> .\n", 2),
        ("kb.ttl", '<a b> <p> 1 .\n<a> <p> "open .\n\n<a> <p> "x" .\n', 2),
        ("kb.nt", '\n\n<a:a> <a:p> "図" .'.encode("cp932"), 3),
        ("kb.rdf", xml("\n<e:A></e:B>"), 3),
        ("kb.rdf", xml("\n<z:A/>\n\n"), 3),
        ("kb.rdf", xml(described("cut")).removesuffix("</rdf:RDF>\n"), 3),
        ("kb.jsonld", '{"@context": [\n"https://schema.org"],\n"name": "a",,\n"b": 1}', 3),
        ("kb.jsonld", '{"@context":\n{"a" 1}}', 2),
        ("kb.jsonld", '{"@id":\n3}', 2),
    ],
)
def test_a_syntax_error_gives_file_and_line(load, name, content, line):
    with pytest.raises(ZsnluError, match=rf"{name}, line {line}\b"):
        load(name, content)


@pytest.mark.parametrize(
    "context", ["https://schema.org", "http://schema.org/", [{"e": "http://e/"}, "https://schema.org/"]]
)
def test_the_schema_org_context_works_offline(load, context):
    [quad] = load("kb.jsonld", json.dumps({"@context": context, "id": "http://e/a", "name": "図書館"}))
    assert (quad.subject.value, quad.predicate.value) == ("http://e/a", "http://schema.org/name")


def test_no_other_context_is_fetched(load, save):
    uri = save("context.json", '{"@context": {"@vocab": "http://e/"}}').as_uri()
    for context in (uri, "context.json", [uri], {"@version": 1.1, "@import": uri}):
        with pytest.raises(ZsnluError, match="fetches nothing"):
            load("kb.jsonld", json.dumps({"@context": context, "name": "a"}))


@pytest.mark.parametrize("declaration", ['<!ENTITY x "A&amp;B">', "<!ENTITY x 'A&amp;B'>"])
def test_ordinary_entities_work(load, declaration):
    assert load("kb.rdf", xml(described("&x;"), declaration))[0].object.value == "A&B"


@pytest.mark.parametrize(
    ("entities", "uses", "message"),
    [
        ('<!ENTITY y "a"><!ENTITY x "&y;&y;">', 1, "nested"),
        ('<!-- <!ENTITY y "a"><!ENTITY x "&y;&y;"> -->', 1, "nested"),
        ('<!ENTITY x SYSTEM "other.txt">', 1, "external"),
        (f'<!ENTITY x "{"a" * 10_000}">', 10_000, "expand"),
    ],
    ids=["nested", "in a comment", "external", "repeated"],
)
def test_entities_that_multiply_are_refused(load, entities, uses, message):
    with pytest.raises(ZsnluError, match=message):
        load("kb.rdf", xml(described("&x;" * uses), entities))


@pytest.mark.parametrize(("declared", "codec"), [("Shift_JIS", "cp932"), ("UTF-16", "utf-16")])
def test_xml_in_other_encodings(load, declared, codec):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + xml(described("図書館①\r\n本館"))
    assert load("kb.rdf", text.encode(codec))[0].object.value == "図書館①\n本館"


@pytest.mark.parametrize(
    ("name", "nest"),
    [
        ("kb.ttl", lambda n: "<a> <p> " + "[ <p> " * n + "1" + "]" * n + "."),
        ("kb.nt", lambda n: "<a:a> <a:p> " + "<<( <a:a> <a:p> " * n + "<a:b>" + ")>>" * n + " ."),
        ("kb.jsonld", lambda n: '{"a:p":' * n + "1" + "}" * n),
        ("kb.rdf", lambda n: xml("<e:A><e:p>" * n + "x" + "</e:p></e:A>" * n)),
    ],
)
def test_nesting_has_a_limit_above_real_use(load, name, nest):
    assert load(name, nest(100))
    with pytest.raises(ZsnluError, match="levels deep"):
        load(name, nest(100_000))


def test_brackets_in_text_are_not_nesting(load):
    assert len(load("kb.ttl", f'<a> <p> "{"(" * 5000}" . # {"[" * 5000}')) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        *((f"kb.{suffix}", "", "is empty") for suffix in [*SYNTAXES, "csv", "xlsx"]),
        ("kb.ttl", "@prefix e: <http://e/> .", "is empty"),
        ("kb.json", '{"name": "a"}', "needs a @context"),
        ("kb.txt", TURTLE, r"suffixes \.ttl"),
        *((f"kb.{suffix}", "x", r"Save it as \.xlsx") for suffix in ("xls", "ods")),
        ("kb.db", "not a database, but long enough to be looked at" * 9, "SQLite"),
        ("kb.ttl.gz", TURTLE, "not gzipped"),
        ("kb.rdf", ('<?xml version="1.0" encoding="EUC-JP"?>' + xml(described("図"))).encode("euc_jp"), "EUC-JP"),
    ],
)
def test_one_unusable_file_is_an_error(save, name, content, message):
    with pytest.raises(ZsnluError, match=f"{name}.*{message}"):
        list(read_files([save("good.ttl", TURTLE), save(name, content)]))


def test_missing_files_and_folders(tmp_path):
    for paths, message in [([tmp_path / "no.ttl"], "cannot read"), ([tmp_path], "is a folder"), ([], "empty")]:
        with pytest.raises(ZsnluError, match=message):
            read_files(paths)


def test_size_limits(load, monkeypatch):
    with pytest.raises(ZsnluError, match="unpacks to over 32 MiB"):
        load("kb.ttl.gz", gzip.compress(b" " * (1 << 20)) * 40)
    with pytest.raises(ZsnluError, match="over 16 MiB"):
        load("kb.ttl", b'<a> <p> "' + b"a" * (17 << 20) + b'" .')
    monkeypatch.setattr(read, "LARGEST_STREAMED", 10)
    with pytest.raises(ZsnluError, match="the limit for its format"):
        load("kb.ttl", TURTLE)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_rdflib_graphs_and_datasets():
    trig = '<a:g> { <a:a> <a:p> "x\\n\\"y\\""@ja, 1, [ <a:p> <a:b> ] } <a:a> <a:p> <a:c> .'
    (dataset := rdflib.Dataset()).parse(data=trig, format="trig")
    assert len(list(read_graph(dataset))) == 5
    assert pyoxigraph.Literal('x\n"y"', language="ja") in [quad.object for quad in read_graph(dataset)]
    graph = rdflib.Graph().add((rdflib.URIRef("a:b <c>"), rdflib.RDFS.label, rdflib.Literal("")))
    assert [quad.subject.value for quad in read_graph(graph)] == ["a:b <c>"]
    with pytest.raises(ZsnluError, match="Dataset"):
        list(read_graph(rdflib.Graph()))


def test_export_merges_named_graphs(save):
    assert to_turtle([save("kb.nq", "<a:a> <a:p> <a:b> <a:g> .")]).endswith(b"<a:a> <a:p> <a:b> .\n")


def test_is_kb_file(tmp_path):
    names = ["a.ttl", "a.b.CSV.gz", "a.xlsx", "a.gz", "a.jsonl", "ttl"]
    assert [is_kb_file(tmp_path / name) for name in names] == [True] * 3 + [False] * 3
