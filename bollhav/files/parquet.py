"""Parquet files."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from bollhav.files.cells import CellReader
from bollhav.files.layout import BLOCK_ROWS, FileLayout, find_column
from bollhav.values.types import LiveColumn


def read_parquet(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    cells, rows_before = CellReader(layout, columns), 0
    # Read as nanoseconds, Spark's INT96 timestamps wrap round outside the years 1677 to 2262.
    with layout.path.open("rb") as raw, pq.ParquetFile(raw, coerce_int96_timestamp_unit="us", pre_buffer=False) as file:
        present = file.schema_arrow.names
        names = [present[find_column(column.name, present, "the file")] for column in columns]
        for batch in file.iter_batches(BLOCK_ROWS, columns=names):
            yield cells.read([batch.column(name) for name in names], partial(_row, rows_before))
            rows_before += batch.num_rows


def _row(rows_before: int, index: int) -> str:
    return f"row {rows_before + index + 1}"
