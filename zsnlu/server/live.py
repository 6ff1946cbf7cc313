"""The KB being served, replaced when its files change."""

import gc
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from zsnlu.api import NLU, find_kb, load
from zsnlu.model import Model
from zsnlu.server.settings import Settings

# A table cut short still parses, so a file is read only once it has been left alone, and longer if it shrank.
QUIET_SECONDS, QUIET_SECONDS_IF_SHRUNK, _POLL_SECONDS = 1.0, 5.0, 0.25

log = logging.getLogger(__name__)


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

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Absolute, so that a deleted file is never taken for the bundled sample of its name.
        self.paths = [find_kb(given).absolute() for given in settings.kb]
        self._served = self._tried = self._seen = self._stamps()
        self._seen_at = 0.0
        self.nlu = self._load(settings.model)

    @property
    def stale(self) -> bool:
        """Whether the last change to the files could not be loaded."""
        return self._tried != self._served

    def _stamps(self) -> list[_Stamp]:
        return [_stamp(path) for path in self.paths]

    def _load(self, model: Model | str | None) -> NLU:
        settings = self._settings
        return load(
            self.paths,
            model=model,
            name_column=settings.name_column,
            domain_vectors=settings.domain_vectors,
            threshold=settings.threshold,
        )

    def poll(self, now: float) -> None:
        stamps = self._stamps()
        if stamps != self._seen:
            self._seen, self._seen_at = stamps, now
        shrunk = any(new.size < old.size for new, old in zip(stamps, self._served, strict=True))
        if stamps != self._tried and now - self._seen_at >= (QUIET_SECONDS_IF_SHRUNK if shrunk else QUIET_SECONDS):
            self._reload(stamps)

    def _reload(self, stamps: list[_Stamp]) -> None:
        try:
            nlu = self._load(self.nlu.model)
        except Exception as error:  # whatever is in the file, the server and its watcher go on
            self._tried = stamps
            log.warning("the last good KB stays in use: %s", error)
            return
        if self._stamps() == stamps:  # else it was written to while it was read
            self.nlu, self._served, self._tried = nlu, stamps, stamps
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
