"""A column of a driver's Python values as an Arrow array.

Arrow is slow to read decimals and zoned times, and Python is slow to spell times and UUIDs, so each goes its own way.
"""

from contextlib import suppress
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from itertools import repeat
from operator import attrgetter
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT
from bollhav.values.texts import uuid_text

_MOST_DIGITS = 38
_WALL, _INSTANT = pa.timestamp("us"), pa.timestamp("us", "UTC")


def as_array(values: list[Any], keep_offsets: bool) -> pa.Array:
    """A UUID comes as text. A DATETIMEOFFSET comes in UTC, or with `keep_offsets` as ISO text."""
    sample = next((value for value in values if value is not None), None)
    is_zoned = isinstance(sample, datetime) and sample.tzinfo is not None
    if not (is_zoned or isinstance(sample, UUID | Decimal)):
        return pa.array(values)
    kinds = set(map(type, values))
    has_nulls = type(None) in kinds
    if len(kinds) - has_nulls > 1:  # a SQL_VARIANT
        return pa.array(values if isinstance(sample, Decimal) else [it if it is None else str(it) for it in values])
    present = [value for value in values if value is not None] if has_nulls else values
    if is_zoned:
        array = _zoned_times(present, keep_offsets)
    else:
        array = _uuids(present) if isinstance(sample, UUID) else _decimals(present)
    if not has_nulls:
        return array
    is_null = np.array([value is None for value in values])
    return array.take(pa.array(np.cumsum(~is_null) - 1, mask=is_null))


def _decimals(values: list[Decimal]) -> pa.Array:
    """Every value of a column has the column's scale."""
    exponent = values[0].as_tuple().exponent
    if isinstance(exponent, int) and 0 <= -exponent <= _MOST_DIGITS:
        with suppress(pa.ArrowInvalid):
            wide = pa.decimal256(2 * _MOST_DIGITS, -exponent)  # Arrow may not notice that a narrower one overflows
            return pa.array(list(map(str, values)), TEXT).cast(wide).cast(pa.decimal128(_MOST_DIGITS, -exponent))
    return pa.array(values)


def _uuids(values: list[UUID]) -> pa.Array:
    raw = b"".join(map(int.to_bytes, map(attrgetter("int"), values), repeat(16)))
    return uuid_text(pa.Array.from_buffers(pa.binary(16), len(values), [None, pa.py_buffer(raw)]))


def _zoned_times(values: list[datetime], as_text: bool) -> pa.Array:
    walls = pa.array(list(map(datetime.combine, values, map(datetime.time, values))), _WALL)
    offsets = pa.array(list(map(datetime.utcoffset, values)), pa.duration("us"))
    if not as_text:
        return with_nulls_of(walls, _INSTANT, to_numpy(walls, np.int64) - to_numpy(offsets, np.int64))
    encoded = offsets.dictionary_encode()
    zones = pa.array([_spelt(offset) for offset in encoded.dictionary.to_pylist()], TEXT).take(encoded.indices)
    clocks = pc.replace_substring(walls.cast(TEXT), ".000000", "")
    return pc.binary_join_element_wise(clocks, zones, pa.scalar("", TEXT))


def _spelt(offset: timedelta) -> str:
    return datetime.min.time().replace(tzinfo=timezone(offset)).isoformat().removeprefix("00:00:00")
