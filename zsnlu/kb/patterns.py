"""Terms and triples as SPARQL spells them."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from zsnlu.kb.vocabulary import IRI

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# SPARQL expands \uXXXX before it parses, so a backslash of the text must not be followed by a plain u.
_SPECIAL = re.compile(r'[\\"\x00-\x1f]|(?<=\\)[uU]')
NOT_IN_IRIS = re.compile(r'[<>"{}|^`\\\x00-\x20]')
_NOT_IN_LANGUAGES = re.compile("[^-a-zA-Z0-9]")


def string(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda match: _ESCAPES.get(match[0]) or f"\\U{ord(match[0]):08X}", text) + '"'


def iri(text: str) -> str:
    return "<" + NOT_IN_IRIS.sub(lambda match: quote(match[0]), text) + ">"


class Term(NamedTuple):
    text: str
    form: str  # as in a graph, but empty for a string that came with no datatype

    def __str__(self) -> str:
        """A blank node has no spelling."""
        if self.form == IRI:
            return iri(self.text)
        if self.form.startswith("@"):
            return f"{string(self.text)}@{_NOT_IN_LANGUAGES.sub('', self.form)}"
        return f"{string(self.text)}^^{iri(self.form)}" if self.form else string(self.text)


def values(variable: str, spelled: Iterable[object]) -> str:
    listed = " ".join(map(str, spelled))
    return f"VALUES {variable} {{ {listed} }}" if listed else "FILTER(1 = 0)"


def in_any_graph(triple: str, graph: str) -> str:
    """Most stores keep named graphs out of the default one."""
    return f"{{ {{ {triple} }} UNION {{ GRAPH {graph} {{ {triple} }} }} }}"
