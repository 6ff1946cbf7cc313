"""With the limits set low, a small graph is treated as a large one: sampled, and searched by the server."""

from datetime import date
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import zsnlu
from eval.generated import facilities, is_right, questions, write_graph
from zsnlu.answer.entries import answers_of, total_of
from zsnlu.kb.endpoint.client import Endpoint
from zsnlu.query import operators as op
from zsnlu.query import stored
from zsnlu.remote.runner import Runner
from zsnlu.remote.source import Source
from zsnlu.store.local import Store
from zsnlu.text.dates import whole_days

SCHEMA = """@prefix : <http://example.org/town/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Plot rdfs:label "農園" . :area rdfs:label "地区" . :rent rdfs:label "賃料" . :size rdfs:label "区画数" .
:water rdfs:label "水道" . :opened rdfs:label "開園日" . :next rdfs:label "提携先" .
"""
AREAS, FIRST_DAY = ["北浜", "南台", "西原"], date(2020, 1, 1).toordinal()


def plots(count, seed):
    """With ties and gaps."""
    random, lines = Random(seed), [SCHEMA]
    for number in range(count):
        day = date.fromordinal(FIRST_DAY + random.randint(0, 5))
        facts = [
            f':area "{random.choice(AREAS)}"', f':rent "{random.randint(1, 9) * 300:,}円"',
            f":size {random.randint(2, 9)}", f':water "{random.choice(["あり", "なし"])}"',
            f":next :p{random.randrange(count)}", f':opened "{day}"^^<http://www.w3.org/2001/XMLSchema#date>',
        ]  # fmt: skip
        lines.append(f':p{number} a :Plot ; rdfs:label "第{number}農園" ; {" ; ".join(random.sample(facts, 5))} .')
    return "\n".join(lines)


@pytest.fixture
def low_limits(monkeypatch):
    for name, value in {
        "kb.endpoint.harvest.TAKEN_WHOLE": 30,
        "kb.endpoint.harvest.SAMPLED": 15,
        "kb.endpoint.harvest.MOST_CHOICES": 12,
        "remote.runner.MOST_LISTED": 6,
        "remote.runner._SHOWN": 6,
        "remote.rivals._SPARE": 3,
        "remote.rivals._MANY_CELLS": 5,
        "remote.narrowing._MANY_VALUES": 0,
    }.items():
        monkeypatch.setattr(f"zsnlu.{name}", value)


def programs(store):
    column, (table,) = {column.label: column for column in store.schema.columns}, store.schema.tables
    relations, signs = st.sampled_from(["<", "<=", "=", ">=", ">"]), st.sampled_from([1, -1])
    days = st.integers(0, 5).map(lambda day: whole_days(FIRST_DAY + day, FIRST_DAY + day))
    named = st.integers(0, 59).map(lambda number: op.Named((f"http://example.org/town/p{number}",)))
    ordered = st.sampled_from([column["賃料"], column["区画数"], column["開園日"]])
    plain = st.one_of(
        st.sampled_from(AREAS).map(lambda area: op.Contains(column["地区"], area, 4)),
        st.builds(lambda r, n: op.Compare(column["賃料"], r, n, n), relations, st.sampled_from([600, 1500, 2000])),
        st.builds(lambda r, n: op.Compare(column["区画数"], r, n, n), relations, st.integers(2, 9)),
        st.builds(lambda r, day: op.Compare(column["開園日"], r, day.low, day.high), relations, days),
        st.builds(op.Beyond, ordered, relations, named),
        st.just(op.Has(column["水道"])),
        named,
    )
    conditions = st.recursive(
        plain,
        lambda parts: st.one_of(
            parts.map(op.Not),
            st.tuples(parts, parts).map(op.Either),
            st.tuples(parts, parts).map(op.Select),
            parts.map(lambda inner: op.Referring(column["提携先"], inner)),
        ),
        max_leaves=3,
    )
    rows = st.lists(conditions, max_size=1).map(lambda parts: op.Select(tuple(parts), table))
    ranks = st.builds(op.Rank, rows, ordered, signs, st.integers(1, 3), st.integers(1, 2))
    return st.one_of(
        rows.map(op.Things),
        rows.map(op.Count),
        ranks.map(op.Things),
        st.builds(op.Total, rows, st.sampled_from([(column["賃料"],), (column["区画数"],)]), st.none(), st.booleans()),
        ranks.map(lambda rank: op.Values(op.Referred(column["提携先"], rank), (column["地区"],))),
        st.builds(op.Holds, named, st.one_of(conditions, ranks)),
    )


@pytest.mark.parametrize("most_rows", [None, 7])
def test_any_program_gives_what_it_would_on_a_file_of_the_present_facts(relay, model, low_limits, tmp_path, most_rows):
    relay.hold(plots(60, seed=1))
    catalogue = Store(zsnlu.load(endpoint=relay.url, model=model).index)
    assert any(column.presumed for column in catalogue.schema.columns)
    relay.hold(changed := plots(64, seed=2))
    relay.most_rows, source = most_rows, Source(Endpoint(relay.url), catalogue)
    (path := tmp_path / "changed.ttl").write_text(changed, encoding="utf-8")
    present = Store(zsnlu.load(path, model=model).index)

    @settings(max_examples=80, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(programs(catalogue))
    def check(program):
        store, _, result, _ = Runner(source).run(program)
        expected = present.run(stored.load(present, stored.dump(catalogue, program)))
        assert (result.reason, total_of(result)) == (expected.reason, total_of(expected))
        if not result.reason:
            assert set(answers_of(store, result)) <= set(answers_of(present, expected))

    check()
    for pushed in ("SUM(", "COUNT(DISTINCT", "ORDER BY DESC", "REGEX("):
        assert any(pushed in query for query in relay.queries)


def test_questions_on_things_outside_the_sample(relay, model, low_limits, tmp_path):
    rows = facilities(120)
    write_graph(path := tmp_path / "facilities.ttl", rows)
    relay.hold(path.read_text(encoding="utf-8"))
    nlu = zsnlu.load(endpoint=relay.url, model=model, threshold=0.4)
    assert len(nlu.index.graph.facts) < 8 * len(rows) / 2
    assert [q.text for q in questions(rows, 3) if not is_right(q, nlu.ask(q.text).to_dict())] == []


def test_what_cannot_be_fetched_is_declined(relay, model, low_limits, monkeypatch):
    relay.hold(plots(60, seed=1))
    nlu = zsnlu.load(endpoint=relay.url, model=model)
    monkeypatch.setattr("zsnlu.remote.fetching.MOST_FETCHED", 10)
    assert nlu.ask("地区が北浜の農園の賃料は?").reason == "too_large"
