"""Postgres connections that notice when their peer has gone, and that know whether a pooler stands between."""

import codecs
import json
import re
import secrets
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
#
# Our sessions are idle for as long as a model's `read` takes, so only the DSN or the session itself may limit that.
_SETTLE = """
SELECT pg_backend_pid() <> %(pid)s, count(set_config(name, value, false))
FROM (VALUES ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3'),
             ('tcp_user_timeout', '120000'), ('lock_timeout', '10min'),
             ('idle_in_transaction_session_timeout', '0'), ('idle_session_timeout', '0')) AS wanted (name, value)
     JOIN pg_settings USING (name)
WHERE pg_backend_pid() = %(pid)s
  AND (source = 'default' OR (starts_with(name, 'idle_') AND source NOT IN ('client', 'session')))
"""
_PROBES = 20  # other clients can hide the sharing from one probe, about one time in six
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
    conn = psycopg.connect(autocommit=True, **settings)
    settle(conn)
    return conn


def settle(conn: psycopg.Connection[Any]) -> bool:
    """Sets the server's timeouts, once for a connection in autocommit. Returns whether it goes through a pooler."""
    if conn not in _is_proxied:
        cursor = psycopg.Cursor(conn, row_factory=scalar_row)
        try:
            _is_proxied[conn] = bool(cursor.execute(_SETTLE, {"pid": conn.info.backend_pid}).fetchone())
        except (psycopg.ProgrammingError, psycopg.NotSupportedError):
            _is_proxied[conn] = True  # a source may only speak Postgres's protocol, or hide its settings
        if _is_proxied[conn]:
            conn.prepare_threshold = None  # the next statement may reach another session
    return _is_proxied[conn]


def shares_sessions(conn: psycopg.Connection[Any]) -> bool:
    """Whether a pooler hands this connection's session to other clients between transactions."""
    if not settle(conn):
        return False
    # A proxy such as Amazon's shares a session only until its first advisory lock.
    key = secrets.randbits(63)
    psycopg.Cursor(conn).execute(f"SELECT pg_advisory_lock({key}), pg_advisory_unlock({key})")
    mine = _session_of(conn)
    with suppress(psycopg.OperationalError), psycopg.connect(conn.info.dsn, password=conn.info.password) as rival:
        for _ in range(_PROBES):
            # The rival's open transaction takes a session. In a shared pool that is ours, or we get another one next.
            if _session_of(conn) != mine or _session_of(rival) == mine or _session_of(conn) != mine:
                return True
            rival.rollback()
            if _session_of(conn) != mine:
                return True
    return False


def storable(conn: psycopg.Connection[Any], text: str) -> str:
    """Returns a text with an escape for each character that the server's encoding lacks."""
    name = conn.info.parameter_status("server_encoding") or ""
    if name == "UTF8":
        return text
    try:
        codec = codecs.lookup(name.replace("WIN", "cp")).name
    except LookupError:  # SQL_ASCII, or one that Python knows by another name
        codec = "ascii"
    return text.encode(codec, errors="backslashreplace").decode(codec)


def storable_json(conn: psycopg.Connection[Any], value: object) -> str:
    """Returns a value as JSON, with its texts made `storable`."""

    def escaped(character: re.Match[str]) -> str:
        return storable(conn, character[0]).replace("\\", "\\\\")

    return re.sub(r"[^\x00-\x7f]", escaped, json.dumps(value, ensure_ascii=False))


def _session_of(client: psycopg.Connection[Any]) -> object:
    cursor = psycopg.Cursor(client, row_factory=scalar_row)
    return cursor.execute("SELECT pg_backend_pid()", prepare=False).fetchone()
