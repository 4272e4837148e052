"""What every write mode does unless it says otherwise: it adds rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.planning.windows import with_twins
from bollhav.values.types import TIMES, LiveColumn
from bollhav.writing.changed_times import ChangedTimes
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Kind, column_key
from bollhav.writing.partition import Partition
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class Mode:
    """One window's write. Its methods are called inside that window's transaction."""

    inserts_queries_directly = True
    """Whether a query's rows may go straight into the table, or need a staging table."""
    needs_all_rows = False
    """Whether it must be given the window's rows all at once, even if there are none."""
    lands_windows_as_one = True
    """Whether windows that follow one another may be written as one long window."""
    current_rows = "1 = 1"
    """A condition for the table's rows that stand for the present."""

    def __init__(self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents) -> None:
        self.destination, self.run, self.window, self.ledger = destination, run, window, ledger
        self.partition: Partition | None = None
        """Where rows must belong to the window, the values that do."""
        self.warnings: list[str] = []
        self.to_write_again = Spans()
        """The earlier windows that the write has made owed, and that the same run should load."""

    @cached_property
    def time_columns(self) -> Sequence[LiveColumn]:
        """The columns that can hold a time outside the window."""
        columns = [column for column in self.destination.columns if column.type.kind in TIMES]
        return [column for column in columns if not (self.partition and column == self.partition.column)]

    @cached_property
    def times(self) -> ChangedTimes:
        """The times outside the window that the write touches."""
        return ChangedTimes(self.destination, self.window, self.time_columns if self.window != ALL_TIME else [])

    def takes_windows(self, windows: Sequence[TZInterval], counts: Sequence[int]) -> None:
        """Is told that its window is made of these, whose rows then come in order, so many of each."""

    def make_room(self) -> None:
        """Deletes the rows that this window's are to replace. It is not called where the table has been emptied."""

    def write_window(self, window: TZInterval | None) -> None:
        """Is told, before each write, the window that the user's call of `write` names."""

    def load(self, rows: pa.Table, bulk_load: Callable[[], None]) -> bool:
        """Puts a frame straight into the table by calling `bulk_load`. Returns False if it must be staged instead."""
        self.destination.backend.hide_changes(self.destination.table)
        bulk_load()
        self.times.add_frame(rows)
        return True

    def new_keys_at_end(self, rows: pa.Table, stage: Stage | None) -> int:
        """Returns how many of a frame's last rows are worth giving to `load`, although the others must be staged."""
        return 0

    def stages(self, rows: pa.Table) -> None:
        """Is shown each frame that goes into the staging table."""
        self.times.add_frame(rows)

    def sees_all_staged(self, stage: Stage) -> None:
        """Is shown a staging table before it is published, while a key may still have several rows."""

    def publish(self, stage: Stage) -> None:
        """Moves a staging table's rows into the target."""
        backend = self.destination.backend
        names = backend.names([column.name for column in self.destination.columns])
        backend.execute(f"INSERT INTO {self.destination.quoted} ({names}) SELECT {names} FROM {stage.quoted}")
        if stage.has_query_rows and self.times.columns:
            self.times.add_rows(stage.quoted)

    def finish(self, rows: int) -> list[Entry]:
        """Is called once all of the window's `rows` are in the table. Returns what else the ledger must be told."""
        return self.times.entries()

    def change_of_no_time(self) -> list[Entry]:
        """Returns the entry that tells readers who take the whole table that some row is new or has changed."""
        return [Entry(Kind.CHANGED, self.window, column_key(""))] if self.window != ALL_TIME else []

    def remove_missing(self, present_keys: str) -> None:
        """Takes out the rows whose key is not in that table. It is for a mirror."""
        raise TypeError(f"{type(self).__name__} has no key")

    def own_rows(self) -> str | None:
        """Returns a subquery of just this window's rows in the target, where they are quick to tell from others."""
        return None

    def _delete_window(self, partition: Partition, window: TZInterval) -> None:
        """Deletes the window's rows. Those that twins share go with the first twin, since all are owed together."""
        twins = Spans([with_twins(self.destination.model, window)]) - Spans([window])
        has_landed_twin = any(map(self.ledger.current.overlaps, twins))
        condition = partition.condition_without_twins() if has_landed_twin else partition.condition()
        if self.times.columns:
            self.times.add_rows(f"(SELECT * FROM {self.destination.quoted} WHERE {condition}) AS replaced")
        self.destination.delete(condition)
