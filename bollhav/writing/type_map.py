"""The type that holds, in one database, every value of a type in the same or in the other."""

from bollhav.definition.dialect import Database
from bollhav.values.types import Kind, ValueType

_LONGEST_NVARCHAR = 4000
_MOST_DIGITS = 38
_IN_POSTGRES = {
    Kind.BOOLEAN: "BOOLEAN",
    Kind.BYTES: "BYTEA",
    Kind.DATE: "DATE",
    Kind.UUID: "UUID",
    Kind.TIME: "TIME",
    Kind.TIMESTAMP: "TIMESTAMP",
    Kind.TIMESTAMPTZ: "TIMESTAMPTZ",
}
_IN_SQL_SERVER = {
    Kind.BOOLEAN: "BIT",
    Kind.BYTES: "VARBINARY(MAX)",
    Kind.DATE: "DATE",
    Kind.UUID: "UNIQUEIDENTIFIER",
    Kind.TIME: "TIME",
    Kind.TIMESTAMP: "DATETIME2",
    Kind.TIMESTAMPTZ: "DATETIMEOFFSET",
}


def type_in(target: Database, given: ValueType, source: Database, *, same_connection: bool) -> str:
    """Returns the type for a column that takes `given` values from a source."""
    if travels_as_text(given, source, target, same_connection=same_connection):
        return "TEXT" if target is Database.POSTGRES else "NVARCHAR(MAX)"
    if source is target and (same_connection or given.kind is not Kind.TEXT or target is Database.POSTGRES):
        return given.sql
    return _for_postgres(given) if target is Database.POSTGRES else _for_sql_server(given, source)


def travels_as_text(given: ValueType, source: Database, target: Database, *, same_connection: bool) -> bool:
    """Returns whether the target has no such type, as with an enum, or with JSON and arrays in SQL Server."""
    if same_connection:
        return False
    if source is target is Database.POSTGRES:
        return given.sql != given.sql.upper()  # only those that are built in are spelt in capitals
    return given.kind in (Kind.OTHER, Kind.JSON, Kind.TEXT_ARRAY, Kind.INTERVAL)


def _for_postgres(given: ValueType) -> str:
    match given.kind:
        case Kind.INTEGER:
            return {64: "BIGINT", 32: "INTEGER"}.get(given.bits or 64, "SMALLINT")
        case Kind.FLOAT:
            return "REAL" if given.bits == 32 else "DOUBLE PRECISION"
        case Kind.DECIMAL:
            return f"NUMERIC({given.precision},{given.scale})"
        case Kind.TEXT:
            return f"VARCHAR({given.length})" if given.length else "TEXT"
    return _IN_POSTGRES[given.kind]


def _for_sql_server(given: ValueType, source: Database) -> str:
    match given.kind:
        case Kind.INTEGER:
            return {64: "BIGINT", 32: "INT"}.get(given.bits or 64, "SMALLINT")
        case Kind.FLOAT:
            return "REAL" if given.bits == 32 else "FLOAT"
        case Kind.DECIMAL if given.precision and 0 <= (given.scale or 0) <= given.precision <= _MOST_DIGITS:
            return f"DECIMAL({given.precision},{given.scale or 0})"
        case Kind.DECIMAL:
            return f"DECIMAL({_MOST_DIGITS},16)"  # a value that does not fit is refused, never rounded
        case Kind.TEXT:
            # The other database may have another code page. And Postgres counts an emoji as one, but NVARCHAR as two.
            units = (given.length or _LONGEST_NVARCHAR + 1) * (2 if source is Database.POSTGRES else 1)
            return f"NVARCHAR({units if units <= _LONGEST_NVARCHAR else 'MAX'})"
    return _IN_SQL_SERVER[given.kind]
