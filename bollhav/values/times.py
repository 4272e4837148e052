"""Dates, times of day and timestamps."""

import re
from contextlib import suppress
from datetime import datetime, time, tzinfo
from itertools import repeat
from operator import attrgetter, is_
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import is_valid, to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import Refused, Unfit, cast, convert_groups, map_values, refuse, wrong_type
from bollhav.values.zones import DAY, MICROSECOND, instants_of, offsets_at

TOO_FINE = "it has more digits of a second than the column; round it first"
_WALL, _INSTANT = pa.timestamp("us"), pa.timestamp("us", "UTC")
_CLOCK = r"\d\d:\d\d(:\d\d(\.\d{1,6}0*)?)?"
_ZONE = r"(Z|[+-]\d\d(:?\d\d){0,2})"
ISO_MOMENT = re.compile(rf"\d{{4}}-\d\d-\d\d([T ]{_CLOCK} ?{_ZONE}?)?", re.ASCII)
_ENDS_IN_ZONE = re.compile(rf":\d\d(\.\d+)?{_ZONE}$")
_FINER_THAN_MICROS = re.compile(r"\.\d{6}0*[1-9]")


def to_timestamp(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if array.type == TEXT:
        return _from_text(array, target, tz)
    if not (pa.types.is_timestamp(array.type) or pa.types.is_date(array.type)):
        raise wrong_type(array)
    zone = getattr(array.type, "tz", None)
    if pa.types.is_date32(array.type):
        array = array.cast(pa.timestamp("s"))  # straight to microseconds, Arrow would overflow unchecked
    reason = TOO_FINE if getattr(array.type, "unit", None) == "ns" else "it is out of range"
    array = cast(array, pa.timestamp("us", zone), reason)
    if zone and target.kind is not Kind.TIMESTAMPTZ:
        instants = to_numpy(array, np.int64)
        array = _wall_clocks(array, offsets_at(instants, pa.lib.string_to_tzinfo(zone)), tz)
    elif not zone and target.kind is Kind.TIMESTAMPTZ:
        array = with_nulls_of(array, _INSTANT, instants_of(to_numpy(array, np.int64), tz))
    if target.kind is Kind.DATE:
        days, rest = np.divmod(to_numpy(array, np.int64), DAY)
        refuse(rest != 0, "the time of day would be lost; take the date first")
        return with_nulls_of(array, pa.date32(), days.astype(np.int32))
    _check_scale(array, target)
    return array.view(arrow_type(target))


def _wall_clocks(instants: pa.Array, own_offsets: Any, tz: tzinfo) -> pa.Array:
    micros = to_numpy(instants, np.int64)
    offsets = offsets_at(micros, tz)
    refuse(
        (own_offsets != offsets) & is_valid(instants),
        f"its zone would be lost; convert it to the model's zone, {tz}, or give the column a type with a zone",
    )
    return with_nulls_of(instants, _WALL, micros + offsets)


def _check_scale(micros: pa.Array, target: ValueType) -> None:
    if target.scale is not None and target.scale < 6:
        refuse(to_numpy(micros, np.int64) % 10 ** (6 - target.scale) != 0, TOO_FINE)


def _from_text(text: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if (parsed := cast_iso_text(text, target)) is not None:
        return to_timestamp(parsed, target, tz)
    return from_datetimes(map_values(parse_moment, text.to_pylist()), target, tz)


def cast_iso_text(text: pa.Array, target: ValueType) -> pa.Array | None:
    """Timestamps, if Arrow's parser reads all the values and loses nothing that the target needs."""
    first = text[0].as_py() or text.drop_null()[0].as_py()
    zoned = _ENDS_IN_ZONE.search(first)
    if ISO_MOMENT.fullmatch(first) and (not zoned or target.kind is Kind.TIMESTAMPTZ):
        with suppress(pa.ArrowInvalid):
            return text.cast(_INSTANT if zoned else _WALL)
    return None


def parse_moment(text: str) -> datetime:
    if not ISO_MOMENT.fullmatch(text):
        raise Refused(TOO_FINE if _FINER_THAN_MICROS.search(text) else "write it as ISO 8601, as in 2026-04-03 14:30")
    try:
        return datetime.fromisoformat(text)
    except ValueError as error:
        raise Refused(str(error)) from None


def refuse_nanoseconds(values: list[Any], attribute: str) -> bool:
    """Whether these are pandas' subclasses of datetime or timedelta, whose nanoseconds Arrow would drop."""
    if not hasattr(next(value for value in values if value is not None), attribute):
        return False
    refuse(np.fromiter(map(getattr, values, repeat(attribute), repeat(0)), bool, len(values)), TOO_FINE)
    return True


def from_datetimes(values: list[Any], target: ValueType, tz: tzinfo) -> pa.Array:
    """Datetime objects, each with a zone of its own or none."""
    if refuse_nanoseconds(values, "nanosecond"):
        years = np.fromiter(map(getattr, values, repeat("year"), repeat(1)), np.int64, len(values))
        refuse((years < 1) | (years > 9999), "it is out of range")  # Arrow would read another year
    zones = map(getattr, values, repeat("tzinfo"), repeat(False))
    naive = np.fromiter(map(is_, zones, repeat(None)), bool, len(values))

    def convert(alike: list[Any], are_naive: bool) -> pa.Array:
        array = pa.array(alike, _WALL if are_naive else _INSTANT)
        if not are_naive and target.kind is not Kind.TIMESTAMPTZ:
            offsets = [value.utcoffset() // MICROSECOND if value else 0 for value in alike]
            array = _wall_clocks(array, np.array(offsets), tz)
        return to_timestamp(array, target, tz)

    if naive.all() or not naive.any():
        return convert(values, naive[0])
    objects = np.fromiter(values, object, len(values))
    groups = [np.flatnonzero(naive), np.flatnonzero(~naive)]
    return convert_groups(len(values), groups, lambda at: convert(objects[at].tolist(), naive[at[0]]))


def from_times(values: list[Any]) -> pa.Array:
    if any(map(attrgetter("tzinfo"), filter(None, values))):
        raise Unfit(next(at for at, value in enumerate(values) if value and value.tzinfo), "its zone would be lost")
    return pa.array(values, pa.time64("us"))


def to_time(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if array.type == TEXT:
        mend = "write it as 14:30 or 14:30:05.25, with no zone"
        refuse(pc.invert(pc.match_substring_regex(array, rf"^{_CLOCK}$")), mend)
        array = pa.array(map_values(time.fromisoformat, array.to_pylist()), pa.time64("us"))
    elif not pa.types.is_time(array.type):
        raise wrong_type(array)
    array = cast(array, pa.time64("us"), TOO_FINE)
    _check_scale(array, target)
    return array
