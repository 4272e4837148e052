"""A query's result as frames, a few rows at a time."""

import pickle
from collections.abc import Iterator
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import Any

import pyarrow as pa

from bollhav.mssql.arrays import as_array
from bollhav.mssql.driver import Driver
from bollhav.mssql.parameters import inline_moments

_KEPT_IN_MEMORY = 32 * 2**20


def fetch_rows(driver: Driver, query: str, params: Any, size: int, keep_offsets: bool) -> Iterator[pa.Table]:
    """Yields a query's frames as they come. The connection is busy until the last is taken."""
    for names, rows in driver.fetch(*inline_moments(query, params), size):
        # `zip(*rows)` would make an iterator for each row, and keep the garbage collector busy.
        columns = (list(map(itemgetter(at), rows)) for at in range(len(names)))
        yield pa.Table.from_arrays([as_array(values, keep_offsets) for values in columns], names)


def stream_rows(driver: Driver, query: str, params: Any, size: int, keep_offsets: bool) -> Iterator[pa.Table]:
    """A connection serves one request at a time, and the next would silently end this one. So the whole result
    is fetched first, and waits in a nameless temporary file.

    DATETIMEOFFSET comes in UTC, or with `keep_offsets` as ISO text.
    """
    with SpooledTemporaryFile(_KEPT_IN_MEMORY) as spool:
        count = 0
        for frame in fetch_rows(driver, query, params, size, keep_offsets):
            pickle.dump(frame, spool, pickle.HIGHEST_PROTOCOL)
            count += 1
        spool.seek(0)
        for _ in range(count):
            yield pickle.load(spool)
