"""Reading from state just what the gates need, for any number of units at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from bollhav.definition.sources import UpstreamContract
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Gate, Unmet, Upstream, check, needed
from bollhav.planning.owed import Status
from bollhav.state.claims import Watch
from bollhav.state.library import Entry
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, StateTable

_MOST_QUERIES = 16  # beyond this many separate stretches, one query over them all is quicker


@dataclass
class Unrecorded:
    """What a plan or a DRY_STATE run has done to a model without telling state."""

    windowed: bool
    begin: datetime | None
    horizon: datetime | None
    reopened: Spans
    applied: list[Applied] = field(default_factory=list)


@dataclass
class _Post:
    """One gate, and the upstream that it looks at."""

    gate: Gate
    entry: Entry | None
    table: StateTable | None
    upstream: Upstream | None = None


def with_upstreams(
    gates: Iterable[Gate], find: Callable[[str], Entry | None], views: frozenset[str] = frozenset()
) -> Iterator[tuple[Gate, Entry | None]]:
    """Each gate with its upstream. A view is applied once, whatever it shows, so its tables get a gate too."""
    for gate in gates:
        entry = find(gate.upstream)
        if gate.on_itself:
            gate = replace(gate, freshness=None)
        if views and entry and not entry.windowed:
            gate = replace(gate, contract=UpstreamContract.ENCAPSULATE)
        if entry is None or not entry.tables_behind or gate.contract is UpstreamContract.EXISTS:
            yield gate, entry
        else:
            yield Gate(gate.upstream, UpstreamContract.ENCAPSULATE), entry
            tables = [name for name in entry.tables_behind if name not in views]
            yield from with_upstreams([replace(gate, upstream=name) for name in tables], find, views | {entry.name})


class Gatekeeper:
    def __init__(
        self, store: StateStore, gates: Sequence[Gate], unrecorded: Mapping[str, Unrecorded] | None = None
    ) -> None:
        self._store, self._gates, self._unrecorded = store, gates, unrecorded or {}

    def unmet(self, units: Sequence[TZInterval], now: datetime) -> dict[TZInterval, list[Unmet]]:
        """The units that must wait, each with every gate that is shut for it. A model's own units run in order."""
        waiting: dict[TZInterval, list[Unmet]] = {}
        for post in sorted(self._posts, key=lambda post: post.gate.on_itself) if units else ():
            post.upstream = upstream = self._load(post, units)
            if post.gate.on_itself and upstream and upstream.loaded_until:
                will_run = upstream.coverage | [unit for unit in units if unit not in waiting]
                upstream = replace(upstream, loaded_until=will_run.unbroken_from(upstream.loaded_until))
            hint = "" if upstream else self._store.near_names(post.gate.upstream)
            for unit in units:
                if unmet := check(post.gate, upstream, unit, now):
                    waiting.setdefault(unit, []).append(replace(unmet, hint=hint) if hint else unmet)
        return waiting

    def shut_from(self, first: TZInterval, until: datetime, now: datetime) -> bool:
        """A quick way to know that every unit from `first` to `until` must wait. False says nothing."""
        for post in self._posts:
            if post.gate.contract is UpstreamContract.EXISTS or post.gate.on_itself:
                shut = post.entry is None
            elif post.table is None or not post.table.windowed or post.gate.reads_history(first):
                shut = check(replace(post.gate, freshness=None), self._load(post, [first]), first, now) is not None
            else:
                shut = not post.table.rows([Status.APPLIED], TZInterval(first.start, until), limit=1)
            if shut:
                return True
        return False

    def watches(self, unit: TZInterval, now: datetime) -> list[Watch] | None:
        """What must not have been reopened since `unmet` let the unit pass. None if a freshness bound has run out."""
        watches = []
        for post in self._posts:
            if post.upstream is None or (post.gate.freshness and check(post.gate, post.upstream, unit, now)):
                return None
            if post.table and (span := needed(post.gate, post.upstream, unit)):
                watches.append((post.table, span))
        return watches

    @cached_property
    def _posts(self) -> list[_Post]:
        found = with_upstreams(self._gates, self._store.find)
        return [_Post(gate, entry, StateTable.of(self._store, entry)) for gate, entry in found]

    def _load(self, post: _Post, units: Sequence[TZInterval]) -> Upstream | None:
        gate, table = post.gate, post.table
        if unrecorded := self._unrecorded.get(post.entry.name if post.entry else gate.upstream):
            return _with_unrecorded(table, unrecorded)
        if post.entry is None:
            return None
        if table is None or gate.contract is UpstreamContract.EXISTS:
            return Upstream(post.entry.windowed, None, None, None, ())
        if not table.windowed:
            return Upstream(False, None, None, None, _applied(table, Spans([ALL_TIME])))
        if not gate.reads_history(units[0]):
            return Upstream(True, None, None, None, _applied(table, Spans(units)), post.entry.rigid_grid)
        return self._with_history(gate, table, units)

    def _with_history(self, gate: Gate, table: StateTable, units: Sequence[TZInterval]) -> Upstream:
        entry = self._store.entry(table.name)
        progress = table.survey(entry).progress
        hull = progress.filled.hull
        if entry is None or hull is None:
            return Upstream(True, None, None, None, ())
        begin = entry.begin or hull.start
        horizon = (progress.horizon if entry.ours else None) or hull.end
        first_open = [row.window.start for row in table.rows(OPEN, TZInterval(begin, ALL_TIME.end), limit=1)]
        loaded_until = min([progress.filled.unbroken_from(begin), *first_open])
        rows = Spans([ALL_TIME] if gate.freshness else [])
        if gate.on_itself:
            rows = Spans([TZInterval.between(loaded_until, max(units).end)])
        return Upstream(True, begin, horizon, loaded_until, _applied(table, rows))


def _applied(table: StateTable, spans: Spans) -> list[Applied]:
    stretches = filter(None, [spans.hull]) if len(spans) > _MOST_QUERIES else spans
    rows = {row.window: row.applied_at for span in stretches for row in table.rows([Status.APPLIED], span)}
    return [Applied(window, at or ALL_TIME.start) for window, at in rows.items()]


def _with_unrecorded(table: StateTable | None, done: Unrecorded) -> Upstream:
    stored = _applied(table, Spans([ALL_TIME])) if table else []
    applied = sorted([*(row for row in stored if not done.reopened.overlaps(row.window)), *done.applied])
    loaded_until = done.begin and Spans(row.window for row in applied).unbroken_from(done.begin)
    return Upstream(done.windowed, done.begin, done.horizon, loaded_until, applied)
