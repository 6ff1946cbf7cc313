"""The routes that answer from a KB."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter, HTTPException
from fastapi.responses import JSONResponse

from zsnlu.api import NLU
from zsnlu.errors import ZsnluError
from zsnlu.inspection import inspect
from zsnlu.results import Answer, Mapping
from zsnlu.server import schemas
from zsnlu.server.examples import example_questions
from zsnlu.server.live import LiveKB
from zsnlu.server.settings import Settings
from zsnlu.text.clock import read_time


def log_question(settings: Settings, text: str) -> None:
    if settings.log_questions:
        logging.getLogger(__name__).info("asked %r", text)


def kb_routes(live: LiveKB, settings: Settings) -> APIRouter:
    router = APIRouter()
    examples_of: WeakKeyDictionary[NLU, list[str]] = WeakKeyDictionary()

    def asker(body: schemas.Asking) -> Callable[..., Answer]:
        return partial(live.nlu.ask, now=None if body.now is None else read_time(body.now), threshold=body.threshold)

    def batch(body: schemas.BatchRequest, process: Callable[..., Mapping]) -> JSONResponse:
        if len(body.texts) > settings.max_batch:
            limit = f"the batch has {len(body.texts)} texts; the limit is {settings.max_batch}."
            raise HTTPException(413, f"{limit} Split it, or raise --max-batch.")
        results = []
        for text in body.texts:
            log_question(settings, text)
            try:
                results.append(process(text, explain=body.explain).to_dict())
            except ZsnluError as error:
                results.append({"text": text, "error": str(error)})
        return JSONResponse({"results": results})

    @router.post("/map", response_model=schemas.MapReply)
    def map_words(body: schemas.MapRequest) -> JSONResponse:
        """Which words stand for which entries of the KB."""
        log_question(settings, body.text)
        return JSONResponse(live.nlu.map(body.text, explain=body.explain).to_dict())

    @router.post("/ask", response_model=schemas.AskReply)
    def ask(body: schemas.AskRequest) -> JSONResponse:
        """The answer with its evidence. The server keeps no state: a follow-up brings the last `context`."""
        log_question(settings, body.text)
        return JSONResponse(asker(body)(body.text, body.context, explain=body.explain).to_dict())

    @router.post("/map/batch", response_model=schemas.MapBatchReply)
    def map_batch(body: schemas.BatchRequest) -> JSONResponse:
        """One result for each text, in order. A refused text does not stop the rest."""
        return batch(body, live.nlu.map)

    @router.post("/ask/batch", response_model=schemas.AskBatchReply)
    def ask_batch(body: schemas.AskBatchRequest) -> JSONResponse:
        """One answer for each text, in order. A refused text does not stop the rest."""
        return batch(body, asker(body))

    @router.get("/kb")
    def inspect_kb() -> dict[str, Any]:
        """What `zsnlu kb inspect --json` reports."""
        return inspect(live.nlu.index)

    @router.get("/examples")
    def examples() -> schemas.Examples:
        """Some questions that this KB answers."""
        nlu = live.nlu
        if nlu not in examples_of:
            examples_of[nlu] = example_questions(nlu)
        return schemas.Examples(files=[path.name for path in live.paths], questions=examples_of[nlu])

    return router
