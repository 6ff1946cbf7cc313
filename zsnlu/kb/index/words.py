"""The words inside names, values, addresses, lists and prose: a suffix array that knows where words begin and end."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zsnlu.kb.arrays import Arrays, Ragged, distinct, pack_groups
from zsnlu.kb.graph import Graph
from zsnlu.kb.progress import counted
from zsnlu.kb.rows import RowSet, row_set
from zsnlu.kb.schema.columns import Column, Kind
from zsnlu.text.normal import normalize
from zsnlu.text.spelling import OWNER_PREFIX, joined, script, spellings
from zsnlu.text.tokens import tokenize_normal

LONGEST_SPELLING, LONGEST_CELL = 48, 400
_SHORT, _FEW_VALUES, _MANY_CELLS = 30, 200, 30_000
_NUMERIC = (Kind.AMOUNT, Kind.DATE, Kind.CLOCK, Kind.COORDINATE, Kind.MARK)
_END = "\n"


class Fit(IntEnum):
    """How strong a boundary is. Words fit a cell as well as their weaker end does."""

    NONE = 0  # inside a number, or inside a word in kanji: 京都 is not in 東京都
    PART = 1  # inside a word in kana or Latin letters
    WORD = 2
    ITEM = 3  # at a space or a sign
    WHOLE = 4


_NONE, _, _WORD, _ITEM, _WHOLE = map(int, Fit)  # an enum is slow in the loop over every word of a KB


class Hit(NamedTuple):
    """The cells of one column that hold some words at least this well."""

    column: int
    fit: Fit
    rows: RowSet
    example: str  # the shortest such cell, as spelled
    at: int  # where the words start in it
    alias: bool


def _inside(before: str, after: str) -> Fit:
    kind = script(before)
    if kind != script(after):
        return Fit.PART if {kind, script(after)} == {"kanji", "hiragana"} else Fit.WORD
    return Fit.NONE if kind in ("digit", "kanji") else Fit.PART


@lru_cache(maxsize=20_000)
def _edges_inside(letters: str) -> bytes:
    return bytes(map(_inside, letters, letters[1:]))


def _spell(text: str, with_reading: bool) -> Iterator[tuple[str, bytearray]]:
    """A cell as spelled and perhaps as read aloud, with the boundary before each character and after the last."""
    normal = normalize(text[:LONGEST_CELL])
    tokens = tokenize_normal(normal)
    written = heard = spellings(tokens)
    if with_reading:
        heard = [
            word.reading if word.key == piece else piece for (word, _, _), piece in zip(tokens, written, strict=True)
        ]
    for pieces in (written, heard) if heard != written else (written,):
        edges, end, last = bytearray(), 0, ""
        for (word, start, stop), piece in zip(tokens, pieces, strict=True):
            if piece:
                if start > end and not (start == end + 1 and len(piece) == 3 and normal[end] == ","):
                    edges.append(_ITEM)
                else:
                    in_number = last and word.surface[0].isascii() and script(last[-1]) == script(piece[0]) == "digit"
                    edges.append(_NONE if in_number else _WORD)
                as_typed = pieces is written and len(word.surface) == len(piece)
                edges += _edges_inside(word.surface) if as_typed else bytes(len(piece) - 1)
                end, last = stop, piece
        if edges:
            edges[0] = _WHOLE
            if owner := OWNER_PREFIX.match(spelled := joined(pieces)):
                edges[owner.end()] = max(edges[owner.end()], _WORD)
            edges.append(_WHOLE if len(text) <= LONGEST_CELL else _NONE)
            yield spelled, edges


def _texts(graph: Graph, things: np.ndarray, column: Column) -> Iterator[tuple[str, list[int], bool]]:
    """Each distinct text of a column, its rows, and whether it is an alias."""
    rows_of: dict[tuple[str, bool], list[int]] = {}
    if column.kind == Kind.NAME:
        for row, thing in zip(column.rows.tolist(), things[column.rows].tolist(), strict=True):
            for number, name in enumerate((graph.label(thing), *graph.other_names(thing))):
                rows_of.setdefault((name, number > 0), []).append(row)
    else:
        wordy = np.isnan(column.low) & (column.kind != Kind.MARK)
        few = len(distinct(column.terms)) <= _FEW_VALUES and column.kind in (Kind.AMOUNT, Kind.MARK)
        kept = (wordy | few) if column.kind in _NUMERIC else np.ones(len(wordy), bool)
        for row, term in zip(column.rows[kept].tolist(), column.terms[kept].tolist(), strict=True):
            if graph.is_literal(term) or graph.name(term) is None:
                rows_of.setdefault((graph.label(term), False), []).append(row)
        for cell in np.flatnonzero(graph.have_aliases(column.terms)).tolist():
            for name in graph.other_names(int(column.terms[cell])):
                rows_of.setdefault((name, True), []).append(int(column.rows[cell]))
    for (text, alias), rows in rows_of.items():
        if column.kind not in _NUMERIC or any(map(str.isalpha, text)):
            yield text, rows, alias


def _sorted_suffixes(text: str, starts: np.ndarray) -> np.ndarray:
    """Those of each first character are sorted apart, so that few are spelled out at a time."""
    codes = np.frombuffer((text + "\0" * LONGEST_SPELLING).encode("utf-32-le"), np.uint32)
    starts = starts[codes[starts] != ord(_END)]
    starts, suffixes = starts[codes[starts].argsort(kind="stable")], sliding_window_view(codes, LONGEST_SPELLING)
    for group in np.split(starts, np.flatnonzero(np.diff(codes[starts])) + 1):
        if len(group) > 1:
            group[:] = group[suffixes[group].view(f"<U{LONGEST_SPELLING}").ravel().argsort(kind="stable")]
    return starts


def index_words(graph: Graph, things: np.ndarray, columns: list[Column]) -> Arrays:
    cells = ((column, *found) for column in columns for found in _texts(graph, things, column))
    first = list(islice(cells, _MANY_CELLS + 1))
    thorough = len(first) <= _MANY_CELLS  # beyond, parts of words would be found everywhere by chance
    texts, edges, described, owners, held = list[str](), bytearray(), array("i"), array("i"), array("i")
    for column, text, rows, alias in counted(chain(first, cells), "Indexing words"):
        short = len(text) <= _SHORT and (thorough or column.kind == Kind.NAME)
        for heard, (spelled, own_edges) in enumerate(_spell(text, short)):
            owners.extend([len(texts)] * len(rows))
            held.extend(rows)
            described.extend((len(edges), column.number, alias, heard, short and thorough))
            texts.append(spelled + _END)
            edges += own_edges
    described.extend((len(edges), 0, 0, 0, 0))
    whole, strengths, of_cells = "".join(texts), np.frombuffer(edges, np.uint8), np.array(described).reshape(-1, 5).T
    least = np.where(of_cells[4, :-1], Fit.PART, Fit.WORD).astype(np.uint8).repeat(np.diff(of_cells[0]))
    starts = _sorted_suffixes(whole, np.flatnonzero(strengths >= least).astype(np.int32))
    return {
        "word_text": np.frombuffer(whole.encode(), np.uint8),
        "word_edges": strengths,
        "word_starts": starts,
        "word_start_cells": np.arange(len(texts), dtype=np.int32).repeat(np.diff(of_cells[0]))[starts],
        "word_cells": np.ascontiguousarray(of_cells[:4]),
        **pack_groups("word_rows", np.array(owners), np.array(held), len(texts)),
    }


class WordIndex:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self._edges, self._starts = arrays, arrays["word_edges"], arrays["word_starts"]
        self._offsets, self._columns, self._aliases, self._heard = arrays["word_cells"]
        self._cells, self._rows = arrays["word_start_cells"], Ragged(arrays, "word_rows")
        self.hits = lru_cache(4096)(self._hits)
        self.occurs = lru_cache(16384)(lambda spelling: self._first(spelling)[1])

    @cached_property
    def _text(self) -> str:
        return self._arrays["word_text"].tobytes().decode()

    def _first(self, spelling: str) -> tuple[int, bool]:
        text, starts, size = self._text, self._starts.data, len(spelling)
        first = bisect_left(starts, spelling, key=lambda at: text[at : at + size])
        return first, first < len(starts) and text.startswith(spelling, starts[first])

    def _hits(self, spelling: str, heard: bool = False) -> list[Hit]:
        """For each column, a hit for each fit that finds more rows than the better ones. Readings count if `heard`."""
        if not self.occurs(spelling):
            return []
        run = slice(self._first(spelling)[0], self._first(spelling + "\U0010ffff")[0])
        starts, cells = self._starts[run], self._cells[run]
        opening, closing = self._edges[starts], self._edges[starts + len(spelling)]
        if len(spelling) > 1 and script(spelling[-1]) == "kanji":  # 高校 begins 高校生, though 京都 does not end 東京都
            closing = np.maximum(closing, Fit.PART)
        fits = np.minimum(opening, closing) * (self._heard[cells] <= heard)
        columns, hits = self._columns[cells], []
        for column in distinct(columns[fits > 0]).tolist():
            own, known = columns == column, 0
            for fit in filter(None, np.bincount(fits[own]).nonzero()[0][::-1].tolist()):
                chosen = (own & (fits >= fit)).nonzero()[0]
                found = cells[chosen]
                if (rows := row_set(self._rows.gather(found))) != known:
                    best = (self._offsets[found + 1] - self._offsets[found]).argmin()
                    cell, known = found[best], rows
                    start, end = self._offsets[cell : cell + 2].tolist()
                    at, alias = int(starts[chosen[best]]) - start, bool(self._aliases[cell])
                    hits.append(Hit(column, Fit(fit), rows, self._text[start : end - 1], at, alias))
        return hits
