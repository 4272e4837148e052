"""Users' frames, of whatever library, as Arrow tables of a target's column types."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import tzinfo
from itertools import chain
from operator import itemgetter, methodcaller
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.errors import DataError, did_you_mean
from bollhav.values.arrays import convert_array
from bollhav.values.canonical import arrow_type
from bollhav.values.objects import convert_objects
from bollhav.values.offsets import offsets_name, own_offsets
from bollhav.values.types import LiveColumn
from bollhav.values.unfit import Unfit, describe_unfit, refuse_nulls

_WHAT_A_FRAME_IS = "a frame is a pandas or Polars DataFrame, an Arrow Table or RecordBatch, or a list of dicts"


def each_frame(frames: object) -> Iterator[object]:
    """The frames in None, one frame or an iterable of frames, pulled one at a time."""
    if frames is None:
        return
    several = isinstance(frames, Iterable) and not isinstance(frames, str | bytes | Mapping) and not _is_frame(frames)
    for frame in frames if several else [frames]:  # type: ignore[attr-defined]
        if isinstance(frame, pa.RecordBatchReader):
            yield from frame
        elif _is_frame(frame):
            yield frame
        else:
            raise DataError(f"got {_name_of(frame)} in place of a frame: {_WHAT_A_FRAME_IS}")


def conform(frame: object, columns: Sequence[LiveColumn], tz: tzinfo, *, model: str, first_row: int = 0) -> pa.Table:
    """These columns of the frame, each in its canonical Arrow type (see `values.canonical`), or a DataError.

    Messages count rows from 1; `first_row` is the number of rows that came before this frame.
    For a type that keeps offsets, they follow in a column of their own (see `values.offsets`).
    """
    source = _open(frame, model)
    names = [column.name for column in columns]
    if not source.names and not source.rows:
        return pa.Table.from_arrays([pa.nulls(0, arrow_type(column.type)) for column in columns], names)
    _check_names(names, source, model)
    arrays, offsets = [], {}
    for column in columns:
        values = source.column(column.name)
        try:
            arrays.append(_convert(values, column, tz, source.keeps_nan))
        except Unfit as unfit:
            place = f"row {first_row + unfit.index + 1}"
            raise DataError(f"{model}: {describe_unfit(column, place, values, unfit)}") from None
        if column.type.keeps_offset:
            offsets[offsets_name(column.name)] = own_offsets(values, arrays[-1], tz)
    return pa.Table.from_arrays([*arrays, *offsets.values()], [*names, *offsets])


class _Source(NamedTuple):
    names: list[Any]
    rows: int
    column: Callable[[str], Any]  # gives an Arrow array, or a list of Python objects
    keeps_nan: bool = True
    index_names: Sequence[Any] = ()


def _convert(values: Any, column: LiveColumn, tz: tzinfo, keeps_nan: bool) -> Any:
    if isinstance(values, list):
        array = convert_objects(values, column.type, tz, keep_nan=keeps_nan)
    else:
        array = convert_array(values, column.type, tz)
    refuse_nulls(column, array)
    return array


def _check_names(wanted: list[str], source: _Source, model: str) -> None:
    for name in wanted:
        count = source.names.count(name)
        if count > 1:
            raise DataError(f"{model}: the frame has {count} columns named {name!r}")
        if count == 0:
            if name in source.index_names:
                hint = " (it is in the index: call reset_index())"
            else:
                spare = [str(other) for other in source.names if other not in wanted]
                hint = did_you_mean(name, spare) or f" (it has {', '.join(map(repr, source.names[:20])) or 'none'})"
            raise DataError(f"{model}: the frame has no column {name!r}{hint}")


def _is(value: object, library: str, name: str) -> bool:
    """isinstance, for a library that may not be imported: then nobody can have made such a value."""
    return isinstance(value, getattr(sys.modules.get(library), name, ()))


def _is_frame(value: object) -> bool:
    if isinstance(value, list | tuple):
        return not value or isinstance(value[0], Mapping)
    return (
        isinstance(value, pa.Table | pa.RecordBatch)
        or _is(value, "pandas", "DataFrame")
        or _is(value, "polars", "DataFrame")
        or _is(value, "polars", "LazyFrame")
    )


def _name_of(value: object) -> str:
    if isinstance(value, list | tuple) and value:
        return f"a {type(value).__name__} of {type(value[0]).__name__}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _open(frame: Any, model: str) -> _Source:
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return _Source(frame.schema.names, frame.num_rows, frame.column)
    if not _is_frame(frame):
        raise DataError(f"{model}: got {_name_of(frame)} in place of a frame: {_WHAT_A_FRAME_IS}")
    if isinstance(frame, list | tuple):
        return _open_rows(frame, model)
    if _is(frame, "pandas", "DataFrame"):
        return _Source(
            frame.columns.tolist(), len(frame), lambda name: _from_pandas(frame[name]), False, frame.index.names
        )
    if _is(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    return _Source(frame.columns, frame.height, lambda name: _from_polars(frame.get_column(name)))


def _open_rows(rows: Sequence[Any], model: str) -> _Source:
    if not all(issubclass(kind, Mapping) for kind in set(map(type, rows))):
        stray = next(row for row in rows if not isinstance(row, Mapping))
        raise DataError(f"{model}: a list of dicts also holds {_name_of(stray)}")

    def column(name: str) -> list[Any]:
        try:
            return list(map(itemgetter(name), rows))
        except KeyError:
            return list(map(methodcaller("get", name), rows))

    return _Source(list(dict.fromkeys(chain.from_iterable(rows))), len(rows), column)


def _from_pandas(series: Any) -> Any:
    dtype = series.dtype
    if dtype.kind in "biuf" and _is(dtype, "numpy", "dtype") and dtype.isnative and dtype.itemsize <= 8:
        return pa.array(series.values, from_pandas=True)
    with suppress(ValueError, pa.ArrowException):  # Python objects then hold what Arrow could not
        if dtype.kind in "mM" or (dtype.name == "category" and dtype.categories.dtype != object):
            return pa.array(series.array)
        if to_arrow := getattr(series.array, "__arrow_array__", None):
            array = to_arrow()
            return pc.if_else(pc.is_nan(array), None, array) if dtype.kind == "f" else array
    return series.tolist()


def _from_polars(series: Any) -> Any:
    if series.dtype.is_object() or str(series.dtype).endswith("Int128"):  # Arrow has neither
        return series.to_list()
    return series.to_arrow()
