"""Move each Japanese word of a table towards its English glosses in EDICT, which know senses that LaBSE misses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from zsnlu.vectors.table import WordTable, unit

EDICT = Path("/usr/share/edict/edict")  # where Debian's package `edict` puts it
_ENTRY = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)/")
_NOTE = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\{[^}]*\}")
_NEW_SENSE, _OUT_OF_USE = re.compile(r"\(\d+\)"), re.compile(r"\((?:arch|obs|obsc)\)")
_FILLER = re.compile("to|an?|the|of|be|one|s|in|on|for|or|and|with|by|at|as|something|someone|oneself|etc")
_UNCOMMON = 0.4


def _senses(glosses: str) -> list[list[str]]:
    senses: list[list[str]] = [[]]
    for gloss in glosses.split("/"):
        if _NEW_SENSE.search(gloss) and senses[-1]:
            senses.append([])
        if not _OUT_OF_USE.search(gloss) and (bare := _NOTE.sub("", gloss).strip()):
            senses[-1].append(bare.lower())
    return senses


def _weighted_words(glosses: str, table: WordTable) -> Iterator[tuple[str, float]]:
    """Earlier senses, and earlier and shorter glosses, count more."""
    for rank, sense in enumerate(_senses(glosses)):
        for place, gloss in enumerate(sense):
            words = [word for word in re.findall("[a-z]+", gloss) if word in table and not _FILLER.fullmatch(word)]
            for word in words:
                yield word, 1 / ((1 + 0.5 * rank) * (1 + 0.15 * place) * len(sense) ** 0.5 * len(words) ** 0.75)


def with_glosses(table: WordTable, edict_lines: Iterable[str]) -> WordTable:
    meanings: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for entry in filter(None, map(_ENTRY.match, edict_lines)):
        written, reading, glosses = entry.groups()
        for form in (written, reading) if reading and "(uk)" in glosses else (written,):  # uk: usually in kana
            for word, weight in _weighted_words(glosses, table) if form in table else ():
                meanings[form][word] += weight * (1 if "(P)" in glosses else _UNCOMMON)
    vectors = unit(table.rows.astype(np.float32))
    for row, form in enumerate(table.words):
        if form in meanings:
            vectors[row] += unit(np.sum([weight * table.vector(word) for word, weight in meanings[form].items()], 0))
    return WordTable.from_vectors(table.words, vectors)
