"""Claiming one unit at a time: its advisory lock, and its row's way from running to applied or error."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID, uuid4

import psycopg

from bollhav.errors import ModelLockedError
from bollhav.intervals import TZInterval
from bollhav.planning.owed import Status
from bollhav.postgres.backend import lock_key
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

_LOST = "bollhav: the claim on this unit is lost"

Watch = tuple[StateTable, TZInterval]  # a stretch of an upstream that must still be applied


class Refusal(Enum):
    HELD_ELSEWHERE = auto()
    NOT_OWED = auto()
    UPSTREAM_CHANGED = auto()


@dataclass(frozen=True)
class Claim:
    token: UUID  # the key of the unit's receipt
    tried_before: bool
    row: str  # a condition that picks the row for as long as the claim holds


def unit_lock(table: StateTable, unit: TZInterval) -> int:
    return lock_key(table.store.schema, table.name, unit.start.timestamp(), unit.end.timestamp())


class Claims:
    def __init__(self, table: StateTable, run_id: UUID, *, durable: bool) -> None:
        """A claim need not be `durable` where the unit's own commit, on the same server, flushes it."""
        self._table, self._run_id = table, run_id
        self._backend = table.store.backend
        self._relax_commit = "" if durable else ", set_config('synchronous_commit', 'off', true)"
        self._statements: dict[tuple[str, ...], str] = {}
        self._held: int | None = None

    def claim(self, unit: TZInterval, watches: Sequence[Watch]) -> Claim | Refusal:
        key = unit_lock(self._table, unit)
        fresh = uuid4()
        bounds = [bound for _, span in watches for bound in (span.start, span.end)]
        previous, self._held = self._held, key
        [(held, unsettled, row_id, token)] = self._backend.bound(
            self._claim_sql(watches), unit.start, unit.end, key, self._run_id, fresh, previous, *bounds
        )
        if not held:
            self._held = None
            return Refusal.HELD_ELSEWHERE
        if token is None:
            return Refusal.UPSTREAM_CHANGED if unsettled else Refusal.NOT_OWED
        # Spelt so that the planner can only go by the id: the status index is full of dead `running` entries.
        row = (
            f"id = {row_id} AND (status, run_id, receipt) IS NOT DISTINCT FROM ('running', '{self._run_id}', '{token}')"
        )
        return Claim(token, token != fresh, row)

    def holds(self, claim: Claim) -> bool:
        """An answer also proves that this connection, and so the lock, is alive."""
        return bool(self._backend.rows(self._table.sql("holds_claim", claimed=claim.row)))

    def seal_sql(self, claim: Claim) -> str:
        """Marks the unit applied, or raises the error that `is_lost` knows."""
        return self._table.sql("seal", claimed=claim.row, lost=_LOST)

    def seal(self, claim: Claim) -> None:
        """For a unit that has landed. If it was reset meanwhile, it stays owed."""
        try:
            self._backend.execute(self.seal_sql(claim))
        except psycopg.Error as error:
            if not self.is_lost(error):
                raise

    @staticmethod
    def is_lost(error: BaseException) -> bool:
        return isinstance(error, psycopg.errors.UndefinedObject) and _LOST in str(error)

    def give_up(self, claim: Claim, status: Status) -> None:
        self._backend.bound(self._table.sql("give_up", claimed=claim.row), status.value)
        self.release()

    def release(self) -> None:
        if self._held is not None:
            _unlock(self._table.store, self._held)
            self._held = None

    def _claim_sql(self, watches: Sequence[Watch]) -> str:
        tables = tuple(table.quoted for table, _ in watches)
        if tables not in self._statements:
            probes = [
                table.sql("has_open_window" if table.windowed else "has_open_unit", since=f"${at}", until=f"${at + 1}")
                for at, (table, _) in zip(range(7, 7 + 2 * len(watches), 2), watches, strict=True)
            ]
            unsettled = f"({' OR '.join(probes) or 'false'})"
            self._statements[tables] = self._table.sql("claim", unsettled=unsettled, relax_commit=self._relax_commit)
        return self._statements[tables]


class SoleRunner:
    """The lock of a model that has `allow_concurrent_runs=False`, held for the `with` block."""

    def __init__(self, store: StateStore, name: str) -> None:
        self._store, self._name, self._key = store, name, lock_key(store.schema, name)

    def __enter__(self) -> None:
        if not self._store.backend.bound("SELECT pg_try_advisory_lock($1::bigint)", self._key)[0][0]:
            raise ModelLockedError(f"{self._name}: another runner holds it, and it has allow_concurrent_runs=False")

    def __exit__(self, *_: object) -> None:
        _unlock(self._store, self._key)


def _unlock(store: StateStore, key: int) -> None:
    with suppress(psycopg.OperationalError):  # a connection that is gone has let go of its locks
        store.backend.bound("SELECT pg_advisory_unlock($1::bigint)", key)
