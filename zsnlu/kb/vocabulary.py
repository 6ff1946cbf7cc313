"""The IRIs that the product knows, and what a predicate's name says of its job."""

import re
import tomllib
from functools import lru_cache
from urllib.parse import unquote

from zsnlu.paths import RESOURCES
from zsnlu.text.normal import split_identifier

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
TYPE, FIRST, REST, NIL = RDF + "type", RDF + "first", RDF + "rest", RDF + "nil"
MEMBER, SUBCLASS, LABEL, ALT_LABEL = RDFS + "member", RDFS + "subClassOf", RDFS + "label", SKOS + "altLabel"
SUBPROPERTY, SAME_AS = RDFS + "subPropertyOf", OWL + "sameAs"
DOCUMENTING = ("http://www.w3.org/", "http://purl.org/dc/")  # namespaces that describe vocabularies
BASE = "http://kb.zsnlu.invalid/"  # for relative IRIs
QUESTION_TYPE = "urn:zsnlu:questionType"
SHEET = "urn:zsnlu:sheet"  # a table's class has its keys, order of columns and notes as JSON
ROW, COLUMN, TABLE = (f"urn:zsnlu:table:{part}:" for part in ("row", "column", "class"))
# A term's form is one of these two, "@" and a language, or a datatype's IRI.
IRI, BLANK = "<", "_"
JAPANESE = ("@ja", "@ja-jp")

_WORDS = tomllib.loads((RESOURCES / "language" / "vocabulary.toml").read_text(encoding="utf-8"))
NAMES: list[str] = _WORDS["names"]
WEAK_NAMES, ALIASES = re.compile(_WORDS["weak_names"]), re.compile(_WORDS["aliases"])
_CLASS_FIRST = re.compile(_WORDS["class_first"])
CARRIERS, PARTS, ROLES, BLANKS = (frozenset(_WORDS[key]) for key in ("carriers", "parts", "roles", "blanks"))


def local_name(iri: str) -> str:
    return unquote(re.split("[#/:]", iri.rstrip("#/"))[-1])


@lru_cache(4096)
def local_words(iri: str) -> str:
    name = local_name(iri)
    return split_identifier(name.rpartition("_")[2] if _CLASS_FIRST.match(iri) else name)
