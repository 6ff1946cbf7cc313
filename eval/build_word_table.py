"""Build the bundled word table: common Japanese and English words, each encoded once with LaBSE.

python -m eval.build_word_table        # needs the extra `research` and EDICT; resumes from eval/work
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import wordfreq
from sentence_transformers import SentenceTransformer
from tqdm import trange

from eval.glosses import EDICT, with_glosses
from zsnlu.text.tokens import words_of
from zsnlu.vectors.table import BUNDLED_TABLE, WordTable, unit

JAPANESE_WORDS, ENGLISH_WORDS, DIMENSIONS, CHUNK = 80_000, 30_000, 256, 5_000
WORK = Path(__file__).parent / "work" / "word-table"


def vocabulary() -> list[str]:
    """Dictionary forms as our own tokenizer cuts them, commonest first."""
    frequency: dict[str, float] = defaultdict(float)
    for text, share in wordfreq.get_frequency_dict("ja").items():
        for word in words_of(text):
            if re.fullmatch(r"[ぁ-ゖァ-ー々一-龥]+", word.base):
                frequency[word.base] += share
    japanese = sorted(frequency, key=lambda word: (-frequency[word], word))[:JAPANESE_WORDS]
    english = [word for word in wordfreq.top_n_list("en", 2 * ENGLISH_WORDS) if re.fullmatch("[a-z]+", word)]
    characters = sorted({character for word in japanese for character in word})
    return list(dict.fromkeys([*japanese, *english[:ENGLISH_WORDS], *characters, *"0123456789%"]))


def encode(words: list[str]) -> np.ndarray:
    WORK.mkdir(parents=True, exist_ok=True)
    model = SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    for start in trange(0, len(words), CHUNK):
        if not (WORK / f"{start}.npy").exists():
            vectors = model.encode(words[start : start + CHUNK], batch_size=128)
            np.save(WORK / f"{start}.npy", vectors)
    return np.concatenate([np.load(WORK / f"{start}.npy") for start in range(0, len(words), CHUNK)])


def reduce(words: list[str], vectors: np.ndarray) -> np.ndarray:
    """Centre each language on its own mean, so that the two share one space, and keep the main axes."""
    english = np.array([word.isascii() for word in words])
    for language in (english, ~english):
        vectors[language] -= vectors[language].mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ axes[:, ::-1][:, :DIMENSIONS])


def main() -> None:
    words, dictionary = vocabulary(), EDICT.read_text(encoding="euc-jp").splitlines()
    with_glosses(WordTable.from_vectors(words, reduce(words, encode(words))), dictionary).save(BUNDLED_TABLE)


if __name__ == "__main__":
    main()
