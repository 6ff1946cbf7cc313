"""Compiled indexes in the user's cache folder: one checksummed file each, memory-mapped."""

import json
import mmap
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import xxhash
from platformdirs import user_cache_path

from zsnlu.kb.arrays import Compiled
from zsnlu.paths import RESOURCES
from zsnlu.storage import checksum, write_atomically
from zsnlu.version import __version__

MOST_FILES, MOST_BYTES = 64, 2 << 30
_ALIGNMENT, _DIGEST, _ABANDONED_AFTER = 64, 16, 3600


def cache_folder() -> Path:
    return Path(os.environ.get("ZSNLU_CACHE") or user_cache_path("zsnlu"))


@cache
def _installation() -> list[object]:
    """Tells one state of the code and its rules from another, even under one version number."""
    files = [
        *Path(__file__).parents[2].rglob("*.py"),
        *RESOURCES.glob("language/*"),
        *RESOURCES.glob("qtypes/*"),
        *RESOURCES.glob("synonyms/*"),
    ]
    return [__version__, *sorted((path.name, path.stat().st_mtime_ns) for path in files)]


def digest(content: object) -> str:
    return xxhash.xxh3_128_hexdigest(json.dumps(content).encode())


def index_path(family: str, depends_on: list[object]) -> Path:
    return cache_folder() / f"{family}-{digest([_installation(), *depends_on])}.index"


def _pack(compiled: Compiled) -> Iterator[bytes | memoryview]:
    """The arrays, the notes and layout as JSON, where that JSON starts, and a digest of it all."""
    arrays, notes = compiled
    pieces: list[bytes | memoryview] = []
    layout, offset = {}, 0
    for name, array in arrays.items():
        layout[name] = array.dtype.str, array.shape, offset
        pieces += np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, bytes(-array.nbytes % _ALIGNMENT)
        offset += array.nbytes + len(pieces[-1])
    whole = xxhash.xxh3_128()
    for piece in (*pieces, json.dumps([layout, notes]).encode(), offset.to_bytes(8, "little")):
        whole.update(piece)
        yield piece
    yield whole.digest()


def open_index(path: Path) -> Compiled | None:
    try:
        with path.open("rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):
        return None
    body = data[:-_DIGEST]
    if xxhash.xxh3_128_digest(body) != data[-_DIGEST:]:
        return None
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    layout, notes = json.loads(bytes(body[int.from_bytes(body[-8:], "little") : -8]))
    return {name: np.ndarray(shape, np.dtype(kind).name, data, at) for name, (kind, shape, at) in layout.items()}, notes


def _prune(folder: Path) -> None:
    total = 0
    for count, path in enumerate(sorted(folder.glob("*.index"), key=lambda path: -path.stat().st_mtime)):
        total += path.stat().st_size
        if count and (count >= MOST_FILES or total > MOST_BYTES):
            path.unlink()
    for draft in folder.glob(".*.index.*.tmp"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
            draft.unlink()


def drop_others(path: Path) -> None:
    """The other indexes of its family may hold what is now hidden."""
    for other in set(path.parent.glob(f"{path.name.partition('-')[0]}-*.index")) - {path}:
        with suppress(OSError):
            other.unlink()


def keep(path: Path, compiled: Compiled, anew: bool = False) -> Compiled:
    """Trouble with the cache costs time, never the result."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if anew or not open_index(path):  # of two processes that built it, the second shares the first one's pages
            write_atomically(path, _pack(compiled), mode=0o600)
        _prune(path.parent)
    except OSError:
        return compiled
    return open_index(path) or compiled


def cached(paths: Sequence[Path], settings: object, build: Callable[[], Compiled], alone: bool = False) -> Compiled:
    """What `build` makes of these files. `alone` removes the other indexes of files so named."""
    if not all(path.is_file() and os.access(path, os.R_OK) for path in paths):
        return build()  # which says what is wrong

    def place() -> Path:
        return index_path(
            digest(sorted(p.name for p in paths))[:16], [settings, [(p.name, checksum(p)) for p in paths]]
        )

    path = place()
    if alone:
        drop_others(path)
    if found := open_index(path):
        return found
    compiled = build()
    return keep(path, compiled) if place() == path else compiled  # else a file changed while it was read
