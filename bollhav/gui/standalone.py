"""The page as a server of its own. It has no login."""

from collections.abc import Callable, Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, HTTPException, Request

from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import STATE_DSN, Opener, openers_from_env
from bollhav.errors import DefinitionError
from bollhav.gui.app import create_app
from bollhav.gui.databases import Databases


def serve(*, host: str = "127.0.0.1", port: int = 8765) -> None:
    """Serves what `bollhav status` would read, from STATE_DSN and TARGET_DSN, until interrupted."""
    openers = openers_from_env()
    if STATE_DSN not in openers and TARGET_DSN not in openers:
        raise DefinitionError("the page has no database to read; set STATE_DSN, TARGET_DSN or both")
    uvicorn.run(standalone_app(openers, host), host=host, port=port, access_log=False)


def standalone_app(openers: Mapping[str, Opener], host: str) -> FastAPI:
    targets = [TARGET_DSN] if TARGET_DSN in openers else []
    return create_app(Databases(openers, targets, "TARGET_DSN is the only one that it has"), _addressed_to(host))


def _addressed_to(host: str) -> Callable[[Request], None]:
    """Against DNS rebinding: another site can point its own name at this server, but its requests carry that name."""

    def guard(request: Request) -> None:
        try:
            name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            if name not in ("localhost", host.lower()):
                ip_address(name)
        except ValueError:
            raise HTTPException(421, "open this page by its IP address, as localhost, or by its --host name") from None

    return guard
