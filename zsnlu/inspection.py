"""What the product sees in a KB, and how its owner can improve that."""

from typing import Any

from zsnlu.kb.index.catalogue import Index
from zsnlu.kb.index.profile import sample_values

_SAMPLES, _LONGEST_SAMPLE = 3, 80


def _predicate(index: Index, number: int) -> dict[str, Any]:
    graph, inventories = index.graph, index.language.sentence_types.inventories
    predicate, qtp = graph.predicates[number], index.qtp[number]
    return {
        "id": predicate.id,
        "label": predicate.label,
        "japanese": index.wordings[number].japanese,
        "labelled": predicate.labelled,
        "aliases": predicate.names[1:],
        "facts": graph.by_predicate.size(number),
        "types": {name: inventories.types[at.start + int(qtp[at].argmax())] for name, at in inventories.slices.items()},
        "samples": [graph.label(value)[:_LONGEST_SAMPLE] for value in sample_values(graph, number, _SAMPLES)],
    }


def _advice(summary: dict[str, Any], predicates: list[dict[str, Any]], classes: int) -> list[str]:
    foreign = [predicate["label"] for predicate in predicates if predicate["japanese"].isascii()]
    strays = summary["stray_aliases"]
    advice = {
        f"{summary['unnamed']} entities have no name. Give each an rdfs:label.": summary["unnamed"],
        f"{len(foreign)} predicates have no Japanese wording, such as {', '.join(foreign[:5])}. "
        "Give each an rdfs:label in Japanese; a second --kb file will do.": foreign,
        f"Aliases are given to IRIs that no fact mentions, such as {', '.join(strays)}. "
        "Check their spelling; `zsnlu kb export` shows a table's IRIs.": strays,
        "No entity has an alias. Add skos:altLabel for nicknames and abbreviations.": not summary["aliases"],
        "No entity has a class. An rdf:type with a label lets people ask for a kind of thing.": not classes,
    }
    return [text for text, applies in advice.items() if applies]


def inspect(index: Index) -> dict[str, Any]:
    graph = index.graph
    predicates = [_predicate(index, number) for number in range(len(graph.predicates))]
    classes = [{"label": graph.classes[kind][0], "members": graph.members.size(kind)} for kind in graph.parents]
    advice = _advice(graph.summary, predicates, len(classes))
    return graph.summary | {"classes": classes, "predicates": predicates, "advice": advice}
