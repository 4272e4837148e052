"""One Python object as the text that a database parses: JSON, or a literal of an array, a range and the like."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from typing import Any
from uuid import UUID

import numpy as np

from bollhav.values.unfit import Refused

NULL_TYPE_NAMES = ("NaTType", "NAType")  # pandas' own, known by name so that pandas need not be imported

_SPELT_BY_STR = (str, int, float, Decimal, UUID, IPv4Address, IPv6Address, IPv4Network, IPv6Network)
_ELEMENT = r'"(?:[^"\\]|\\.)*"|[^",{}\\\s](?:[^",{}\\]*[^",{}\\\s])?'
_ARRAY_LITERAL = re.compile(rf"\{{\s*(?:(?:{_ELEMENT})\s*(?:,\s*(?:{_ELEMENT})\s*)*)?\}}", re.DOTALL)


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ in NULL_TYPE_NAMES or (isinstance(value, float) and value != value)


def _as_builtin(value: Any) -> Any:
    if is_missing(value):
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufUO":
        return value.tolist()
    raise TypeError


_encode_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_as_builtin).encode


def json_text(value: Any) -> str:
    try:
        return _encode_json(value)
    except (TypeError, ValueError):
        pass
    try:
        return _json_by_parts(value)
    except RecursionError:
        raise Refused("it contains itself") from None


def _json_by_parts(value: Any) -> str:
    """What the json module cannot do: every digit of a Decimal, and null for NaN."""
    if is_missing(value):
        return "null"
    if isinstance(value, Decimal) and value.is_finite():
        return str(value)
    if isinstance(value, Mapping):
        keys = (key if isinstance(key, str) else _json_by_parts(key).strip('"') for key in value)
        pairs = zip(map(_encode_json, keys), map(_json_by_parts, value.values()), strict=True)
        return "{" + ",".join(map(":".join, pairs)) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ",".join(map(_json_by_parts, value)) + "]"
    try:
        return _encode_json(value)
    except (TypeError, ValueError):
        raise Refused(f"JSON cannot hold the {type(value).__name__} {value}") from None


def literal(value: Any, sql: str, tz: tzinfo) -> str:
    """A value as input for the type that `sql` names."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "mM":
        value = value.tolist()
    if isinstance(value, datetime | time):
        return _clock_literal(value, sql, tz)
    if isinstance(value, (*_SPELT_BY_STR, date)):
        return str(value)
    if isinstance(value, timedelta) and sql.startswith("INTERVAL"):
        return f"{value.days} days {value.seconds}.{value.microseconds:06} seconds"
    if isinstance(value, bytes) and sql.startswith("BYTEA"):
        return rf"\x{value.hex()}"
    if isinstance(value, dict) and sql.startswith("JSON"):
        return json_text(value)
    if hasattr(value, "isempty") and hasattr(value, "lower_inc"):  # a psycopg Range
        if value.isempty:
            return "empty"
        ends = ("" if end is None else _quoted(literal(end, sql, tz)) for end in (value.lower, value.upper))
        return "(["[value.lower_inc] + ",".join(ends) + ")]"[value.upper_inc]
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        if sql.endswith("[]"):
            return "{" + ",".join(_element(item, sql, tz) for item in value) + "}"
        if sql.endswith("MULTIRANGE"):
            return "{" + ",".join(literal(item, sql, tz) for item in value) + "}"
        if sql == "POINT":
            return "(" + ",".join(literal(item, sql, tz) for item in value) + ")"
    raise Refused(f"a value of type {type(value).__name__} is not taken; give it as text")


def _clock_literal(value: datetime | time, sql: str, tz: tzinfo) -> str:
    if getattr(value, "nanosecond", 0):
        raise Refused("its nanoseconds would be lost")
    if sql.startswith("DATE"):
        raise Refused("the time of day would be lost; take the date first")
    if "TZ" not in sql and value.tzinfo:
        raise Refused("its zone would be lost")
    if "TZ" in sql and value.tzinfo is None:
        value = value.replace(tzinfo=tz)
        if value.utcoffset() != value.replace(fold=1 - value.fold).utcoffset():
            raise Refused(f"that time is skipped or comes twice in {tz}; give the value its zone")
    if value.tzinfo and value.utcoffset() is None:
        raise Refused("a time of day needs a fixed offset from UTC")
    return value.isoformat()


def _element(item: Any, sql: str, tz: tzinfo) -> str:
    if item is None or type(item).__name__ in NULL_TYPE_NAMES:
        return "NULL"
    text = literal(item, sql, tz)
    return text if isinstance(item, list | tuple | np.ndarray) else _quoted(text)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def parse_text_array(text: str) -> list[Any]:
    """A JSON array, or the one-dimensional literal that Postgres prints."""
    if text.startswith("[") and text.endswith("]"):
        return list(json.loads(text))
    if not _ARRAY_LITERAL.fullmatch(text):
        raise Refused('give a list of text in one dimension, or text such as {a,b} or ["a","b"]')
    return [_parse_element(element) for element in re.findall(_ELEMENT, text, re.DOTALL)]


def _parse_element(element: str) -> str | None:
    if element.startswith('"'):
        return re.sub(r"\\(.)", r"\1", element[1:-1], flags=re.DOTALL)
    return None if element.upper() == "NULL" else element
