import subprocess
import sys

import pytest

from bollhav.errors import DefinitionError
from bollhav.mssql.settings import from_dsn, from_options, is_dsn

ODBC = {"library": "pyodbc"}
PLAIN = {"server": "db", "port": "1433", "user": "me", "password": "p@ss;w}rd", "database": "dw"}


@pytest.mark.parametrize(
    ("dsn", "more"),
    [
        ("mssql://me:p%40ss%3Bw%7Drd@db/dw", {}),
        ("mssql+pymssql://me:p@ss;w}rd@db:14/dw?login_timeout=5", {"port": "14", "login_timeout": 5}),
        ("Server=tcp:db, 14; Initial Catalog=dw;User ID=me;Password={p@ss;w}}rd};", {"port": "14"}),
        (
            "DRIVER={FreeTDS};SERVER=db\\one;DATABASE=dw;UID=me;PWD={p@ss;w}}rd};APP=",
            {"server": "db\\one", "driver": "FreeTDS"},
        ),
        ("Server=db\\one,50001;Database=dw;UID=me;PWD={p@ss;w}}rd}", {"port": "50001"}),
        ("mssql://me:p%40ss%3Bw%7Drd@db%5Cone:50001/dw", {"port": "50001"}),
        ("mssql://me:p%40ss%3Bw%7Drd@db%5Cone:1433/dw", {"server": "db\\one"}),
        ("mssql://me:p%40ss%3Bw%7Drd@[::1]:14/dw", {"server": "::1", "port": "14"}),
        ("Server=db:14;Database=dw;UID=me;PWD={p@ss;w}}rd}", {"port": "14"}),
        ("mssql+pyodbc:///?odbc_connect=Server%3Ddb%3BDatabase%3Ddw%3BUID%3Dme%3BPWD%3D{p%40ss%3Bw}}rd}", ODBC),
    ],
)
def test_urls_and_odbc_strings(dsn, more):
    assert is_dsn(dsn)
    assert from_dsn(dsn) == {**PLAIN, **more}


@pytest.mark.parametrize("dsn", ["postgresql://me:a;server=b@db/dw", "host=db dbname=server", "postgres://db/mssql://"])
def test_a_postgres_dsn_is_not_taken_for_one(dsn):
    assert not is_dsn(dsn)


@pytest.mark.parametrize(
    ("options", "encryption", "verify"),
    [
        ({"Encrypt": "yes", "TrustServerCertificate": "yes"}, "require", False),
        ({"encrypt": True}, "require", True),
        ({"Encrypt": "Strict", "TrustServerCertificate": "yes"}, "strict", True),
        ({"Encrypt": "mandatory", "encryption": "off"}, "require", True),
        ({"encryption": "require"}, "require", None),
        ({"TrustServerCertificate": "no"}, None, True),
        ({"driver": "ODBC Driver 18 for SQL Server"}, None, True),
        ({"driver": "ODBC Driver 18 for SQL Server", "Encrypt": "no"}, "request", False),
        ({"driver": "ODBC Driver 17 for SQL Server"}, None, None),
        ({"driver": "ODBC Driver 17 for SQL Server", "Authentication": "ActiveDirectoryMsi"}, None, True),
    ],
)
def test_what_options_say_or_imply_about_encryption(options, encryption, verify):
    settings = from_options([("server", "db"), *options.items()])
    assert (settings.get("encryption"), settings.get("verify")) == (encryption, verify)


@pytest.mark.parametrize(
    ("dsn", "message"),
    [
        ("mssql://me:hunter2@db/dw?encrypt=perhaps", "'encrypt' cannot be 'perhaps'"),
        ("mssql://me:hunter2@db/dw?encrpyt=yes", "did you mean 'encrypt'"),
        ("mssql://me:hunter2/x@db/dw", "not a DSN"),
        ("mssql://me:12/hunter2@db/dw", "not a DSN"),
        ("mssql://me:12?hunter2@db/dw", "not a DSN"),
        ("mssql://me:hunter2@/dw", "no host"),
        ("PWD=hunter2;Server=db;Authentication=ActiveDirectoryDefault", "the ODBC driver takes .*ActiveDirectoryMsi"),
        ("PWD=hunter2;Server=db;Library=pymssql;Authentication=SqlPassword", "no counterpart of the option 'Auth"),
        ("PWD=hunter2;Server=db,one", "not a host"),
        ("PWD=hunter2;Server=db;ConnectRetryCount=-1", "cannot be '-1'"),
        ('Server=db;connect_kwargs={{"pwd": "hunter2"}}}', "cannot hold 'pwd'"),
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
