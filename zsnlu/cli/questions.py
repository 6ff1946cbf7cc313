"""`zsnlu map` and `zsnlu ask`."""

import sys
from argparse import Namespace
from contextlib import suppress

from zsnlu.api import NLU
from zsnlu.cli.batch import add_batch_options, require_text, run_batch
from zsnlu.cli.options import Commands, add_command, add_nlu_options, load_nlu
from zsnlu.cli.views import render_answer, render_mapping
from zsnlu.console import show, show_json, warn
from zsnlu.errors import ZsnluError


def register(commands: Commands) -> None:
    for name, summary, run in (
        ("map", "map a question's words to the entries of a KB", _map),
        ("ask", "answer a question from a KB; with no question, hold a dialogue", _ask),
    ):
        parser = add_command(commands, name, summary, run)
        add_batch_options(parser)
        add_nlu_options(parser, answers=name == "ask")
        parser.add_argument("--explain", action="store_true", help="show what each feature added to the best two")


def _map(args: Namespace) -> int:
    require_text(args)
    nlu = load_nlu(args)
    return run_batch(args, lambda text: nlu.map(text, explain=args.explain), render_mapping)


def _ask(args: Namespace) -> int:
    if args.text is None and args.input is None and sys.stdin.isatty():
        return _converse(load_nlu(args), args)
    require_text(args)
    nlu = load_nlu(args)
    return run_batch(args, lambda text: nlu.ask(text, explain=args.explain), render_answer)


def _converse(nlu: NLU, args: Namespace) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401  # lets input() edit full-width text

    warn("ask in Japanese; follow-ups are understood. Ctrl-D ends.")
    context = None
    while True:
        try:
            text = input("" if args.json else "> ")
            if text.strip():
                answer = nlu.ask(text, context, explain=args.explain)
                context = answer.context
                show_json(answer.to_dict()) if args.json else show(render_answer(answer))
        except ZsnluError as error:
            warn(error)
        except EOFError:
            return 0
