"""Every test here runs against Postgres, and against SQL Server through both of its libraries."""

from contextlib import ExitStack, closing, contextmanager

import pytest

from harness import mssql
from tests.contract.kit import Database


@contextmanager
def _database(request, library, with_state_store=False):
    with ExitStack() as stack:

        def new_postgres_database():
            postgres = request.getfixturevalue("postgres")
            stack.enter_context(postgres.dropping_new_databases())
            return postgres.create_database()

        if library == "psycopg":
            dsn = new_postgres_database()
        elif not mssql.SERVER_DSN:
            pytest.skip(f"{mssql.VARIABLE} names no SQL Server")
        elif library == "pyodbc" and not mssql.odbc_driver():
            pytest.skip("no ODBC driver for SQL Server is installed")
        else:
            dsn = stack.enter_context(mssql.throwaway_database())
        state_dsn = new_postgres_database() if with_state_store else None
        database = Database(library, dsn, state_dsn)
        stack.enter_context(closing(database.backend.conn))
        yield database


@pytest.fixture(params=["psycopg", "pymssql", "pyodbc"])
def db(request):
    with _database(request, request.param) as database:
        yield database


@pytest.fixture(params=["psycopg", "pymssql", "pyodbc"])
def hybrid(request):
    """With state in a Postgres of its own."""
    with _database(request, request.param, with_state_store=True) as database:
        yield database


@pytest.fixture(params=["pymssql", "pyodbc"])
def sql_server(request):
    with _database(request, request.param) as database:
        yield database


@pytest.fixture(params=["psycopg", "pymssql"])
def source(request):
    """A second database."""
    with _database(request, request.param) as database:
        yield database


@pytest.fixture(params=["unstaged", "staged"])
def staging(request, db):
    """Keywords for a Target."""
    return {"staging": db.Staging()} if request.param == "staged" else {}
