"""pyodbc, which has no bulk copy, and loads by INSERTs of as many bound rows as a statement takes."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING, Any

import pyodbc

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.driver import Driver
from bollhav.values.types import Kind, LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

_MOST_ROWS, _MOST_PARAMETERS = 1000, 2090  # a request takes 2,100, some of which the ODBC driver needs
_BOUND_AS_THEY_ARE = (Kind.BOOLEAN, Kind.INTEGER, Kind.FLOAT, Kind.TEXT, Kind.OTHER)
_DATETIMEOFFSET = -155  # pyodbc has no reader for it


def _read_datetimeoffset(raw: bytes | None) -> datetime | None:
    if raw is None:
        return None
    year, month, day, hour, minute, second, nanoseconds, hours, minutes = struct.unpack("<h5HI2h", raw)
    zone = timezone(timedelta(hours=hours, minutes=minutes))
    return datetime(year, month, day, hour, minute, second, nanoseconds // 1000, zone)


def insert_statements(
    table: TableName, columns: Sequence[LiveColumn], rows: pa.Table
) -> Iterator[tuple[str, list[Any]]]:
    """NULL is spelt out: bound, it would get a type from the driver that the column may not take."""
    from bollhav.mssql.values import as_parameters

    dialect = DIALECTS[Database.MSSQL]
    start = f"INSERT INTO {dialect.table(table)} ({', '.join(dialect.quote(it.name) for it in columns)}) VALUES "
    marks = ["?" if it.type.kind in _BOUND_AS_THEY_ARE else f"CAST(? AS {it.type.sql})" for it in columns]
    values = list(zip(*(as_parameters(rows, column) for column in columns), strict=True))
    step = min(_MOST_ROWS, _MOST_PARAMETERS // len(columns))
    for first in range(0, len(values), step):
        part = values[first : first + step]
        lists = (", ".join("NULL" if it is None else mark for it, mark in zip(row, marks, strict=True)) for row in part)
        yield f"{start}({'), ('.join(lists)})", [it for row in part for it in row if it is not None]


class PyodbcDriver(Driver):
    uses_bulk_copy = False

    def __init__(self, conn: Any) -> None:
        super().__init__(conn)
        self._running: Any = None

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        own_reader = self.conn.get_output_converter(_DATETIMEOFFSET)
        self.conn.add_output_converter(_DATETIMEOFFSET, _read_datetimeoffset)
        cursor = self._running = self.conn.cursor()  # not `with`, which commits
        try:
            yield cursor
        finally:
            self._running = None
            with suppress(pyodbc.Error):
                self.conn.add_output_converter(_DATETIMEOFFSET, own_reader)
                cursor.close()

    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table) -> None:
        with self.cursor() as cursor:
            for statement, parameters in insert_statements(table, columns, rows):
                cursor.execute(statement, parameters)
                while cursor.nextset():  # a trigger's error comes after its counts
                    pass

    @property
    def autocommit(self) -> bool:
        return bool(self.conn.autocommit)

    def set_autocommit(self, on: bool) -> None:
        self.conn.autocommit = on

    @property
    def closed(self) -> bool:
        return bool(self.conn.closed)

    def cancel(self) -> None:
        if cursor := self._running:
            with suppress(pyodbc.Error):
                cursor.cancel()

    def error_numbers(self, error: BaseException) -> set[int]:
        if not isinstance(error, pyodbc.Error):
            return set()
        return {int(number) for number in re.findall(r"\((\d+)\)(?= \(SQL\w+\)|; \[|$)", str(error.args[-1]))}
