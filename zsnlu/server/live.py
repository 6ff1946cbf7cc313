"""The KB being served, replaced when its files or its settings change, or its catalogue grows old."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from fastapi import HTTPException

from zsnlu.api import NLU, load
from zsnlu.model import Model
from zsnlu.server.options import Options
from zsnlu.sources import find_kb

# A table cut short still parses, so a file is read only once it has been left alone, and longer if it shrank.
QUIET_SECONDS, QUIET_SECONDS_IF_SHRUNK, _POLL_SECONDS = 1.0, 5.0, 0.25
_RENEW_SECONDS = 600  # how often an endpoint's catalogue is checked for its age

T = TypeVar("T")
log = logging.getLogger(__name__)


def once_per_kb(work: Callable[[NLU], T]) -> Callable[[NLU], T]:
    """A cache that does not keep a replaced KB alive."""
    results: WeakKeyDictionary[NLU, T] = WeakKeyDictionary()
    return lambda nlu: results[nlu] if nlu in results else results.setdefault(nlu, work(nlu))


class _Stamp(NamedTuple):
    size: int = 0
    inode: int = 0
    modified: int = 0
    changed: int = 0


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return _Stamp()
    return _Stamp(status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


class LiveKB:
    """A request reads `nlu` once, so it sees one state of the KB whatever happens meanwhile."""

    def __init__(self, options: Options) -> None:
        self._options = options
        # Absolute, so that a deleted file is never taken for the bundled sample of its name.
        self.paths = [find_kb(given).absolute() for given in options.kb]
        self.settings = None if options.settings is None else Path(options.settings).absolute()
        self.problem: str | None = None  # why the last change to the files could not be loaded
        self._served = self._tried = self._seen = self._stamps()
        self._seen_at, self._loading = 0.0, threading.Lock()
        self.nlu = self._load(options.model, options.refresh)
        self._renewed_at = time.monotonic()

    def _stamps(self) -> list[_Stamp]:
        return [_stamp(path) for path in (*self.paths, self.settings) if path]

    def _load(self, model: Model | str | None, refresh: bool = False) -> NLU:
        options = self._options
        return load(
            self.paths or None,
            endpoint=options.endpoint,
            refresh=refresh,
            settings=self.settings,
            model=model,
            name_column=options.name_column,
            domain_vectors=options.domain_vectors,
            threshold=options.threshold,
        )

    def poll(self, now: float) -> None:
        with self._loading:
            stamps = self._stamps()
            if stamps != self._seen:
                self._seen, self._seen_at = stamps, now
            shrunk = any(new.size < old.size for new, old in zip(stamps, self._served, strict=True))
            if stamps != self._tried and now - self._seen_at >= (QUIET_SECONDS_IF_SHRUNK if shrunk else QUIET_SECONDS):
                self._reload(stamps)
            elif self._options.endpoint and now - self._renewed_at >= _RENEW_SECONDS:
                self._renew(now)

    def _renew(self, now: float) -> None:
        from zsnlu.kb.endpoint.catalogue import is_old

        self._renewed_at = now
        if self.problem or is_old(self.nlu.index.compiled):
            self._reload(self._stamps())

    @contextmanager
    def changing_settings(self) -> Iterator[None]:
        """What the block writes is loaded at once. The data must be at rest, or half a table might be loaded too."""
        with self._loading:
            data = slice(len(self.paths))
            if self.problem or self._stamps()[data] != self._served[data]:
                raise HTTPException(503, f"{self.problem or 'the data is changing.'} Try again once it has loaded.")
            yield
            self._reload([*self._served[data], *self._stamps()[data.stop :]])

    def _reload(self, stamps: list[_Stamp]) -> None:
        try:
            nlu = self._load(self.nlu.model)
        except Exception as error:  # whatever is in the file, the server and its watcher go on
            self._tried, self.problem = stamps, str(error) or type(error).__name__
            log.warning("the last good KB stays in use: %s", error)
            return
        if self._stamps() == stamps:  # else it was written to while it was read
            self.nlu, self._served, self._tried, self.problem = nlu, stamps, stamps, None
            gc.collect()  # an index is a cycle, and the old one holds its file mapped
            log.info("the KB was reloaded")

    @contextmanager
    def watching(self) -> Iterator[None]:
        stop = threading.Event()

        def watch() -> None:
            while not stop.wait(_POLL_SECONDS):
                self.poll(time.monotonic())

        threading.Thread(target=watch, name="KB watcher", daemon=True).start()
        try:
            yield
        finally:
            stop.set()
