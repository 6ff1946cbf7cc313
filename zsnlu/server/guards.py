"""What a request must pass before it reaches a route."""

import json
import re
import socket
from abc import ABC, abstractmethod
from hmac import compare_digest
from ipaddress import ip_address
from typing import Any

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zsnlu.server.failures import error_response
from zsnlu.server.options import ADMIN_TOKEN_VARIABLE, Options

RASA_PATH = "/model/parse"
_OPEN_PATHS = re.compile(r"/(|owner|health|openapi\.json|widget\.js|page/[\w.]+)")  # they hold nothing of the KB
_OWNERS_PATHS = re.compile(r"/(kb|owner)\b")
_PROXY_HEADERS = re.compile(r"forwarded|via|x-real-ip|x-forwarded-.*")
_PORT = re.compile(r":\d+$")


def is_loopback(host: str) -> bool:
    return all(ip_address(address[0]).is_loopback for *_, address in socket.getaddrinfo(host, None))


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


class _Guard(ABC):
    def __init__(self, app: ASGIApp, options: Options) -> None:
        self.app, self.options = app, options

    @abstractmethod
    async def admit(self, request: Request) -> Receive:
        """Raise an HTTPException, or return what the routes read the body from."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            try:
                receive = await self.admit(Request(scope, receive))
            except HTTPException as refusal:
                app = error_response(refusal.status_code, refusal.detail, refusal.headers)
            except ClientDisconnect:
                return
        await app(scope, receive, send)


class SiteGuard(_Guard):
    """Keeps other web sites out: by Host against DNS rebinding, and by Origin against plain cross-site posts.

    The owner's paths are closed to allowed sites as well, and to whatever has come through a proxy.
    """

    def __init__(self, app: ASGIApp, options: Options) -> None:
        super().__init__(app, options)
        loopback = is_loopback(options.host)
        own = {"localhost", "127.0.0.1", "[::1]", url_host(options.host).lower()}
        self._checks_host = bool(options.allow_host) or loopback
        self._hosts = own | {name.lower() for name in options.allow_host}
        self._proxies = self._hosts - own if loopback else set()

    async def admit(self, request: Request) -> Receive:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name, own_site = _PORT.sub("", host), origin in (None, f"http://{host}", f"https://{host}")
        if self._checks_host and name not in self._hosts:
            raise HTTPException(400, "the Host header does not name this server. Start it with --allow-host NAME.")
        if _OWNERS_PATHS.match(request.scope["path"]) and (
            not own_site or name in self._proxies or any(map(_PROXY_HEADERS.fullmatch, request.headers))
        ):
            raise HTTPException(403, "this is the owner's, and closed to other sites and proxies. Connect directly.")
        if not own_site and {origin, "*"}.isdisjoint(self.options.allow_origin):
            raise HTTPException(403, "requests from other sites are refused. Start the server with --allow-origin URL.")
        return request.receive


class RequestGuard(_Guard):
    """Checks the token, and that the body is JSON of a bounded size."""

    async def admit(self, request: Request) -> Receive:
        path = request.scope["path"]
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        offered = [credentials.strip()] if scheme.lower() == "bearer" else []
        if path != RASA_PATH and not _OPEN_PATHS.fullmatch(path):
            self._check_token(offered, owners=bool(_OWNERS_PATHS.match(path)))
        body = await self._read(request)
        fields = _parse(body) if body else None
        if path == RASA_PATH:  # Rasa's clients put the token in the query or the body
            in_body = fields.get("token") if isinstance(fields, dict) else None
            self._check_token([*offered, request.query_params.get("token"), in_body])
        # `curl -d` calls every body a form. SiteGuard has already refused other sites' forms.
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
        return _replay(body, request.receive)

    def _check_token(self, offered: list[Any], owners: bool = False) -> None:
        visitors = None if owners else self.options.token
        texts = [text for text in offered if isinstance(text, str) and text.isascii()]
        tokens = filter(None, (self.options.admin_token, visitors))
        if (owners or visitors) and not any(compare_digest(text, token) for token in tokens for text in texts):
            message = "the token is missing or wrong. Send the header Authorization: Bearer TOKEN."
            if owners:
                message += f" This route takes {ADMIN_TOKEN_VARIABLE}, or the token that `serve` printed."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    async def _read(self, request: Request) -> bytes:
        limit, body = self.options.max_body, bytearray()
        too_large = HTTPException(413, f"the body is over {limit:,} bytes. Send less at a time, or raise --max-body.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
        return bytes(body)


def _parse(body: bytes) -> Any:
    try:
        fields = json.loads(body.decode("utf-8-sig"))
        json.dumps(fields, ensure_ascii=False).encode()  # an escape may stand for half of a surrogate pair
    except UnicodeError:
        raise HTTPException(400, "the body is not valid UTF-8, or escapes a lone surrogate. Send UTF-8.") from None
    except (ValueError, RecursionError):
        raise HTTPException(400, 'the body is not JSON, or is nested too deeply. Send {"text": "…"}.') from None
    return fields


def _replay(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
