import csv

import pytest

from zsnlu.kb.compile import compile_triples
from zsnlu.kb.graph import Graph
from zsnlu.kb.names import NameIndex
from zsnlu.kb.read import read_files
from zsnlu.kb.rows import members
from zsnlu.kb.schema.compile import compile_schema
from zsnlu.kb.schema.schema import Schema
from zsnlu.kb.triples import collect


class Compiled:
    def __init__(self, paths):
        arrays, notes = compile_triples(collect(read_files(paths, None)))
        self.graph = Graph(arrays, notes)
        self.schema = Schema(*compile_schema(self.graph, NameIndex(arrays)), self.graph)
        self.table = self.schema.tables[0]

    def column(self, label):
        return next(column for column in self.schema.columns if column.label == label and column.predicate is not None)

    def name(self, row):
        return self.graph.label(int(self.schema.things[row]))

    def names(self, rows):
        return "".join(sorted(map(self.name, members(rows))))


@pytest.fixture
def files(tmp_path):
    def compile_files(**texts):
        paths = [tmp_path / name.replace("_", ".") for name in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text, "utf-8")
        return Compiled(paths)

    return compile_files


@pytest.fixture
def sheet(tmp_path):
    """A table from its columns, each with its cells joined by |. The rows are named A, B, C and so on."""

    def compile_columns(columns):
        cells = [text.split("|") for text in columns.values()]
        with (tmp_path / "店.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["名称", *columns], *zip("ABCDEFGHIJ", *cells, strict=False)])
        return Compiled([tmp_path / "店.csv"])

    return compile_columns
