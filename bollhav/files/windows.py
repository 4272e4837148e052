"""One file that serves many windows, without being parsed for each."""

import mmap
import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

_MOMENT = pa.timestamp("us")
_NULL = np.iinfo(np.int64).min


class _Block(NamedTuple):
    rows: pa.Table
    moments: Any  # the partition column's, sorted
    positions: Any  # where in `rows` each of them is


class FileWindows:
    """The first window reads the file. A second one copies it, parsed and indexed, to a temporary file."""

    def __init__(self, model: str, tz: tzinfo) -> None:
        self._model, self._tz = model, tz
        self._is_first = True
        self._blocks: list[_Block] | None = None

    def covering(
        self, read: Callable[[], Iterable[pa.Table]], partition: LiveColumn, since: datetime, until: datetime
    ) -> Iterator[pa.Table]:
        """In the file's order, at least the window's rows and those that belong to no window."""
        if self._is_first:
            self._is_first = False
            yield from read()
            return
        if self._blocks is None:
            self._blocks = self._spooled(read(), partition)
        edges = [_NULL + 1, *(pa.scalar(bound, _MOMENT).value for bound in (since, until))]
        for block in self._blocks:
            nulls, first, stop = block.moments.searchsorted(edges)
            if nulls or first < stop:
                yield block.rows.take(np.sort(np.concatenate([block.positions[:nulls], block.positions[first:stop]])))

    def _spooled(self, frames: Iterable[pa.Table], partition: LiveColumn) -> list[_Block]:
        with tempfile.TemporaryFile() as spool:
            count = rows_before = 0
            for frame in filter(len, frames):
                column = conform(frame, [partition], self._tz, model=self._model, first_row=rows_before).column(0)
                moments = column.cast(_MOMENT).cast(pa.int64()).fill_null(_NULL).to_numpy()
                order = moments.argsort()
                for table in (frame, pa.table([moments[order], order], ["moments", "positions"])):
                    with pa.ipc.new_stream(spool, table.schema) as stream:  # frames may differ in their types
                        stream.write_table(table)
                count, rows_before = count + 1, rows_before + frame.num_rows
            if not count:
                return []
            spool.flush()
            mapped = pa.BufferReader(mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ))
        tables = (pa.ipc.open_stream(mapped).read_all() for _ in range(2 * count))
        return [_Block(rows, *(it.to_numpy() for it in next(tables).columns)) for rows in tables]
