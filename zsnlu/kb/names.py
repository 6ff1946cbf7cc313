"""Find entries by name: a trie for whole names, character n-grams for parts and slips."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie

from zsnlu.kb.arrays import Arrays, Ragged, distinct, pack_groups
from zsnlu.text.normal import fold, fold_normal, normalize
from zsnlu.text.tokens import words_of

LONGEST_VALUE = 60
_POSTINGS_BUDGET = 1500  # keeps the cost of a question from following the size of the KB
_CROWD, _SHARE_IN_A_CROWD = 20_000, 0.5  # among this many names, a few shared characters are chance
_FIRST_KANJI, _LAST_KANJI = 0x4E00, 0x9FFF
_KANJI = re.compile("[一-鿿]")
_NUMERIC = re.compile(r"\D{0,2}\d++(?:\D\d++)*+\D{0,3}|https?.*")
_ASIDE = re.compile(r"\([^()]*\)|【[^【】]*】")


class Kind(IntEnum):
    NAME = 0
    ALIAS = 1
    VALUE = 2
    BARE = 3  # a name or value without its brackets: 春の坂 of 春の坂 (映画)
    READING = 4


class Key(NamedTuple):
    text: str
    owners: tuple[tuple[int, int], ...]  # (term, Kind)


def without_asides(normal: str) -> str:
    return _ASIDE.sub("", normal)


def _keys(name: str, kind: Kind) -> Iterator[tuple[str, Kind]]:
    if kind == Kind.VALUE and len(name) > LONGEST_VALUE:
        return
    normal = normalize(name)
    key, bare = fold_normal(normal), without_asides(normal)
    yield key, kind
    if bare != normal:
        yield fold_normal(bare), Kind.BARE
    if len(key) <= (6 if kind == Kind.VALUE else 24) and _KANJI.search(key) and not _NUMERIC.fullmatch(key):
        yield "".join(word.reading for word in words_of(bare)), Kind.READING


def _grams(text: str) -> set[int]:
    """Character pairs, and single kanji, which abbreviations are made of."""
    codes = list(map(ord, text))
    kanji = {code for code in codes if _FIRST_KANJI <= code <= _LAST_KANJI}
    return kanji | {first << 21 | second for first, second in pairwise(codes)}


def _postings(keys: list[str], numbers: np.ndarray) -> Arrays:
    """What `_grams` gives for each key, computed for all at once and grouped by gram."""
    codes = np.frombuffer("\0".join([*keys, ""]).encode("utf-32-le"), np.uint32).astype(np.int64)
    owner = np.repeat(numbers, np.fromiter(map(len, keys), np.int32, len(keys)) + 1)
    paired = (codes[:-1] > 0) & (codes[1:] > 0)
    kanji = (codes >= _FIRST_KANJI) & (codes <= _LAST_KANJI)
    grams = np.r_[(codes[:-1] << 21 | codes[1:])[paired], codes[kanji]]
    owners = np.r_[owner[:-1][paired], owner[kanji]]
    del codes, owner
    known = distinct(grams)
    packed = np.searchsorted(known, grams) << 32 | owners
    del grams
    packed.sort()
    packed = packed[np.r_[True, packed[1:] != packed[:-1]][: len(packed)]]
    return {
        "grams": np.r_[known, 1 << 62],
        **pack_groups("postings", packed >> 32, packed & 0xFFFFFFFF, len(known)),
    }


def index_names(names: Iterable[tuple[str, int, Kind]]) -> Arrays:
    keys: list[str] = []
    owners: list[int] = []
    for name, term, given in names:
        for key, kind in _keys(name, given):
            if key:
                keys.append(key)
                owners.append(term << 3 | kind)
    trie = Trie(keys)
    numbers, packed = np.fromiter(map(trie.key_id, keys), np.int32, len(keys)), np.array(owners, np.int64)
    # An amount is named whole or not at all.
    partial = {
        key: number
        for key, number, owner in zip(keys, numbers.tolist(), owners, strict=True)
        if owner & 7 != Kind.VALUE or not _NUMERIC.fullmatch(key)
    }
    order = np.lexsort((packed, packed & 7))
    lengths = np.zeros(len(trie), np.int32)
    lengths[numbers] = np.fromiter(map(len, keys), np.int32, len(keys))
    return {
        "trie": np.frombuffer(trie.tobytes(), np.uint8),
        "key_lengths": lengths,
        **pack_groups("owners", numbers[order], packed[order], len(trie)),
        **_postings(list(partial), np.fromiter(partial.values(), np.int32, len(partial))),
    }


class NameIndex:
    def __init__(self, arrays: Arrays) -> None:
        self._bytes = arrays["trie"]  # the trie points into it
        self._trie = Trie().map(self._bytes.data)
        self._grams, self._lengths = arrays["grams"].data, arrays["key_lengths"].data
        self._owners, self._postings = Ragged(arrays, "owners"), Ragged(arrays, "postings")
        self.prefixes = self._trie.prefixes
        self._holding = lru_cache(8192)(self._keys_holding)
        self._key = lru_cache(4096)(self._read_key)

    def _read_key(self, number: int) -> Key:
        owners = tuple((owner >> 3, owner & 7) for owner in self._owners[number].tolist())
        return Key(self._trie.restore_key(number), owners)

    def _keys_holding(self, gram: int) -> Sequence[int]:
        place = bisect_left(self._grams, gram)
        return self._postings[place].data if self._grams[place] == gram else ()

    def starting(self, folded: str) -> list[Key]:
        """The whole names that a folded text starts with."""
        return [self._key(self._trie[text]) for text in self.prefixes(folded)]

    def called(self, name: str) -> list[int]:
        """The terms with just this name, alias or lexical form."""
        number = self._trie.get(fold(name))
        owners = () if number is None else self._key(number).owners
        return list(dict.fromkeys(term for term, kind in owners if kind != Kind.READING))

    def resembling(self, pieces: Iterable[str], limit: int) -> list[Key]:
        """The names that share most with these folded texts; rare n-grams count most."""
        lists = sorted(filter(None, map(self._holding, sorted(set().union(*map(_grams, pieces))))), key=len)
        shared: dict[int, float] = {}
        budget = _POSTINGS_BUDGET
        for postings in lists:
            if shared and len(postings) > budget:
                break
            weight = len(postings) ** -0.25
            for number in postings[:budget]:
                shared[number] = shared.get(number, 0.0) + weight
            budget -= len(postings)
        likely = sorted(shared, key=shared.__getitem__, reverse=True)[: 4 * limit]
        if len(self._lengths) > _CROWD:
            likely = [number for number in likely if shared[number] >= _SHARE_IN_A_CROWD * shared[likely[0]]]
        likely.sort(key=lambda number: -shared[number] * self._lengths[number] ** -0.15)
        return [self._key(number) for number in likely[:limit]]
