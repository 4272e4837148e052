"""An Arrow array of any type as a column's canonical type."""

from collections.abc import Callable
from datetime import tzinfo
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values import decimals, durations, nested, numbers, texts, times
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import cast

_CONVERTERS: dict[Kind, Callable[[pa.Array, ValueType, tzinfo], pa.Array]] = {
    Kind.BOOLEAN: numbers.to_boolean,
    Kind.INTEGER: numbers.to_integer,
    Kind.FLOAT: numbers.to_float,
    Kind.DECIMAL: decimals.to_decimal,
    Kind.TEXT: texts.to_text,
    Kind.BYTES: texts.to_bytes,
    Kind.UUID: texts.to_uuid,
    Kind.DATE: times.to_timestamp,
    Kind.TIME: times.to_time,
    Kind.TIMESTAMP: times.to_timestamp,
    Kind.TIMESTAMPTZ: times.to_timestamp,
    Kind.INTERVAL: durations.to_interval,
    Kind.JSON: nested.to_json,
    Kind.TEXT_ARRAY: nested.to_text_array,
    Kind.OTHER: nested.to_literal,
}
_PLAINER = {
    pa.string().id: TEXT,
    pa.string_view().id: TEXT,
    pa.binary().id: pa.large_binary(),
    pa.binary_view().id: pa.large_binary(),
    pa.float16().id: pa.float32(),
}
_TYPE_IS_ENOUGH = {Kind.BOOLEAN, Kind.INTEGER, Kind.FLOAT, Kind.DATE, Kind.UUID, Kind.JSON, Kind.TEXT_ARRAY}
_ENOUGH_WITH_NO_LIMIT = {Kind.TEXT, Kind.BYTES, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ}


def convert_array(array: Any, target: ValueType, tz: tzinfo) -> Any:
    """Takes an Array or a ChunkedArray, and raises Unfit for a value that would not arrive exactly."""
    canonical = arrow_type(target)
    array = _plain(array, target)
    if array.type == canonical and (
        target.kind in _TYPE_IS_ENOUGH
        or (target.kind in _ENOUGH_WITH_NO_LIMIT and target.length is None and target.scale in (None, 6))
    ):
        return array
    if array.null_count == len(array):
        return pa.nulls(len(array), canonical)
    return _CONVERTERS[target.kind](_in_one_piece(array), target, tz)


def _in_one_piece(array: Any) -> pa.Array:
    if isinstance(array, pa.ChunkedArray):
        return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    return array


def _plain(array: Any, target: ValueType) -> Any:
    """The same values without Arrow's many encodings, so that each converter meets few types."""
    kind = array.type
    if plainer := _PLAINER.get(kind.id):
        return cast(array, plainer)
    if isinstance(kind, pa.DictionaryType):
        array = _in_one_piece(array)
        return _plain(array.dictionary, target).take(array.indices)
    if isinstance(kind, pa.RunEndEncodedType):
        return _plain(pc.run_end_decode(array), target)
    if isinstance(kind, pa.BaseExtensionType):
        storage = _in_one_piece(array).storage
        if kind.extension_name == "arrow.uuid":
            return storage if target.kind in (Kind.UUID, Kind.BYTES) else texts.uuid_text(storage)
        if kind.extension_name == "arrow.json":
            return _plain(storage, target)
    return array
