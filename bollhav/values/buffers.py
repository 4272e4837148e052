"""Arrow arrays as NumPy arrays and back, with NULLs kept apart.

These go by way of buffers, because `pa.array` and `to_numpy` make Arrow import pandas.
"""

from typing import Any

import numpy as np
import pyarrow as pa


def to_numpy(array: pa.Array, dtype: Any) -> Any:
    """A fixed-width array's values, with zero for NULL."""
    values = np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)
    if array.null_count:
        values = values.copy()
        values[~is_valid(array)] = 0
    return values


def is_valid(array: pa.Array) -> Any:
    if not array.null_count:
        return np.ones(len(array), bool)
    skipped_bytes, skipped_bits = divmod(array.offset, 8)
    bitmap = np.frombuffer(array.buffers()[0], np.uint8, offset=skipped_bytes)
    return np.unpackbits(bitmap, count=skipped_bits + len(array), bitorder="little")[skipped_bits:].view(bool)


def with_nulls_of(array: pa.Array, to: pa.DataType, *buffers: Any) -> pa.Array:
    """An array of these buffers that is NULL where `array` is."""
    validity = pa.py_buffer(np.packbits(is_valid(array), bitorder="little")) if array.null_count else None
    return pa.Array.from_buffers(to, len(array), [validity, *map(pa.py_buffer, buffers)], array.null_count)


def offsets_and_bytes(array: pa.Array) -> tuple[Any, memoryview]:
    """The bytes of a large_string or large_binary array, and where in them each value starts and ends."""
    _, offset_buffer, data = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, array.offset * 8)
    return offsets - offsets[0], memoryview(data or b"")[offsets[0] : offsets[-1]]
