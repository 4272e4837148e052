"""Watching models from outside a run: whether a contract is met, and what has been applied lately."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from bollhav.definition.sources import UpstreamContract
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Gate, Unmet
from bollhav.planning.owed import Status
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


def verdicts(store: StateStore, gate: Gate, waits: Sequence[Sequence[TZInterval]], now: datetime) -> list[Verdict]:
    """A verdict for each list of units. The number of queries does not grow with the number of lists."""
    keeper, units = Gatekeeper(store, [gate]), {unit for wait in waits for unit in wait}
    shut = keeper.unmet(sorted(units - {ALL_TIME}), now) | keeper.unmet(list(units & {ALL_TIME}), now)
    upstreams = {unmet.gate: unmet for reasons in shut.values() for unmet in reasons if unmet.registered}
    looks = {it: _Look(store, it, [unit for unit in shut if any(u.gate == it for u in shut[unit])]) for it in upstreams}
    return [_verdict({unit: shut[unit] for unit in wait if unit in shut}, looks) for wait in waits]


class _Look:
    """What one upstream lacks of some units, and which of that has failed."""

    def __init__(self, store: StateStore, gate: Gate, units: Sequence[TZInterval]) -> None:
        self._gate, self._entry = gate, store.find(gate.upstream)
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
        read = [self._read_by(unit) for unit in units]
        known = (TZInterval.between(first if it.start == ALL_TIME.start else it.start, it.end) for it in read)
        return Spans(gap for gap in Spans(known) - self._applied if ALL_TIME.start < gap.start < gap.end < ALL_TIME.end)

    def failed(self, units: Sequence[TZInterval]) -> Spans:
        read = Spans(map(self._read_by, units))
        return Spans(window for window in self._errors if read.overlaps(window))

    def _read_by(self, unit: TZInterval) -> TZInterval:
        if self._gate.contract is UpstreamContract.WHOLE:
            return ALL_TIME
        return TZInterval(ALL_TIME.start, unit.end) if self._gate.reads_history(unit) else unit


def _verdict(shut: dict[TZInterval, list[Unmet]], looks: dict[Gate, _Look]) -> Verdict:
    unmet = list(dict.fromkeys(it for reasons in shut.values() for it in reasons))
    missing, failed = [], []
    for gate in dict.fromkeys(it.gate for it in unmet if it.gate in looks):
        if gaps := looks[gate].missing(list(shut)):
            missing.append(f"{gate.upstream} lacks {_some(gaps)}")
        if errors := looks[gate].failed(list(shut)):
            failed.append(f"{gate.upstream} has failed for {_some(errors)}")
    return Verdict(unmet, missing, failed)


def _some(spans: Spans) -> str:
    return ", ".join(map(str, list(spans)[:3])) + f" and {len(spans) - 3} more" * (len(spans) > 3)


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
