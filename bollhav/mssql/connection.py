"""Opening a connection: which library does it, what is tried again, and what a failure is blamed on."""

import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

from bollhav.errors import DefinitionError, TargetError
from bollhav.mssql.driver import Driver
from bollhav.mssql.errors import ServerError, as_server_error
from bollhav.mssql.session import SESSION_SETTINGS

Settings = Mapping[str, Any]

_DEFAULTS = {"appname": "bollhav", "login_timeout": 15}
_PAUSES = (1, 2, 4, 8, 15, 30)  # seconds; a paused Azure database takes about a minute to resume
_PATIENCE = 75  # seconds after which no new try begins
_SERVER_IS_BUSY = {10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920}
_LOGIN_REFUSED = 18456
_FREETDS_NO_ANSWER = {20003, 20004, 20006, 20009, 20017}
_FREETDS_LOGIN_FAILED = 20002
_FREETDS_ODBC_LOGIN_FAILED = "Unable to connect to data source"
_ODBC_NO_ANSWER = ("08001", "08S01", "HYT00")


def connect(settings: Settings, autocommit: bool = True) -> Any:
    """Opens a pymssql or pyodbc connection. `settings` come from `bollhav.mssql.settings`."""
    driver = _open_patiently(_opener(settings), {**_DEFAULTS, **settings})
    try:
        driver.run(SESSION_SETTINGS)
        if statements := settings.get("conn_properties"):
            driver.run(statements)
        if not autocommit:
            driver.set_autocommit(False)
    except BaseException:
        driver.close()
        raise
    return driver.conn


def driver_for(conn: Any) -> Driver:
    """Returns the driver for an open connection, importing only the library that it is from."""
    if type(conn).__module__.startswith("pymssql"):
        from bollhav.mssql.pymssql_driver import PymssqlDriver

        return PymssqlDriver(conn)
    if type(conn).__module__.startswith("pyodbc"):
        from bollhav.mssql.pyodbc_driver import PyodbcDriver

        return PyodbcDriver(conn)
    raise TargetError(
        f"SQL Server needs a pymssql or pyodbc connection, not {type(conn).__module__}.{type(conn).__name__}"
    )


def _opener(settings: Settings) -> Callable[[Settings], Driver]:
    if settings.get("library") != "pyodbc":
        from bollhav.mssql.pymssql_driver import PymssqlDriver

        return PymssqlDriver.open
    try:
        from bollhav.mssql.pyodbc_driver import PyodbcDriver
    except ImportError as error:
        raise DefinitionError(
            f"this connection needs pyodbc ({error}); install airflow-provider-bollhav[odbc], unixODBC and "
            "Microsoft's ODBC driver"
        ) from None
    return PyodbcDriver.open


def _open_patiently(open_driver: Callable[[Settings], Driver], settings: Settings) -> Driver:
    pauses = list(_PAUSES[: settings.get("retries")])
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return open_driver(settings)
        except Exception as raised:
            if (error := as_server_error(raised)) is None:
                raise
        if _is_about_tls(error, settings):
            raise ServerError(f"{_tls_advice(error, settings)} ({error})", error.numbers, error.sqlstate)
        if not (_may_pass(error) and pauses) or time.monotonic() + pauses[0] > deadline:
            raise error
        logging.getLogger("bollhav").warning("%s: %s; trying again in %d s", _place(settings), error, pauses[0])
        time.sleep(pauses.pop(0))


def _may_pass(error: ServerError) -> bool:
    """Whether the same login could succeed in a moment."""
    if error.numbers & _SERVER_IS_BUSY:
        return True
    if _LOGIN_REFUSED in error.numbers:  # more tries could lock the account
        return False
    return bool(error.numbers & _FREETDS_NO_ANSWER) or error.sqlstate in _ODBC_NO_ANSWER


def _is_about_tls(error: ServerError, settings: Settings) -> bool:
    if "SSL Provider" in str(error) and "certificate" in str(error):  # Microsoft's driver
        return True
    # FreeTDS gives no reason for a failed handshake, so it is what remains when nothing else went wrong.
    is_unexplained = error.numbers == {_FREETDS_LOGIN_FAILED} or str(error) == _FREETDS_ODBC_LOGIN_FAILED
    return is_unexplained and settings.get("encryption") not in ("off", "request")


def _tls_advice(error: ServerError, settings: Settings) -> str:
    if settings.get("verify") or "certificate" in str(error):
        return (
            f"{_place(settings)} gave no encrypted connection with a trusted certificate for that name; trust its "
            "issuer, or say TrustServerCertificate=yes to encrypt without the check, or Encrypt=no if it has no TLS"
        )
    return f"{_place(settings)} gave no encrypted connection; if it has no TLS 1.2, say Encrypt=no"


def _place(settings: Settings) -> str:
    return str(settings.get("server") or settings["odbc"]["DSN"])
