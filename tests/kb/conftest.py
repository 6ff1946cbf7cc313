import pytest

from zsnlu.kb.compile import read_kb


class Tables:
    """A compiled KB in the terms of its tables."""

    def __init__(self, graph):
        self.graph, self.sheets = graph, graph.sheets

    def header(self, predicate):
        return None if predicate is None else self.graph.predicates[predicate].label

    def sheet(self, title=None):
        [sheet] = [sheet for sheet in self.sheets if title is None or title in sheet.titles]
        return sheet

    def identity(self, title=None):
        sheet = self.sheet(title)
        return sheet.name_header, self.header(sheet.code), list(map(self.header, sheet.keys))

    def row(self, row, sheet):
        """Its name and cells, left to right. A cell that refers to a row is → and that row's name."""
        graph = self.graph
        facts = graph.facts[graph.by_subject[row]].tolist()
        cells = [
            "+".join(sorted("→" * (not graph.is_literal(o)) + graph.label(o) for _, p, o, _ in facts if p == predicate))
            for predicate in sheet.order
        ]
        return ",".join([graph.label(row) if graph.name(row) is not None else "", *cells])

    def rows(self, title=None):
        sheets = [self.sheet(title)] if title else self.sheets
        members = ((row, sheet) for sheet in sheets for row in self.graph.members[sheet.kind].tolist())
        return {self.row(row, sheet) for row, sheet in members if row not in sheet.totals}

    def totals(self):
        return {self.row(row, sheet) for sheet in self.sheets for row in sheet.totals}

    def notes(self):
        return {note.kind: note.places for sheet in self.sheets for note in sheet.notes}

    def joins(self):
        return {self.header(p) for _, p, value, _ in self.graph.facts.tolist() if not self.graph.is_literal(value)}


@pytest.fixture
def view():
    return Tables


@pytest.fixture
def tables(tmp_path):
    """Compile CSV files, given by stem, with spaces between their lines."""

    def tables(only=None, **files):
        files = files or {"kb": only}
        for stem, text in files.items():
            (tmp_path / f"{stem}.csv").write_text(text.replace(" ", "\n") + "\n", encoding="utf-8")
        return Tables(read_kb([tmp_path / f"{stem}.csv" for stem in files]))

    return tables
