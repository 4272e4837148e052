"""Connecting to a SQL Server target or source."""

from __future__ import annotations

from typing import Any

from airflow.providers.microsoft.mssql.hooks.mssql import MsSqlHook

from airflow_provider_bollhav.runtime.connections import hide
from bollhav.errors import DefinitionError
from bollhav.mssql import connection, settings
from bollhav.mssql.connection import driver_for


class BollhavMsSqlHook(MsSqlHook):
    """An Airflow connection to SQL Server, of type ``mssql`` or ``odbc``.

    It is opened with pyodbc if its type is ``odbc`` or an extra needs that, as ``Authentication`` does, and else with
    pymssql. It is encrypted unless ``Encrypt`` is ``no``. A blank port means 1433. The extras may be pymssql's
    arguments or ODBC's keywords. One that cannot be honoured is an error.

    :param mssql_conn_id: The connection's id.
    """

    def connect(self) -> Any:
        """A connection in autocommit, ready for bollhav."""
        return connection.connect(self._settings())

    def get_conn(self) -> Any:
        """A connection out of autocommit, as the methods of Airflow's own hook expect it."""
        return connection.connect(self._settings(), autocommit=False)

    def set_autocommit(self, conn: Any, autocommit: bool) -> None:
        """Turns autocommit on or off, for a connection of either library."""
        driver_for(conn).set_autocommit(autocommit)

    def get_autocommit(self, conn: Any) -> bool:
        """Whether a connection of either library is in autocommit."""
        return driver_for(conn).autocommit

    @property
    def placeholder(self) -> str:
        """What stands for a parameter in the statements that Airflow's own methods write."""
        return "?" if self._settings().get("library") == "pyodbc" else str(super().placeholder)

    def _settings(self) -> dict[str, Any]:
        stored = self.connection
        fields = {
            "server": stored.host,
            "port": stored.port,
            "user": stored.login,
            "password": stored.password,
            "database": self.schema or stored.schema,
            "library": "pyodbc" if stored.conn_type == "odbc" else None,
        }
        try:
            found = settings.from_options([*fields.items(), *stored.extra_dejson.items()])
        except DefinitionError as error:
            raise DefinitionError(f"connection {self.get_conn_id()!r}: {error}") from None
        hide(found.get("password"))
        return found
