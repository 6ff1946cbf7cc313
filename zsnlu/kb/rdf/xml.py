"""Make an RDF/XML document safe to parse. pyoxigraph expands any entity, and takes a cut-off file as complete."""

import re
from collections import Counter
from xml.parsers import expat

from zsnlu.errors import ZsnluError
from zsnlu.kb.rdf.nesting import too_deep
from zsnlu.storage import decode

DEEPEST = 1000
FREE_EXPANSION = 8 << 20
EXPANSION_FACTOR = 10
_PROLOGUE = re.compile(r"\A(\s*)<\?xml\s[^>]*>")
_OTHER_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]*encoding=["'](?!utf|shift|sjis|x-sjis|windows-31j|cp932)([\w-]+)""", re.I
)
# Comments count too, since pyoxigraph honours a declaration inside one.
_ENTITY = re.compile(r"""<!ENTITY\s*+(?:%\s*+)?([^\s"'<]++)\s*+("[^"]*+"|'[^']*+'|SYSTEM|PUBLIC)""")
_REFERENCE = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;|#)([^\s&;]++);")
_LANGUAGE = re.compile(r"""xml:lang=["'][a-zA-Z]+_\w+""")


def _check_entities(text: str, source: object) -> None:
    sizes: Counter[str] = Counter()
    for name, value in _ENTITY.findall(text):
        if _REFERENCE.search(value) or value[0] not in "\"'":
            raise ZsnluError(
                f"{source}: the XML entity {name!r:.80} is nested or external, which is refused. Write out its text."
            )
        sizes[name] += len(value)
    if sizes and sum(sizes[use[1]] for use in _REFERENCE.finditer(text)) > FREE_EXPANSION + EXPANSION_FACTOR * len(
        text
    ):
        raise ZsnluError(
            f"{source}: its XML entities would expand to over {EXPANSION_FACTOR} times its size. Use shorter entities."
        )


def _check_elements(data: bytes, source: object) -> None:
    depth = 0

    def enter(name: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST:
            raise too_deep(source, DEEPEST)

    def leave(name: str) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise ZsnluError(f"{source}, line {error.lineno}: {expat.ErrorString(error.code)}. Correct the XML.") from error


def _double_quoted(entity: re.Match[str]) -> str:
    return entity[0] if '"' in entity[2] else f'<!ENTITY {entity[1]} "{entity[2][1:-1]}"'


def prepare_xml(data: bytes, source: object) -> bytes:
    if (other := _OTHER_ENCODING.match(data)) and not data.isascii():
        raise ZsnluError(f"{source} declares the encoding {other[1].decode()}. Save and declare it as UTF-8.")
    text = _PROLOGUE.sub(r"\1", decode(data, source).replace("\r\n", "\n"), count=1)
    _check_entities(text, source)
    data = _LANGUAGE.sub(lambda match: match[0].replace("_", "-"), _ENTITY.sub(_double_quoted, text)).encode()
    _check_elements(data, source)
    return data
