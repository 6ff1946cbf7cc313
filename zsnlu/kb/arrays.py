"""Ragged data as flat arrays, which can be memory-mapped."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]
Compiled = tuple[Arrays, dict[str, Any]]  # with notes that JSON can hold


def _offsets(lengths: np.ndarray) -> np.ndarray:
    return np.r_[0, np.cumsum(lengths)].astype(np.int64)


def distinct(numbers: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hashing is many times slower than a sort."""
    ordered = np.sort(numbers, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def pack_strings(name: str, strings: Sequence[str]) -> Arrays:
    encoded = [string.encode() for string in strings]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_at": _offsets(lengths)}


def pack_lists(name: str, lists: Sequence[Sequence[int]]) -> Arrays:
    lengths = np.fromiter(map(len, lists), np.int64, len(lists))
    return {name: np.fromiter(chain.from_iterable(lists), np.int32), f"{name}_at": _offsets(lengths)}


def pack_groups(name: str, keys: np.ndarray, values: np.ndarray, size: int) -> Arrays:
    """For each key below `size`, its values in their given order."""
    grouped = values[np.argsort(keys, kind="stable")].astype(np.int32)
    return {name: grouped, f"{name}_at": _offsets(np.bincount(keys, minlength=size))}


class Ragged:
    def __init__(self, arrays: Arrays, name: str) -> None:
        self.values = arrays[name]
        self._offsets = arrays[f"{name}_at"]
        self._at = self._offsets.data  # a memoryview gives plain ints, and quickly

    def __getitem__(self, index: int) -> np.ndarray:
        return self.values[self._at[index] : self._at[index + 1]]

    def gather(self, indices: np.ndarray) -> np.ndarray:
        """The values of all these, end to end."""
        if len(indices) == 1:
            return self[indices[0]]
        starts, sizes = self._offsets[indices], self.sizes(indices)
        return self.values[np.repeat(starts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())]

    def size(self, index: int) -> int:
        return self._at[index + 1] - self._at[index]

    def sizes(self, indices: np.ndarray) -> np.ndarray:
        return self._offsets[indices + 1] - self._offsets[indices]

    def text(self, index: int) -> str:
        return self[index].tobytes().decode()
