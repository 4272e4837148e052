"""INTERVAL: months, days and a time, kept apart as the database keeps them."""

import re
from datetime import timedelta, tzinfo
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from bollhav.values.buffers import to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT
from bollhav.values.times import TOO_FINE, refuse_nanoseconds
from bollhav.values.types import ValueType
from bollhav.values.unfit import Refused, attempt, cast, map_values, refuse, wrong_type
from bollhav.values.zones import DAY

INTERVAL_PARTS = np.dtype([("months", "i4"), ("days", "i4"), ("nanos", "i8")])

_INTERVAL = pa.month_day_nano_interval()
_N = r"[+-]?\d+"
_ISO = re.compile(
    rf"P(?=.)((?P<years>{_N})Y)?((?P<months>{_N})M)?((?P<weeks>{_N})W)?((?P<days>{_N})D)?"
    rf"(T(?=.)((?P<hours>{_N})H)?((?P<minutes>{_N})M)?((?P<seconds>{_N}(\.\d+)?)S)?)?",
    re.ASCII,
)
_WORDS = re.compile(
    rf"(?=.)((?P<years>{_N}) years? ?)?((?P<months>{_N}) mon(th)?s? ?)?((?P<weeks>{_N}) weeks? ?)?"
    rf"((?P<days>{_N}) days?,? ?)?((?P<sign>[+-])?(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(\.\d+)?))?",
    re.ASCII,
)


def from_timedeltas(values: list[Any]) -> pa.Array:
    refuse_nanoseconds(values, "nanoseconds")
    if type(next(value for value in values if value is not None)) is not timedelta:
        values = map_values(_plain_timedelta, values)
    return attempt(lambda part: pa.array(part, pa.duration("us")), values, "it is out of range")


def _plain_timedelta(value: Any) -> Any:
    if getattr(value, "months", 0) or getattr(value, "years", 0):  # pendulum counts a month as 30 days
        raise Refused("its months would become days; give it as text, such as P1M")
    return value.to_pytimedelta() if hasattr(value, "to_pytimedelta") else value  # Arrow reads some of pandas' as 0


def to_interval(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if array.type == TEXT:
        parts = map_values(_parse, array.to_pylist())
        array = attempt(lambda part: pa.array(part, _INTERVAL), parts, "it is out of range")
    elif pa.types.is_duration(array.type):
        reason = TOO_FINE if array.type.unit == "ns" else "it is out of range"
        micros = to_numpy(cast(array, pa.duration("us"), reason), np.int64)
        split, rest = np.zeros(len(array), INTERVAL_PARTS), np.fmod(micros, DAY)
        split["days"], split["nanos"] = (micros - rest) // DAY, rest * 1000
        array = with_nulls_of(array, _INTERVAL, split.view(np.uint8))
    elif array.type != _INTERVAL:
        raise wrong_type(array)
    digits = 6 if target.scale is None else target.scale
    refuse(to_numpy(array, INTERVAL_PARTS)["nanos"] % 10 ** (9 - digits) != 0, TOO_FINE)
    return array


def _parse(text: str) -> tuple[int, int, int]:
    match = _ISO.fullmatch(text) or _WORDS.fullmatch(text)
    if not match:
        raise Refused("write it as P1M2DT3H or as 1 mon 2 days 03:00:00")
    part = match.groupdict("0")
    nanos = Decimal(part["seconds"]).scaleb(9)
    if nanos % 1:
        raise Refused(TOO_FINE)
    clock = (int(part["hours"]) * 60 + int(part["minutes"])) * 60 * 10**9 + int(nanos)
    months, days = int(part["years"]) * 12 + int(part["months"]), int(part["weeks"]) * 7 + int(part["days"])
    return months, days, -clock if part.get("sign") == "-" else clock
