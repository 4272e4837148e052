"""Claiming windows: each one's advisory lock, and its row's way from running to applied or error.

The lock stops two workers from doing the same work. The token on the row stops a worker from committing a window that
has been reset, or taken over, since it began.
"""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from uuid import UUID, uuid4

import psycopg

from bollhav.errors import ModelLockedError
from bollhav.intervals import TZInterval
from bollhav.planning.owed import Status
from bollhav.postgres.backend import PostgresBackend, lock_key
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

Watch = tuple[StateTable, TZInterval]  # a span of an upstream that must still be applied


class Refusal(Enum):
    HELD_ELSEWHERE = auto()
    NOT_OWED = auto()
    UPSTREAM_CHANGED = auto()


def unit_lock(table: StateTable, window: TZInterval) -> int:
    return lock_key(table.store.schema, table.name, window.start.timestamp(), window.end.timestamp())


class Claims:
    """The windows that one connection has claimed for its next commit."""

    def __init__(self, backend: PostgresBackend, table: StateTable, run_id: UUID) -> None:
        self.backend, self._table, self._run_id = backend, table, run_id
        self._statements: dict[tuple[str, ...], str] = {}
        self._rows: list[str] = []  # for each claim, a condition that picks its row for as long as it holds
        self._locks: list[int] = []
        self._spent_locks: list[int] = []

    def claim(self, window: TZInterval, watches: Sequence[Watch]) -> Refusal | None:
        """Adds a window to the claims, or says why not."""
        key, token = unit_lock(self._table, window), uuid4()
        bounds = [bound for _, span in watches for bound in (span.start, span.end)]
        spent = self._spent_locks.pop() if self._spent_locks else None
        self._locks.append(key)  # first, so that it is released if the statement is interrupted
        [(held, unsettled, row_id)] = self.backend.bound(
            self._claim_sql(watches), window.start, window.end, key, self._run_id, token, spent, *bounds
        )
        if row_id is not None:
            # Spelt so that the planner can only go by the id: the status index is full of dead `running` entries.
            self._rows.append(f"id = {row_id} AND (status, receipt) IS NOT DISTINCT FROM ('running', '{token}')")
            return None
        self._locks.pop()
        if not held:
            return Refusal.HELD_ELSEWHERE
        self._spent_locks.append(key)
        return Refusal.UPSTREAM_CHANGED if unsettled else Refusal.NOT_OWED

    def hold(self) -> bool:
        """Returns whether all the claims still hold."""
        return all(self.backend.rows(self._table.sql("holds_claim", claimed=row)) for row in self._rows)

    def seal_sql(self) -> str:
        """Returns the statements that mark the claimed windows applied. They fail if a claim is lost."""
        return "; ".join(self._table.sql("seal", claimed=row) for row in self._rows)

    def seal(self) -> None:
        """Marks the claimed windows applied after they have landed. One that was reset meanwhile stays owed."""
        for row in self._rows:
            with suppress(psycopg.errors.UndefinedObject):
                self.backend.execute(self._table.sql("seal", claimed=row))
        self.done()

    def give_up(self, status: Status) -> None:
        for row in self._rows:
            self.backend.bound(self._table.sql("give_up", claimed=row), status.value)
        self.release()

    def done(self) -> None:
        """Ends the claims. The next ones let go of their locks on the way."""
        self._spent_locks += self._locks
        self._rows, self._locks = [], []

    def release(self) -> None:
        self.done()
        while self._spent_locks:
            _unlock(self.backend, self._spent_locks.pop())

    def _claim_sql(self, watches: Sequence[Watch]) -> str:
        tables = tuple(table.quoted for table, _ in watches)
        if tables not in self._statements:
            probes = [
                table.sql("has_open_window" if table.windowed else "has_open_unit", since=f"${at}", until=f"${at + 1}")
                for at, (table, _) in zip(range(7, 7 + 2 * len(watches), 2), watches, strict=True)
            ]
            self._statements[tables] = self._table.sql("claim", unsettled=f"({' OR '.join(probes) or 'false'})")
        return self._statements[tables]


class SoleRunner:
    """The lock of a model that has `allow_concurrent_runs=False`, held for the `with` block."""

    def __init__(self, store: StateStore, name: str) -> None:
        self._store, self._name, self._key = store, name, lock_key(store.schema, name)

    def __enter__(self) -> None:
        if not self._store.backend.bound("SELECT pg_try_advisory_lock($1::bigint)", self._key)[0][0]:
            raise ModelLockedError(f"{self._name}: another runner holds it, and it has allow_concurrent_runs=False")

    def __exit__(self, *_: object) -> None:
        _unlock(self._store.backend, self._key)


def _unlock(backend: PostgresBackend, key: int) -> None:
    with suppress(psycopg.OperationalError):  # a connection that is gone has let go of its locks
        backend.bound("SELECT pg_advisory_unlock($1::bigint)", key)
