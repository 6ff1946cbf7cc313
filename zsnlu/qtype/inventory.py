"""The three inventories of question types, laid side by side in one vector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from zsnlu.paths import RESOURCES, read_rows

QTYPES = RESOURCES / "qtypes"
NO_ENTITY = "None"  # in the entity inventories: the answer is no name or amount
SHAPED = ("money", "date", "time", "duration", "count", "measure", "age")  # types that show in a value's shape
TOP = 3


@dataclass(frozen=True)
class Inventories:
    words: dict[str, dict[str, list[str]]]  # inventory -> type -> words that name it
    parent: dict[str, str]  # level 2 -> level 1

    @classmethod
    def bundled(cls) -> "Inventories":
        coarse = {name: words.split("|") for name, words in read_rows(QTYPES / "coarse.tsv")}
        rows = [*read_rows(QTYPES / "ene.tsv"), [NO_ENTITY, NO_ENTITY, "有無|理由|方法|条件|説明|意味"]]
        level1: dict[str, list[str]] = {}
        for name, _, words in rows:
            level1.setdefault(name, []).extend(words.split("|"))
        level2 = {name: words.split("|") for _, name, words in rows}
        return cls({"coarse": coarse, "ene1": level1, "ene2": level2}, {child: parent for parent, child, _ in rows})

    @cached_property
    def types(self) -> list[str]:
        return [name for types in self.words.values() for name in types]

    @cached_property
    def slices(self) -> dict[str, slice]:
        edges = np.cumsum([0, *map(len, self.words.values())]).tolist()
        return {name: slice(*edges[index : index + 2]) for index, name in enumerate(self.words)}

    @cached_property
    def membership(self) -> np.ndarray:
        """One row an inventory, 1 under each of its types."""
        return np.repeat(np.eye(len(self.words), dtype=np.float32), [len(t) for t in self.words.values()], axis=1)

    def normalised(self, masses: np.ndarray) -> np.ndarray:
        """Make each inventory's part sum to one."""
        return masses / (self.membership.dot(masses) + 1e-30).dot(self.membership)

    def top(self, probabilities: np.ndarray) -> list[int]:
        """The likeliest types of each inventory in turn."""
        return [
            part.start + index
            for part in self.slices.values()
            for index in (-probabilities[part]).argsort()[:TOP].tolist()
        ]

    def only_top(self, probabilities: np.ndarray, top: list[int] | None = None) -> np.ndarray:
        kept, places = np.zeros(len(probabilities), np.float32), np.array(top or self.top(probabilities))
        kept[places] = probabilities[places]
        return kept
