"""BollhavMsSqlHook, on connections as Airflow stores them."""

import json

import pymssql
import pytest

from bollhav.errors import DefinitionError, TargetError
from bollhav.mssql.settings import from_dsn


def hook(extra=None, **fields):
    from airflow.sdk import Connection

    from airflow_provider_bollhav.hooks.mssql import BollhavMsSqlHook

    stored = Connection(conn_id="dw", conn_type="mssql", extra=json.dumps(extra or {}), **fields)
    return BollhavMsSqlHook("dw", connection=stored)


def hook_to(db, extra):
    given = from_dsn(db.dsn)
    host = f"tcp:{given['server']},{given['port']}"
    return hook(extra, host=host, login=given["user"], password=given["password"], schema=given["database"])


def test_a_blank_port_and_odbc_extras_become_pymssqls_arguments(monkeypatch):
    monkeypatch.setattr(pymssql, "connect", dict)
    extra = {"Driver": "ODBC Driver 17 for SQL Server", "Encrypt": "yes", "TrustServerCertificate": "yes", "timeout": 9}
    arguments = hook(extra, host="db", login="me", password="secret", schema="dw").connect()
    wanted = {"server": "db", "port": "1433", "database": "dw", "encryption": "require", "timeout": 9}
    assert arguments.items() >= {**wanted, "autocommit": True}.items()


def test_an_extra_that_cannot_be_honoured_is_named_with_its_connection():
    with pytest.raises(DefinitionError, match=r"connection 'dw': .*'HostNameInCertificate'"):
        hook({"HostNameInCertificate": "db"}, host="db").connect()


@pytest.mark.parametrize("sql_server", ["pymssql"], indirect=True)
def test_it_serves_the_engine_and_airflows_own_methods(sql_server):
    ready = hook_to(sql_server, {"as_dict": True, "Connection Timeout": "20"})
    sql_server.connect = ready.connect
    sql_server.load(sql_server.model())
    assert hook_to(sql_server, {}).get_first("SELECT n FROM s.t") == (1,)


@pytest.mark.parametrize("sql_server", ["pymssql"], indirect=True)
def test_a_request_for_encryption_is_met_or_fails(sql_server):
    encrypted = hook_to(sql_server, {"Encrypt": "yes"})
    if sql_server.is_babelfish:  # set up with no TLS
        with pytest.raises(TargetError, match="no encrypted connection"):
            encrypted.connect()
    else:
        assert encrypted.get_first("SELECT encrypt_option FROM sys.dm_exec_connections WHERE session_id = @@SPID") == (
            "TRUE",
        )
