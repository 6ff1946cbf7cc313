"""`zsnlu serve`. It imports the web framework only when it runs."""

import os
from argparse import Namespace
from dataclasses import fields

from zsnlu.cli.options import Commands, add_command, add_nlu_options
from zsnlu.server.settings import TOKEN_VARIABLE, Settings


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", "answer over HTTP, with a page to try the KB on", _serve)
    parser.epilog = (
        "The KB is reloaded when its files change. "
        f"To require a bearer token, set it in the environment variable {TOKEN_VARIABLE}."
    )
    add_nlu_options(parser, kb_required=False)
    add = parser.add_argument
    add("--joint-model", metavar="DIR", help="answer /model/parse with a folder that `joint train` wrote")
    add("--host", help=f"the address to listen on ({Settings.host})")
    add("--port", type=int, metavar="N", help=f"0 picks a free one ({Settings.port})")
    add("--workers", type=int, metavar="N", help=f"processes, which share the index ({Settings.workers})")
    add("--allow-host", action="append", metavar="NAME", help="accept this Host header too, as behind a proxy")
    add("--allow-origin", action="append", metavar="URL", help="let this site's pages call the API; * for any")
    add("--max-body", type=int, metavar="BYTES", help=f"the largest request ({Settings.max_body})")
    add("--max-batch", type=int, metavar="N", help=f"the most texts in a batch ({Settings.max_batch})")
    add("--log-questions", action="store_true", help="write each question to stderr")


def _serve(args: Namespace) -> int:
    from zsnlu.server.run import serve

    given = {field.name: value for field in fields(Settings) if (value := getattr(args, field.name, None)) is not None}
    serve(Settings(**given, token=os.environ.get(TOKEN_VARIABLE)))
    return 0
