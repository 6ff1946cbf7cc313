"""Every failure as `{"error": ...}`."""

import logging
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from zsnlu.errors import EndpointError, ZsnluError

_ROUTING = {404: "there is nothing at this path.", 405: "this path takes another method."}


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": message}, status, headers)


def report_failures(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        status = error.status_code
        message = f"{_ROUTING[status]} See /openapi.json." if status in _ROUTING else error.detail
        return error_response(status, message, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(str(step)[:40] for step in first["loc"])
        return error_response(422, f"{place}: {first['msg']}. See /openapi.json for the fields.")

    @app.exception_handler(ZsnluError)
    async def unusable(request: Request, error: ZsnluError) -> JSONResponse:
        return error_response(422, str(error))

    @app.exception_handler(EndpointError)
    async def unavailable(request: Request, error: EndpointError) -> JSONResponse:
        logging.getLogger(__name__).error("%s", error)  # its address is not for visitors
        return error_response(503, "the SPARQL endpoint is unavailable. Try again later; the server's log says why.")

    @app.exception_handler(Exception)
    async def broken(request: Request, error: Exception) -> JSONResponse:
        return error_response(500, "zsnlu failed on this request. The server's log has the details.")
