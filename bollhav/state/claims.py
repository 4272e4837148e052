"""Claiming windows: an advisory lock for each claim, and the rows' way from running to applied or error.

The lock stops two workers from doing the same work. The token on the row stops a worker from committing a window that
has been reset, or taken over, since it began.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from secrets import randbits
from typing import Any
from uuid import UUID, uuid4

import psycopg

from bollhav.errors import ModelLockedError
from bollhav.intervals import TZInterval
from bollhav.planning.owed import Status
from bollhav.postgres.backend import PostgresBackend, lock_key
from bollhav.postgres.connection import storable
from bollhav.postgres.raising import RaisedOnPurpose, raising_sql
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable
from bollhav.writing.statements import Statement

Watch = tuple[StateTable, TZInterval]  # a span of an upstream that must still be applied

# Spelt so that the planner can only go by the id: the status index is full of dead `running` entries.
_IS_OURS = "(status, receipt) IS NOT DISTINCT FROM ('running', {token})"
_FIRST_WATCH = 7  # the number of the first parameter that is a bound of a watch


class Refusal(Enum):
    HELD_ELSEWHERE = auto()
    NOT_OWED = auto()
    UPSTREAM_CHANGED = auto()


def window_lock(table: StateTable, window: TZInterval) -> int:
    return lock_key(table.store.schema, table.name, window.start.timestamp(), window.end.timestamp())


class Claims:
    """The windows that one connection has claimed for its next commit. It holds one claim at a time."""

    def __init__(self, backend: PostgresBackend, table: StateTable, run_id: UUID) -> None:
        self.backend, self._table, self._run_id = backend, table, run_id
        self._statements: dict[tuple[str, ...], str] = {}
        self._ids: dict[TZInterval, int] = {}  # the claimed windows' rows
        self._token = uuid4()
        is_claimed = f"id = $1::bigint AND {_IS_OURS.format(token='$2::uuid')}"
        self._seal_one = self._seal_sql(claimed=is_claimed, windows="1", rows="$3::bigint", counts="")
        self._lock: int | None = None  # it is let go of by the next claim, which saves a round trip

    def claim(self, window: TZInterval, watches: Sequence[Watch]) -> Refusal | None:
        """Claims one window, or says why not."""
        [(held, unsettled, row_id, is_running)] = self._ask("claim", window, window_lock(self._table, window), watches)
        if row_id is not None:
            self._ids = {window: row_id}
            return None
        if is_running or not held:
            return Refusal.HELD_ELSEWHERE
        return Refusal.UPSTREAM_CHANGED if unsettled else Refusal.NOT_OWED

    def claim_group(self, windows: Sequence[TZInterval], watches: Sequence[Watch]) -> list[TZInterval]:
        """Claims the first of some windows that follow one another, as far as they are free, and returns those."""
        span = TZInterval(windows[0].start, windows[-1].end)
        [(_, ids, starts, ends)] = self._ask("claim_group", span, randbits(63), watches)
        row_ids = {(start, end): row_id for row_id, start, end in zip(ids or (), starts or (), ends or (), strict=True)}
        claimed = {}
        for window in windows:
            if (row_id := row_ids.pop((window.start.timestamp(), window.end.timestamp()), None)) is None:
                break
            claimed[window] = row_id
        self._ids = claimed
        self._hand_back(list(row_ids.values()), Status.PENDING)
        return list(claimed)

    def keep_only(self, windows: Iterable[TZInterval]) -> None:
        """Hands back the claimed windows that are not among these."""
        kept = {window: self._ids.pop(window) for window in windows}
        self._hand_back(list(self._ids.values()), Status.PENDING)
        self._ids = kept

    def hold(self) -> bool:
        """Returns whether the whole claim still holds."""
        held = self.backend.rows(self._table.sql("holds_claim", claimed=self._claimed(list(self._ids.values()))))
        return len(held) == len(self._ids)

    def sealing(self, rows: Mapping[TZInterval, int]) -> Statement:
        """Returns the statement that marks the windows applied, with their numbers of rows. It fails if one is lost."""
        ids, counts = list(self._ids.values()), [rows.get(window, "NULL") for window in self._ids]
        if len(ids) == 1:
            return Statement(self._seal_one, (str(ids[0]), f"'{self._token}'", str(counts[0])))
        given = f"FROM unnest({_integers(ids)}, {_integers(counts)}) AS landed (landed_id, landed_rows)"
        claimed = f"id = landed_id AND {self._is_ours}"
        return Statement(self._seal_sql(claimed=claimed, windows=str(len(ids)), rows="landed_rows", counts=given))

    def _seal_sql(self, **parts: str) -> str:
        return self._table.sql("seal", refusal=raising_sql("'the claim on this window is lost'"), **parts)

    def seal(self, rows: Mapping[TZInterval, int]) -> None:
        """Marks the windows applied after they have landed. If one was reset meanwhile, it is left to the next run."""
        try:
            self.backend.execute(str(self.sealing(rows)))
        except RaisedOnPurpose:
            self.give_up(Status.PENDING)
        self.done()

    def give_up(self, status: Status, reason: str | None = None) -> None:
        self._hand_back(list(self._ids.values()), status, reason)
        self.release()

    def done(self) -> None:
        """Ends the claim."""
        self._ids = {}

    def release(self) -> None:
        """Ends the claim, and lets go of its lock."""
        self._ids, key, self._lock = {}, self._lock, None
        if key is not None:
            _unlock(self.backend, key)

    @property
    def _is_ours(self) -> str:
        return _IS_OURS.format(token=f"'{self._token}'")

    def _claimed(self, ids: Sequence[int]) -> str:
        """Returns a condition that picks these rows, for as long as the claim holds."""
        picked = f"id = {ids[0]}" if len(ids) == 1 else f"id = ANY ({_integers(ids)})"
        return f"{picked} AND {self._is_ours}"

    def _hand_back(self, ids: Sequence[int], status: Status, reason: str | None = None) -> None:
        if ids:
            sql = self._table.sql("give_up", claimed=self._claimed(ids))
            self.backend.bound(sql, status.value, reason and storable(self.backend.conn, reason))

    def _ask(self, statement: str, span: TZInterval, key: int, watches: Sequence[Watch]) -> list[tuple[Any, ...]]:
        names = (statement, *(table.quoted for table, _ in watches))
        if names not in self._statements:
            probes = [
                table.sql("has_open_window" if table.windowed else "has_open_unit", since=f"${at}", until=f"${at + 1}")
                for at, (table, _) in zip(range(_FIRST_WATCH, _FIRST_WATCH + 2 * len(watches), 2), watches, strict=True)
            ]
            self._statements[names] = self._table.sql(statement, unsettled=f"({' OR '.join(probes) or 'false'})")
        bounds = [bound for _, watched in watches for bound in (watched.start, watched.end)]
        spent, self._lock, self._token = self._lock, key, uuid4()  # first, so that an interrupted claim is released
        values = (span.start, span.end, key, self._run_id, self._token, spent, *bounds)
        rows = self.backend.bound(self._statements[names], *values)
        if not rows[0][0]:
            self._lock = None
        return rows


class SoleRunner:
    """The lock of a model that has `allow_concurrent_runs=False`, held for the `with` block."""

    def __init__(self, store: StateStore, name: str) -> None:
        self._store, self._name, self._key = store, name, lock_key(store.schema, name)

    def __enter__(self) -> None:
        if not self._store.backend.bound("SELECT pg_try_advisory_lock($1::bigint)", self._key)[0][0]:
            raise ModelLockedError(f"{self._name}: another runner holds it, and it has allow_concurrent_runs=False")

    def __exit__(self, *_: object) -> None:
        _unlock(self._store.backend, self._key)


def _integers(values: Iterable[object]) -> str:
    return f"'{{{','.join(map(str, values))}}}'::bigint[]"


def _unlock(backend: PostgresBackend, key: int) -> None:
    with suppress(psycopg.OperationalError):  # a connection that is gone has let go of its locks
        backend.bound("SELECT pg_advisory_unlock($1::bigint)", key)
