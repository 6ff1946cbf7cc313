import re
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from queue import SimpleQueue

import httpx
import pytest
from fastapi.testclient import TestClient

from zsnlu.server.app import create_app
from zsnlu.server.options import Options

LIBRARIES = """
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Library rdfs:label "図書館" .
:tel rdfs:label "電話番号" . :address rdfs:label "住所" . :closed rdfs:label "休館日" . :note rdfs:label "備考" .
:aoba a :Library ; rdfs:label "青葉図書館" ; :tel "045-000-0001" ; :address "青葉町1-1" ; :closed "月曜日" ;
  :note "<img src=x onerror=alert(1)><b>改装中</b>" .
:minato a :Library ; rdfs:label "港南図書館" ; :tel "045-000-0002" ; :address "港町2-2" ; :closed "月曜日" .
:sakura a :Library ; rdfs:label "桜台図書館" ; :tel "045-000-0003" ; :address "桜台3-3" ; :closed "火曜日" .
"""
COMMAND = [sys.executable, "-c", "from zsnlu.cli.main import main; raise SystemExit(main())", "serve", "--port", "0"]


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZSNLU_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("ZSNLU_TOKEN", raising=False)
        yield


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "libraries.ttl"
    path.write_text(LIBRARIES, encoding="utf-8")
    return path


@pytest.fixture
def editable_kb(tmp_path):
    path = tmp_path / "libraries.ttl"
    path.write_text(LIBRARIES, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def connect(kb):
    """A client of an application in this process, with these options."""
    with ExitStack() as stack:

        def connect(**options):
            app = create_app(Options(**{"kb": [str(kb)]} | options))
            return stack.enter_context(TestClient(app, "http://127.0.0.1:8000", raise_server_exceptions=False))

        yield connect


@pytest.fixture(scope="module")
def client(connect):
    return connect()


@dataclass
class Server:
    process: subprocess.Popen
    lines: SimpleQueue
    url: str = ""

    def wait_for(self, pattern):
        """The next line of stderr that matches."""
        passed = []
        while (line := self.lines.get(timeout=90)) is not None:
            if match := re.search(pattern, line):
                return match
            passed.append(line)
        pytest.fail(f"the server ended without printing {pattern}:\n{''.join(passed)}")

    def client(self):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=60)


@pytest.fixture(scope="session")
def serving():
    """Run the real command."""

    @contextmanager
    def serving(*arguments):
        with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, encoding="utf-8") as process:
            server = Server(process, SimpleQueue())

            def read():
                for line in process.stderr:
                    server.lines.put(line)
                server.lines.put(None)

            reader = threading.Thread(target=read)
            reader.start()
            try:
                server.url = server.wait_for(r"serving on (\S+)")[1]
                yield server
            finally:
                process.terminate()
                reader.join()

    return serving
