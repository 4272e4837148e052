"""Merging on a key. ON CONFLICT is always right, but pays for every row as if it might meet a rival.

So many rows first try a quicker way under a savepoint, and fall back on it if a key turns out to be taken.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from psycopg import errors

from bollhav.definition.dialect import TableName
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.keys import are_distinct

if TYPE_CHECKING:
    import pyarrow as pa

    from bollhav.postgres.backend import PostgresBackend

MANY_ROWS = 2000
_HAS_MERGE = 150000
_ROOM_TO_JOIN = "SELECT set_config(name, '128MB', true) FROM pg_settings WHERE name = 'work_mem' AND source = 'default'"
_ORDERED = (Kind.INTEGER, Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ, Kind.TEXT, Kind.DECIMAL)


def prepare_to_join(backend: PostgresBackend, stage: TableName, key: Sequence[str], rows: int) -> None:
    if rows >= MANY_ROWS:
        backend.execute(f"{_ROOM_TO_JOIN}; ANALYZE {backend.dialect.table(stage)} ({backend.names(key)})")


def changed_rows_sql(
    backend: PostgresBackend,
    table: TableName,
    stage: TableName,
    columns: Sequence[LiveColumn],
    key: Sequence[str],
    rows: int,
) -> str:
    target, source, names = backend.dialect.table(table), backend.dialect.table(stage), backend.names
    same_key = f"({names(key, 'present.')}) = ({names(key, 'incoming.')})"
    present = f"{target} AS present ON {same_key}"
    if rows < MANY_ROWS:  # such a stage has no statistics, and the planner might read the whole target for it
        present = f"LATERAL (SELECT * FROM {target} AS present WHERE {same_key} OFFSET 0) AS present ON true"
    differs = differs_sql(
        backend, [column.name for column in columns if column.name not in key], "present.", "incoming."
    )
    return f"{source} AS incoming LEFT JOIN {present} WHERE ({names(key[:1], 'present.')} IS NULL OR {differs})"


def differs_sql(backend: PostgresBackend, columns: Sequence[str], one: str, other: str) -> str:
    # Rows are compared by their bytes, which works for types that have no `=`.
    return f"record_image_ne(ROW({backend.names(columns, one)}), ROW({backend.names(columns, other)}))"


def upsert(
    backend: PostgresBackend,
    table: TableName,
    stage: TableName,
    columns: Sequence[LiveColumn],
    key: Sequence[str],
    rows: int,
) -> None:
    target, source, names = backend.dialect.table(table), backend.dialect.table(stage), backend.names
    every = [column.name for column in columns]
    others = [name for name in every if name not in key]
    differs = differs_sql(backend, others, "present.", "excluded.")
    update = f"UPDATE SET ({names(others)}) = ROW({names(others, 'excluded.')})"
    merge = (
        f"MERGE INTO {target} AS present USING {source} AS excluded "
        f"ON ({names(key, 'present.')}) = ({names(key, 'excluded.')}) "
        + f"WHEN MATCHED AND {differs} THEN {update} " * bool(others)
        + f"WHEN NOT MATCHED THEN INSERT ({names(every)}) VALUES ({names(every, 'excluded.')})"
    )
    may_merge = rows >= MANY_ROWS and backend.conn.info.server_version >= _HAS_MERGE
    if not (may_merge and _unless_a_key_is_taken(backend, lambda: backend.execute(merge))):
        backend.execute(
            f"INSERT INTO {target} AS present ({names(every)}) SELECT {names(every)} FROM {source} "
            f"ON CONFLICT ({names(key)}) DO {f'{update} WHERE {differs}' if others else 'NOTHING'}"
        )


def load_if_new(
    backend: PostgresBackend,
    table: TableName,
    key: Sequence[LiveColumn],
    rows: pa.Table,
    load: Callable[[], None],
    lock: str | None,
) -> bool:
    """Loads the rows straight into the table where it has none in the range of their keys."""
    ordered = [column for column in key if column.type.kind in _ORDERED]
    if rows.num_rows < MANY_ROWS or ordered != list(key):
        return False
    import pyarrow.compute as pc

    extremes = [extreme for column in key for extreme in pc.min_max(rows[column.name]).as_py().values()]
    types = [(backend.dialect.quote(column.name), column.type.sql) for column in key]
    within = " AND ".join(
        f"{name} BETWEEN ${2 * at + 1}::{sql} AND ${2 * at + 2}::{sql}" for at, (name, sql) in enumerate(types)
    )
    if backend.bound(f"SELECT 1 FROM {backend.dialect.table(table)} WHERE {within} LIMIT 1", *extremes):
        return False
    if not are_distinct(rows, [column.name for column in key]):
        return False
    return (lock is None or backend.try_lock(lock)) and _unless_a_key_is_taken(backend, load)


def _unless_a_key_is_taken(backend: PostgresBackend, attempt: Callable[[], object]) -> bool:
    try:
        with backend.conn.transaction():
            attempt()
    except (errors.UniqueViolation, errors.FeatureNotSupported):  # MERGE does not take a table with rules
        return False
    return True
