"""The built page and its API as one application, which works wherever it is mounted."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse

from bollhav.engine.connections import Opener
from bollhav.gui.api import api_router

_BUILT = Path(__file__).parent / "static"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


def create_app(connect: Opener, store_name: str, guard: Callable[..., Any]) -> FastAPI:
    """`connect` opens the state store, which messages call `store_name`. `guard` is a dependency of every route."""
    app = FastAPI(dependencies=[Depends(guard)], openapi_url=None)
    app.include_router(api_router(connect, store_name), prefix="/api")
    files = {path.name: path for path in _BUILT.glob("*")}

    # A route, since a mounted StaticFiles would escape the guard.
    @app.get("/{name:path}")
    def built_file(name: str) -> FileResponse:
        if (path := files.get(name or "index.html")) is None:
            raise HTTPException(404)
        return FileResponse(path)

    @app.middleware("http")
    async def add_headers(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await call_next(request)
        response.headers.update(_HEADERS)
        return response

    return app
