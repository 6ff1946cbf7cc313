"""Progress on a terminal, shown only for work that takes a while."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
QUIET_SECONDS = 1.0


def counter(what: str, unit: str, total: int | None = None) -> tqdm:
    return tqdm(desc=what, total=total, unit=unit, unit_scale=True, disable=None, delay=QUIET_SECONDS, leave=False)


def counted(items: Iterable[T], what: str) -> Iterable[T]:
    return tqdm(items, desc=what, unit_scale=True, disable=None, delay=QUIET_SECONDS, leave=False)


@contextmanager
def ticking(what: str) -> Iterator[None]:
    """A running clock, which also covers the steps that have nothing to count."""
    done = threading.Event()
    with tqdm(desc=what, bar_format="{desc}: {elapsed}", disable=None, delay=QUIET_SECONDS, leave=False) as clock:

        def tick() -> None:
            while not done.wait(0.2):
                clock.update()

        thread = threading.Thread(target=tick, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
