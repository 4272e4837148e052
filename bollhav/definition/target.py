"""Where a model's rows land, and how they meet the rows that are there."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar

from bollhav.definition.dialect import DIALECTS, Database, Dialect, TableName
from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError, did_you_mean

TARGET_DSN = "TARGET_DSN"


class WriteMode(Enum):
    APPEND = "APPEND"
    UPSERT_NO_DELETE = "UPSERT_NO_DELETE"
    RECREATE_PARTITION = "RECREATE_PARTITION"


@dataclass(frozen=True)
class Column(Validated):
    """What `PostgresColumn` and `MssqlColumn` share."""

    database: ClassVar[Database]

    name: str
    nullable: bool = True
    _: KW_ONLY
    data_type: Enum
    primary_key: bool = False
    unique: bool = False
    partition_on: bool = False
    precision: int | None = None
    scale: int | None = None
    length: int | None = None
    sensitive: bool = False
    description: str | None = None

    @property
    def sql_type(self) -> str:
        """The type as DDL spells it, with its length or precision."""
        sizes = [str(size) for size in (self.length, self.precision, self.scale) if size is not None]
        return f"{self.data_type.value}({','.join(sizes)})" if sizes else str(self.data_type.value)

    @property
    def can_be_key(self) -> bool:
        """Whether the database takes its type in a key or an index."""
        return True

    @property
    def key_bytes(self) -> int:
        """The most bytes that a value takes in a key, where the database limits keys by their declared size."""
        return 0

    @property
    def holds_time(self) -> bool:
        return self.data_type.name.startswith(("DATETIME", "TIMESTAMP")) or self.data_type.name == "DATE"

    @property
    def holds_instants(self) -> bool:
        """Whether its times carry a zone or an offset."""
        return self.data_type.name in ("TIMESTAMPTZ", "DATETIMEOFFSET")

    def _validate(self) -> None:
        if self.primary_key:
            self._set("nullable", False)
        if self.scale is not None and self.precision is not None and self.scale > self.precision:
            raise DefinitionError(f"column {self.name!r}: scale {self.scale} is more than precision {self.precision}")
        if self.length is not None and self.length < 1:
            raise DefinitionError(f"column {self.name!r}: length is at least 1; leave it out for no limit")


@dataclass(frozen=True)
class Index(Validated):
    """`filter` is a SQL condition; `included` columns are stored in the index without being part of its key."""

    name: str
    columns: Sequence[str]
    unique: bool = False
    filter: str | None = None
    included: Sequence[str] = ()

    def _validate(self) -> None:
        if not self.columns:
            raise DefinitionError(f"index {self.name!r} names no column")


@dataclass(frozen=True)
class Staging(Validated):
    """A side table that takes a unit's rows before they reach the target in one step."""

    schema: str | None = None
    table_prefix: str | None = None
    keep_after_apply: bool = False
    write_mode: WriteMode = WriteMode.APPEND

    @property
    def has_a_place(self) -> bool:
        """Whether it asks for an ordinary table, where a temporary one would do otherwise."""
        return bool(self.schema or self.table_prefix or self.keep_after_apply)

    def _validate(self) -> None:
        if self.write_mode is WriteMode.RECREATE_PARTITION:
            raise DefinitionError("a staging table starts empty, so its write_mode is APPEND or UPSERT_NO_DELETE")


def with_suffix(schema: str, suffix: str | None) -> str:
    return f"{schema}_{suffix}" if suffix else schema


@dataclass(frozen=True)
class Target(Validated):
    name: str
    _: KW_ONLY
    schema: str | None = None
    catalog: str | None = None
    database: Database | None = None
    columns: Sequence[Column] = ()
    indexes: Sequence[Index] = ()
    write_mode: WriteMode | None = None
    staging: Staging | None = None
    dsn_env_var: str | None = None
    recreate_table: bool = False
    truncate_table: bool = False
    schema_suffix_appendix: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)
    suffix: str | None = field(default=None, init=False)  # the sandbox that it is in

    def in_sandbox(self, suffix: str | None) -> "Target":
        """Returns the same target in a sandbox, or itself where there is none."""
        if not suffix:
            return self
        target = self._copy(suffix=suffix)
        target.dialect.check_name(target.table.schema or "", f"{target.declared_name}: the suffixed schema")
        return target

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
        return ".".join(filter(None, (self.catalog, self.schema_resolved, self.name)))

    @property
    def schema_resolved(self) -> str | None:
        return with_suffix(self.schema or self.dialect.default_schema, self.suffix) if self.suffix else self.schema

    @property
    def name_resolved(self) -> str:
        return self.name

    @property
    def table(self) -> TableName:
        return TableName(self.schema_resolved or self.dialect.default_schema, self.name)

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
    def window_column(self) -> Column | None:
        """The column that says which window a row belongs to: the `partition_on` one, if it holds times."""
        column = self.partition_column
        return column if column and column.holds_time else None

    @property
    def starts_afresh(self) -> bool:
        return self.truncate_table or self.recreate_table

    def _validate(self) -> None:
        self._set("schema", self.schema or None)
        if self.database is None and self.columns:
            self._set("database", self.columns[0].database)
        self.dialect.check_name(self.name, "the table name")
        if self.schema is not None:
            self.dialect.check_name(self.schema, f"{self.declared_name}: the schema name")
        if problem := self._column_problem() or self._index_problem() or self._key_problem() or self._write_problem():
            raise DefinitionError(f"{self.declared_name}: {problem}")

    def _column_problem(self) -> str | None:
        for column in self.columns:
            self.dialect.check_name(column.name, f"{self.declared_name}: the column name")
            if column.database is not self.database:
                return f"column {column.name!r} is a {type(column).__name__}, but the database is {self.database}"
        for name, times in Counter(self.dialect.fold(column.name) for column in self.columns).items():
            if times > 1:
                return f"column {name!r} is declared twice"
        if sum(column.partition_on for column in self.columns) > 1:
            return "only one column can have partition_on=True"
        return None

    def _index_problem(self) -> str | None:
        names = [column.name for column in self.columns]
        for index in self.indexes:
            self.dialect.check_name(index.name, f"{self.declared_name}: the index name")
            for name in (*index.columns, *index.included):
                if name not in names:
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
        if WriteMode.UPSERT_NO_DELETE in modes and not self.merge_key:
            return "UPSERT_NO_DELETE needs a key; mark columns with primary_key=True or unique=True"
        if self.write_mode is WriteMode.RECREATE_PARTITION and not self.window_column:
            return "RECREATE_PARTITION needs a date or timestamp column with partition_on=True"
        if self.truncate_table and self.recreate_table:
            return "choose one of truncate_table and recreate_table"
        if self.recreate_table and not self.columns:
            return "recreate_table needs the columns to create"
        return None
