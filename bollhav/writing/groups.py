"""Several windows that follow one another, written as if they were one. Each row must still belong to its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.errors import DataError
from bollhav.intervals import TZInterval
from bollhav.intervals.clock import wall_time
from bollhav.intervals.interval import to_micros
from bollhav.values.types import Kind
from bollhav.writing.backend import PLACE, SINCE, UNTIL
from bollhav.writing.writer import Writer

if TYPE_CHECKING:
    import pyarrow as pa

_MICROS_IN_A_DAY = 86_400_000_000


def write_query_of_each(writer: Writer, windows: Sequence[TZInterval], template: str) -> list[int]:
    """Runs a query once for each window, all in one statement, and writes the rows. Returns each window's number."""
    backend, run = writer.backend, writer.run
    query = run.render_over_windows(template, SINCE, UNTIL, backend.dialect)
    scratch = backend.run_over_windows(writer.destination.table, query, windows, run.model.tz)
    counts = _counted(writer, scratch, len(windows))
    writer.mode.takes_windows(windows, counts)
    writer.write_query(backend.in_order_of_windows(scratch))
    backend.execute(f"DROP TABLE {backend.dialect.table(scratch)}")
    return counts


def write_frames_of_each(
    writer: Writer, windows: Sequence[TZInterval], frames: Sequence[object], counts: list[int]
) -> None:
    """Writes the frames of the windows, in order. `counts` says how many of the rows are each window's."""
    import pyarrow as pa

    from bollhav.values.frames import conform

    model, columns = writer.model, writer.destination.columns
    tables = [conform(frame, columns, model.tz, model=model.name) for frame in frames]
    writer.mode.takes_windows(windows, counts)
    if tables:
        rows = pa.concat_tables(tables)
        _refuse_strays(writer, rows, windows, counts)
        writer.write_conformed(rows)


def _counted(writer: Writer, scratch: TableName, windows: int) -> list[int]:
    backend, partition = writer.backend, writer.mode.partition
    strays = "0"
    if partition:
        inside = backend.is_in_own_window_sql(scratch, partition.column)
        strays = f"SUM(CASE WHEN {inside} THEN 0 ELSE 1 END)"
    counts = [0] * windows
    for place, count, stray in backend.rows(
        f"SELECT {PLACE}, COUNT(*), {strays} FROM {backend.dialect.table(scratch)} GROUP BY {PLACE}"
    ):
        if stray:
            raise _stray_row(writer)
        counts[place - 1] = count
    return counts


def _refuse_strays(writer: Writer, rows: pa.Table, windows: Sequence[TZInterval], counts: Sequence[int]) -> None:
    import numpy as np

    partition = writer.mode.partition
    if partition is None:
        return
    values, kind = rows[partition.column.name], partition.column.type.kind
    if values.null_count:
        raise _stray_row(writer)
    bounds = [windows[0].start, *(window.end for window in windows)]
    if kind is not Kind.TIMESTAMPTZ:
        bounds = [wall_time(bound, writer.model.tz).replace(tzinfo=bound.tzinfo) for bound in bounds]
    edges = np.array(list(map(to_micros, bounds)))
    times = values.cast(f"int{values.type.bit_width}").to_numpy().astype(np.int64)
    times *= _MICROS_IN_A_DAY if kind is Kind.DATE else 1
    if ((times < edges[:-1].repeat(counts)) | (times >= edges[1:].repeat(counts))).any():
        raise _stray_row(writer)


def _stray_row(writer: Writer) -> DataError:
    return DataError(f"{writer.model.name}: a row is outside its window")  # that window, loaded alone, says which
