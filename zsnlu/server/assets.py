"""The pages' files, read once, so that no request leads to the file system."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

_FOLDER = Path(__file__).parent / "page"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    # With Trusted Types the browser itself refuses to turn a string into markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {
        path.name: (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _FOLDER.iterdir()
        if path.suffix in _MEDIA_TYPES
    }

    @router.get("/page/{name}")
    async def asset(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type, headers=_HEADERS)

    @router.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return await asset("index.html")

    @router.get("/owner")
    async def owners_page() -> Response:
        return await asset("owner.html")

    @router.get("/widget.js")
    async def widget() -> Response:
        return await asset("widget.js")

    return router
