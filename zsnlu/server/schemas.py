"""The bodies of requests, which are checked, and of replies, which are described for OpenAPI."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from zsnlu.results import Alternative, Context, Entry, Status, Triple


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class MapRequest(_Body):
    text: str = Field(examples=["博物館はいくら?"])
    explain: bool = False


class AskRequest(MapRequest):
    context: Context | None = Field(None, description="The last answer's context, for a follow-up or a reply.")


class BatchRequest(_Body):
    texts: list[str]
    explain: bool = False


class ParseRequest(BaseModel):
    """Rasa's clients send further fields, which are ignored."""

    text: str
    token: str | None = None


class Error(_Body):
    error: str


class RefusedText(Error):
    text: str


class Explanation(_Body):
    id: str
    label: str
    score: float
    contributions: dict[str, float]


class Span(_Body):
    start: int = Field(description="In code points of the question as sent.")
    end: int
    text: str
    role: Literal["subj", "pred", "obj"]
    confidence: float
    entry: Entry | None
    alternatives: list[Alternative]
    explanation: list[Explanation] | None = None


class QuestionType(_Body):
    type: str
    confidence: float


class MapReply(_Body):
    text: str
    spans: list[Span]
    question_types: dict[str, list[QuestionType]]


class AskReply(MapReply):
    status: Status
    answers: list[Entry]
    confidence: float
    message: str
    evidence: list[Triple]
    sparql: str | None
    reason: str | None
    choices: list[Entry]
    context: Context


class MapBatchReply(_Body):
    results: list[MapReply | RefusedText]


class AskBatchReply(_Body):
    results: list[AskReply | RefusedText]


class Intent(_Body):
    name: str
    confidence: float
    id: str | None = None


class ParsedEntity(_Body):
    entity: str
    value: str
    start: int
    end: int
    role: str | None = None
    id: str | None = None
    confidence: float | None = None
    confidence_entity: float | None = None


class ParseReply(_Body):
    text: str
    intent: Intent
    intent_ranking: list[Intent]
    entities: list[ParsedEntity]
    answer: dict[str, Any] | None = Field(None, description="From a KB: the status, message and answers of /ask.")


class Health(_Body):
    status: Literal["ok"]
    version: str
    stale: bool = Field(description="The KB's files changed but cannot be loaded, so the last good KB is served.")


class Examples(_Body):
    files: list[str]
    questions: list[str]
