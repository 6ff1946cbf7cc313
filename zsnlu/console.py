"""Writing to stdout and stderr, safely for a terminal."""

import json
import logging
import re
import sys

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape what could drive a terminal. Inside a JSON string the escapes keep their meaning."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def show(text: str) -> None:
    print(printable(text), flush=True)


def show_json(record: object) -> None:
    show(json.dumps(record, ensure_ascii=False))


def warn(message: object) -> None:
    print(printable(f"zsnlu: {message}"), file=sys.stderr)


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def log_to_stderr() -> None:
    log = logging.getLogger("zsnlu")
    log.setLevel(logging.INFO)
    log.handlers = [_ToStderr()]
