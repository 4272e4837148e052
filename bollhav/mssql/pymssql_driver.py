"""pymssql, which loads by bulk copy."""

from __future__ import annotations

import os
import selectors
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import pymssql
from pymssql import _mssql

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.errors import TargetError
from bollhav.mssql.driver import Driver
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

_CLIENT_ERRORS = {0, *range(20_000, 21_000)}

_by_socket: WeakValueDictionary[int, PymssqlDriver] = WeakValueDictionary()
_this_thread = threading.local()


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

    uses_bulk_copy = True

    def __init__(self, conn: Any) -> None:
        if pymssql.VERSION < (2, 6, 1):
            raise TargetError("pymssql before 2.6.1 garbles values in a bulk copy; install a newer one")
        super().__init__(conn)
        self.descriptor: int | None = None
        self._requests = 0
        self._cut = False
        if _mssql.wait_callback is None:
            pymssql.set_wait_callback(_wait_for_reply)

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        _this_thread.driver = self
        try:
            with self._busy(), self.conn.cursor(as_dict=False) as cursor:
                yield cursor
        finally:
            _this_thread.driver = None

    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table) -> None:
        from bollhav.mssql.values import as_objects

        name = DIALECTS[Database.MSSQL].table(table)
        with self.cursor() as cursor:  # a bulk copy goes by position, and fills a short row with junk
            cursor.execute(f"SELECT TOP (0) * FROM {name}")
            if len(cursor.description) != len(columns):
                raise TargetError(f"the columns of {table} changed while it was being loaded; run the model again")
            cursor.fetchall()
            cursor.nextset()
        values = zip(*(as_objects(rows, column) for column in columns), strict=True)
        with self._busy():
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

    def error_numbers(self, error: BaseException) -> set[int]:
        if not isinstance(error, pymssql.Error | _mssql.MSSQLException):
            return set()
        return {getattr(it, "number", 0) for it in (error, *getattr(error, "messages", ()))}

    @contextmanager
    def _busy(self) -> Iterator[None]:
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
