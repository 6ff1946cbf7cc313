"""What the settings say of columns: their kinds, and which a bare name or いくら asks for."""

from collections.abc import Iterable
from functools import cached_property

from zsnlu.kb.graph import Graph, Sheet
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.kb.vocabulary import local_name
from zsnlu.settings.matching import Matcher, titles_of
from zsnlu.settings.rules import Topic


class Choices:
    def __init__(self, graph: Graph, matcher: Matcher) -> None:
        self._graph, self._matcher = graph, matcher

    def _titles(self, classes: Iterable[int], sheet: Sheet | None) -> list[str]:
        if sheet:
            return titles_of(sheet.titles, sheet.files)
        graph = self._graph
        names = ((*graph.classes[kind], graph.text(kind), local_name(graph.text(kind))) for kind in classes)
        return [*self._matcher.graph_titles, *(name for own in names for name in own)]

    @cached_property
    def _of_any_class(self) -> list[str]:
        return self._titles(self._graph.classes, None)

    def kind(self, predicate: int, sheet: Sheet | None = None) -> Kind | None:
        """In a graph a predicate is one column, whatever the class."""
        if not self._matcher.has(Topic.KIND):
            return None
        titles = self._titles((), sheet) if sheet else self._of_any_class
        rules = self._matcher.find(Topic.KIND, self._graph.predicates[predicate].goes_by, titles)
        return Kind(rules[0].values[0]) if rules else None

    def column(self, topic: Topic, columns: list[Column], classes: list[int], sheet: Sheet | None) -> int | None:
        if not self._matcher.has(topic):
            return None
        predicates = self._graph.predicates
        names = {
            column.number: predicates[column.predicate].goes_by for column in columns if column.predicate is not None
        }
        above = self._graph.parents.get(classes[0], classes[:1]) if classes else []
        return self._matcher.pick(topic, names, self._titles(above, sheet))
