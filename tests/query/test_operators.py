"""Programs are run apart from parsing, and checked against SQLite and rdflib."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zsnlu.query import operators as op
from zsnlu.query import stored
from zsnlu.query.sparql import Writer
from zsnlu.query.voice import Voice

quick = settings(max_examples=60, deadline=None, derandomize=True)
signs = st.sampled_from([-1, 1])


@quick
@given(st.data())
def test_conditions_and_counts(world, data):
    rows, where = data.draw(world.conditions())
    names = world.sql(f"SELECT name FROM plots WHERE {where}")
    assert world.labels(op.Things(rows)) == set(names)
    assert world.store.run(op.Count(rows)).number == (len(names) or None)
    [areas] = world.sql(f"SELECT COUNT(DISTINCT area) FROM plots WHERE {where}")
    assert world.store.run(op.Count(rows, world.column("地区"))).number == (areas or None)


@quick
@given(st.data(), st.booleans())
def test_sums_and_means(world, data, mean):
    rows, where = data.draw(world.conditions())
    [expected] = world.sql(f"SELECT {'AVG' if mean else 'SUM'}(rent) FROM plots WHERE {where}")
    assert world.store.run(op.Total(rows, (world.column("賃料(円)"),), mean=mean)).number == pytest.approx(expected)


@quick
@given(st.data(), signs, st.integers(1, 3), st.integers(1, 3))
def test_places_are_shared_by_ties(world, data, sign, first, count):
    rows, where = data.draw(world.conditions())
    order, rivals = "DESC" if sign > 0 else "ASC", set(world.sql(f"SELECT name FROM plots WHERE {where}"))
    places = f"ORDER BY rent {order} LIMIT {count} OFFSET {first - 1}"
    rents = f"SELECT rent FROM plots WHERE ({where}) AND rent NOTNULL {places}"
    expected = set(world.sql(f"SELECT name FROM plots WHERE ({where}) AND rent IN ({rents})"))
    beaten = set(world.sql(f"SELECT name FROM plots WHERE ({where}) AND rent NOTNULL")) - expected
    found = world.labels(op.Things(op.Rank(rows, world.column("賃料(円)"), sign, first, count)))
    assert found == (expected if beaten or count > 1 or len(rivals) == 1 else set())


@quick
@given(st.data(), signs)
def test_the_group_with_most(world, data, sign):
    rows, where = data.draw(world.conditions())
    sizes = dict(world.database.execute(f"SELECT area, SUM(size) FROM plots WHERE {where} GROUP BY area"))
    best = (max if sign > 0 else min)(sizes.values(), default=0)
    expected = {area for area, size in sizes.items() if size == best} if len(set(sizes.values())) > 1 else set()
    assert world.labels(op.Most(rows, world.column("地区"), sign, world.column("区画数"))) == expected


@quick
@given(st.data())
def test_a_hop(world, data):
    rows, where = data.draw(world.conditions())
    expected = world.sql(f"SELECT name FROM keepers WHERE code IN (SELECT keeper FROM plots WHERE {where})")
    assert world.labels(op.Things(op.Referred(world.column("管理人CD"), rows))) == set(expected)


@quick
@given(st.data(), st.booleans())
def test_a_missing_fact_is_neither_yes_nor_no(world, data, every):
    (rows, where), (test, tested) = data.draw(world.conditions()), data.draw(world.conditions())
    truths = set(world.sql(f"SELECT {tested} FROM plots WHERE {where}"))
    deciding = not every  # one such row settles it
    expected = deciding if deciding in truths else None if None in truths or not truths else not deciding
    assert world.store.run(op.Holds(rows, test, every)).truth == expected


@settings(quick, max_examples=25)
@given(st.data(), signs)
def test_the_sparql_the_sentence_and_the_stored_form(world, data, sign):
    (rows, _), store, size = data.draw(world.conditions()), world.store, world.column("区画数")
    for program in (op.Things(rows), op.Things(op.Rank(rows, size, sign)), op.Count(rows), op.Total(rows, (size,))):
        if not (result := store.run(program)).reason:
            found = {row[0] for row in world.graph.query(program.sparql(Writer(store)))}
            things = {store.graph.text(store.thing(row)) for row in range(store.size) if result.rows >> row & 1}
            assert set(map(str, found)) == things if things else [float(x) for x in found] == [result.number]
            assert program.say(Voice(store), result).endswith("です。")
            assert stored.load(store, stored.dump(store, program)) == program


def test_arithmetic_on_single_rows(world):
    rent, size = world.column("賃料(円)"), world.column("区画数")
    lark, swallow, quail = (op.Contains(world.plots.name, name, 2) for name in ("ひばり", "つばめ", "うずら"))
    programs = {
        op.Difference(lark, rent, swallow, rent): 600,
        op.Difference(swallow, rent, lark, rent, scale=1): 3,
        op.Times(swallow, (rent,), (4,)): 3600,
        op.Packs(lark, size, 21): 3,
        op.Total(op.Either((lark, swallow)), (rent,), size): 300 * 10 + 900 * 15,
        op.Difference(lark, rent, quail, rent): None,
    }
    assert {program: world.store.run(program).number for program in programs} == programs
    dearer = op.Select((op.Beyond(rent, ">", swallow),), world.plots)
    assert world.labels(op.Things(dearer)) == set(world.sql("SELECT name FROM plots WHERE rent > 900"))
