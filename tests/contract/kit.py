"""One kind of target database, behind names that mean the same in all of them."""

from contextlib import closing
from functools import partial

import psycopg

from bollhav.definition.dialect import TableName
from bollhav.engine.connections import backend_for, connect
from bollhav.model import WriteMode
from bollhav.mssql import MssqlColumn, MssqlIndex, MssqlStaging, MssqlType
from bollhav.mssql import connection as mssql_connection
from bollhav.mssql import write as mssql_write
from bollhav.mssql.settings import from_dsn
from bollhav.postgres import PostgresColumn, PostgresIndex, PostgresStaging, PostgresType
from bollhav.postgres import write as postgres_write
from harness.mssql import connect_odbc
from tests import kit

APPEND, UPSERT, RECREATE, HISTORY = WriteMode

_TYPES = {
    "int": (PostgresType.INTEGER, MssqlType.INT),
    "bigint": (PostgresType.BIGINT, MssqlType.BIGINT),
    "float": (PostgresType.DOUBLE_PRECISION, MssqlType.FLOAT),
    "decimal": (PostgresType.NUMERIC, MssqlType.DECIMAL),
    "text": (PostgresType.VARCHAR, MssqlType.NVARCHAR),
    "bool": (PostgresType.BOOLEAN, MssqlType.BIT),
    "bytes": (PostgresType.BYTEA, MssqlType.VARBINARY),
    "uuid": (PostgresType.UUID, MssqlType.UNIQUEIDENTIFIER),
    "date": (PostgresType.DATE, MssqlType.DATE),
    "time": (PostgresType.TIME, MssqlType.TIME),
    "clock": (PostgresType.TIMESTAMP, MssqlType.DATETIME2),
    "instant": (PostgresType.TIMESTAMPTZ, MssqlType.DATETIMEOFFSET),
}


def _connect_mssql(dsn, autocommit=True):
    return mssql_connection.connect(from_dsn(dsn), autocommit)


def _connect_postgres(dsn, autocommit=True):
    return connect(dsn) if autocommit else psycopg.connect(dsn)


class Database(kit.Warehouse):
    """Models run stateless here unless they are given a State, which then lives at `state_dsn`."""

    def __init__(self, library, dsn, state_dsn=None):
        super().__init__(dsn, state_dsn)
        self.library, self.is_mssql = library, library != "psycopg"
        opener = {"psycopg": _connect_postgres, "pymssql": _connect_mssql, "pyodbc": connect_odbc}[library]
        self.connect = partial(opener, dsn)
        self.backend = backend_for(self.connect())  # an onlooker's, which no run uses
        self.is_babelfish = self.is_mssql and self.backend.server.is_babelfish
        self.Index, self.Staging, self.write = (
            (MssqlIndex, MssqlStaging, mssql_write)
            if self.is_mssql
            else (PostgresIndex, PostgresStaging, postgres_write)
        )

    def openers(self):
        return {**super().openers(), "TARGET_DSN": self.connect}

    def type(self, kind):
        return _TYPES[kind][self.is_mssql].value

    def column(self, name, kind="int", **keywords):
        column = MssqlColumn if self.is_mssql else PostgresColumn
        return column(name, data_type=_TYPES[kind][self.is_mssql], **keywords)

    def columns(self, keyed=False):
        return [self.column("at", "instant", partition_on=True), self.column("n", primary_key=keyed)]

    def model(self, name="t", chunk="@daily", *, mode=None, columns=None, target=None, **keywords):
        columns = self.columns(keyed=mode is UPSERT) if columns is None else columns
        target = {"columns": columns, "write_mode": mode, "database": self.backend.database, **(target or {})}
        return kit.model(name, chunk, target=target, **{"state": None, **keywords})

    def holding(self, rows, name="t", **keywords):
        """A model of one unit that reads these rows."""
        return self.model(name, None, read=lambda run, interval: rows, **keywords)

    def sql(self, query, *values, dsn=None):
        if dsn:
            return super().sql(query, *values, dsn=dsn)
        return self.backend.rows(query) if query.startswith("SELECT") else self.backend.execute(query)

    def rows(self, columns="*", name="t", schema="s"):
        return sorted(
            self.sql(f"SELECT {columns} FROM {self.backend.dialect.table(TableName(schema, name))}"), key=repr
        )

    def values(self, column="n", name="t", schema="s"):
        found = [value for (value,) in self.rows(self.backend.dialect.quote(column), name, schema)]
        return sorted(found, key=lambda value: (value is not None, value))

    def describe(self, name="t", schema="s"):
        return self.backend.describe(TableName(schema, name))

    def tables(self, schema="s"):
        """All but the ledger and the key logs."""
        query = f"SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = '{schema}'"
        return {
            name
            for (name,) in self.sql(query)
            if not name.startswith(("z_bollhav_ledger", "z_bollhav_keys_", "z_bollhav_models"))
        }

    def is_public(self, name):
        """Whether everybody may read this table or view of `s`."""
        if not self.is_mssql:
            return self.sql(f"SELECT has_table_privilege('public', 's.{name}', 'SELECT')")[0][0]
        acl = "pg_catalog.pg_class CROSS APPLY pg_catalog.aclexplode(relacl) AS a WHERE grantee = 0 AND oid"
        grants = "sys.database_permissions WHERE grantee_principal_id = 0 AND state = 'G' AND major_id"
        return bool(self.sql(f"SELECT 1 FROM {acl if self.is_babelfish else grants} = OBJECT_ID('s.{name}')"))

    def prepare(self, *statements):
        """Runs somebody else's DDL in a new schema `s`."""
        for statement in ("CREATE SCHEMA s", *statements):
            self.sql(statement)

    def own_connection(self, autocommit=True):
        return closing(self.connect(autocommit))


def rows_at(interval, *numbers):
    return [{"at": interval.since if interval else kit.BEGIN, "n": number} for number in numbers]


def giving(*frames):
    """A `read` that yields a frame for each list of numbers, and raises what is an exception."""

    def read(run, interval):
        for frame in frames:
            if isinstance(frame, Exception):
                raise frame
            yield rows_at(interval, *frame)

    return read


def execute(conn, sql):
    """As a user's own code would."""
    conn.cursor().execute(sql)
