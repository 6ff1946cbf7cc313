"""Results in the shape of Rasa's `POST /model/parse`."""

import threading
from collections.abc import Callable
from typing import Any

from zsnlu.results import Answer, Entry, Span
from zsnlu.server.live import LiveKB

FALLBACK = "nlu_fallback"
_ENTITY_NAMES = {"subj": "subject", "obj": "object"}

Parser = Callable[[str], dict[str, Any]]


def _intent(entry: Entry, confidence: float) -> dict[str, Any]:
    # The label, as Rasa reads the slash in an IRI as marking a retrieval intent.
    return {"name": entry.label, "confidence": confidence, "id": entry.id}


def _ranking(answer: Answer) -> list[dict[str, Any]]:
    ranking = []
    for span in answer.spans:
        if span.role == "pred" and span.entry:  # the last one stays: Japanese names what is asked after its conditions
            others = [_intent(other, other.confidence) for other in span.alternatives]
            ranking = [_intent(span.entry, span.confidence), *others]
    if answer.status == "unknown" or not ranking:
        return [{"name": FALLBACK, "confidence": 1.0}, *ranking]
    return ranking


def _entity(span: Span, entry: Entry) -> dict[str, Any]:
    return {
        "entity": _ENTITY_NAMES[span.role],
        "value": entry.label,
        "id": entry.id,
        "start": span.start,
        "end": span.end,
        "role": span.role,
        "confidence": span.confidence,
        "confidence_entity": span.confidence,
    }


def _from_answer(answer: Answer) -> dict[str, Any]:
    ranking, answers = _ranking(answer), [entry.to_dict() for entry in answer.answers]
    return {
        "text": answer.text,
        "intent": ranking[0],
        "intent_ranking": ranking,
        "entities": [_entity(span, span.entry) for span in answer.spans if span.entry and span.role != "pred"],
        "answer": {"status": answer.status, "message": answer.message, "answers": answers},
    }


def kb_parser(live: LiveKB) -> Parser:
    return lambda text: _from_answer(live.nlu.ask(text))


def joint_parser(folder: str) -> Parser:
    from zsnlu import joint  # names the extra to install, should torch be missing

    # isort: split
    import torch

    torch.set_num_threads(1)
    model, lock = joint.load(folder), threading.Lock()

    def parse(text: str) -> dict[str, Any]:
        with lock:  # an encoder's tokenizer cannot be shared
            result = model.predict(text).to_dict()
        return result | {"intent_ranking": [result["intent"]]}

    return parse
