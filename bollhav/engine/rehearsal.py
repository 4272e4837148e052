"""Reading state without writing it: for `plan`, and for DRY_STATE, which writes the data all the same."""

from datetime import UTC, datetime

from bollhav.engine.context import RunContext
from bollhav.engine.stateless import StatelessTracker
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, blocked_reason, gates_of
from bollhav.planning.owed import Row, Status, in_running_order
from bollhav.planning.run import ModelRun
from bollhav.state.gatekeeper import Gatekeeper, Unrecorded
from bollhav.state.prefill import preview
from bollhav.state.restating import followed
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable
from bollhav.writing.backend import Backend


def rehearse(context: RunContext, run: ModelRun, store: StateStore) -> tuple[TZInterval | None, list[TZInterval]]:
    """The run's scope, and the units that it would find open and through their gates."""
    rows, changes = preview(store, run)
    hull, gates = changes.progress.filled.hull, gates_of(run.model)
    begin = (run.calendar.begin if run.calendar else None) or (hull.start if hull else None)
    reopened = Spans([ALL_TIME if changes.clear else changes.reopen])
    stale = followed(store, run, {name: done.reopened for name, done in context.unrecorded.items()}) - reopened
    if stale and (table := StateTable.of(store, store.entry(run.model.name))):
        again = {row.window for span in stale for row in table.rows([Status.APPLIED], span)}
        rows += [Row(window, Status.PENDING) for window in again]
        reopened |= again
    context.unrecorded[run.model.name] = Unrecorded(run.calendar is not None, begin, changes.progress.horizon, reopened)
    units = in_running_order(rows, one_by_one=any(gate.on_itself for gate in gates))
    waiting = Gatekeeper(store, gates, context.unrecorded).unmet(units, datetime.now(UTC))
    if waiting:
        report = context.report_of(run)
        report.blocked, report.blocked_reason = len(waiting), blocked_reason(waiting[min(waiting)])
    return changes.scope, [unit for unit in units if unit not in waiting]


def pretend_applied(context: RunContext, run: ModelRun, units: list[TZInterval]) -> None:
    now = datetime.now(UTC)
    context.unrecorded[run.model.name].applied.extend(Applied(unit, now) for unit in units)


class DryStateTracker(StatelessTracker):
    def __init__(self, context: RunContext, run: ModelRun, data: Backend, store: StateStore) -> None:
        super().__init__(context, run, data)
        self._store = store

    def prepare(self, target_exists: bool) -> bool:
        self.scope, self._units = rehearse(self.context, self.run, self._store)
        table = StateTable.of(self._store, self._store.entry(self.run.model.name))
        # Creating a table that is gone would hide that from the next real run.
        return not target_exists and bool(table and table.rows([Status.APPLIED], limit=1))

    def owed(self, only: TZInterval | None) -> list[TZInterval]:
        return [unit for unit in self._units if only in (None, unit)]

    def commit(self, unit: TZInterval) -> None:
        self.data.commit()

    def committed(self, unit: TZInterval) -> None:
        pretend_applied(self.context, self.run, [unit])
