"""The attribute lexicon: what attributes are called, and how people ask for them."""

from pathlib import Path
from typing import NamedTuple

from zsnlu.paths import RESOURCES

LEXICON = RESOURCES / "lexicon"


class Concept(NamedTuple):
    topic: str
    japanese: list[str]
    english: list[str]
    phrasings: list[str]

    @property
    def labels(self) -> list[str]:
        return self.japanese + self.english


def read_lexicon(folder: Path = LEXICON) -> list[Concept]:
    """Lines with the same first label and English name are one concept, wherever they stand."""
    concepts: dict[tuple[str, str], Concept] = {}
    for path in sorted(folder.glob("*.tsv")):
        topic = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("## "):
                topic = line[3:]
            elif line and not line.startswith("#"):
                fields = [field.split("|") for field in line.split("\t")]
                concept = concepts.setdefault((fields[0][0], fields[1][0]), Concept(topic, [], [], []))
                for known, texts in zip(concept[1:], fields, strict=True):
                    known += [text for text in dict.fromkeys(texts) if text and text not in known]
    return list(concepts.values())
