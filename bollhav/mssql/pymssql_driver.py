"""pymssql, which loads by bulk copy from release 2.6.1 on."""

from __future__ import annotations

import os
import selectors
import socket
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakValueDictionary

import pymssql
from pymssql import _mssql

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.errors import DefinitionError, TargetError
from bollhav.mssql import freetds
from bollhav.mssql.driver import Driver, readable_errors
from bollhav.mssql.errors import FREETDS_NUMBERS
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

_CLIENT_ERRORS = {0, *FREETDS_NUMBERS}
_ARGUMENTS = (
    *("user", "password", "database", "appname", "login_timeout", "timeout", "charset", "tds_version", "read_only"),
    *("packet_size", "as_dict", "arraysize", "use_datetime2", "server_side_params", "convert_charset"),
)

_by_socket: WeakValueDictionary[int, PymssqlDriver] = WeakValueDictionary()
_this_thread = threading.local()


def _server_name(settings: Mapping[str, Any]) -> str:
    host = str(settings["server"])
    if "\\" in host:
        return host
    return f"[{host}]:{settings['port']}" if ":" in host else f"{host}:{settings['port']}"


def _wait_for_reply(descriptor: int) -> None:
    """pymssql calls this between sending a request and reading its reply, for every connection of the process."""
    if asking := getattr(_this_thread, "driver", None):
        _this_thread.driver = None
        asking.descriptor = descriptor
        if descriptor not in _by_socket or _by_socket[descriptor].conn is not asking.conn:
            _by_socket[descriptor] = asking
    if (driver := _by_socket.get(descriptor)) and not driver.closed:
        driver.wait()


class PymssqlDriver(Driver):
    """pymssql waits in C, where no signal handler runs, and no other thread may cancel for it. So we do the waiting,
    and stop a statement by shutting its socket, on which the server aborts it and rolls back."""

    has_strict_encryption = pymssql.VERSION >= (2, 5, 1)
    uses_bulk_copy = pymssql.VERSION >= (2, 6, 1)  # before that, it garbles text and cuts times
    if not uses_bulk_copy:
        advice = (
            "this release of pymssql has no exact bulk copy, so rows are loaded by INSERT; "
            "pymssql 2.6.1 or newer loads several times faster"
        )

    def __init__(self, conn: Any) -> None:
        super().__init__(conn)
        self.descriptor: int | None = None
        self._requests = 0
        self._cut = False
        if _mssql.wait_callback is None:
            pymssql.set_wait_callback(_wait_for_reply)

    @classmethod
    def open(cls, settings: Mapping[str, Any]) -> Self:
        """Logs in once, in autocommit."""
        if settings.get("encryption") == "strict" and not cls.has_strict_encryption:
            raise DefinitionError("Encrypt=strict needs pymssql 2.5.1 or newer; Encrypt=yes checks the certificate too")
        # Without use_datetime2, pymssql cuts the datetime parameters of a user's own cursor to milliseconds.
        arguments = {"use_datetime2": True, **{name: settings[name] for name in _ARGUMENTS if name in settings}}
        with freetds.configured(settings):
            return cls(pymssql.connect(_server_name(settings), autocommit=True, **arguments))

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        _this_thread.driver = self
        try:
            with self._busy(), self.conn.cursor(as_dict=False) as cursor:
                yield cursor
        finally:
            _this_thread.driver = None

    def bulk_copy(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table) -> None:
        from bollhav.mssql.values import as_objects

        name = DIALECTS[Database.MSSQL].table(table)
        # A bulk copy goes by position, and fills a short row with junk.
        with readable_errors(), self.cursor() as cursor:
            cursor.execute(f"SELECT TOP (0) * FROM {name}")
            if len(cursor.description) != len(columns):
                raise TargetError(f"the columns of {table} changed while it was being loaded; run the model again")
            cursor.fetchall()
            cursor.nextset()
        values = zip(*(as_objects(rows, column) for column in columns), strict=True)
        with readable_errors(), self._busy():
            try:
                self.conn.bulk_copy(name, values, batch_size=rows.num_rows)
            except BaseException as error:
                number = getattr(error, "number", 0)
                if number in _CLIENT_ERRORS:  # the copy is still open, and would spoil what follows
                    self.cancel()
                if number == 0 and isinstance(error, _mssql.MSSQLDatabaseException):
                    raise TargetError(
                        f"the bulk copy into {table} broke off with no reason given; the server may have gone down"
                    ) from error
                raise

    def wait(self) -> None:
        assert self.descriptor is not None
        if self.conn._conn.query_timeout:
            return  # FreeTDS keeps that clock
        with self._busy(), selectors.DefaultSelector() as selector:
            selector.register(self.descriptor, selectors.EVENT_READ)
            try:
                selector.select()
            except BaseException:  # from a signal handler
                self.cancel()
                raise

    @property
    def autocommit(self) -> bool:
        return bool(self.conn.autocommit_state)

    def set_autocommit(self, on: bool) -> None:
        self.conn.autocommit(on)

    @property
    def closed(self) -> bool:
        try:
            return self._cut or not self.conn._conn.connected
        except pymssql.InterfaceError:
            return True

    def cancel(self) -> None:
        if self._requests and self.descriptor is not None and not self.closed:
            self._cut = True
            with suppress(OSError), socket.socket(fileno=os.dup(self.descriptor)) as line:
                line.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def _busy(self) -> Iterator[None]:
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
