"""One model's units through time."""

from dataclasses import dataclass
from datetime import datetime

from bollhav.planning.owed import Status
from bollhav.state.readers.catalog import SQL, registered
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable


@dataclass(frozen=True)
class Stretch:
    """Units that follow one another with one status. The bounds are None for a model without windows."""

    since: datetime | None
    until: datetime | None
    status: Status
    units: int
    blocked_reason: str | None
    last_applied: datetime | None


def timeline(store: StateStore, name: str) -> list[Stretch]:
    """Oldest first. Time between two stretches has no rows: no run has been asked for it."""
    table = StateTable.of(store, registered(store, name))
    rows = store.backend.bound(SQL["timeline"].format(table=table.quoted)) if table else []
    return [Stretch(since, until, Status(status), *rest) for since, until, status, *rest in rows]
