"""Put gold questions to a model, and keep what it said as JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from zsnlu.api import NLU
from zsnlu.errors import ZsnluError
from zsnlu.evaluation.corpus import numbered_lines
from zsnlu.evaluation.gold import Gold, from_record, to_record
from zsnlu.evaluation.metrics import Outcome, Record
from zsnlu.text.clock import read_time

RUN_OPENING = '{"zsnlu_run": 1,'


def ask(nlu: NLU, gold: Gold, explain: bool = False) -> Outcome:
    try:
        context, now = None, read_time(gold.now) if gold.now else None
        for text in gold.after:
            context = nlu.ask(text, context, now=now).context
        return Outcome(gold, nlu.ask(gold.text, context, now=now, explain=explain).to_dict())
    except ZsnluError as error:
        return Outcome(gold, {"text": gold.text, "error": str(error)})


def without_threshold(outcomes: Iterable[Outcome], eager: NLU) -> list[Outcome]:
    """The same run by `eager`, whose threshold is 0. What was answered already would not change."""
    return [outcome if outcome.answered else ask(eager, outcome.gold) for outcome in outcomes]


def dump_run(outcomes: Sequence[Outcome], setting: Record) -> bytes:
    header = {"zsnlu_run": 1, "questions": len(outcomes), "setting": setting}
    records = [header, *({"gold": to_record(outcome.gold), "result": outcome.result} for outcome in outcomes)]
    # A refused question may hold half a surrogate pair; backslashreplace writes it as JSON does.
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode(
        errors="backslashreplace"
    )


def read_run(path: Path) -> list[Outcome]:
    lines = [line for _, line in numbered_lines(path)]
    if not lines or not lines[0].startswith(RUN_OPENING):
        raise ZsnluError(f"{path} is not a saved run. Give a file that `zsnlu eval --save` wrote.")
    try:
        header, *records = map(json.loads, lines)
        outcomes = [Outcome(from_record(record["gold"]), record["result"]) for record in records]
        # Judging reads every field that a comparison needs.
        if len([outcome.counts for outcome in outcomes]) != header["questions"]:
            raise ValueError("lines are missing")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ZsnluError(f"{path} is damaged or cut short. Save the run again.") from error
    return outcomes
