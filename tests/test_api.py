import dataclasses
import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import zsnlu
from zsnlu.errors import UsageError
from zsnlu.inspection import inspect
from zsnlu.model import Model
from zsnlu.paths import DEFAULT_MODEL

PREFIXES = """@prefix : <http://e/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
TURTLE = f"""{PREFIXES}
:address rdfs:label "住所" . :phone rdfs:label "電話番号" . :code rdfs:label "区分値" .
:sakura rdfs:label "桜台図書館" ; :address "桜台3-3" ; :code "300" ; :連絡先 [:phone "03-1111-2222"] .
[] rdfs:label "青葉公園" ; :address "青葉1-1" ; :連絡先 [:phone "03-3333-4444"] .
"""
TABLE = "名称,住所,電話番号\n桜台図書館,桜台3-3,03-1111-2222\n青葉公園,青葉1-1,03-3333-4444\n"
ANSWERS = {"桜台図書館の住所は?": ["桜台3-3"], "青葉公園の電話番号は?": ["03-3333-4444"]}


@pytest.fixture(scope="module")
def model():
    return Model.load(DEFAULT_MODEL)


@pytest.fixture(scope="module")
def load(tmp_path_factory, model):
    def load(*contents, suffixes=(".ttl", ".ttl")):
        folder = tmp_path_factory.mktemp("kb")
        paths = [folder / f"{number}{suffixes[number]}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        return zsnlu.load(*paths, model=model)

    return load


@pytest.fixture(scope="module")
def nlu(load):
    return load(TURTLE)


def answers(nlu, text):
    return [entry.id for entry in nlu.ask(text).answers]


def results(nlu):
    return [nlu.ask(text, explain=True).to_dict() for text in ANSWERS]


def test_plain_questions_get_immutable_answers(nlu):
    assert {text: answers(nlu, text) for text in ANSWERS} == ANSWERS
    with pytest.raises(dataclasses.FrozenInstanceError):
        nlu.map("桜台図書館の住所は?").spans[0].role = "obj"


@pytest.mark.parametrize(
    ("syntax", "suffix"), [("nt", ".nt"), ("xml", ".rdf"), ("json-ld", ".jsonld"), ("nt", ".nq"), ("turtle", ".trig")]
)
def test_every_syntax_gives_the_same_results(load, nlu, syntax, suffix):
    written = rdflib.Graph().parse(data=TURTLE).serialize(format=syntax)
    assert results(load(written, suffixes=[suffix])) == results(nlu)


def test_an_rdflib_graph_gives_the_same_results(nlu, model):
    assert results(zsnlu.load(rdflib.Graph().parse(data=TURTLE), model=model)) == results(nlu)


def test_any_iterable_of_paths_is_a_kb(tmp_path, model):
    (tmp_path / "kb.csv").write_text(TABLE, encoding="utf-8")
    assert answers(zsnlu.load(tmp_path.glob("*.csv"), model=model), "桜台図書館の住所は?") == ["桜台3-3"]


def test_threads_get_the_serial_results(load, nlu):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(results, [load(TURTLE)] * 32)) == [results(nlu)] * 32


@pytest.mark.parametrize(
    ("kb", "suffix", "thing", "predicate"),
    [
        (TURTLE, ".ttl", ":sakura", ":address"),
        (TABLE, ".csv", "<urn:zsnlu:table:row:桜台図書館>", "<urn:zsnlu:table:column:住所>"),
    ],
    ids=["rdf", "table"],
)
def test_aliases_in_a_second_file_work_at_once(load, kb, suffix, thing, predicate):
    aliases = f'{PREFIXES} {thing} skos:altLabel "チェリー" . {predicate} skos:altLabel "アジト" .'
    nlu = load(kb, aliases, suffixes=[suffix, ".ttl"])
    assert answers(nlu, "チェリーのアジトはどこですか") == ["桜台3-3"]
    assert answers(nlu, "チェリーの住所は?") == answers(nlu, "桜台図書館のアジトは?") == ["桜台3-3"]


def test_an_alias_on_a_mistyped_iri_is_pointed_out(load):
    report = inspect(load(TURTLE, f'{PREFIXES} :sakra skos:altLabel "チェリー" .').index)
    assert any("http://e/sakra" in advice for advice in report["advice"])


def test_a_declared_question_type_overrules_the_inferred_one(load):
    report = inspect(load(TURTLE, '<http://e/code> <urn:zsnlu:questionType> "age" .').index)
    assert [found["types"]["coarse"] for found in report["predicates"] if found["label"] == "区分値"] == ["age"]
    with pytest.raises(zsnlu.ZsnluError, match=r"monny.*money"):
        load(TURTLE, '<http://e/code> <urn:zsnlu:questionType> "monny" .')


def test_a_huge_literal_is_harmless(load):
    nlu = load(TURTLE + f':sakura :shape "{"1.5,あ " * 100_000}" .')
    assert answers(nlu, "桜台図書館の住所は?") == ["桜台3-3"]


@pytest.mark.parametrize(
    "text", ["?", "。。。", "😀", "\0", "\u3099", "㍿" * 1000, "9" * 1000, "の" * 1000], ids=range(8)
)
def test_odd_questions_are_not_answered(nlu, text):
    assert nlu.ask(text, explain=True).answers == ()


PIECES = ["桜台図書館", "青葉", "の", "住所", "は", "電話番号", "ｶﾞ", "㈱", " ", "\0", "😀", "300", "以上", "?", "と"]


@settings(deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=12).map("".join).filter(str.strip))
def test_spans_index_the_question_as_typed(nlu, text):
    result = json.loads(json.dumps(nlu.ask(text).to_dict(), allow_nan=False))
    assert result["text"] == text
    assert all(text[span["start"] : span["end"]] == span["text"] != "" for span in result["spans"])


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path, model, monkeypatch):
    monkeypatch.setattr("zsnlu.kb.index.cache.checksum", pytest.fail)
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(600 << 20)
    with pytest.raises(zsnlu.ZsnluError, match="limit"):
        zsnlu.load(tmp_path / "big.csv", model=model)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"kb": 3},
        {"kb": [None]},
        {"kb": b"a.ttl"},
        {"endpoint": 7878},
        {"kb": "a.ttl", "endpoint": "http://127.0.0.1/"},
    ]
    + [
        {"kb": "sightseeing.ttl", name: {}}
        for name in ("settings", "model", "name_column", "domain_vectors", "threshold")
    ],
)
def test_a_wrong_type_is_a_usage_error(arguments):
    with pytest.raises(UsageError):
        zsnlu.load(**arguments)


def test_a_loaded_kb_says_that_it_cannot_go_to_a_worker():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool, pytest.raises(UsageError, match=r"zsnlu\.load there"):
        pool.submit(zsnlu.load("sightseeing.ttl").ask, "博物館はいくら?").result()


def test_ctrl_c_during_the_slow_imports_gives_no_traceback():
    program = """import sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "numpy":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
from zsnlu.__main__ import run
sys.exit(run())"""
    run = subprocess.run([sys.executable, "-c", program, "ask"], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")
