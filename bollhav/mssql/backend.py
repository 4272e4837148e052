"""The Backend for a pymssql or pyodbc connection."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from bollhav.definition.columns import Column
from bollhav.definition.dialect import Database, TableName, digest
from bollhav.definition.target import Staging
from bollhav.errors import TargetError
from bollhav.intervals import TZInterval
from bollhav.mssql import catalog, comparing, views
from bollhav.mssql.attachments import Attachment, attachments
from bollhav.mssql.connection import driver_for
from bollhav.mssql.driver import Driver, Rows
from bollhav.mssql.errors import ServerError, as_server_error
from bollhav.mssql.queries import insert_query
from bollhav.mssql.rights import Rights, keeping_rights, property_place
from bollhav.mssql.select import split_select
from bollhav.mssql.session import SESSION_SETTINGS
from bollhav.mssql.types import sent_as, staged_as, value_type
from bollhav.values.types import Kind, LiveColumn, ValueType
from bollhav.writing.backend import (
    ARRIVAL,
    OPEN_TRANSACTION,
    PLACE,
    SINCE,
    UNIT_ENDED,
    UNTIL,
    Backend,
    LiveTable,
    StandIns,
    Views,
)

if TYPE_CHECKING:
    import pyarrow as pa

# A COMMIT only counts a nested transaction down, so a body that commits publishes nothing. After a ROLLBACK, implicit
# transactions keep what the body does next from committing itself. Either way, `commit` finds another depth.
# XACT_ABORT stays as it is: when on, a body that leaves a result half read would lose the transaction.
_DEPTH = 100
_BEGIN = (
    "SET ANSI_WARNINGS, ARITHABORT ON; SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
    f"WHILE @@TRANCOUNT < {_DEPTH} BEGIN TRANSACTION; SET IMPLICIT_TRANSACTIONS ON"
)
_ENDED, _NO_LOCK, _WAITED_TOO_LONG = 50_901, 50_902, 50_903  # our own errors
_STILL_OURS = f"IF @@TRANCOUNT <> {_DEPTH} THROW {_ENDED}, 'the transaction has ended', 1"
_LOST_RACES = {1205, _NO_LOCK}
_ARRIVAL = LiveColumn(ARRIVAL, value_type("BIGINT"))
_LONGEST_PROPERTY = 7500 // 4  # in characters, of up to four bytes


def _lock_sql(name: str) -> str:
    # A deadlock's victim gets a return code, not an error.
    return (
        f"{_STILL_OURS}; DECLARE @locked INT, @patience INT = @@LOCK_TIMEOUT; "
        f"EXEC @locked = sp_getapplock @Resource = 'z_bollhav {digest(name.casefold())}', "
        "@LockMode = 'Exclusive', @LockOwner = 'Transaction', @LockTimeout = @patience; "
        f"IF @locked = -1 THROW {_WAITED_TOO_LONG}, 'another run held a lock for longer than LOCK_TIMEOUT allows', 1; "
        f"IF @locked < 0 THROW {_NO_LOCK}, 'bollhav lost a race for a lock', 1"
    )


def _error_numbers(error: BaseException) -> frozenset[int]:
    """The error may be a driver's own, from a statement that a body sent itself."""
    readable = as_server_error(error)
    return readable.numbers if readable else frozenset()


@cache
def _say_once(advice: str) -> None:
    logging.getLogger("bollhav").warning(advice)


class MssqlBackend(Backend):
    database = Database.MSSQL
    indexes_partition_column = True

    def __init__(self, conn: Any, driver: Driver | None = None) -> None:
        super().__init__(conn)
        self._driver = driver or driver_for(conn)
        self._began = False
        self._staged_rows: dict[TableName, int] = {}
        self._locked_tables: set[TableName] = set()
        self._changing: set[TableName] = set()  # the tables whose views an `under_views` is seeing to

    @cached_property
    def server(self) -> catalog.Server:
        return catalog.server_facts(self.run)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Out of autocommit these drivers are always in a transaction, which cannot be told from an idle one.
        So that is committed, where switching would roll it back."""
        was_autocommit = self._driver.autocommit
        [(depth,)] = self.rows("SELECT @@TRANCOUNT")
        if depth > (0 if was_autocommit else 1):
            raise TargetError(OPEN_TRANSACTION)
        if not was_autocommit:
            self.conn.commit()
            self._driver.set_autocommit(True)
        try:
            self.execute(SESSION_SETTINGS)
            yield
        finally:
            if not (was_autocommit or self.closed):
                self._driver.set_autocommit(False)

    def run(self, sql: str) -> list[Rows]:
        """Every result set of a batch."""
        return self._send(sql)[0]

    def execute(self, sql: str) -> int:
        return self._send(sql)[1]

    def _send(self, sql: str) -> tuple[list[Rows], int]:
        try:
            return self._driver.run(sql)
        except ServerError as error:
            if _ENDED in error.numbers:
                raise TargetError(UNIT_ENDED) from None
            raise

    def rows(self, sql: str) -> Rows:
        return self.run(sql)[-1]

    def begin(self, lock: str | None = None) -> None:
        self._began, self._staged_rows, self._locked_tables = True, {}, set()
        self.execute(f"{_BEGIN}; {_lock_sql(lock)}" if lock else _BEGIN)

    def commit(self, last_statement: str | None = None) -> None:
        if last_statement:  # by itself, since a batch goes on after most errors
            self.execute(last_statement)
        self.execute(f"{_STILL_OURS}; SET IMPLICIT_TRANSACTIONS OFF; WHILE @@TRANCOUNT > 0 COMMIT TRANSACTION")
        self._began = False

    def rollback(self) -> None:
        self._began = False
        try:
            self.execute("IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION; SET IMPLICIT_TRANSACTIONS OFF")
        except Exception:
            self._driver.close()  # which rolls back, whatever state it is in

    @property
    def in_transaction(self) -> bool:
        """As far as is known without asking. If a body has ended it, nothing lands, and `commit` finds out."""
        return self._began

    @property
    def closed(self) -> bool:
        return self._driver.closed

    def lock_sql(self, name: str) -> str:
        return _lock_sql(name)

    def clock(self) -> datetime:
        [(text,)] = self.rows("SELECT CONVERT(VARCHAR(23), SYSUTCDATETIME(), 126)")
        return datetime.fromisoformat(text).replace(tzinfo=UTC)

    @property
    def changes_block_readers(self) -> bool:
        return not self.server.reads_snapshots

    def hide_changes(self, table: TableName) -> None:
        """A reader that locks instead of taking a snapshot could pass some of our rows before they are there."""
        if self.changes_block_readers and table not in self._locked_tables:
            self.execute(f"SELECT TOP (1) 1 FROM {self.dialect.table(table)} WITH (TABLOCKX, HOLDLOCK)")
            self._locked_tables.add(table)

    def cancel(self) -> None:
        self._driver.cancel()

    def is_transient(self, error: BaseException) -> bool:
        return bool(_error_numbers(error) & _LOST_RACES)

    def describe(self, table: TableName) -> LiveTable | None:
        def look() -> LiveTable | None:
            return catalog.describe(self.run, table, self.server)

        return look() if self._began else self.retry_on_conflict(look)  # reading the catalog can deadlock with DDL

    def has_schema(self, schema: str) -> bool:
        return bool(self.rows(f"SELECT 1 {catalog.schema_row(schema)}"))

    def value_type(self, column: Column) -> ValueType:
        return value_type(column.sql_type)

    def create_table(self, table: TableName, columns: Sequence[Column], keys: Sequence[str]) -> None:
        name = self.dialect.table(table)
        self.execute(f"CREATE TABLE {name} ({', '.join([*map(self.column_sql, columns), *keys])})")
        statements = [f"EXEC sp_addextendedproperty '{catalog.MADE_BY_US}', 'yes', {property_place(table)}"]
        primary_key = [column for column in columns if column.primary_key]
        for column in columns:
            if column.description:
                statements.append(self._describing_sql(table, column.name, column.description))
            # Without it, replacing one window would scan, and wait for the locks on, all the others.
            if column.partition_on and self._can_index(column) and column not in primary_key[:1]:
                kind = "INDEX" if primary_key else "CLUSTERED INDEX"
                statements.append(f"CREATE {kind} z_bollhav_window ON {name} ({self.dialect.quote(column.name)})")
        self.execute("; ".join(statements))
        if not (self.server.is_babelfish or table in self._changing):  # views outlive a table that was dropped
            views.refresh_dependants(self.run, table, set(), dict)

    def _can_index(self, column: Column) -> bool:
        return column.can_be_key and self.dialect.key_problem(column.key_bytes, is_primary=True) is None

    def _describing_sql(self, table: TableName, column: str, description: str) -> str:
        text = self.dialect.text(description[:_LONGEST_PROPERTY])
        return f"EXEC sp_addextendedproperty 'MS_Description', {text}, {property_place(table, column)}"

    def comment_on(self, table: TableName, column: Column) -> None:
        place = property_place(table, column.name)
        if self.rows(f"SELECT 1 FROM fn_listextendedproperty('MS_Description', {place})"):
            self.execute(f"EXEC sp_dropextendedproperty 'MS_Description', {place}")
        if column.description:
            self.execute(self._describing_sql(table, column.name, column.description))

    def add_column(self, table: TableName, column: Column) -> None:
        self.under_views(table, partial(super().add_column, table, column), {})

    def rename_column(self, table: TableName, old: str, new: str) -> None:
        column, text = f"{self.dialect.table(table)}.{self.dialect.quote(old)}", self.dialect.text
        rename = f"EXEC sp_rename {text(column)}, {text(new)}, 'COLUMN'"
        in_the_way = [it for it in self._attachments(table, old, new) if it.names_it_in_text]
        self.under_views(table, lambda: self._execute_without(in_the_way, rename), {})

    def drop_column(self, table: TableName, name: str) -> None:
        for attachment in reversed(self._attachments(table, name)):
            self.execute(attachment.drop)
        super().drop_column(table, name)

    def allow_nulls(self, table: TableName, column: LiveColumn) -> None:
        self._alter_column(table, column.name, column.type.sql, column.collation, nullable=True)

    def change_type(self, table: TableName, column: Column) -> None:
        """Keeps the column's collation, which ALTER COLUMN would set back to the database's."""
        collation = self._collation_of(table, column.name)
        if self.server.is_babelfish:  # it takes nothing after the type, and keeps the indexes and NOT NULL by itself
            name = self.dialect.quote(column.name)
            self.execute(f"ALTER TABLE {self.dialect.table(table)} ALTER COLUMN {name} {column.sql_type}")
            if self._collation_of(table, column.name) != collation:
                raise TargetError(f"Babelfish cannot widen {table}.{column.name} and keep its collation, {collation}")
            return
        self._alter_column(table, column.name, column.sql_type, collation, nullable=column.nullable)

    def _alter_column(self, table: TableName, name: str, kind: str, collation: str | None, *, nullable: bool) -> None:
        kind += (f" COLLATE {collation}" if collation else "") + (" NULL" if nullable else " NOT NULL")
        alter = f"ALTER TABLE {self.dialect.table(table)} ALTER COLUMN {self.dialect.quote(name)} {kind}"
        self._execute_without(self._attachments(table, name), alter)

    def alter_type_sql(self, table: TableName, column: Column) -> str:
        return f"ALTER TABLE {self.dialect.table(table)} ALTER COLUMN {self.column_sql(column)}"

    def _collation_of(self, table: TableName, column: str) -> str | None:
        found = self._column_of(table, column)
        return found.collation if found else None

    def _column_of(self, table: TableName, name: str) -> LiveColumn | None:
        columns, fold = catalog.live_columns(self.rows(catalog.columns_sql(table))).values(), self.dialect.fold
        return next((it for it in columns if fold(it.name) == fold(name)), None)

    def _attachments(self, table: TableName, column: str, new_name: str | None = None) -> list[Attachment]:
        return [] if self.server.is_babelfish else attachments(self.run, table, column, new_name)

    def _execute_without(self, in_the_way: Sequence[Attachment], sql: str) -> None:
        """Drops what is in a statement's way, and creates it again afterwards."""
        for statement in [*(it.drop for it in reversed(in_the_way)), sql, *(it.create for it in in_the_way)]:
            self.execute(statement)

    def rename_table(self, old: TableName, new: TableName) -> None:
        if old.schema == new.schema:
            self.execute(
                f"EXEC sp_rename {self.dialect.text(self.dialect.table(old))}, {self.dialect.text(new.name)}, 'OBJECT'"
            )
            return
        rights = Rights(self.run, self.server, old)  # a transfer cancels the grants
        passing = TableName(old.schema, f"z_bollhav_{uuid4().hex}")  # a name that neither schema can have
        self.rename_table(old, passing)
        self.execute(f"ALTER SCHEMA {self.dialect.quote(str(new.schema))} TRANSFER {self.dialect.table(passing)}")
        self.rename_table(replace(passing, schema=new.schema), new)
        rights.give_to(new)

    def drop_table(self, table: TableName) -> None:
        if not self.server.is_babelfish:  # without that right, other users' grants could not be seen and kept either
            views.refuse_unseen_dependants(self.run, table)
        super().drop_table(table)

    def keeping_rights(self, table: TableName) -> AbstractContextManager[None]:
        return keeping_rights(self.run, self.server, table)

    def under_views(self, table: TableName, change: Callable[[], None], managed: Views) -> None:
        """Calls may be nested. The outermost one sees to the views, once all of the changes are made."""
        self._under_views(table, change, lambda: managed)

    def _under_views(self, table: TableName, change: Callable[[], None], managed: Callable[[], Views]) -> None:
        if table in self._changing:
            change()
            return
        self._changing.add(table)
        try:
            views.under_views(self.run, self.server, table, change, cache(managed))
        finally:
            self._changing.remove(table)

    def replace_view(self, view: TableName, query: str, managed: Callable[[], Views] = dict) -> None:
        def change() -> None:
            if not self.server.is_babelfish:
                self.execute(views.view_sql("CREATE OR ALTER", view, query))
                return
            with self.keeping_rights(view):
                self.execute(f"DROP VIEW IF EXISTS {self.dialect.table(view)}")
                self.execute(views.view_sql("CREATE", view, query))

        self._under_views(view, change, managed)

    def dependants_outside(self, schemas: Sequence[str]) -> list[str]:
        return catalog.dependants_outside(self.run, schemas)

    def drop_with_contents(self, schemas: Sequence[str]) -> None:
        for statement in catalog.drop_statements(self.run, schemas):
            self.execute(statement)

    def loads_directly(self, live: LiveTable, columns: Sequence[LiveColumn]) -> bool:
        """A bulk copy skips constraints and triggers, writes defaults for NULL, and needs every column in order."""
        in_order = [column.name for column in columns] == list(live.columns)
        return not self._driver.uses_bulk_copy or (live.is_plain and in_order)

    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table, model: str, first_row: int) -> None:
        import numpy as np

        from bollhav.mssql.inserts import insert_rows
        from bollhav.mssql.values import check, unsafe_in_bulk

        check(columns, rows, model, first_row)
        if (arrived := self._staged_rows.get(table)) is not None:
            self._staged_rows[table] += rows.num_rows
            rows = rows.append_column(ARRIVAL, [np.arange(arrived + 1, self._staged_rows[table] + 1)])
            columns = [*columns, _ARRIVAL]
        if self._driver.advice:
            _say_once(self._driver.advice)
        if not self._driver.uses_bulk_copy:
            insert_rows(self._driver, self.server, table, columns, rows)
        elif (texts := unsafe_in_bulk(columns, rows)) or any(it.type.kind is Kind.OTHER for it in columns):
            self._load_by_detour(table, columns, rows, texts)
        else:
            self._driver.bulk_copy(table, columns, rows)

    def _load_by_detour(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table, texts: set[str]) -> None:
        """Bulk-copies into a scratch table, and inserts from there.

        XML and its like travel as NVARCHAR. So do `texts`, with a last character that the server takes off again.
        """
        from bollhav.mssql.values import with_last_character

        columns, rows = with_last_character(columns, rows, texts)
        scratch, quote = self.scratch_table(table), self.dialect.quote
        self._create_nullable(scratch, columns, sent_as)
        self._driver.bulk_copy(scratch, columns, rows)
        names, source = [column.name for column in columns], self.dialect.table(scratch)
        values = [f"LEFT({quote(it)}, LEN({quote(it)}) - 1)" if it in texts else quote(it) for it in names]
        self.execute(
            f"INSERT INTO {self.dialect.table(table)} ({self.names(names)}) SELECT {', '.join(values)} FROM {source}; "
            f"DROP TABLE {source}"
        )

    def insert_query(self, table: TableName, columns: Sequence[LiveColumn], query: str, tz: tzinfo) -> int:
        count = insert_query(self, table, columns, query, tz, self._staged_rows.get(table))
        if table in self._staged_rows:
            self._staged_rows[table] += count
        return count

    def stream(self, query: Any, params: Any, size: int) -> Iterator[pa.Table]:
        from bollhav.mssql.stream import stream_rows

        return stream_rows(self._driver, self.as_text(query), params, size, keep_offsets=False)

    def stream_for_loading(self, query: Any, size: int, *, is_target: bool = True) -> Iterator[pa.Table]:
        from bollhav.mssql.stream import fetch_rows, stream_rows

        frames = stream_rows if is_target else fetch_rows
        return frames(self._driver, self.as_text(query), None, size, keep_offsets=True)

    def describe_query(self, query: str, stand_ins: StandIns) -> list[LiveColumn]:
        select = split_select(query).reading(self.stand_ins_sql(stand_ins))
        result = self.scratch_table(TableName(self.dialect.default_schema, ""))
        try:
            self.begin()
            into = f"SELECT TOP (0) * INTO {self.dialect.table(result)}"
            [shape] = self.run(f"{select.within(into)}; {catalog.columns_sql(result)}")
        finally:
            self.rollback()
        columns = list(catalog.live_columns(shape).values())
        if self.server.is_babelfish:  # which reports a computed decimal, of any size, as one with no whole digits
            unsized, roomy = value_type("DECIMAL(38,38)"), value_type("DECIMAL(38,16)")
            return [replace(it, type=roomy) if it.type == unsized else it for it in columns]
        return columns

    def run_over_windows(self, beside: TableName, query: str, windows: Sequence[TZInterval], tz: tzinfo) -> TableName:
        scratch, select, instant = self.scratch_table(beside), split_select(query), self.dialect.instant
        listed = ", ".join(
            f"({place}, {instant(it.start.astimezone(tz))}, {instant(it.end.astimezone(tz))})"
            for place, it in enumerate(windows, 1)
        )
        self.execute(
            f"{select.common_tables}\nSELECT * INTO {self.dialect.table(scratch)} "
            f"FROM (VALUES {listed}) AS z_bollhav_list ({PLACE}, {SINCE}, {UNTIL}) "
            f"CROSS APPLY (\n{select.body}\n) AS source {select.hints}"
        )
        return scratch

    def is_in_own_window_sql(self, scratch: TableName, column: LiveColumn) -> str:
        found = self._column_of(scratch, column.name)
        if found is None or found.type.keeps_offset != column.type.keeps_offset:
            return "1 = 0"  # a cast here would not go by the model's zone
        return super().is_in_own_window_sql(scratch, column)

    def differs_sql(self, columns: Sequence[LiveColumn], one: str, other: str) -> str:
        return comparing.differs_sql(self.dialect, columns, one, other)

    def scratch_table(self, beside: TableName) -> TableName:
        """A name for a table that lives within the transaction. In tempdb it blocks no reader of the catalog."""
        name = f"z_bollhav_{uuid4().hex}"
        return TableName(beside.schema, name) if self.server.is_babelfish else TableName(None, f"#{name}")

    def create_stage(self, stage: TableName, columns: Sequence[LiveColumn], staging: Staging | None) -> TableName:
        if not (staging and staging.has_a_place):
            stage = self.scratch_table(stage)
        self._create_nullable(stage, [*columns, _ARRIVAL], staged_as)
        self._staged_rows[stage] = 0
        return stage

    def _create_nullable(
        self, table: TableName, columns: Sequence[LiveColumn], type_of: Callable[[ValueType], str]
    ) -> None:
        parts = []
        for column in columns:
            # With the target's collations, keys that are one there are one here.
            collation = f" COLLATE {column.collation}" if column.collation else ""
            parts.append(f"{self.dialect.quote(column.name)} {type_of(column.type)}{collation} NULL")
        self.execute(f"CREATE TABLE {self.dialect.table(table)} ({', '.join(parts)})")

    def seconds_sql(self, value: str, kind: ValueType) -> str:
        return comparing.seconds_sql(value, kind)

    def changed_rows_sql(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> str:
        return comparing.changed_rows_sql(self.dialect, table, stage, columns, key)

    def upsert(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> None:
        target, source = f"{self.dialect.table(table)} AS present", f"{self.dialect.table(stage)} AS incoming"
        same_key = " AND ".join(f"present.{name} = incoming.{name}" for name in map(self.dialect.quote, key))
        # A key that is equal may still be spelt anew: 'a' as 'A', an instant with another offset.
        updated = [it.name for it in columns if it.name not in key or it.type.kind in (Kind.TEXT, Kind.TIMESTAMPTZ)]
        assignments = ", ".join(f"{name} = incoming.{name}" for name in map(self.dialect.quote, updated))
        names = [column.name for column in columns]
        self.execute(
            f"{_lock_sql(f'upsert {table}')}; "  # or two windows could both find a key missing
            + f"UPDATE present SET {assignments} FROM {target} JOIN {source} ON {same_key}; " * bool(updated)
            + f"INSERT INTO {self.dialect.table(table)} ({self.names(names)}) SELECT {self.names(names, 'incoming.')} "
            f"FROM {source} WHERE NOT EXISTS (SELECT 1 FROM {target} WHERE {same_key})"
        )
