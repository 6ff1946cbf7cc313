"""Corrections are aliases in the settings. The questions that they mended are kept in a file beside them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from zsnlu import settings
from zsnlu.errors import ZsnluError
from zsnlu.results import Answer
from zsnlu.server.owner.targets import TargetKind
from zsnlu.server.question_log import lock_beside
from zsnlu.settings.rules import Topic, spelling
from zsnlu.storage import read_text, write_atomically
from zsnlu.text.clock import in_japan

_KINDS: dict[Topic, TargetKind] = {Topic.COLUMN_ALIAS: "column", Topic.VALUE_ALIAS: "value"}
_ADD = {"column": settings.add_column_alias, "value": settings.add_value_alias}
_REMOVE = {"column": settings.remove_column_alias, "value": settings.remove_value_alias}


class Correction(NamedTuple):
    kind: TargetKind
    target: str
    alias: str

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(map(spelling, self))


Mended = tuple[Correction, str]  # with the question


class Corrections:
    def __init__(self, path: Path) -> None:
        self._path, self._questions = path, path.with_name(f"{path.stem}.mended.jsonl")

    def _mended(self) -> list[Mended]:
        lines = read_text(self._questions).split("\n") if self._questions.exists() else []
        try:
            records = [json.loads(line) for line in lines if line.strip()]
            return [(Correction._make(str(r[name]) for name in Correction._fields), str(r["text"])) for r in records]
        except (ValueError, LookupError, TypeError) as error:
            raise ZsnluError(f"{self._questions} is damaged. Restore it, or delete it.") from error

    @contextmanager
    def _editing(self) -> Iterator[list[Mended]]:
        try:
            with lock_beside(self._path):
                yield (mended := self._mended())
                records = (correction._asdict() | {"text": text} for correction, text in dict.fromkeys(mended))
                lines = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
                write_atomically(self._questions, lines, 0o600)
        except OSError as error:
            raise ZsnluError(
                f"cannot write in {self._path.parent}: {error.strerror}. Check its permissions."
            ) from error

    def add(self, correction: Correction, question: str) -> None:
        with self._editing() as mended:
            _ADD[correction.kind](self._path, correction.target, correction.alias)
            mended.append((correction, question))

    def remove(self, correction: Correction) -> None:
        with self._editing() as mended:
            _REMOVE[correction.kind](self._path, correction.target, correction.alias)
            mended[:] = [(other, text) for other, text in mended if other.key != correction.key]

    def in_force(self) -> dict[Correction, list[str]]:
        """With their questions, the latest first. Those written by hand come last, and have none."""
        questions: dict[tuple[str, ...], list[str]] = {}
        for correction, text in reversed(self._mended()):
            questions.setdefault(correction.key, []).append(text)
        rules = (rule for rule in settings.read_settings(self._path).rules if rule.topic in _KINDS)
        found = [Correction(_KINDS[rule.topic], rule.target, alias) for rule in rules for alias in rule.values]
        place = {key: number for number, key in enumerate(questions)}
        return {c: questions.get(c.key, []) for c in sorted(found, key=lambda c: place.get(c.key, len(place)))}


def gold_record(answer: Answer) -> dict[str, Any] | None:
    """For `zsnlu eval`, if the question has an answer that can be listed whole."""
    if answer.status != "answered" or answer.total > len(answer.answers):
        return None
    now = in_japan(None).isoformat(timespec="minutes")
    return {"text": answer.text, "kind": "mended", "answers": [entry.id for entry in answer.answers], "now": now}
