"""Every model's status in brief. The cost follows the open rows, not the applied history."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from bollhav.intervals import Grid, Spans
from bollhav.planning.owed import Status
from bollhav.state.library import Entry
from bollhav.state.readers.catalog import SQL, without_lost_tables
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, StateTable

_TABLES_PER_STATEMENT = 50  # each takes a lock for itself and for every index, from a pool that all sessions share


class Light(StrEnum):
    """A model shows the first of these that any of its units has."""

    ERROR = "error"
    RUNNING = "running"
    BLOCKED = "blocked"
    STALE = "stale"  # blocked by nothing but a freshness bound
    PENDING = "pending"
    APPLIED = "applied"


@dataclass(frozen=True)
class ModelStatus:
    name: str
    light: Light
    pending: int
    running: int
    blocked: int
    error: int
    loaded_until: datetime | None  # its first gap; None where that is its beginning, or it has no windows
    last_applied: datetime | None  # when its newest applied window was applied
    blocked_reason: str | None  # of its oldest blocked unit
    overdue: bool  # windows have completed since it last ran, and so have no rows yet
    has_table: bool  # False where its rows have been dropped, or it keeps none


def overview(
    store: StateStore, entries: Sequence[Entry] | None = None, now: datetime | None = None
) -> list[ModelStatus]:
    """The status of `entries`, by default of the whole library."""
    entries = without_lost_tables(store, store.entries() if entries is None else entries)
    tables = {number: table for number, entry in enumerate(entries) if (table := StateTable.of(store, entry))}
    summaries: defaultdict[int, dict[Status, list[Any]]] = defaultdict(dict)
    for number, status, *summary in _ask_each(store, "summary", tables):
        summaries[number][Status(status)] = summary
    blocked = {number: table for number, table in tables.items() if Status.BLOCKED in summaries[number]}
    reasons: dict[int, str | None] = dict(_ask_each(store, "first_blocked_reason", blocked))
    now = now or datetime.now(UTC)
    return [
        _status(entry, filled_by(entry, tables.get(number)), summaries[number], reasons.get(number), now)
        for number, entry in enumerate(entries)
    ]


def filled_by(entry: Entry, table: StateTable | None) -> Spans:
    """What has rows. Only where another program ran the model last does that take a scan."""
    if table is None:
        return Spans()
    return entry.progress.filled if entry.ours else table.coverage(*Status)


def due_until(entry: Entry, now: datetime) -> datetime | None:
    """How far a run at `now` would take the model, where the library tells its grid."""
    if entry.recorded_tz is None:
        return None
    complete = Grid(entry.description.metadata["batching"]["chunk"], entry.recorded_tz).floor(now)
    return min(complete, entry.end or complete)


def _ask_each(store: StateStore, statement: str, tables: Mapping[int, StateTable]) -> Iterator[Any]:
    parts = [SQL[statement].format(number=number, table=table.quoted) for number, table in tables.items()]
    for first in range(0, len(parts), _TABLES_PER_STATEMENT):
        yield from store.backend.rows(" UNION ALL ".join(parts[first : first + _TABLES_PER_STATEMENT]))


def _status(
    entry: Entry, filled: Spans, summary: Mapping[Status, Sequence[Any]], reason: str | None, now: datetime
) -> ModelStatus:
    counts = {status.value: summary[status][0] if status in summary else 0 for status in OPEN}
    loaded_until, overdue = None, False
    if entry.windowed and (hull := filled.hull):
        begin = entry.begin or hull.start
        first_open = [summary[status][1] for status in OPEN if status in summary]
        first_gap = min([filled.unbroken_from(begin), *filter(None, first_open)])
        loaded_until = first_gap if first_gap > begin else None
        overdue = hull.end < (due_until(entry, now) or hull.end)
    return ModelStatus(
        entry.name,
        _light(summary, reason),
        **counts,
        loaded_until=loaded_until,
        last_applied=summary[Status.APPLIED][2] if Status.APPLIED in summary else None,
        blocked_reason=reason,
        overdue=overdue,
        has_table=entry.table is not None,
    )


def _light(statuses: Mapping[Status, object], reason: str | None) -> Light:
    present = {status.value for status in statuses}
    light = next((light for light in Light if light.value in present), Light.PENDING)
    only_stale = reason and 0 < reason.count(", stale)") == reason.count("upstream '")
    return Light.STALE if light is Light.BLOCKED and only_stale else light
