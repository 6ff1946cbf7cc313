"""Results in the shape of Rasa's `POST /model/parse`."""

import json
import re
import threading
from collections.abc import Callable
from typing import Any

from zsnlu.errors import ZsnluError
from zsnlu.kb.graph import Graph
from zsnlu.results import Answer, Entry, Span
from zsnlu.text.question import check_question

FALLBACK, SEARCH = "nlu_fallback", "search"
_ENTITY_NAMES = {"subj": "subject", "obj": "object"}
_ANSWER_FIELDS = ("status", "reason", "message", "answers", "total", "choices", "context")
_COMMAND = re.compile(r"/(?P<intent>[^{@]+)(?:@(?P<confidence>\d*\.?\d+))?(?P<entities>\{.+\})?", re.DOTALL)

Parsed = dict[str, Any]
Parser = Callable[[str], Parsed]


def _parsed(text: str, ranking: list[Parsed], entities: list[Parsed]) -> Parsed:
    return {"text": text, "intent": ranking[0], "intent_ranking": ranking, "entities": entities}


def _intent_name(label: str) -> str:
    return label.replace("/", "／")  # to Rasa, a slash marks a retrieval intent


def _intent(entry: Entry, confidence: float) -> Parsed:
    return {"name": _intent_name(entry.label), "confidence": confidence, "id": entry.id}


def _ranking(answer: Answer) -> list[Parsed]:
    ranking = []
    for span in answer.spans:
        if span.role == "pred" and span.entry:  # the last one stays: Japanese names what is asked after its conditions
            others = [_intent(other, other.confidence) for other in span.alternatives]
            ranking = [_intent(span.entry, span.confidence), *others]
    if answer.status == "unknown" or answer.reason == "confirm":
        return [{"name": FALLBACK, "confidence": 1.0}, *ranking]
    return ranking or [{"name": SEARCH, "confidence": answer.confidence or 1.0}]


def _entity(span: Span, entry: Entry) -> Parsed:
    """With no `role`, as an entity that has one fills no ordinary slot."""
    return {
        "entity": _ENTITY_NAMES[span.role],
        "value": entry.label,
        "id": entry.id,
        "start": span.start,
        "end": span.end,
        "confidence": span.confidence,
        "confidence_entity": span.confidence,
    }


def _from_answer(answer: Answer) -> Parsed:
    entities = [_entity(span, span.entry) for span in answer.spans if span.entry and span.role != "pred"]
    fields = answer.to_dict()
    return _parsed(answer.text, _ranking(answer), entities) | {"answer": {key: fields[key] for key in _ANSWER_FIELDS}}


def kb_parser(ask: Callable[[str], Answer]) -> Parser:
    return lambda text: _from_answer(ask(text))


def domain(graph: Graph) -> Parsed:
    """All that a KB's parser can give. Rasa reads it as a domain file, JSON being YAML."""
    names = list(_ENTITY_NAMES.values())
    slots = {name: {"type": "text", "mappings": [{"type": "from_entity", "entity": name}]} for name in names}
    intents = dict.fromkeys([*(_intent_name(predicate.label) for predicate in graph.predicates), SEARCH, FALLBACK])
    return {"version": "3.1", "intents": list(intents), "entities": names, "slots": slots}


def joint_parser(folder: str) -> Parser:
    from zsnlu import joint  # names the extra to install, should torch be missing

    # isort: split
    import torch

    torch.set_num_threads(1)
    model, lock = joint.load(folder), threading.Lock()

    def parse(text: str) -> Parsed:
        with lock:  # an encoder's tokenizer cannot be shared
            result = model.predict(text).to_dict()
        return _parsed(text, [result["intent"]], result["entities"])

    return parse


def _command(text: str) -> Parsed | None:
    """/restart, or a button's /inform{"city": "京都"}. With an NLU server, Rasa leaves these to it."""
    if not (match := _COMMAND.match(text.strip())):
        return None
    try:
        given = json.loads(match["entities"] or "{}", parse_constant=str)
        json.dumps(given, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):  # Rasa, too, keeps the intent of a payload that it cannot read
        given = {}
    start, end = match.span("entities")
    entities = [
        {"entity": name, "value": value, "start": start, "end": end}
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    intent = {"name": match["intent"].strip(), "confidence": min(float(match["confidence"] or 1), 1.0)}
    return _parsed(text, [intent], entities)


def _with_retrieval(parsed: Parsed) -> Parsed:
    """faq/ask_name is the intent faq, whose response Rasa looks up under `response_selector`."""
    intent = parsed["intent"]
    base, _, key = intent["name"].partition("/")
    if not (base and key):
        return parsed
    full, confidence = intent["name"], intent["confidence"]
    response = {"intent_response_key": full, "utter_action": f"utter_{full}", "confidence": confidence}
    selector = {"all_retrieval_intents": [base], "default": {"response": response, "ranking": [response]}}
    return _parsed(parsed["text"], [intent | {"name": base}], parsed["entities"]) | {"response_selector": selector}


def parse_message(text: str, parser: Parser) -> Parsed:
    """Rasa passes on whatever its user sent, so an empty or overlong text is no error."""
    if command := _command(text):
        return _with_retrieval(command)
    try:
        check_question(text)
    except ZsnluError:
        return _parsed(text, [{"name": FALLBACK, "confidence": 1.0}], [])
    return _with_retrieval(parser(text))
