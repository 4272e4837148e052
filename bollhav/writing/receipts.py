"""Proof, in the target database, that a unit landed. It commits together with the unit's rows.

Each schema has one table of receipts. A receipt's `scope` says what it answers for:

- `claim:<token>`: one attempt under a state store on another connection. It is deleted once state says applied.
- `landed`: all that a stateless APPEND model holds. Windows that touch are merged, so these stay few.
- `applied`: what state said of an APPEND model when it last loaded, for a run that has no such state.
- `run:<digest>`: one orchestrator run that appends on purpose what is there already. It is kept for 400 days.
"""

from collections.abc import Collection, Iterable
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from uuid import UUID

from bollhav.definition.dialect import TableName, digest
from bollhav.definition.target import Target
from bollhav.intervals import Spans, TZInterval
from bollhav.writing.backend import Backend
from bollhav.writing.tables import ddl_lock, ensure_schema

RECEIPTS = "z_bollhav_receipts"
LANDED = "landed"
APPLIED = "applied"

_KEEP_RUNS = timedelta(days=400)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class AlreadyLanded(Exception):
    """Another worker committed this unit first, so ours must roll back."""


def run_scope(run_key: str) -> str:
    return f"run:{digest(run_key)}"


class Receipts:
    """One target's receipts. Every value in these statements is a digest, a UUID or an integer of our making."""

    def __init__(self, backend: Backend, target: Target) -> None:
        self._backend, self._target = backend, target
        self._name = TableName(target.table.schema, RECEIPTS)
        self._table = backend.dialect.table(self._name)
        self._owner = digest(target.name)
        self._mine = f"FROM {self._table} WHERE target = '{self._owner}'"
        self._lock = f"receipts {target.table}"
        self._exists = False

    def exist(self) -> bool:
        self._exists = self._exists or self._backend.describe(self._name) is not None
        return self._exists

    def ensure(self) -> None:
        if not self.exist():
            self._backend.retry_on_conflict(self._create)
            self._exists = True

    def forget_all(self) -> None:
        """For a table that is new or emptied."""
        if self.exist():
            self._backend.execute(f"DELETE {self._mine}")

    # Under a state store

    def has_claim(self, token: UUID) -> bool:
        return self.exist() and bool(self._backend.rows(f"SELECT 1 {self._mine} AND scope = 'claim:{token}'"))

    def add_claim(self, token: UUID, unit: TZInterval) -> None:
        try:
            self._insert(f"claim:{token}", unit)
        except Exception as error:
            if self._backend.is_duplicate_key(error):
                raise AlreadyLanded from error
            raise

    def claims(self) -> set[UUID]:
        rows = self._backend.rows(f"SELECT scope {self._mine} AND scope LIKE 'claim:%'")
        return {UUID(scope.removeprefix("claim:")) for (scope,) in rows}

    def forget_claims(self, tokens: Collection[UUID]) -> None:
        scopes = [f"'claim:{token}'" for token in tokens]
        for first in range(0, len(scopes), 500):
            self._backend.execute(f"DELETE {self._mine} AND scope IN ({', '.join(scopes[first : first + 500])})")

    # With no state store

    def coverage(self, scope: str, touching: TZInterval) -> Spans:
        if not self.exist():
            return Spans()
        rows = self._backend.rows(f"SELECT since_us, until_us {self._touching(scope, touching)}")
        return Spans(TZInterval(_EPOCH + since * _MICROSECOND, _EPOCH + until * _MICROSECOND) for since, until in rows)

    def landed(self, touching: TZInterval, scopes: Collection[str] = (LANDED, APPLIED)) -> Spans:
        """What earlier runs have appended. Nothing, once somebody has emptied the table."""
        is_empty = f"NOT EXISTS (SELECT 1 FROM {self._backend.dialect.table(self._target.table)})"

        def recorded() -> Spans:
            return Spans(span for scope in scopes for span in self.coverage(scope, touching))

        if (spans := recorded()) and self._backend.rows(f"SELECT 1 WHERE {is_empty}"):
            self._rewrite(f"scope IN ('{LANDED}', '{APPLIED}') AND {is_empty}")
            return recorded()
        return spans

    def record_applied(self, applied: Spans) -> None:
        self.ensure()
        self._rewrite(f"scope = '{APPLIED}'", applied)

    def cover(self, scope: str, unit: TZInterval, *, once: bool) -> None:
        """Adds the unit to a scope's coverage. With `once`, no part of it may be there yet."""
        self._backend.lock(self._lock)
        neighbours = self.coverage(scope, unit)
        if once and neighbours.overlaps(unit):
            raise AlreadyLanded
        if neighbours:
            self._backend.execute(f"DELETE {self._touching(scope, unit)}")
        self._insert(scope, (neighbours | [unit]).hull or unit)

    def forget_old_runs(self, now: datetime) -> None:
        self._backend.execute(
            f"DELETE {self._mine} AND scope LIKE 'run:%' AND written_us < {_micros(now - _KEEP_RUNS)}"
        )

    def _rewrite(self, outdated: str, applied: Iterable[TZInterval] = ()) -> None:
        def under_lock() -> None:
            with nullcontext() if self._backend.in_transaction else self._backend.transaction():
                self._backend.lock(self._lock)  # so that no unit lands between the look and the delete
                self._backend.execute(f"DELETE {self._mine} AND {outdated}")
                for span in applied:
                    self._insert(APPLIED, span)

        self._backend.retry_on_conflict(under_lock)

    def _create(self) -> None:
        with self._backend.transaction(ddl_lock(self._name.schema)):
            if not self.exist():
                ensure_schema(self._backend, self._name.schema, self._target.suffix)
                self._backend.execute(
                    f"CREATE TABLE {self._table} (target CHAR(16) NOT NULL, scope VARCHAR(64) NOT NULL, "
                    "since_us BIGINT NOT NULL, until_us BIGINT NOT NULL, written_us BIGINT NOT NULL, "
                    "PRIMARY KEY (target, scope, since_us))"
                )

    def _touching(self, scope: str, span: TZInterval) -> str:
        since, until = _micros(span.start), _micros(span.end)
        return f"{self._mine} AND scope = '{scope}' AND since_us <= {until} AND until_us >= {since}"

    def _insert(self, scope: str, span: TZInterval) -> None:
        self._backend.execute(
            f"INSERT INTO {self._table} (target, scope, since_us, until_us, written_us) VALUES ('{self._owner}', "
            f"'{scope}', {_micros(span.start)}, {_micros(span.end)}, {_micros(datetime.now(UTC))})"
        )


def _micros(moment: datetime) -> int:
    # Integers mean the same to every database and driver; their timestamps do not.
    return (moment - _EPOCH) // _MICROSECOND
