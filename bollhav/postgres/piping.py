"""Copying a query's rows from one Postgres database to another as bytes: COPY TO piped into COPY FROM."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import tzinfo
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg import errors, generators, pq, sql

from bollhav.definition.dialect import TableName
from bollhav.errors import DataError
from bollhav.postgres.connection import settle
from bollhav.postgres.queries import exact_select, naming_refusals
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    from bollhav.postgres.backend import PostgresBackend
    from bollhav.writing.partition import Partition

_PIECE_BYTES = 256 * 1024


def can_pipe(source: PostgresBackend, target: PostgresBackend, columns: Sequence[LiveColumn]) -> bool:
    """Returns whether both sides have the same binary form for these types."""
    are_built_in = all(column.type.sql == column.type.sql.upper() and column.type.sql != "MONEY" for column in columns)
    speak_utf8 = all(side.conn.info.encoding == "utf-8" for side in (source, target))
    # What goes through a proxy may only speak Postgres's protocol.
    return are_built_in and speak_utf8 and not settle(source.conn)


def pipe(
    source: PostgresBackend,
    target: PostgresBackend,
    table: TableName,
    columns: Sequence[LiveColumn],
    query: str,
    tz: tzinfo,
    partition: Partition | None,
) -> int:
    """Does `Backend.pipe`. The source casts each value to its column's type, and refuses one that would change."""
    names = target.names([column.name for column in columns])
    copy_in = sql.SQL(f"COPY {target.dialect.table(table)} ({names}) FROM STDIN (FORMAT binary)")
    with source.conn.transaction(), naming_refusals(columns, partition), _naming_repeated_keys():
        select = exact_select(source, columns, query, tz, partition, typed=True)
        with (
            target.conn.cursor() as writing,
            source.conn.cursor() as reading,
        ):
            with (
                writing.copy(copy_in) as into,
                reading.copy(sql.SQL(f"COPY ({select}) TO STDOUT (FORMAT binary)")) as out,
            ):
                for piece in _pieces(source.conn, out.read):
                    into.write(piece)
                    target.conn.wait(generators.send(target.conn.pgconn))  # or libpq would buffer it all
            return writing.rowcount


@contextmanager
def _naming_repeated_keys() -> Iterator[None]:
    try:
        yield
    except errors.UniqueViolation as error:
        problem = f"the source has two rows with the same key ({error.diag.constraint_name})"
        raise DataError(f"{problem}; give a key that tells its rows apart") from None


def _pieces(conn: psycopg.Connection[Any], wait_for_row: Callable[[], Any]) -> Iterator[bytes]:
    """Yields the output of a COPY in large pieces. psycopg would spend more on each row than both servers do."""
    take_row, piece = conn.pgconn.get_copy_data, bytearray()
    while True:
        size, row = take_row(1)
        while size > 0:
            piece += row
            size, row = take_row(1)
        if size < 0:
            for result in conn.wait(generators.fetch_many(conn.pgconn)):
                if result.status != pq.ExecStatus.COMMAND_OK:
                    raise errors.error_from_result(result)
            break
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
        if not (row := wait_for_row()):
            break
        piece += row
    yield bytes(piece)
