"""One text or a stream of them, printed for people or as JSON Lines."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol, TypeVar

from zsnlu.console import show, show_json, warn
from zsnlu.errors import EndpointError, UsageError, ZsnluError
from zsnlu.storage import read_text


class Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=Result)


def add_batch_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="what to analyse")
    source.add_argument("--input", metavar="FILE", help="one text a line; - for stdin")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def require_text(args: Namespace) -> None:
    if args.text is None and args.input is None:
        raise UsageError("nothing to analyse. Give a text, or a file with --input.")


def _lines(source: str) -> Iterator[tuple[int, str]]:
    lines = sys.stdin if source == "-" else re.split(r"\r\n?|\n", read_text(Path(source)))
    texts = (line.removeprefix("\ufeff").rstrip("\r\n") for line in lines)
    return ((number, text) for number, text in enumerate(texts, 1) if text.strip())


def run_batch(args: Namespace, process: Callable[[str], R], render: Callable[[R], str]) -> int:
    """Print each text's result and return the exit status. A refused line does not stop the rest."""
    require_text(args)
    status = 0
    for number, text in [(1, args.text)] if args.input is None else _lines(args.input):
        try:
            result = process(text)
        except ZsnluError as error:
            if args.input is None or isinstance(error, EndpointError):
                raise
            status = 1
            warn(f"line {number}: {error}")
            if args.json:
                show_json({"text": text, "error": str(error)})
            continue
        if args.json:
            show_json(result.to_dict())
        else:
            show(render(result))
    return status
