"""The UTC offset that each value came with, for a column type that stores it beside the instant."""

import re
from datetime import datetime, time, timedelta, tzinfo
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import to_numpy
from bollhav.values.canonical import TEXT
from bollhav.values.times import parse_moment
from bollhav.values.zones import MICROSECOND, offsets_at

_OFFSET = re.compile(r"[+-]\d\d:\d\d")


def offsets_name(column: str) -> str:
    """The name under which a conformed frame carries a column's offsets. No real column has a NUL in its name."""
    return f"{column}\0offsets"


def own_offsets(values: Any, instants: Any, tz: tzinfo) -> pa.Array:
    """In microseconds, for `values` that were converted to `instants`. A value with no zone was read in `tz`."""
    if instants.null_count == len(instants):
        return pa.array(np.zeros(len(instants), np.int64))
    micros = to_numpy(instants.combine_chunks() if isinstance(instants, pa.ChunkedArray) else instants, np.int64)
    kind = getattr(values, "type", None)
    if kind in (TEXT, pa.string()) and (spelt := _offsets_in_text(values)) is not None:
        return spelt
    has_one_zone = isinstance(kind, pa.TimestampType)
    zone = pa.lib.string_to_tzinfo(kind.tz) if kind is not None and has_one_zone and kind.tz else tz
    offsets = np.zeros(len(micros), np.int64) + offsets_at(micros, zone)
    if not has_one_zone:
        objects = values if isinstance(values, list) else values.to_pylist()
        for at in np.flatnonzero(instants.is_valid().to_numpy(zero_copy_only=False)).tolist():
            moment = parse_moment(objects[at]) if isinstance(objects[at], str) else objects[at]
            if isinstance(moment, datetime) and (offset := moment.utcoffset()) is not None:
                offsets[at] = offset // MICROSECOND
    return pa.array(offsets)


def _offsets_in_text(texts: Any) -> pa.Array | None:
    """Returns the offsets if each text ends in one like +01:00. There are few different ones, so this is quick."""
    endings = pc.utf8_slice_codeunits(texts, -6).fill_null("+00:00")
    different = pc.unique(endings)
    if not all(map(_OFFSET.fullmatch, different.to_pylist())):
        return None
    offsets = [(time.fromisoformat(f"00:00{it}").utcoffset() or timedelta()) for it in different.to_pylist()]
    return pa.array([it // MICROSECOND for it in offsets], pa.int64()).take(pc.index_in(endings, different))
