"""With no state, an orchestrator says what is due, and receipts in the target keep APPEND from landing twice."""

from bollhav.definition.sources import UpstreamContract
from bollhav.engine.context import RunContext
from bollhav.engine.tracker import Tracker
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import upstream_name
from bollhav.planning.owed import refuse_partial_rebuild
from bollhav.planning.run import ModelRun
from bollhav.writing.receipts import LANDED, run_scope


def stateless_scope(run: ModelRun) -> TZInterval | None:
    scope = run.scope(stateful=False)
    if scope and run.calendar:
        if not run.options.backfill:
            followed = run.follows_from and run.calendar.clip(run.follows_from(scope.start), scope.end)
            scope = Spans([run.calendar.looking_back(scope), followed]).hull
        if run.model.target.starts_afresh:
            refuse_partial_rebuild(run, scope)
    return scope


def units_in(run: ModelRun, scope: TZInterval | None) -> list[TZInterval]:
    return [] if scope is None else run.calendar.grid.cut(scope) if run.calendar else [scope]


def unfinished_upstream(context: RunContext, run: ModelRun) -> str | None:
    """Why a stateless model must sit this run out: it has no gates to keep it from reading what is not there."""
    for source in run.model.upstream:
        report = context.report.models.get(upstream_name(run.model, source))
        if report and report.name != run.model.name:
            if report.failures:
                return f"upstream {report.name} failed"
            if source.contract is not UpstreamContract.EXISTS and report.unfinished:
                return f"upstream {report.name} is not done"
    return None


class StatelessTracker(Tracker):
    def prepare(self, target_exists: bool) -> bool:
        self.scope = stateless_scope(self.run)
        model, key = self.run.model, self.run.options.run_key
        leaves_receipts = model.doubles_if_repeated and not self.run.options.dry_state
        self._keeps_coverage = leaves_receipts and self.run.calendar is not None
        # The receipts under which a unit may land only once.
        self._once: str | None = None
        if leaves_receipts and not model.target.starts_afresh:
            again = self.run.calendar is None or self.run.redoes(stateful=False)
            self._once = LANDED if not again else run_scope(key) if key else None
        if model.rebuilds and not model.target.starts_afresh and target_exists and self.receipts.landed(ALL_TIME):
            raise DefinitionError(
                f"{model.name}: with no batching it would replace the windows that it has appended; "
                "give it its batching back, or say truncate_table=True"
            )
        return False

    def owed(self, only: TZInterval | None) -> list[TZInterval]:
        units = [only] if only else units_in(self.run, self.scope)
        hull = Spans(units).hull
        if hull and (self._once or self._keeps_coverage):
            self.receipts.ensure()
        if hull is None or self._once is None:
            return units
        if self._once == LANDED:
            landed = self.receipts.landed(hull)
        else:
            self.receipts.forget_old_runs(self.run.now)
            landed = self.receipts.coverage(self._once, hull)
        self.report.landed_before += [unit for unit in units if landed.covers(unit)]
        return [gap for unit in units for gap in landed.gaps(unit)]

    def claim(self, unit: TZInterval) -> bool:
        if self.one_by_one and self.report.failures:
            self.report.left.append(unit)
            self.report.held = "an earlier window failed"
            return False
        return True

    def commit(self, unit: TZInterval) -> None:
        if self._once:
            self.receipts.cover(self._once, unit, once=True)
        if self._keeps_coverage and self._once != LANDED:
            self.receipts.cover(LANDED, unit, once=False)
        self.data.commit()

    def row_lock(self, lock: str | None) -> str | None:
        chunking = self.run.model.chunking
        # Two runs may cut a FLUID model differently, and only state could keep their windows apart.
        return f"rows {self.run.model.target.table}" if lock and chunking and chunking.fluid else lock
