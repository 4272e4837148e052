"""One model's rows: a row for each window."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from bollhav.definition.dialect import TableName
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.known import known_window
from bollhav.planning.owed import Progress, Row, Status
from bollhav.postgres.named_sql import named_statements
from bollhav.state.library import FORMAT_VERSION, Entry
from bollhav.state.store import StateStore

CHANNEL = "z_bollhav"  # NOTIFY carries the full name of a model whose window was applied or failed
OPEN = (Status.PENDING, Status.RUNNING, Status.BLOCKED, Status.ERROR)
ROWS_ARE_GONE = "reset, and its rows have been deleted"  # the `blocked_reason` of such a request

SQL = named_statements(__package__, "table.sql")
_STATUS = {status.value: status for status in Status}
_MANY_ROWS = 500
_WINDOWED = {
    "overlapping": "until > $1 AND since < $2",
    "within": "since >= $1 AND until > $1 AND until <= $2",
    "unit": "since = $1 AND until = $2",
}
_ONE_UNIT = dict.fromkeys(_WINDOWED, "since IS NULL")

# The parts of statements that use the columns which we add, by the table's format. Format 0 is another program's.
_FORMAT_0 = {
    "started_at": "NULL::timestamptz",
    "reload": "true",
    "token": "run_id",
    "in_ledger": "false",
    "note_reload": "",
    "forget_attempts": "",
    "note_owed": "",
    "owed_since": "NULL::timestamptz",
    "owed_from": "until",
    "lock_key": "NULL::bigint",
    "row_count": "NULL::bigint",
    "seconds": "NULL::real",
    "landing_order": "until",
}
_FORMAT_1 = _FORMAT_0 | {
    "started_at": "started_at",
    "reload": "reload",
    "token": "coalesce(receipt, run_id)",
    "in_ledger": "receipt IS NOT DISTINCT FROM run_id",
    "note_reload": ", reload = true",
    "forget_attempts": ", receipt = NULL, started_at = NULL, reload = reload OR status = 'applied'",
}
_FORMAT_3 = _FORMAT_1 | {
    "note_owed": ", owed_since = now()",
    "owed_since": "owed_since",
    "owed_from": "CASE WHEN reload OR until IS NULL THEN coalesce(owed_since, until) ELSE until END",
    "lock_key": "lock_key",
    "row_count": "row_count",
    "seconds": "seconds",
    "landing_order": "applied_at",
}
_PARTS_BY_FORMAT = {0: _FORMAT_0, 1: _FORMAT_1, 2: _FORMAT_1, 3: _FORMAT_3}


@dataclass(frozen=True)
class Survey:
    progress: Progress
    disturbed: bool = False  # something other than our own runs has touched the rows
    rows_deleted: int = 0
    highest_status: str = Status.APPLIED.value
    has_applied: bool = False


class StateTable:
    def __init__(
        self, store: StateStore, name: str, table: TableName, *, windowed: bool, table_format: int = FORMAT_VERSION
    ) -> None:
        self.store, self.name, self.windowed = store, name, windowed
        self.quoted = store.backend.dialect.table(table)
        self._parts = {
            "table": self.quoted,
            "channel": CHANNEL,
            "not_reset": "(status <> 'pending' OR applied_at IS NULL)",
            **_PARTS_BY_FORMAT[table_format],
            **(_WINDOWED if windowed else _ONE_UNIT),
        }

    @classmethod
    def of(cls, store: StateStore, entry: Entry | None) -> StateTable | None:
        if entry is None or entry.table is None:
            return None
        return cls(store, entry.name, entry.table, windowed=entry.windowed, table_format=entry.table_format)

    def sql(self, statement: str, **parts: str) -> str:
        return self.filled_in(SQL[statement], **parts)

    def filled_in(self, statement: str, **parts: object) -> str:
        """Returns a statement with this table's name, and with what stands for the columns that it may lack."""
        return statement.format(**self._parts, **parts)

    def run(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        return self.store.backend.bound(self.sql(statement), *values)

    def survey(self, entry: Entry | None, *, in_full: bool = False) -> Survey:
        """Returns the recorded progress where it can be trusted, else what the rows themselves say."""
        [(first, last, has_unit, deleted, lowest, highest)] = self.run("fingerprint", self.quoted)
        highest, has_applied = highest or Status.APPLIED.value, lowest == Status.APPLIED.value
        progress = replace(entry.progress, grid=entry.recorded_grid) if entry else Progress()
        spans = list(progress.filled)
        if spans and spans[0] != ALL_TIME:
            ends_agree = first == spans[0].start and last is not None and spans[-1].start <= last < spans[-1].end
        else:
            ends_agree = has_unit == bool(spans) and first is None
        if entry and entry.ours and ends_agree and deleted == entry.rows_deleted and not in_full:
            return Survey(progress, False, deleted, highest, has_applied)
        filled = self.coverage(*Status)
        return Survey(replace(progress, filled=filled), bool(filled), deleted, highest, has_applied)

    def coverage(self, *statuses: Status) -> Spans:
        return self._coverage(ALL_TIME, statuses, "true")

    def applied_among(self, spans: Spans) -> Spans:
        """Returns the part of the spans that is applied. It is quick where none is."""
        hits = [span for span in spans.or_hull() if self.rows([Status.APPLIED], span, limit=1)]
        return spans & Spans(found for span in hits for found in self._coverage(span, [Status.APPLIED], "true"))

    def unknown_to_ledger(self, spans: Spans, trusted: Spans | None, after: datetime = ALL_TIME.start) -> Spans:
        """Returns the part of the spans that is applied, and that no ledger has seen land or has `trusted` before."""
        condition = f"NOT ({self._parts['in_ledger']}) AND coalesce(applied_at >= '{after.isoformat()}', true)"
        spans -= trusted or Spans()
        return spans & Spans(
            found for span in spans.or_hull() for found in self._coverage(span, [Status.APPLIED], condition)
        )

    def has_rows_among(self, spans: Spans) -> bool:
        return any(self.rows(Status, span, limit=1) for span in spans.or_hull())

    def requests(self, *, with_reloads: bool) -> list[Row]:
        return _rows(self.run("requests", with_reloads))

    def request(self, span: TZInterval, run_id: UUID, *, rows_are_gone: bool) -> None:
        """Resets the rows that have been started. The model's next run tells its ledger."""
        self.run("request", span.start, span.end, run_id, ROWS_ARE_GONE if rows_are_gone else None)

    def forget_requests(self, tokens: Collection[UUID | None]) -> None:
        self.run("forget_requests", list(tokens))

    def rows(self, statuses: Iterable[Status], span: TZInterval = ALL_TIME, limit: int | None = None) -> list[Row]:
        """The rows that overlap `span`, oldest first. `limit` applies to each status."""
        return _rows(self.run("rows", span.start, span.end, _values(statuses), limit))

    def reloaded(self, after: datetime, *, and_newest: bool) -> list[Row]:
        """Returns the rows that were applied after that time, and may have been loaded more than once."""
        return _rows(self.run("reloaded", and_newest, after))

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

    def remove_open(self, windows: Collection[TZInterval]) -> None:
        self.run("remove_open", [it.start for it in windows], [it.end for it in windows])

    def remove_open_outside(self, span: TZInterval) -> bool:
        return bool(self.run("remove_open_outside", span.start, span.end))

    def reopen(self, span: TZInterval, run_id: UUID, statuses: Iterable[Status]) -> None:
        self.run("reopen", span.start, span.end, run_id, _values(statuses))

    def mark_applied(self, span: TZInterval, run_id: UUID, statuses: Iterable[Status]) -> int:
        """Marks the rows within a span that the ledger has. Returns their number."""
        return int(self.run("mark_applied", span.start, span.end, run_id, _values(statuses))[0][0])

    def mark_blocked(self, span: TZInterval, run_id: UUID, reason: str) -> None:
        self.run("mark_blocked", span.start, span.end, run_id, reason)

    def _coverage(self, span: TZInterval, statuses: Iterable[Status], condition: str) -> Spans:
        # Whatever the model is now, its rows may be from when it had windows, or had none.
        overlapping = "true" if span == ALL_TIME else self._parts["overlapping"]
        sql = SQL["coverage"].format(table=self.quoted, overlapping=overlapping, condition=condition)
        return Spans(_window(*row) for row in self.store.backend.bound(sql, span.start, span.end, _values(statuses)))


def _epoch_array(moments: Iterable[datetime]) -> str:
    """Many times quicker than having the driver adapt each datetime."""
    return "{" + ",".join(map(str, map(datetime.timestamp, moments))) + "}"


def _rows(found: list[tuple[Any, ...]]) -> list[Row]:
    return [Row(_window(row[0], row[1]), _STATUS[row[2]], *row[3:]) for row in found]


def _values(statuses: Iterable[Status]) -> list[str]:
    return [status.value for status in statuses]


def _window(since: datetime | None, until: datetime | None) -> TZInterval:
    return known_window(since.astimezone(UTC), until.astimezone(UTC)) if since and until else ALL_TIME
