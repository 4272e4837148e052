"""UPSERT_NO_DELETE: rows are merged on the key, and an earlier window's row never replaces a later window's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.planning.snapshots import is_snapshot
from bollhav.writing.backend import ARRIVAL
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Ledger
from bollhav.writing.lost_keys import LostKeys
from bollhav.writing.modes.base import Mode
from bollhav.writing.serial_key import SerialKey
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class Upsert(Mode):
    """The key log tells which rows are from later windows.

    It does not know every window: not those from before it was begun, that were marked applied or that it has pruned,
    nor the rest of a longer window of which this one is a part. If a row may have been from one of those, it is
    replaced, and they are loaded again.
    """

    inserts_queries_directly = False

    def __init__(self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents) -> None:
        super().__init__(destination, run, window, ledger)
        self._log = destination.key_log if window != ALL_TIME else None
        self._is_logged = self._has_later_keys = False
        self._staged_times_are_inside = True
        self._overwritten = Spans()  # the later time whose rows this window may have replaced
        self._parts: list[tuple[TZInterval, int]] = []  # the windows that it is made of, each with its number of rows
        self._has_changed = False
        self._serial_key = SerialKey(destination)

    def takes_windows(self, windows: Sequence[TZInterval], counts: Sequence[int]) -> None:
        self._parts = list(zip(windows, counts, strict=True))

    def load(self, rows: pa.Table, bulk_load: Callable[[], None]) -> bool:
        destination, log = self.destination, self._log
        if self._parts:
            return False

        def load_and_log() -> None:
            if log:
                log.forget_if_emptied()
            bulk_load()
            if log:
                log.add_frame(self.window, rows)

        lock = log.lock if log else None
        if not destination.backend.load_if_new(destination.table, destination.key_columns, rows, load_and_log, lock):
            return False
        self._is_logged = self._has_changed = True
        self.times.add_frame(rows)
        return True

    def new_keys_at_end(self, rows: pa.Table, stage: Stage | None) -> int:
        """An extract in the order of a serial key ends with the new rows, which need not be merged."""
        if self._parts or self.ledger.landed.overlaps(self.window) or (stage and stage.has_query_rows):
            return 0
        return self._serial_key.count_new_at_end(rows)

    def stages(self, rows: pa.Table) -> None:
        self._serial_key.note_staged(rows)
        self._staged_times_are_inside = self._staged_times_are_inside and self.times.are_inside(rows)

    def sees_all_staged(self, stage: Stage) -> None:
        log, window = self._log, self.window
        if log is None:
            return
        is_again = not self._is_logged and self.ledger.landed.overlaps(window)
        lost = LostKeys(self.destination, log, window, stage.table) if is_again and _follows_deletes(self.run) else None
        if stage.rows:
            self._has_later_keys = log.add_stage(window, stage.table, stage.rows, self._parts)
            self._is_logged = True
        if lost:
            lost.settle(self.ledger, self.times)
            self._has_changed |= lost.has_deleted
            self.to_write_again = lost.earlier_windows

    def publish(self, stage: Stage) -> None:
        destination, backend = self.destination, self.destination.backend
        if not stage.rows:
            return
        backend.prepare_to_join(stage.table, destination.key, stage.rows)
        if self._log:
            self._keep_later_rows(stage)
        if self._may_change_other_times(stage):
            changes_rows = self._add_changed_times(stage)
            if not changes_rows and backend.skips_unchanged_rows:
                return
        elif destination.model.mirror and not self._exists(self._changed_rows_sql(stage)):
            return
        self._has_changed = True
        backend.upsert(destination.table, stage.table, destination.columns, destination.key, stage.rows)

    def remove_missing(self, present_keys: str) -> None:
        destination, quote = self.destination, self.destination.backend.dialect.quote
        same_key = " AND ".join(f"kept.{name} = {destination.quoted}.{name}" for name in map(quote, destination.key))
        is_gone = f"NOT EXISTS (SELECT 1 FROM {present_keys} AS kept WHERE {same_key})"
        if destination.has_rows(is_gone):
            if self.times.columns:
                self.times.add_rows(f"(SELECT * FROM {destination.quoted} WHERE {is_gone}) AS gone")
            destination.delete(is_gone)
            self._has_changed = True

    def finish(self, rows: int) -> list[Entry]:
        if self._log:
            if not self._is_logged:
                self._log.add_empty([window for window, _ in self._parts] or [self.window])
            if not self.ledger.awaits_sweep:
                self._log.prune_now_and_then(rows)
        entries = super().finish(rows)
        is_a_dimension = not self.times.columns or self.destination.model.mirror
        if self._has_changed and is_a_dimension and not entries:
            entries = self.change_of_no_time()
        if self.to_write_again:
            entries += self.ledger.ask(self.to_write_again, uuid4().hex)
        return [*entries, *self._ask_for_overwritten(self.run)]

    def _exists(self, source: str) -> bool:
        return bool(self.destination.backend.rows(f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {source})"))

    def _keep_later_rows(self, stage: Stage) -> None:
        """Takes out of the stage the keys that a later window has written."""
        log, window, has_later_keys = self._log, self.window, self._has_later_keys
        assert log
        if not (has_later_keys or self._later_time(self.ledger)):
            return
        log.forget_if_emptied(keeping=window)
        if has_later_keys and self._replaces_rows(stage):
            log.hold_back(window, stage.table)
        if not self._replaces_rows(stage):
            return
        unknown = self._later_time(self._ledger_now()) - log.after(window)
        if unknown.hull:
            self._hold_back_by_partition(stage, unknown.hull)
            if self._replaces_rows(stage):
                self._overwritten |= unknown

    def _later_time(self, ledger: Contents) -> Spans:
        """Returns the time after the window of which the table may have rows, and which is not owed anyway."""
        held = ledger.current | ledger.inherited if ledger.inherited else ledger.current
        after = TZInterval(self.window.end, ALL_TIME.end)
        return held & Spans([after]) if held.overlaps(after) else Spans()

    def _ledger_now(self) -> Contents:
        return Ledger(self.destination.backend, self.destination.target).read()

    def _changed_rows_sql(self, stage: Stage) -> str:
        destination = self.destination
        return destination.backend.changed_rows_sql(
            destination.table, stage.table, destination.columns, destination.key, stage.rows
        )

    def _replaces_rows(self, stage: Stage) -> bool:
        backend = self.destination.backend
        is_there = f"{backend.names(self.destination.key[:1], 'present.')} IS NOT NULL"
        return self._exists(f"{self._changed_rows_sql(stage)} AND {is_there}")

    def _hold_back_by_partition(self, stage: Stage, later: TZInterval) -> None:
        """Takes out of the stage the rows that `partition_on` puts in this window, and the table's in a later one."""
        destination = self.destination
        if column := destination.target.window_column:
            name = destination.backend.dialect.quote(column.name)
            ours = destination.partition(self.window).condition(f"incoming.{name}")
            theirs = destination.partition(later).condition(f"present.{name}")
            older = f"SELECT incoming.{ARRIVAL} FROM {self._changed_rows_sql(stage)} AND {ours} AND {theirs}"
            not_ours = destination.partition(self.window).condition(f"present.{name}")
            destination.backend.execute(f"DELETE FROM {stage.quoted} WHERE {ARRIVAL} IN ({older} AND NOT ({not_ours}))")

    def _ask_for_overwritten(self, run: ModelRun) -> list[Entry]:
        """Returns the entries that have the later windows loaded again, and warns of all that may be overwritten."""
        if not (self._overwritten and run.calendar):
            return []
        ledger, tz = self._ledger_now(), run.model.tz
        # A table that is keyed by time may hold the past as it was, which a new load would destroy.
        keeps_history = any(column.name in self.destination.key for column in self.times.columns) or is_snapshot(run)
        asked = Spans() if keeps_history else self._overwritten & ledger.current
        # What has never landed needs no warning if it is yet to come, in this run or when it is due.
        to_come = Spans([run.window, TZInterval.between(run.calendar.horizon, ALL_TIME.end)]) - ledger.landed
        doubt = "it has replaced rows that may be from later windows, whose keys are not on record"
        if asked.hull:
            self.warnings.append(f"{doubt}; the next run loads {asked.hull.astimezone(tz)} again")
        if left := (self._overwritten - asked - to_come).hull:
            self.warnings.append(f"{doubt}; if they can share keys with it, load {left.astimezone(tz)} again")
        return ledger.ask(asked, uuid4().hex)

    def _may_change_other_times(self, stage: Stage) -> bool:
        if any(column.name not in self.destination.key for column in self.times.columns):
            return True  # a row that is replaced may have any time there
        return bool(self.times.columns) and (stage.has_query_rows or not self._staged_times_are_inside)

    def _add_changed_times(self, stage: Stage) -> bool:
        """Adds the old and new times of the rows that the merge will add or change. Returns whether there are any."""
        quote, key = self.destination.backend.dialect.quote, self.destination.key
        new = [(column, f"incoming.{quote(column.name)}") for column in self.times.columns]
        old = [(column, f"present.{quote(column.name)}") for column in self.times.columns if column.name not in key]
        return self.times.add_values([*new, *old], self._changed_rows_sql(stage), stage.rows)


def _follows_deletes(run: ModelRun) -> bool:
    """Returns whether a row that a window no longer gives is gone. A raw source may just have moved or purged it."""
    model, graph = run.model, run.graph
    if not (model.target.follows_deletes and graph) or any(read.on_itself for read in run.node.reads):
        return False
    return not graph.reads_raw_tables(model)
