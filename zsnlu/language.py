"""What a model knows of Japanese, before it has seen any KB."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.qtype.inventory import Inventories
from zsnlu.qtype.sentence import SentenceTypes
from zsnlu.storage import checksum
from zsnlu.text.tokens import Word
from zsnlu.vectors.encoder import Encoder, Tuning
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import BUNDLED_TABLE, WordTable, unit


@cache
def _bundled_table_digest() -> str:
    return checksum(BUNDLED_TABLE / "words.txt") + checksum(BUNDLED_TABLE / "table.npy")


@dataclass(frozen=True)
class Language:
    encoder: Encoder
    sentence_types: SentenceTypes
    concept_vectors: np.ndarray
    concepts: Callable[[], list[Concept]]  # read only when a KB is compiled

    @cached_property
    def word_classes(self) -> Callable[[Word], tuple[str, ...]]:
        """What the lexicon says of a word, so that the tagger can place one that it never saw."""
        coarse = self.sentence_types.inventories.slices["coarse"]

        @lru_cache(8192)
        def classes(word: Word) -> tuple[str, ...]:
            if not len(self.concept_vectors):
                return ()
            vector = self.encoder.word(word)
            closest = (self.concept_vectors @ unit(vector)).max()
            kind = self.sentence_types.probabilities([word], unit(vector))[coarse].argmax()
            return f"concept~{int(closest * 7)} {word.noun}", f"weight={int(4 * np.linalg.norm(vector))}", f"type={kind}"

        return classes

    def save(self, folder: Path) -> None:
        own_table = self.encoder.table is not WordTable.bundled()
        if own_table:
            self.encoder.table.save(folder / "table")
        self.encoder.tuning.save(folder / "tuning.npz")
        types = self.sentence_types
        np.savez(folder / "language.npz", types=types.weights, concepts=self.concept_vectors)
        notes = {
            "bundled_table": None if own_table else _bundled_table_digest(),
            "inventories": asdict(types.inventories),
            "type_features": types.features,
        }
        for name, content in (("language.json", notes), ("lexicon.json", self.concepts())):
            (folder / name).write_bytes(json.dumps(content, ensure_ascii=False).encode())

    @classmethod
    def load(cls, folder: Path) -> "Language":
        notes = json.loads((folder / "language.json").read_bytes())
        if notes["bundled_table"] not in (None, _bundled_table_digest()):
            raise ZsnluError(f"the word table in {BUNDLED_TABLE} is not the one {folder} needs. Reinstall zsnlu.")
        table = WordTable.bundled() if notes["bundled_table"] else WordTable.load(folder / "table")
        lexicon = (folder / "lexicon.json").read_bytes()
        with np.load(folder / "language.npz") as file:
            return cls(
                Encoder(table, Tuning.load(folder / "tuning.npz")),
                SentenceTypes(Inventories(**notes["inventories"]), notes["type_features"], file["types"]),
                file["concepts"],
                lambda: [Concept(*fields) for fields in json.loads(lexicon)],
            )
