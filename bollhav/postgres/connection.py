"""Opening a Postgres connection that notices when its peer has gone."""

from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from bollhav.errors import DefinitionError

# libpq's own defaults wait for hours. A DSN that sets one of these keeps its value.
TIMEOUTS = {
    "connect_timeout": 15,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "fallback_application_name": "bollhav",
}


def connect(dsn: str) -> psycopg.Connection[Any]:
    try:
        given = conninfo_to_dict(dsn)
    except psycopg.ProgrammingError:
        # libpq's message would quote the DSN, password and all.
        raise DefinitionError("it is not a DSN like postgresql://user:password@host:5432/database") from None
    if "@" in str(given.get("host", "")):
        raise DefinitionError("its password holds an '@'; write that as %40")
    settings: dict[str, Any] = {**TIMEOUTS, **given}
    return psycopg.connect(autocommit=True, client_encoding=settings.pop("client_encoding", "utf8"), **settings)
