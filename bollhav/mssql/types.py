"""What a SQL Server type can hold, from its name as declared or as the catalog has it."""

import re
from functools import cache

from bollhav.values.types import Kind, ValueType

_PLAIN = {
    plain.sql: plain
    for plain in (
        ValueType("BIT", Kind.BOOLEAN),
        ValueType("TINYINT", Kind.INTEGER, bits=8),
        ValueType("SMALLINT", Kind.INTEGER, bits=16),
        ValueType("INT", Kind.INTEGER, bits=32),
        ValueType("BIGINT", Kind.INTEGER, bits=64),
        ValueType("REAL", Kind.FLOAT, bits=32),
        ValueType("FLOAT", Kind.FLOAT, bits=64),
        ValueType("MONEY", Kind.DECIMAL, precision=19, scale=4),
        ValueType("SMALLMONEY", Kind.DECIMAL, precision=10, scale=4),
        ValueType("DATE", Kind.DATE),
        ValueType("DATETIME", Kind.TIMESTAMP, scale=3),
        ValueType("SMALLDATETIME", Kind.TIMESTAMP, scale=0),
        ValueType("UNIQUEIDENTIFIER", Kind.UUID),
    )
}
_WITH_LENGTH = {
    **dict.fromkeys(("CHAR", "NCHAR", "VARCHAR", "NVARCHAR"), Kind.TEXT),
    **dict.fromkeys(("BINARY", "VARBINARY"), Kind.BYTES),
}
_WITH_SECONDS = {"TIME": Kind.TIME, "DATETIME2": Kind.TIMESTAMP, "DATETIMEOFFSET": Kind.TIMESTAMPTZ}
_STAND_INS = {
    "TEXT": "VARCHAR(MAX)",
    "NTEXT": "NVARCHAR(MAX)",
    "IMAGE": "VARBINARY(MAX)",
    "TIMESTAMP": "BINARY(8)",  # a rowversion
}
_KEPT_WHEN_STAGED = ("GEOGRAPHY", "GEOMETRY", "HIERARCHYID", "SQL_VARIANT", "XML")


@cache
def value_type(sql: str) -> ValueType:
    """Two spellings of one type give equal results."""
    name, *sizes = re.findall(r"\w+", _STAND_INS.get(sql.upper(), sql.upper()))
    size = int(sizes[0]) if sizes and sizes[0] != "MAX" else None
    if name in _WITH_LENGTH:
        length = size if sizes else 1
        return ValueType(f"{name}({length or 'MAX'})", _WITH_LENGTH[name], length=length)
    if name in _WITH_SECONDS:
        digits = 7 if size is None else size
        kind = _WITH_SECONDS[name]
        # Seven digits count as six: Python has no more, and Babelfish reports six for a column declared with seven.
        return ValueType(
            name if digits == 7 else f"{name}({digits})",
            kind,
            scale=min(digits, 6),
            keeps_offset=kind is Kind.TIMESTAMPTZ,
        )
    if name in ("DECIMAL", "NUMERIC"):
        precision, scale = size or 18, int(sizes[1]) if sizes[1:] else 0
        return ValueType(f"DECIMAL({precision},{scale})", Kind.DECIMAL, precision=precision, scale=scale)
    if name == "FLOAT" and size is not None and size <= 24:
        return _PLAIN["REAL"]
    return _PLAIN.get(name) or ValueType(name, Kind.OTHER)


def catalog_type(name: str, max_length: int, precision: int, scale: int) -> ValueType:
    """The type that a row of sys.columns describes."""
    name = name.upper()
    if name in _WITH_LENGTH:
        name += f"({'MAX' if max_length < 1 else max_length // (2 if name.startswith('N') else 1)})"
    elif name in _WITH_SECONDS:
        name += f"({scale})"
    elif name in ("DECIMAL", "NUMERIC"):
        name += f"({precision},{scale})"
    return value_type(name)


def sent_as(kind: ValueType) -> str:
    """The type in which values travel: XML, geography and their like go as text, for the server to parse."""
    return "NVARCHAR(MAX)" if kind.kind is Kind.OTHER else kind.sql


def staged_as(kind: ValueType) -> str:
    """The type of a staging table's column. As text, a geometry would lose its SRID and a variant its type."""
    return kind.sql if kind.sql in _KEPT_WHEN_STAGED else sent_as(kind)


def is_narrow_text(kind: ValueType) -> bool:
    """Whether it holds only the characters of its collation's code page."""
    return kind.kind is Kind.TEXT and not kind.sql.startswith("N")
