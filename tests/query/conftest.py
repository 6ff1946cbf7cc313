import sqlite3
from typing import NamedTuple

import pytest
import rdflib
from hypothesis import strategies as st

import zsnlu
from zsnlu.answer.entries import answers_of
from zsnlu.kb.read import to_turtle
from zsnlu.query import operators as op
from zsnlu.store.local import Store

AREAS, TOOLS = ["北浜", "南台", "西原"], ["鍬", "鎌", "箒"]
BIRDS = [
    "ひばり",
    "つばめ",
    "すずめ",
    "かもめ",
    "うずら",
    "つぐみ",
    "めじろ",
    "せきれい",
    "かわせみ",
    "ふくろう",
    "みみずく",
    "はやぶさ",
]
# name, area, rent, size, water, tools, keeper; with blanks and ties
PLOTS = [
    (f"{name}農園", AREAS[n * n % 3 if n % 4 else 2], None if n == 4 else 300 * (n * 7 % 5 + 1), 10 + n * 5 % 12,
     None if n == 6 else n % 3 != 1, "、".join(TOOLS[n % 3 : n % 3 + 1 + n % 2]), f"K{n % 3 + 1:02}")
    for n, name in enumerate(BIRDS)
]  # fmt: skip
KEEPERS = [("K01", "野々村", 61), ("K02", "真壁", 48), ("K03", "樫尾", 35), ("K04", "久慈", 52)]


class World(NamedTuple):
    store: Store
    database: sqlite3.Connection
    graph: rdflib.Graph

    def column(self, label):
        columns = [column for column in self.store.schema.columns if column.label == label]
        return max(columns, key=lambda column: len(column.rows))

    @property
    def plots(self):
        return self.store.schema.tables[self.column("地区").table]

    def labels(self, program):
        result = self.store.run(program)
        return set() if result.reason else {entry.label for entry in answers_of(self.store, result)}

    def sql(self, text):
        return [value for (value,) in self.database.execute(text)]

    def conditions(self):
        """Each with its SQL, whose NULL is our "not known"."""
        column, relations = self.column, st.sampled_from(["<", "<=", "=", ">=", ">"])

        def aged(relation, age):
            node = op.Referring(column("管理人CD"), op.Compare(column("年齢"), relation, age, age))
            return node, f"keeper IN (SELECT code FROM keepers WHERE age {relation} {age})"

        plain = st.one_of(
            st.sampled_from(AREAS).map(
                lambda area: (op.Contains(column("地区"), area, 4, words=area), f"area = '{area}'")
            ),
            st.sampled_from(TOOLS).map(
                lambda tool: (op.Contains(column("貸出道具"), tool, 3, words=tool), f"tools LIKE '%{tool}%'")
            ),
            st.builds(
                lambda r, n: (op.Compare(column("賃料(円)"), r, n, n), f"rent {r} {n}"),
                relations,
                st.sampled_from([300, 750, 900, 1500]),
            ),
            st.builds(lambda r: (op.Exceeds(column("区画数"), r, column("賃料(円)")), f"size {r} rent"), relations),
            st.just((op.Has(column("水道")), "water")),
            st.builds(aged, relations, st.sampled_from([35, 50])),
        )

        def combined(parts):
            return st.one_of(
                parts.map(lambda a: (op.Not(a[0]), f"NOT ({a[1]})")),
                st.builds(lambda a, b: (op.Either((a[0], b[0])), f"({a[1]}) OR ({b[1]})"), parts, parts),
                st.builds(lambda a, b: (op.Select((a[0], b[0])), f"({a[1]}) AND ({b[1]})"), parts, parts),
            )

        return st.recursive(plain, combined, max_leaves=4).map(lambda a: (op.Select((a[0],), self.plots), a[1]))


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    def write(name, header, rows):
        cells = (
            [{None: "不明", True: "○", False: "×"}.get(c, c) if c in (None, True, False) else c for c in r]
            for r in rows
        )
        path = tmp_path_factory.mktemp("kb") / name
        path.write_text("\n".join([header, *(",".join(map(str, row)) for row in cells)]), encoding="utf-8")
        return path

    files = [
        write("農園.csv", "名称,地区,賃料(円),区画数,水道,貸出道具,管理人CD", PLOTS),
        write("管理人.csv", "管理人CD,氏名,年齢", KEEPERS),
    ]
    database = sqlite3.connect(":memory:")
    database.executescript(
        "CREATE TABLE plots (name, area, rent, size, water, tools, keeper); CREATE TABLE keepers (code, name, age)"
    )
    database.executemany("INSERT INTO plots VALUES (?, ?, ?, ?, ?, ?, ?)", PLOTS)
    database.executemany("INSERT INTO keepers VALUES (?, ?, ?)", KEEPERS)
    yield World(Store(zsnlu.load(files).index), database, rdflib.Graph().parse(data=to_turtle(files), format="turtle"))
    database.close()
