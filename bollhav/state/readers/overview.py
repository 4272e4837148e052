"""Every model's status in brief. The cost follows the open rows, not the applied history."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, Spans, TZInterval
from bollhav.intervals.grid import MAX_WINDOWS
from bollhav.planning.owed import Status
from bollhav.state.library import Entry
from bollhav.state.readers import due
from bollhav.state.readers.catalog import SQL, ReadingStore, without_lost_tables
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, StateTable

_TABLES_PER_STATEMENT = 50  # each takes a lock for itself and for every index, from a pool that all sessions share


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
    blocked_reason: str | None = None  # of its oldest blocked window
    has_table: bool = True  # False where it keeps no state, or its rows have been dropped
    owed_since: Mapping[Status, datetime] = field(default_factory=dict)  # the earliest, for each open status


class _Summary(NamedTuple):
    """The rows of one status. For the applied ones, it is about the last that was."""

    windows: int
    first_start: datetime | None
    moment: datetime | None  # when it was applied, or since when the longest owed is
    rows: int | None
    seconds: float | None


def overview(
    store: StateStore, entries: Sequence[Entry] | None = None, now: datetime | None = None
) -> list[ModelStatus]:
    """Returns the status of `entries`, by default of the whole library."""
    entries = ReadingStore.of(store).entries() if entries is None else without_lost_tables(store, entries)
    tables = {number: table for number, entry in enumerate(entries) if (table := StateTable.of(store, entry))}
    summaries: defaultdict[int, dict[Status, _Summary]] = defaultdict(dict)
    for number, status, *summary in ask_each(store, "summary", tables):
        summaries[number][Status(status)] = _Summary(*summary)
    blocked = {number: table for number, table in tables.items() if Status.BLOCKED in summaries[number]}
    reasons: dict[int, str | None] = dict(ask_each(store, "first_blocked_reason", blocked))
    now = now or datetime.now(UTC)
    return [
        _status(entry, filled_by(entry, tables.get(number)), summaries[number], reasons.get(number), now)
        for number, entry in enumerate(entries)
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


def ask_each(store: StateStore, statement: str, tables: Mapping[int, StateTable]) -> Iterator[Any]:
    """Yields the rows of a statement on each table. Each row begins with the number of its table."""
    parts = [table.filled_in(SQL[statement], number=number) for number, table in tables.items()]
    for first in range(0, len(parts), _TABLES_PER_STATEMENT):
        yield from store.backend.rows(" UNION ALL ".join(parts[first : first + _TABLES_PER_STATEMENT]))


def _status(
    entry: Entry, filled: Spans, summary: Mapping[Status, _Summary], reason: str | None, now: datetime
) -> ModelStatus:
    if not entry.is_readable:
        return ModelStatus(entry.name, Light.UNKNOWN)
    open_rows = {status: summary[status] for status in OPEN if status in summary}
    last = summary.get(Status.APPLIED) or _Summary(0, None, None, None, None)
    loaded_until, unasked = None, 0
    if entry.windowed and (hull := filled.hull):
        begin = entry.begin or hull.start
        first_open = [it.first_start for it in open_rows.values() if it.first_start]
        first_gap = min([filled.unbroken_from(begin), *first_open])
        loaded_until = first_gap if first_gap > begin else None
    if entry.windowed and not entry.is_view:
        unasked = count_windows(entry, due.missing(entry, filled, now))
    elif last.moment and due.refresh_due_since(entry, last.moment, now):
        unasked = 1
    return ModelStatus(
        entry.name,
        _light(summary, reason, unasked),
        **{status.value: it.windows for status, it in open_rows.items()},
        unasked=unasked,
        loaded_until=loaded_until,
        last_applied=last.moment,
        rows=last.rows,
        seconds=last.seconds,
        blocked_reason=reason,
        has_table=entry.table is not None,
        owed_since={status: it.moment for status, it in open_rows.items() if it.moment},
    )


def _light(statuses: Mapping[Status, object], reason: str | None, unasked: int) -> Light:
    present = {status.value for status in statuses}
    if unasked:
        present.add(Light.PENDING.value)
    light = next((light for light in Light if light.value in present), Light.PENDING)
    only_stale = reason and 0 < reason.count(", stale)") == reason.count("upstream '")
    return Light.STALE if light is Light.BLOCKED and only_stale else light
