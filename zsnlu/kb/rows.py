"""Sets of rows, as the bits of an integer: they are hashable, and quick to intersect at any size."""

import numpy as np

RowSet = int
_FEW = 8  # up to here, plain Python beats a call to numpy


def row_set(rows: np.ndarray) -> RowSet:
    if len(rows) <= _FEW:
        return sum(1 << row for row in set(rows.tolist()))
    bits = np.zeros(int(rows.max()) + 1, bool)
    bits[rows.astype(np.intp, copy=False)] = True
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def as_mask(rows: RowSet, size: int) -> np.ndarray:
    """`size` is the number of rows in the KB. At least one False follows the last of them."""
    packed = np.frombuffer(rows.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool)


def members(rows: RowSet) -> list[int]:
    if rows.bit_count() > _FEW:
        return np.flatnonzero(as_mask(rows, rows.bit_length())).tolist()
    found = []
    while rows:
        found.append(rows.bit_length() - 1)
        rows ^= 1 << found[-1]
    return found[::-1]


def overlap(one: RowSet, other: RowSet) -> bool:
    """Quick where both reach to the same last row, as most sets of whole tables do."""
    return 0 < one.bit_length() == other.bit_length() or bool(one & other)
