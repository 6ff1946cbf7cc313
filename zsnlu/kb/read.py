"""Read the sources of a KB as one stream of quads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyoxigraph


def read_files(paths: Sequence[Path], name_column: str | None = None) -> Iterator[pyoxigraph.Quad]:
    for path in paths:
        yield from pyoxigraph.parse(path=path, base_iri="urn:zsnlu:base/", rename_blank_nodes=True)
