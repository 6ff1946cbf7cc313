"""Long work, done a step at a time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool

T = TypeVar("T")
R = TypeVar("R")


async def while_wanted(request: Request, step: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Other requests get their turn between the steps, which end when the client leaves."""
    results = []
    for item in items:
        if await request.is_disconnected():
            raise HTTPException(499, "the client left.")
        results.append(await run_in_threadpool(step, item))
    return results
