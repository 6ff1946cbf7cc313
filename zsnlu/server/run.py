"""Run the application on uvicorn, in this process or in workers."""

import gc
import json
import os
import socket
import threading
import time
from dataclasses import asdict, replace

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from zsnlu.api import find_kb
from zsnlu.console import log_to_stderr, warn
from zsnlu.errors import ZsnluError
from zsnlu.server.app import create_app
from zsnlu.server.guards import is_loopback, url_host
from zsnlu.server.live import LiveKB
from zsnlu.server.rasa import joint_parser
from zsnlu.server.settings import TOKEN_VARIABLE, Settings

_SETTINGS_VARIABLE = "ZSNLU_WORKER_SETTINGS"  # uvicorn passes a worker's factory no arguments
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _prepare(settings: Settings) -> FastAPI:
    threadpool_limits(1)  # a question's matrices are too small to share out
    return create_app(settings)


def worker_app() -> FastAPI:
    log_to_stderr()  # a worker does not pass through main
    return _prepare(Settings(**json.loads(os.environ[_SETTINGS_VARIABLE])))


def _prepare_workers(settings: Settings) -> str:
    """Load everything once, so that bad input is reported here and the workers find the index compiled."""
    if settings.kb:
        LiveKB(settings)
    if settings.joint_model:
        joint_parser(settings.joint_model)
    gc.collect()
    os.environ[_SETTINGS_VARIABLE] = json.dumps(asdict(settings))
    return f"{__name__}:{worker_app.__name__}"


def _free_port(host: str, port: int) -> int:
    """Fail before a large KB is loaded, and with a remedy. Port 0 becomes a real one."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return probe.getsockname()[1]
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        raise ZsnluError(f"cannot listen on {host}, port {port}: {error}. Choose another --host or --port.") from error


def _announce_once_listening(host: str, port: int) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return warn(f"serving on http://{url_host(host)}:{port}/ (Ctrl-C stops it)")


def serve(settings: Settings) -> None:
    kb = [str(find_kb(given).absolute()) for given in settings.kb]
    settings = replace(settings, kb=kb, port=_free_port(settings.host, settings.port))
    if not settings.token and not is_loopback(settings.host):
        warn(f"anyone who can reach {settings.host} can read the KB. Set {TOKEN_VARIABLE} to require a token.")
    os.environ.update(_ONE_THREAD)
    app = _prepare_workers(settings) if settings.workers > 1 else _prepare(settings)
    address = _LOOPBACK_OF.get(settings.host, settings.host), settings.port
    threading.Thread(target=_announce_once_listening, args=address, daemon=True).start()
    uvicorn.run(
        app,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        factory=isinstance(app, str),
        ws="none",
        log_level="warning",
        access_log=False,  # Rasa's clients put the token in the URL
        server_header=False,
        timeout_graceful_shutdown=10,
    )
