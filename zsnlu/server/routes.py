"""The routes that answer visitors from a KB."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse

from zsnlu.errors import EndpointError, ZsnluError
from zsnlu.results import Answer, Mapping
from zsnlu.server import schemas
from zsnlu.server.batches import while_wanted
from zsnlu.server.examples import example_questions
from zsnlu.server.live import LiveKB, once_per_kb
from zsnlu.server.options import Options
from zsnlu.server.question_log import QuestionLog
from zsnlu.text.clock import read_time


def echo_question(options: Options, text: str) -> None:
    if options.log_questions:
        logging.getLogger(__name__).info("asked %r", text)


def asker(live: LiveKB, log: QuestionLog | None) -> Callable[..., Answer]:
    """`ask` on the KB as it is now, with each question logged."""
    nlu = live.nlu

    def ask(*arguments: Any, **keywords: Any) -> Answer:
        answer = nlu.ask(*arguments, **keywords)
        if log:
            log.add(answer)
        return answer

    return ask


def kb_routes(live: LiveKB, log: QuestionLog | None, options: Options) -> APIRouter:
    router, examples_of = APIRouter(), once_per_kb(example_questions)

    def asking(body: schemas.Asking) -> Callable[..., Answer]:
        now = None if body.now is None else read_time(body.now)
        return partial(asker(live, log), now=now, threshold=body.threshold)

    async def batch(request: Request, body: schemas.BatchRequest, process: Callable[..., Mapping]) -> JSONResponse:
        if len(body.texts) > options.max_batch:
            limit = f"the batch has {len(body.texts)} texts; the limit is {options.max_batch}."
            raise HTTPException(413, f"{limit} Split it, or raise --max-batch.")

        def result(text: str) -> dict[str, Any]:
            echo_question(options, text)
            try:
                return process(text, explain=body.explain).to_dict()
            except EndpointError:
                raise
            except ZsnluError as error:
                return {"text": text, "error": str(error)}

        return JSONResponse({"results": await while_wanted(request, result, body.texts)})

    @router.post("/map", response_model=schemas.MapReply)
    def map_words(body: schemas.MapRequest) -> JSONResponse:
        """Which words stand for which entries of the KB."""
        echo_question(options, body.text)
        return JSONResponse(live.nlu.map(body.text, explain=body.explain).to_dict())

    @router.post("/ask", response_model=schemas.AskReply)
    def ask(body: schemas.AskRequest) -> JSONResponse:
        """The answer with its evidence. The server keeps no state: a follow-up brings the last `context`."""
        echo_question(options, body.text)
        return JSONResponse(asking(body)(body.text, body.context, explain=body.explain).to_dict())

    @router.post("/map/batch", response_model=schemas.MapBatchReply)
    async def map_batch(request: Request, body: schemas.BatchRequest) -> JSONResponse:
        """One result for each text, in order. A refused text does not stop the rest."""
        return await batch(request, body, live.nlu.map)

    @router.post("/ask/batch", response_model=schemas.AskBatchReply)
    async def ask_batch(request: Request, body: schemas.AskBatchRequest) -> JSONResponse:
        """One answer for each text, in order. A refused text does not stop the rest."""
        return await batch(request, body, asking(body))

    @router.get("/examples")
    def examples() -> schemas.Examples:
        """Some questions that this KB answers."""
        return schemas.Examples(files=[path.name for path in live.paths], questions=examples_of(live.nlu))

    return router
