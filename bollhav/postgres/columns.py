"""What a model file declares about a Postgres table."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum

from bollhav.definition.columns import Column, Index
from bollhav.definition.dialect import Database
from bollhav.definition.target import Staging
from bollhav.errors import DefinitionError


class PostgresType(Enum):
    """The type of a Postgres column. Each member is the type of that name, and `TEXT_ARRAY` is `TEXT[]`."""

    BIGINT = "BIGINT"
    BIGSERIAL = "BIGSERIAL"
    BIT = "BIT"
    BOOLEAN = "BOOLEAN"
    BOX = "BOX"
    BYTEA = "BYTEA"
    CHAR = "CHAR"
    CHARACTER_VARYING = "CHARACTER VARYING"
    CIDR = "CIDR"
    CIRCLE = "CIRCLE"
    DATE = "DATE"
    DATERANGE = "DATERANGE"
    DATEMULTIRANGE = "DATEMULTIRANGE"
    DECIMAL = "DECIMAL"
    DOUBLE_PRECISION = "DOUBLE PRECISION"
    FLOAT4 = "FLOAT4"
    FLOAT8 = "FLOAT8"
    INET = "INET"
    INT2 = "INT2"
    INT4 = "INT4"
    INT4MULTIRANGE = "INT4MULTIRANGE"
    INT4RANGE = "INT4RANGE"
    INT8 = "INT8"
    INT8MULTIRANGE = "INT8MULTIRANGE"
    INT8RANGE = "INT8RANGE"
    INTEGER = "INTEGER"
    INTERVAL = "INTERVAL"
    JSON = "JSON"
    JSONB = "JSONB"
    LINE = "LINE"
    LSEG = "LSEG"
    MACADDR = "MACADDR"
    MACADDR8 = "MACADDR8"
    MONEY = "MONEY"
    NUMMULTIRANGE = "NUMMULTIRANGE"
    NUMRANGE = "NUMRANGE"
    NUMERIC = "NUMERIC"
    PATH = "PATH"
    POINT = "POINT"
    POLYGON = "POLYGON"
    REAL = "REAL"
    SERIAL = "SERIAL"
    SMALLINT = "SMALLINT"
    SMALLSERIAL = "SMALLSERIAL"
    TEXT = "TEXT"
    TEXT_ARRAY = "TEXT[]"
    TIME = "TIME"
    TIMETZ = "TIMETZ"
    TIMESTAMP = "TIMESTAMP"
    TIMESTAMPTZ = "TIMESTAMPTZ"
    TSMULTIRANGE = "TSMULTIRANGE"
    TSQUERY = "TSQUERY"
    TSRANGE = "TSRANGE"
    TSTZMULTIRANGE = "TSTZMULTIRANGE"
    TSTZRANGE = "TSTZRANGE"
    TSVECTOR = "TSVECTOR"
    UUID = "UUID"
    VARBIT = "VARBIT"
    VARCHAR = "VARCHAR"
    XML = "XML"


_TAKES = {
    "length": {"CHAR", "CHARACTER_VARYING", "VARCHAR", "BIT", "VARBIT"},
    "precision": {"DECIMAL", "NUMERIC", "TIME", "TIMETZ", "TIMESTAMP", "TIMESTAMPTZ", "INTERVAL"},
    "scale": {"DECIMAL", "NUMERIC"},
}


@dataclass(frozen=True)
class PostgresColumn(Column):
    """A column of a Postgres table."""

    database = Database.POSTGRES

    _: KW_ONLY
    data_type: PostgresType = PostgresType.TEXT
    """Its type. TEXT has no limit, whatever `length` says; use VARCHAR for one."""

    def _validate(self) -> None:
        super()._validate()
        if self.data_type.name.endswith("SERIAL"):
            self._set("nullable", False)
        if self.data_type is PostgresType.TEXT:
            self._set("length", None)  # model files that were written for PyPI's `bollhav` may give it one
        for size, types in _TAKES.items():
            if getattr(self, size) is not None and self.data_type.name not in types:
                raise DefinitionError(f"column {self.name!r}: {self.data_type.value} takes no {size}")
        if self.scale is not None and self.precision is None:
            raise DefinitionError(f"column {self.name!r}: a scale needs a precision")


@dataclass(frozen=True)
class PostgresIndex(Index):
    """An index on a Postgres table."""


@dataclass(frozen=True)
class PostgresStaging(Staging):
    """A `Staging` with the options that only Postgres has."""

    logged: bool = False
    """True makes a staging table that is kept survive a crash of the server."""
