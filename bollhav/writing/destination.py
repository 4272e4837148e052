"""A model's table on one connection."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from bollhav.definition.model import Model
from bollhav.definition.target import WriteMode
from bollhav.errors import DefinitionError, TargetError
from bollhav.intervals import TZInterval
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import Backend, LiveTable, Views
from bollhav.writing.key_log import KeyLog
from bollhav.writing.partition import Partition
from bollhav.writing.tables import create_table, ddl_lock, describe_target

_WINDOWS_IN_A_CASE = 256  # SQL Server nests CASE at most ten deep


class Destination:
    """What all write modes need of the table. `live` is None where it is to be looked up when it is first needed."""

    def __init__(self, backend: Backend, model: Model, live: LiveTable | None) -> None:
        self.backend, self.model, self.target = backend, model, model.target
        self.table = model.target.table
        self.quoted = backend.dialect.table(self.table)
        self._known = live

    @cached_property
    def live(self) -> LiveTable:
        live = self._known or describe_target(self.backend, self.target)
        if live is None:
            raise DefinitionError(f"{self.model.name}: {self.table} does not exist; declare its columns")
        return live

    @cached_property
    def key(self) -> Sequence[str]:
        """The columns by which rows are merged, in the target or in staging. Empty where they are not."""
        if self.model.write_mode is WriteMode.HISTORY:
            dated_by = None if self.model.mirror else self.target.window_column
            return [*self.target.merge_key, dated_by.name] if dated_by else self.target.merge_key
        staging_mode = self.target.staging.write_mode if self.target.staging else None
        return self.target.merge_key if WriteMode.UPSERT_NO_DELETE in (self.model.write_mode, staging_mode) else []

    @cached_property
    def columns(self) -> Sequence[LiveColumn]:
        """The declared columns, with the types that the table really has."""
        live = self.live.columns
        needs_value = {column.name for column in self.target.columns if not column.nullable or column.name in self.key}
        sensitive = {column.name for column in self.target.columns if column.sensitive}
        names = [column.name for column in self.target.columns] or list(live)
        return [
            replace(live[name], nullable=live[name].nullable and name not in needs_value, sensitive=name in sensitive)
            for name in names
            if name in live  # a plan has not added the new ones
        ]

    @cached_property
    def key_columns(self) -> Sequence[LiveColumn]:
        return [column for column in self.columns if column.name in self.key]

    @cached_property
    def key_log(self) -> KeyLog | None:
        """The record of which window wrote which key, if it keeps one."""
        return self.backend.key_log(self.table, self.key_columns) if self.keeps_key_log(self.model) else None

    @staticmethod
    def keeps_key_log(model: Model) -> bool:
        """Returns whether it is an upsert with windows. A mirror needs none, as its last load has the newest rows."""
        return model.write_mode is WriteMode.UPSERT_NO_DELETE and bool(model.batching) and not model.mirror

    def open_key_log(self, *, table_is_new: bool) -> None:
        """Creates the key log if the table needs one and has none. Call it outside a transaction."""
        backend, log = self.backend, self.key_log
        if log is None:
            return

        def create() -> None:
            with backend.transaction(ddl_lock(self.table.schema)):
                if backend.describe(log.table) is None:
                    log.create()

        if not backend.has_table(log.table):
            backend.retry_on_conflict(create)
        elif table_is_new:
            backend.retry_on_conflict(log.forget_if_emptied)

    def partition(self, window: TZInterval) -> Partition:
        declared = self.target.window_column
        column = next(column for column in self.columns if declared and column.name == declared.name)
        return Partition(self.backend.dialect, self.model, column, window)

    def has_rows(self, condition: str = "1 = 1") -> bool:
        return bool(self.backend.rows(f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {self.quoted} WHERE {condition})"))

    def empty_among(self, windows: Sequence[TZInterval]) -> list[TZInterval]:
        """Returns those of the windows, given in order, that have no row by the `partition_on` column."""

        def place(first: int, stop: int) -> str:
            """Returns SQL for the place of a row's window, by halving."""
            middle = (first + stop) // 2
            if stop - first == 1:
                return f"CASE WHEN {self.partition(windows[first]).condition()} THEN {first} END"
            earlier = self.partition(TZInterval(windows[first].start, windows[middle].start)).condition()
            return f"CASE WHEN {earlier} THEN {place(first, middle)} ELSE {place(middle, stop)} END"

        found = set()
        for first in range(0, len(windows), _WINDOWS_IN_A_CASE):
            stop = min(first + _WINDOWS_IN_A_CASE, len(windows))
            within = self.partition(TZInterval(windows[first].start, windows[stop - 1].end)).condition()
            found.update(self.backend.rows(f"SELECT DISTINCT {place(first, stop)} FROM {self.quoted} WHERE {within}"))
        return [window for number, window in enumerate(windows) if (number,) not in found]

    def delete(self, condition: str = "1 = 1") -> None:
        """Deletes rows that are about to be replaced. It refuses where that would do more, or less."""
        if self.live.cascades_to and self.has_rows(condition):
            raise TargetError(
                f"{self.model.name}: replacing its rows would delete or change rows of "
                f"{', '.join(self.live.cascades_to)} through a foreign key; use UPSERT_NO_DELETE, or drop that key"
            )
        if self.backend.changes_block_readers and not self.has_rows(condition):
            return
        self.backend.hide_changes(self.table)
        self.backend.execute(f"DELETE FROM {self.quoted} WHERE {condition}")
        if self.live.has_row_policies and (not self.live.policies_allow_delete or self.has_rows(condition)):
            raise TargetError(
                f"{self.model.name}: the row policies of {self.table} do not let this role delete the rows that it "
                "replaces; give the role a policy FOR DELETE"
            )

    def empty(self, views: Callable[[], Views]) -> None:
        """Takes out every row. DELETE lets readers go on seeing the old ones; the other ways make them wait."""
        if self.target.recreate_table:
            self.backend.under_views(self.table, self._recreate, views())
        elif self._known and self.target.truncate_table:
            self.backend.hide_changes(self.table)
            self.backend.execute(f"TRUNCATE TABLE {self.quoted}")
        elif self._known:
            self.delete()
        if self.key_log:
            self.key_log.forget_if_emptied()

    def _recreate(self) -> None:
        with self.backend.keeping_rights(self.table):
            self.backend.drop_table(self.table)
            create_table(self.backend, self.target)
