"""What one model has to do in a run: its table, ledger and state brought up to date, and the windows that can start.

The ledger says what is owed. State follows it, and only schedules the work.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from bollhav.definition.dialect import digest
from bollhav.engine import following
from bollhav.engine.changes import Changes, reads_only_models
from bollhav.engine.context import RunContext
from bollhav.engine.inputs import Inputs
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.preparing import follow_rename, place_inputs
from bollhav.engine.redo import Redo
from bollhav.engine.refusals import look_for_lost_table, refuse_another_shape
from bollhav.engine.shapes import find_columns
from bollhav.engine.site import Site
from bollhav.engine.sources import CLOCK_PATIENCE, unsettled
from bollhav.engine.trust import settle_disagreement
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import NOT_READY, blocked_reason
from bollhav.planning.grid_changes import refuse_another_grid
from bollhav.planning.owed import (
    NOT_IN_FLIGHT,
    Progress,
    Row,
    Status,
    in_running_order,
    query_digest,
)
from bollhav.planning.run import ModelRun
from bollhav.planning.scope import scope_of
from bollhav.planning.windows import with_twins
from bollhav.writing.alterations import Past
from bollhav.writing.backend import LiveTable
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import ON_TRUST, Entry, Kind, Ledger
from bollhav.writing.opening import open_table
from bollhav.writing.tables import describe_target

if TYPE_CHECKING:
    from bollhav.state.schedule import Schedule

_LONG_BACKLOG = 48  # windows that are owed again, and that must not hold up the new ones


class Agenda:
    """Making one does the set-up. With `only`, no other window is looked at."""

    def __init__(self, context: RunContext, run: ModelRun, site: Site, only: TZInterval | None = None) -> None:
        self.context, self.run, self.site, self._only = context, run, site, only
        place_inputs(context, run, site)
        self.ddl = follow_rename(run, site)
        """The statements that its table has needed."""
        if site.data:
            find_columns(context, run, site.data)
        self.ledger = Ledger(site.data, run.model.target, pretend=not site.writes_data)
        self.inputs = Inputs(context, run, site)
        self.schedule: Schedule | None = None
        self.outcomes: list[Outcome] = []
        """What became of the windows that are not to start."""
        self.windows: list[TZInterval] = []
        """Those that can start, in order."""
        self.for_now: set[TZInterval] = set()
        """Those of them that are owed again as soon as they have landed, since an input of theirs is."""
        self.suspects: set[TZInterval] = set()
        """Those of them that have failed before, or have lost their worker."""
        self.looked_at = site.store.backend.now() if site.store and site.writes_state else None

        self._look_at_state()
        self.live: LiveTable | None = None
        """Its table. Where that is as it was, it is described only if there is a window to load."""
        self._is_as_it_was = self._look_at_table()
        applied_but_owed, trusted = settle_disagreement(run, self.ledger, self.schedule)
        before = self.ledger.contents
        wanted = self._bring_ledger_up_to_date()
        # Another worker may have landed windows just before they were asked for again.
        was_current = before.current | self.ledger.contents.landed_after(before.number)
        self.seen = self.ledger.contents.number
        """The number up to which loads from this agenda answer what the ledger asks for."""
        if self.schedule and site.writes_state:
            self._from_state(self.schedule, wanted, applied_but_owed | was_current, trusted)
        else:
            self._from_ledger(wanted)
        if self._is_as_it_was and self.windows:
            self._open(self._describe())

    def as_of(self) -> datetime:
        if self.run.calendar:
            return self.run.now
        return following.as_of(self.run, self.site, self.inputs)

    @cached_property
    def replaces_all_rows(self) -> bool:
        """Whether it is an upsert with no windows that is being built again, and must lose what it no longer gives."""
        model = self.run.model
        is_rebuilt = model.batching is None and model.is_table and bool(self.ledger.contents.rebuilding)
        return is_rebuilt and bool(self.live and self.live.made_by_us) and reads_only_models(model, self.inputs)

    def left(self, outcome: Outcome, windows: Sequence[TZInterval]) -> Outcome:
        """Returns an outcome for windows that do not land. With no state, nothing remembers the run's own."""
        forgotten = not self.site.stateful and any(map(self._required.overlaps, windows))
        return outcome._replace(windows=windows, forgotten=forgotten)

    def block(self, reasons: Mapping[TZInterval, str], recorded: Mapping[TZInterval, str | None]) -> Outcome:
        """Returns the outcome of windows that must wait, and marks in state those whose reason is not `recorded`."""
        if self.schedule and self.site.writes_state:
            self.schedule.mark_blocked({it: reason for it, reason in reasons.items() if recorded.get(it) != reason})
        return self.left(Outcome(Fate.BLOCKED, reason=reasons[min(reasons)]), list(reasons))

    def _look_at_state(self) -> None:
        run, site = self.run, self.site
        if site.stateful and site.data and run.now > site.data.now() + timedelta(seconds=CLOCK_PATIENCE):
            run.go_back_to(site.data.now())
        if site.stateful and site.store:
            from bollhav.state.schedule import Schedule

            self.schedule = Schedule(site.store, run)
            refuse_another_grid(run, self.schedule.progress)

    def _look_at_table(self) -> bool:
        """Compares the model with its record, and brings its table in line. Returns whether there was no need to."""
        run, site = self.run, self.site
        self.ledger.read()
        self.changes = Changes(run, site, self.ledger, self.inputs)
        is_routine = site.writes_state and not (self.changes.found or run.redoes(stateful=True) or self._only)
        is_as_it_was = bool(is_routine and site.data and site.data.exists(run.model.target.table))
        found = None if is_as_it_was else self._describe()
        self.scope = self._scope()
        if not is_as_it_was:
            self._open(found)
        return is_as_it_was

    def _describe(self) -> LiveTable | None:
        """Looks at the table and its ledger, and refuses a run that cannot go on from there."""
        run, site = self.run, self.site
        live = describe_target(site.data, run.model.target) if site.data else None
        landed = self.ledger.contents.landed
        if live is None and site.data and self.schedule:
            live = look_for_lost_table(run, site.data, self.schedule)
        if live:
            refuse_another_shape(run, live, landed, stateful=site.stateful)
        return live

    @property
    def _progress(self) -> Progress:
        return self.schedule.progress if self.schedule else Progress()

    def _scope(self) -> TZInterval | None:
        run, stateful = self.run, self.site.stateful
        scope = scope_of(run, self._progress.filled, self.ledger.contents.landed, stateful=stateful)
        if run.calendar and (horizon := run.horizon if stateful else scope and scope.end):
            self.context.horizons[run.model.name] = horizon
        return scope

    def _open(self, live: LiveTable | None) -> None:
        if self.site.data is None:
            self.ledger.suppose([Entry(Kind.GONE)])
            return
        # State that has met a ledger leaves it to that to know what has landed, so it cannot stand in for a lost one.
        state_knows = self.schedule and self.schedule.fits_model and self._progress.trusted is None
        rows = self._progress.filled.hull if state_knows else None
        run = self.run
        past = Past(self.changes.columns_before, run.views_of_project, starts_over=run.redoes(self.site.stateful))
        known_from, guard = rows.start if rows else None, self.changes.refuse_if_replaced
        self.live, ddl = open_table(self.site.data, run, self.ledger, live, known_from, past, guard)
        self.ddl += ddl

    def _bring_ledger_up_to_date(self) -> Spans:
        """Enters all that is owed again. Returns the time that this run is about."""
        run, site, ledger, calendar = self.run, self.site, self.ledger, self.run.calendar
        exists = self._is_as_it_was or self.live is not None
        table = Destination(site.data, run.model, self.live) if site.data and exists and run.model.is_table else None
        redo, scope = Redo(run, site, ledger, self.inputs, table), Spans([self.scope])
        if not site.stateful:
            scope |= [self._only]
        redo.for_changes(self.changes)
        redo.for_resets(self.schedule.requests() if self.schedule else ())
        redo.again(self.context.supposed_resets.get(run.model.name, Spans()))
        redo.for_options(scope)
        redo.for_refresh()
        redo.for_lookback(self.scope)
        for span in redo.for_late_files():
            problem = "which is not loaded again unasked, as that could lose or double the rows of its earlier files"
            self.context.note(run, f"a new file has come for {span.astimezone(run.model.tz)}, {problem}")
        redo.for_inputs(self.schedule)
        if not (site.stateful or run.options.mark_applied or run.redoes(stateful=False)):
            redo.for_a_stateless_run(scope)
        is_missing = site.data is not None and not exists
        if run.model.is_view and (is_missing or (self.schedule and self._progress.query_digest != query_digest(run))):
            latest = Spans([calendar.latest() if calendar else ALL_TIME])
            redo.again(latest & ledger.contents.current)
            scope |= latest
        self._required = scope | (run.for_readers - ledger.contents.landed - ledger.contents.inherited)
        if for_readers := (self._required - scope).hull:
            self.context.note(run, f"it also loads what is missing in {for_readers.astimezone(run.model.tz)}")
        redo.for_early_time(self._required)
        if run.options.mark_applied:
            self._mark_applied(scope)
            return scope
        if calendar is None:
            return self._required
        stale = calendar.within(ledger.contents.stale)
        if run.options.backfill or run.redoes(site.stateful):
            bounds = Spans(calendar.widen(with_twins(run.model, span)) for span in scope)
            if self.inputs.in_order and not site.stateful and bounds.hull:
                # Its windows need all the earlier ones, and nothing would remember them while they wait.
                bounds |= [TZInterval(ALL_TIME.start, bounds.hull.end)]
            stale &= bounds
        return self._required | stale

    def _mark_applied(self, scope: Spans) -> None:
        run = self.run
        if not self.site.writes_state:
            self.outcomes.append(Outcome(Fate.MARKED, run.cut(scope - self.ledger.contents.current)))
        self.ledger.add(
            lambda it: [Entry(Kind.LANDED, span, ON_TRUST, it.number, run.now, 1) for span in scope - it.current]
        )
        self.ledger.tidy(landings=0)

    def _from_ledger(self, wanted: Spans) -> None:
        run, current = self.run, self.ledger.contents.current
        if run.options.mark_applied:
            return
        wanted &= Spans([self._only or ALL_TIME])
        if run.model.appends and run.calendar is None and not self.site.stateful:
            current = wanted if self.ledger.has_run(digest(run.key)) else Spans()  # a log takes rows from each run
        if not self.site.stateful and (before := run.cut(wanted & current)):
            self.outcomes.append(Outcome(Fate.LANDED_BEFORE, before))
        self._gate(run.cut(wanted - current), {})
        is_behind = (
            self.windows
            or not (self.schedule and self.schedule.entry)
            or self.ledger.contents.current - self._progress.filled
        )
        if (self.site.stateful and is_behind) or not self.site.writes_data:
            self.context.ahead_of_state[run.model.name] = self.ledger

    def _from_state(self, schedule: Schedule, wanted: Spans, applied: Spans, trusted: Spans) -> None:
        """Makes state agree with the ledger, and takes the windows from its open rows."""
        run = self.run
        table = schedule.prefill(self.changes.description, wanted, trusted)
        owed = applied - self.ledger.contents.current
        for span in run.calendar.within(owed) if run.calendar else owed:
            table.reopen(span, run.run_id, [Status.APPLIED])
        hull = self._only or wanted.hull
        if hull is None or (schedule.is_settled and not owed):
            return

        def all_shut(first: TZInterval, until: datetime) -> bool:
            keeper = self.inputs.keeper
            return keeper is not None and keeper.shut_from(first, until, datetime.now(UTC))

        def open_rows() -> tuple[list[Row], int]:
            rows, unread = schedule.open_rows(hull, all_shut)
            return rows if len(wanted) == 1 else [row for row in rows if wanted.overlaps(row.window)], unread

        rows, unread = open_rows()
        # A running row is left to its claim, since its worker may be just about to mark it.
        statuses = (*NOT_IN_FLIGHT, Status.RUNNING) if run.options.mark_applied else NOT_IN_FLIGHT
        current = self.ledger.contents.current
        if current and any(row.status in statuses and current.covers(row.window) for row in rows):
            marked = sum(table.mark_applied(it, run.run_id, statuses) for it in self.ledger.read().current & wanted)
            self.outcomes.append(Outcome(Fate.MARKED, unlisted=marked))
            rows, unread = open_rows()
        if not run.options.mark_applied:
            reasons = {row.window: row.blocked_reason for row in rows if row.blocked_reason}
            self.suspects = {row.window for row in rows if row.status in (Status.ERROR, Status.RUNNING)}
            self._gate(in_running_order(rows, self.inputs.in_order), reasons)
            self.outcomes += [Outcome(Fate.BLOCKED, unlisted=unread)] if unread else []

    def _gate(self, windows: list[TZInterval], recorded: Mapping[TZInterval, str | None]) -> None:
        waiting, self.for_now = self.inputs.unmet(windows, self.ledger.contents, self._required)
        reasons = {window: blocked_reason(unmet) for window, unmet in waiting.items()}
        passed = [window for window in windows if window not in waiting] if waiting else windows
        if passed and self.run.calendar and (held := unsettled(self.context, self.run, self.site, _end_of(passed))):
            reasons |= {window: NOT_READY + held.reason for window in passed if window.end > held.since}
        if self.run.model.target.finds_columns and self.site.writes_data:
            reasons |= dict.fromkeys(passed, f"{NOT_READY}its columns cannot be found before its inputs exist")
        tried = self.context.tried.get(self.run.model.name, ())
        if reasons or tried:
            passed = [window for window in passed if window not in reasons and window not in tried]
        self.windows = self._history_last(passed)
        if reasons:
            self.outcomes.append(self.block(reasons, recorded))

    def _history_last(self, windows: list[TZInterval]) -> list[TZInterval]:
        """Returns the windows with those last that are loaded again at length. After a change, the newest go first."""
        run, contents = self.run, self.ledger.contents
        if run.calendar is None or self.inputs.in_order or run.redoes(self.site.stateful) or not contents.stale:
            return windows
        history = [window for window in windows if contents.stale.covers(window)]
        if not self.site.stateful:
            history = [window for window in history if not self._required.overlaps(window)]
        if contents.rebuilding:
            history = sorted(history, key=lambda window: (window not in self.suspects, window), reverse=True)
        elif len(history) < _LONG_BACKLOG:
            return windows
        in_history = set(history)
        new = [window for window in windows if window not in in_history]
        if not (history and self.context.puts_off_history):
            return new + history
        self.context.needs_another_look.add(run.model.name)
        self.outcomes.append(
            Outcome(Fate.LEFT, history, reason="its history waits until the new windows of all models have landed")
        )
        return new


def _end_of(windows: Sequence[TZInterval]) -> datetime:
    return max(window.end for window in windows)
