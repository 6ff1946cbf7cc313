"""The log, summed up for mending."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from zsnlu.results import Answer
from zsnlu.server.question_log import Asked
from zsnlu.text.normal import fold
from zsnlu.text.question import Question

MOST_MISSES, MOST_RECENT = 200, 100
SOLVED = "solved"  # in place of a cause: it is answered now


class Miss(NamedTuple):
    last: Asked
    times: int


def containing(log: Iterable[Asked], words: str) -> list[Asked]:
    return [asked for asked in log if fold(words) in fold(asked.text)] if words else list(log)


def commonest_misses(log: Sequence[Asked]) -> list[Miss]:
    """Spellings of one question count together. Of two as frequent, the later comes first."""
    misses: dict[str, Miss] = {}
    for asked in reversed(log):
        if asked.status != "answered":
            last, times = misses.get(key := fold(asked.text), (asked, 0))
            misses[key] = Miss(last, times + 1)
    return sorted(misses.values(), key=lambda miss: -miss.times)


def summary(log: Sequence[Asked], misses: Sequence[Miss], retried: Sequence[Answer | None]) -> dict[str, Any]:
    """`retried` has what the first of the misses get now."""
    causes: dict[str, list[dict[str, Any]]] = {}
    for (last, times), now in zip(misses, retried, strict=False):
        cause, message = (SOLVED, now.message) if now and now.status == "answered" else (last.reason, last.message)
        question = {"text": last.text, "count": times, "time": last.time, "message": message}
        causes.setdefault(cause or "unsure", []).append(question)
    groups = [
        {"reason": cause, "count": sum(question["count"] for question in questions), "questions": questions}
        for cause, questions in causes.items()
    ]
    return {
        "statuses": Counter(asked.status for asked in log),
        "since": log[0].time if log else None,
        "groups": sorted(groups, key=lambda group: (group["reason"] == SOLVED, -group["count"])),
        "left_out": len(misses) - len(retried),
        "recent": [asked._asdict() for asked in reversed(log[-MOST_RECENT:])],
    }


def phrases(answer: Answer) -> list[str]:
    """The question cut at its particles: what an owner may want to teach. Those not understood come first."""
    question, found = Question(answer.text), []
    for wordy, group in groupby(enumerate(question.words), lambda pair: pair[1].content or pair[1].noun):
        if wordy:
            numbers = [number for number, _ in group]
            found.append(answer.text[slice(*question.offsets(numbers[0], numbers[-1] + 1))])
    found += [span.text for span in answer.spans]
    literal = [fold(span.text) for span in answer.spans if span.entry and fold(span.text) in fold(span.entry.label)]
    unlinked = [span.text for span in answer.spans if not span.entry]
    return sorted(dict.fromkeys(found), key=lambda text: (fold(text) in literal, not any(u in text for u in unlinked)))
