"""What a target database must provide. Statements that every database spells alike are written here."""

from __future__ import annotations

import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from bollhav.definition.columns import Column, Index, SqlColumn
from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.definition.target import Staging
from bollhav.errors import DataError, TargetError, did_you_mean
from bollhav.intervals import TZInterval
from bollhav.values.types import Kind, LiveColumn, ValueType
from bollhav.writing.key_log import KeyLog
from bollhav.writing.statements import Statement

if TYPE_CHECKING:
    import pyarrow as pa

    from bollhav.writing.changed_times import ChangedTimes
    from bollhav.writing.partition import Partition

ARRIVAL = "z_bollhav_arrival"  # a staging table's column that numbers its rows as they came
# The columns that say, beside a query's own, which of several windows a row is from. The first window's place is 1.
PLACE, SINCE, UNTIL = "z_bollhav_place", "z_bollhav_since", "z_bollhav_until"
OPEN_TRANSACTION = "the connection has an open transaction; commit it first, or connect with autocommit=True"
UNIT_ENDED = "the window's transaction has ended; a body must not commit or roll back"

_RACE_RETRIES = 5

R = TypeVar("R")
Views = Mapping[TableName, Callable[[], str]]  # gives the query of each view that a model makes
StandIns = Mapping[str, Sequence[LiveColumn]]  # empty tables for a query to read, by their quoted names


def missing_from_query(column: LiveColumn, given: Iterable[str]) -> DataError:
    return DataError(f"its query has no column {column.name!r}{did_you_mean(column.name, given)}")


def unfit_in_query(column: LiveColumn, value: str) -> DataError:
    shown = "a value that does not fit" if column.sensitive else repr(value)
    return DataError(f"column {column.name!r} is {column.type.sql} but the query gives {shown}; round or cast it there")


@dataclass(frozen=True)
class LiveTable:
    """A table or view as the database has it."""

    is_view: bool
    columns: Mapping[str, LiveColumn]
    keys: Sequence[frozenset[str]]  # the columns of the primary key, and then of each unconditional unique index
    indexes: frozenset[str]
    made_by_us: bool
    is_plain: bool = True  # false where it has rules that a bulk load would pass by
    cascades_to: Sequence[str] = ()  # the tables whose rows a DELETE here would delete or change
    has_row_policies: bool = False  # that apply to this role
    policies_allow_delete: bool = True
    indexed: Sequence[str] = ()  # the columns with which an unconditional index begins


class OpenTransaction(NamedTuple):
    process: int
    began: datetime | None  # None where this role may not know
    identity: str | None


class Backend(ABC):
    """One connection to one database. SQL is passed as final text: nothing in it is a placeholder."""

    database: ClassVar[Database]
    indexes_partition_column = False  # whether `create_table` always does so itself
    guards_partition = False  # whether `insert_query_within` may write the target itself, and needs no staging table
    skips_unchanged_rows = False  # whether `upsert` writes only the rows of `changed_rows_sql`
    fewest_new_rows: int | None = None  # that `load_if_new` takes, if it takes any
    subquery_fence = ""  # ends a subquery that the planner is to run as it stands

    def __init__(self, conn: Any) -> None:
        self.conn = conn
        self.dialect = DIALECTS[self.database]
        self._asked_clock: tuple[datetime, float] | None = None
        self._tables_seen: set[TableName] = set()

    # Statements and transactions

    @abstractmethod
    def borrowed(self) -> AbstractContextManager[None]:
        """Puts an idle connection in autocommit for a while. One with an open transaction is refused."""

    @abstractmethod
    def execute(self, sql: str) -> int:
        """Runs a statement, and returns the number of rows that it changed."""

    @abstractmethod
    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Runs statements, and returns the rows of the last."""

    def rows_of_frequent_query(self, sql: str, text: str | None = None) -> list[tuple[Any, ...]]:
        """Does `rows` for one query that comes often, so that its plan is worth keeping. The last `$1` is `text`."""
        return self.rows(sql if text is None else self.dialect.text(text).join(sql.rsplit("$1", 1)))

    @abstractmethod
    def begin(self, lock: str | None = None) -> None:
        """Starts a transaction that only `commit` can commit, holding `lock` if one is named."""

    @abstractmethod
    def commit(self, last_statement: str | None = None) -> None:
        """Fails if the transaction is no longer the one that `begin` started."""

    def commit_after(self, statements: Sequence[Statement]) -> None:
        """Does `commit` with last statements that come again and again."""
        self.commit("; ".join(map(str, statements)))

    @abstractmethod
    def rollback(self) -> None:
        """Also where the connection is broken or a statement was interrupted. It never raises."""

    @property
    @abstractmethod
    def in_transaction(self) -> bool: ...

    @property
    @abstractmethod
    def closed(self) -> bool:
        """Whether the connection is closed or known to be broken."""

    @abstractmethod
    def lock_sql(self, name: str) -> str:
        """Returns statements that wait for an exclusive lock, which lasts until the transaction ends."""

    def lock(self, name: str) -> None:
        self.execute(self.lock_sql(name))

    @abstractmethod
    def clock(self) -> datetime:
        """Asks the server for the time by its clock."""

    def now(self) -> datetime:
        """Returns the time by the server's clock, which it asks once."""
        if self._asked_clock is None:
            self._asked_clock = self.clock(), time.monotonic()
        then, asked_at = self._asked_clock
        return then + timedelta(seconds=time.monotonic() - asked_at)

    @property
    def changes_block_readers(self) -> bool:
        """Whether readers of a table wait from `hide_changes` until the commit, so that it is best called late."""
        return False

    def hide_changes(self, table: TableName) -> None:  # noqa: B027
        """Called before rows change. Readers must see all that the transaction does to the table, or none of it."""

    @abstractmethod
    def cancel(self) -> None:
        """Stops the running statement on the server. It may be called from another thread or a signal handler."""

    @abstractmethod
    def is_transient(self, error: BaseException) -> bool:
        """Whether the error is a lost race, such as a deadlock, which running the window again mends."""

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[None]:
        try:
            self.begin(lock)
            yield
            self.commit()
        except BaseException:
            self.rollback()
            raise

    def retry_on_conflict(self, work: Callable[[], R]) -> R:
        """Does the work, and again if it loses a race. It must be a whole transaction, or none."""
        for losses in range(1, _RACE_RETRIES + 1):
            try:
                return work()
            except Exception as error:
                if self.closed or not self.is_transient(error):
                    raise
                time.sleep(random.uniform(0, 0.05 * losses))
        return work()

    # The catalog

    @abstractmethod
    def describe(self, table: TableName) -> LiveTable | None: ...

    def exists(self, table: TableName) -> bool:
        return self.describe(table) is not None

    def has_table(self, table: TableName) -> bool:
        """Returns whether one of our own tables exists. We never drop those, so a yes is remembered."""
        if table not in self._tables_seen and self.exists(table):
            self._tables_seen.add(table)
        return table in self._tables_seen

    def schemas_with(self, table: str) -> list[str]:
        """Returns the schemas that have a table of this name, as far as the role may see it."""
        where = f"TABLE_NAME = {self.dialect.text(table)}"
        return sorted(it for (it,) in self.rows(f"SELECT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE {where}"))

    def tables_in(self, schema: str) -> list[str]:
        """Returns the names of a schema's tables and views."""
        where = f"TABLE_SCHEMA = {self.dialect.text(schema)}"
        return [name for (name,) in self.rows(f"SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE {where}")]

    @abstractmethod
    def has_schema(self, schema: str) -> bool: ...

    @abstractmethod
    def value_type(self, column: Column) -> ValueType:
        """The type that `describe` reports for a column created from this declaration."""

    # DDL

    @abstractmethod
    def create_table(self, table: TableName, columns: Sequence[Column], keys: Sequence[str]) -> None:
        """`keys` are ready-made constraint clauses. The table is marked as made by us."""

    @abstractmethod
    def alter_type_sql(self, table: TableName, column: Column) -> str:
        """Returns the statement that gives a column its declared type."""

    def change_type(self, table: TableName, column: Column) -> None:
        """Gives a column a type that holds all of its values."""
        self.execute(self.alter_type_sql(table, column))

    @abstractmethod
    def rename_column(self, table: TableName, old: str, new: str) -> None: ...

    def drop_column(self, table: TableName, name: str) -> None:
        self.execute(f"ALTER TABLE {self.dialect.table(table)} DROP COLUMN {self.dialect.quote(name)}")

    @abstractmethod
    def allow_nulls(self, table: TableName, column: LiveColumn) -> None: ...

    @abstractmethod
    def comment_on(self, table: TableName, column: Column) -> None:
        """Makes a column's comment its description, or takes the comment away if it has none."""

    @abstractmethod
    def rename_table(self, old: TableName, new: TableName) -> None:
        """Renames a table or a view, also into another schema, which exists."""

    @abstractmethod
    def under_views(self, table: TableName, change: Callable[[], None], managed: Views) -> None:
        """Makes a change to a table or view inside a transaction. The views that are built on it work afterwards too.

        They keep their grants, owners and comments. One whose query no longer works gets its `managed` query. It raises
        a TargetError if there is none.
        """

    @abstractmethod
    def keeping_rights(self, table: TableName) -> AbstractContextManager[None]:
        """Surrounds dropping a table and creating it again, which keeps its grants, its owner and its comments."""

    @abstractmethod
    def replace_view(self, view: TableName, query: str, managed: Callable[[], Views] = dict) -> None:
        """Creates the view or gives it a new query, keeping its grants. `managed` gives what `under_views` takes."""

    @abstractmethod
    def dependants_outside(self, schemas: Sequence[str]) -> list[str]:
        """What lives in other schemas and needs something in these."""

    @abstractmethod
    def drop_with_contents(self, schemas: Sequence[str]) -> None: ...

    def drop_schemas(self, schemas: Sequence[str]) -> None:
        """Drops them with all that they hold, and nothing outside them. Outside a transaction it may take several."""
        if outside := self.dependants_outside(schemas):
            raise TargetError(f"dropping {', '.join(schemas)} would take {', '.join(outside)} along; drop that first")
        self.drop_with_contents(schemas)

    def create_schema(self, schema: str) -> None:
        self.execute(f"CREATE SCHEMA {self.dialect.quote(schema)}")

    def add_column(self, table: TableName, column: Column) -> None:
        self.execute(f"ALTER TABLE {self.dialect.table(table)} ADD {self.column_sql(column)}")

    def create_index(self, table: TableName, index: Index) -> None:
        self.execute(self.index_sql(table, index))

    def index_sql(self, table: TableName, index: Index) -> str:
        kind = "UNIQUE INDEX" if index.unique else "INDEX"
        sql = f"CREATE {kind} {self.names([index.name])} ON {self.dialect.table(table)} ({self.names(index.columns)})"
        if index.included:
            sql += f" INCLUDE ({self.names(index.included)})"
        return f"{sql} WHERE {index.filter}" if index.filter else sql

    def column_sql(self, column: Column) -> str:
        kind = column.sql_type
        if isinstance(column, SqlColumn) and column.collation:
            kind += f" COLLATE {column.collation}"
        return f"{self.dialect.quote(column.name)} {kind} {'NULL' if column.nullable else 'NOT NULL'}"

    # Rows

    def loads_directly(self, live: LiveTable, columns: Sequence[LiveColumn]) -> bool:
        """Whether `load` may write these columns of the table itself. If not, it gets a staging table."""
        return True

    @abstractmethod
    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table, model: str, first_row: int) -> None:
        """Bulk-loads rows that `conform` has typed for these columns. The last two arguments are for messages."""

    @abstractmethod
    def insert_query(self, table: TableName, columns: Sequence[LiveColumn], query: str, tz: tzinfo) -> int:
        """Inserts a SELECT's rows by column name, exactly or not at all. Zoneless times are read in `tz`."""

    def insert_query_within(
        self,
        table: TableName,
        columns: Sequence[LiveColumn],
        query: str,
        tz: tzinfo,
        partition: Partition | None,
        times: ChangedTimes | None,
    ) -> int:
        """Does `insert_query`, and refuses rows outside the partition. It looks for them in all of `table`.

        Only a backend that `guards_partition` is given `times`, to which it adds the rows.
        """
        count = self.insert_query(table, columns, query, tz)
        if partition:
            column = self.dialect.quote(partition.column.name)
            [(outsiders, value)] = self.rows(
                f"SELECT COUNT(*), MIN({column}) FROM {self.dialect.table(table)} "
                f"WHERE {column} IS NULL OR NOT ({partition.condition()})"
            )
            if outsiders:
                raise partition.outside(value)
        return count

    @abstractmethod
    def describe_query(self, query: str, stand_ins: StandIns) -> list[LiveColumn]:
        """Has the server check a SELECT, and returns its columns. It changes nothing. Call it outside a transaction."""

    def stand_ins_sql(self, stand_ins: StandIns) -> str:
        """Returns the common table expressions, with no WITH before them, that stand in for tables."""

        def select(columns: Sequence[LiveColumn]) -> str:
            return ", ".join(f"CAST(NULL AS {it.type.sql}) AS {self.dialect.quote(it.name)}" for it in columns)

        return ", ".join(f"{name} AS (SELECT {select(columns)})" for name, columns in stand_ins.items())

    @abstractmethod
    def run_over_windows(self, beside: TableName, query: str, windows: Sequence[TZInterval], tz: tzinfo) -> TableName:
        """Runs a query whose bounds are the columns SINCE and UNTIL for each window, into a table that is returned.

        That has PLACE, SINCE and UNTIL beside the query's columns. It lives within the transaction.
        """

    def in_order_of_windows(self, scratch: TableName) -> str:
        """Returns a query of the rows from `run_over_windows`."""
        return f"SELECT * FROM {self.dialect.table(scratch)}"

    def is_in_own_window_sql(self, scratch: TableName, column: LiveColumn) -> str:
        """Returns a condition on the rows from `run_over_windows`: that by `column` each is in its own window."""
        bound = self.dialect.instant_type if column.type.kind is Kind.TIMESTAMPTZ else self.dialect.wall_clock_type
        value = f"CAST({self.dialect.quote(column.name)} AS {bound})"
        return f"{value} >= CAST({SINCE} AS {bound}) AND {value} < CAST({UNTIL} AS {bound})"

    def can_pipe_from(self, source: Backend, columns: Sequence[LiveColumn]) -> bool:
        """Returns whether `pipe` may be called."""
        return False

    def pipe(
        self,
        source: Backend,
        table: TableName,
        columns: Sequence[LiveColumn],
        query: str,
        tz: tzinfo,
        partition: Partition | None,
    ) -> int:
        """Does `insert_query_within` for a query of another database, without making a Python value of any row."""
        raise TypeError(f"{type(self).__name__} has no pipe")

    @abstractmethod
    def stream(self, query: Any, params: Any, size: int) -> Iterator[pa.Table]:
        """A SELECT's rows, `size` at a time. The connection may be written to between two frames."""

    def stream_in_zone(self, query: Any, params: Any, size: int, tz: tzinfo) -> Iterator[pa.Table]:
        """Does `stream`, reading dates and zoneless times in `tz` where sessions have a zone."""
        return self.stream(query, params, size)

    def open_transactions(self, tables: Sequence[TableName]) -> list[OpenTransaction]:
        """Returns other clients' transactions that may still add rows to these tables, where the server tells."""
        return []

    def stream_for_loading(self, query: Any, size: int, *, is_target: bool = True) -> Iterator[pa.Table]:
        """Does `stream` for a table to take: in whatever types lose the least, however unhandy.

        Unless it `is_target`, nothing else uses the connection before the last frame has been taken.
        """
        return self.stream(query, None, size)

    @abstractmethod
    def create_stage(self, stage: TableName, columns: Sequence[LiveColumn], staging: Staging | None) -> TableName:
        """An empty table of these columns, all nullable, and ARRIVAL. Returns the name that it really has."""

    def drop_table(self, table: TableName) -> None:
        """Drops a model's table, which is about to be made again."""
        self.execute(f"DROP TABLE {self.dialect.table(table)}")

    def drop_stage(self, stage: TableName, rows: int) -> None:
        self.execute(f"DROP TABLE {self.dialect.table(stage)}")

    @abstractmethod
    def seconds_sql(self, value: str, kind: ValueType) -> str:
        """Returns a date or timestamp as whole seconds since 1970: by UTC if it is an instant, else as it stands."""

    def key_log(self, table: TableName, key: Sequence[LiveColumn]) -> KeyLog:
        return KeyLog(self, table, key)

    def prepare_to_join(self, stage: TableName, key: Sequence[str], rows: int) -> None:  # noqa: B027
        """Called before a staging table of about that many rows is compared with its target or merged into it."""

    @abstractmethod
    def differs_sql(self, columns: Sequence[LiveColumn], one: str, other: str) -> str:
        """Returns a condition that is true unless two rows have the very same values. Each has a prefix, like `a.`."""

    @abstractmethod
    def changed_rows_sql(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> str:
        """Returns what follows FROM in a query of the rows that `upsert` would add or change. It can take an AND.

        The staged row is `incoming`. The table's is `present`, which is all NULL where the key is new.
        """

    @abstractmethod
    def upsert(
        self, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str], rows: int
    ) -> None:
        """Updates and adds from a staging table of about that many rows, in which no key is NULL or repeated."""

    def load_if_new(
        self, table: TableName, key: Sequence[LiveColumn], rows: pa.Table, load: Callable[[], None], lock: str | None
    ) -> bool:
        """A short cut for an upsert: calls `load` if every key is new, and it can take `lock` without waiting.

        False means that no row was written.
        """
        return False

    def in_zone(self, tz: tzinfo) -> AbstractContextManager[None]:
        """For a source's connection: queries read dates and zoneless times in `tz`, where sessions have a zone."""
        return nullcontext()

    def as_text(self, query: Any) -> str:
        """A query as a string, where the driver has objects of its own for SQL."""
        return str(query)

    def names(self, names: Sequence[str], prefix: str = "") -> str:
        return ", ".join(prefix + self.dialect.quote(name) for name in names)
