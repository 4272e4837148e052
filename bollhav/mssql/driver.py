"""What differs between the two libraries that talk to SQL Server."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, ClassVar

from bollhav.definition.dialect import TableName
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

Rows = list[tuple[Any, ...]]


class Driver(ABC):
    uses_bulk_copy: ClassVar[bool]

    def __init__(self, conn: Any) -> None:
        self.conn = conn

    @abstractmethod
    def cursor(self) -> AbstractContextManager[Any]:
        """A cursor of plain rows, whose statement `cancel` stops."""

    @abstractmethod
    def load(self, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table) -> None:
        """Adds rows that `values.check` has passed. A bulk copy needs all of the table's columns, in order."""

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

    @abstractmethod
    def error_numbers(self, error: BaseException) -> set[int]:
        """The server's numbers for an error."""

    def close(self) -> None:
        with suppress(Exception):
            self.conn.close()

    def run(self, sql: str) -> tuple[list[Rows], int]:
        """A batch's result sets, and the last count of changed rows. A late statement's error is raised too."""
        results = []
        with self.cursor() as cursor:
            cursor.execute(sql)
            while True:
                changed = cursor.rowcount
                if cursor.description:
                    results.append([tuple(row) for row in cursor.fetchall()])
                if not cursor.nextset():
                    return results, changed

    def fetch(self, query: str, params: Any, size: int) -> Iterator[tuple[list[str], Rows]]:
        """The column names and rows of a query's first result. The connection is busy until the last is taken."""
        with self.cursor() as cursor:
            cursor.execute(query) if params is None else cursor.execute(query, params)
            while not cursor.description and cursor.nextset():
                pass
            names = [column[0] for column in cursor.description or ()]
            while names and (rows := cursor.fetchmany(size)):
                yield names, rows
            while cursor.nextset():  # an error that cut the rows short may come only now
                pass
