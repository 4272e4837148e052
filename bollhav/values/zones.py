"""Wall clocks and instants, as NumPy arrays of microseconds since 1970.

Offsets come from Python's tzinfo, which also cuts the windows. Arrow has a zone database of its own, which can
disagree with it.
"""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

import numpy as np
import pyarrow as pa

from bollhav.values.buffers import to_numpy
from bollhav.values.unfit import refuse

SECOND = 1_000_000
DAY = 86_400 * SECOND
MICROSECOND = timedelta(microseconds=1)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = -719_160 * DAY, 2_932_894 * DAY  # just inside the years 1 to 9999


def offsets_at(instants: Any, tz: tzinfo) -> Any:
    """The zone's offset at each instant; one number where it is the same for all."""
    if (fixed := tz.utcoffset(None)) is not None:
        return fixed // MICROSECOND
    return _offsets_by_span(instants, tz, (DAY, 900 * SECOND, SECOND))


def _offsets_by_span(instants: Any, tz: tzinfo, widths: tuple[int, ...]) -> Any:
    """Asks the zone about both ends of each day that occurs, and looks closer only where they differ."""
    width = widths[0]
    spans = pa.Array.from_buffers(
        pa.int64(), len(instants), [None, pa.py_buffer(instants // width)]
    ).dictionary_encode()
    starts, span_of = [span * width for span in spans.dictionary.to_pylist()], to_numpy(spans.indices, np.int32)
    first = np.array([_offset_at(start, tz) for start in starts], np.int64)
    offsets = first[span_of]
    changes = first != [_offset_at(start + width - 1, tz) for start in starts]
    if changes.any() and widths[1:]:
        unsure = changes[span_of]
        offsets[unsure] = _offsets_by_span(instants[unsure], tz, widths[1:])
    return offsets


def _offset_at(instant: int, tz: tzinfo) -> int:
    moment = _EPOCH + min(max(instant, _EARLIEST), _LATEST) * MICROSECOND
    return (moment.astimezone(tz).utcoffset() or timedelta()) // MICROSECOND


def instants_of(walls: Any, tz: tzinfo) -> Any:
    """The instant at which the zone's clocks show each wall time. Raises Unfit where there is not exactly one."""
    if (fixed := tz.utcoffset(None)) is not None:
        return walls - fixed // MICROSECOND
    before, after = offsets_at(walls - DAY, tz), offsets_at(walls + DAY, tz)
    if (before == after).all():
        return walls - before
    fits_before, fits_after = offsets_at(walls - before, tz) == before, offsets_at(walls - after, tz) == after
    refuse(~fits_before & ~fits_after, f"the clocks skip that time in {tz}; give the value its zone")
    refuse(fits_before & fits_after & (before != after), f"that time comes twice in {tz}; give the value its zone")
    return walls - np.where(fits_before, before, after)
