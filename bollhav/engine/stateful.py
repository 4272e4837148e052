"""Running under a state store.

Where state is in the target's database, the applied mark commits with the unit's rows. Elsewhere a receipt does,
and the steps are: add the receipt, confirm the claim, commit, mark applied. A worker that lost its lock either
fails the confirmation, or already holds the receipt's key, on which its successor then fails. So a receipt can be
deleted as soon as state says applied.
"""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from bollhav.engine.adoption import already_there, refuse_partial_torch
from bollhav.engine.context import RunContext
from bollhav.engine.report import Failure
from bollhav.engine.tracker import Superseded, Tracker
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import blocked_reason, upstream_name
from bollhav.planning.owed import Row, Status, in_running_order
from bollhav.planning.run import ModelRun
from bollhav.state.claims import Claim, Claims, Refusal
from bollhav.state.gatekeeper import Gatekeeper
from bollhav.state.prefill import prefill
from bollhav.state.restating import followed
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN
from bollhav.writing.backend import Backend
from bollhav.writing.receipts import LANDED

_SHORT_BACKLOG = 24  # blocked rows that are looked at on every tick; more are read only if their gates may be open
_SWEEP_EVERY = 200


class StatefulTracker(Tracker):
    def __init__(self, context: RunContext, run: ModelRun, data: Backend, store: StateStore) -> None:
        super().__init__(context, run, data)
        self._store = store
        self._shared = store.backend.same_database(data)
        self._keeper = Gatekeeper(store, self.gates)
        self._claims: Claims | None = None
        self._claim: Claim | None = None
        self._passed: dict[TZInterval, None] = {}  # units through the gates and not yet claimed, in order
        self._seal_apart = False  # the claimed unit is marked applied after its commit, not with it
        self._receipts_written = 0
        self._appends_windows = bool(
            run.calendar and run.model.doubles_if_repeated and not run.model.target.starts_afresh
        )
        self._adopts = False

    def prepare(self, target_exists: bool) -> bool:
        landed = None
        self._adopts = self._appends_windows and target_exists
        if self._adopts:
            refuse_partial_torch(self.data, self.run)
            landed = partial(already_there, self.data, self.receipts, self.run)
        self._table, self.scope = prefill(self._store, self.run, landed)
        self._claims = Claims(self._table, self.run.run_id, durable=not self._shared)
        if self.run.model.is_view and not target_exists and self.scope:
            self._table.reopen(
                (self.run.calendar and self.run.calendar.latest()) or self.scope, self.run.run_id, [Status.APPLIED]
            )
        stale = followed(self._store, self.run)
        for span in stale:
            self._table.reopen(span, self.run.run_id, [Status.APPLIED])
        self.scope = (stale | [self.scope]).hull
        return not target_exists and bool(self._table.rows([Status.APPLIED], limit=1))

    def mark_applied(self) -> None:
        self._table, self.scope = prefill(self._store, self.run)
        for span in Spans(row.window for row in self._table.rows(OPEN, self.scope)) if self.scope else ():
            self.report.marked += self._table.mark_applied(span, self.run.run_id)

    def owed(self, only: TZInterval | None) -> list[TZInterval]:
        span = only or self.scope
        if span is None:
            return []
        rows, unread = self._open_rows(span)
        if self._would_empty_applied_windows(rows):
            self._table.reopen(ALL_TIME, self.run.run_id, [Status.APPLIED])
            rows, unread = self._table.rows(OPEN, span), 0
        self.report.blocked += unread
        self._passed = dict.fromkeys(self._without_unloaded_inputs(in_running_order(rows, self.one_by_one)))
        if self.gates:
            self._gate(list(self._passed), {row.window: row.blocked_reason for row in rows})
        if self._passed and self._adopts and self._adopt_stateless_loads(span):
            still_open = {row.window for row in self._table.rows(OPEN, span)}
            self._passed = {unit: None for unit in self._passed if unit in still_open}
        if self._passed and not self._shared and self.run.model.is_table:
            self.receipts.ensure()
        return list(self._passed)

    def claim(self, unit: TZInterval) -> bool:
        assert self._claims
        if unit in self.report.waiting:
            return False
        watches = self._keeper.watches(unit, datetime.now(UTC)) if unit in self._passed else None
        self._passed.pop(unit, None)
        claim = Refusal.UPSTREAM_CHANGED if watches is None else self._claims.claim(unit, watches)
        if claim is Refusal.UPSTREAM_CHANGED:
            self._gate([unit])
            self._gate(list(self._passed))  # what changed for this unit has most likely changed for them too
            if unit in self.report.waiting:
                return False
            claim = self._claims.claim(unit, ())
        if isinstance(claim, Refusal):
            if claim is Refusal.HELD_ELSEWHERE:
                self.report.elsewhere += 1
                self.report.waiting.add(unit)
            return False
        self._claim = claim
        if claim.tried_before and self.receipts.has_claim(claim.token):
            self._seal_apart = True
            self.committed(unit)
            self.report.landed_before.append(unit)
            return False
        return True

    def commit(self, unit: TZInterval) -> None:
        assert self._claims and self._claim
        # An earlier attempt, by a worker whose state is elsewhere, may still be about to commit.
        self._seal_apart = not self._shared or (self._claim.tried_before and self.receipts.exist())
        if not self._seal_apart:
            try:
                self.data.commit(self._claims.seal_sql(self._claim))
            except Exception as error:
                if Claims.is_lost(error):
                    raise Superseded from error
                raise
            return
        if self.run.model.is_table:
            self.receipts.add_claim(self._claim.token, unit)
        if not self._claims.holds(self._claim):
            raise Superseded
        self.data.commit()

    def committed(self, unit: TZInterval) -> None:
        assert self._claims and self._claim
        claim, self._claim = self._claim, None
        if self._seal_apart:
            self._claims.seal(claim)
            self._receipts_written += 1
            if self._receipts_written % _SWEEP_EVERY == 0:
                self._sweep_receipts()

    def fail(self, failure: Failure) -> None:
        run = self.run
        self._store.ensure()
        self._store.record_error(
            run.model.name, run.run_id, failure.window, failure.kind, failure.message, failure.traceback
        )
        self._give_up(Status.ERROR)

    def abandon(self) -> None:
        with suppress(Exception):  # a row that stays `running` is picked up like a crashed one
            self._give_up(Status.PENDING)

    def close(self) -> None:
        if self._claims:
            self._claims.release()
        if self.data.closed or self._store.backend.closed:
            return
        if self._receipts_written:
            self._sweep_receipts()
        if self._appends_windows and self.report.applied:
            filled = self._table.survey(self._store.entry(self.run.model.name)).progress.filled
            self.receipts.record_applied(filled - self._table.coverage(*OPEN))

    def _adopt_stateless_loads(self, span: TZInterval) -> bool:
        landed = self.receipts.landed(span, [LANDED])
        return sum(self._table.mark_applied(it, self.run.run_id, first_loads=True) for it in landed) > 0

    def _give_up(self, status: Status) -> None:
        claim, self._claim = self._claim, None
        if claim and self._claims:
            self._claims.give_up(claim, status)

    def _open_rows(self, span: TZInterval) -> tuple[list[Row], int]:
        """The open rows that are worth a look, and the number of blocked ones that are not."""
        rows = self._table.rows(OPEN, span, limit=_SHORT_BACKLOG)
        counts, unread = Counter(row.status for row in rows), 0
        cut_short = [status for status in OPEN if counts[status] == _SHORT_BACKLOG]
        if Status.BLOCKED in cut_short:
            first = next(row.window for row in rows if row.status is Status.BLOCKED)
            if self._keeper.shut_from(first, span.end, datetime.now(UTC)):
                cut_short.remove(Status.BLOCKED)
                self.report.waiting.add(TZInterval(first.start, max(span.end, first.end)))
                unread = max(0, self._table.count_blocked(span) - _SHORT_BACKLOG)
        if cut_short:
            rows = [row for row in rows if row.status not in cut_short] + self._table.rows(cut_short, span)
        return rows, unread

    def _without_unloaded_inputs(self, units: list[TZInterval]) -> list[TZInterval]:
        """An input with no contract has no gate, but this run may know that its window is not there."""
        model, reports = self.run.model, self.context.report.models
        for name in (upstream_name(model, it) for it in model.upstream if units and not it.contract):
            if name in reports and name != model.name and (missing := reports[name].unloaded):
                self.report.left += [unit for unit in units if missing.overlaps(unit)]
                self.report.held = f"upstream {name} is not done" if self.report.left else None
                units = [unit for unit in units if not missing.overlaps(unit)]
        return units

    def _would_empty_applied_windows(self, rows: list[Row]) -> bool:
        empties = self.scope and self.run.calendar and self.run.model.target.starts_afresh
        first_is_owed = empties and any(self.scope and row.window.start == self.scope.start for row in rows)
        return bool(first_is_owed and self._table.rows([Status.APPLIED], limit=1))

    def _gate(self, units: list[TZInterval], recorded: dict[TZInterval, str | None] | None = None) -> None:
        """Marks the units that must wait as blocked, with a statement for each stretch that has one reason."""
        waiting = self._keeper.unmet(units, datetime.now(UTC))
        reasons = sorted((blocked_reason(unmet), unit) for unit, unmet in waiting.items())
        for reason, group in groupby(reasons, key=lambda pair: pair[0]):
            for span in Spans(unit for _, unit in group if not recorded or recorded[unit] != reason):
                self._table.mark_blocked(span, self.run.run_id, reason)
        for unit in waiting:
            self._passed.pop(unit, None)
        if waiting:
            self.report.waiting.update(waiting)
            self.report.blocked += len(waiting)
            self.report.blocked_reason = self.report.blocked_reason or blocked_reason(waiting[min(waiting)])

    def _sweep_receipts(self) -> None:
        if self.receipts.exist() and (tokens := self.receipts.claims()):
            self.receipts.forget_claims(tokens - self._table.open_receipts(tokens))
