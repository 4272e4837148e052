"""Expressions with which a write finds out what it changes."""

from collections.abc import Sequence

from bollhav.definition.dialect import Dialect, TableName
from bollhav.values.types import Kind, LiveColumn, ValueType


def seconds_sql(value: str, kind: ValueType) -> str:
    """Returns a time as whole seconds since 1970: by UTC if it is an instant, and else as it stands."""
    if kind.kind is Kind.TIMESTAMPTZ:
        value = f"SWITCHOFFSET({value}, '+00:00')"
    return f"DATEDIFF_BIG(SECOND, CAST('1970-01-01' AS DATETIME2), CAST({value} AS DATETIME2))"


def changed_rows_sql(
    dialect: Dialect, table: TableName, stage: TableName, columns: Sequence[LiveColumn], key: Sequence[str]
) -> str:
    """Does `Backend.changed_rows_sql`. A new row differs in its key, which is NULL on the table's side."""
    same_key = " AND ".join(f"present.{name} = incoming.{name}" for name in map(dialect.quote, key))
    return (
        f"{dialect.table(stage)} AS incoming LEFT JOIN {dialect.table(table)} AS present ON {same_key} "
        f"WHERE {differs_sql(dialect, columns, 'present.', 'incoming.')}"
    )


def differs_sql(dialect: Dialect, columns: Sequence[LiveColumn], one: str, other: str) -> str:
    """Does `Backend.differs_sql`."""
    pairs = [(one + dialect.quote(it.name), other + dialect.quote(it.name), it.type) for it in columns]
    return f"({' OR '.join(_differs_sql(*pair) for pair in pairs)})"


def _differs_sql(old: str, new: str, kind: ValueType) -> str:
    """Returns a condition that is true unless the two values are the very same, or both NULL."""
    unequal = [f"{before} <> {after}" for before, after in zip(_facets(old, kind), _facets(new, kind), strict=True)]
    return " OR ".join([f"{old} IS NULL AND {new} IS NOT NULL", f"{old} IS NOT NULL AND {new} IS NULL", *unequal])


def _facets(value: str, kind: ValueType) -> list[str]:
    """Returns what to compare of a value, since `=` overlooks case, padding and offsets, and does not take XML."""
    if kind.kind in (Kind.TEXT, Kind.OTHER):
        value = f"CAST({value} AS NVARCHAR(MAX))"
    if kind.kind in (Kind.TEXT, Kind.OTHER, Kind.BYTES):
        return [f"CAST({value} AS VARBINARY(MAX))", f"DATALENGTH({value})"]
    if kind.keeps_offset:
        return [value, f"CAST({value} AS DATETIME2)"]
    return [value]
