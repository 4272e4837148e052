"""Reading z_bollhav from a task."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg

from airflow_provider_bollhav.hooks.postgres import BollhavPostgresHook
from airflow_provider_bollhav.runtime.connections import SQL_SERVER_TYPES
from bollhav.errors import DefinitionError
from bollhav.state.store import StateStore


class BollhavStateHook(BollhavPostgresHook):
    """The Postgres database that holds z_bollhav."""

    def connect(self) -> psycopg.Connection[Any]:
        if self.connection.conn_type in SQL_SERVER_TYPES:
            raise DefinitionError(f"state lives in Postgres, but the connection {self.get_conn_id()!r} is to MSSQL")
        return super().connect()

    @contextmanager
    def store(self, schema_suffix: str | None = None) -> Iterator[StateStore]:
        """Opens the state on a connection that lasts as long as the `with` block.

        :param schema_suffix: the sandbox whose state to open; by default production's
        """
        with closing(self.connect()) as conn:
            yield StateStore(conn, schema_suffix)
