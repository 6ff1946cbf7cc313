"""`zsnlu serve`. It imports the web framework only when it runs."""

import os
from argparse import Namespace
from dataclasses import fields
from typing import Any

from zsnlu.cli.options import Commands, add_command, add_nlu_options, add_source
from zsnlu.server.options import ADMIN_TOKEN_VARIABLE, TOKEN_VARIABLE, Options


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "answer over HTTP, with a page for visitors and one for the owner", _serve)
    parser.epilog = (
        "The KB is reloaded when its files change. "
        f"To require a bearer token of visitors, set it in the environment variable {TOKEN_VARIABLE}. "
        f"The owner's token is {ADMIN_TOKEN_VARIABLE}, or else a new one that is printed at each start."
    )
    add_source(parser, required=False)
    add_nlu_options(parser)
    add = parser.add_argument
    add("--joint-model", metavar="DIR", help="answer /model/parse with a folder that `joint train` wrote")
    add("--host", help=f"the address to listen on ({Options.host})")
    add("--port", type=int, metavar="N", help=f"0 picks a free one ({Options.port})")
    add("--workers", type=int, metavar="N", help=f"processes, which share the index ({Options.workers})")
    add("--allow-host", action="append", metavar="NAME", help="accept this Host header too, as behind a proxy")
    add(
        "--allow-origin",
        action="append",
        metavar="URL",
        help="let this site's pages use the widget and the API; * for any",
    )
    add("--max-body", type=int, metavar="BYTES", help=f"the largest request ({Options.max_body})")
    add("--max-batch", type=int, metavar="N", help=f"the most texts in a batch ({Options.max_batch})")
    add("--log", metavar="FILE", help="record each question and its result, for the owner's page")
    add("--log-questions", action="store_true", help="write each question to stderr")


def _serve(args: Namespace) -> int:
    from zsnlu.server.run import serve

    given: dict[str, Any] = {
        field.name: value for field in fields(Options) if (value := getattr(args, field.name, None)) is not None
    }
    tokens = {"token": TOKEN_VARIABLE, "admin_token": ADMIN_TOKEN_VARIABLE}
    given |= {name: os.environ[variable] for name, variable in tokens.items() if variable in os.environ}
    serve(Options(**given))
    return 0
