"""One unit's rows on their way into the target: the write modes, for every database."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from threading import local
from typing import TYPE_CHECKING
from uuid import uuid4

from bollhav.backend.base import ARRIVAL, UNIT_ENDED, Backend, LiveTable
from bollhav.backend.checking import run_checks
from bollhav.backend.tables import create_table, describe_target, ensure_schema, ensure_table
from bollhav.backend.value_types import Kind, LiveColumn
from bollhav.definition.dialect import TableName
from bollhav.definition.target import WriteMode, with_suffix
from bollhav.errors import DataError, DefinitionError, TargetError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.run import ModelRun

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
        self._replaces_window = model.write_mode is WriteMode.RECREATE_PARTITION and unit != ALL_TIME
        # Where the unit's rows mix with others in the target, checks need them apart.
        self._checks_stage = bool(model.checks) and not (self._replaces_window or empties)
        self._stages_whole_unit = bool(model.target.staging) or self._checks_stage
        self._stage: TableName | None = None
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
        _by_connection[id(self.backend.conn)] = _this_thread.writer = self
        try:
            yield
        finally:
            del _by_connection[id(self.backend.conn)], _this_thread.writer
        if self._broken_off:
            raise self._broken_off  # the body caught it, but part of a window must not pass for all of it
        self._require_transaction()  # or the proof that the unit landed would commit by itself
        if self._checks_stage:
            self._destination()
        self._publish()
        if self.model.checks and not self._checks_stage:
            self._check(
                f"(SELECT * FROM {self._table} WHERE {self._in_window()})" if self._replaces_window else self._table
            )

    def write(self, frames: object, *, pick_window: bool = False) -> None:
        """With `pick_window` the frames hold every window's rows, and only this one's are taken."""
        from bollhav.backend.frames import conform, each_frame

        with self._one_write():
            for frame in each_frame(frames):
                rows = conform(frame, self.columns, self.model.tz, model=self.model.name, first_row=self.row_count)
                rows = self._rows_in_window(rows) if pick_window else rows
                if rows.num_rows:
                    self._refuse_frame_outside_window(rows)
                    self._require_transaction()
                    destination = self._destination(
                        staged=not self.backend.loads_directly(self._live_now, self.columns)
                    )
                    self.backend.load(destination, self.columns, rows, self.model.name, self.row_count)
                    self.row_count += rows.num_rows

    def write_query(self, query: str) -> None:
        with self._one_write():
            destination = self._destination(staged=self._replaces_window)
            try:
                self.row_count += self.backend.insert_query(destination, self.columns, query, self.model.tz)
            except DataError as error:
                raise DataError(f"{self.model.name}: {error}") from None
            if self._stage:
                self._refuse_bad_staged_rows(self._stage)

    @cached_property
    def columns(self) -> Sequence[LiveColumn]:
        """The declared columns, with the types that the table really has."""
        live = self._live_now
        key = self._target.merge_key if self._upserts or self._stage_keeps_last else []
        needs_value = {column.name for column in self._target.columns if not column.nullable or column.name in key}
        names = [column.name for column in self._target.columns] or list(live.columns)
        return [replace(live.columns[it], nullable=False) if it in needs_value else live.columns[it] for it in names]

    @cached_property
    def _live_now(self) -> LiveTable:
        live = self._live or describe_target(self.backend, self._target)
        if live is None:
            raise DefinitionError(f"{self.model.name}: {self._target.table} does not exist; declare its columns")
        return live

    @property
    def _upserts(self) -> bool:
        return self.model.write_mode is WriteMode.UPSERT_NO_DELETE

    @property
    def _stage_keeps_last(self) -> bool:
        return bool(self._target.staging and self._target.staging.write_mode is WriteMode.UPSERT_NO_DELETE)

    @contextmanager
    def _one_write(self) -> Iterator[None]:
        try:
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
        elif self._replaces_window:
            self.backend.hide_changes(self._target.table)
            self.backend.execute(f"DELETE FROM {self._table} WHERE {self._in_window()}")

    def _destination(self, staged: bool = False) -> TableName:
        staging = self._target.staging
        if self._stage is None and (staged or self._stages_whole_unit or self._upserts):
            dialect, schema = self.backend.dialect, self._target.table.schema
            if staging and staging.schema:
                schema = with_suffix(staging.schema, self._target.suffix)
                dialect.check_name(schema, f"{self.model.name}: the staging schema")
                ensure_schema(self.backend, schema, self._target.suffix)
            prefix = (staging and staging.table_prefix) or f"{self._target.name}_staging_"
            name = TableName(schema, dialect.own_name(prefix, uuid4().hex[:12]))
            self._stage = self.backend.create_stage(name, self.columns, staging)
        if self._stage is None:
            self.backend.hide_changes(self._target.table)
        return self._stage or self._target.table

    def _publish(self) -> None:
        if self._stage is None:
            return
        self._require_transaction()
        stage, self._stage = self._stage, None
        if self._upserts or self._stage_keeps_last:
            self._keep_last_of_each_key(stage)
        if self._checks_stage:
            self._check(self.backend.dialect.table(stage))
        self.backend.hide_changes(self._target.table)
        if self._upserts:
            self.backend.upsert(self._target.table, stage, self.columns, self._target.merge_key)
        else:
            names = self.backend.names([column.name for column in self.columns])
            self.backend.execute(
                f"INSERT INTO {self._table} ({names}) SELECT {names} FROM {self.backend.dialect.table(stage)}"
            )
        if not (self._target.staging and self._target.staging.keep_after_apply):
            self.backend.drop_stage(stage)

    def _check(self, rows: str) -> None:
        self.warnings += run_checks(self.backend, self.run, self.unit, rows)

    def _keep_last_of_each_key(self, stage: TableName) -> None:
        table, key = self.backend.dialect.table(stage), self.backend.names(self._target.merge_key)
        self.backend.execute(
            f"DELETE FROM {table} WHERE {ARRIVAL} IN (SELECT {ARRIVAL} FROM (SELECT {ARRIVAL}, ROW_NUMBER() OVER "
            f"(PARTITION BY {key} ORDER BY {ARRIVAL} DESC) AS place FROM {table}) AS ranked WHERE place > 1)"
        )

    @cached_property
    def _partition(self) -> LiveColumn:
        declared = self._target.partition_column
        return next(column for column in self.columns if declared and column.name == declared.name)

    def _bounds(self) -> tuple[datetime, datetime]:
        """The window as the partition column counts time: instants, or the model's wall clock."""
        if self._partition.type.kind is Kind.TIMESTAMPTZ:
            return self.unit.start, self.unit.end
        local_unit = self.unit.astimezone(self.model.tz)
        return local_unit.since.replace(tzinfo=None), local_unit.until.replace(tzinfo=None)

    def _in_window(self) -> str:
        dialect, column = self.backend.dialect, self.backend.dialect.quote(self._partition.name)
        since, until = (dialect.instant(it) if it.tzinfo else dialect.wall_clock(it) for it in self._bounds())
        return f"{column} >= {since} AND {column} < {until}"

    def _inside(self, rows: pa.Table) -> pa.ChunkedArray:
        """For each row, whether it belongs to the window."""
        import pyarrow as pa
        import pyarrow.compute as pc

        values = rows[self._partition.name]
        if values.null_count:
            raise self._outside_window(None)
        values = values.cast(pa.timestamp("us")) if self._partition.type.kind is Kind.DATE else values
        since, until = (pa.scalar(bound, values.type) for bound in self._bounds())
        return pc.and_(pc.greater_equal(values, since), pc.less(values, until))

    def _rows_in_window(self, rows: pa.Table) -> pa.Table:
        return rows.filter(self._inside(rows)) if rows.num_rows else rows

    def _refuse_frame_outside_window(self, rows: pa.Table) -> None:
        if self._replaces_window and (outsider := self._inside(rows).index(False).as_py()) >= 0:
            raise self._outside_window(rows[self._partition.name][outsider].as_py())

    def _refuse_bad_staged_rows(self, stage: TableName) -> None:
        quote, table = self.backend.dialect.quote, self.backend.dialect.table(stage)
        if self._replaces_window:
            column = quote(self._partition.name)
            [(count, value)] = self.backend.rows(
                f"SELECT COUNT(*), MIN({column}) FROM {table} WHERE {column} IS NULL OR NOT ({self._in_window()})"
            )
            if count:
                raise self._outside_window(value)
        if self._upserts or self._stage_keeps_last:
            for name in self._target.merge_key:
                if self.backend.rows(f"SELECT COUNT(*) FROM {table} WHERE {quote(name)} IS NULL")[0][0]:
                    raise DataError(f"{self.model.name}: key column {name!r} is NULL in a row of the query")

    def _outside_window(self, value: object) -> DataError:
        return DataError(
            f"{self.model.name}: column {self._partition.name!r} holds {'NULL' if value is None else value}, outside "
            f"the window {self.unit.astimezone(self.model.tz)}; a rerun could never replace that row"
        )


def write(backend: Backend, run: ModelRun, frames: object, since: datetime | None, until: datetime | None) -> None:
    """Writes into the running unit, or, where none is running, as a transaction of its own."""
    model = run.model
    window = TZInterval(since, until) if since and until else None
    if writer := _by_connection.get(id(backend.conn)):
        if writer.model.name != model.name or (window and writer.unit not in (window, ALL_TIME)):
            raise TargetError(
                f"{model.name}: write was called for another model or window than the unit that is running"
            )
        writer.write(frames)
        return
    if hasattr(_this_thread, "writer"):
        raise TargetError(f"{model.name}: write needs the unit's data_conn; another would land outside its transaction")
    if run.host and run.wants_state:
        raise TargetError(f"{model.name}: call write inside an @execute_lifecycle function, so that state learns of it")
    if window is None and model.batching and model.write_mode is WriteMode.RECREATE_PARTITION:
        raise DefinitionError(f"{model.name}: outside a unit, write needs since and until to know what to replace")
    with backend.borrowed():
        live = ensure_table(backend, model, describe_target(backend, model.target), on_create=lambda: None)
        writer = UnitWriter(backend, run, live, window or ALL_TIME, empties=model.rebuilds)
        with backend.transaction(writer.lock), writer.writing():
            writer.write(frames)
