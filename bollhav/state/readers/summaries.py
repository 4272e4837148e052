"""Many models' rows in brief, read in a few statements. The cost follows the open rows, not the applied history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.owed import Status
from bollhav.postgres.named_sql import named_statements
from bollhav.state.table import StateTable

SQL = named_statements(__package__, "readers.sql")

_TABLES_PER_STATEMENT = 50  # each takes a lock for itself and for every index, from a pool that all sessions share


class OpenRow(NamedTuple):
    since: datetime | None
    until: datetime | None
    reason: str | None
    lock_key: int | None
    owed_since: datetime | None
    asked_at: datetime | None  # since when a run could have loaded it

    @property
    def window(self) -> TZInterval:
        return TZInterval(self.since, self.until) if self.since and self.until else ALL_TIME


class OpenRows(NamedTuple):
    """The rows of one open status."""

    windows: int
    first_start: datetime | None
    longest_owed: OpenRow


@dataclass
class Summary:
    open: dict[Status, OpenRows] = field(default_factory=dict)
    last_applied: datetime | None = None
    rows: int | None = None  # these two are of the window that was applied last
    seconds: float | None = None


def summarise(tables: Sequence[StateTable]) -> dict[str, Summary]:
    """Returns each table's summary, by the name of its model."""
    found = {table.name: Summary() for table in tables}
    for name, status, windows, first_start, *row, applied_at, rows, seconds in ask_each("summary", tables):
        summary = found[name]
        if status == Status.APPLIED.value:
            summary.last_applied, summary.rows, summary.seconds = applied_at, rows, seconds
        else:
            summary.open[Status(status)] = OpenRows(windows, first_start, OpenRow(*row))
    return found


def ask_each(statement: str, tables: Sequence[StateTable]) -> Iterator[tuple[Any, ...]]:
    """Yields the rows of a statement on each table. Each row begins with the name of its model."""
    parts = [table.filled_in(SQL[statement], number=number) for number, table in enumerate(tables)]
    for first in range(0, len(parts), _TABLES_PER_STATEMENT):
        sql = " UNION ALL ".join(parts[first : first + _TABLES_PER_STATEMENT])
        for number, *row in tables[first].store.backend.rows(sql):
            yield (tables[number].name, *row)
