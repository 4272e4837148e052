"""The page as a server of its own. It has no login."""

from collections.abc import Callable
from ipaddress import ip_address
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, HTTPException, Request

from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import STATE_DSN, Opener, openers_from_env
from bollhav.errors import DefinitionError
from bollhav.gui.app import create_app
from bollhav.mssql.settings import is_dsn as is_mssql_dsn
from bollhav.planning.options import environment


def serve(*, host: str = "127.0.0.1", port: int = 8765) -> None:
    """Serves the state at STATE_DSN, else at TARGET_DSN, until interrupted."""
    openers = openers_from_env()
    variable = next((name for name in (STATE_DSN, TARGET_DSN) if name in openers), None)
    if variable is None or is_mssql_dsn(environment()[variable]):
        raise DefinitionError(
            "the page shows state, which needs Postgres; set STATE_DSN to the one that holds z_bollhav"
        )
    uvicorn.run(standalone_app(openers[variable], variable, host), host=host, port=port, access_log=False)


def standalone_app(connect: Opener, store_name: str, host: str) -> FastAPI:
    return create_app(connect, store_name, guard=_addressed_to(host))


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
