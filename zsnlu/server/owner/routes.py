"""The owner's routes. The guards admit only the owner to these paths."""

import json
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, StringConstraints

from zsnlu.api import NLU
from zsnlu.errors import EndpointError, ZsnluError
from zsnlu.inspection import inspect
from zsnlu.results import Answer
from zsnlu.server import rasa
from zsnlu.server.batches import while_wanted
from zsnlu.server.live import LiveKB, once_per_kb
from zsnlu.server.owner import misses, targets
from zsnlu.server.owner.corrections import Correction, Corrections, gold_record
from zsnlu.server.owner.data import data_view
from zsnlu.server.question_log import QuestionLog
from zsnlu.text.question import check_question

_MOST_TARGETS = 100
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Search = Annotated[str, Query(max_length=200)]


class Trial(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str


class Alias(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: targets.TargetKind
    target: Words
    alias: Words

    @property
    def correction(self) -> Correction:
        return Correction(self.kind, self.target, self.alias)


class Mending(Alias, Trial):
    pass


def _retry(nlu: NLU, text: str) -> Answer | None:
    try:
        return nlu.ask(text)
    except EndpointError:
        raise
    except ZsnluError:  # the file was edited by hand
        return None


def owner_routes(live: LiveKB, log: QuestionLog | None) -> APIRouter:
    router, view_of = APIRouter(tags=["owner"]), once_per_kb(data_view)

    def corrections() -> Corrections:
        if not live.settings:
            raise HTTPException(501, "corrections are saved in the settings. Start the server with --settings FILE.")
        return Corrections(live.settings)

    @router.get("/kb")
    def inspect_kb() -> dict[str, Any]:
        """What `zsnlu kb inspect --json` reports."""
        return inspect(live.nlu.index)

    @router.get("/owner/status")
    def status() -> dict[str, Any]:
        """The names of the files in use, and why their last change could not be loaded."""
        names = {"settings": live.settings and live.settings.name, "log": log and log.path.name}
        return {"files": [path.name for path in live.paths], **names, "problem": live.problem}

    @router.get("/owner/data")
    def data() -> dict[str, Any]:
        """The tables as they were read, with sample rows."""
        return view_of(live.nlu)

    @router.get("/owner/log")
    async def read_log(request: Request, search: Search = "") -> dict[str, Any]:
        """The commonest misses by cause, each asked again to see whether it is solved, and the latest questions."""
        if log is None:
            raise HTTPException(501, "no log is kept. Start the server with --log FILE.")
        asked = await run_in_threadpool(misses.containing, log, search)
        found = await run_in_threadpool(misses.commonest_misses, asked)
        texts = (miss.last.text for miss in found[: misses.MOST_MISSES])
        return misses.summary(asked, found, await while_wanted(request, partial(_retry, live.nlu), texts))

    @router.post("/owner/try")
    def try_question(body: Trial) -> dict[str, Any]:
        """As `/ask`, but not logged, and with the `phrases` of the question that may need an alias."""
        answer = live.nlu.ask(body.text)
        return answer.to_dict() | {"phrases": misses.phrases(answer)}

    @router.get("/owner/targets")
    def find_targets(kind: targets.TargetKind, search: Search = "") -> dict[str, Any]:
        """The headers, or the names and cells, that an alias can stand for."""
        found = targets.search(live.nlu, kind, search)
        return {"targets": [{"label": t.label, "hint": t.hint} for t in found[:_MOST_TARGETS]], "total": len(found)}

    @router.get("/owner/corrections")
    def list_corrections() -> dict[str, Any]:
        """The aliases in the settings, each with the questions that it was made for."""
        return {"corrections": [c._asdict() | {"questions": texts} for c, texts in corrections().in_force().items()]}

    @router.post("/owner/corrections")
    def correct(body: Mending) -> dict[str, Any]:
        """Save an alias, load it, and reply with what `text` gets now."""
        saved = corrections()
        check_question(body.text)
        if body.target not in targets.targets_of(live.nlu)[body.kind]:
            raise HTTPException(422, f"the data has no such {body.kind}. Pick one from /owner/targets.")
        if named := targets.already_named(live.nlu, body.alias):
            raise HTTPException(409, f'"{named[0]}" is already a header or a name. Give other words as the alias.')
        with live.changing_settings():
            saved.add(body.correction, body.text)
        return try_question(body)

    @router.post("/owner/undo")
    def undo(body: Alias) -> dict[str, Any]:
        """Remove an alias, and reply with the corrections that remain."""
        with live.changing_settings():
            corrections().remove(body.correction)
        return list_corrections()

    @router.get("/owner/gold", response_class=Response)
    async def gold(request: Request) -> Response:
        """The mended questions with their present answers, as JSON Lines for `zsnlu eval`."""
        in_force = await run_in_threadpool(corrections().in_force)
        texts = dict.fromkeys(text for questions in in_force.values() for text in questions)
        answers = filter(None, await while_wanted(request, partial(_retry, live.nlu), texts))
        lines = (f"{json.dumps(record, ensure_ascii=False)}\n" for record in map(gold_record, answers) if record)
        return Response("".join(lines), media_type="application/jsonl")

    @router.get("/owner/rasa-domain")
    def rasa_domain() -> dict[str, Any]:
        """The intents, entities and slots that a Rasa bot needs in its domain."""
        return rasa.domain(live.nlu.index.graph)

    return router
