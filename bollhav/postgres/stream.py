"""A query's result as frames, a few rows at a time."""

import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC
from functools import partial
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from psycopg.types.string import ByteaLoader, TextLoader

from bollhav.postgres.types import value_type
from bollhav.values.arrays import convert_array
from bollhav.values.canonical import TEXT
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import Unfit

_ROWS_AT_A_TIME = 500
_HAS_EXACT_OUTPUT = """
    SELECT starts_with(current_setting('DateStyle'), 'ISO')
       AND current_setting('IntervalStyle') = 'postgres'
       AND current_setting('extra_float_digits')::int > 0
"""
_SET_EXACT_OUTPUT = "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3"


def stream_rows(
    conn: psycopg.Connection[Any], query: str, params: Any, size: int, setup: str = ""
) -> Iterator[pa.Table]:
    """Frames of up to `size` rows, through a server-side cursor. The connection is free between frames.

    Columns have their canonical Arrow types. UUIDs and whatever Arrow cannot hold exactly keep the server's text.
    An idle connection stays idle, for which the server stores the result first; within a transaction it does not.
    `setup` runs first, in the same transaction.
    """
    name = f"bollhav_{uuid.uuid4().hex}"
    hold = "WITH HOLD" if conn.info.transaction_status == TransactionStatus.IDLE else ""
    with psycopg.Cursor(conn, row_factory=tuple_row) as cursor:
        with _leaving_idle(conn):
            if setup:
                cursor.execute(setup.encode(), prepare=False)
            is_exact = cursor.execute(_HAS_EXACT_OUTPUT, prepare=False).fetchone() == (True,)
            # `binary` makes it the extended protocol, which takes one statement only.
            cursor.execute(f"DECLARE {name} NO SCROLL CURSOR {hold} FOR\n{query}", params, prepare=False, binary=True)
            columns = cursor.execute(f"FETCH 0 FROM {name}", prepare=False, binary=False).description or []
        try:
            names, types = [column.name for column in columns], [value_type(column.type_display) for column in columns]
            for column, target in zip(columns, types, strict=True):
                loader = ByteaLoader if target.kind is Kind.BYTES else TextLoader
                cursor.adapters.register_loader(column.type_code, loader)
            fetched = pa.struct(
                (str(place), pa.large_binary() if it.kind is Kind.BYTES else TEXT) for place, it in enumerate(types)
            )
            while True:
                with _leaving_idle(conn) if is_exact else _exact_output(conn):
                    count = cursor.execute(f"FETCH {size:d} FROM {name}", prepare=False, binary=False).rowcount
                if count:
                    yield pa.Table.from_arrays(list(map(_typed, _columns(cursor, fetched), types)), names)
                if count < size:
                    return
        finally:
            _close(conn, name)


def _leaving_idle(conn: psycopg.Connection[Any]) -> AbstractContextManager[object]:
    return conn.transaction() if conn.info.transaction_status == TransactionStatus.IDLE else nullcontext()


@contextmanager
def _exact_output(conn: psycopg.Connection[Any]) -> Iterator[None]:
    """The rollback restores the settings, and does not move the cursor."""
    with conn.transaction(force_rollback=True):
        conn.execute(_SET_EXACT_OUTPUT, prepare=False)
        yield


def _close(conn: psycopg.Connection[Any], name: str) -> None:
    """The cursor may have gone with its transaction, and a failed CLOSE would abort whichever one is open now."""
    if conn.info.transaction_status in (TransactionStatus.IDLE, TransactionStatus.INTRANS):
        with _leaving_idle(conn):
            if conn.execute(f"SELECT 1 FROM pg_cursors WHERE name = '{name}'", prepare=False).rowcount:
                conn.execute(f"CLOSE {name}", prepare=False)


def _columns(cursor: psycopg.Cursor[Any], row_type: pa.DataType) -> list[pa.Array]:
    """Taken a few rows at a time, the Python objects stay in the processor's cache and never wake the collector."""
    pieces = [pa.array(rows, row_type) for rows in iter(partial(cursor.fetchmany, _ROWS_AT_A_TIME), [])]
    return list(pa.concat_arrays(pieces).flatten())


def _typed(text: pa.Array, target: ValueType) -> pa.Array:
    if target.kind in (Kind.BYTES, Kind.TEXT, Kind.UUID, Kind.OTHER):
        return text
    try:
        return convert_array(text, target, UTC)
    except Unfit:  # infinity, a date BC, an array of two dimensions
        return text
