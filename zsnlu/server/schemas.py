"""The bodies of requests, which are checked, and of replies, which are described for OpenAPI."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from zsnlu.results import Context, Status


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class MapRequest(_Body):
    text: str = Field(examples=["博物館はいくら?"])
    explain: bool = False


class Asking(_Body):
    now: str | None = Field(None, description="When it is asked, in ISO 8601.", examples=["2027-01-15T14:00+09:00"])
    threshold: Annotated[float, Field(ge=0, le=1, strict=True)] | None = Field(
        None, description="The least confidence to answer, in place of --threshold."
    )


class AskRequest(Asking, MapRequest):
    context: Context | None = Field(None, description="The last answer's context, for a follow-up or a reply.")


class BatchRequest(_Body):
    texts: list[str]
    explain: bool = False


class AskBatchRequest(Asking, BatchRequest):
    pass


class ParseRequest(BaseModel):
    """Rasa's clients send further fields, which are ignored."""

    text: str
    token: str | None = None


class Error(_Body):
    error: str


class RefusedText(Error):
    text: str


class Entry(_Body):
    id: str
    label: str
    key: str | None = Field(None, description="A row's code or id cell.")
    detail: str | None = Field(None, description="What tells it from others of its name.")


class Alternative(Entry):
    confidence: float


class Triple(_Body):
    subject: Entry
    predicate: Entry
    object: Entry


class Explanation(Entry):
    score: float
    contributions: dict[str, float]


class ProgramExplanation(_Body):
    program: str
    score: float
    confidence: float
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
    total: int = Field(description="How many answers there are, which may be more than are listed.")
    confidence: float
    message: str
    evidence: list[Triple]
    sparql: str | None
    reason: str | None
    choices: list[Entry]
    context: Context
    programs: list[ProgramExplanation] | None = None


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
    value: Any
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
    answer: dict[str, Any] | None = Field(None, description="From a KB: the main fields of /ask.")
    response_selector: dict[str, Any] | None = Field(None, description="For a retrieval intent.")


class Health(_Body):
    status: Literal["ok"]
    version: str
    stale: bool = Field(description="The KB's files changed but cannot be loaded, so the last good KB is served.")


class Examples(_Body):
    files: list[str]
    questions: list[str]
