"""What a model knows of Japanese, before it has seen any KB."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from zsnlu.errors import ZsnluError
from zsnlu.qtype.inventory import Inventories
from zsnlu.qtype.sentence import SentenceTypes
from zsnlu.storage import checksum
from zsnlu.vectors.encoder import Encoder, Tuning
from zsnlu.vectors.lexicon import Concept
from zsnlu.vectors.table import BUNDLED_TABLE, WordTable


@cache
def _bundled_table_digest() -> str:
    return checksum(BUNDLED_TABLE / "words.txt") + checksum(BUNDLED_TABLE / "table.npy")


@dataclass(frozen=True)
class Language:
    encoder: Encoder
    sentence_types: SentenceTypes
    themes: np.ndarray  # centres of clusters of the lexicon's concepts
    lexicon: Callable[[], tuple[list[Concept], np.ndarray]]  # with their vectors; unpacked only to compile a KB

    def closest_theme(self, vector: np.ndarray) -> float:
        """How like any attribute a text is, whether or not the KB has that attribute."""
        similarities = self.themes.dot(vector)
        return float(similarities[similarities.argmax()]) if len(similarities) else 0.0

    def save(self, folder: Path) -> None:
        own_table = self.encoder.table is not WordTable.bundled()
        if own_table:
            self.encoder.table.save(folder / "table")
        self.encoder.tuning.save(folder / "tuning.npz")
        types = self.sentence_types
        concepts, vectors = self.lexicon()
        for name, array in (("question_types", types.weights), ("themes", self.themes), ("concepts", vectors)):
            np.save(folder / f"{name}.npy", array)
        notes = {
            "bundled_table": None if own_table else _bundled_table_digest(),
            "inventories": asdict(types.inventories),
            "type_features": types.features,
        }
        for name, content in (("language.json", notes), ("lexicon.json", concepts)):
            (folder / name).write_bytes(json.dumps(content, ensure_ascii=False).encode())

    @classmethod
    def load(cls, folder: Path) -> "Language":
        notes = json.loads((folder / "language.json").read_bytes())
        if notes["bundled_table"] not in (None, _bundled_table_digest()):
            raise ZsnluError(f"the word table in {BUNDLED_TABLE} is not the one {folder} needs. Reinstall zsnlu.")
        table = WordTable.bundled() if notes["bundled_table"] else WordTable.load(folder / "table")
        lexicon = (folder / "lexicon.json").read_bytes()
        types, themes, vectors = (np.load(folder / f"{name}.npy") for name in ("question_types", "themes", "concepts"))
        return cls(
            Encoder(table, Tuning.load(folder / "tuning.npz")),
            SentenceTypes(Inventories(**notes["inventories"]), notes["type_features"], types),
            themes,
            lambda: ([Concept(*fields) for fields in json.loads(lexicon)], vectors),
        )
