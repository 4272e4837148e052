"""A Postgres connection as the engine wants it."""

from typing import Any, cast

import psycopg
from airflow.providers.postgres.hooks.postgres import PostgresHook
from psycopg.rows import tuple_row

from airflow_provider_bollhav.runtime.connections import hide
from bollhav.postgres.connection import TIMEOUTS


class BollhavPostgresHook(PostgresHook):
    """The official hook, with its extras, secrets backends and IAM, on connections that notice a lost peer."""

    def connect(self) -> psycopg.Connection[Any]:
        """A new connection in autocommit whose rows are tuples, whatever the `cursor` extra says."""
        conn = cast("psycopg.Connection[Any]", self.get_conn())
        conn.autocommit, conn.row_factory = True, tuple_row
        return conn

    def _create_connection(self, conn_args: dict[str, Any]) -> Any:
        hide(conn_args["password"])
        return super()._create_connection({**TIMEOUTS, "client_encoding": "utf8", **conn_args})
