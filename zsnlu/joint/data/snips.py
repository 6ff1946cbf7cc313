"""The Snips benchmark's JSON files."""

import json
from pathlib import Path
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.joint.data.examples import Example, trimmed_slot

SHAPE = '{"Intent": [{"data": [{"text": "...", "entity": "..."}, ...]}, ...]}'


def read_snips(path: Path) -> list[Example]:
    try:
        # Given bytes, json accepts the raw surrogates in the published PlayMusic file.
        intents = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise ZsnluError(f"{path}: cannot read it as JSON ({error}). Correct the file.") from None
    if not isinstance(intents, dict) or not all(isinstance(v, list) for v in intents.values()):
        raise ZsnluError(f"{path}: this is not a Snips file. Give it the shape {SHAPE}.")
    return [
        _example(intent, utterance, f"{path}, {intent} utterance {number}")
        for intent, utterances in intents.items()
        for number, utterance in enumerate(utterances, 1)
    ]


def _example(intent: str, utterance: Any, origin: str) -> Example:
    text, slots = "", []
    try:
        for chunk in utterance["data"]:
            piece = chunk["text"].encode("utf-16", "surrogatepass").decode("utf-16")
            if "entity" in chunk:
                name = chunk.get("slot_name", chunk["entity"]).strip()
                slots.append(trimmed_slot(name, len(text), piece))
            text += piece
    except (AttributeError, KeyError, TypeError, UnicodeError):
        raise ZsnluError(f"{origin}: it is malformed. Give it the shape {SHAPE}.") from None
    return Example(text, intent, tuple(slots), origin)
