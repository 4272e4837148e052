"""From Airflow's connections to the engine's. Nothing here runs while a DAG is parsed."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, quote_plus, urlencode

from airflow.sdk import BaseHook
from airflow.sdk.exceptions import AirflowNotFoundException
from airflow.sdk.log import mask_secret

from bollhav.api import STATE_DSN, TARGET_DSN, remember
from bollhav.errors import DefinitionError

SQL_SERVER_TYPES = ("mssql", "odbc")


def by_variable(target: str | None, state: str | None, others: Mapping[str, str] | None) -> dict[str, str]:
    """Connection ids by the DSN variable that each stands for."""
    for name in {TARGET_DSN, STATE_DSN} & set(others or ()):
        raise DefinitionError(f"conn_ids cannot set {name}; use target_conn_id and state_conn_id")
    given = {TARGET_DSN: target, STATE_DSN: state, **(others or {})}
    return {name: conn_id for name, conn_id in given.items() if conn_id}


def connect(conn_id: str) -> Any:
    """A driver connection, from the hook for the connection's type."""
    connection = _look_up(conn_id)
    if connection.conn_type in SQL_SERVER_TYPES:
        from airflow_provider_bollhav.hooks.mssql import BollhavMsSqlHook

        return BollhavMsSqlHook(conn_id, connection=connection).connect()

    from airflow_provider_bollhav.hooks.postgres import BollhavPostgresHook

    return BollhavPostgresHook(conn_id, connection=connection).connect()


def dsn(conn_id: str) -> str:
    """The connection as a URL for another process. It is masked in logs and rendered fields."""
    from airflow_provider_bollhav.hooks.postgres import BollhavPostgresHook

    connection = _look_up(conn_id)
    user, password, port, extras = connection.login, connection.password, connection.port, connection.extra_dejson
    if connection.conn_type == "postgres":
        hook = BollhavPostgresHook(conn_id, connection=connection)
        if extras.get("iam"):
            user, password, port = hook.get_iam_token(connection)
            hide(password)
        extras = {name: value for name, value in extras.items() if name not in hook.ignored_extra_options}
    login = ":".join(quote(part, safe="") for part in (user or "", password) if part is not None)
    host = connection.host or ""
    is_ipv6 = host.count(":") > 1  # Azure's hosts are written tcp:name
    host = f"[{host}]" if is_ipv6 else quote(host, safe="\\")
    scheme = "mssql+pyodbc" if connection.conn_type == "odbc" else connection.conn_type
    url = f"{scheme}://{login}@{host}{f':{port}' if port else ''}/{quote(connection.schema or '', safe='')}"
    if isinstance(extras.get("conn_properties"), list):
        extras = {**extras, "conn_properties": "\n".join(extras["conn_properties"])}
    extras = {name: json.dumps(value) if isinstance(value, dict) else value for name, value in extras.items()}
    url += f"?{urlencode(extras, quote_via=quote)}" if extras else ""
    mask_secret(url)
    return url


def hide(password: str | None) -> None:
    """Airflow masks a connection's password as it is written, but not as it stands in a URL."""
    remember(password)
    for spelling in {quote(password, safe=""), quote(password), quote_plus(password)} - {password} if password else ():
        mask_secret(spelling)


def _look_up(conn_id: str) -> Any:
    try:
        connection = BaseHook.get_connection(conn_id)
    except AirflowNotFoundException:
        # Not a definition error: a secrets backend that is down gives the same answer.
        raise LookupError(f"Airflow has no connection {conn_id!r}") from None
    if connection.conn_type not in ("postgres", *SQL_SERVER_TYPES):
        raise DefinitionError(
            f"the connection {conn_id!r} is of type {connection.conn_type!r}; use postgres, mssql or odbc"
        )
    hide(connection.password)
    return connection
