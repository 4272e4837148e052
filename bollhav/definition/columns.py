"""Columns and indexes, as far as they are alike in every database."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import ClassVar

from bollhav.definition.dialect import Database
from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError

_TIME = re.compile(r"(?i)\s*(date|(small)?datetime\w*|timestamp\w*)\b[^\[]*$")
_INSTANT = re.compile(r"(?i)timestamptz|with time zone|datetimeoffset")


@dataclass(frozen=True)
class Column(Validated):
    """What `PostgresColumn` and `MssqlColumn` share."""

    database: ClassVar[Database | None]

    name: str
    """Its name, exactly as the table is to spell it."""
    nullable: bool = True
    """False refuses a window in which a row has no value here."""
    _: KW_ONLY
    data_type: Enum
    """Its type."""
    primary_key: bool = False
    """Whether it is part of the primary key, on which an upsert merges."""
    unique: bool = False
    """Whether it is part of the one unique key, on which an upsert merges if there is no primary key."""
    partition_on: bool = False
    """Whether its time says which window a row belongs to."""
    precision: int | None = None
    """The number of digits in a decimal, or in the seconds of a time."""
    scale: int | None = None
    """The number of a decimal's digits that follow the point."""
    length: int | None = None
    """The most characters or bytes that a value may have. None is no limit."""
    sensitive: bool = False
    """True hides its values in errors and in samples of rows."""
    description: str | None = None
    """A text that is stored as the column's comment."""
    renamed_from: str | None = None
    """The name that it had before. The table's column is renamed, with its values."""

    @property
    def type_name(self) -> str:
        """The type with no length or precision."""
        return str(self.data_type.value)

    @property
    def sql_type(self) -> str:
        """The type as DDL spells it, with its length or precision."""
        sizes = [str(size) for size in (self.length, self.precision, self.scale) if size is not None]
        return f"{self.type_name}({','.join(sizes)})" if sizes else self.type_name

    @property
    def can_be_key(self) -> bool:
        """Whether the database takes its type in a key or an index."""
        return not self.sql_type.upper().endswith("(MAX)")

    @property
    def key_bytes(self) -> int:
        """The most bytes that a value takes in a key, where the database limits keys by their declared size."""
        return 0

    @property
    def holds_time(self) -> bool:
        return _TIME.match(self.type_name) is not None

    @property
    def holds_instants(self) -> bool:
        """Whether its times carry a zone or an offset."""
        return _INSTANT.search(self.type_name) is not None

    def _validate(self) -> None:
        if self.primary_key:
            self._set("nullable", False)
        if self.scale is not None and self.precision is not None and self.scale > self.precision:
            raise DefinitionError(f"column {self.name!r}: scale {self.scale} is more than precision {self.precision}")
        if self.length is not None and self.length < 1:
            raise DefinitionError(f"column {self.name!r}: length is at least 1; leave it out for no limit")


class _Spelt(Enum):
    IN_SQL = ""


@dataclass(frozen=True)
class SqlColumn(Column):
    """A column whose type is spelt in SQL, or is yet to be found from the model's query or source."""

    database = None

    _: KW_ONLY
    data_type: Enum = _Spelt.IN_SQL
    type: str | None = None
    collation: str | None = None

    @property
    def type_name(self) -> str:
        return self.type or ""

    @property
    def holds_time(self) -> bool:
        return self.type is None or super().holds_time

    @property
    def holds_instants(self) -> bool:
        return self.type is None or super().holds_instants


@dataclass(frozen=True)
class Index(Validated):
    """An index that is created with the table, or added to it."""

    name: str
    """Its name in the database."""
    columns: Sequence[str]
    """The columns of its key, in order."""
    unique: bool = False
    """Whether two rows may not have the same key."""
    filter: str | None = None
    """A SQL condition for the rows that it holds."""
    included: Sequence[str] = ()
    """Columns that it stores without their being part of its key."""

    def _validate(self) -> None:
        if not self.columns:
            raise DefinitionError(f"index {self.name!r} names no column")
