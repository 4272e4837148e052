"""Numbers held as text, in NUMERIC's binary form. Each keeps its own scale, which an Arrow decimal could not."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import is_valid, offsets_and_bytes, to_numpy, with_nulls_of

_LONGEST = 64  # characters; every value takes the room of the longest
_NEGATIVE = 0x4000
_PLACE_VALUES = (1000, 100, 10, 1)  # within one of the server's digits, which count in ten-thousands


def are_plain_numbers(text: pa.Array) -> bool:
    """Of conformed numbers, only NaN and the infinities have letters."""
    offsets, data = offsets_and_bytes(text)
    return bool(np.diff(offsets).max() <= _LONGEST and np.frombuffer(data, np.uint8).max(initial=0) <= ord("9"))


def wire_numerics(text: pa.Array) -> pa.Array:
    """Each is padded with zeros at both ends to one width; the server strips them."""
    offsets, data = offsets_and_bytes(text)
    characters = np.frombuffer(bytes(data) + b"0", np.uint8)
    starts = offsets[:-1]
    ends = np.where(is_valid(text), offsets[1:], starts)
    found = to_numpy(pc.find_substring(text, "."), np.int64)
    points = np.where(found < 0, ends, starts + found)
    negative = (characters[starts] == ord("-")) & (ends > starts)
    starts = starts + negative
    scales = np.maximum(ends - points - 1, 0)
    whole, fraction = (-(-int(lengths.max()) // 4) for lengths in (points - starts, scales))

    wire = np.zeros((4 + whole + fraction, len(text)), np.int16)
    wire[0], wire[1], wire[2], wire[3] = whole + fraction, whole - 1, negative * _NEGATIVE, scales
    for place in range(-4 * whole, 4 * fraction):
        at = points + place + (place >= 0)
        digits = (characters.take(at, mode="clip") - ord("0")) * (at >= starts if place < 0 else at < ends)
        wire[4 + whole + place // 4] += digits.astype(np.int16) * _PLACE_VALUES[place % 4]
    packed = np.ascontiguousarray(wire.T, ">i2").reshape(-1).view(np.uint8)
    return with_nulls_of(text, pa.binary(2 * len(wire)), packed).cast(pa.large_binary())
