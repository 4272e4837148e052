"""One model's windows through time."""

from dataclasses import dataclass
from datetime import datetime

from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.owed import Status
from bollhav.state.readers.catalog import registered
from bollhav.state.readers.summaries import SQL
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable


@dataclass(frozen=True)
class Stretch:
    """Windows that follow one another with one status. The bounds are None for a model without windows."""

    since: datetime | None
    until: datetime | None
    status: Status
    units: int
    blocked_reason: str | None
    last_applied: datetime | None
    rows: int | None  # these two are sums, where state knows them
    seconds: float | None


@dataclass(frozen=True)
class Window:
    """One window. Its rows and seconds are those of its last load."""

    since: datetime | None
    until: datetime | None
    status: Status
    blocked_reason: str | None
    applied_at: datetime | None
    rows: int | None
    seconds: float | None


def timeline(store: StateStore, name: str) -> list[Stretch]:
    """Oldest first. Time between two stretches has no rows: no run has been asked for it."""
    table = StateTable.of(store, registered(store, name))
    rows = store.backend.bound(table.filled_in(SQL["timeline"])) if table else []
    return [Stretch(since, until, Status(status), *rest) for since, until, status, *rest in rows]


def windows(store: StateStore, name: str, span: TZInterval = ALL_TIME, limit: int = 50) -> list[Window]:
    """Returns the newest of the model's windows that overlap `span`, newest first."""
    table = StateTable.of(store, registered(store, name))
    rows = store.backend.bound(table.filled_in(SQL["windows"]), span.start, span.end, limit) if table else []
    return [Window(since, until, Status(status), *rest) for since, until, status, *rest in rows]
