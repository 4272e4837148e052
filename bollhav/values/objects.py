"""A column of Python objects as a column's canonical type.

Left to infer a type, Arrow coerces mixed objects without a word: a naive datetime among aware ones, a big int among
floats. So each Python type is converted by itself, to an Arrow type that holds it exactly.
"""

from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa

from bollhav.values import decimals, durations, nested, times
from bollhav.values.arrays import convert_array
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.literals import NULL_TYPE_NAMES
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import Unfit, attempt, convert_groups, map_values

_NONE = type(None)


def convert_objects(values: list[Any], target: ValueType, tz: tzinfo, *, keep_nan: bool = True) -> pa.Array:
    """Raises Unfit for a value that would not arrive exactly.

    With `keep_nan`, a NaN is a value where it is a Decimal or meant for a float column; otherwise it is NULL.
    """
    kinds = set(map(type, values))
    if len(kinds) - (_NONE in kinds) <= 1:
        kinds.discard(_NONE)
        return _convert_alike(values, kinds.pop() if kinds else _NONE, target, tz, keep_nan)
    objects = np.fromiter(values, object, len(values))
    kind_ids = np.fromiter(map(id, map(type, values)), np.uint64, len(values))
    groups = sorted((np.flatnonzero(kind_ids == id(kind)) for kind in kinds), key=lambda at: int(at[0]))
    return convert_groups(
        len(values), groups, lambda at: _convert_alike(objects[at].tolist(), type(objects[at[0]]), target, tz, keep_nan)
    )


def _convert_alike(values: list[Any], kind: type, target: ValueType, tz: tzinfo, keep_nan: bool) -> pa.Array:
    if kind is _NONE or kind.__name__ in NULL_TYPE_NAMES:
        return pa.nulls(len(values), arrow_type(target))
    if issubclass(kind, Enum):
        return convert_objects(map_values(lambda member: member.value, values), target, tz)
    if issubclass(kind, str):
        array = attempt(lambda part: pa.array(part, TEXT), values, "it is not valid Unicode")
    elif issubclass(kind, float | np.floating):
        width = pa.float32() if kind is np.float32 else pa.float64()
        array = pa.array(values, width, from_pandas=not (keep_nan and target.kind is Kind.FLOAT))
    elif target.kind in (Kind.JSON, Kind.TEXT_ARRAY, Kind.OTHER):
        return nested.from_objects(values, target, tz)
    elif issubclass(kind, datetime) and target.kind in (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        return times.from_datetimes(values, target, tz)
    elif issubclass(kind, timedelta) and target.kind is Kind.INTERVAL:
        array = durations.from_timedeltas(values)
    elif issubclass(kind, Decimal):
        array = decimals.from_decimals(values, target, keep_nan)
    else:
        array = _exact_array(values, kind, target)
    return convert_array(array, target, tz)


def _exact_array(values: list[Any], kind: type, target: ValueType) -> pa.Array:
    if issubclass(kind, bool | np.bool_):
        return pa.array(values, pa.bool_())
    if issubclass(kind, np.datetime64 | np.timedelta64):
        moments = np.array([kind("NaT") if value is None else value for value in values])
        return attempt(lambda part: pa.array(part, from_pandas=True), _in_arrow_units(moments))
    if issubclass(kind, int | np.integer):
        try:
            return pa.array(values, pa.int64())
        except (OverflowError, pa.ArrowInvalid):
            if target.kind in (Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL, Kind.TEXT):
                return pa.array(map_values(str, values), TEXT)
    elif issubclass(kind, bytes | bytearray | memoryview):
        return pa.array(values, pa.large_binary())
    elif issubclass(kind, UUID):
        return pa.array([None if value is None else value.bytes for value in values], pa.binary(16)).cast(pa.uuid())
    elif issubclass(kind, date) and not issubclass(kind, datetime):
        return pa.array(values, pa.date32())
    elif issubclass(kind, time):
        return times.from_times(values)
    elif kind is pa.MonthDayNano:
        return pa.array(values, pa.month_day_nano_interval())
    first = next(index for index, value in enumerate(values) if value is not None)
    raise Unfit(first, f"a value of type {kind.__name__} is not taken; convert it first")


def _in_arrow_units(moments: Any) -> Any:
    if np.datetime_data(moments.dtype)[0] in ("s", "ms", "us", "ns"):
        return moments
    return moments.astype(f"{moments.dtype.kind}8[s]")
