"""A real Oxigraph server on loopback."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("oxigraph"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        try:
            return socket.create_connection(("127.0.0.1", port), 1).close()
        except OSError:
            time.sleep(0.02)
    raise SystemExit(f"{process.args!r} ended before it listened")


@contextmanager
def oxigraph(store: Path | None = None) -> Iterator[str]:
    """Yields its address, to which /query, /update and /store are added. Without a folder it keeps all in memory."""
    port, location = free_port(), ["--location", str(store)] if store else []
    process = subprocess.Popen([PROGRAM, "serve", "--bind", f"127.0.0.1:{port}", *location], stderr=subprocess.DEVNULL)
    try:
        wait_for(port, process)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
