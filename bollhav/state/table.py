"""One model's rows: a row for each unit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from bollhav.definition.dialect import TableName
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.owed import Progress, Row, Status
from bollhav.postgres.named_sql import named_statements
from bollhav.state.library import Entry
from bollhav.state.store import StateStore

CHANNEL = "z_bollhav"  # NOTIFY carries the full name of a model whose unit was applied or failed
OPEN = (Status.PENDING, Status.RUNNING, Status.BLOCKED, Status.ERROR)

SQL = named_statements(__package__, "table.sql")
_STATUS = {status.value: status for status in Status}
_MANY_ROWS = 500
_WINDOWED = {
    "overlapping": "until > $1 AND since < $2",
    "within": "since >= $1 AND until > $1 AND until <= $2",
    "unit": "since = $1 AND until = $2",
}
_ONE_UNIT = dict.fromkeys(_WINDOWED, "since IS NULL")


@dataclass(frozen=True)
class Survey:
    progress: Progress
    disturbed: bool  # something other than our own runs has touched the rows
    rows_deleted: int


class StateTable:
    def __init__(self, store: StateStore, name: str, table: TableName, *, windowed: bool, ours: bool = True) -> None:
        """A table that is not `ours` may lack the columns that we add."""
        self.store, self.name, self.windowed = store, name, windowed
        self.quoted = store.backend.dialect.table(table)
        self._parts = {
            "table": self.quoted,
            "channel": CHANNEL,
            "started_at": "started_at" if ours else "NULL::timestamptz",
            "forget_attempts": ", receipt = NULL, started_at = NULL, reload = reload OR status = 'applied'" * ours,
            "reload": "reload" if ours else "true",
            **(_WINDOWED if windowed else _ONE_UNIT),
        }

    @classmethod
    def of(cls, store: StateStore, entry: Entry | None) -> StateTable | None:
        if entry is None or entry.table is None:
            return None
        return cls(store, entry.name, entry.table, windowed=entry.windowed, ours=entry.ours)

    def sql(self, statement: str, **parts: str) -> str:
        return SQL[statement].format(**self._parts, **parts)

    def run(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        return self.store.backend.bound(self.sql(statement), *values)

    def survey(self, entry: Entry | None) -> Survey:
        """The recorded progress where it can be trusted, else what the rows themselves say."""
        [(first, last, has_unit, deleted)] = self.run("fingerprint", self.quoted)
        progress = replace(entry.progress, grid=entry.recorded_grid) if entry else Progress()
        spans = list(progress.filled)
        if spans and spans[0] != ALL_TIME:
            ends_agree = first == spans[0].start and last is not None and spans[-1].start <= last
        else:
            ends_agree = has_unit == bool(spans) and first is None
        if entry and entry.ours and ends_agree and deleted == entry.rows_deleted:
            return Survey(progress, False, deleted)
        filled = self.coverage(*Status)
        return Survey(replace(progress, filled=filled), bool(filled), deleted)

    def coverage(self, *statuses: Status) -> Spans:
        return Spans(_window(*row) for row in self.run("coverage", _values(statuses)))

    def rows(self, statuses: Iterable[Status], span: TZInterval = ALL_TIME, limit: int | None = None) -> list[Row]:
        """The rows that overlap `span`, oldest first. `limit` applies to each status."""
        return _rows(self.run("rows", span.start, span.end, _values(statuses), limit))

    def reloaded(self, *, and_newest: bool) -> list[Row]:
        """The applied rows that may have been loaded more than once."""
        return _rows(self.run("reloaded", and_newest))

    def count_blocked(self, span: TZInterval) -> int:
        return int(self.run("count_blocked", span.start, span.end)[0][0])

    def add(
        self, starts: Sequence[datetime], ends: Sequence[datetime], run_id: UUID, temporality: str, *, reload: bool
    ) -> None:
        """Adds a pending row for each pair of bounds."""
        bounds = map(_epoch_array, (starts, ends)) if self.windowed else ("{NULL}", "{NULL}")
        self.run("fill", *bounds, self.name, run_id, temporality, reload)
        if len(starts) > _MANY_ROWS:
            self.run("analyze")  # with no statistics the planner reads a whole backlog to find its first row

    def remove_open(self, units: Collection[TZInterval]) -> None:
        self.run("remove_open", [unit.start for unit in units], [unit.end for unit in units])

    def reopen(self, span: TZInterval, run_id: UUID, statuses: Iterable[Status] = Status) -> None:
        self.run("reopen", span.start, span.end, run_id, _values(statuses))

    def mark_applied(self, span: TZInterval, run_id: UUID, *, first_loads: bool = False) -> int:
        return int(self.run("mark_applied", span.start, span.end, run_id, first_loads)[0][0])

    def mark_blocked(self, span: TZInterval, run_id: UUID, reason: str) -> None:
        self.run("mark_blocked", span.start, span.end, run_id, reason)

    def open_receipts(self, tokens: Collection[UUID]) -> set[UUID]:
        return {token for (token,) in self.run("open_receipts", list(tokens))}


def _epoch_array(moments: Iterable[datetime]) -> str:
    """Many times quicker than having the driver adapt each datetime."""
    return "{" + ",".join(map(str, map(datetime.timestamp, moments))) + "}"


def _rows(found: list[tuple[Any, ...]]) -> list[Row]:
    return [Row(_window(since, until), _STATUS[status], *rest) for since, until, status, *rest in found]


def _values(statuses: Iterable[Status]) -> list[str]:
    return [status.value for status in statuses]


def _window(since: datetime | None, until: datetime | None) -> TZInterval:
    return TZInterval(since.astimezone(UTC), until.astimezone(UTC)) if since and until else ALL_TIME
