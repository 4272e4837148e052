"""One window's rows on their way into the target, for every write mode and database."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.definition.model import Model
from bollhav.errors import DataError, TargetError
from bollhav.intervals import TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import UNIT_ENDED, Backend
from bollhav.writing.checks import run_checks
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Kind
from bollhav.writing.modes import mode_of
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class Writer:
    """Everything here happens inside the window's transaction, staging tables included, so a crash leaves nothing."""

    def __init__(
        self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents, *, empties: bool = False
    ) -> None:
        """With `empties` the window's rows replace all that the table holds."""
        self.destination, self.backend, self.run, self.window = destination, destination.backend, run, window
        self.model = run.model
        self.row_count = 0
        self.owes_earlier_windows = False
        self.warnings: list[str] = []
        self.changes: list[Entry] = []
        """For the ledger: the other times to which its rows belong, and the windows that must be loaded after it."""
        self._ledger, self.empties = ledger, empties
        self._stage: Stage | None = None
        self._postponed: Callable[[], None] | None = None
        self._broken_off: BaseException | None = None
        self._removes_missing = False

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Surrounds the window's body: it makes room first, and checks and publishes last."""
        destination, model = self.destination, self.model
        if model.is_view:
            yield
            return
        empties_last = self.empties and _reads_itself(self.run)
        if self.empties and not empties_last:
            self._postponed = self._empty
        if model.target.recreate_table:  # the rows need the new table's types
            self.make_room()
        self.mode = mode_of(model)(destination, self.run, self.window, self._ledger)
        if not self.empties:
            self._postponed = self.mode.make_room
        if not self.backend.changes_block_readers:
            self.make_room()
        own_rows = None
        if model.checks:
            own_rows = destination.quoted if self.empties else self.mode.own_rows()
        # Where the window's rows mix with others in the target, checks need them apart.
        checks_stage = bool(model.checks) and own_rows is None
        self._stages_all = bool(model.target.staging) or checks_stage or empties_last or self.mode.needs_all_rows
        if self.mode.needs_all_rows:
            self._staged()
        yield
        if self._broken_off:
            raise self._broken_off  # the body caught it, but part of a window must not pass for all of it
        self._require_transaction()  # or the ledger's entry would commit by itself
        if empties_last:
            self._empty()
        if checks_stage:
            self._staged().keep_last_of_each_key()
            self.warnings = run_checks(self.backend, self.run, self.window, self._staged().quoted)
        self.make_room()
        self._publish()
        if own_rows:
            self.warnings = run_checks(self.backend, self.run, self.window, own_rows)
        self.changes += self.mode.finish(self.row_count)
        self.warnings += self.mode.warnings
        self.owes_earlier_windows = bool(self.mode.to_write_again)

    def make_room(self) -> None:
        """Deletes the rows that the window replaces, unless that has been done.

        Where it blocks readers, it is put off until the new rows are staged, or until a body could tell the difference.
        """
        postponed, self._postponed = self._postponed, None
        if postponed:
            postponed()

    def make_room_for(self, query: object) -> None:
        """Makes room now if the query may read the table, as it must not find the rows that are to be replaced."""
        if self._postponed and names_own_table(self.model, str(query)):
            self.make_room()

    def write(self, frames: object, named_window: TZInterval | None = None, *, pick_window: bool = False) -> None:
        """Writes frames. With `pick_window` they hold every window's rows, and only this one's are taken."""
        from bollhav.values.frames import conform, each_frame

        model = self.model
        with self._one_write(named_window):
            for frame in each_frame(frames):
                rows = conform(frame, self.destination.columns, model.tz, model=model.name, first_row=self.row_count)
                if pick_window:
                    rows = self.destination.partition(self.window).pick(rows)
                if rows.num_rows:
                    self._load(rows)

    def write_conformed(self, rows: pa.Table) -> None:
        """Writes rows that `conform` has typed."""
        with self._one_write(None):
            self._load(rows)

    def takes_whole_source(self) -> None:
        """Has the rows that are written next stand for the whole table, so that keys which they lack are removed."""
        self._stages_all = self._removes_missing = True
        self._staged()

    def write_from(self, source: Backend, query: str, *, into_empty_table: bool = False) -> None:
        """Writes the rows of a SELECT that runs in any database. `into_empty_table` promises that no key repeats."""
        backend, destination, model = self.backend, self.destination, self.model
        if source is backend:
            self.write_query(query)
        elif backend.can_pipe_from(source, destination.columns):
            self._pipe(source, query, into_empty_table)
        else:
            from bollhav.writing.read_ahead import read_ahead

            with source.in_zone(model.tz), closing(read_ahead(source, query, model.frame_size)) as frames:
                self.write(frames)

    def _pipe(self, source: Backend, query: str, into_empty_table: bool) -> None:
        destination, mode = self.destination, self.mode
        is_plain = mode.inserts_queries_directly and (mode.partition is not None or not mode.times.columns)
        stage = None if (is_plain or into_empty_table) and not self._stages_all else self._staged()
        with self._one_write(None), self._naming_the_model():
            table = stage.table if stage else destination.table
            count = self.backend.pipe(source, table, destination.columns, query, self.model.tz, mode.partition)
            self.row_count += count
            if stage:
                stage.received_query(count)
            elif mode.partition and mode.times.columns:
                mode.times.add_rows(f"(SELECT * FROM {destination.quoted} WHERE {mode.partition.condition()}) AS piped")
            elif into_empty_table:
                self.changes.append(Entry(Kind.CHANGED))

    def write_query(self, query: str) -> None:
        """Writes the rows of a SELECT that runs in the target database."""
        backend, destination = self.backend, self.destination
        with self._one_write(None):
            self.make_room_for(query)
            partition, times = self.mode.partition, self.mode.times
            must_see_rows = partition is not None or bool(times.columns)
            is_direct = self.mode.inserts_queries_directly and (backend.guards_partition or not must_see_rows)
            stage = None if is_direct and not (self._stages_all or backend.changes_block_readers) else self._staged()
            if stage is None:
                backend.hide_changes(destination.table)
            table = stage.table if stage else destination.table
            watch = times if stage is None and times.columns else None
            with self._naming_the_model():
                count = backend.insert_query_within(table, destination.columns, query, self.model.tz, partition, watch)
            self.row_count += count
            if stage:
                stage.received_query(count)

    @contextmanager
    def _one_write(self, named_window: TZInterval | None) -> Iterator[None]:
        try:
            self.mode.write_window(named_window)
            yield
            if not self._stages_all:
                self._publish()  # so that the body can read what it has written
        except BaseException as error:
            self._broken_off = error
            raise

    @contextmanager
    def _naming_the_model(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            raise DataError(f"{self.model.name}: {str(error).removeprefix(f'{self.model.name}: ')}") from None

    def _empty(self) -> None:
        self.destination.empty(self.run.views_of_project)

    def _require_transaction(self) -> None:
        if not self.backend.in_transaction:
            raise TargetError(f"{self.model.name}: {UNIT_ENDED}")

    def _load(self, rows: pa.Table) -> None:
        if self.mode.partition:
            self.mode.partition.refuse_outsiders(rows)
        self._require_transaction()
        if self._load_directly(rows):
            return
        may_be_new = self.mode.new_keys_at_end(rows, self._stage) if self._may_skip_stage() else 0
        others = rows[: rows.num_rows - may_be_new]
        if others.num_rows:
            self._load_into_stage(others)
        if may_be_new and not self._load_directly(rows[-may_be_new:], past_the_stage=True):
            self._load_into_stage(rows[-may_be_new:])

    def _may_skip_stage(self) -> bool:
        backend, destination = self.backend, self.destination
        is_needed = self._stages_all or backend.changes_block_readers
        return not is_needed and backend.loads_directly(destination.live, destination.columns)

    def _load_directly(self, rows: pa.Table, *, past_the_stage: bool = False) -> bool:
        """Puts the rows straight into the table, if it may. They would overtake any that are staged."""
        may_try = (past_the_stage or self._stage is None) and self._may_skip_stage()
        if is_loaded := may_try and self.mode.load(rows, partial(self._bulk_load, self.destination.table, rows)):
            self.row_count += rows.num_rows
        return is_loaded

    def _load_into_stage(self, rows: pa.Table) -> None:
        self._staged().received(rows)
        self.mode.stages(rows)
        self._bulk_load(self._staged().table, rows)
        self.row_count += rows.num_rows

    def _bulk_load(self, table: TableName, rows: pa.Table) -> None:
        self.backend.load(table, self.destination.columns, rows, model=self.model.name, first_row=self.row_count)

    def _staged(self) -> Stage:
        self._stage = self._stage or Stage(self.destination)
        return self._stage

    def _publish(self) -> None:
        if self._stage is None:
            return
        self._require_transaction()
        stage, self._stage = self._stage, None
        self.mode.sees_all_staged(stage)
        stage.keep_last_of_each_key()
        self.backend.hide_changes(self.destination.table)
        self.make_room()
        if self._removes_missing:
            self.backend.prepare_to_join(stage.table, self.destination.key, stage.rows)
            self.mode.remove_missing(stage.quoted)
        self.mode.publish(stage)
        stage.drop()


def _reads_itself(run: ModelRun) -> bool:
    """Returns whether a model that is rebuilt may read its own table, which must then keep its rows until the end."""
    model = run.model
    if not model.rebuilds:
        return False
    if any(producer.declared_name == model.name for producer in model.producers.values()):
        return True
    return (
        model.query_builder is not None
        and not model.foreign_connections
        and names_own_table(model, str(run.resolve_query()))
    )


def names_own_table(model: Model, query: str) -> bool:
    """Returns whether a query may read the model's table. In doubt it says yes, which only costs time."""
    return re.search(rf"(?i)(?<!\w){re.escape(model.target.name)}(?!\w)", query) is not None
