"""Refuse nesting that would overflow the parser's stack or fill the memory."""

import re

import numpy as np

from zsnlu.errors import ZsnluError

_STEPS = bytes(1 if byte in b"[({" else 255 for byte in range(256))  # 255 is -1 as int8
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"[({})]")
_STRINGS_IRIS_AND_COMMENTS = re.compile(
    rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"?'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'?"
    rb"|<<|<[^<>\s]*+>|\\.|#[^\n]*+",
    re.DOTALL,
)


def too_deep(source: object, limit: int) -> ZsnluError:
    return ZsnluError(f"{source} is nested more than {limit:,} levels deep. Give inner nodes IRIs and list them flat.")


def _depth(data: bytes) -> int:
    return int(np.frombuffer(data.translate(_STEPS, _NOT_BRACKETS), np.int8).cumsum(dtype=np.int32).max(initial=0))


def check_brackets(data: bytes, source: object, limit: int) -> None:
    if _depth(_STRINGS_IRIS_AND_COMMENTS.sub(b"", data)) > limit:
        raise too_deep(source, limit)


def may_be_deep(turtle: bytes, limit: int) -> bool:
    """A quick look that spares ordinary Turtle the cost of `check_brackets`."""
    return _depth(turtle) > limit or turtle.count(b"<<(") > limit
