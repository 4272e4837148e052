"""The Backend for a psycopg 3 connection."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast
from uuid import uuid4

import psycopg
from psycopg import errors
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from psycopg.sql import Composable

from bollhav.definition.columns import Column
from bollhav.definition.dialect import Database, TableName, digest
from bollhav.definition.target import Staging
from bollhav.errors import TargetError
from bollhav.intervals import TZInterval
from bollhav.postgres import upserts, views
from bollhav.postgres.connection import settle, storable
from bollhav.postgres.key_log import PostgresKeyLog
from bollhav.postgres.named_sql import named_statements
from bollhav.postgres.prepared import Prepared
from bollhav.postgres.queries import as_source, insert_query, set_zone_sql
from bollhav.postgres.raising import raising_sql
from bollhav.postgres.types import value_type
from bollhav.values.types import LiveColumn, ValueType
from bollhav.writing.backend import (
    ARRIVAL,
    OPEN_TRANSACTION,
    PLACE,
    SINCE,
    UNIT_ENDED,
    UNTIL,
    Backend,
    LiveTable,
    OpenTransaction,
    StandIns,
    Views,
)
from bollhav.writing.statements import Statement
from bollhav.writing.tables import SANDBOX_MARK

if TYPE_CHECKING:
    import pyarrow as pa

    from bollhav.writing.changed_times import ChangedTimes
    from bollhav.writing.partition import Partition

_SQL = named_statements(__package__, "catalog.sql")
_MADE_BY_US = "z_bollhav_made_this"
_ROWS_BEFORE_DROP = 2000
_TABLES_IN_A_DROP = 50
_FIRST_USER_OID = 16384
# A group of windows is meant to take about a second. One that meets far more rows is better done in smaller ones.
_LIMIT_TIME = "SELECT set_config('statement_timeout', '30s', true) WHERE current_setting('statement_timeout') = '0'"

# COMMIT runs a held cursor to its end, and this one fails. So a body that commits is rolled back instead of
# publishing half a window, and only `commit` below, which closes the cursor first, gets through.
_REFUSE_COMMIT = raising_sql("'the body of a window must not commit'")
_BEGIN = (
    "BEGIN ISOLATION LEVEL READ COMMITTED; "
    f"DECLARE z_bollhav_unit NO SCROLL CURSOR WITH HOLD FOR SELECT {_REFUSE_COMMIT}"
)


@lru_cache(maxsize=64)
def lock_key(*parts: object) -> int:
    """An advisory lock's signed 64-bit key."""
    return int.from_bytes(bytes.fromhex(digest(*parts)), signed=True)


class PostgresBackend(Backend):
    database = Database.POSTGRES
    guards_partition = True
    skips_unchanged_rows = True
    fewest_new_rows = upserts.MANY_ROWS
    subquery_fence = " OFFSET 0"
    conn: psycopg.Connection[Any]

    def __init__(self, conn: Any) -> None:
        if not isinstance(conn, psycopg.Connection):
            raise TargetError(
                f"Postgres needs a psycopg 3 connection, not {type(conn).__module__}.{type(conn).__name__}"
            )
        super().__init__(conn)
        self._of_thread = threading.local()
        self._prepared = Prepared()
        self._type_names: dict[tuple[int, int], str] = {}  # by oid and modifier
        self._temporary: dict[TableName, int] = {}  # staging tables, with the rows that have passed through

    @property
    def _cursor(self) -> psycopg.RawCursor[tuple[Any, ...]]:
        """This thread's cursor. Threads may share a connection, but a cursor holds only one result."""
        if not hasattr(self._of_thread, "cursor"):
            self._of_thread.cursor = psycopg.RawCursor(self.conn, row_factory=tuple_row)
        return cast("psycopg.RawCursor[tuple[Any, ...]]", self._of_thread.cursor)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        if self.in_transaction:
            raise TargetError(OPEN_TRANSACTION)
        was_autocommit, self.conn.autocommit = self.conn.autocommit, True
        try:
            settle(self.conn)
            yield
        finally:
            if self.conn.info.transaction_status is TransactionStatus.IDLE:
                with suppress(psycopg.OperationalError):  # a connection that is gone has taken its tables with it
                    while self._temporary:
                        self.execute(f"DROP TABLE IF EXISTS {self.dialect.table(self._temporary.popitem()[0])}")
                    self.conn.autocommit = was_autocommit

    def execute(self, sql: str) -> int:
        if sql.startswith("DROP"):
            self._prepared.forget()
        return self._cursor.execute(sql.encode(self.conn.info.encoding), prepare=False).rowcount

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        cursor = self._cursor.execute(sql.encode(self.conn.info.encoding), prepare=False)
        while cursor.nextset():
            pass
        return cursor.fetchall()

    def rows_of_frequent_query(self, sql: str, text: str | None = None) -> list[tuple[Any, ...]]:
        return self.bound(sql) if text is None else self.bound(sql, text)

    def bound(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """Runs a statement whose values are `$1`, `$2` ..., and returns its rows, if it has any."""
        cursor = self._cursor.execute(sql.encode(self.conn.info.encoding), values, binary=True)
        return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []

    def begin(self, lock: str | None = None) -> None:
        # A pooled session keeps its own settings, but the transaction is idle for as long as a `read` takes.
        begin = f"{_BEGIN}; SET LOCAL idle_in_transaction_session_timeout = 0" if settle(self.conn) else _BEGIN
        self.execute(f"{begin}; {self.lock_sql(lock)}" if lock else begin)

    def commit(self, last_statement: str | None = None) -> None:
        try:
            self.execute(f"CLOSE z_bollhav_unit; {last_statement or ''}; COMMIT")
        except errors.InvalidCursorName:
            raise TargetError(UNIT_ENDED) from None

    def commit_after(self, statements: Sequence[Statement]) -> None:
        if settle(self.conn):  # the next transaction may get another session
            super().commit_after(statements)
            return
        last = "; ".join(map(self._prepared.sql, statements))
        try:
            self.commit(f"SAVEPOINT z_bollhav; {last}" if self._prepared else last)
        except errors.InvalidSqlStatementName:
            self._prepared.forget()
            self.execute(f"ROLLBACK TO z_bollhav; {'; '.join(map(str, statements))}; COMMIT")

    def rollback(self) -> None:
        self._prepared.forget()
        with suppress(psycopg.Error):
            if self.conn.info.transaction_status is TransactionStatus.ACTIVE:
                self.cancel()
                self.conn.close()  # it was interrupted in mid-statement, and its replies are out of step
            elif self.in_transaction:
                self.conn.rollback()

    @property
    def in_transaction(self) -> bool:
        return self.conn.pgconn.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR)

    @property
    def closed(self) -> bool:
        return self.conn.closed

    def same_database(self, other: Backend) -> bool:
        """Whether `other` can write this connection's tables in its own transactions."""
        if not isinstance(other, PostgresBackend):
            return False
        if other.conn is self.conn:
            return True
        mine, theirs = self.conn.info, other.conn.info
        return all(getattr(mine, part) == getattr(theirs, part) for part in ("host", "port", "dbname", "user"))

    def lock_sql(self, name: str) -> str:
        return f"SELECT pg_advisory_xact_lock({lock_key(name)})"

    def try_lock(self, name: str) -> bool:
        """Takes the lock of `lock_sql` if it is free, and returns whether it was."""
        return bool(self.rows(f"SELECT pg_try_advisory_xact_lock({lock_key(name)})")[0][0])

    def clock(self) -> datetime:
        now: datetime = self.bound("SELECT clock_timestamp()")[0][0]
        return now.astimezone(UTC)

    def cancel(self) -> None:
        with suppress(psycopg.Error):
            self.conn.cancel_safe(timeout=10)

    def is_transient(self, error: BaseException) -> bool:
        return isinstance(error, errors.DeadlockDetected | errors.SerializationFailure)

    def describe(self, table: TableName) -> LiveTable | None:
        for is_view, columns, keys, indexes, ours, *deleting in self.bound(
            _SQL["describe"], table.schema, table.name, _MADE_BY_US
        ):
            live = {
                name: LiveColumn(name, value_type(sql), nullable, default) for name, sql, nullable, default in columns
            }
            return LiveTable(is_view, live, [frozenset(key) for key in keys], frozenset(indexes), ours, True, *deleting)
        return None

    def exists(self, table: TableName) -> bool:
        return bool(self.bound(_SQL["exists"], table.schema, table.name))

    def result_types(self, sql: str) -> list[tuple[str, str]]:
        """The name and type of each column that the last statement in `sql` returns."""
        self.execute(sql)
        while self._cursor.nextset():
            pass
        result = self._cursor.pgresult
        assert result is not None
        names = [column.name for column in self._cursor.description or ()]
        types = [(result.ftype(field), result.fmod(field)) for field in range(result.nfields)]
        if unknown := [it for it in types if it not in self._type_names or it[0] >= _FIRST_USER_OID]:
            spelt = self.bound(_SQL["result_types"], *map(list, zip(*unknown, strict=True)))
            self._type_names |= {it: name for it, (name,) in zip(unknown, spelt, strict=True)}
        return [(name, self._type_names[it]) for name, it in zip(names, types, strict=True)]

    def describe_query(self, query: str, stand_ins: StandIns) -> list[LiveColumn]:
        common = f"WITH {self.stand_ins_sql(stand_ins)} " if stand_ins else ""
        described = self.result_types(f"{common}SELECT * FROM {as_source(query)} LIMIT 0")
        return [LiveColumn(name, value_type(sql)) for name, sql in described]

    def run_over_windows(self, beside: TableName, query: str, windows: Sequence[TZInterval], tz: tzinfo) -> TableName:
        scratch = TableName("pg_temp", "z_bollhav_windows")
        starts, ends = (",".join(str(getattr(it, bound).timestamp()) for it in windows) for bound in ("start", "end"))
        listed = (
            f"SELECT place::int AS {PLACE}, to_timestamp(since) AS {SINCE}, to_timestamp(until) AS {UNTIL} "
            f"FROM unnest('{{{starts}}}'::float8[], '{{{ends}}}'::float8[]) WITH ORDINALITY AS w (since, until, place)"
        )
        # The fences keep it one run of the query for each window. Compiling it would take longer than it saves.
        self.execute(
            f"{set_zone_sql(self, tz)}; SET LOCAL jit = off; {_LIMIT_TIME}; "
            f"CREATE TEMPORARY TABLE {self.dialect.table(scratch)} AS "
            f"SELECT * FROM ({listed} OFFSET 0) AS z_bollhav_list "
            f"CROSS JOIN LATERAL (SELECT * FROM {as_source(query)} OFFSET 0) AS z_bollhav_rows"
        )
        return scratch

    def in_order_of_windows(self, scratch: TableName) -> str:
        return f"{super().in_order_of_windows(scratch)} ORDER BY {PLACE}, ctid"

    def can_pipe_from(self, source: Backend, columns: Sequence[LiveColumn]) -> bool:
        from bollhav.postgres import piping

        return isinstance(source, PostgresBackend) and piping.can_pipe(source, self, columns)

    def pipe(
        self,
        source: Backend,
        table: TableName,
        columns: Sequence[LiveColumn],
        query: str,
        tz: tzinfo,
        partition: Partition | None,
    ) -> int:
        from bollhav.postgres import piping

        assert isinstance(source, PostgresBackend)
        return piping.pipe(source, self, table, columns, query, tz, partition)

    def schemas_with(self, table: str) -> list[str]:
        return [schema for (schema,) in self.bound(_SQL["schemas_with"], table)]

    def tables_in(self, schema: str) -> list[str]:
        return [name for (name,) in self.bound(_SQL["relations_in"], schema)]

    def has_schema(self, schema: str) -> bool:
        return bool(self.bound("SELECT 1 FROM pg_namespace WHERE nspname = $1", schema))

    def value_type(self, column: Column) -> ValueType:
        return value_type(column.sql_type)

    def create_table(self, table: TableName, columns: Sequence[Column], keys: Sequence[str]) -> None:
        # A constraint marks it, because that travels with a dump and goes when the table is dropped.
        parts = [*map(self.column_sql, columns), *keys, f"CONSTRAINT {_MADE_BY_US} CHECK (true)"]
        self.execute(f"CREATE TABLE {self.dialect.table(table)} ({', '.join(parts)})")
        for column in columns:
            if column.description:
                self.comment_on(table, column)

    def comment_on(self, table: TableName, column: Column) -> None:
        text = self.dialect.text(storable(self.conn, column.description)) if column.description else "NULL"
        self.execute(f"COMMENT ON COLUMN {self.dialect.table(table)}.{self.dialect.quote(column.name)} IS {text}")

    def rename_column(self, table: TableName, old: str, new: str) -> None:
        self.execute(f"ALTER TABLE {self.dialect.table(table)} RENAME {self.names([old])} TO {self.names([new])}")

    def allow_nulls(self, table: TableName, column: LiveColumn) -> None:
        self.execute(f"ALTER TABLE {self.dialect.table(table)} ALTER {self.names([column.name])} DROP NOT NULL")

    def rename_table(self, old: TableName, new: TableName) -> None:
        if old.schema != new.schema:  # by way of a name that neither schema can have
            passing = TableName(old.schema, f"z_bollhav_{uuid4().hex}")
            self.rename_table(old, passing)
            self.execute(f"ALTER TABLE {self.dialect.table(passing)} SET SCHEMA {self.names([str(new.schema)])}")
            old = TableName(new.schema, passing.name)
        self.execute(f"ALTER TABLE {self.dialect.table(old)} RENAME TO {self.names([new.name])}")

    def under_views(self, table: TableName, change: Callable[[], None], managed: Views) -> None:
        views.under_views(self, table, change, managed)

    def keeping_rights(self, table: TableName) -> AbstractContextManager[None]:
        return views.keeping_rights(self, table)

    def alter_type_sql(self, table: TableName, column: Column) -> str:
        name, sql = self.dialect.quote(column.name), self.value_type(column).sql
        return f"ALTER TABLE {self.dialect.table(table)} ALTER COLUMN {name} TYPE {sql} USING {name}::{sql}"

    def replace_view(self, view: TableName, query: str, managed: Callable[[], Views] = dict) -> None:
        name = self.dialect.table(view)

        def make_anew() -> None:
            with self.keeping_rights(view):
                self.execute(f"DROP VIEW {name}")
                self.execute(f"CREATE VIEW {name} AS\n{query}")

        try:
            with self.conn.transaction():
                self.execute(f"CREATE OR REPLACE VIEW {name} AS\n{query}")
        except errors.InvalidTableDefinition:  # its columns have changed, which takes a new view
            self.under_views(view, make_anew, managed())

    def dependants_outside(self, schemas: Sequence[str]) -> list[str]:
        return [name for (name,) in self.bound(_SQL["dependants_outside"], list(schemas))]

    def drop_with_contents(self, schemas: Sequence[str]) -> None:
        # Each table takes several locks, from a pool that all sessions share, so they go a few at a time.
        names = [name for (name,) in self.bound(_SQL["tables_in"], list(schemas), f"{SANDBOX_MARK}%")]
        for first in range(0, len(names), _TABLES_IN_A_DROP):
            self.execute(f"DROP TABLE IF EXISTS {', '.join(names[first : first + _TABLES_IN_A_DROP])} CASCADE")
        self.execute(f"DROP SCHEMA {self.names(schemas)} CASCADE")

    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table, model: str, first_row: int) -> None:
        from bollhav.postgres.copy import copy_rows

        copy_rows(self.conn, self.dialect.table(table), columns, rows, model=model, first_row=first_row)

    def insert_query(self, table: TableName, columns: Sequence[LiveColumn], query: str, tz: tzinfo) -> int:
        return insert_query(self, table, columns, query, tz, None, None)

    def insert_query_within(
        self,
        table: TableName,
        columns: Sequence[LiveColumn],
        query: str,
        tz: tzinfo,
        partition: Partition | None,
        times: ChangedTimes | None,
    ) -> int:
        return insert_query(self, table, columns, query, tz, partition, times)

    def stream(self, query: Any, params: Any, size: int) -> Iterator[pa.Table]:
        from bollhav.postgres.stream import stream_rows

        return stream_rows(self.conn, self.as_text(query), params, size)

    def stream_in_zone(self, query: Any, params: Any, size: int, tz: tzinfo) -> Iterator[pa.Table]:
        from bollhav.postgres.stream import stream_rows

        return stream_rows(self.conn, self.as_text(query), params, size, set_zone_sql(self, tz))

    def open_transactions(self, tables: Sequence[TableName]) -> list[OpenTransaction]:
        names = [self.dialect.table(table) for table in tables]
        return [OpenTransaction(*row) for row in self.bound(_SQL["open_transactions"], names)]

    def create_stage(self, stage: TableName, columns: Sequence[LiveColumn], staging: Staging | None) -> TableName:
        parts = [f"{self.dialect.quote(column.name)} {column.type.sql}" for column in columns]
        body = f"({', '.join(parts)}, {ARRIVAL} BIGINT GENERATED ALWAYS AS IDENTITY (CACHE 1000))"
        if staging and staging.has_a_place:
            kind = "" if getattr(staging, "logged", False) else "UNLOGGED"
            self.execute(f"CREATE {kind} TABLE {self.dialect.table(stage)} {body}")
            return stage
        stage = TableName("pg_temp", f"z_bollhav_stage_{digest(body)}")
        quoted = self.dialect.table(stage)
        self.execute(f"CREATE TEMPORARY TABLE IF NOT EXISTS {quoted} {body}; DELETE FROM {quoted}")
        self._temporary.setdefault(stage, 0)
        return stage

    def drop_stage(self, stage: TableName, rows: int) -> None:
        # DDL costs more than a small window does, so the session's next one gets this table, until dead rows pile up.
        if stage in self._temporary and self._temporary[stage] + rows < _ROWS_BEFORE_DROP and not settle(self.conn):
            self._temporary[stage] += rows
        else:
            self._temporary.pop(stage, None)
            super().drop_stage(stage, rows)

    def seconds_sql(self, value: str, kind: ValueType) -> str:
        finite = f"least(greatest({value}, '0001-01-01'), '9999-12-31')"
        return f"CASE WHEN {value} IS NOT NULL THEN floor(date_part('epoch', {finite}))::bigint END"

    def key_log(self, table: TableName, key: Sequence[LiveColumn]) -> PostgresKeyLog:
        return PostgresKeyLog(self, table, key)

    def prepare_to_join(self, stage: TableName, key: Sequence[str], rows: int) -> None:
        upserts.prepare_to_join(self, stage, key, rows)

    def differs_sql(self, columns: Sequence[LiveColumn], one: str, other: str) -> str:
        return upserts.differs_sql(self, [column.name for column in columns], one, other)

    def changed_rows_sql(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> str:
        return upserts.changed_rows_sql(self, table, stage, columns, key, rows)

    def upsert(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> None:
        upserts.upsert(self, table, stage, columns, key, rows)

    def load_if_new(
        self, table: TableName, key: Sequence[LiveColumn], rows: pa.Table, load: Callable[[], None], lock: str | None
    ) -> bool:
        return upserts.load_if_new(self, table, key, rows, load, lock)

    @contextmanager
    def in_zone(self, tz: tzinfo) -> Iterator[None]:
        with self.conn.transaction():
            self.execute(set_zone_sql(self, tz))
            yield

    def as_text(self, query: Any) -> str:
        return query.as_string(self.conn) if isinstance(query, Composable) else str(query)
