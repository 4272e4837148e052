"""The built page and its API as one application, which works wherever it is mounted."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse

from bollhav.gui.api import api_router
from bollhav.gui.databases import Databases

_BUILT = Path(__file__).parent / "static"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


def create_app(
    databases: Databases, guard: Callable[..., Any], may_read_tracebacks: Callable[..., bool] = lambda: True
) -> FastAPI:
    """Returns the page. `guard` is a dependency of every route, and `may_read_tracebacks` is a dependency too."""
    app = FastAPI(dependencies=[Depends(guard)], openapi_url=None)
    app.include_router(api_router(databases, may_read_tracebacks), prefix="/api")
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
