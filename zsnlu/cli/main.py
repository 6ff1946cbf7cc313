"""The entry point: commands, exit status and errors without tracebacks."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from zsnlu.cli import evaluate, joint, kb, mcp, questions, serve, train
from zsnlu.console import log_to_stderr, warn
from zsnlu.errors import UsageError, ZsnluError
from zsnlu.version import __version__


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="zsnlu", description="Understand Japanese questions on any knowledge base or table.")
    parser.add_argument("--version", action="version", version=f"zsnlu {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (questions, kb, train, evaluate, joint, serve, mcp):
        module.register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = make_parser().parse_args(argv)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    log_to_stderr()
    try:
        return args.run(args)
    except ZsnluError as error:
        warn(error)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        # The reader left, as `head` does; keep Python from failing again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(f"{error}. Check the path, its permissions and the free space.")
        return 1
    except MemoryError:
        warn("there is not enough memory for this input. Allow more, or give a smaller file.")
        return 1
