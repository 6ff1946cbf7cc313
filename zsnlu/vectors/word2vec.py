"""word2vec through gensim: reading its interchange formats, and training on a domain's text."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from zlib import crc32

import numpy as np

from zsnlu.errors import UsageError, ZsnluError, require
from zsnlu.storage import check_writable, write_atomically
from zsnlu.text.normal import normalize
from zsnlu.text.tokens import words_of
from zsnlu.vectors.table import WordTable

MOST_WORDS = 500_000
_WORDS_TO_SEE = 2_000_000  # a small corpus is gone through more often


def _gensim() -> ModuleType:
    require("gensim", "word2vec")
    return import_module("gensim.models")


def read_word2vec(path: Path) -> WordTable:
    """The text format, or the binary one for *.bin. gensim's own format is pickle, and is never opened."""
    models = _gensim()
    if not path.is_file():
        raise ZsnluError(f"there is no file {path}. Check the path of the vectors.")
    try:
        # An absolute path, which gensim cannot take for a URL.
        found = models.KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=".bin" in path.suffixes, limit=MOST_WORDS
        )
    except (ValueError, EOFError, IndexError, MemoryError) as error:
        raise ZsnluError(f"{path} is not in word2vec's text or binary (*.bin) format. Export it so.") from error
    rows: dict[str, int] = {}
    for row, word in enumerate(found.index_to_key):
        rows.setdefault(normalize(word or ""), row)
    if not rows:
        raise ZsnluError(f"{path} holds no vectors. Give another file.")
    vectors = found.vectors[list(rows.values())]
    if not vectors.size or not np.isfinite(vectors).all():
        raise ZsnluError(f"{path} holds vectors that are empty or not numbers. Export them again.")
    return WordTable.from_vectors(list(rows), vectors - vectors.mean(axis=0))


def check_is_replaceable(out: Path) -> None:
    """Only earlier vectors are written over."""
    if ".bin" in out.suffixes or out.suffix in (".gz", ".bz2", ".xz"):
        raise UsageError(f"the vectors are written as plain text, but {out.name} names another format. End it in .txt.")
    check_writable(out)
    if out.is_dir():
        raise ZsnluError(f"{out} is a folder. Give a file name, such as {out / 'vectors.txt'}.")
    if out.exists():
        with out.open("rb") as file:
            if not re.fullmatch(rb"\d+ \d+\n", file.readline(40)):
                raise ZsnluError(f"{out} exists and holds no vectors, so it is left as it is. Choose another name.")


def train_word2vec(texts: Iterable[str], out: Path, dimensions: int = 100, seed: int = 0) -> int:
    """Write vectors in word2vec's text format, and return how many. One worker keeps the seed's result fixed."""
    sentences = [words for text in texts if (words := [word.base for word in words_of(text) if word.content])]
    size = sum(map(len, sentences))
    if not size:
        raise ZsnluError("there are no words to train on. Give a KB with text, or a corpus.")
    model = _gensim().Word2Vec(
        sentences,
        vector_size=dimensions,
        sg=1,
        min_count=1 if size < 100_000 else 3,
        workers=1,
        epochs=min(100, max(5, _WORDS_TO_SEE // size)),
        seed=seed,
        hashfxn=lambda word: crc32(word.encode()),
    )
    lines = (f"{word} {' '.join(f'{x:.5f}' for x in model.wv[word])}\n" for word in model.wv.index_to_key)
    write_atomically(out, f"{len(model.wv)} {dimensions}\n{''.join(lines)}")
    return len(model.wv)
