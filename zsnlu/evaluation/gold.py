"""Gold questions, from an annotated corpus or from JSON Lines."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.evaluation.corpus import Example, numbered_lines, read_corpus
from zsnlu.kb.graph import Graph
from zsnlu.tagger.crf import ROLES
from zsnlu.text.normal import fold
from zsnlu.text.tokens import words_of

_EXAMPLE = '{"text": "博物館はいくら?", "pred": ["入場料"], "answers": ["500円"]}'


@dataclass(frozen=True)
class Gold:
    text: str
    kind: str
    hard: bool  # a predicate's words share no content word with its label
    entries: dict[str, list[str]]  # role -> ids or labels; a role that is absent is not scored
    optional: list[str]  # neither required nor penalised
    answers: list[str] | None  # empty when the right reaction is to give none
    now: str | None = None  # the time of asking
    after: list[str] = field(default_factory=list)  # the earlier turns
    uses: list[str] = field(default_factory=list)  # headers that its conditions test
    marks: list[list[int]] = field(default_factory=list)  # where the words for each pred start and end


def _is_paraphrase(words: str, label: str) -> bool:
    return not any(word.content and word.key in fold(label) for word in words_of(words))


def gold_of(example: Example, graph: Graph) -> Gold:
    marks = [mark for mark in example.marks if mark.entry is not None]
    entries = {role: sorted({str(mark.entry) for mark in marks if mark.role == role}) for role in (*ROLES, "class")}
    labels = {predicate.id: predicate.label for predicate in graph.predicates}
    asked = (mark for mark in marks if mark.role == "pred")
    hard = any(_is_paraphrase(example.text[mark.start : mark.end], labels[str(mark.entry)]) for mark in asked)
    optional, answers = entries.pop("class"), None if example.answers is None else list(example.answers)
    return Gold(example.text, example.kind, hard, entries, optional, answers)


def from_record(record: Any) -> Gold:
    """A field that is null counts as absent."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('expected an object with a "text"')
    record = {key: value for key, value in record.items() if value is not None}
    for key in (*ROLES, "optional", "answers", "after", "uses"):
        if not isinstance(names := record.get(key, []), list) or not all(isinstance(name, str) for name in names):
            raise ValueError(f'"{key}" must be a list of strings')
    if record.get("hard", False) not in (True, False):
        raise ValueError('"hard" must be true or false, without quotes')
    entries = {role: record[role] for role in ROLES if role in record}
    if not entries and "answers" not in record:
        raise ValueError(f"nothing to score, as it has none of {', '.join(ROLES)} and answers")
    kind, hard = str(record.get("kind", "")), bool(record.get("hard"))
    if "now" in record:
        datetime.fromisoformat(str(record["now"]))
    marks = record.get("marks", [])
    if not isinstance(marks, list) or not all(isinstance(m, list) and list(map(type, m)) == [int, int] for m in marks):
        raise ValueError('"marks" must be a list of [start, end]')
    more = {key: record[key] for key in ("now", "after", "uses", "marks") if key in record}
    return Gold(record["text"], kind, hard, entries, record.get("optional", []), record.get("answers"), **more)


def to_record(gold: Gold) -> dict[str, Any]:
    return {key: value for key, value in vars(gold).items() if key != "entries"} | gold.entries


def unknown_predicates(questions: list[Gold], graph: Graph) -> list[str]:
    """No model can find these, so they point at a typing error or at the wrong KB."""
    known = {name.strip() for predicate in graph.predicates for name in (predicate.id, predicate.label)}
    return sorted({name.strip() for gold in questions for name in gold.entries.get("pred", [])} - known)


def read_gold(path: Path, graph: Graph) -> list[Gold]:
    if path.suffix.lower() not in (".jsonl", ".ndjson", ".json"):
        found = [gold_of(example, graph) for example in read_corpus(path, graph)]
    else:
        found = []
        for number, line in numbered_lines(path):
            try:
                found.append(from_record(json.loads(line)))
            except json.JSONDecodeError as error:
                cause = f"not JSON at column {error.colno} ({error.msg})"
                raise ZsnluError(f"{path}:{number}: {cause}. Write one JSON object a line.") from error
            except (ValueError, RecursionError) as error:
                raise ZsnluError(f"{path}:{number}: {error}. Follow this example: {_EXAMPLE}") from error
    if not found:
        raise ZsnluError(f"{path} holds no question. Add some, one a line.")
    return found
