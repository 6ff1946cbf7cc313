"""What `map` and `ask` return: typed and immutable, with `to_dict()` as their JSON."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["answered", "ambiguous", "unknown"]


@dataclass(frozen=True)
class Entry:
    id: str
    label: str

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "label": self.label}


@dataclass(frozen=True)
class Alternative(Entry):
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"confidence": self.confidence}


@dataclass(frozen=True)
class Explanation:
    """Why a candidate scored as it did: the contributions add up to the score, a log-odds."""

    entry: Entry
    score: float
    contributions: tuple[tuple[str, float], ...]

    def to_dict(self) -> dict[str, Any]:
        return self.entry.to_dict() | {"score": self.score, "contributions": dict(self.contributions)}


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str
    role: str
    confidence: float
    entry: Entry | None
    alternatives: tuple[Alternative, ...]
    explanation: tuple[Explanation, ...] | None = None  # on request: the best candidate and the runner-up

    def to_dict(self) -> dict[str, Any]:
        fields = vars(self) | {
            "entry": self.entry and self.entry.to_dict(),
            "alternatives": [alternative.to_dict() for alternative in self.alternatives],
            "explanation": [explanation.to_dict() for explanation in self.explanation or ()],
        }
        if self.explanation is None:
            del fields["explanation"]
        return fields


@dataclass(frozen=True)
class QuestionType:
    inventory: str
    type: str
    confidence: float


@dataclass(frozen=True)
class Mapping:
    text: str
    spans: tuple[Span, ...]
    question_types: tuple[QuestionType, ...]

    def to_dict(self) -> dict[str, Any]:
        types: dict[str, list[dict[str, Any]]] = {}
        for found in self.question_types:
            types.setdefault(found.inventory, []).append({"type": found.type, "confidence": found.confidence})
        return {"text": self.text, "spans": [span.to_dict() for span in self.spans], "question_types": types}
