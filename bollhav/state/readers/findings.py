"""What is the matter with one model in one stretch of time. `blockers.py` strings these together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from bollhav.definition.sources import UpstreamContract
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import NOT_READY, Unmet
from bollhav.planning.owed import Status
from bollhav.planning.reads import EXISTS, Extent, Read, needed, reads_of
from bollhav.state.claims import window_lock
from bollhav.state.gatekeeper import Gatekeeper
from bollhav.state.library import Entry, node_in
from bollhav.state.readers import due
from bollhav.state.readers.catalog import ReadingStore
from bollhav.state.readers.holdings import Holding
from bollhav.state.readers.overview import filled_by
from bollhav.state.readers.summaries import SQL, OpenRow
from bollhav.state.table import StateTable

MOST_TELLING_FIRST = (Status.ERROR, Status.BLOCKED, Status.RUNNING, Status.PENDING)


class Cause(StrEnum):
    WAITING = "waiting"  # for the blockers below it; every other cause is a root
    FAILED = "failed"
    RUNNING = "running"
    CRASHED = "crashed"
    READY = "ready"
    NOT_READY = "not_ready"  # its source does not have the window yet
    NOT_DUE = "not_due"
    NOT_RUN = "not_run"
    STALE = "stale"
    NEVER = "never"
    UNREGISTERED = "unregistered"
    NO_STATE = "no_state"


@dataclass(frozen=True)
class Finding:
    window: TZInterval | None
    cause: Cause
    explanation: str  # a sentence without its subject, the model
    since: datetime | None = None  # since when it has been failing, or else owed
    shut: tuple[Unmet, ...] = ()


class Inquiry:
    """Looks into state, and into the ledgers of the models that keep none."""

    def __init__(
        self, store: ReadingStore | None, now: datetime, holdings: Mapping[str, Holding] | None = None
    ) -> None:
        self._store, self._now, self._holdings = store, now, holdings or {}
        self._behind: dict[tuple[Unmet, TZInterval], tuple[str, Finding]] = {}
        self._findings: dict[tuple[str, Status, TZInterval], Finding] = {}
        self._filled: dict[str, Spans] = {}

    @property
    def store(self) -> ReadingStore:
        assert self._store, "only a model with a state table leads here"
        return self._store

    def filled(self, entry: Entry) -> Spans:
        """Returns the time for which the model has rows in state."""
        if entry.name not in self._filled:
            self._filled[entry.name] = filled_by(entry, StateTable.of(self.store, entry) if entry.table else None)
        return self._filled[entry.name]

    def failure_in_set_up(self, entry: Entry) -> Finding | None:
        last = self._store.last_runs.get(entry.name) if self._store else None
        if last is None or last.failed_since is None:
            return None
        failure = (last.failure or "").replace(f": {entry.name}: ", ": ", 1)  # the model is the subject already
        return Finding(None, Cause.FAILED, f"failed with {failure}", last.failed_since)

    def owed(self, entry: Entry, span: TZInterval | None) -> Finding | None:
        """Returns the most telling thing that the model lacks in `span`, by default in all that is due."""
        if failure := self.failure_in_set_up(entry):
            return failure
        if entry.table is None:
            return self._with_no_state(entry, span)
        for status in MOST_TELLING_FIRST:
            if found := self.longest_owed(entry, status, span):
                return found
        filled = self.filled(entry)
        if filled.hull is None:
            return Finding(span, Cause.NOT_RUN, "has not run any window yet")
        return self.unasked(entry, filled, span)

    def longest_owed(self, entry: Entry, status: Status, span: TZInterval | None = None) -> Finding | None:
        """Returns what is the matter with the window of this status that has been owed the longest."""
        row = self._longest_owed_row(entry, status, span or ALL_TIME)
        if row is None:
            return None
        key = (entry.name, status, row.window)
        if key not in self._findings:
            self._findings[key] = self._about(entry, status, row)
        return self._findings[key]

    def _longest_owed_row(self, entry: Entry, status: Status, span: TZInterval) -> OpenRow | None:
        if summary := self.store.summaries.get(entry.name):  # which saves most chains every statement
            if status not in summary.open:
                return None
            if _overlaps(row := summary.open[status].longest_owed, span):
                return row
        table = StateTable.of(self.store, entry)
        if table is None:
            return None
        rows = self.store.backend.bound(table.filled_in(SQL["longest_owed"]), span.start, span.end, status.value)
        return OpenRow(*rows[0]) if rows else None

    def _about(self, entry: Entry, status: Status, row: OpenRow) -> Finding:
        window, (_, until, reason, lock_key, owed_since, asked_at) = row.window, row
        if owed_since == until:
            owed_since = until and until + entry.settle
        if status is Status.ERROR:
            return self._failed(entry, window, asked_at)
        if status is Status.RUNNING and (table := StateTable.of(self.store, entry)):
            # Another program's locks have other keys.
            key = window_lock(table, window) if lock_key is None else lock_key
            if entry.ours and not self.store.backend.bound(SQL["lock_is_held"], key)[0][0]:
                return Finding(window, Cause.CRASHED, "lost its worker; the next run takes it up again", asked_at)
            return Finding(window, Cause.RUNNING, "is running now", asked_at)
        if shut := self._shut_gates(entry, window):
            inputs = ", ".join(dict.fromkeys(it.read.upstream for it in shut))
            return Finding(window, Cause.WAITING, f"waits for {inputs}", owed_since, shut)
        if status is Status.BLOCKED and reason and reason.startswith(NOT_READY):
            return Finding(window, Cause.NOT_READY, f"is {reason}", owed_since)
        if status is Status.BLOCKED and reason and (unseen := self._inputs_out_of_sight(reason)):
            return Finding(window, Cause.NO_STATE, f"waits for {unseen}, of which this state knows nothing", owed_since)
        return Finding(window, Cause.READY, "has all its inputs, and waits only for its next run", asked_at)

    def unasked(self, entry: Entry, held: Spans, span: TZInterval | None = None) -> Finding | None:
        """Returns what is the matter with the first time in `span` that is not `held`, which no run has asked for."""
        if not entry.windowed:
            return None
        gaps = due.missing(entry, held, self._now) if span in (None, ALL_TIME) else Spans([span]) - held
        gap = next(iter(gaps), None)
        if gap is None:
            return None
        if entry.begin and gap.start < entry.begin:
            return Finding(gap, Cause.NEVER, "never loads this: its contract begins later")
        if entry.end and gap.start >= entry.end:
            return Finding(gap, Cause.NEVER, "never loads this: its contract has ended")
        since = due.due_at(entry, gap)
        if entry.grid and since > self._now:
            return Finding(gap, Cause.NOT_DUE, "cannot load this before its window is over", since)
        if held.hull is None or gap.start >= held.hull.end:
            return Finding(gap, Cause.NOT_RUN, "has not run since this became due; check what schedules it", since)
        return Finding(gap, Cause.NOT_RUN, "has never been run for this; it takes a backfill", since)

    def behind(self, unmet: Unmet, window: TZInterval) -> tuple[str, Finding]:
        """Returns the upstream of a shut gate, and what is the matter with it."""
        if (unmet, window) not in self._behind:
            self._behind[unmet, window] = self._look_behind(unmet, window)
        return self._behind[unmet, window]

    def _look_behind(self, unmet: Unmet, window: TZInterval) -> tuple[str, Finding]:
        read = unmet.read
        entry = self.store.find(read.upstream)
        if entry is None:
            return read.upstream, Finding(None, Cause.UNREGISTERED, f"has never run in this environment{unmet.hint}")
        span = self._read_by(read, entry, window)
        if unmet.stale and read.freshness:
            hours = read.freshness.within / timedelta(hours=1)
            why = f"is loaded, but longer ago than the freshness bound of {round(hours, 3):g} h allows"
            return entry.name, Finding(span, Cause.STALE, why)
        if found := self.owed(entry, span):
            return entry.name, found
        if read.contract is UpstreamContract.EXACT:
            return entry.name, Finding(span, Cause.NEVER, "is loaded, but in other windows than EXACT asks for")
        return entry.name, Finding(window, Cause.NEVER, "has no windows that the contract could be met by")

    def _read_by(self, read: Read, entry: Entry, window: TZInterval) -> TZInterval | None:
        holding = self._holdings.get(entry.name)
        hull = self.filled(entry).hull or (holding.landed.hull if holding else None)
        first, last = (hull.start, hull.end) if hull else (None, None)
        horizon = (entry.progress.horizon if entry.ours else None) or last
        return needed(read, window, Extent(entry.windowed, entry.begin or first, horizon))

    def _shut_gates(self, entry: Entry, window: TZInterval) -> tuple[Unmet, ...]:
        find, in_sandbox = self.store.find, self.store.suffix is not None
        reads = reads_of(entry.node, lambda name: node_in(find(name)), in_sandbox=in_sandbox)
        reads.sort(key=lambda read: read.on_itself)
        return tuple(unmet for read in reads if (unmet := self._shut_gate(read, find(read.upstream), window)))

    def _shut_gate(self, read: Read, source: Entry | None, window: TZInterval) -> Unmet | None:
        if source and read.contract is not EXISTS and (summary := self.store.summaries.get(source.name)):
            span = self._read_by(read, source, window)
            if span and span != ALL_TIME and any(_overlaps(it.longest_owed, span) for it in summary.open.values()):
                return Unmet(read)  # it reads a window that is known to be owed, so the keeper need not be asked
        shut = Gatekeeper([(read, self.store, source)]).unmet([window], self._now).get(window)
        if shut and source and source.table is None and (holding := self._holdings.get(source.name)):
            # The keeper finds nothing applied of an input that keeps no state, so its ledger decides.
            span = self._read_by(read, source, window)
            return shut[0] if span and not holding.current.covers(span) else None
        return shut[0] if shut else None

    def _inputs_out_of_sight(self, reason: str) -> str:
        named = reason.split("upstream '")[1:]
        return ", ".join(name for text in named if self.store.find(name := text.partition("'")[0]) is None)

    def _with_no_state(self, entry: Entry, span: TZInterval | None) -> Finding | None:
        holding = self._holdings.get(entry.name)
        if not entry.is_readable:
            return Finding(None, Cause.NO_STATE, "cannot be looked into: this role may not read its state table")
        if holding is None:
            return Finding(None, Cause.NO_STATE, "has no state table: it was dropped, or the model keeps no state")
        if not holding.current:
            return Finding(span, Cause.NOT_RUN, "holds nothing yet")
        return self.unasked(entry, holding.current, span)

    def _failed(self, entry: Entry, window: TZInterval, asked_at: datetime | None) -> Finding:
        bounds = (None, None) if window == ALL_TIME else (window.start, window.end)
        sql = SQL["failure_of_window"].format(schema=self.store.quoted)
        for kind, message, first_raised in self.store.backend.bound(sql, entry.name, *bounds, asked_at):
            return Finding(window, Cause.FAILED, f"failed with {kind}: {message}", first_raised)
        return Finding(window, Cause.FAILED, "failed", asked_at)


def _overlaps(row: OpenRow, span: TZInterval) -> bool:
    return (row.since or ALL_TIME.start) < span.end and span.start < (row.until or ALL_TIME.end)
