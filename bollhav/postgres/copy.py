"""Bulk loading through COPY."""

import re
from collections.abc import Sequence
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
from psycopg import generators, sql

from bollhav.errors import DataError
from bollhav.postgres import copy_formats
from bollhav.postgres.stream import stream_rows
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import Unfit, describe_unfit
from bollhav.values.zones import DAY

__all__ = ["copy_rows", "stream_rows"]

_PLACE = re.compile(r"^COPY .*?, line (\d+), column (.*)", re.MULTILINE)
_SEND_BYTES = 32 * 1024  # a smaller frame goes in one packet with the end of the COPY
_FIRST_DAY = -2_440_588  # in 4714 BC, counted from 1970
_HOLD_TEXT = (Kind.TEXT, Kind.JSON, Kind.OTHER, Kind.TEXT_ARRAY)


def copy_rows(
    conn: psycopg.Connection[Any],
    table_sql: str,
    columns: Sequence[LiveColumn],
    rows: pa.Table,
    *,
    model: str | None = None,
    first_row: int = 0,
) -> None:
    """Adds rows from `conform` to the already quoted table, in the caller's transaction.

    A value that only the server can judge, such as JSON text or a range, raises a DataError worded as `conform`
    words its own, with `model` and `first_row` as there.
    """
    if not rows.num_rows:
        return
    binary = (
        copy_formats.HAS_PGPQ
        and all(map(copy_formats.has_binary_form, (column.type for column in columns), rows.columns))
        and conn.pgconn.parameter_status(b"client_encoding") == b"UTF8"  # binary COPY has no ENCODING option
    )
    names = ", ".join('"' + column.name.replace('"', '""') + '"' for column in columns)
    option = "FORMAT binary" if binary else "ENCODING 'UTF8'"
    statement = f"COPY {table_sql} ({names}) FROM STDIN ({option})"
    chunks = (copy_formats.binary_chunks if binary else copy_formats.text_chunks)(columns, rows)
    try:
        with conn.cursor() as cursor, cursor.copy(sql.SQL(statement)) as copy:
            unsent = 0
            for chunk in chunks:
                copy.write(chunk)
                unsent += len(chunk)
                if unsent > _SEND_BYTES:  # or libpq would buffer all that the server has yet to read
                    conn.wait(generators.send(conn.pgconn))
                    unsent = 0
    except (psycopg.Error, ValueError) as error:
        found = _find_cause(error, columns, rows)
        if not found:
            raise
        position, unfit = found
        place = f"row {first_row + unfit.index + 1}"
        what = describe_unfit(columns[position], place, rows.column(position), unfit)
        raise DataError(f"{model or table_sql}: {what}") from error


def _find_cause(error: Exception, columns: Sequence[LiveColumn], rows: pa.Table) -> tuple[int, Unfit] | None:
    """The position of the column, and the value in it, that made the COPY fail."""
    if not isinstance(error, psycopg.Error):
        return _find_too_early(columns, rows)
    return _find_nul(columns, rows) if error.sqlstate == "22021" else _find_reported(error, columns)


def _find_too_early(columns: Sequence[LiveColumn], rows: pa.Table) -> tuple[int, Unfit] | None:
    """pgpq fails on these itself, as it moves them to the server's epoch."""
    for position, column in enumerate(columns):
        if column.type.kind in (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
            values = rows.column(position)
            earliest = pa.scalar(_FIRST_DAY * (1 if column.type.kind is Kind.DATE else DAY), values.type)
            if (index := pc.index(pc.less(values, earliest), True).as_py()) >= 0:
                return position, Unfit(index, "it is out of range")
    return None


def _find_nul(columns: Sequence[LiveColumn], rows: pa.Table) -> tuple[int, Unfit] | None:
    for position, column in enumerate(columns):
        if column.type.kind in _HOLD_TEXT:
            values, is_list = rows.column(position), column.type.kind is Kind.TEXT_ARRAY
            index = pc.index(pc.match_substring(pc.list_flatten(values) if is_list else values, "\0"), True).as_py()
            if index >= 0:
                row = pc.list_parent_indices(values)[index].as_py() if is_list else index
                return position, Unfit(row, "Postgres cannot store the NUL character; remove it first")
    return None


def _find_reported(error: psycopg.Error, columns: Sequence[LiveColumn]) -> tuple[int, Unfit] | None:
    """The value that the server's context line points at."""
    is_about_data = isinstance(error, psycopg.DataError | psycopg.errors.SyntaxError | psycopg.IntegrityError)
    if is_about_data and (place := _PLACE.search(error.diag.context or "")):
        for position, column in enumerate(columns):
            if place[2] == column.name or place[2].startswith(f'{column.name}: "'):
                return position, Unfit(int(place[1]) - 1, error.diag.message_primary or "")
    return None
