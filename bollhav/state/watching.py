"""Watching models from outside a run: whether a contract is met, and what has been applied lately."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Unmet
from bollhav.planning.owed import Status
from bollhav.planning.reads import Extent, Node, Read, needed
from bollhav.postgres.named_sql import named_statements
from bollhav.state.gatekeeper import Gatekeeper
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

_SQL = named_statements(__package__, "watching.sql")
_SLOWEST_COMMIT = timedelta(minutes=10)


@dataclass(frozen=True)
class Verdict:
    """Why a wait goes on. It is over where nothing is `unmet`."""

    unmet: Sequence[Unmet] = ()
    missing: Sequence[str] = ()
    failed: Sequence[str] = ()  # the awaited windows that are in `error`

    def __str__(self) -> str:
        return "; ".join([", ".join(map(str, self.unmet)), *self.missing, *self.failed])


def verdicts(store: StateStore, read: Read, waits: Sequence[Sequence[TZInterval]], now: datetime) -> list[Verdict]:
    """A verdict for each list of units. The number of queries does not grow with the number of lists."""
    keeper, units = (
        Gatekeeper.of(store, Node("the watcher", [read], windowed=True)),
        {unit for wait in waits for unit in wait},
    )
    shut = keeper.unmet(sorted(units - {ALL_TIME}), now) | keeper.unmet(list(units & {ALL_TIME}), now)
    upstreams = {unmet.read: unmet for reasons in shut.values() for unmet in reasons if unmet.registered}
    looks = {it: _Look(store, it, [unit for unit in shut if any(u.read == it for u in shut[unit])]) for it in upstreams}
    return [_verdict({unit: shut[unit] for unit in wait if unit in shut}, looks) for wait in waits]


class _Look:
    """What one upstream lacks of some units, and which of that has failed."""

    def __init__(self, store: StateStore, read: Read, units: Sequence[TZInterval]) -> None:
        self._read, self._entry = read, store.find(read.upstream)
        table, span = StateTable.of(store, self._entry), Spans(map(self._read_by, units)).hull or ALL_TIME
        self._errors = [row.window for row in table.rows([Status.ERROR], span)] if table else []
        self._applied = Spans()
        if table and table.windowed:
            short = span.start != ALL_TIME.start
            rows = table.rows([Status.APPLIED], span) if short else ()
            self._applied = Spans(row.window for row in rows) if short else table.coverage(Status.APPLIED)

    def missing(self, units: Sequence[TZInterval]) -> Spans:
        if self._entry is None or not self._entry.windowed:
            return Spans()
        first = self._entry.begin or (self._applied.hull or ALL_TIME).start
        spans = map(self._read_by, units)
        known = (TZInterval.between(first if it.start == ALL_TIME.start else it.start, it.end) for it in spans)
        return Spans(gap for gap in Spans(known) - self._applied if ALL_TIME.start < gap.start < gap.end < ALL_TIME.end)

    def failed(self, units: Sequence[TZInterval]) -> Spans:
        read = Spans(map(self._read_by, units))
        return Spans(window for window in self._errors if read.overlaps(window))

    def _read_by(self, unit: TZInterval) -> TZInterval:
        return needed(self._read, unit, Extent(True, ALL_TIME.start, ALL_TIME.end)) or unit


def _verdict(shut: dict[TZInterval, list[Unmet]], looks: dict[Read, _Look]) -> Verdict:
    unmet = list(dict.fromkeys(it for reasons in shut.values() for it in reasons))
    missing, failed = [], []
    for read in dict.fromkeys(it.read for it in unmet if it.read in looks):
        if gaps := looks[read].missing(list(shut)):
            missing.append(f"{read.upstream} lacks {_some(gaps)}")
        if errors := looks[read].failed(list(shut)):
            failed.append(f"{read.upstream} has failed for {_some(errors)}")
    return Verdict(unmet, missing, failed)


def _some(spans: Spans) -> str:
    listed = ", ".join(map(str, list(spans)[:3]))
    return f"{listed} and {len(spans) - 3} more" if len(spans) > 3 else listed


class Mark(NamedTuple):
    """How far a watcher has seen. A commit may show up after a later one, so the time alone would miss it."""

    newest: datetime = ALL_TIME.start
    applied: int = 0


@dataclass(frozen=True)
class News:
    mark: Mark
    units: int = 0
    windows: Spans = field(default_factory=Spans)


def news(store: StateStore, name: str, seen: Mark) -> News:
    """What has been applied since `seen`. After a late commit it may name some windows a second time."""
    table = StateTable.of(store, store.find(name))
    if table is None:
        return News(Mark(seen.newest))
    [(newest, applied, as_old)] = store.backend.bound(_SQL["tally"].format(table=table.quoted), seen.newest)
    mark = Mark(max(newest or seen.newest, seen.newest), applied)
    if mark.newest == seen.newest and as_old <= seen.applied:
        return News(mark)
    after = seen.newest - _SLOWEST_COMMIT if as_old > seen.applied else seen.newest
    rows = store.backend.bound(_SQL["applied_after"].format(table=table.quoted), after, mark.newest)
    return News(mark, len(rows), Spans(TZInterval(since, until) for since, until in rows if since))
