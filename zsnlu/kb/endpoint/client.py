"""Read queries to one URL, with results that are known to be whole."""

import json
import math
import os
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from urllib.parse import parse_qs, urlencode

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, ReadTimeoutError

from zsnlu.errors import EndpointError, UsageError
from zsnlu.kb.patterns import Term
from zsnlu.kb.vocabulary import BLANK, IRI
from zsnlu.version import __version__

TOKEN, USER, PASSWORD, TIMEOUT = (f"ZSNLU_ENDPOINT_{name}" for name in ("TOKEN", "USER", "PASSWORD", "TIMEOUT"))
PAGE = 100_000
_SECONDS, _SECONDS_TO_CONNECT, _PAUSES = 30.0, 5.0, (0.0, 0.25, 1.0)
_BUSY = (429, 502, 503, 504)

Row = tuple[Term, ...]
Query = Callable[[str], list[Row]]


class Incomplete(EndpointError):
    """The replies that came do not make a whole, so they are not worth keeping."""


def _term(binding: dict[str, str]) -> Term:
    kind, text, language = binding["type"], binding["value"], binding.get("xml:lang")
    if kind in ("literal", "typed-literal"):
        return Term(text, f"@{language.lower()}" if language else binding.get("datatype", ""))
    return Term(text, IRI) if kind == "uri" else Term(str(text), BLANK)  # a quoted triple says as little as a bare node


def _authorization() -> str:
    if token := os.environ.get(TOKEN, "").strip():
        if not (token.isascii() and token.isprintable()):
            raise UsageError(f"{TOKEN} holds a line break or a non-ASCII character. Set it again.")
        return f"Bearer {token}"
    login = f"{os.environ.get(USER, '')}:{os.environ.get(PASSWORD, '')}"
    return "" if login == ":" else f"Basic {b64encode(login.encode(errors='surrogateescape')).decode()}"


def _patience() -> float:
    try:
        if 0 < (seconds := float(os.environ.get(TIMEOUT, _SECONDS))) < math.inf:
            return seconds
    except ValueError:
        pass
    raise UsageError(f"{TIMEOUT} is no number of seconds. Set one above 0, or unset it.")


class Endpoint:
    def __init__(self, url: str) -> None:
        try:
            parts = urllib3.util.parse_url(url)
        except LocationParseError:
            parts = urllib3.util.Url()
        if parts.scheme not in ("http", "https") or not parts.host:
            raise UsageError("the endpoint is no http or https URL. Give one such as http://127.0.0.1:7878/query")
        if parts.auth:
            raise UsageError(f"the endpoint's URL holds a login. Take it out, and set {USER} and {PASSWORD}.")
        self.url, self.authorization, self.seconds = url, _authorization(), _patience()
        self.shown = parts._replace(query=None, fragment=None).url  # a key may be among its parameters
        self.names_its_graphs = "default-graph-uri" in parse_qs(parts.query or "")
        self._pool = urllib3.PoolManager(maxsize=8)
        self._headers = {
            "Accept": "application/sparql-results+json",
            "Content-Type": "application/x-www-form-urlencoded",
            "User-Agent": f"zsnlu/{__version__}",
        } | ({"Authorization": self.authorization} if self.authorization else {})

    def error(self, what: str, kind: type[EndpointError] = EndpointError) -> EndpointError:
        return kind(f"the endpoint {self.shown} {what}")

    def _post(self, query: str, seconds: float) -> urllib3.BaseHTTPResponse:
        body, timeout = urlencode({"query": query}), urllib3.Timeout(connect=_SECONDS_TO_CONNECT, read=seconds)
        for pause in _PAUSES:
            time.sleep(pause)
            try:
                response = self._pool.request(
                    "POST", self.url, body=body, headers=self._headers, timeout=timeout, retries=False, redirect=False
                )
            except ReadTimeoutError:
                raise self.error(f"gave no reply in {seconds:g} s. Check its load, or raise {TIMEOUT}.") from None
            except HTTPError as error:
                trouble = f"cannot be reached ({type(error).__name__})"
                continue
            if response.status not in _BUSY:
                return response
            trouble = f"is unavailable (status {response.status})"
        raise self.error(f"{trouble}. Check the URL, and that the server is running.")

    def query(self, query: str, patience: float = 1.0) -> list[Row]:
        """One reply, which the server may have cut. A solution that leaves a variable unbound is dropped."""
        response = self._post(query, self.seconds * patience)
        if response.status in (401, 403):
            raise self.error(f"refuses access (status {response.status}). Set {TOKEN}, or {USER} and {PASSWORD}.")
        if 300 <= response.status < 400:
            raise self.error("redirects, and no other address is contacted. Give the final URL.")
        if response.status != 200:
            raise self.error(f"failed on a query (status {response.status}). Check the URL and the server's log.")
        if response.headers.get("X-SQL-State") == "S1TAT":
            raise self.error("stopped a query early and sent a part of its result. Raise the server's time limit.")
        try:
            reply = json.loads(response.data)
            names, solutions = reply["head"]["vars"], reply["results"]["bindings"]
            return [tuple([_term(one[name]) for name in names]) for one in solutions if len(one) == len(names)]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self.error("did not reply with SPARQL results in JSON. Give the URL of its query service.") from None

    def number(self, query: str, ask: Query | None = None) -> float:
        try:
            ((term,),) = (ask or self.query)(query)
            return float(term.text)
        except ValueError:
            raise self.error("gave no number for a count or a sum. It must support SPARQL 1.1.") from None

    def count(self, selection: str, ask: Query | None = None) -> int:
        return int(self.number(f"SELECT (COUNT(*) AS ?total) WHERE {{ {{ {selection} }} }}", ask))

    def select(self, variables: str, pattern: str, limit: int | None = None, order: str = "") -> list[Row]:
        """The distinct solutions, all of them or as many as `limit`."""
        selection = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"
        limited = selection + f" ORDER BY {order}" * bool(order) + f" LIMIT {limit}" * bool(limit)
        rows = self.query(limited)
        if len(rows) == limit or not rows:
            return rows
        total = self.count(selection + f" LIMIT {limit}" * bool(limit))
        return rows if len(rows) >= total else list(self.pages(selection, variables, total, order))

    def pages(
        self, selection: str, variables: str, total: int, order: str = "", ask: Query | None = None, size: int = PAGE
    ) -> Iterator[Row]:
        """Servers cut results without saying so, and so it pages on until `total` distinct rows have come.

        Sorting is dear, and is asked for only if unsorted pages do not fit together.
        """
        ask, seen = ask or self.query, set[int]()
        ordered = f"SELECT {variables} WHERE {{ {{ {selection} ORDER BY {order} {variables} }} }}"
        for paged in (ordered,) if order else (selection, ordered):
            offset = 0
            while offset < total and (page := ask(f"{paged} LIMIT {min(size, total - offset)} OFFSET {offset}")):
                offset += len(page)
                if offset < total:
                    self._check_labels(paged, page, offset)
                for row in page:
                    if hash(row) not in seen:
                        seen.add(hash(row))
                        yield row
            if len(seen) >= total or len(seen) >= self.count(selection):  # facts may have gone meanwhile
                return
        raise self.error(
            f"gives only {len(seen):,} of {total:,} rows, even in pages. Raise its limit on results.", Incomplete
        )

    def _check_labels(self, paged: str, page: list[Row], end: int) -> None:
        """Some servers number blank nodes anew in each reply. Then pages would mix up unrelated nodes."""
        first_seen = {term: at for at, row in reversed(list(enumerate(page))) for term in row if term.form == BLANK}
        last = max(first_seen.values(), default=None)
        if last is not None and self.query(f"{paged} LIMIT 1 OFFSET {end - len(page) + last}") != [page[last]]:
            raise self.error("cuts its results and renames blank nodes in each reply. Raise its limit on results.")
