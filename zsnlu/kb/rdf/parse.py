"""Parse the RDF syntaxes leniently, and say where a file is wrong."""

import codecs
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, cast

from pyoxigraph import Quad, RdfFormat, parse

from zsnlu.errors import ZsnluError
from zsnlu.kb.rdf.jsonld import prepare_jsonld
from zsnlu.kb.rdf.nesting import check_brackets, may_be_deep
from zsnlu.kb.rdf.xml import prepare_xml
from zsnlu.kb.vocabulary import BASE

DEEPEST = 1000
STREAMED = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
}
XML, JSON_LD = (".rdf", ".owl", ".xml"), (".jsonld", ".json")
# "…"@ja_JP, but not a string that starts with a handle such as "@ab_CD".
_LOCALE_AS_LANGUAGE = re.compile(rb'("@(?<![\s\\,(]"@)[a-z]{2,3})_(?=[A-Za-z]{2}\s*[.,;\])}<])')
_POSITION = re.compile(r"^Parser error [^:]*: ")


class _Stream:
    """Blocks of bytes as the file that pyoxigraph reads."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._block, self.blocks_read = iter(blocks), io.BytesIO(), 0

    def read(self, size: int) -> bytes:
        while not (data := self._block.read(size)) and (block := next(self._blocks, None)) is not None:
            self._block = io.BytesIO(block)
            self.blocks_read += 1
        return data


def _parse(stream: _Stream, syntax: RdfFormat, lenient: bool = True) -> Iterator[Quad]:
    return parse(cast(IO[bytes], stream), syntax, base_iri=BASE, rename_blank_nodes=True, lenient=lenient)


def parse_ntriples(lines: Iterable[bytes]) -> Iterator[Quad]:
    return _parse(_Stream(lines), RdfFormat.N_TRIPLES)


def _syntax_error(source: object, place: str, error: SyntaxError, syntax: RdfFormat) -> ZsnluError:
    cause = _POSITION.sub("", error.msg)
    if "LoadDocumentCallback" in cause:
        return ZsnluError(f"{source} imports a @context, and zsnlu fetches nothing. Paste the context into the file.")
    remedy = "Save the file as UTF-8" if "UTF-8" in cause else f"Correct the {syntax.name}"
    return ZsnluError(f"{source}, {place}: {repr(cause[:200])[1:-1]}. {remedy}.")


def _prepared(blocks: Iterable[bytes], source: object) -> Iterator[bytes]:
    for number, block in enumerate(blocks):
        if may_be_deep(block, DEEPEST):
            check_brackets(block, source, DEEPEST)
        yield _LOCALE_AS_LANGUAGE.sub(rb"\1-", block if number else block.removeprefix(codecs.BOM_UTF8))


def _root_cause(error: SyntaxError, strict: Iterator[Quad]) -> SyntaxError:
    """Lenient parsing runs past an unclosed quote or IRI and fails later. Strict parsing finds where it opened."""
    with suppress(MemoryError):
        while True:
            try:
                deque(strict, maxlen=0)
                break
            except SyntaxError as earlier:
                if (earlier.lineno or 0) >= (error.lineno or 0):
                    break
                if earlier.end_lineno != earlier.lineno:
                    return earlier
    return error


def read_streamed(blocks: Callable[[], Iterable[bytes]], syntax: RdfFormat, source: object) -> Iterator[Quad]:
    try:
        yield from _parse(_Stream(_prepared(blocks(), source)), syntax)
    except SyntaxError as error:
        cause = _root_cause(error, _parse(_Stream(_prepared(blocks(), source)), syntax, lenient=False))
        raise _syntax_error(source, f"line {cause.lineno}", cause, syntax) from error
    except MemoryError as error:  # how pyoxigraph reports that its buffer is full
        raise ZsnluError(f"{source} holds a term of over 16 MiB. Close its quote, or shorten it.") from error


def _read_document(data: bytes, syntax: RdfFormat, source: object) -> Iterator[Quad]:
    try:
        yield from _parse(_Stream([data]), syntax)
    except SyntaxError as error:
        if error.lineno:
            raise _syntax_error(source, f"line {error.lineno}", error, syntax) from error
        # The error has no position, so see how many lines it takes to raise it again.
        lines = _Stream(io.BytesIO(data))
        with suppress(SyntaxError):
            deque(_parse(lines, syntax), maxlen=0)
        place = f"line {lines.blocks_read}" + (" or above" if syntax == RdfFormat.JSON_LD else "")
        raise _syntax_error(source, place, error, syntax) from error
    except MemoryError as error:
        raise ZsnluError(f"{source} holds a value that is too large to parse. Shorten it.") from error


def read_xml(data: bytes, source: object) -> Iterator[Quad]:
    return _read_document(prepare_xml(data, source), RdfFormat.RDF_XML, source)


def read_jsonld(data: bytes, source: object) -> Iterator[Quad]:
    quads = _read_document(prepare_jsonld(data, source), RdfFormat.JSON_LD, source)
    # JSON-LD drops the keys that no context defines, but lenient parsing keeps them.
    return (quad for quad in quads if ":" in quad.predicate.value)
