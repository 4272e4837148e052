"""A Postgres connection as the engine wants it."""

import json
from typing import Any, cast

import psycopg
from airflow.providers.postgres.hooks.postgres import PostgresHook
from psycopg.rows import tuple_row

from airflow_provider_bollhav.runtime.connections import hide
from bollhav.postgres.connection import TIMEOUTS, settle


class BollhavPostgresHook(PostgresHook):
    """The official hook, with its extras, secrets backends and IAM, on connections that notice a lost peer."""

    def connect(self) -> psycopg.Connection[Any]:
        """A new connection in autocommit whose rows are tuples, whatever the `cursor` extra says."""
        conn = cast("psycopg.Connection[Any]", self.get_conn())
        conn.autocommit, conn.row_factory = True, tuple_row
        settle(conn)
        return conn

    def get_conn(self) -> Any:
        stored = self.connection
        hide(stored.password)
        stored.extra = json.dumps({**TIMEOUTS, "client_encoding": "utf8", **stored.extra_dejson})
        return super().get_conn()

    def get_iam_token(self, conn: Any) -> tuple[str, str, int]:
        login, token, port = super().get_iam_token(conn)
        hide(token)
        return login, token, port
