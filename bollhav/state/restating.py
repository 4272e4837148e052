"""When a window is loaded again, what was built from it is out of date."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from uuid import uuid4

from bollhav.definition.names import NameIndex
from bollhav.definition.sources import FreshnessScope, UpstreamContract
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Gate, Upstream, needed, reading
from bollhav.planning.options import Bound, read_bound
from bollhav.planning.owed import Status
from bollhav.planning.run import ModelRun
from bollhav.state.gatekeeper import with_upstreams
from bollhav.state.library import Entry
from bollhav.state.prefill import model_lock
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

Find = Callable[[str], Entry | None]


def outdated(store: StateStore, entry: Entry, find: Find | None = None) -> list[TZInterval]:
    """The model's applied units that were built from an input which has been loaded again since.

    `find` looks up a library entry by name; pass one where the whole library is at hand already.
    """
    return sorted(set(_outdated(store, entry, find or store.find)))


def has_outdated(store: StateStore, entry: Entry, find: Find | None = None) -> bool:
    return any(_outdated(store, entry, find or store.find))


def followed(store: StateStore, run: ModelRun, reopened: Mapping[str, Spans] | None = None) -> Spans:
    """What `follow_upstream` makes this run owe. `reopened` is what a plan supposes that upstreams load again."""
    follows = run.model.state and run.model.state.follow_upstream and not run.options.backfill
    entry = store.entry(run.model.name) if follows else None
    if entry is None:
        return Spans()
    supposed = [
        reading(gate, source.windowed, span)
        for gate, source in (_inputs(entry, store.find) if reopened else ())
        if source and reopened and gate.contract is not UpstreamContract.EXISTS
        for span in reopened.get(source.name, ())
    ]
    return Spans([*outdated(store, entry), *supposed])


def _inputs(entry: Entry, find: Find, seen: frozenset[str] = frozenset()) -> Iterator[tuple[Gate, Entry | None]]:
    """What a model reads, through views too. With no contract it is taken to read the windows that cover its own."""
    gates = [*entry.gates, *(Gate(name, UpstreamContract.ENCAPSULATE) for name in entry.ungated)]
    for gate, source in with_upstreams(gates, find):
        yield gate, source
        if source and source.is_view and source.ungated and source.name not in seen and not source.windowed:
            behind = [(it, found) for it, found in _inputs(source, find, seen | {source.name}) if found]
            yield from ((replace(gate, upstream=it.upstream), found) for it, found in behind)


def _outdated(store: StateStore, entry: Entry, find: Find) -> Iterator[TZInterval]:
    table = StateTable.of(store, entry)
    if table is None or entry.is_view:
        return
    for gate, source in _inputs(entry, find):
        if gate.contract is UpstreamContract.EXISTS or not (source_table := StateTable.of(store, source)):
            continue
        # To a model that reads its upstream whole, a window that is merely new is a change as well.
        changed = source_table.reloaded(and_newest=not table.windowed)
        affected = Spans(reading(gate, source_table.windowed, row.window) for row in changed).hull
        if affected:
            applied = [Applied(row.window, row.applied_at or ALL_TIME.start) for row in changed]
            upstream = Upstream(source_table.windowed, ALL_TIME.start, ALL_TIME.end, None, applied)
            for row in table.rows([Status.APPLIED], affected):
                span = needed(gate, upstream, row.window)
                changed_at = span and upstream.applied_at(span, FreshnessScope.LATEST)
                if changed_at and changed_at > (row.started_at or row.applied_at or ALL_TIME.end):
                    yield row.window


@dataclass
class ResetPlan:
    reopen: dict[str, list[TZInterval]] = field(default_factory=dict)  # each model's units, in order of time
    left_out: list[str] = field(default_factory=list)  # APPEND models, whose rows would double


def plan_reset(
    store: StateStore,
    names: Iterable[str],
    since: Bound | None = None,
    until: Bound | None = None,
    *,
    downstream: bool = False,
    include_append: bool = False,
) -> ResetPlan:
    """The units of these models between the bounds and, with `downstream`, every unit that read them.

    `include_append` takes the named APPEND models too, for one who has deleted their rows. Those downstream never are.
    """
    entries = {entry.name: entry for entry in store.entries()}
    readers = _readers(entries) if downstream else {}
    units: defaultdict[str, set[TZInterval]] = defaultdict(set)
    left_out = set()
    named = [name for name in names if name in entries]
    pending = [(entries[name], Spans([_between(entries[name], since, until)]), True) for name in named]
    while pending:
        entry, spans, is_named = pending.pop()
        table = StateTable.of(store, entry)
        rows = [row for span in spans for row in table.rows(Status, span)] if table else []
        changed = [row.window for row in rows if row.window not in units[entry.name]]
        started = {row.window for row in rows if row.status not in (Status.PENDING, Status.BLOCKED)}
        if entry.repeatable or (is_named and include_append):
            units[entry.name] |= started
            changed = [window for window in changed if window in started or is_named]
        elif started:
            left_out.add(entry.name)
        if changed and (entry.repeatable or is_named):
            for reader, gate in readers.get(entry.name, ()):
                pending.append((reader, Spans(reading(gate, entry.windowed, it) for it in Spans(changed)), False))
    reopen = {name: sorted(windows) for name, windows in units.items() if windows}
    return ResetPlan(reopen, sorted(left_out - reopen.keys()))


def apply_reset(store: StateStore, plan: ResetPlan) -> None:
    """All or nothing. A worker that is on one of the units rolls it back."""
    run_id = uuid4()
    with store.backend.transaction():
        for name, units in sorted(plan.reopen.items()):
            store.backend.lock(model_lock(store, name))
            if table := StateTable.of(store, store.entry(name)):
                for span in Spans(units):
                    table.reopen(span, run_id)


def _between(entry: Entry, since: Bound | None, until: Bound | None) -> TZInterval:
    start = read_bound(since, entry.tz) if since else ALL_TIME.start
    end = read_bound(until, entry.tz) if until else ALL_TIME.end
    if start >= end:
        raise DefinitionError(f"until ({until}) is not after since ({since})")
    return TZInterval(start, end)


def _readers(entries: dict[str, Entry]) -> dict[str, list[tuple[Entry, Gate]]]:
    """For each model, the tables that read it, directly or through views."""
    index = NameIndex(entries)
    readers = defaultdict(list)
    for entry in entries.values():
        for gate, source in _inputs(entry, lambda name: entries.get(index.find(name) or "")):
            if source and not entry.is_view and gate.contract is not UpstreamContract.EXISTS:
                readers[source.name].append((entry, gate))
    return readers
