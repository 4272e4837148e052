"""pyodbc, which reaches what only Microsoft's ODBC driver can, such as Entra ID."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta, timezone
from typing import Any, Self

import pyodbc

from bollhav.errors import DefinitionError
from bollhav.mssql import freetds, odbc
from bollhav.mssql.driver import Driver

_DATETIMEOFFSET = -155  # pyodbc has no reader for it
_NVARCHAR_MAX = (pyodbc.SQL_WVARCHAR, 0, 0)
_SHORT_TEXT = 1000  # characters that fit in 2,000 UTF-16 units, whatever they are


def _read_datetimeoffset(raw: bytes | None) -> datetime | None:
    if raw is None:
        return None
    year, month, day, hour, minute, second, nanoseconds, hours, minutes = struct.unpack("<h5HI2h", raw)
    zone = timezone(timedelta(hours=hours, minutes=minutes))
    return datetime(year, month, day, hour, minute, second, nanoseconds // 1000, zone)


class PyodbcDriver(Driver):
    def __init__(self, conn: Any) -> None:
        super().__init__(conn)
        self._running: Any = None

    @classmethod
    def open(cls, settings: Mapping[str, Any]) -> Self:
        """Logs in once, in autocommit."""
        source = settings.get("odbc", {}).get("DSN")
        if source and odbc.is_freetds(pyodbc.dataSources().get(source, "")):
            raise DefinitionError(f"the data source {source!r} uses FreeTDS, which would not encrypt; name its host")
        driver = odbc.pick_driver(settings, pyodbc.drivers())
        arguments = {"timeout": settings["login_timeout"], **settings.get("connect_kwargs", {}), "autocommit": True}
        if odbc.is_freetds(driver):
            with freetds.configured(settings) as section:
                conn = pyodbc.connect(odbc.freetds_string(settings, driver, section), **arguments)
        else:
            conn = pyodbc.connect(odbc.microsoft_string(settings, driver), **arguments)
        if "timeout" in settings:
            conn.timeout = settings["timeout"]
        return cls(conn)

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

    def execute(self, cursor: Any, sql: str, params: Any) -> None:
        """Binds long text as NVARCHAR(MAX). pyodbc would pick NTEXT, which _SC and _UTF8 collations refuse."""
        values = params if isinstance(params, list | tuple) else [params]
        sizes = [_NVARCHAR_MAX if isinstance(it, str) and len(it) > _SHORT_TEXT else None for it in values]
        # FreeTDS sends MAX by itself, and refuses these sizes.
        if any(sizes) and "tdsodbc" not in self.conn.getinfo(pyodbc.SQL_DRIVER_NAME):
            cursor.setinputsizes(sizes)
        super().execute(cursor, sql, params)

    def run_with_text(self, before: str, text: str, after: str) -> None:
        self.run(f"{before}?{after}", [text])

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
