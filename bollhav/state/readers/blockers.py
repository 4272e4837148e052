"""Why a model is not loaded: from its own open unit, through the shut gates, to what somebody has to mend."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from bollhav.definition.sources import UpstreamContract
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.gates import Unmet
from bollhav.planning.owed import Row, Status
from bollhav.planning.reads import Extent, needed
from bollhav.state.claims import unit_lock
from bollhav.state.gatekeeper import Gatekeeper
from bollhav.state.library import Entry
from bollhav.state.readers.catalog import SQL, ReadingStore, registered
from bollhav.state.readers.failures import errors
from bollhav.state.readers.overview import due_until, filled_by
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

_MOST_TELLING_FIRST = (Status.ERROR, Status.BLOCKED, Status.RUNNING, Status.PENDING)


class Cause(StrEnum):
    WAITING = "waiting"  # for the blockers below it; every other cause is a root
    FAILED = "failed"
    RUNNING = "running"
    CRASHED = "crashed"
    READY = "ready"
    NOT_RUN = "not_run"
    STALE = "stale"
    NEVER = "never"
    UNREGISTERED = "unregistered"
    NO_STATE = "no_state"


@dataclass(frozen=True)
class Blocker:
    depth: int  # 0 is the model that was asked about; each waits for those one deeper that follow it
    model: str
    window: TZInterval | None
    cause: Cause
    explanation: str  # a sentence without its subject, the model
    contract: UpstreamContract | None  # under which the blocker above waits for this one
    waits_for: list[str]


@dataclass(frozen=True)
class _Finding:
    window: TZInterval | None
    cause: Cause
    explanation: str
    shut: tuple[Unmet, ...] = ()


def blockers(
    store: StateStore, name: str, window: TZInterval | None = None, now: datetime | None = None
) -> list[Blocker]:
    """The chain, depth first, for a model or for its units in `window`. It is empty where nothing is owed."""
    inquiry = _Inquiry(ReadingStore(store), now or datetime.now(UTC))
    entry = registered(store, name)
    first = inquiry.owed(entry, window)
    todo: list[tuple[int, UpstreamContract | None, str, _Finding]] = [(0, None, entry.name, first)] if first else []
    chain: list[Blocker] = []
    seen: set[tuple[str, TZInterval | None, Cause]] = set()
    path: list[tuple[str, TZInterval | None]] = []
    while todo:
        depth, contract, model, found = todo.pop()
        if found.shut and (model, found.window) in path[:depth]:
            found = _Finding(found.window, Cause.NEVER, "waits for itself: these contracts form a cycle")
        path[depth:] = [(model, found.window)]
        if (model, found.window, found.cause) in seen:  # where two paths meet, the first has told the rest
            continue
        seen.add((model, found.window, found.cause))
        upstreams = [(unmet.read.contract, *inquiry.behind(unmet, found.window or ALL_TIME)) for unmet in found.shut]
        waits_for = [upstream for _, upstream, _ in upstreams]
        chain.append(Blocker(depth, model, found.window, found.cause, found.explanation, contract, waits_for))
        todo += [(depth + 1, *upstream) for upstream in reversed(upstreams)]
    return chain


class _Inquiry:
    def __init__(self, store: ReadingStore, now: datetime) -> None:
        self._store, self._now = store, now

    def owed(self, entry: Entry, span: TZInterval | None) -> _Finding | None:
        """What the model lacks in `span`, by default in all that is due."""
        table = StateTable.of(self._store, entry)
        if table is None:
            return _Finding(None, Cause.NO_STATE, "has no state table: it was dropped, or the model keeps no state")
        if rows := table.rows(_MOST_TELLING_FIRST, span or ALL_TIME, limit=1):
            return self._open(entry, table, min(rows, key=lambda row: _MOST_TELLING_FIRST.index(row.status)))
        filled = filled_by(entry, table)
        hull = filled.hull
        if hull is None:
            return _Finding(span, Cause.NOT_RUN, "has not run any window yet")
        if span is None or span == ALL_TIME:
            span = TZInterval.between(entry.begin or hull.start, max(hull.end, due_until(entry, self._now) or hull.end))
        gap = next(filled.gaps(span), None) if span and entry.windowed else None
        return _without_rows(entry, gap, hull) if gap else None

    def behind(self, unmet: Unmet, unit: TZInterval) -> tuple[str, _Finding]:
        """The upstream of a shut gate, and what is wrong with it."""
        read = unmet.read
        entry = self._store.find(read.upstream)
        if entry is None:
            return read.upstream, _Finding(None, Cause.UNREGISTERED, f"has never run in this environment{unmet.hint}")
        hull = filled_by(entry, StateTable.of(self._store, entry)).hull
        first, last = (hull.start, hull.end) if hull else (None, None)
        horizon = (entry.progress.horizon if entry.ours else None) or last
        span = needed(read, unit, Extent(entry.windowed, entry.begin or first, horizon))
        if unmet.stale and read.freshness:
            hours = read.freshness.within / timedelta(hours=1)
            why = f"is loaded, but longer ago than the freshness bound of {round(hours, 3):g} h allows"
            return entry.name, _Finding(span, Cause.STALE, why)
        if found := self.owed(entry, span):
            return entry.name, found
        if read.contract is UpstreamContract.EXACT:
            return entry.name, _Finding(span, Cause.NEVER, "is loaded, but in other windows than EXACT asks for")
        return entry.name, _Finding(unit, Cause.NEVER, "has no windows that the contract could be met by")

    def _open(self, entry: Entry, table: StateTable, row: Row) -> _Finding:
        unit = row.window
        if row.status is Status.ERROR:
            raised = errors(self._store, [entry.name], window=unit, limit=1)
            what = "".join(f" with {error.error_type}: {error.message}" for error in raised)
            return _Finding(unit, Cause.FAILED, f"failed{what}")
        if row.status is Status.RUNNING:
            # Another program's locks have other keys.
            if entry.ours and not self._store.backend.bound(SQL["lock_is_held"], unit_lock(table, unit))[0][0]:
                return _Finding(unit, Cause.CRASHED, "lost its worker; the next run takes it up again")
            return _Finding(unit, Cause.RUNNING, "is running now")
        if shut := Gatekeeper.of(self._store, entry.node).unmet([unit], self._now).get(unit):
            return _Finding(unit, Cause.WAITING, f"waits for {', '.join(it.read.upstream for it in shut)}", tuple(shut))
        return _Finding(unit, Cause.READY, "has all its inputs, and waits only for its next run")


def _without_rows(entry: Entry, gap: TZInterval, filled: TZInterval) -> _Finding:
    begin, end = entry.begin, entry.end
    if begin and gap.start < begin:
        return _Finding(gap, Cause.NEVER, "never loads this: its contract begins later")
    if end and gap.start >= end:
        return _Finding(gap, Cause.NEVER, "never loads this: its contract has ended")
    if gap.start >= filled.end:
        return _Finding(gap, Cause.NOT_RUN, "has not run since this became due; check what schedules it")
    return _Finding(gap, Cause.NOT_RUN, "has never been run for this; it takes a backfill")
