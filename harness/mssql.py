"""Throwaway databases on the SQL Server that BOLLHAV_TEST_MSSQL_DSN names.

BOLLHAV_TEST_MSSQL_SNAPSHOTS=off makes them without READ_COMMITTED_SNAPSHOT, and BOLLHAV_TEST_MSSQL_COLLATION gives
them another collation than the server's.
"""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from bollhav.engine.connections import backend_for, connect
from bollhav.mssql import connection
from bollhav.mssql.errors import ServerError
from bollhav.mssql.settings import from_dsn

VARIABLE = "BOLLHAV_TEST_MSSQL_DSN"
SERVER_DSN = os.environ.get(VARIABLE)
SNAPSHOTS = os.environ.get("BOLLHAV_TEST_MSSQL_SNAPSHOTS") != "off"
COLLATION = os.environ.get("BOLLHAV_TEST_MSSQL_COLLATION")


@contextmanager
def throwaway_database() -> Iterator[str]:
    """The DSN of a new, empty database. By default its readers take snapshots, as they do in Postgres."""
    assert SERVER_DSN, f"set {VARIABLE} to mssql://user:password@host:port/database"
    name = f"bollhav_{uuid.uuid4().hex[:12]}"
    with closing(connect(SERVER_DSN)) as conn:
        admin: Any = backend_for(conn)
        _persistently(admin, f"CREATE DATABASE {name} COLLATE {COLLATION}" if COLLATION else f"CREATE DATABASE {name}")
        try:
            if not admin.server.is_babelfish:
                admin.execute(f"ALTER DATABASE {name} SET READ_COMMITTED_SNAPSHOT {'ON' if SNAPSHOTS else 'OFF'}")
            yield urlsplit(SERVER_DSN)._replace(path=name).geturl()
        finally:
            drop_database(admin, name)


def drop_database(admin: Any, name: str) -> None:
    """Drops it, after ending its sessions where the server can."""
    with suppress(ServerError):  # Azure SQL and Babelfish have no SINGLE_USER
        admin.execute(f"ALTER DATABASE {name} SET SINGLE_USER WITH ROLLBACK IMMEDIATE")
    with suppress(ServerError):  # a session that a test cut off may linger
        _persistently(admin, f"DROP DATABASE {name}")


def _persistently(admin: Any, statement: str) -> None:
    """Another test may be creating its database just now, or a session may still be ending."""
    for _ in range(50):
        with suppress(ServerError):
            admin.execute(statement)
            return
        time.sleep(0.1)
    admin.execute(statement)


def odbc_driver() -> str | None:
    """Microsoft's newest where there is one, else FreeTDS."""
    try:
        import pyodbc
    except ImportError:  # it needs the system's unixODBC
        return None
    drivers = [name for name in pyodbc.drivers() if "SQL Server" in name or name == "FreeTDS"]
    return max(drivers, default=None)


def connect_odbc(dsn: str, autocommit: bool = True) -> Any:
    """Opens it with pyodbc. A test server's certificate is checked only if the DSN asks for that."""
    return connection.connect({"verify": False, **from_dsn(dsn), "library": "pyodbc"}, autocommit)
