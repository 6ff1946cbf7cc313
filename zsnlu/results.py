"""What `map` and `ask` return: typed and immutable, with `to_dict()` as their JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal

from zsnlu.errors import ZsnluError

Status = Literal["answered", "ambiguous", "unknown"]


@dataclass(frozen=True)
class Entry:
    id: str
    label: str
    key: str | None = field(default=None, kw_only=True)  # a row's code or id cell
    detail: str | None = field(default=None, kw_only=True)  # what tells it from others of its name

    def to_dict(self) -> dict[str, Any]:
        more = {name: text for name, text in (("key", self.key), ("detail", self.detail)) if text}
        return {"id": self.id, "label": self.label, **more}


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
class ProgramExplanation:
    """Why a program scored as it did: the contributions add up to the score."""

    program: str
    score: float
    confidence: float  # of its answer, by whatever program
    contributions: tuple[tuple[str, float], ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"contributions": dict(self.contributions)}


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


@dataclass(frozen=True)
class Triple:
    subject: Entry
    predicate: Entry
    object: Entry

    def to_dict(self) -> dict[str, Any]:
        return {place: entry.to_dict() for place, entry in vars(self).items()}


@dataclass(frozen=True)
class Context:
    """What a follow-up may refer to. Pass an answer's context with the next question."""

    question: str = ""  # one whose reading awaits a yes or a no
    subjects: tuple[str, ...] = ()
    found: tuple[str, ...] = ()  # entities in the answer
    choices: tuple[str, ...] = ()  # offered by a question back
    program: str = ""  # the last one, which holds a result of any size

    def to_dict(self) -> dict[str, Any]:
        return {name: value if isinstance(value, str) else list(value) for name, value in vars(self).items()}

    @classmethod
    def from_dict(cls, fields: Any) -> "Context":
        blank = cls().to_dict()
        if not (
            isinstance(fields, dict)
            and all(name in blank and isinstance(value, type(blank[name])) for name, value in fields.items())
            and all(isinstance(item, str) for value in fields.values() for item in value)
        ):
            raise ZsnluError("the context is not one that zsnlu gave. Pass the last answer's context unchanged.")
        return cls(**{name: value if isinstance(value, str) else tuple(value) for name, value in fields.items()})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Answer(Mapping):
    status: Status
    message: str
    context: Context
    answers: tuple[Entry, ...] = ()
    confidence: float = 0.0
    evidence: tuple[Triple, ...] = ()
    sparql: str | None = None
    reason: str | None = None  # why there is no answer
    choices: tuple[Entry, ...] = ()
    total: int = 0  # of the answers, which may be more than are listed
    programs: tuple[ProgramExplanation, ...] | None = None  # on request: the best and the runner-up

    def to_dict(self) -> dict[str, Any]:
        why = {} if self.programs is None else {"programs": [program.to_dict() for program in self.programs]}
        return (
            super().to_dict()
            | why
            | {
                "status": self.status,
                "answers": [entry.to_dict() for entry in self.answers],
                "total": self.total,
                "confidence": self.confidence,
                "message": self.message,
                "evidence": [triple.to_dict() for triple in self.evidence],
                "sparql": self.sparql,
                "reason": self.reason,
                "choices": [entry.to_dict() for entry in self.choices],
                "context": self.context.to_dict(),
            }
        )
