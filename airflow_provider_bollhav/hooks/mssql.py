"""Connecting to a SQL Server target or source."""

from __future__ import annotations

from typing import Any

from airflow.providers.microsoft.mssql.hooks.mssql import MsSqlHook

from airflow_provider_bollhav.runtime.connections import hide
from bollhav.errors import DefinitionError
from bollhav.mssql import connection, settings


class BollhavMsSqlHook(MsSqlHook):
    """An Airflow connection of type ``mssql``, opened with pymssql.

    A blank port means 1433. The extras may be pymssql's arguments or their ODBC counterparts, such as ``Encrypt``.
    One that pymssql cannot honour is an error, so a request for encryption is never dropped.

    :param mssql_conn_id: The connection's id.
    """

    def connect(self) -> Any:
        """A connection in autocommit, ready for bollhav."""
        return connection.connect(self._settings())

    def get_conn(self) -> Any:
        """A connection out of autocommit, as the methods of Airflow's own hook expect it."""
        return connection.connect(self._settings(), autocommit=False)

    def _settings(self) -> dict[str, Any]:
        stored = self.connection
        fields = {
            "server": stored.host,
            "port": stored.port,
            "user": stored.login,
            "password": stored.password,
            "database": self.schema or stored.schema,
        }
        try:
            found = settings.from_options([*fields.items(), *stored.extra_dejson.items()])
        except DefinitionError as error:
            raise DefinitionError(f"connection {self.get_conn_id()!r}: {error}") from None
        hide(found.get("password"))
        return found
