"""Where a model's rows land, and how they meet the rows that are there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any

from bollhav.definition.columns import Column, Index, SqlColumn
from bollhav.definition.dialect import DIALECTS, Database, Dialect, TableName
from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError, did_you_mean

TARGET_DSN = "TARGET_DSN"
VALID_FROM, VALID_TO = "valid_from", "valid_to"  # the columns that HISTORY adds


class WriteMode(Enum):
    """How a window's rows meet those that are in the table."""

    APPEND = "APPEND"
    """They are added, once."""
    UPSERT_NO_DELETE = "UPSERT_NO_DELETE"
    """They are merged on the key, and a later window's row wins."""
    RECREATE_PARTITION = "RECREATE_PARTITION"
    """They replace all that the table has for that window, by the `partition_on` column."""
    HISTORY = "HISTORY"
    """Each version of a key is kept, with `valid_from` and `valid_to`.

    A `partition_on` column says when each row changed. With none, each window is a whole snapshot.
    """


@dataclass(frozen=True)
class Staging(Validated):
    """A side table that collects a window's rows, so that they reach the target in one step.

    That keeps the locks on the target short. A window is all or nothing without it too. The table is temporary, or it
    is made and dropped in the window's transaction, so a crash leaves none behind.
    """

    schema: str | None = None
    """The schema in which to make an ordinary table, in place of a temporary one."""
    table_prefix: str | None = None
    """How the name of that ordinary table begins."""
    keep_after_apply: bool = False
    """True leaves the table there, for you to look at."""
    write_mode: WriteMode = WriteMode.APPEND
    """How rows enter the side table: APPEND, or UPSERT_NO_DELETE to merge them on the key."""

    @property
    def has_a_place(self) -> bool:
        """Whether it asks for an ordinary table, where a temporary one would do otherwise."""
        return bool(self.schema or self.table_prefix or self.keep_after_apply)

    def _validate(self) -> None:
        if self.write_mode not in (WriteMode.APPEND, WriteMode.UPSERT_NO_DELETE):
            raise DefinitionError("a staging table starts empty, so its write_mode is APPEND or UPSERT_NO_DELETE")


def with_suffix(schema: str, suffix: str | None) -> str:
    return f"{schema}_{suffix}" if suffix else schema


@dataclass(frozen=True)
class Target(Validated):
    """The table that a model writes, and how each window's rows meet those that are there."""

    name: str
    """The name of the table."""
    _: KW_ONLY
    schema: str | None = None
    """Its schema, which is created if it is missing. By default it is `public`, or `dbo` on SQL Server."""
    catalog: str | None = None
    """The first part of the model's full name. It is a label, and does not choose the connection."""
    database: Database | None = None
    """The kind of database. By default it follows from the columns, or else from the connection."""
    columns: Sequence[Column] = ()
    """Its columns. They may be left out if the model has a query, or if the table exists already."""
    indexes: Sequence[Index] = ()
    """Indexes to create, each if the table has none of that name."""
    write_mode: WriteMode | None = None
    """By default it is APPEND for a model with batching. A model with none has all its rows replaced."""
    staging: Staging | None = None
    """A side table that the rows go through."""
    dsn_env_var: str | None = None
    """The environment variable that holds the connection string. By default it is `TARGET_DSN`."""
    recreate_table: bool = False
    """True makes the table anew, in the transaction that fills it again."""
    truncate_table: bool = False
    """True empties the table, in the transaction that fills it again."""
    schema_suffix_appendix: str | None = None
    """A strftime pattern that is added to a sandbox's suffix, such as `%y%V` for the week."""
    key: Sequence[str] = ()
    """The columns of the primary key, by name. It is for a model that leaves out `columns`."""
    partition_on: str | None = None
    """The column that says which window a row belongs to, by name. It is for a model that leaves out `columns`."""
    finds_columns: bool = False
    """True takes the columns from the model's query, and `columns` only says more about some of them."""
    follows_deletes: bool = False
    """True has an upsert lose the rows that its windows no longer give, if its query is text that reads only models."""
    kept_columns: Sequence[str] = ()
    """Columns that the model no longer has, and that are to stay in the table with their values."""
    dropped_columns: Sequence[str] = ()
    """Columns that the model no longer has, and that are to be dropped from the table."""
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """Data of your own, which bollhav does not read."""
    suffix: str | None = field(default=None, init=False)  # the sandbox that it is in
    stored_as: TableName | None = field(default=None, init=False)  # in a plan, its table before that is renamed

    def in_sandbox(self, suffix: str | None) -> "Target":
        """Returns the same target in a sandbox, or itself where there is none."""
        if not suffix:
            return self
        target = self._copy(suffix=suffix)
        target.dialect.check_name(target.table.schema or "", f"{target.declared_name}: the suffixed schema")
        return target

    def in_production(self) -> "Target":
        return self._copy(suffix=None)

    def stored_at(self, table: TableName | None) -> "Target":
        return self._copy(stored_as=table)

    def with_columns(self, database: Database, columns: Sequence[Column]) -> "Target":
        """Returns the target with the columns that have been found for it."""
        target = self._copy(database=database, columns=tuple(columns), finds_columns=False)
        target._check()
        return target

    @property
    def stored_columns(self) -> Sequence[Column]:
        """The columns of its table: the model's own, and those that HISTORY adds."""
        if self.write_mode is not WriteMode.HISTORY or not self.columns:
            return self.columns
        has_zone = self.window_column is None or self.window_column.holds_instants
        kind = self.dialect.instant_type if has_zone else self.dialect.wall_clock_type
        return (*self.columns, SqlColumn(VALID_FROM, type=kind, primary_key=True), SqlColumn(VALID_TO, type=kind))

    @property
    def stored_keys(self) -> tuple[list[str], list[str]]:
        """The primary key and the other unique key of its table. Either may be empty."""
        if self.write_mode is WriteMode.HISTORY:
            return [*self.merge_key, VALID_FROM], []
        return self.primary_key, self.unique_key if set(self.unique_key) != set(self.primary_key) else []

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.database]

    @property
    def connection(self) -> str:
        """The name of the variable that holds its DSN."""
        return self.dsn_env_var or TARGET_DSN

    @cached_property
    def declared_name(self) -> str:
        """`catalog.schema.name` with no suffix: the model's identity in every environment."""
        return ".".join(filter(None, (self.catalog, self.schema, self.name)))

    @property
    def full_name(self) -> str:
        """`catalog.schema.name`, with the sandbox's suffix on the schema."""
        return ".".join(filter(None, (self.catalog, self.schema_resolved, self.name)))

    @property
    def schema_resolved(self) -> str | None:
        """Its schema, with the sandbox's suffix."""
        return with_suffix(self.schema or self.dialect.default_schema, self.suffix) if self.suffix else self.schema

    @property
    def name_resolved(self) -> str:
        """Its name in the database, which is the same in every sandbox."""
        return self.name

    @property
    def table(self) -> TableName:
        return self.stored_as or TableName(self.schema_resolved or self.dialect.default_schema, self.name)

    @property
    def primary_key(self) -> list[str]:
        return [column.name for column in self.columns if column.primary_key]

    @property
    def unique_key(self) -> list[str]:
        return [column.name for column in self.columns if column.unique]

    @property
    def merge_key(self) -> list[str]:
        return self.primary_key or self.unique_key

    @property
    def partition_column(self) -> Column | None:
        return next((column for column in self.columns if column.partition_on), None)

    @property
    def partitioned_by(self) -> str | None:
        """The name of its `partition_on` column, if it has one."""
        return self.partition_column.name if self.partition_column else None

    @property
    def window_column(self) -> Column | None:
        """The column that says which window a row belongs to: the `partition_on` one, if it holds times."""
        column = self.partition_column
        return column if column and column.holds_time else None

    @property
    def has_types(self) -> bool:
        """Whether it declares any column with a type."""
        return any(column.type_name for column in self.columns)

    @property
    def starts_afresh(self) -> bool:
        return self.truncate_table or self.recreate_table

    def _validate(self) -> None:
        self._set("schema", self.schema or None)
        if self.database is None and self.columns:
            self._set("database", self.columns[0].database)
        if self.key or self.partition_on:
            self._set("columns", self._marked_columns())
        self._check()

    def _marked_columns(self) -> tuple[Column, ...]:
        """Returns the columns with what `key` and `partition_on` say of them."""
        columns = {column.name: column for column in self.columns}
        marks = [(name, "primary_key") for name in self.key] + [(self.partition_on, "partition_on")]
        for name, mark in marks:
            if name and name not in columns and self.columns and not self.finds_columns and self.has_types:
                raise DefinitionError(f"{self.declared_name}: {name!r} is not a column{did_you_mean(name, columns)}")
            if name:
                columns[name] = replace(columns.get(name) or SqlColumn(name), **{mark: True})  # type: ignore[arg-type]
        return tuple(columns.values())

    def _check(self) -> None:
        self.dialect.check_name(self.name, "the table name")
        if self.schema is not None:
            self.dialect.check_name(self.schema, f"{self.declared_name}: the schema name")
        if problem := self._column_problem() or self._index_problem() or self._key_problem() or self._write_problem():
            raise DefinitionError(f"{self.declared_name}: {problem}")

    def _column_problem(self) -> str | None:
        for column in self.columns:
            self.dialect.check_name(column.name, f"{self.declared_name}: the column name")
            if column.database not in (None, self.database):
                return f"column {column.name!r} is a {type(column).__name__}, but the database is {self.database}"
        for name, times in Counter(self.dialect.fold(column.name) for column in self.stored_columns).items():
            if times > 1:
                return f"column {name!r} is declared twice, or is one that HISTORY adds"
        if gone := {column.name for column in self.columns} & {*self.kept_columns, *self.dropped_columns}:
            return f"it still has the column {min(gone)!r}, so that can be neither kept nor dropped"
        if sum(column.partition_on for column in self.columns) > 1:
            return "only one column can have partition_on=True"
        return None

    def _index_problem(self) -> str | None:
        names = [column.name for column in self.columns]
        for index in self.indexes:
            self.dialect.check_name(index.name, f"{self.declared_name}: the index name")
            for name in (*index.columns, *index.included):
                if name not in names and not self.finds_columns:
                    return f"index {index.name!r} names {name!r}, which is not a column{did_you_mean(name, names)}"
            for column in self.columns:
                if column.name in index.columns and not column.can_be_key:
                    return f"index {index.name!r} cannot be on {column.name!r}, a {column.sql_type}; give that a length"
        return None

    def _key_problem(self) -> str | None:
        keys = {"the primary key": self.primary_key, "the unique key": self.unique_key}
        keys.update((f"index {index.name!r}", list(index.columns)) for index in self.indexes)
        for what, names in keys.items():
            size = sum(column.key_bytes for column in self.columns if column.name in names)
            if problem := self.dialect.key_problem(size, is_primary=what == "the primary key"):
                return f"{what} ({', '.join(names)}) {problem}"
        return None

    def _write_problem(self) -> str | None:
        modes = (self.write_mode, self.staging.write_mode if self.staging else None)
        for mode in (WriteMode.UPSERT_NO_DELETE, WriteMode.HISTORY):
            if mode in modes and not (self.merge_key or self.finds_columns):
                return f"{mode.value} needs a key; mark columns with primary_key=True or unique=True, or name it in key"
        if self.write_mode is WriteMode.HISTORY and self.starts_afresh:
            return "HISTORY keeps every version, so it takes no truncate_table or recreate_table"
        if self.write_mode is WriteMode.RECREATE_PARTITION and not self.window_column:
            return "RECREATE_PARTITION needs a date or timestamp column with partition_on=True"
        if self.truncate_table and self.recreate_table:
            return "choose one of truncate_table and recreate_table"
        if self.recreate_table and not (self.columns or self.finds_columns):
            return "recreate_table needs the columns to create"
        return None
