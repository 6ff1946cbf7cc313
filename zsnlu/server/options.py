"""What a server serves, and to whom."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from zsnlu.answer.dialogue import DEFAULT_THRESHOLD
from zsnlu.errors import UsageError

TOKEN_VARIABLE, ADMIN_TOKEN_VARIABLE = "ZSNLU_TOKEN", "ZSNLU_ADMIN_TOKEN"
_ORIGIN = re.compile(r"\*|https?://[^/\s]+")
_HOST_NAME = re.compile(r"[\w.-]+|\[[0-9a-fA-F:]+\]")
_TOKEN = re.compile(r"[!-~]+")


@dataclass(frozen=True)
class Options:
    """Plain values only, as worker processes get them as JSON."""

    kb: Sequence[str] = ()
    endpoint: str | None = None
    refresh: bool = False
    settings: str | None = None
    model: str | None = None
    name_column: str | None = None
    domain_vectors: str | None = None
    threshold: float = DEFAULT_THRESHOLD
    joint_model: str | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    allow_host: Sequence[str] = ()
    allow_origin: Sequence[str] = ()
    token: str | None = field(default=None, repr=False)
    admin_token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    max_body: int = 1 << 20
    max_batch: int = 100
    log: str | None = None
    log_questions: bool = False

    @property
    def has_kb(self) -> bool:
        return bool(self.kb) or self.endpoint is not None

    def __post_init__(self) -> None:
        tokens = {TOKEN_VARIABLE: self.token, ADMIN_TOKEN_VARIABLE: self.admin_token}
        problems = {
            "nothing to serve. Give --kb, --endpoint or --joint-model.": not (self.has_kb or self.joint_model),
            "--log records what a KB is asked. Give --kb too.": self.log is not None and not self.has_kb,
            "--host is empty. Give an address, such as 127.0.0.1.": not self.host,
            f"--port is {self.port}. Give a number from 0 to 65535.": not 0 <= self.port <= 65535,
            f"--workers is {self.workers}. Give a number from 1 to 64.": not 1 <= self.workers <= 64,
            "--max-body and --max-batch must be 1 or more.": min(self.max_body, self.max_batch) < 1,
            "--allow-host takes a name alone, such as qa.example.org.": not _all_match(_HOST_NAME, self.allow_host),
            "--allow-origin takes a scheme and a host with no path, such as https://example.org.": not _all_match(
                _ORIGIN, self.allow_origin
            ),
            **{
                f"{name} is empty, or holds a space or a non-ASCII character. Set another, or unset it.": (
                    token is not None and not _TOKEN.fullmatch(token)
                )
                for name, token in tokens.items()
            },
            f"{ADMIN_TOKEN_VARIABLE} is the same as {TOKEN_VARIABLE}, which visitors hold. Set another.": (
                self.admin_token == self.token
            ),
        }
        if problem := next((text for text, applies in problems.items() if applies), None):
            raise UsageError(problem)


def _all_match(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return all(map(pattern.fullmatch, texts))
