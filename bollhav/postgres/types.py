"""What a Postgres type can hold, from its name as declared or as `format_type()` prints it."""

import re
from functools import cache

from bollhav.values.types import Kind, ValueType

_MODIFIERS = re.compile(r"\(\s*(-?\d+)\s*(?:,\s*(-?\d+)\s*)?\)")
_ARRAY_SUFFIX = re.compile(r"(\s*\[\d*\])+$")

_OTHER_NAMES = {
    "BOOL": "BOOLEAN",
    "INT2": "SMALLINT",
    "SMALLSERIAL": "SMALLINT",
    "SERIAL2": "SMALLINT",
    "INT": "INTEGER",
    "INT4": "INTEGER",
    "SERIAL": "INTEGER",
    "SERIAL4": "INTEGER",
    "INT8": "BIGINT",
    "BIGSERIAL": "BIGINT",
    "SERIAL8": "BIGINT",
    "FLOAT4": "REAL",
    "FLOAT8": "DOUBLE PRECISION",
    "DECIMAL": "NUMERIC",
    "CHARACTER": "CHAR",
    "CHARACTER VARYING": "VARCHAR",
    "BIT VARYING": "VARBIT",
    "TIME WITHOUT TIME ZONE": "TIME",
    "TIME WITH TIME ZONE": "TIMETZ",
    "TIMESTAMP WITHOUT TIME ZONE": "TIMESTAMP",
    "TIMESTAMP WITH TIME ZONE": "TIMESTAMPTZ",
}
_PLAIN = {
    plain.sql: plain
    for plain in (
        ValueType("BOOLEAN", Kind.BOOLEAN),
        ValueType("SMALLINT", Kind.INTEGER, bits=16),
        ValueType("INTEGER", Kind.INTEGER, bits=32),
        ValueType("BIGINT", Kind.INTEGER, bits=64),
        ValueType("REAL", Kind.FLOAT, bits=32),
        ValueType("DOUBLE PRECISION", Kind.FLOAT, bits=64),
        ValueType("NUMERIC", Kind.DECIMAL),
        ValueType("TEXT", Kind.TEXT),
        ValueType("VARCHAR", Kind.TEXT),
        ValueType("BPCHAR", Kind.TEXT),
        ValueType("NAME", Kind.TEXT, length=63),
        ValueType("BYTEA", Kind.BYTES),
        ValueType("DATE", Kind.DATE),
        ValueType("UUID", Kind.UUID),
        ValueType("JSON", Kind.JSON),
        ValueType("JSONB", Kind.JSON),
    )
}
_WITH_SECONDS = {
    "TIME": Kind.TIME,
    "TIMETZ": Kind.OTHER,
    "TIMESTAMP": Kind.TIMESTAMP,
    "TIMESTAMPTZ": Kind.TIMESTAMPTZ,
    "INTERVAL": Kind.INTERVAL,
}
_PARSED_BY_SERVER = re.compile(
    r"BOX|CIDR|CIRCLE|INET|LINE|LSEG|MACADDR8?|MONEY|PATH|POINT|POLYGON|TSQUERY|TSVECTOR|VARBIT|XML"
    r"|(INT4|INT8|NUM|DATE|TS|TSTZ)(MULTI)?RANGE"
)


@cache
def value_type(sql: str) -> ValueType:
    """Two spellings of one type give equal results. A type that is not built in keeps its spelling."""
    sql = sql.strip()
    if suffix := _ARRAY_SUFFIX.search(sql):
        element = value_type(sql[: suffix.start()]).sql
        return ValueType(f"{element}[]", Kind.TEXT_ARRAY if element == "TEXT" else Kind.OTHER)
    modifiers = _MODIFIERS.search(sql)
    size = int(modifiers[1]) if modifiers else None
    name = " ".join(_MODIFIERS.sub(" ", sql).upper().split())
    name = _OTHER_NAMES.get(name, name)
    if name == "FLOAT":
        return _PLAIN["REAL" if size is not None and size <= 24 else "DOUBLE PRECISION"]
    if name == "NUMERIC" and modifiers:
        scale = int(modifiers[2] or 0)
        return ValueType(f"NUMERIC({size},{scale})", Kind.DECIMAL, precision=size, scale=scale)
    if name == "CHAR" or (name in ("VARCHAR", "BPCHAR") and size is not None):
        length = 1 if size is None else size
        return ValueType(f"{name.removeprefix('BP')}({length})", Kind.TEXT, length=length)
    if name == "BIT" or (name == "VARBIT" and size is not None):
        return ValueType(f"{name}({1 if size is None else size})", Kind.OTHER)
    if name in _WITH_SECONDS:
        digits = 6 if size is None else min(size, 6)
        return ValueType(name if digits == 6 else f"{name}({digits})", _WITH_SECONDS[name], scale=digits)
    if name in _PLAIN and not modifiers:
        return _PLAIN[name]
    return ValueType(name if _PARSED_BY_SERVER.fullmatch(name) and not modifiers else sql, Kind.OTHER)
