"""The ASGI application, put together."""

from collections.abc import AsyncIterator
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
from zsnlu.server.routes import kb_routes, log_question
from zsnlu.server.settings import Settings
from zsnlu.version import __version__

# Enough that a batch does not hold up a question. More only contend for the interpreter, each with its own MeCab.
_THREADS = 4


def create_app(settings: Settings) -> FastAPI:
    live = LiveKB(settings) if settings.kb else None

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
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
    app.add_middleware(RequestGuard, settings=settings)
    if settings.allow_origin:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allow_origin,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
        )
    app.add_middleware(SiteGuard, settings=settings)

    if live:
        app.include_router(kb_routes(live, settings))
        app.include_router(page_routes())
    parser = rasa.kb_parser(live) if live and not settings.joint_model else rasa.joint_parser(str(settings.joint_model))

    @app.post(RASA_PATH, response_model=schemas.ParseReply)
    def parse(body: schemas.ParseRequest) -> JSONResponse:
        """Rasa's protocol: the predicate as the intent, or else the joint model's intent and slots."""
        log_question(settings, body.text)
        return JSONResponse(parser(body.text))

    @app.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok", version=__version__, stale=bool(live and live.stale))

    return app
