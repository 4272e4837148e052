"""What one model has to do in a run: its table, ledger and state brought up to date, and the windows that can start.

The ledger says what is owed. State follows it, and only schedules the work.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from bollhav.definition.dialect import digest
from bollhav.definition.state import StateMode
from bollhav.engine import following
from bollhav.engine.context import RunContext
from bollhav.engine.inputs import Inputs
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.redo import CLOCK, Redo
from bollhav.engine.site import Site
from bollhav.engine.sources import CLOCK_PATIENCE, unsettled
from bollhav.errors import DefinitionError, StateError, TargetError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import blocked_reason
from bollhav.planning.owed import Progress, Row, Status, in_running_order, query_digest, refuse_another_grid
from bollhav.planning.run import ModelRun
from bollhav.planning.windows import with_twins
from bollhav.writing.backend import LiveTable
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger
from bollhav.writing.opening import open_table
from bollhav.writing.tables import describe_target

if TYPE_CHECKING:
    from bollhav.state.schedule import Schedule

_IDLE = (Status.PENDING, Status.BLOCKED, Status.ERROR)


class Agenda:
    """Making one does the set-up. With `only`, no other window is looked at."""

    def __init__(self, context: RunContext, run: ModelRun, site: Site, only: TZInterval | None = None) -> None:
        self.context, self.run, self.site, self._only = context, run, site, only
        self.ledger = Ledger(site.data, run.model.target, pretend=not site.writes_data)
        self.inputs = Inputs(context, run, site)
        self.schedule: Schedule | None = None
        self.outcomes: list[Outcome] = []
        """What became of the windows that are not to start."""
        self.windows: list[TZInterval] = []
        """Those that can start, in order."""
        self.for_now: set[TZInterval] = set()
        """Those of them that are owed again as soon as they have landed, since an input of theirs is."""

        found = self._look()
        self.scope = self._scope()
        self.live = self._open(found)
        applied_but_owed, trusted = self._take_state_on_trust()
        was_current = self.ledger.contents.current
        wanted = self._bring_ledger_up_to_date()
        self.seen = self.ledger.contents.number
        """The number up to which loads from this agenda answer what the ledger asks for."""
        if self.schedule and site.writes_state:
            self._from_state(self.schedule, wanted, applied_but_owed | was_current, trusted)
        else:
            self._from_ledger(wanted)

    def as_of(self) -> datetime:
        if self.run.calendar:
            return self.run.now
        return following.as_of(self.run, self.site, self.inputs)

    def left(self, outcome: Outcome, windows: Sequence[TZInterval]) -> Outcome:
        """Returns an outcome for windows that do not land. With no state, nothing remembers the run's own."""
        forgotten = not self.site.stateful and any(map(self._required.overlaps, windows))
        return outcome._replace(windows=windows, forgotten=forgotten)

    def block(self, reasons: Mapping[TZInterval, str], recorded: Mapping[TZInterval, str | None]) -> Outcome:
        """Returns the outcome of windows that must wait, and marks in state those whose reason is not `recorded`."""
        if self.schedule and self.site.writes_state:
            self.schedule.mark_blocked({it: reason for it, reason in reasons.items() if recorded.get(it) != reason})
        return self.left(Outcome(Fate.BLOCKED, reason=reasons[min(reasons)]), list(reasons))

    def _look(self) -> LiveTable | None:
        """Reads state, the table and its ledger, and refuses a run that cannot go on from there."""
        run, site, model = self.run, self.site, self.run.model
        if site.stateful and site.data and run.now > site.data.now() + timedelta(seconds=CLOCK_PATIENCE):
            run.go_back_to(site.data.now())
        if site.stateful and site.store:
            from bollhav.state.schedule import Schedule

            self.schedule = Schedule(site.store, run)
            refuse_another_grid(run, self.schedule.progress)
        live = describe_target(site.data, model.target) if site.data else None
        landed = self.ledger.read().landed
        starts_over = run.state_mode(site.stateful) is StateMode.TORCH
        if live and model.is_view and not live.is_view:
            raise TargetError(
                f"{model.name}: {model.target.table} is a table in the database; drop it to make the view"
            )
        if (
            live
            and model.rebuilds
            and landed
            and not (landed.covers(ALL_TIME) or model.target.starts_afresh or starts_over)
        ):
            raise DefinitionError(
                f"{model.name}: with no batching it would replace the windows that it has loaded; "
                "give it its batching back, or say truncate_table=True"
            )
        may_be_gone = live is None and site.data and model.is_table and model.target.database and self.schedule
        if may_be_gone and not (starts_over or run.options.mark_applied or self._progress.query_digest):
            assert self.schedule and site.data
            # Look again: another worker may have created the table and applied a window in between.
            if self.schedule.has_applied() and not (live := describe_target(site.data, model.target)):
                raise StateError(
                    f"{model.name}: state says that it is loaded, but {model.target.table} is gone; "
                    f"restore the table, or load it anew with {run.options.spell('state_mode', 'torch')}"
                )
        return live

    @property
    def _progress(self) -> Progress:
        return self.schedule.progress if self.schedule else Progress()

    @property
    def _state_fits(self) -> bool:
        """Whether state has rows, with windows or without as the model is now."""
        rows = self._progress.filled.hull
        return rows is not None and (rows == ALL_TIME) == (self.run.calendar is None)

    def _scope(self) -> TZInterval | None:
        """Returns the span that the run's options pick."""
        run, calendar = self.run, self.run.calendar
        if calendar is None:
            return ALL_TIME
        known = [it.hull.start for it in (self._progress.filled, self.ledger.contents.landed) if it.hull]
        first = min((start for start in known if start != ALL_TIME.start), default=None)
        if first and (not self._progress.filled or run.state_mode(stateful=True) is StateMode.TORCH):
            first = calendar.widen(TZInterval(first, ALL_TIME.end)).start
        if self.site.stateful:
            scope = run.scope(stateful=True, first_recorded=first)
            if scope and not run.options.backfill:
                # With no contract begin, lookback stops at the first window, or it would creep into the past.
                limit = ALL_TIME.start if calendar.begin or not first else first
                scope = TZInterval(min(scope.start, max(limit, calendar.looking_back(scope).start)), scope.end)
        else:
            scope = run.stateless_scope()
        if run.model.target.starts_afresh and scope and scope != calendar.whole_contract(first):
            raise DefinitionError(
                f"{run.model.name}: truncate_table and recreate_table would drop the windows outside {scope}; "
                "run the whole contract with 'r:' in the tags"
            )
        if horizon := calendar.horizon if self.site.stateful else scope and scope.end:
            self.context.horizons[run.model.name] = horizon
        return scope

    def _open(self, live: LiveTable | None) -> LiveTable | None:
        rows = self._progress.filled.hull
        if self.site.data is None:
            self.ledger.suppose([Entry(Kind.GONE)])
            return None
        # State that has met a ledger leaves it to that to know what has landed, so it cannot stand in for a lost one.
        state_knows = self._state_fits and self._progress.trusted is None
        return open_table(self.site.data, self.run, self.ledger, live, rows.start if rows and state_knows else None)

    def _take_state_on_trust(self) -> tuple[Spans, Spans]:
        """Enters what state calls applied and no ledger has seen. Returns what was applied but owed, and that."""
        progress, table = self._progress, self.schedule.table if self.schedule else None
        if not (table and self._state_fits):
            return Spans(), Spans()
        applied = table.applied_among(progress.filled - self.ledger.contents.current)
        if not applied:
            return Spans(), Spans()
        contents = self.ledger.read()  # another worker may have landed them just now
        # When the two first meet, what was applied before the table was created is no longer there.
        created = [entry.as_of for entry in contents.of_kind(Kind.GONE) if progress.trusted is None]
        unknown = table.unknown_to_ledger(
            applied - contents.landed, progress.trusted, max(created, default=ALL_TIME.start)
        )
        as_of = self.run.now if self.run.calendar else progress.horizon or self.run.now

        def decide(contents: Contents) -> list[Entry]:
            entries = [
                Entry(Kind.LANDED, span, ON_TRUST, contents.number, as_of, 1) for span in unknown - contents.landed
            ]
            # A target that has been restored lacks windows which readers in other databases have read.
            entries += [Entry(Kind.CHANGED, span) for span in applied - unknown - contents.landed]
            entries += [Entry(Kind.GONE, span) for span in applied - unknown - contents.landed - contents.inherited]
            if entries and progress.trusted is None and progress.horizon and not contents.newest(Kind.FOLLOWED, CLOCK):
                entries.append(Entry(Kind.FOLLOWED, load=CLOCK, as_of=progress.horizon))
            return entries

        self.ledger.add(decide)
        return applied, unknown

    def _bring_ledger_up_to_date(self) -> Spans:
        """Enters all that is owed again. Returns the time that this run is about."""
        run, site, ledger, calendar = self.run, self.site, self.ledger, self.run.calendar
        table = Destination(site.data, run.model, self.live) if site.data and self.live and run.model.is_table else None
        redo, scope = Redo(run, site, ledger, self.inputs, table), Spans([self.scope])
        if not site.stateful:
            scope |= [self._only]
        redo.for_resets(self.schedule.requests() if self.schedule and self._state_fits else ())
        redo.for_options(scope)
        redo.for_refresh()
        redo.for_lookback(self.scope)
        redo.for_inputs(self.schedule)
        if not (site.stateful or run.options.mark_applied or run.redoes(stateful=False)):
            redo.for_a_stateless_run(scope)
        is_missing = site.data is not None and self.live is None
        if run.model.is_view and (is_missing or (self.schedule and self._progress.query_digest != query_digest(run))):
            latest = Spans([calendar.latest() if calendar else ALL_TIME])
            redo.again(latest & ledger.contents.current)
            scope |= latest
        self._required = scope | (run.for_readers - ledger.contents.landed - ledger.contents.inherited)
        if for_readers := (self._required - scope).hull:
            self.context.note(run, f"its readers also need {for_readers.astimezone(run.model.tz)}")
        redo.for_early_time(self._required)
        if run.options.mark_applied:
            self._mark_applied(scope)
            return scope
        if calendar is None:
            return self._required
        stale = calendar.within(ledger.contents.stale)
        if run.options.backfill or run.redoes(site.stateful):
            stale &= Spans(calendar.widen(with_twins(run.model, span)) for span in scope)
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
        table = schedule.prefill(wanted, trusted)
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
            return [row for row in rows if wanted.overlaps(row.window)], unread

        rows, unread = open_rows()
        # A running row is left to its claim, since its worker may be just about to mark it.
        statuses = (*_IDLE, Status.RUNNING) if run.options.mark_applied else _IDLE
        if any(row.status in statuses and self.ledger.contents.current.covers(row.window) for row in rows):
            marked = sum(table.mark_applied(it, run.run_id, statuses) for it in self.ledger.read().current & wanted)
            self.outcomes.append(Outcome(Fate.MARKED, unlisted=marked))
            rows, unread = open_rows()
        if not run.options.mark_applied:
            self._gate(in_running_order(rows, self.inputs.in_order), {row.window: row.blocked_reason for row in rows})
            self.outcomes += [Outcome(Fate.BLOCKED, unlisted=unread)] if unread else []

    def _gate(self, windows: list[TZInterval], recorded: Mapping[TZInterval, str | None]) -> None:
        waiting, self.for_now = self.inputs.unmet(windows, self.ledger.contents, self._required)
        reasons = {window: blocked_reason(unmet) for window, unmet in waiting.items()}
        passed = [window for window in windows if window not in waiting]
        if passed and self.run.calendar and (held := unsettled(self.context, self.run, self.site, max(passed).end)):
            reasons |= {window: held.reason for window in passed if window.end > held.since}
        self.windows = [window for window in passed if window not in reasons]
        if reasons:
            self.outcomes.append(self.block(reasons, recorded))
