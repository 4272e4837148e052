"""Text, bytes and UUIDs."""

from binascii import hexlify, unhexlify
from datetime import tzinfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import offsets_and_bytes, to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT
from bollhav.values.decimals import without_exponents
from bollhav.values.types import ValueType
from bollhav.values.unfit import Unfit, attempt, convert_either, refuse, wrong_type

_DASHES = [8, 13, 18, 23]
_UUID_PATTERN = r"(?i)^([0-9a-f]{32}|\{?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}?)$"


def to_text(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    kind = array.type
    if kind != TEXT:
        # Only these have one obvious spelling. A float has not: to pandas, 7 beside a NULL is 7.0.
        if not (pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_date32(kind)):
            raise wrong_type(array, "format it as text first")
        array = without_exponents(array) if pa.types.is_decimal(kind) else array.cast(TEXT)
    if target.length is not None and _most_bytes(array) > target.length:
        refuse(pc.greater(pc.utf8_length(array), target.length), f"it is longer than {target.length} characters")
    return array


def to_bytes(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if array.type == TEXT:
        mend = r"text is taken only as hex after \x; encode it first"
        refuse(pc.invert(pc.match_substring_regex(array, r"^\\x([0-9a-fA-F]{2})*$")), mend)
        offsets, digits = offsets_and_bytes(pc.utf8_slice_codeunits(array, 2))
        array = with_nulls_of(array, pa.large_binary(), offsets // 2, unhexlify(digits))
    elif not (pa.types.is_large_binary(array.type) or pa.types.is_fixed_size_binary(array.type)):
        raise wrong_type(array)
    array = array.cast(pa.large_binary())
    if target.length is not None:
        refuse(pc.greater(pc.binary_length(array), target.length), f"it is longer than {target.length} bytes")
    return array


def _most_bytes(array: pa.Array) -> int:
    offsets, _ = offsets_and_bytes(array)
    return int((offsets[1:] - offsets[:-1]).max())


def to_uuid(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if pa.types.is_large_binary(array.type):
        return attempt(lambda part: part.cast(pa.binary(16)), array, "it is not 16 bytes long")
    if array.type != TEXT:
        raise wrong_type(array)
    if array.null_count:
        return convert_either(array, array.is_valid(), _parse_uuids, lambda nulls: pa.nulls(len(nulls), pa.binary(16)))
    return _parse_uuids(array)


def _parse_uuids(text: pa.Array) -> pa.Array:
    offsets, data = offsets_and_bytes(text)
    usual = (np.diff(offsets) == 36).all() and (np.frombuffer(data, np.uint8).reshape(-1, 36)[:, _DASHES] == 45).all()
    if not usual:
        refuse(pc.invert(pc.match_substring_regex(text, _UUID_PATTERN)))
    try:
        raw = unhexlify(bytes(data).translate(None, b"-{}"))
    except ValueError:
        raw = b""
    if len(raw) != 16 * len(text):
        raise Unfit(pc.index(pc.match_substring_regex(text, _UUID_PATTERN), False).as_py())
    return with_nulls_of(text, pa.binary(16), raw)


def hex_text(array: pa.Array) -> pa.Array:
    """Each value of a binary array in hex digits."""
    offsets, data = offsets_and_bytes(array.cast(pa.large_binary()))
    return with_nulls_of(array, TEXT, offsets * 2, hexlify(data))


def uuid_text(array: pa.Array) -> pa.Array:
    """Sixteen bytes each, in the usual 8-4-4-4-12 spelling."""
    digits = np.frombuffer(hexlify(to_numpy(array, "S16").tobytes()), np.uint8).reshape(-1, 32)
    spelt = np.ascontiguousarray(np.insert(digits, [8, 12, 16, 20], ord("-"), axis=1))
    return with_nulls_of(array, TEXT, np.arange(len(array) + 1) * 36, spelt)
