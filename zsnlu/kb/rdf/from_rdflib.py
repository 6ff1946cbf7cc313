"""An rdflib graph as N-Triples, which unlike pyoxigraph's constructors can carry a slightly invalid IRI."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import rdflib

_IRI_ESCAPES = {ord(character): f"\\u{ord(character):04X}" for character in "<>\\\n\r"}


def _written(term: Any) -> str:
    if hasattr(term, "datatype"):
        tag = f"@{term.language}" if term.language else f"^^{_written(term.datatype)}" if term.datatype else ""
        return json.dumps(str(term), ensure_ascii=False) + tag
    if hasattr(term, "skolemize"):
        return f"_:b{term.encode().hex()}"
    return f"<{str(term).translate(_IRI_ESCAPES)}>"


def ntriples(graph: "rdflib.Graph") -> Iterator[bytes]:
    # A Dataset shows its named graphs only through quads().
    for statement in graph.quads((None, None, None, None)) if hasattr(graph, "quads") else graph:
        if not hasattr(statement[0], "datatype"):  # rdflib allows a literal subject; RDF does not
            yield f"{' '.join(map(_written, statement[:3]))} .\n".encode(errors="replace")
