"""The ASGI application, put together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse

from zsnlu.server import rasa, schemas
from zsnlu.server.assets import page_routes
from zsnlu.server.failures import report_failures
from zsnlu.server.guards import RASA_PATH, RequestGuard, SiteGuard
from zsnlu.server.live import LiveKB
from zsnlu.server.options import Options
from zsnlu.server.owner.routes import owner_routes
from zsnlu.server.question_log import QuestionLog
from zsnlu.server.routes import asker, echo_question, kb_routes
from zsnlu.version import __version__

# Enough that a batch does not hold up a question. More only contend for the interpreter, each with its own MeCab.
_THREADS = 4


def create_app(options: Options, on_start: Callable[[], object] = lambda: None) -> FastAPI:
    log = None if options.log is None else QuestionLog(options.log)
    live = LiveKB(options) if options.has_kb else None

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
        on_start()
        with live.watching() if live else nullcontext():
            yield

    app = FastAPI(
        title="zsnlu",
        version=__version__,
        lifespan=lifespan,
        responses={"4XX": {"model": schemas.Error, "description": "The cause and the remedy"}},
        docs_url=None,  # these two pages load scripts from a CDN
        redoc_url=None,
    )
    report_failures(app)
    # The last one added sees a request first. CORS lies between, as a preflight brings no token.
    app.add_middleware(RequestGuard, options=options)
    if options.allow_origin:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=options.allow_origin,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
        )
    app.add_middleware(SiteGuard, options=options)

    if live:
        app.include_router(kb_routes(live, log, options))
        app.include_router(owner_routes(live, log))
        app.include_router(page_routes())
    if live and not options.joint_model:
        parser = rasa.kb_parser(lambda text: asker(live, log)(text))
    else:
        parser = rasa.joint_parser(str(options.joint_model))

    @app.post(RASA_PATH, response_model=schemas.ParseReply)
    def parse(body: schemas.ParseRequest) -> JSONResponse:
        """Rasa's protocol: the predicate as the intent, or else the joint model's intent and slots."""
        echo_question(options, body.text)
        return JSONResponse(rasa.parse_message(body.text, parser))

    @app.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok", version=__version__, stale=bool(live and live.problem))

    return app
