"""Whether an upstream contract is met. The engine, the plan, the sensor and the page all ask here."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from bollhav.definition.model import Model, qualified_name
from bollhav.definition.sources import Freshness, FreshnessScope, Source, UpstreamContract
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.planning.graph import Graph


@dataclass(frozen=True)
class Gate:
    upstream: str
    contract: UpstreamContract
    freshness: Freshness | None = None
    on_itself: bool = False

    def reads_history(self, unit: TZInterval) -> bool:
        """Whether the unit needs the upstream from its very beginning. A unit with no window reads all of it."""
        return self.contract in (UpstreamContract.THROUGH, UpstreamContract.WHOLE) or unit.end == ALL_TIME.end


class Applied(NamedTuple):
    window: TZInterval
    at: datetime


@dataclass(frozen=True)
class Upstream:
    """What state says of one upstream, as far as the units in question need it."""

    windowed: bool
    begin: datetime | None  # its contract's, else that of its first window
    horizon: datetime | None  # where its contract ended when it last ran
    loaded_until: datetime | None  # its first gap
    applied: Sequence[Applied]  # in order of time
    grid: Grid | None = None  # that of a RIGID one

    @cached_property
    def coverage(self) -> Spans:
        return Spans(row.window for row in self.applied)

    @cached_property
    def windows(self) -> frozenset[TZInterval]:
        return frozenset(row.window for row in self.applied)

    def has_exactly(self, unit: TZInterval) -> bool:
        """A cell counts although its rows are cut otherwise, as those that we took over around a clock change are."""
        return unit in self.windows or bool(self.grid and self.coverage.covers(unit) and self.grid.is_cell(unit))

    def applied_at(self, span: TZInterval, scope: FreshnessScope) -> datetime | None:
        """When the newest (LATEST) or the oldest (ALL) of the windows in `span` was applied."""
        starts, ends, newest, oldest = self._running_extremes
        first, stop = bisect_right(ends, span.start), bisect_left(starts, span.end)
        if first >= stop:
            return None
        pick, so_far = (max, newest) if scope is FreshnessScope.LATEST else (min, oldest)
        return so_far[stop - 1] if first == 0 else pick(row.at for row in self.applied[first:stop])

    @cached_property
    def _running_extremes(self) -> tuple[list[datetime], ...]:
        times = [row.at for row in self.applied]
        ends = accumulate((row.window.end for row in self.applied), max)
        return (
            [row.window.start for row in self.applied],
            list(ends),
            list(accumulate(times, max)),
            list(accumulate(times, min)),
        )


@dataclass(frozen=True)
class Unmet:
    gate: Gate
    registered: bool = True
    stale: bool = False
    hint: str = ""

    def __str__(self) -> str:
        detail = "not registered" if not self.registered else self.gate.contract.value + ", stale" * self.stale
        return f"upstream '{self.gate.upstream}' ({detail}){self.hint}"


def blocked_reason(unmet: Sequence[Unmet]) -> str:
    """Names every missing upstream, after the code that tools look for."""
    code = "STATE_002" if all(it.registered for it in unmet) else "STATE_001"
    return f"{code}: {', '.join(map(str, unmet))}"


def needed(gate: Gate, upstream: Upstream, unit: TZInterval) -> TZInterval | None:
    """The stretch of the upstream that the unit reads; None where it reads nothing."""
    if gate.contract is UpstreamContract.EXISTS:
        return None
    if not upstream.windowed:
        return ALL_TIME
    if not gate.reads_history(unit):
        return unit
    if gate.on_itself:
        return TZInterval.between(upstream.begin or unit.start, unit.start)
    end = upstream.horizon if gate.contract is UpstreamContract.WHOLE or unit == ALL_TIME else unit.end
    # Where the upstream has nothing that early, or nothing at all, the unit waits for what can never be covered.
    return (upstream.begin and end and TZInterval.between(upstream.begin, end)) or ALL_TIME


def reading(gate: Gate, windowed: bool, changed: TZInterval) -> TZInterval:
    """The reverse of `needed`: the stretch of downstream time whose units read a changed window of the upstream."""
    if not windowed or gate.contract is UpstreamContract.WHOLE:
        return ALL_TIME
    return TZInterval(changed.start, ALL_TIME.end) if gate.contract is UpstreamContract.THROUGH else changed


def check(gate: Gate, upstream: Upstream | None, unit: TZInterval, now: datetime) -> Unmet | None:
    """Why the gate is shut for this unit, or None if it is open. An `upstream` of None is not registered."""
    if upstream is None:
        return Unmet(gate, registered=False)
    span = needed(gate, upstream, unit)
    if span is None:
        return None
    if gate.contract is UpstreamContract.EXACT:
        present = upstream.has_exactly(unit)
    elif upstream.windowed and gate.reads_history(unit):
        present = upstream.loaded_until is not None and upstream.loaded_until >= span.end
    else:
        present = upstream.coverage.covers(span)
    if not present:
        return Unmet(gate)
    if gate.freshness:
        applied_at = upstream.applied_at(span, gate.freshness.scope)
        if applied_at is None or now - applied_at > gate.freshness.within:
            return Unmet(gate, stale=True)
    return None


def gates_of(model: Model) -> list[Gate]:
    gates = [
        Gate(name := upstream_name(model, source), source.contract, source.freshness, on_itself=name == model.name)
        for source in model.upstream
        if source.contract and not (source.deactivate_for_dev and model.target.suffix)
    ]
    if model.batching and model.target.starts_afresh and not any(gate.on_itself for gate in gates):
        # The first window empties the table, so no other may land before it.
        gates.append(Gate(model.name, UpstreamContract.THROUGH, on_itself=True))
    return gates


def upstream_name(model: Model, source: Source) -> str:
    producer = model.producers.get(source.name)
    return producer.declared_name if producer else qualified_name(source)


def gates_that_never_open(model: Model, graph: Graph) -> Iterator[str]:
    gates = {gate.upstream: gate for gate in gates_of(model) if not gate.on_itself}
    for _, upstream in graph.inputs(model):
        if upstream.name in gates and (why := _never_opens(model, gates[upstream.name], upstream)):
            yield f"its {gates[upstream.name].contract.name} contract on {upstream.name} can never be met {why}"


def _never_opens(model: Model, gate: Gate, upstream: Model) -> str | None:
    mine, theirs = model.chunking, upstream.chunking
    if not upstream.stateful:
        return "while that model has no state; give it state=State() or drop the contract"
    if gate.contract is UpstreamContract.EXACT and str(mine and mine.grid) != str(theirs and theirs.grid):
        return "while their windows differ; use ENCAPSULATE"
    if not mine or not theirs or gate.contract in (UpstreamContract.EXISTS, UpstreamContract.WHOLE):
        return None
    own, other = model.contract, upstream.contract
    if own and other and own.begin and other.begin:
        first = mine.grid.floor(own.begin)
        if gate.contract is not UpstreamContract.THROUGH and first < theirs.grid.floor(other.begin):
            mend = "begin this one later" if mine.tz == theirs.tz else f"it cuts time in {theirs.tz}, this in {mine.tz}"
            return f"before {other.begin}, where that model begins; {mend}"
    if other and other.end and not (own and own.end and mine.grid.ceil(own.end) <= theirs.grid.ceil(other.end)):
        return f"after {other.end}, where that model ends; give this one an end"
    return None
