"""What the graph says of predicates, given the subjects and objects that a question names."""

from collections.abc import Sequence

from zsnlu.kb.index.catalogue import Index

FEATURES = (
    "graph: subject has", "graph: class has", "graph: subject lacks", "graph: subject of no class lacks",
    "graph: one hop away", "graph: points at subject", "graph: holds object", "graph: leads on",
    "graph: nested", "graph: role", "graph: few predicates", "graph: object has",
)  # fmt: skip


class Surroundings:
    def __init__(self, index: Index, subjects: Sequence[int], objects: Sequence[int]) -> None:
        graph, union = index.graph, frozenset[int]().union
        self.described, self.subjects, self.objects = graph.predicates, subjects, objects
        self.classless = bool(subjects) and not any(map(graph.types.size, subjects))
        self.owned = union(*map(graph.predicates_of, subjects))
        self.of_class = union(*map(index.expected_predicates, subjects))
        self.incoming = union(*map(graph.predicates_to, subjects))
        self.holding = union(*map(graph.predicates_to, objects))
        self.of_objects = union(*map(graph.predicates_of, () if subjects else objects))  # it may be the subject
        hops = [index.hops(term) for term in (*subjects, *objects)]
        self.leading = union(*[leading for leading, _ in hops])
        self.beyond = union(*[beyond for _, beyond in hops])

    def features(self, predicate: int, after_another: bool, among_several: bool) -> tuple[float, ...]:
        """A predicate one hop away needs an earlier span, or an object, to lead there."""
        lacking, described = bool(self.subjects) and predicate not in self.of_class, self.described[predicate]
        return (
            predicate in self.owned, predicate in self.of_class, lacking, lacking and self.classless,
            predicate in self.beyond and (after_another or bool(self.objects)),
            predicate in self.incoming, predicate in self.holding, predicate in self.leading and among_several,
            len(described.steps) > 1, described.role is not None, len(self.owned) ** -0.5 if self.owned else 0.0,
            predicate in self.of_objects,
        )  # fmt: skip
