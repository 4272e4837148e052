"""One environment's state schema, on one connection."""

from __future__ import annotations

from datetime import datetime
from typing import Any
from uuid import UUID

from bollhav.definition.dialect import TableName
from bollhav.definition.names import NameIndex
from bollhav.definition.target import with_suffix
from bollhav.errors import StateError, did_you_mean
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.owed import Progress
from bollhav.postgres.backend import PostgresBackend
from bollhav.postgres.connection import shares_sessions, storable, storable_json
from bollhav.postgres.named_sql import named_statements
from bollhav.state.library import FORMAT_VERSION, Description, Entry, name_digest
from bollhav.writing.tables import ddl_lock, ensure_schema

SCHEMA = "z_bollhav"

_DDL = named_statements(__package__, "schema.sql")
_SQL = named_statements(__package__, "store.sql")


class StateStore:
    """`conn` is a psycopg connection in autocommit. Reading needs no right to write, and creates nothing."""

    def __init__(self, conn: Any, suffix: str | None = None) -> None:
        self.backend = PostgresBackend(conn)
        self.suffix = suffix
        self.schema = with_suffix(SCHEMA, suffix)
        self.backend.dialect.check_name(self.schema, "the state schema")
        self.quoted = self.backend.dialect.quote(self.schema)
        self._has_library = False
        self._format = 0  # where only other programs have written the schema
        self._has_own_session = False

    def exists(self) -> bool:
        """Whether there is a library to read."""
        if self._format != FORMAT_VERSION:
            present = {name for (name,) in self._run("tables_present", self.schema)}
            version = self._run("format_version")[0][0] if "format" in present else 0
            if version > FORMAT_VERSION:
                raise StateError(f"{self.schema} has format {version}, from a later release; upgrade this one")
            self._has_library, self._format = "library" in present, version
        return self._has_library

    def require_own_session(self) -> None:
        """Advisory locks belong to a session, so they mean nothing where sessions are shared."""
        if not self._has_own_session and shares_sessions(self.backend.conn):
            raise StateError(
                "the state connection goes through a pooler in transaction mode, which voids advisory locks; "
                "connect to Postgres directly, or through a pool in session mode"
            )
        self._has_own_session = True

    def ensure(self) -> None:
        """Creates the schema, or brings it up to this release's format."""
        if not self.is_up_to_date():
            with self.backend.transaction(ddl_lock(self.schema)):
                if not self.is_up_to_date():
                    ensure_schema(self.backend, self.schema, self.suffix)
                    self._upgrade()

    def ensure_model_table(self, name: str, table: TableName) -> None:
        """Call it in a transaction that holds the model's lock."""
        names = {"table": self.backend.dialect.table(table), "digest": name_digest(name)}
        live = self.backend.describe(table)
        if live is None:
            self.backend.execute(_DDL["create_model_table"].format(**names))
        if live is None or "row_count" not in live.columns:
            self.backend.execute(_DDL["extend_model_table"].format(**names))

    def entry(self, full_name: str) -> Entry | None:
        return next(iter(self._entries("full_name = $1", full_name)), None)

    def entries(self) -> list[Entry]:
        return self._entries("true")

    def find(self, name: str) -> Entry | None:
        """The model that a name means, where the name may leave out the catalog."""
        return self.entry(name) or (self.entry(found) if (found := NameIndex(self.names()).find(name)) else None)

    def names(self) -> list[str]:
        return [name for (name,) in self._run("names")] if self.exists() else []

    def near_names(self, name: str) -> str:
        """A suggestion for a name that is not registered."""
        return did_you_mean(name, (".".join(it.split(".")[-1 - name.count(".") :]) for it in self.names()))

    def register(self, name: str, table: TableName, it: Description, *, snapshot: bool = False) -> None:
        """`snapshot` is no part of the description, which every tick works out, as it takes parsing the query."""
        sources = storable_json(self.backend.conn, it.sources)
        metadata = storable_json(self.backend.conn, {**it.metadata, "snapshot": snapshot})
        values = (it.model_type, table.schema, table.name, it.temporality, it.fixed_intervals, metadata)
        self._run("register", name, it.upstream, sources, *values)

    def save_progress(self, name: str, progress: Progress, rows_deleted: int) -> None:
        values = (progress.horizon, progress.query_digest, progress.reset_key, rows_deleted)
        filled, trusted = as_bounds(progress.filled), as_bounds(progress.trusted)
        self._run("save_progress", name, progress.grid, filled, *values, trusted, FORMAT_VERSION)

    def add_reset(self, name: str, spans: Spans, token: UUID) -> None:
        """Notes a reset of time that has no started row, but that a run with no state may have loaded."""
        self._run("add_reset", name, as_bounds(spans), token)

    def forget_resets(self, name: str, token: UUID) -> None:
        """Forgets what `add_reset` has noted, unless a later reset than this one is among it."""
        self._run("forget_resets", name, token)

    def record_error(
        self, name: str, run_id: UUID, unit: TZInterval | None, kind: str, message: str, trace: str
    ) -> None:
        since, until = (unit.start, unit.end) if unit and unit != ALL_TIME else (None, None)
        message, trace = storable(self.backend.conn, message), storable(self.backend.conn, trace)
        self._run("record_error", name, run_id, since, until, kind, message, trace)

    def _upgrade(self) -> None:
        steps = {0: ["create_shared_tables"], 1: ["upgrade_format_1"], 2: []}[self._format]
        for step in (*steps, "upgrade_format_2"):
            self.backend.execute(_DDL[step].format(schema=self.quoted))
        for (grant,) in self.backend.bound(_DDL["grants_like_progress"], self.schema, ["last_runs", "notices"]):
            self.backend.execute(grant)

    def is_up_to_date(self) -> bool:
        """Returns whether the schema is there, in this release's format."""
        return self.exists() and self._format == FORMAT_VERSION

    def _entries(self, which: str, *values: object) -> list[Entry]:
        if not self.exists():
            return []
        progress = f"{self.quoted}.progress" if self._format else _SQL["no_progress"]
        sql = _SQL["entries"].format(
            schema=self.quoted,
            progress=progress,
            trusted="trusted" if self._format >= 2 else "NULL::timestamptz[]",
            table_format="table_format" if self._format >= 3 else self._format,
            looked_at=_SQL["looked_at"].format(schema=self.quoted) if self._format >= 3 else "NULL::timestamptz",
            resets="reset_spans, reset_token" if self._format >= 3 else "NULL::timestamptz[], NULL::uuid",
            which=which,
        )
        return [_entry(*row) for row in self.backend.bound(sql, *values)]

    def _run(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        return self.backend.bound(_SQL[statement].format(schema=self.quoted), *values)


def _entry(name: str, *row: Any) -> Entry:
    upstream, sources, model_type, schema, table, temporality, fixed, metadata, last_seen, seen_lately = row[:10]
    grid, filled, horizon, query_digest, reset_key, ours, rows_deleted, trusted, table_format, looked_at = row[10:-2]
    reset_spans, reset_token = row[-2:]
    metadata = metadata or {}
    is_snapshot = bool(metadata.pop("snapshot", False))
    trusted_spans = None if trusted is None else as_spans(trusted)
    return Entry(
        name,
        Description(upstream or [], sources or [], model_type, temporality, fixed, metadata),
        TableName(schema, table) if table else None,
        last_seen,
        seen_lately,
        Progress(grid, as_spans(filled or []), horizon, query_digest, reset_key, trusted_spans),
        bool(ours),
        rows_deleted,
        is_snapshot,
        table_format if ours else 0,
        looked_at,
        unstarted_reset=(reset_token, as_spans(reset_spans)) if reset_token else None,
    )


def as_bounds(spans: Spans | None) -> list[datetime] | None:
    """Returns spans as state stores them: the start and the end of each, in one array."""
    return None if spans is None else [bound for span in spans for bound in (span.start, span.end)]


def as_spans(bounds: list[datetime]) -> Spans:
    return Spans(map(TZInterval, bounds[::2], bounds[1::2]))
