"""Every model's status in brief."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache

from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, Spans, TZInterval
from bollhav.intervals.grid import MAX_WINDOWS
from bollhav.planning.owed import Status
from bollhav.state.library import Entry
from bollhav.state.readers import due
from bollhav.state.readers.catalog import ReadingStore, without_lost_tables
from bollhav.state.readers.summaries import Summary
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable


class Light(StrEnum):
    """A model shows the first of these that any of its windows has. A window that is due is pending."""

    ERROR = "error"
    RUNNING = "running"
    BLOCKED = "blocked"
    STALE = "stale"  # blocked by nothing but a freshness bound
    PENDING = "pending"
    APPLIED = "applied"
    UNKNOWN = "unknown"  # the role may not read the model's rows


@dataclass(frozen=True)
class ModelStatus:
    name: str
    light: Light
    pending: int = 0
    running: int = 0
    blocked: int = 0
    error: int = 0
    unasked: int = 0  # the windows that are due, and that no run has given a row; or a refresh that is due
    loaded_until: datetime | None = None  # its first gap; None where that is its beginning, or it has no windows
    last_applied: datetime | None = None  # when a window was last applied
    rows: int | None = None  # these two are of that window
    seconds: float | None = None
    blocked_reason: str | None = None  # of the blocked window that has been owed the longest
    has_table: bool = True  # False where it keeps no state, or its rows have been dropped
    owed_since: Mapping[Status, datetime] = field(default_factory=dict)  # the earliest, for each open status


def overview(
    store: StateStore, entries: Sequence[Entry] | None = None, now: datetime | None = None
) -> list[ModelStatus]:
    """Returns the status of `entries`, by default of the whole library."""
    store, now = ReadingStore.of(store), now or datetime.now(UTC)
    entries = store.entries() if entries is None else without_lost_tables(store, entries)
    store.read_summaries(entries)
    return [
        _status(entry, filled_by(entry, StateTable.of(store, entry)), store.summaries.get(entry.name, Summary()), now)
        for entry in entries
    ]


def filled_by(entry: Entry, table: StateTable | None) -> Spans:
    """Returns what has rows. Only where another program ran the model last does that take a scan."""
    if table is None:
        return Spans()
    return entry.progress.filled if entry.ours else table.coverage(*Status)


def count_windows(entry: Entry, spans: Spans) -> int:
    """Returns the number of the model's windows in the spans. Where its grid is not known, each span is one."""
    grid = entry.grid if spans and entry.windowed else None
    return sum(_windows_in(grid, span) for span in spans) if grid else len(spans)


@lru_cache(maxsize=4096)  # models that stopped together lack the same span
def _windows_in(grid: Grid, span: TZInterval) -> int:
    try:
        return len(grid.bounds(span)) - 1
    except DefinitionError:  # too many to cut, which must not hide the status of every model
        return MAX_WINDOWS


def _status(entry: Entry, filled: Spans, summary: Summary, now: datetime) -> ModelStatus:
    if not entry.is_readable:
        return ModelStatus(entry.name, Light.UNKNOWN)
    open_rows, blocked = summary.open, summary.open.get(Status.BLOCKED)
    reason = blocked.longest_owed.reason if blocked else None
    loaded_until, unasked = None, 0
    if entry.windowed and (hull := filled.hull):
        begin = entry.begin or hull.start
        first_open = [it.first_start for it in open_rows.values() if it.first_start]
        first_gap = min([filled.unbroken_from(begin), *first_open])
        loaded_until = first_gap if first_gap > begin else None
    if entry.windowed and not entry.is_view:
        unasked = count_windows(entry, due.missing(entry, filled, now))
    elif summary.last_applied and due.refresh_due_since(entry, summary.last_applied, now):
        unasked = 1
    return ModelStatus(
        entry.name,
        _light(summary, reason, unasked),
        **{status.value: it.windows for status, it in open_rows.items()},
        unasked=unasked,
        loaded_until=loaded_until,
        last_applied=summary.last_applied,
        rows=summary.rows,
        seconds=summary.seconds,
        blocked_reason=reason,
        has_table=entry.table is not None,
        owed_since={status: since for status, it in open_rows.items() if (since := it.longest_owed.owed_since)},
    )


def _light(summary: Summary, reason: str | None, unasked: int) -> Light:
    present = {status.value for status in summary.open}
    if summary.last_applied:
        present.add(Light.APPLIED.value)
    if unasked:
        present.add(Light.PENDING.value)
    light = next((light for light in Light if light.value in present), Light.PENDING)
    only_stale = reason and 0 < reason.count(", stale)") == reason.count("upstream '")
    return Light.STALE if light is Light.BLOCKED and only_stale else light
