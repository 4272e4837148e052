"""What Microsoft's ODBC driver would be handed. pyodbc's `connect` is replaced, so nothing is reached."""

import json
import sys
from unittest.mock import MagicMock

import pytest

from bollhav.engine.connections import connect
from bollhav.errors import DefinitionError
from bollhav.mssql import connection
from bollhav.mssql.errors import ServerError

pyodbc = pytest.importorskip("pyodbc", exc_type=ImportError)

DRIVER_17, DRIVER_18 = (f"ODBC Driver {version} for SQL Server" for version in (17, 18))
CHECKED = "APP=bollhav;Encrypt=yes;TrustServerCertificate=no"


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    fake = MagicMock()
    fake.return_value.cursor.return_value.nextset.return_value = False
    monkeypatch.setattr(pyodbc, "connect", fake)
    monkeypatch.setattr(pyodbc, "drivers", lambda: ["FreeTDS", DRIVER_18, DRIVER_17, "PostgreSQL"])
    monkeypatch.setattr(pyodbc, "dataSources", lambda: {"dw": DRIVER_17, "old": "FreeTDS"})
    monkeypatch.setattr("pymssql.connect", lambda *_, **__: pytest.fail("pymssql was picked"))
    monkeypatch.setattr(connection.time, "sleep", lambda seconds: None)
    return fake


@pytest.mark.parametrize(
    ("dsn", "string"),
    [
        (
            "mssql://db.test/dw?Authentication=ActiveDirectoryMsi",
            f"Driver={{{DRIVER_18}}};Authentication=ActiveDirectoryMsi;Server=tcp:db.test,1433;Database=dw;{CHECKED}",
        ),
        (
            'Server=tcp:db.test,1433;Authentication="Active Directory Service Principal";User ID=app;PWD={a;b}}}',
            f"Driver={{{DRIVER_18}}};Authentication=ActiveDirectoryServicePrincipal;Server=tcp:db.test,1433;"
            f"UID=app;PWD={{a;b}}}}}};{CHECKED}",
        ),
        (
            f"Library=pyodbc;Driver={{{DRIVER_17}}};Server=db.test\\one;Trusted_Connection=yes;Language=Svenska",
            f"Driver={{{DRIVER_17}}};Server=db.test\\one;APP=bollhav;Encrypt=yes;TrustServerCertificate=yes;"
            "Trusted_Connection=yes;Language=Svenska",
        ),
        ("DSN=dw;MARS_Connection=yes", f"DSN=dw;{CHECKED}"),
    ],
)
def test_the_driver_is_handed_an_encrypting_string(opened, dsn, string):
    connect(dsn)
    opened.assert_called_once_with(string, timeout=15, autocommit=True)


def test_an_airflow_odbc_connection_and_its_dsn_hand_over_the_same(opened, monkeypatch):
    from airflow_provider_bollhav.runtime import connections

    extra = {"Driver": DRIVER_18, "Authentication": "ActiveDirectoryMsi", "connect_kwargs": {"attrs_before": {"9": 1}}}
    stored = {"conn_type": "odbc", "host": "db.test", "port": 14, "login": "client-id", "schema": "dw", "extra": extra}
    monkeypatch.setenv("AIRFLOW_CONN_AZURE", json.dumps(stored))
    connections.connect("azure")
    connect(connections.dsn("azure"))
    first, second = opened.call_args_list
    assert first == second
    assert first.kwargs["attrs_before"] == {9: 1}
    assert "Authentication=ActiveDirectoryMsi;Server=tcp:db.test,14;Database=dw;UID=client-id;" in first.args[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("Driver=/tmp/library.so", "'/tmp/library.so' is not an installed ODBC driver"),
        ("Driver=PostgreSQL", "not an installed ODBC driver for SQL Server"),
        ("Driver=FreeTDS;Authentication=ActiveDirectoryMsi", "FreeTDS has no Authentication"),
        ("DSN=old", "uses FreeTDS"),
        ("as_dict=yes", "is pymssql's"),
        ("ca_file=ca.pem", "takes no ca_file"),
    ],
)
def test_what_the_driver_would_ignore_is_refused(opened, options, message):
    with pytest.raises(DefinitionError, match=message):
        connect(f"Server=db.test;Library=pyodbc;{options}")
    opened.assert_not_called()


def test_a_missing_pyodbc_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyodbc", None)
    monkeypatch.delitem(sys.modules, "bollhav.mssql.pyodbc_driver", raising=False)
    with pytest.raises(DefinitionError, match=r"install airflow-provider-bollhav\[odbc\]"):
        connect("mssql+pyodbc://db.test/dw")


@pytest.mark.parametrize(
    ("state", "text", "tries", "message"),
    [
        ("HY000", "[SQL Server]It is paused. (40613)", 7, r"^It is paused\. \(error 40613\)$"),
        ("HYT00", "Login timeout expired (0)", 7, "^Login timeout expired$"),
        ("28000", "[SQL Server]Login failed. (18456)", 1, r"^Login failed\. \(error 18456\)$"),
        ("08001", "SSL Provider: [certificate verify failed] (-1)", 1, "say TrustServerCertificate=yes"),
    ],
)
def test_only_a_passing_failure_is_tried_again(opened, state, text, tries, message):
    opened.side_effect = pyodbc.Error(state, f"[{state}] [Microsoft][{DRIVER_18}]{text} (SQLDriverConnect)")
    with pytest.raises(ServerError, match=message):
        connect("mssql+pyodbc://db.test/dw")
    assert opened.call_count == tries


def test_long_text_is_bound_as_max_and_not_as_ntext(opened):
    from bollhav.mssql.pyodbc_driver import PyodbcDriver

    PyodbcDriver(opened()).run("SELECT ?, ?, ?", ["short", "😀" * 1001, 1])
    opened().cursor().setinputsizes.assert_called_once_with([None, (pyodbc.SQL_WVARCHAR, 0, 0), None])
