"""Merging on a key. ON CONFLICT is always right, but pays for every row as if it might meet a rival.

So many rows first try a quicker way under a savepoint, and fall back on it if a key turns out to be taken.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from psycopg import errors

from bollhav.backend.keys import are_distinct
from bollhav.backend.value_types import Kind, LiveColumn
from bollhav.definition.dialect import TableName

if TYPE_CHECKING:
    import pyarrow as pa

    from bollhav.postgres.backend import PostgresBackend

_MANY_ROWS = 2000
_HAS_MERGE = 150000
_ROOM_TO_JOIN = "SELECT set_config(name, '128MB', true) FROM pg_settings WHERE name = 'work_mem' AND source = 'default'"
_COUNTED = (Kind.INTEGER, Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)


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
    # Rows are compared by their bytes, which works for types that have no `=`.
    differs = f"record_image_ne(ROW({names(others, 'present.')}), ROW({names(others, 'excluded.')}))"
    update = f"UPDATE SET ({names(others)}) = ROW({names(others, 'excluded.')})"
    merge = (
        f"{_ROOM_TO_JOIN}; ANALYZE {source} ({names(key)}); MERGE INTO {target} AS present USING {source} AS excluded "
        f"ON ({names(key, 'present.')}) = ({names(key, 'excluded.')}) "
        + f"WHEN MATCHED AND {differs} THEN {update} " * bool(others)
        + f"WHEN NOT MATCHED THEN INSERT ({names(every)}) VALUES ({names(every, 'excluded.')})"
    )
    may_merge = rows >= _MANY_ROWS and backend.conn.info.server_version >= _HAS_MERGE
    if not (may_merge and _unless_a_key_is_taken(backend, lambda: backend.execute(merge))):
        backend.execute(
            f"INSERT INTO {target} AS present ({names(every)}) SELECT {names(every)} FROM {source} "
            f"ON CONFLICT ({names(key)}) DO {f'{update} WHERE {differs}' if others else 'NOTHING'}"
        )


def load_new(
    backend: PostgresBackend,
    table: TableName,
    key: Sequence[LiveColumn],
    rows: pa.Table,
    load: Callable[[pa.Table], None],
) -> pa.Table:
    """Loads the rows whose keys lie beyond all that the table has in their range, and returns the others."""
    if rows.num_rows < _MANY_ROWS or any(column.type.kind not in (*_COUNTED, Kind.TEXT) for column in key):
        return rows
    import pyarrow as pa
    import pyarrow.compute as pc

    extremes = [extreme for column in key for extreme in pc.min_max(rows[column.name]).as_py().values()]
    types = [(backend.dialect.quote(column.name), column.type.sql) for column in key]
    within = " AND ".join(
        f"{name} BETWEEN ${2 * at + 1}::{sql} AND ${2 * at + 2}::{sql}" for at, (name, sql) in enumerate(types)
    )
    [(top,)] = backend.bound(f"SELECT max({types[0][0]}) FROM {backend.dialect.table(table)} WHERE {within}", *extremes)
    new, others, first = rows, rows.slice(0, 0), rows[key[0].name]
    if top is not None:
        if key[0].type.kind is Kind.TEXT:  # the server's order is not ours
            return rows
        is_beyond = pc.greater(first, pa.scalar(top, first.type))
        if pc.sum(is_beyond).as_py() < _MANY_ROWS:
            return rows
        new, others = rows.filter(is_beyond), rows.filter(pc.invert(is_beyond))
    loaded = are_distinct(new, [column.name for column in key]) and _unless_a_key_is_taken(backend, lambda: load(new))
    return others if loaded else rows


def _unless_a_key_is_taken(backend: PostgresBackend, attempt: Callable[[], object]) -> bool:
    try:
        with backend.conn.transaction():
            attempt()
    except (errors.UniqueViolation, errors.FeatureNotSupported):  # MERGE does not take a table with rules
        return False
    return True
