"""One model on one pair of connections: its set-up, and each unit's transaction."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from bollhav.engine.context import RunContext
from bollhav.engine.report import Failure
from bollhav.engine.tracker import Superseded, Tracker
from bollhav.errors import DefinitionError, StateError, TargetError
from bollhav.intervals import TZInterval
from bollhav.planning.owed import FAILURES_IN_A_ROW
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import LiveTable
from bollhav.writing.receipts import AlreadyLanded
from bollhav.writing.tables import ddl_lock, describe_target, ensure_schema, ensure_table
from bollhav.writing.writer import UnitWriter

R = TypeVar("R")
Body = Callable[[UnitWriter], Any]


def held_back(context: RunContext, run: ModelRun) -> bool:
    """Whether no unit may start just now. The report then says why."""
    report, curfew = context.report_of(run), run.model.curfew
    if reason := context.reason_to_stop():
        report.held = reason
    elif curfew and curfew.blocks(now := datetime.now(UTC)):
        if not report.under_curfew:
            lifts = curfew.lifts_at(now)
            report.held = (
                f"curfew until {lifts.astimezone(curfew.tz):%a %H:%M %Z}" if lifts else "a curfew that never lifts"
            )
        report.under_curfew = True
    else:
        return False
    return True


class Session:
    def __init__(self, context: RunContext, run: ModelRun, tracker: Tracker) -> None:
        self.context, self.run, self.tracker = context, run, tracker
        self.units: list[TZInterval] = []
        self._model, self._data, self._report = run.model, tracker.data, tracker.report
        self._live: LiveTable | None = None
        self._one_unit_at_a_time = threading.Lock()
        self._failures_in_a_row = 0
        self._newest: TZInterval | None = None
        self._owed: set[TZInterval] = set()

    @contextmanager
    def opened(self, only: TZInterval | None = None) -> Iterator[None]:
        """Brings state and the target up to date, and finds the `units` to run."""
        key = (self._model.name, id(self._data.conn))
        with ExitStack() as stack:
            stack.callback(self.tracker.close)
            self._prepare(only)
            if only is None:
                self.context.sessions[key] = self
                stack.callback(self.context.sessions.pop, key, None)
            yield

    def expects(self, unit: TZInterval) -> bool:
        return unit in self._owed

    def execute(self, unit: TZInterval, body: Callable[[UnitWriter], R], *, one_try: bool = False) -> R | None:
        """Runs the unit if it is owed and ours. A failure is rolled back and recorded, not raised."""
        attempt = self._attempt if one_try else self._attempt_until_done
        with self._one_unit_at_a_time:
            try:
                if self._may_start(unit) and self.tracker.claim(unit):
                    return self._run_claimed(unit, partial(attempt, unit, body))
                return None
            finally:
                self.context.observer.unit_finished(self._report, unit)

    def build_view(self, _: UnitWriter) -> Any:
        table = self._model.target.table
        self._data.lock(ddl_lock(table.schema))
        ensure_schema(self._data, table.schema, self._model.target.suffix)
        self._data.replace_view(table, self._data.as_text(self.run.resolve_query()))

    def record(self, failure: Failure) -> None:
        self.context.fail(self.run, failure)
        self.tracker.fail(failure)

    def _prepare(self, only: TZInterval | None) -> None:
        model, data = self._model, self._data
        if model.target.database not in (None, data.database):
            raise DefinitionError(
                f"{model.name}: its target is {model.target.database}, but its connection is to {data.database}"
            )
        live = describe_target(data, model.target)
        expects_rows = self.tracker.prepare(target_exists=live is not None)
        # Look again: another worker may have created the table and applied a unit in between.
        if (
            expects_rows
            and model.target.database
            and model.is_table
            and not (live := describe_target(data, model.target))
        ):
            raise StateError(
                f"{model.name}: state says that it is loaded, but {model.target.table} is gone; "
                "restore the table, or load it anew with STATE_MODE=torch"
            )
        if model.is_table:
            self._live = ensure_table(data, model, live, on_create=self.tracker.receipts.forget_all)
        elif live and not live.is_view:
            raise TargetError(
                f"{model.name}: {model.target.table} is a table in the database; drop it to make the view"
            )
        self.units = self.tracker.owed(only)
        self._owed = set(self.units)
        self._newest = max(self.units, key=attrgetter("start"), default=None)

    def _may_start(self, unit: TZInterval) -> bool:
        if unit not in self._owed:
            return False
        # The newest window still gets its turn, so that old ones which always fail do not hold it up.
        if self._failures_in_a_row >= FAILURES_IN_A_ROW and unit != self._newest:
            self._report.held = f"{FAILURES_IN_A_ROW} units failed in a row"
        elif self._data.closed:
            self._report.held = "the connection to the target is lost"
        elif not held_back(self.context, self.run):
            return True
        self._report.left.append(unit)
        return False

    def _run_claimed(self, unit: TZInterval, attempt: Callable[[], tuple[R, int]]) -> R | None:
        result: R | None
        try:
            result, rows = attempt()
        except Superseded:
            self._report.elsewhere += 1
            return None
        except AlreadyLanded:
            self._report.landed_before.append(unit)
            result = None
        except BaseException as error:
            if not isinstance(error, Exception) or self.context.stopped:
                self.tracker.abandon()
                if not isinstance(error, Exception):
                    raise
                self._may_start(unit)  # reports it as left
                return None
            self._failures_in_a_row += 1
            self.record(Failure.of(unit.astimezone(self._model.tz) if self.run.calendar else unit, error))
            return None
        else:
            self._report.applied.append(unit)
            self._report.rows += rows
            if self.run.options.dry_state and self._model.doubles_if_repeated:
                self.context.note(
                    self.run, "it appends, and DRY_STATE records nothing: a real run will add these rows again"
                )
        self._failures_in_a_row = 0
        self._owed.discard(unit)
        self.tracker.committed(unit)
        return result

    def _attempt_until_done(self, unit: TZInterval, body: Body) -> tuple[Any, int]:
        retries = (self._model.batching and self._model.batching.retries) or 0
        while True:
            try:
                return self._data.retry_on_conflict(lambda: self._attempt(unit, body))
            except (AlreadyLanded, Superseded):
                raise
            except Exception as error:
                if self._data.closed or self.context.stopped:
                    raise
                if retries and not isinstance(error, DefinitionError):
                    retries -= 1
                    self.context.observer.note(f"{self._model.name}: trying again after {Failure.of(unit, error)}")
                else:
                    raise

    def _attempt(self, unit: TZInterval, body: Body) -> tuple[Any, int]:
        model, scope = self._model, self.tracker.scope
        empties = model.rebuilds or (model.target.starts_afresh and scope is not None and unit.start == scope.start)
        writer = UnitWriter(self._data, self.run, self._live, unit, empties)
        try:
            self._data.begin(self.tracker.row_lock(writer.lock))
            if empties and model.target.starts_afresh:
                self.tracker.receipts.forget_all()
            with self.context.targeting(self._data), writer.writing():
                result = body(writer)
            self.tracker.commit(unit)
        except BaseException:
            self._data.rollback()
            raise
        for warning in writer.warnings:
            self.context.note(self.run, f"{unit.astimezone(model.tz)}: {warning}" if model.batching else warning)
        return result, writer.row_count
