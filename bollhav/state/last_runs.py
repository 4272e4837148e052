"""How each model's last run ended, as far as the rows of its windows cannot tell."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from bollhav.intervals import Spans
from bollhav.postgres.connection import storable, storable_json
from bollhav.postgres.named_sql import named_statements
from bollhav.state.library import Description
from bollhav.state.store import StateStore, as_bounds, as_spans

_SQL = named_statements(__package__, "last_runs.sql")


class Look(NamedTuple):
    """What a run found when it set a model up."""

    at: datetime  # by the clock of state, just before it looked at its inputs
    undecided: Spans  # history from an earlier definition, on which the user has yet to decide
    changed_at: datetime | None  # when the definition changed, if some history is still from an earlier one


@dataclass(frozen=True)
class LastRun:
    looked_at: datetime | None = None
    failed_since: datetime | None = None
    failure: str | None = None
    description: Mapping[str, Any] | None = None  # the fields of its `Description`, while it fails
    undecided: Spans = field(default_factory=Spans)
    changed_at: datetime | None = None


def last_runs(store: StateStore) -> dict[str, LastRun]:
    """Returns what is known of each model's last run."""
    rows = store.backend.bound(_SQL["all"].format(schema=store.quoted)) if store.is_up_to_date() else []
    return {
        name: LastRun(looked_at, failed_since, failure, description, as_spans(undecided), changed_at)
        for name, looked_at, failed_since, failure, description, undecided, changed_at in rows
    }


def record_failure(store: StateStore, name: str, description: Description, failure: str) -> None:
    """Notes that a model has failed outside its windows. That holds until `record_looks` names it."""
    conn = store.backend.conn
    values = (name, storable(conn, failure), storable_json(conn, asdict(description)))
    store.backend.bound(_SQL["record_failure"].format(schema=store.quoted), *values)


def record_looks(store: StateStore, looks: Mapping[str, Look]) -> None:
    """Notes, in one statement, that these models were set up and did not fail outside their windows."""
    rows = [
        {
            "full_name": name,
            "looked_at": look.at.isoformat(),
            "undecided": [bound.isoformat() for bound in as_bounds(look.undecided) or ()],
            "changed_at": look.changed_at and look.changed_at.isoformat(),
        }
        for name, look in looks.items()
    ]
    store.backend.bound(_SQL["record_looks"].format(schema=store.quoted), storable_json(store.backend.conn, rows))
