"""Run the application on uvicorn, in this process or in workers."""

import gc
import json
import os
import signal
import socket
import threading
import time
from dataclasses import asdict, replace

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from zsnlu.console import log_to_stderr, warn
from zsnlu.errors import ZsnluError
from zsnlu.server.app import create_app
from zsnlu.server.guards import is_loopback, url_host
from zsnlu.server.live import LiveKB
from zsnlu.server.options import ADMIN_TOKEN_VARIABLE, TOKEN_VARIABLE, Options
from zsnlu.server.question_log import QuestionLog
from zsnlu.server.rasa import joint_parser
from zsnlu.sources import find_kb

_OPTIONS_VARIABLE = "ZSNLU_WORKER_OPTIONS"  # uvicorn passes a worker's factory no arguments
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _leave_on_ctrl_c() -> None:
    """uvicorn would wait for its threads and clients. Nothing is lost, as every file is written in one step."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(0))


def _prepare(options: Options) -> FastAPI:
    threadpool_limits(1)  # a question's matrices are too small to share out
    return create_app(options, _leave_on_ctrl_c)


def worker_app() -> FastAPI:
    log_to_stderr()  # a worker does not pass through main
    return _prepare(Options(**json.loads(os.environ[_OPTIONS_VARIABLE])))


def _prepare_workers(options: Options) -> str:
    """Load everything once, so that bad input is reported here and the workers find the index compiled."""
    if options.log is not None:
        QuestionLog(options.log)
    if options.has_kb:
        LiveKB(options)
    if options.joint_model:
        joint_parser(options.joint_model)
    gc.collect()
    os.environ[_OPTIONS_VARIABLE] = json.dumps(asdict(replace(options, refresh=False)))
    return f"{__name__}:{worker_app.__name__}"


def _free_port(host: str, port: int) -> int:
    """Fail before a large KB is loaded, and with a remedy. Port 0 becomes a real one."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return probe.getsockname()[1]
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        raise ZsnluError(f"cannot listen on {host}, port {port}: {error}. Choose another --host or --port.") from error


def _links(options: Options, host: str) -> str:
    url = f"http://{url_host(host)}:{options.port}/"
    # A token that the owner chose stays out of the system's journal.
    token = "" if ADMIN_TOKEN_VARIABLE in os.environ else f"#token={options.admin_token}"
    owners = f"\nzsnlu: the owner's page is {url}owner{token}" if options.has_kb else ""
    return f"serving on {url} (Ctrl-C stops it){owners}"


def _announce_once_listening(options: Options) -> None:
    host = _LOOPBACK_OF.get(options.host, options.host)
    while True:
        try:
            socket.create_connection((host, options.port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return warn(_links(options, host))


def serve(options: Options) -> None:
    kb = [str(find_kb(given).absolute()) for given in options.kb]
    options = replace(options, kb=kb, port=_free_port(options.host, options.port))
    if not options.token and not is_loopback(options.host):
        warn(f"anyone who can reach {options.host} can read the KB. Set {TOKEN_VARIABLE} to require a token.")
    os.environ.update(_ONE_THREAD)
    app = _prepare_workers(options) if options.workers > 1 else _prepare(options)
    threading.Thread(target=_announce_once_listening, args=[options], daemon=True).start()
    uvicorn.run(
        app,
        host=options.host,
        port=options.port,
        workers=options.workers,
        factory=isinstance(app, str),
        ws="none",
        log_level="warning",
        access_log=False,  # Rasa's clients put the token in the URL
        server_header=False,
        timeout_graceful_shutdown=10,
    )
