import subprocess
import sys

import pytest

from bollhav.errors import DefinitionError
from bollhav.mssql.settings import from_dsn, from_options, is_dsn

PLAIN = {"server": "db", "port": "1433", "user": "me", "password": "p@ss;w}rd", "database": "dw"}


@pytest.mark.parametrize(
    ("dsn", "more"),
    [
        ("mssql://me:p%40ss%3Bw%7Drd@db/dw", {}),
        ("mssql+pymssql://me:p@ss;w}rd@db:14/dw?login_timeout=5", {"port": "14", "login_timeout": 5}),
        ("Server=tcp:db, 14; Initial Catalog=dw;User ID=me;Password={p@ss;w}}rd};", {"port": "14"}),
        ("DRIVER={FreeTDS};SERVER=db\\one;DATABASE=dw;UID=me;PWD={p@ss;w}}rd};APP=", {"server": "db\\one"}),
    ],
)
def test_urls_and_odbc_strings(dsn, more):
    assert is_dsn(dsn)
    assert from_dsn(dsn) == {**PLAIN, **more}


@pytest.mark.parametrize("dsn", ["postgresql://me:a;server=b@db/dw", "host=db dbname=server", "postgres://db/mssql://"])
def test_a_postgres_dsn_is_not_taken_for_one(dsn):
    assert not is_dsn(dsn)


@pytest.mark.parametrize(
    ("options", "encryption"),
    [
        ({"Encrypt": "yes", "TrustServerCertificate": "yes"}, "require"),
        ({"encrypt": True}, "require"),
        ({"Encrypt": "Strict", "TrustServerCertificate": "no"}, "strict"),
        ({"Encrypt": "mandatory", "encryption": "off"}, "require"),
        ({"driver": "ODBC Driver 18 for SQL Server"}, "require"),
        ({"driver": "ODBC Driver 18 for SQL Server", "Encrypt": "no"}, "request"),
        ({"driver": "ODBC Driver 17 for SQL Server"}, None),
    ],
)
def test_a_request_for_encryption_is_never_dropped(options, encryption):
    assert from_options([("server", "db"), *options.items()]).get("encryption") == encryption


@pytest.mark.parametrize(
    ("dsn", "message"),
    [
        ("mssql://me:hunter2@db/dw?encrypt=perhaps", "'encrypt' cannot be 'perhaps'"),
        ("mssql://me:hunter2@db/dw?encrpyt=yes", "did you mean 'encrypt'"),
        ("mssql://me:hunter2/x@db/dw", "not a DSN"),
        ("mssql://me:12/hunter2@db/dw", "not a DSN"),
        ("mssql://me:12?hunter2@db/dw", "not a DSN"),
        ("mssql://me:hunter2@/dw", "no host"),
        ("Server=db;PWD=hunter2;Encrypt=yes;TrustServerCertificate=no", "checked certificate"),
        ("PWD=hunter2;Server=db;Authentication=ActiveDirectoryMsi", "no counterpart of the option 'Authentication'"),
        ("Server=db;PWD={hunter2", "not an ODBC string"),
        ("Server=db;PWD=a;hunter2=b", "in {braces}"),
    ],
)
def test_what_cannot_be_honoured_is_refused_without_the_password(dsn, message):
    with pytest.raises(DefinitionError, match=message.replace("{", r"\{")) as error:
        from_dsn(dsn)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import bollhav.mssql, bollhav.model", "pymssql pyodbc psycopg pyarrow pandas"),
        ("import bollhav.engine.runner, bollhav.postgres.backend", "pymssql pyodbc"),
        ("import bollhav.engine.runner, bollhav.mssql.backend, bollhav.mssql.pymssql_driver", "psycopg pyodbc"),
    ],
)
def test_neither_database_imports_the_others_driver(code, unwanted):
    check = f"{code}; import sys; print(*set({unwanted.split()}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).split() == []
