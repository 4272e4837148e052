"""Throwaway databases on the SQL Server that BOLLHAV_TEST_MSSQL_DSN names."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import pymssql

from bollhav.engine.connections import backend_for, connect
from bollhav.mssql.settings import from_dsn

VARIABLE = "BOLLHAV_TEST_MSSQL_DSN"
SERVER_DSN = os.environ.get(VARIABLE)


@contextmanager
def throwaway_database() -> Iterator[str]:
    """The DSN of a new, empty database, whose readers take snapshots as they do in Postgres."""
    assert SERVER_DSN, f"set {VARIABLE} to mssql://user:password@host:port/database"
    name = f"bollhav_{uuid.uuid4().hex[:12]}"
    with closing(connect(SERVER_DSN)) as conn:
        admin: Any = backend_for(conn)
        _persistently(admin, f"CREATE DATABASE {name}")
        try:
            if not admin.server.is_babelfish:
                admin.execute(f"ALTER DATABASE {name} SET READ_COMMITTED_SNAPSHOT ON")
            yield urlsplit(SERVER_DSN)._replace(path=name).geturl()
        finally:
            if not admin.server.is_babelfish:
                admin.execute(f"ALTER DATABASE {name} SET SINGLE_USER WITH ROLLBACK IMMEDIATE")
            with suppress(pymssql.OperationalError):  # a session that a test cut off may linger
                _persistently(admin, f"DROP DATABASE {name}")


def _persistently(admin: Any, statement: str) -> None:
    """Another test may be creating its database just now, or a session may still be ending."""
    for _ in range(50):
        with suppress(pymssql.OperationalError):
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
    import pyodbc

    given, driver = from_dsn(dsn), odbc_driver()
    place = f"{given['server']},{given['port']};TrustServerCertificate=yes"
    if driver == "FreeTDS":
        place = f"{given['server']};PORT={given['port']};TDS_Version=7.4;ClientCharset=UTF-8"
    return pyodbc.connect(
        f"DRIVER={{{driver}}};SERVER={place};DATABASE={given['database']};UID={given['user']};PWD={given['password']}",
        autocommit=autocommit,
    )
