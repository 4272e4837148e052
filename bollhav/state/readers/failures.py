"""The history of errors."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from bollhav.intervals import TZInterval
from bollhav.state.readers.catalog import SQL
from bollhav.state.store import StateStore


@dataclass(frozen=True)
class RecordedError:
    id: int
    model: str
    run_id: str
    since: datetime | None
    until: datetime | None
    error_type: str
    message: str
    traceback: str
    created_at: datetime


def errors(
    store: StateStore,
    models: Collection[str] | None = None,
    *,
    after: datetime | None = None,
    run_id: str | None = None,
    window: TZInterval | None = None,
    limit: int | None = 50,
) -> list[RecordedError]:
    """Newest first. `models` are full names; `after` bounds when it was raised, and `window` which unit raised it."""
    if not store.backend.bound(SQL["has_errors_table"], store.schema)[0][0]:
        return []
    sql = SQL["errors"].format(schema=store.backend.dialect.quote(store.schema))
    names = None if models is None else list(models)
    bounds = (window.start, window.end) if window else (None, None)
    return [RecordedError(*row) for row in store.backend.bound(sql, names, after, run_id, *bounds, limit)]
