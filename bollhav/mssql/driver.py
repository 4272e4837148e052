"""What differs between the two libraries that talk to SQL Server."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.errors import as_server_error
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

Rows = list[tuple[Any, ...]]


@contextmanager
def readable_errors() -> Iterator[None]:
    """Raises a driver's error as a ServerError."""
    try:
        yield
    except Exception as error:
        if readable := as_server_error(error):
            raise readable from None
        raise


class Driver(ABC):
    uses_bulk_copy = False
    """Whether `bulk_copy` may be called. If not, rows are loaded by INSERT."""
    advice: str | None = None
    """What the user should hear, once, when rows are loaded."""

    def __init__(self, conn: Any) -> None:
        self.conn = conn

    @abstractmethod
    def cursor(self) -> AbstractContextManager[Any]:
        """A cursor of plain rows, whose statement `cancel` stops."""

    @property
    @abstractmethod
    def autocommit(self) -> bool: ...

    @abstractmethod
    def set_autocommit(self, on: bool) -> None: ...

    @property
    @abstractmethod
    def closed(self) -> bool: ...

    @abstractmethod
    def cancel(self) -> None: ...

    def close(self) -> None:
        with suppress(Exception):
            self.conn.close()

    def bulk_copy(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table) -> None:
        """Adds rows that `values.check` has passed. It needs all of the table's columns, in order."""
        raise TypeError(f"{type(self).__name__} has no bulk copy")

    def execute(self, cursor: Any, sql: str, params: Any) -> None:
        """Sends a statement, with the driver's own kind of parameters if there are any."""
        if params is None:
            cursor.execute(sql)
        else:
            cursor.execute(sql, params)

    def run_with_text(self, before: str, text: str, after: str) -> None:
        """Runs a statement that holds one long text."""
        self.run(before + DIALECTS[Database.MSSQL].text(text) + after)

    def run(self, sql: str, params: Any = None) -> tuple[list[Rows], int]:
        """A batch's result sets, and the last count of changed rows. A late statement's error is raised too."""
        results = []
        with readable_errors(), self.cursor() as cursor:
            self.execute(cursor, sql, params)
            while True:
                changed = cursor.rowcount
                if cursor.description:
                    results.append([tuple(row) for row in cursor.fetchall()])
                if not cursor.nextset():
                    return results, changed

    def fetch(self, query: str, params: Any, size: int) -> Iterator[tuple[list[str], Rows]]:
        """The column names and rows of a query's first result. The connection is busy until the last is taken."""
        with readable_errors(), self.cursor() as cursor:
            self.execute(cursor, query, params)
            while not cursor.description and cursor.nextset():
                pass
            names = [column[0] for column in cursor.description or ()]
            while names and (rows := cursor.fetchmany(size)):
                yield names, rows
            while cursor.nextset():  # an error that cut the rows short may come only now
                pass
