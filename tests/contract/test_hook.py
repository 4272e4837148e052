"""BollhavMsSqlHook, on connections as Airflow stores them."""

import json
from contextlib import closing

import pytest

from bollhav.engine.connections import backend_for, connect
from bollhav.errors import DefinitionError
from bollhav.mssql.settings import from_dsn


def hook(extra=None, conn_type="mssql", **fields):
    from airflow.sdk import Connection

    from airflow_provider_bollhav.hooks.mssql import BollhavMsSqlHook

    stored = Connection(conn_id="dw", conn_type=conn_type, extra=json.dumps(extra or {}), **fields)
    return BollhavMsSqlHook("dw", connection=stored)


def hook_to(db, extra):
    given = from_dsn(db.dsn)
    host = f"tcp:{given['server']},{given['port']}"
    fields = {"host": host, "login": given["user"], "password": given["password"], "schema": given["database"]}
    conn_type = "odbc" if db.library == "pyodbc" else "mssql"
    return hook({"TrustServerCertificate": "yes", **extra}, conn_type, **fields)


def test_an_extra_that_cannot_be_honoured_is_named_with_its_connection():
    with pytest.raises(DefinitionError, match=r"connection 'dw': .*'AttachDBFileName'"):
        hook({"AttachDBFileName": "db"}, host="db").connect()


def test_it_serves_the_engine_and_airflows_own_methods(sql_server):
    own = {"as_dict": True} if sql_server.library == "pymssql" else {"connect_kwargs": {"autocommit": False}}
    ready = hook_to(sql_server, {**own, "Connection Timeout": "20"})
    sql_server.connect = ready.connect
    sql_server.load(sql_server.model())
    plain = hook_to(sql_server, {})
    plain.run(f"INSERT INTO s.t (n) VALUES ({plain.placeholder})", parameters=(2,))
    assert tuple(plain.get_first("SELECT SUM(n) FROM s.t")) == (3,)


def test_a_connection_and_its_dsn_for_another_process_open_the_same_library(sql_server, monkeypatch):
    from airflow_provider_bollhav.runtime import connections

    stored = hook_to(sql_server, {"conn_properties": ["SET DATEFIRST 3;", "SET LOCK_TIMEOUT 9"]}).connection
    fields = ("conn_type", "host", "login", "password", "schema", "extra")
    monkeypatch.setenv("AIRFLOW_CONN_DW", json.dumps({name: getattr(stored, name) for name in fields}))
    for conn in (connections.connect("dw"), connect(connections.dsn("dw"))):
        with closing(conn):
            assert type(conn).__module__.startswith(sql_server.library)
            assert backend_for(conn).rows("SELECT @@DATEFIRST, @@LOCK_TIMEOUT") == [(3, 9)]


def test_the_server_finds_a_connection_encrypted_by_default(sql_server):
    query = "SELECT encrypt_option FROM sys.dm_exec_connections WHERE session_id = @@SPID"
    assert hook_to(sql_server, {}).get_first(query)[0] == "TRUE"
