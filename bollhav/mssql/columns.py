"""What a model file declares about a SQL Server table."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum

from bollhav.definition.columns import Column, Index
from bollhav.definition.dialect import Database
from bollhav.definition.target import Staging
from bollhav.errors import DefinitionError


class MssqlType(Enum):
    """The type of a SQL Server column. Each member is the type of that name."""

    BIGINT = "BIGINT"
    BIT = "BIT"
    CHAR = "CHAR"
    DATE = "DATE"
    DATETIME = "DATETIME"
    DATETIME2 = "DATETIME2"
    DATETIMEOFFSET = "DATETIMEOFFSET"
    DECIMAL = "DECIMAL"
    FLOAT = "FLOAT"
    INT = "INT"
    NUMERIC = "NUMERIC"
    NVARCHAR = "NVARCHAR"
    REAL = "REAL"
    SMALLINT = "SMALLINT"
    TIME = "TIME"
    TINYINT = "TINYINT"
    UNIQUEIDENTIFIER = "UNIQUEIDENTIFIER"
    VARBINARY = "VARBINARY"
    VARBINARY_MAX = "VARBINARY(MAX)"
    VARCHAR = "VARCHAR"


_SECONDS = dict.fromkeys(("TIME", "DATETIME2", "DATETIMEOFFSET"), range(8))
_ALLOWED = {
    "length": {"NVARCHAR": range(1, 4001), **dict.fromkeys(("CHAR", "VARCHAR", "VARBINARY"), range(1, 8001))},
    "precision": {"DECIMAL": range(1, 39), "NUMERIC": range(1, 39), "FLOAT": range(1, 54), **_SECONDS},
    "scale": {"DECIMAL": range(39), "NUMERIC": range(39), **_SECONDS},
}
# What a value takes, or each unit of its length. The other types take one byte.
_BYTES = {
    **dict.fromkeys(("SMALLINT", "NVARCHAR"), 2),
    **dict.fromkeys(("INT", "REAL"), 4),
    **dict.fromkeys(("BIGINT", "FLOAT", "DATETIME", "DATETIME2"), 8),
    "DATE": 3,
    "TIME": 5,
    "DATETIMEOFFSET": 10,
    "UNIQUEIDENTIFIER": 16,
}
_DECIMAL_BYTES = ((9, 5), (19, 9), (28, 13), (38, 17))  # up to so many digits, so many bytes


@dataclass(frozen=True)
class MssqlColumn(Column):
    """A column of a SQL Server table.

    NVARCHAR, VARCHAR and VARBINARY with no `length` are MAX. A time's digits are its `precision` or `scale`.
    """

    database = Database.MSSQL

    _: KW_ONLY
    data_type: MssqlType = MssqlType.NVARCHAR
    """Its type."""

    @property
    def sql_type(self) -> str:
        declared = super().sql_type
        return f"{declared}(MAX)" if declared.endswith(("VARCHAR", "VARBINARY")) else declared

    @property
    def key_bytes(self) -> int:
        kind = self.data_type.name
        if kind in ("DECIMAL", "NUMERIC"):
            return next(size for digits, size in _DECIMAL_BYTES if (self.precision or 18) <= digits)
        if kind in _SECONDS:
            digits = next((it for it in (self.precision, self.scale) if it is not None), 7)
            return _BYTES[kind] - (digits < 5) - (digits < 3)
        if kind == "FLOAT" and self.precision and self.precision <= 24:
            return _BYTES["REAL"]
        return _BYTES.get(kind, 1) * (self.length or 1)

    def _validate(self) -> None:
        super()._validate()
        if problem := self._size_problem():
            raise DefinitionError(f"column {self.name!r}: {problem}")

    def _size_problem(self) -> str | None:
        kind = self.data_type.name
        for size, allowed in _ALLOWED.items():
            if (value := getattr(self, size)) is not None:
                if kind not in allowed:
                    return f"{self.data_type.value} takes no {size}"
                if value not in allowed[kind]:
                    or_max = ", or left out for MAX" * (size == "length" and kind != "CHAR")
                    return f"the {size} of {kind} is from {allowed[kind][0]} to {allowed[kind][-1]}{or_max}"
        if self.scale is not None and (kind in _SECONDS) == (self.precision is not None):
            return "give precision or scale, not both" if kind in _SECONDS else "a scale needs a precision"
        if (self.primary_key or self.unique) and not self.can_be_key:
            return f"SQL Server takes no {self.sql_type} in a key; give the column a length"
        return None


@dataclass(frozen=True)
class MssqlIndex(Index):
    """An index on a SQL Server table."""


@dataclass(frozen=True)
class MssqlStaging(Staging):
    """A `Staging` for a SQL Server table."""
