"""Conformed rows in COPY's two formats."""

from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.postgres.wire_numerics import are_plain_numbers, wire_numerics
from bollhav.values.buffers import offsets_and_bytes, to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.durations import INTERVAL_PARTS
from bollhav.values.texts import hex_text
from bollhav.values.types import Kind, LiveColumn, ValueType

HAS_PGPQ = find_spec("pgpq") is not None  # it has no wheel for Linux on ARM

_SLICE_BYTES = 256 * 1024  # small enough for the socket to hold, so the server works while the next is encoded
_WIRE_INTERVAL = np.dtype([("micros", ">i8"), ("days", ">i4"), ("months", ">i4")])
_ESCAPES = {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"}


def has_binary_form(column_type: ValueType, values: pa.ChunkedArray) -> bool:
    if column_type.kind is Kind.DECIMAL and values.type == TEXT:
        return all(map(are_plain_numbers, filter(len, values.chunks)))
    return column_type.kind is not Kind.OTHER


def _slices(rows: pa.Table) -> Iterator[pa.RecordBatch]:
    size = 16 if rows.num_rows <= 16 else max(16, _SLICE_BYTES * rows.num_rows // max(rows.nbytes, 1))
    yield from rows.to_batches(size)


def binary_chunks(columns: Sequence[LiveColumn], rows: pa.Table) -> Iterator[bytes]:
    from pgpq import ArrowToPostgresBinaryEncoder

    rewrites = {position: it for position, column in enumerate(columns) if (it := _rewrite_for(column.type))}
    encoder = None
    for batch in filter(len, _slices(rows)):
        for position, rewrite in rewrites.items():
            batch = batch.set_column(position, columns[position].name, rewrite(batch.column(position)))
        if encoder is None:
            encoder = ArrowToPostgresBinaryEncoder(batch.schema)
            yield encoder.write_header()
        yield encoder.write_batch(batch)
    if encoder is not None:
        yield encoder.finish()


def _rewrite_for(column_type: ValueType) -> Callable[[pa.Array], pa.Array] | None:
    """For the types that pgpq has no encoder for: it passes bytes through."""
    if column_type.kind is Kind.DECIMAL and arrow_type(column_type) == TEXT:
        return wire_numerics
    if column_type.kind is Kind.INTERVAL:
        return _wire_intervals
    return _wire_jsonb if column_type.sql == "JSONB" else None


def _wire_jsonb(array: pa.Array) -> pa.Array:
    return _join("\x01", array)


def _wire_intervals(array: pa.Array) -> pa.Array:
    parts, wire = to_numpy(array, INTERVAL_PARTS), np.empty(len(array), _WIRE_INTERVAL)
    wire["micros"], wire["days"], wire["months"] = parts["nanos"] // 1000, parts["days"], parts["months"]
    return with_nulls_of(array, pa.binary(16), wire.view(np.uint8))


def text_chunks(columns: Sequence[LiveColumn], rows: pa.Table) -> Iterator[memoryview]:
    for batch in _slices(rows):
        if batch.num_rows:
            fields = [_field(array, column.type.kind) for column, array in zip(columns, batch.columns, strict=True)]
            lines = pc.binary_join_element_wise(
                *fields, pa.scalar("\t", TEXT), null_handling="replace", null_replacement=r"\N"
            )
            yield offsets_and_bytes(_join(lines, "\n"))[1]


def _join(*pieces: pa.Array | str) -> pa.Array:
    """The pieces end to end in each row, or NULL where one of them is."""
    return pc.binary_join_element_wise(
        *(pa.scalar(piece, TEXT) if isinstance(piece, str) else piece for piece in (*pieces, ""))
    )


def _field(array: pa.Array, kind: Kind) -> pa.Array:
    match kind:
        case Kind.TEXT | Kind.JSON | Kind.OTHER:
            return _replace(array, _ESCAPES)
        case Kind.TEXT_ARRAY:
            return _replace(_array_literals(array), _ESCAPES)
        case Kind.BYTES:
            return _join(r"\\x", hex_text(array))
        case Kind.UUID:
            return hex_text(array)
        case Kind.TIMESTAMPTZ:
            return _join(array.view(pa.timestamp("us")).cast(TEXT), "+00")
        case Kind.INTERVAL:
            parts = to_numpy(array, INTERVAL_PARTS)
            months = with_nulls_of(array, pa.int32(), parts["months"].copy()).cast(TEXT)
            # Before Postgres 15 each number must fit 32 bits, which the microseconds of 36 minutes do not.
            minutes, micros = np.divmod(parts["nanos"] // 1000, 60_000_000)
            numbers = [months, *(pa.array(part).cast(TEXT) for part in (parts["days"], minutes, micros))]
            # Every part has its sign, or IntervalStyle sql_standard would spread a leading minus over the rest.
            signed = [pc.replace_substring(_join("+", part), "+-", "-") for part in numbers]
            return _join(signed[0], " months ", signed[1], " days ", signed[2], " minutes ", signed[3], " microseconds")
    return array.cast(TEXT)


def _replace(text: pa.Array, replacements: dict[str, str]) -> pa.Array:
    data = bytes(offsets_and_bytes(text)[1]) if len(text) else b""
    for old, new in replacements.items():
        if old.encode() in data:
            text = pc.replace_substring(text, old, new)
    return text


def _array_literals(lists: pa.Array) -> pa.Array:
    offsets = lists.offsets.to_numpy()
    items = lists.values[offsets[0] : offsets[-1]]
    quoted = _join('"', _replace(items, {"\\": r"\\", '"': r"\""}), '"').fill_null("NULL")
    relisted = pa.LargeListArray.from_arrays(offsets - offsets[0], quoted, mask=lists.is_null())
    return _join("{", pc.binary_join(relisted, pa.scalar(",", TEXT)), "}")
