"""An endpoint, with what its catalogue says of how to read it."""

from functools import cache, cached_property

import numpy as np

from zsnlu.kb.endpoint.client import Endpoint
from zsnlu.kb.rows import RowSet, row_set
from zsnlu.kb.schema.column_maker import reader_of
from zsnlu.kb.schema.columns import Column
from zsnlu.kb.vocabulary import BLANK
from zsnlu.store.local import Store


class Source:
    def __init__(self, endpoint: Endpoint, catalogue: Store) -> None:
        self.endpoint, self.catalogue = endpoint, catalogue
        graph, (self._arrays, notes) = catalogue.graph, catalogue.index.compiled
        self.takes_new_things: bool = not notes["hides_things"]  # a thing that is not known may be a hidden one
        self._partly_hidden = set(notes["partly_hidden"])
        self.reader = cache(lambda column: reader_of(graph, column.label, column.terms, *column.told))
        self.has_spelled_links = cache(lambda column: bool(graph.literals()[column.terms[column.targets >= 0]].any()))

    @cached_property
    def blank_rows(self) -> RowSet:
        """No query can name a blank node, so these rows' facts are the catalogue's."""
        blank, things = self.catalogue.graph.terms_of(BLANK), self.catalogue.schema.things
        return row_set(np.flatnonzero((things >= blank.start) & (things < blank.stop)))

    @cached_property
    def repeats(self) -> set[tuple[int, int, int]]:
        """Facts that only say another one again, as a literal does beside a link to the thing of that name."""
        return set(map(tuple, self._arrays["repeats"].tolist()))

    @cached_property
    def schema_iris(self) -> set[str]:
        graph = self.catalogue.graph
        return {*map(graph.text, graph.classes), *(step for predicate in graph.predicates for step in predicate.steps)}

    def is_partly_hidden(self, column: Column) -> bool:
        """The settings hide it for some class, which the endpoint knows nothing of."""
        steps = [] if column.predicate is None else self.catalogue.graph.predicates[column.predicate].steps
        return not self._partly_hidden.isdisjoint(steps)
