"""Spread training work over the cores, where processes can be forked: a compiled KB cannot be sent to one."""

import multiprocessing
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")
_job: tuple[Callable[[Any], Any], Sequence[Any]]


def _run(number: int) -> Any:
    return _job[0](_job[1][number])


def on_all_cores(work: Callable[[T], R], items: Sequence[T], what: str, worth_it: bool = True) -> list[R]:
    """The results come in order, and are the same on any number of cores."""
    global _job
    if not worth_it or "fork" not in multiprocessing.get_all_start_methods():
        return [work(item) for item in tqdm(items, what, leave=False, disable=None)]
    _job = work, items
    with multiprocessing.get_context("fork").Pool() as pool:
        return list(tqdm(pool.imap(_run, range(len(items))), what, len(items), leave=False, disable=None))
