"""What was asked, one JSON line a question, in a file that cannot outgrow its limit."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from zsnlu.errors import ZsnluError
from zsnlu.results import Answer
from zsnlu.text.clock import in_japan

LARGEST = 5 << 20  # then the file becomes FILE.1, in place of the one before
_LONGEST_MESSAGE, _LONGEST_LINE = 500, 1 << 16


class Asked(NamedTuple):
    time: str
    text: str
    status: str
    reason: str | None
    message: str


def lock_beside(path: Path) -> FileLock:
    """Held across worker processes."""
    return FileLock(path.with_name(f".{path.name}.lock"), mode=0o600)


def _parse(line: bytes) -> Asked | None:
    try:
        asked = Asked(*map(json.loads(line).get, Asked._fields))
    except (ValueError, AttributeError, RecursionError):
        return None
    return asked if all(isinstance(text, str) for text in asked._replace(reason=asked.reason or "")) else None


class QuestionLog:
    def __init__(self, path: str) -> None:
        self.path = Path(path).resolve()
        self._older = Path(f"{self.path}.1")
        try:
            for existing in filter(Path.exists, (self.path, self._older)):
                self._check(existing)
            self._append(b"")
        except OSError as error:
            raise ZsnluError(f"cannot write the log {path}: {error.strerror}. Choose another --log.") from error

    @staticmethod
    def _check(path: Path) -> None:
        if path.is_file():
            with path.open("rb") as file:
                if not (line := file.readline(_LONGEST_LINE)) or _parse(line):
                    return
        raise ZsnluError(f"{path} exists and is not a log of questions, so it is left as it is. Choose another --log.")

    def _append(self, line: bytes) -> int:
        """One write, so that workers' lines do not mix. Returns the file's size."""
        with open(self.path, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(line)
            return file.tell()

    def add(self, answer: Answer) -> None:
        time = in_japan(None).isoformat(timespec="seconds")
        asked = Asked(time, answer.text, answer.status, answer.reason, answer.message[:_LONGEST_MESSAGE])
        try:
            if self._append(f"{json.dumps(asked._asdict(), ensure_ascii=False)}\n".encode()) > LARGEST:
                with lock_beside(self.path), suppress(FileNotFoundError):  # another worker may have been first
                    if self.path.stat().st_size > LARGEST:
                        self.path.replace(self._older)
        except OSError as error:  # the visitor still gets the answer
            logging.getLogger(__name__).warning("cannot write the log %s: %s", self.path, error.strerror)

    def __iter__(self) -> Iterator[Asked]:
        """The oldest first. A line cut short by a full disk is passed over."""
        for path in (self._older, self.path):
            with suppress(FileNotFoundError):
                yield from filter(None, map(_parse, path.read_bytes().splitlines()))
