"""Postgres connections that notice when their peer has gone, and that know whether a pooler stands between."""

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import scalar_row

from bollhav.errors import DefinitionError

# libpq's own defaults wait for hours. A DSN that sets one of these keeps its value.
TIMEOUTS = {
    "connect_timeout": 15,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 120_000,
    "fallback_application_name": "bollhav",
}

# The server's side of the same: a dead worker's locks go, and nobody waits for a frozen one for ever. A setting
# that somebody has chosen is kept, and so is a pooled session, which is not ours.
_SETTLE = """
SELECT pg_backend_pid() <> %(pid)s, count(set_config(name, value, false))
FROM (VALUES ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3'),
             ('tcp_user_timeout', '120000'), ('lock_timeout', '10min')) AS wanted (name, value)
     JOIN pg_settings USING (name)
WHERE source = 'default' AND pg_backend_pid() = %(pid)s
"""
_is_proxied: WeakKeyDictionary[psycopg.Connection[Any], bool] = WeakKeyDictionary()


def connect(dsn: str) -> psycopg.Connection[Any]:
    try:
        given = conninfo_to_dict(dsn)
    except psycopg.ProgrammingError:
        # libpq's message would quote the DSN, password and all.
        raise DefinitionError("it is not a DSN like postgresql://user:password@host:5432/database") from None
    if "@" in str(given.get("host", "")):
        raise DefinitionError("its password holds an '@'; write that as %40")
    settings: dict[str, Any] = {**TIMEOUTS, "client_encoding": "utf8", **given}
    return psycopg.connect(autocommit=True, **settings)


def settle(conn: psycopg.Connection[Any]) -> bool:
    """Sets the server's timeouts, once for a connection in autocommit. Returns whether it goes through a pooler."""
    if conn not in _is_proxied:
        cursor = psycopg.Cursor(conn, row_factory=scalar_row)
        _is_proxied[conn] = bool(cursor.execute(_SETTLE, {"pid": conn.info.backend_pid}).fetchone())
        if _is_proxied[conn]:
            conn.prepare_threshold = None  # the next statement may reach another session
    return _is_proxied[conn]


def shares_sessions(conn: psycopg.Connection[Any]) -> bool:
    """Whether a pooler hands this connection's session to other clients between transactions."""

    def session_of(client: psycopg.Connection[Any]) -> object:
        return psycopg.Cursor(client, row_factory=scalar_row).execute("SELECT pg_backend_pid()").fetchone()

    if settle(conn):
        with suppress(psycopg.OperationalError), psycopg.connect(conn.info.dsn, password=conn.info.password) as rival:
            # The rival's open transaction takes a session. In a shared pool that is ours, or we get another one next.
            mine = session_of(conn)
            return session_of(rival) == mine or session_of(conn) != mine
    return False
