"""Whether an upstream contract is met. The engine, the plan, the sensor and the page all ask here."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from bollhav.definition.model import Model
from bollhav.definition.sources import FreshnessScope, UpstreamContract
from bollhav.intervals import Grid, Spans, TZInterval
from bollhav.planning.graph import Graph
from bollhav.planning.reads import Extent, Node, Read, needed


class Applied(NamedTuple):
    window: TZInterval
    at: datetime


@dataclass(frozen=True)
class Upstream(Extent):
    """What state or a ledger says of one upstream, as far as the windows in question need it."""

    loaded_until: datetime | None = None  # its first gap
    applied: Sequence[Applied] = ()  # in order of time
    grid: Grid | None = None  # that of a RIGID one

    @cached_property
    def coverage(self) -> Spans:
        return Spans(row.window for row in self.applied)

    @cached_property
    def windows(self) -> frozenset[TZInterval]:
        return frozenset(row.window for row in self.applied)

    def has_exactly(self, window: TZInterval) -> bool:
        """A cell counts although its rows are cut otherwise, as those that we took over around a clock change are."""
        return window in self.windows or bool(self.grid and self.coverage.covers(window) and self.grid.is_cell(window))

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
    read: Read
    registered: bool = True
    stale: bool = False
    hint: str = ""

    def __str__(self) -> str:
        detail = self.read.contract.value if self.registered else "not registered"
        if self.stale:
            detail += ", stale"
        return f"upstream '{self.read.upstream}' ({detail}){self.hint}"


NOT_READY = "not ready: "  # begins the reason of a window that waits for something other than a model

Waiting = dict[TZInterval, list[Unmet]]


def blocked_reason(unmet: Sequence[Unmet]) -> str:
    """Names every missing upstream, after the code that tools look for."""
    code = "STATE_002" if all(it.registered for it in unmet) else "STATE_001"
    return f"{code}: {', '.join(map(str, unmet))}"


def check(read: Read, upstream: Upstream | None, window: TZInterval, now: datetime) -> Unmet | None:
    """Why the gate is shut for this window, or None if it is open. An `upstream` of None is not registered."""
    if upstream is None:
        return Unmet(read, registered=False)
    span = needed(read, window, upstream)
    if span is None:
        return None
    if read.contract is UpstreamContract.EXACT:
        present = upstream.has_exactly(window)
    elif upstream.windowed and read.reads_history(window):
        present = upstream.loaded_until is not None and upstream.loaded_until >= span.end
    else:
        present = upstream.coverage.covers(span)
    if not present:
        return Unmet(read)
    if read.freshness:
        applied_at = upstream.applied_at(span, read.freshness.scope)
        if applied_at is None or now - applied_at > read.freshness.within:
            return Unmet(read, stale=True)
    return None


def add_unmet(
    waiting: Waiting, read: Read, upstream: Upstream | None, windows: Sequence[TZInterval], now: datetime
) -> None:
    """Adds to `waiting` the windows for which this gate is shut. A model's gate on itself must come last."""
    if read.on_itself and upstream and upstream.loaded_until:
        will_run = upstream.coverage | [window for window in windows if window not in waiting]
        upstream = replace(upstream, loaded_until=will_run.unbroken_from(upstream.loaded_until))
    for window in windows:
        if unmet := check(read, upstream, window, now):
            waiting.setdefault(window, []).append(unmet)


def gates_that_never_open(model: Model, node: Node, graph: Graph) -> Iterator[str]:
    reads = {it.upstream: it for it in node.reads if it.declared and not it.on_itself}
    for _, upstream in graph.inputs(model):
        read = reads.get(upstream.name)
        if read and not (read.in_production and model.target.suffix) and (why := _never_opens(model, read, upstream)):
            yield f"its {read.contract.name} contract on {upstream.name} can never be met {why}"


def _never_opens(model: Model, read: Read, upstream: Model) -> str | None:
    mine, theirs = model.chunking, upstream.chunking
    if read.contract is UpstreamContract.EXACT and str(mine and mine.grid) != str(theirs and theirs.grid):
        return "while their windows differ; use ENCAPSULATE"
    if not mine or not theirs or read.contract in (UpstreamContract.EXISTS, UpstreamContract.WHOLE):
        return None
    own, other = model.contract, upstream.contract
    if own and other and own.begin and other.begin:
        first = mine.grid.floor(own.begin)
        if read.contract is not UpstreamContract.THROUGH and first < theirs.grid.floor(other.begin):
            mend = "begin this one later" if mine.tz == theirs.tz else f"it cuts time in {theirs.tz}, this in {mine.tz}"
            return f"before {other.begin}, where that model begins; {mend}"
    if other and other.end and not (own and own.end and mine.grid.ceil(own.end) <= theirs.grid.ceil(other.end)):
        return f"after {other.end}, where that model ends; give this one an end"
    return None
