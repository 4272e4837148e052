"""What every write mode does unless it says otherwise: it adds rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bollhav.intervals import Spans, TZInterval
from bollhav.planning.windows import with_twins
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents
from bollhav.writing.partition import Partition
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class Mode:
    """One window's write. Its methods are called inside that window's transaction."""

    inserts_queries_directly = True
    """Whether a query's rows may go straight into the table, or need a staging table."""

    def __init__(self, destination: Destination, window: TZInterval, ledger: Contents) -> None:
        self.destination, self.window, self.ledger = destination, window, ledger
        self.partition: Partition | None = None
        """Where rows must belong to the window, the values that do."""

    def make_room(self) -> None:
        """Deletes the rows that this window's are to replace. It is not called where the table has been emptied."""

    def write_window(self, window: TZInterval | None) -> None:
        """Is told, before each write, the window that the user's call of `write` names."""

    def load(self, rows: pa.Table, bulk_load: Callable[[], None]) -> bool:
        """Puts a frame straight into the table by calling `bulk_load`. Returns False if it must be staged instead."""
        self.destination.backend.hide_changes(self.destination.table)
        bulk_load()
        return True

    def publish(self, stage: Stage) -> None:
        """Moves a staging table's rows into the target."""
        backend = self.destination.backend
        names = backend.names([column.name for column in self.destination.columns])
        backend.execute(f"INSERT INTO {self.destination.quoted} ({names}) SELECT {names} FROM {stage.quoted}")

    def own_rows(self) -> str | None:
        """Returns a subquery of just this window's rows in the target, where they are quick to tell from others."""
        return None

    def _delete_window(self, partition: Partition, window: TZInterval) -> None:
        """Deletes the window's rows. Those that twins share go with the first twin, since all are owed together."""
        twins = Spans([with_twins(self.destination.model, window)]) - Spans([window])
        if any(map(self.ledger.current.overlaps, twins)):
            self.destination.delete(partition.condition_without_twins())
        else:
            self.destination.delete(partition.condition())
