"""A query's result as frames, a few rows at a time."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.adapt import Buffer
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from psycopg.types.string import TextLoader

from bollhav.backend.value_types import Kind
from bollhav.backend.values.arrays import convert_array
from bollhav.backend.values.canonical import TEXT
from bollhav.backend.values.unfit import Unfit
from bollhav.postgres.types import value_type

_PLAIN_OUTPUT = "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres"


def stream_rows(conn: psycopg.Connection[Any], query: str, params: Any, size: int) -> Iterator[pa.Table]:
    """Frames of up to `size` rows, through a server-side cursor. The connection is free between frames.

    Columns have their canonical Arrow types. UUIDs and whatever Arrow cannot hold exactly keep the server's text.
    An idle connection stays idle, for which the server stores the result first; within a transaction it does not.
    """
    hold = conn.info.transaction_status is TransactionStatus.IDLE
    cursor = psycopg.ServerCursor(conn, f"bollhav_{uuid.uuid4().hex}", row_factory=tuple_row, withhold=hold)
    try:
        with _leaving_idle(conn):
            cursor.execute(query, params)
        columns = cursor.description or []
        for column in columns:
            if column.type_display != "bytea":
                cursor.adapters.register_loader(column.type_code, TextLoader)
        while True:
            with _leaving_idle(conn), _plain_output(conn):
                rows = cursor.fetchmany(size)
            if rows:
                arrays = map(_typed, zip(*rows, strict=True), columns)
                yield pa.Table.from_arrays(list(arrays), [column.name for column in columns])
            if len(rows) < size:
                return
    finally:
        if conn.closed:
            cursor.close()
        else:
            with _leaving_idle(conn):
                cursor.close()


@contextmanager
def _leaving_idle(conn: psycopg.Connection[Any]) -> Iterator[None]:
    with ExitStack() as stack:
        if conn.info.transaction_status is TransactionStatus.IDLE:
            stack.enter_context(conn.transaction())
        yield


@contextmanager
def _plain_output(conn: psycopg.Connection[Any]) -> Iterator[None]:
    """Dates and intervals in the spelling that means the same everywhere. A rollback does not move a cursor."""
    setting = conn.info.parameter_status
    with ExitStack() as stack:
        if not (setting("DateStyle") or "").startswith("ISO") or setting("IntervalStyle") != "postgres":
            stack.enter_context(conn.transaction(force_rollback=True))
            conn.execute(_PLAIN_OUTPUT)
        yield


def _typed(values: tuple[Buffer | str | None, ...], column: psycopg.Column) -> pa.Array:
    target = value_type(column.type_display)
    if target.kind is Kind.BYTES:
        return pa.array(values, pa.large_binary())
    text = pa.array(values, TEXT)
    if target.kind in (Kind.TEXT, Kind.UUID, Kind.OTHER):
        return text
    try:
        return convert_array(text, target, UTC)
    except Unfit:  # infinity, a date BC, an array of two dimensions
        return text
