"""Read the sources of a KB as one stream of quads."""

import gzip
import logging
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Quad, RdfFormat, serialize

from zsnlu.errors import ZsnluError
from zsnlu.kb.hiding import without_hidden
from zsnlu.kb.notes import word_note
from zsnlu.kb.progress import counter
from zsnlu.kb.rdf import parse as rdf
from zsnlu.kb.rdf.from_rdflib import ntriples
from zsnlu.kb.tables import files as table_files
from zsnlu.kb.tables.layout import find_tables
from zsnlu.kb.tables.records import read_frame
from zsnlu.kb.tables.relate import relate
from zsnlu.kb.tables.table import Table
from zsnlu.kb.triples import collect
from zsnlu.kb.vocabulary import COLUMN, RDFS, ROW, SKOS, TABLE
from zsnlu.settings.matching import UNTITLED, Matcher, titles_of
from zsnlu.settings.rules import NO_SETTINGS, Settings

if TYPE_CHECKING:
    import rdflib

LARGEST_STREAMED = 4 << 30
LARGEST_LOADED = 512 << 20
# Data shrinks 5 to 50 times; only padding shrinks 200 times.
HIGHEST_COMPRESSION = 200
FREE_UNPACKED = 32 << 20
_RDF = (*rdf.STREAMED, *rdf.XML, *rdf.JSON_LD)
SUFFIXES = (*_RDF, *table_files.SUFFIXES)
_BLOCK = 1 << 20


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _suffix(path: Path) -> str:
    return (Path(path.stem) if _is_gzipped(path) else path).suffix.lower()


def is_kb_file(path: Path) -> bool:
    """Whether a file in a folder is taken for a KB. Questions are .jsonl too, and Windows leaves Thumbs.db."""
    return _suffix(path) in set(SUFFIXES) - {".jsonl", ".db"}


def _blocks(path: Path) -> Iterator[bytes]:
    """The unpacked content, in blocks that end with a line unless that is very long."""
    with gzip.open(path) if _is_gzipped(path) else path.open("rb") as file:
        while block := file.read(_BLOCK):
            yield block + file.readline(_BLOCK)


def _largest(path: Path) -> int:
    return LARGEST_STREAMED if _suffix(path) in rdf.STREAMED else LARGEST_LOADED


def _largest_unpacked(path: Path) -> int:
    return min(_largest(path), max(FREE_UNPACKED, HIGHEST_COMPRESSION * path.stat().st_size))


def check_file(path: Path) -> None:
    """What can be told without reading it."""
    if path.is_dir():
        raise ZsnluError(f"{path} is a folder. Give the files in it.")
    size = path.stat().st_size
    if _suffix(path) not in SUFFIXES:
        raise ZsnluError(f"cannot tell the format of {path}. Give it one of the suffixes {' '.join(SUFFIXES)}.")
    if size > _largest(path):
        raise ZsnluError(f"{path} is over {_largest(path) >> 20:,} MiB, the limit for its format. Split it.")


def _check(path: Path) -> None:
    check_file(path)
    if _is_gzipped(path):
        limit = _largest_unpacked(path)
        if any(unpacked > limit for unpacked in accumulate(map(len, _blocks(path)))):
            raise ZsnluError(f"{path} unpacks to over {limit >> 20:,} MiB, the limit for it. Unpack it, or split it.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ZsnluError(f"{path} is cut short, damaged or not gzipped. Get the file again.") from error
    except OSError as error:
        raise ZsnluError(f"cannot read {path}: {error.strerror}. Check the path.") from error


def _quads(path: Path) -> Iterator[Quad]:
    suffix = _suffix(path)
    if suffix in rdf.STREAMED:
        return rdf.read_streamed(lambda: _blocks(path), rdf.STREAMED[suffix], path)
    data = b"".join(_blocks(path))
    if not data or data.isspace():
        return iter(())
    return rdf.read_xml(data, path) if suffix in rdf.XML else rdf.read_jsonld(data, path)


def _is_rdf(path: Path) -> bool:
    return _suffix(path) in _RDF and (_suffix(path) != ".json" or any(map(table_files.is_json_ld, _blocks(path))))


def _tables(path: Path) -> list[Table]:
    if _suffix(path) in table_files.DATABASES:
        from zsnlu.kb.tables.sqlite_file import read_sqlite

        grids = read_sqlite(path)
    else:
        data = b"".join(_blocks(path))
        grids = table_files.read_grids(data, path, _suffix(path), _largest_unpacked(path)) if data.strip() else []
    if not (tables := find_tables(grids)):
        raise ZsnluError(_if_empty(path))
    return tables


def _table_batches(tables: list[Table], name_column: str | None, matcher: Matcher) -> Iterator[list[Quad]]:
    for note in (note for table in tables for note in table.notes):
        logging.getLogger(__name__).warning("%s", word_note(note))
    return _batches(
        relate(tables, name_column, matcher), "the tables", "every column is hidden. Show some in the settings."
    )


def _batches(quads: Iterator[Quad], name: str, if_empty: str) -> Iterator[list[Quad]]:
    """Batches keep the progress bar and the layers of generators off the path of each quad."""
    if not (batch := list(islice(quads, 1))):
        raise ZsnluError(if_empty)
    with counter(f"Reading {name}", " triples") as progress:
        while batch:
            yield batch
            progress.update(len(batch))
            batch = list(islice(quads, 256))


def _if_empty(path: Path) -> str:
    if _suffix(path) in rdf.JSON_LD:
        return f"{path} is empty: it holds no triples. JSON needs a @context, or a list of objects as rows."
    if _suffix(path) in (*rdf.STREAMED, *rdf.XML):
        return f"{path} is empty: it holds no triples. Add some, or leave the file out."
    return f"{path} is empty: it holds no data rows. A table needs a header row with rows under it."


def _file_batches(paths: Iterable[Path], name_column: str | None, matcher: Matcher) -> Iterator[list[Quad]]:
    tables: list[Table] = []
    for path in paths:
        with _reading(path):
            if _is_rdf(path):
                matcher.graph_titles += titles_of([], [path.name])
                yield from _batches(_quads(path), path.name, _if_empty(path))
            else:
                tables += _tables(path)
    if tables:
        yield from _table_batches(tables, name_column, matcher)


def read_files(paths: Sequence[Path], name_column: str | None = None, matcher: Matcher | None = None) -> Iterator[Quad]:
    if not paths:
        raise ZsnluError("the KB is empty: no file was given. Give at least one.")
    for path in paths:
        with _reading(path):
            _check(path)
    distinct = {path.resolve(): path for path in paths}.values()
    return chain.from_iterable(_file_batches(distinct, name_column, matcher or Matcher()))


def read_graph(graph: "rdflib.Graph", matcher: Matcher | None = None) -> Iterator[Quad]:
    (matcher or Matcher()).graph_titles.append(UNTITLED)
    if_empty = "the graph is empty. If its source has named graphs, parse it into an rdflib.Dataset, not a Graph."
    return chain.from_iterable(_batches(rdf.parse_ntriples(ntriples(graph)), "the graph", if_empty))


def read_frames(
    frames: Mapping[str, Any], name_column: str | None = None, matcher: Matcher | None = None
) -> Iterator[Quad]:
    """pandas DataFrames by the names of their tables."""
    tables = []
    for title, frame in frames.items():
        if not (found := find_tables([read_frame(frame, title)])):
            raise ZsnluError(f"the DataFrame {title!r} is empty. Give one with at least one row.")
        tables += found
    return chain.from_iterable(_table_batches(tables, name_column, matcher or Matcher()))


def to_turtle(paths: Sequence[Path], name_column: str | None = None, settings: Settings = NO_SETTINGS) -> bytes:
    matcher = Matcher(settings)
    triples = (
        quad.triple for quad in without_hidden(collect(read_files(paths, name_column, matcher)), matcher).quads()
    )
    prefixes = {"rdfs": RDFS, "skos": SKOS, "row": ROW, "column": COLUMN, "table": TABLE}
    return serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes) or b""
