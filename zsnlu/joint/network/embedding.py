"""From words to vectors: the word table, a learned offset, and spelling."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from zsnlu.joint.settings import Settings
from zsnlu.vectors.table import WordTable

Words = Sequence[str]

DIMENSIONS = 256
# Unit vectors have components too small for an LSTM's initial weights.
TABLE_SCALE = 8.0
SPELLING_LENGTH = 14
SPELLING_DIMENSIONS = 64
SHAPES = ("Lu", "Ll", "Lo", "Lm", "Nd", "Zs", "HIRAGANA", "KATAKANA")
MIN_UNLABELLED_COUNT = 3


def normal_form(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower()


def vocabulary_of(labelled: Iterable[Words], unlabelled: Iterable[Words]) -> list[str]:
    counts = Counter(normal_form(word) for words in unlabelled for word in words)
    frequent = {word for word, count in counts.items() if count >= MIN_UNLABELLED_COUNT}
    return sorted(frequent | {normal_form(word) for words in labelled for word in words})


class Embedding(nn.Module):
    def __init__(self, settings: Settings, vocabulary: Words, table: WordTable | None) -> None:
        super().__init__()
        self.table, self.word_dropout = table, settings.word_dropout
        self.word_ids = {word: i for i, word in enumerate(vocabulary, 1)}
        # Starting at zero, this fine-tunes the table's vectors of the words seen in training.
        self.offsets = nn.Embedding(len(vocabulary) + 1, DIMENSIONS, padding_idx=0)
        nn.init.normal_(self.offsets.weight[1:], std=0 if table else 0.1)
        self.spelling = Spelling(vocabulary) if settings.characters else None
        self.width = DIMENSIONS + SPELLING_DIMENSIONS * settings.characters
        self._table_vector = lru_cache(maxsize=100_000)(table.vector) if table else None

    def forward(self, batch: Sequence[Words]) -> Tensor:
        device = self.offsets.weight.device
        rows: dict[str, int] = {}
        length = max(map(len, batch))
        positions = [
            [rows.setdefault(word, len(rows)) for word in words] + [0] * (length - len(words)) for words in batch
        ]
        forms = [normal_form(word) for word in rows]
        ids = torch.tensor([self.word_ids.get(form, 0) for form in forms], device=device)
        # Hiding what was learned about a word prepares the model for words it has not seen.
        vectors = self.offsets(ids * self._kept(ids, 2 * self.word_dropout))
        if self._table_vector:
            known = torch.from_numpy(np.stack([self._table_vector(form) for form in forms]))
            vectors = vectors + TABLE_SCALE * known.to(device)
        vectors = vectors * self._kept(ids, self.word_dropout)[:, None]
        if self.spelling:
            vectors = torch.cat([vectors, self.spelling(list(rows))], 1)
        return nn.functional.embedding(torch.tensor(positions, device=device), vectors)

    def _kept(self, ids: Tensor, dropout: float) -> Tensor:
        if not self.training:
            return torch.ones_like(ids)
        return torch.rand(len(ids), device=ids.device) >= dropout


class Spelling(nn.Module):
    """A convolution over a word's characters and their kinds: capital, digit, katakana."""

    def __init__(self, vocabulary: Words) -> None:
        super().__init__()
        self.ids = {c: i for i, c in enumerate(sorted(set("".join(vocabulary))), 2)}
        self.characters = nn.Embedding(len(self.ids) + 2, 16, padding_idx=0)
        self.shapes = nn.Embedding(len(SHAPES) + 2, 8, padding_idx=0)
        self.convolution = nn.Linear(3 * 24, SPELLING_DIMENSIONS)
        self._codes = lru_cache(maxsize=100_000)(self._encode)

    def forward(self, words: Words) -> Tensor:
        codes = torch.from_numpy(np.stack([self._codes(word) for word in words]))
        characters, shapes = codes.to(self.shapes.weight.device).unbind(2)
        letters = torch.cat([self.characters(characters), self.shapes(shapes)], 2)
        trigrams = torch.cat([letters[:, :-2], letters[:, 1:-1], letters[:, 2:]], 2)
        return torch.tanh(self.convolution(trigrams).max(1).values)

    def _encode(self, word: str) -> np.ndarray:
        word, half = unicodedata.normalize("NFKC", word), SPELLING_LENGTH // 2
        if len(word) > SPELLING_LENGTH:
            word = word[:half] + word[-half:]
        codes = np.zeros((SPELLING_LENGTH + 2, 2), dtype=np.int64)
        for i, character in enumerate(word, 1):
            codes[i] = self.ids.get(character.lower(), 1), _shape(character)
        return codes


def _shape(character: str) -> int:
    script = unicodedata.name(character, "").partition(" ")[0]
    shape = script if script in SHAPES else unicodedata.category(character)
    return SHAPES.index(shape) + 2 if shape in SHAPES else 1
