"""What state says is older than its inputs, and resetting windows with those that read them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import uuid4

from bollhav.definition.sources import FreshnessScope
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Upstream
from bollhav.planning.options import Bound, read_bound
from bollhav.planning.owed import Status
from bollhav.planning.reads import EXISTS, Read, needed, reading, reads_of
from bollhav.state.last_runs import last_runs
from bollhav.state.library import Entry, Library
from bollhav.state.schedule import model_lock
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

_MODELS_IN_A_TRANSACTION = 100  # each takes several locks, from a pool that all sessions share


def outdated(
    store: StateStore, entry: Entry, library: Library | None = None, looked_at: datetime | None = None
) -> list[TZInterval]:
    """Returns the model's applied windows that were built from an input which has been loaded again since.

    Pass the `library` where it is at hand already. Changes from before the model `looked_at` them do not count.
    """
    library = library or Library(store.entries())
    reads = _tables_read(entry, library)
    return sorted({window for read, source in reads for window in older_than(store, entry, read, source, looked_at)})


def older_than(
    store: StateStore, entry: Entry, read: Read, source: Entry, looked_at: datetime | None = None
) -> Iterator[TZInterval]:
    """Yields the model's applied windows that began before what they read of one input was loaded again."""
    table, source_table = StateTable.of(store, entry), StateTable.of(store, source)
    is_dimension = entry.windowed and not source.windowed and not (entry.follow_upstream or read.by)
    if table is None or source_table is None or entry.is_view or entry.is_snapshot or is_dimension:
        return
    # To a model that reads its upstream whole, a window that is merely new is a change as well.
    changed = source_table.reloaded(looked_at or ALL_TIME.start, and_newest=not table.windowed)
    if affected := Spans(reading(read, row.window) for row in changed).hull:
        applied = [Applied(row.window, row.applied_at or ALL_TIME.start) for row in changed]
        upstream = Upstream(source_table.windowed, ALL_TIME.start, ALL_TIME.end, None, applied)
        for row in table.rows([Status.APPLIED], affected):
            span = needed(read, row.window, upstream)
            changed_at = span and upstream.applied_at(span, FreshnessScope.LATEST)
            if changed_at and changed_at > (row.started_at or row.applied_at or ALL_TIME.end):
                yield row.window


@dataclass
class ResetPlan:
    reopen: dict[str, list[TZInterval]] = field(default_factory=dict)  # each model's windows, in order of time
    left_out: dict[str, str] = field(default_factory=dict)  # models that cannot be loaded again, each with why
    rows_are_gone: set[str] = field(default_factory=set)  # APPEND models whose rows the user has deleted
    # The rest of the named models' time. State has no load there, but runs with no state may have made some.
    unstarted: dict[str, Spans] = field(default_factory=dict)


def plan_reset(
    store: StateStore,
    names: Iterable[str],
    since: Bound | None = None,
    until: Bound | None = None,
    *,
    downstream: bool = False,
    include_append: bool = False,
    changed: bool = False,
) -> ResetPlan:
    """Returns the windows of these models between the bounds and, with `downstream`, every window that read them.

    `include_append` takes the named models that cannot replace their rows too, for one who has deleted those.
    With `changed` it takes only what an earlier definition has loaded. A snapshot is taken only if it is named alone.
    """
    library, plan = Library(store.entries()), ResetPlan()
    readers = _readers(library) if downstream else {}
    windows: defaultdict[str, set[TZInterval]] = defaultdict(set)
    named = [library.entries[name] for name in names if name in library.entries]
    pending = [(entry, Spans([_between(entry, since, until)]), True) for entry in named]
    if changed:
        undecided = {name: run.undecided for name, run in last_runs(store).items() if run.undecided}
        pending = [
            (entry, spans & undecided[entry.name], True) for entry, spans, _ in pending if entry.name in undecided
        ]
    while pending:
        entry, spans, is_named = pending.pop()
        table, spans = StateTable.of(store, entry), spans & Spans([entry.node.lifetime])
        rows = [row for span in spans for row in table.rows(Status, span)] if table else []
        touched = [row.window for row in rows if row.window not in windows[entry.name]]
        applied = {row.window for row in rows if row.status is Status.APPLIED}
        if entry.is_snapshot and not (is_named and len(named) == 1):
            plan.left_out[entry.name] = (
                "is a snapshot, whose old windows cannot be built again; to replace them, name it alone"
            )
            continue
        if entry.repeatable:
            started = {row.window for row in rows if row.status not in (Status.PENDING, Status.BLOCKED)}
            windows[entry.name] |= started
            if is_named and not (entry.is_view or entry.is_snapshot) and (rest := spans - Spans(started)):
                plan.unstarted[entry.name] = rest
            touched = [window for window in touched if window in started or is_named]
        elif is_named and include_append:
            windows[entry.name] |= applied
            plan.rows_are_gone.add(entry.name)
        elif applied:
            plan.left_out[entry.name] = "appends, and no run has recorded a partition_on column to replace its rows by"
        if touched and (entry.repeatable or is_named):
            for reader, read in readers.get(entry.name, ()):
                pending.append((reader, Spans(reading(read, span) for span in Spans(touched)), False))
    plan.reopen = {name: sorted(found) for name, found in windows.items() if found}
    plan.left_out = {name: why for name, why in sorted(plan.left_out.items()) if name not in plan.reopen}
    return plan


def apply_reset(store: StateStore, plan: ResetPlan) -> None:
    """Makes the windows owed again. A worker that is on one of them rolls it back."""
    run_id, names = uuid4(), sorted({*plan.reopen, *plan.unstarted})
    for first in range(0, len(names), _MODELS_IN_A_TRANSACTION):
        with store.backend.transaction():
            for name in names[first : first + _MODELS_IN_A_TRANSACTION]:
                store.backend.lock(model_lock(store, name))
                if table := StateTable.of(store, store.entry(name)):
                    for span in Spans(plan.reopen.get(name, ())):
                        table.request(span, run_id, rows_are_gone=name in plan.rows_are_gone)
                if name in plan.unstarted and store.is_up_to_date():
                    store.add_reset(name, plan.unstarted[name], run_id)


def _between(entry: Entry, since: Bound | None, until: Bound | None) -> TZInterval:
    start = read_bound(since, entry.tz) if since else ALL_TIME.start
    end = read_bound(until, entry.tz) if until else ALL_TIME.end
    if start >= end:
        raise DefinitionError(f"until ({until}) is not after since ({since})")
    return TZInterval(start, end)


def _tables_read(entry: Entry, library: Library) -> Sequence[tuple[Read, Entry]]:
    reads = [read for read in reads_of(entry.node, library.node) if read.contract is not EXISTS]
    return [(read, source) for read in reads if (source := library.entries.get(read.upstream))]


def _readers(library: Library) -> dict[str, list[tuple[Entry, Read]]]:
    """Returns for each model the tables that read it, directly or through views."""
    readers = defaultdict(list)
    for entry in library.entries.values():
        if not entry.is_view:
            for read, source in _tables_read(entry, library):
                readers[source.name].append((entry, read))
    return readers
