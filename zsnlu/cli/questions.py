"""`zsnlu map` and `zsnlu ask`."""

import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from zsnlu.cli.batch import add_batch_options, require_text, run_batch
from zsnlu.cli.options import Commands, add_command, add_nlu_options, add_source, load_nlu
from zsnlu.cli.views import render_answer, render_mapping
from zsnlu.console import show, show_json, warn
from zsnlu.errors import ZsnluError
from zsnlu.results import Answer
from zsnlu.text.clock import read_time


def register(commands: Commands) -> None:
    for name, summary, run in (
        ("map", "map a question's words to the entries of a KB", _map),
        ("ask", "answer a question from a KB; with no question, hold a dialogue", _ask),
    ):
        parser = add_command(commands, name, summary, run)
        add_batch_options(parser)
        add_source(parser)
        add_nlu_options(parser, answers=name == "ask")
        parser.add_argument("--explain", action="store_true", help="show what each feature added to the best two")
    parser.add_argument("--dialogue", action="store_true", help="the lines of --input are one conversation")
    parser.add_argument("--now", metavar="TIME", help="when the question is asked, in ISO 8601 (default: the clock)")


def _map(args: Namespace) -> int:
    require_text(args)
    nlu = load_nlu(args)
    return run_batch(args, lambda text: nlu.map(text, explain=args.explain), render_mapping)


def _ask(args: Namespace) -> int:
    at_a_terminal = args.text is None and args.input is None and sys.stdin.isatty()
    if not at_a_terminal:
        require_text(args)
    now, nlu, context = read_time(args.now) if args.now else None, load_nlu(args), None

    def ask(text: str) -> Answer:
        nonlocal context
        answer = nlu.ask(text, context, now=now, explain=args.explain)
        context = answer.context if args.dialogue or at_a_terminal else None
        return answer

    return _converse(ask, args) if at_a_terminal else run_batch(args, ask, render_answer)


def _converse(ask: Callable[[str], Answer], args: Namespace) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401  # lets input() edit full-width text

    warn("ask in Japanese; follow-ups are understood. Ctrl-D ends.")
    while True:
        try:
            text = input("" if args.json else "> ")
            if text.strip():
                answer = ask(text)
                show_json(answer.to_dict()) if args.json else show(render_answer(answer))
        except ZsnluError as error:
            warn(error)
        except EOFError:
            return 0
