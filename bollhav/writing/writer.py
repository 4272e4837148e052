"""One unit's rows on their way into the target: the write modes, for every database."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from threading import local
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.definition.target import WriteMode
from bollhav.errors import DataError, DefinitionError, TargetError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import UNIT_ENDED, Backend, LiveTable
from bollhav.writing.checks import run_checks
from bollhav.writing.partition import Partition
from bollhav.writing.stage import Stage
from bollhav.writing.tables import create_table, describe_target, ensure_table

if TYPE_CHECKING:
    import pyarrow as pa

_by_connection: dict[int, UnitWriter] = {}
_this_thread = local()


class UnitWriter:
    """Everything here happens inside the unit's transaction, staging tables included, so a crash leaves nothing."""

    def __init__(
        self, backend: Backend, run: ModelRun, live: LiveTable | None, unit: TZInterval, empties: bool
    ) -> None:
        model = run.model
        self.backend, self.run, self.model, self.unit = backend, run, model, unit
        self.row_count = 0
        self.warnings: list[str] = []
        # Another unit may have made the table anew since `live` was read.
        self._live, self._empties = None if model.target.recreate_table else live, empties
        self._target = model.target
        self._table = backend.dialect.table(model.target.table)
        self._upserts = model.write_mode is WriteMode.UPSERT_NO_DELETE
        staging_mode = model.target.staging.write_mode if model.target.staging else None
        self._merges_on_key = self._upserts or staging_mode is WriteMode.UPSERT_NO_DELETE
        self._replaces_window = model.write_mode is WriteMode.RECREATE_PARTITION and not model.rebuilds
        self._window = unit  # where the unit has none, each write names its own
        self._replaced: set[TZInterval] = set()
        # Where the unit's rows mix with others in the target, checks need them apart.
        self._checks_stage = bool(model.checks) and not (empties or (self._replaces_window and unit != ALL_TIME))
        self._stages_whole_unit = bool(model.target.staging) or self._checks_stage
        self._stage: Stage | None = None
        self._broken_off: BaseException | None = None

    @property
    def lock(self) -> str | None:
        """Two transactions that each delete and then insert would both keep their rows, so they take turns."""
        if self._empties or self._replaces_window:
            return f"rows {self._target.table} {self.unit.start} {self.unit.end}"
        return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Around the unit's body: makes room first, and publishes what is staged last."""
        self._make_room()
        outer = getattr(_this_thread, "writer", None)
        _by_connection[id(self.backend.conn)] = _this_thread.writer = self
        try:
            yield
        finally:
            del _by_connection[id(self.backend.conn)]
            _this_thread.writer = outer
        if self._broken_off:
            raise self._broken_off  # the body caught it, but part of a window must not pass for all of it
        self._require_transaction()  # or the proof that the unit landed would commit by itself
        if self._checks_stage:
            self._staged()
        self._publish()
        if self.model.checks and not self._checks_stage:
            in_window = self._replaces_window and f"(SELECT * FROM {self._table} WHERE {self.partition.condition})"
            self._check(in_window or self._table)

    def write(self, frames: object, *, pick_window: bool = False) -> None:
        """With `pick_window` the frames hold every window's rows, and only this one's are taken."""
        from bollhav.values.frames import conform, each_frame

        with self._one_write():
            for frame in each_frame(frames):
                rows = conform(frame, self.columns, self.model.tz, model=self.model.name, first_row=self.row_count)
                rows = self.partition.pick(rows) if pick_window else rows
                if rows.num_rows:
                    if self._replaces_window:
                        self.partition.refuse_outsiders(rows)
                    self._require_transaction()
                    self._load(rows)
                    self.row_count += rows.num_rows

    def write_query(self, query: str) -> None:
        with self._one_write():
            stage = self._staged() if self._stages_whole_unit or self._upserts or self._replaces_window else None
            if stage is None:
                self.backend.hide_changes(self._target.table)
            destination = stage.table if stage else self._target.table
            try:
                count = self.backend.insert_query(destination, self.columns, query, self.model.tz)
            except DataError as error:
                raise DataError(f"{self.model.name}: {error}") from None
            self.row_count += count
            if stage:
                stage.received(count)
                if self._replaces_window:
                    self.partition.refuse_outsiders_in(stage.table)
                if self._merges_on_key:
                    stage.refuse_null_keys()

    @cached_property
    def columns(self) -> Sequence[LiveColumn]:
        """The declared columns, with the types that the table really has."""
        live = self._live_now
        key = self._target.merge_key if self._merges_on_key else []
        needs_value = {column.name for column in self._target.columns if not column.nullable or column.name in key}
        names = [column.name for column in self._target.columns] or list(live.columns)
        return [replace(live.columns[it], nullable=False) if it in needs_value else live.columns[it] for it in names]

    @cached_property
    def _live_now(self) -> LiveTable:
        live = self._live or describe_target(self.backend, self._target)
        if live is None:
            raise DefinitionError(f"{self.model.name}: {self._target.table} does not exist; declare its columns")
        return live

    @contextmanager
    def _one_write(self) -> Iterator[None]:
        try:
            if self._replaces_window and self._window == ALL_TIME:
                raise DefinitionError(
                    f"{self.model.name}: RECREATE_PARTITION needs a window to replace; give the model batching or "
                    "write its since and until, or name no write mode to rebuild the table"
                )
            yield
            if not self._stages_whole_unit:
                self._publish()  # so that the body can read what it has written
        except BaseException as error:
            self._broken_off = error
            raise

    def _require_transaction(self) -> None:
        if not self.backend.in_transaction:
            raise TargetError(f"{self.model.name}: {UNIT_ENDED}")

    def _make_room(self) -> None:
        if self._empties and self._target.recreate_table:
            self.backend.execute(f"DROP TABLE {self._table}")
            create_table(self.backend, self._target)
        elif self._empties and self._live:
            self.backend.hide_changes(self._target.table)
            # DELETE lets readers go on seeing the old rows; TRUNCATE is quicker and makes them wait.
            self.backend.execute(f"{'TRUNCATE TABLE' if self._target.truncate_table else 'DELETE FROM'} {self._table}")
        else:
            self.replace(self.unit)

    def replace(self, window: TZInterval) -> None:
        """Under RECREATE_PARTITION, the writes that follow are this window's. Its old rows are deleted once."""
        self._window = window
        if self._replaces_window and window != ALL_TIME and window not in self._replaced:
            self._replaced.add(window)
            self.backend.hide_changes(self._target.table)
            self.backend.execute(f"DELETE FROM {self._table} WHERE {self.partition.condition}")

    def _load(self, rows: pa.Table) -> None:
        backend, table = self.backend, self._target.table

        def load(destination: TableName = table) -> None:
            backend.load(destination, self.columns, rows, self.model.name, self.row_count)

        if not (self._stage or self._stages_whole_unit) and backend.loads_directly(self._live_now, self.columns):
            if not self._upserts:
                backend.hide_changes(table)
                return load()
            key = [column for column in self.columns if column.name in self._target.merge_key]
            if backend.load_if_new(table, key, rows, load):
                return None
        stage = self._staged()
        stage.received(rows)
        return load(stage.table)

    def _staged(self) -> Stage:
        self._stage = self._stage or Stage(self.backend, self.model, self.columns, self._merges_on_key)
        return self._stage

    def _publish(self) -> None:
        if self._stage is None:
            return
        self._require_transaction()
        stage, self._stage = self._stage, None
        if self._merges_on_key:
            stage.keep_last_of_each_key()
        if self._checks_stage:
            self._check(stage.quoted)
        stage.publish()

    def _check(self, rows: str) -> None:
        self.warnings += run_checks(self.backend, self.run, self.unit, rows)

    @property
    def partition(self) -> Partition:
        declared = self._target.partition_column
        column = next(column for column in self.columns if declared and column.name == declared.name)
        return Partition(self.backend, self.model, column, self._window)


def write(backend: Backend, run: ModelRun, frames: object, since: datetime | None, until: datetime | None) -> None:
    """Writes into the running unit, or, where none is running, as a transaction of its own."""
    model = run.model
    window = TZInterval(since, until) if since and until else None
    if writer := _by_connection.get(id(backend.conn)):
        if writer.model.name != model.name or (window and writer.unit not in (window, ALL_TIME)):
            raise TargetError(
                f"{model.name}: write was called for another model or window than the unit that is running"
            )
        writer.replace(window or writer.unit)
        writer.write(frames)
        return
    if getattr(_this_thread, "writer", None):
        raise TargetError(f"{model.name}: write needs the unit's data_conn; another would land outside its transaction")
    if (run.host and run.wants_state) or model.rebuilds or model.target.starts_afresh:
        raise TargetError(
            f"{model.name}: it keeps state or empties its table, so call write inside an @execute_lifecycle function"
        )
    with backend.borrowed():
        live = ensure_table(backend, model, describe_target(backend, model.target), on_create=lambda: None)
        writer = UnitWriter(backend, run, live, window or ALL_TIME, empties=False)
        with backend.transaction(writer.lock), writer.writing():
            writer.write(frames)
