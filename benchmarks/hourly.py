"""The hourly project of `programs/bollhav`, and its state."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.environments import OURS
from benchmarks.rig import Program, Rig, sql

END = datetime(2025, 1, 1, tzinfo=UTC)
YEAR = 8760


def hourly_project(rig: Rig, contender: str, dsn: str, *, hours: int, **settings: Any) -> Program:
    program = rig.program(contender, "bollhav", dsn, hours=hours, **settings)
    env = {"TAGS": "[all & not:up]"}
    if contender != OURS:  # by default it runs only the latest window, whether or not that is applied
        env |= {"USE_SCHEMA_SUFFIX": "false", "STATE_MODE": "discover", "BACKFILL_ENABLED": "true"}
        env |= {"RUN_SINCE": (END - timedelta(hours=hours)).isoformat(), "RUN_UNTIL": END.isoformat()}
    return replace(program, env=program.env | env)


def state_tables(dsn: str) -> list[str]:
    return [it for (it,) in sql(dsn, "SELECT format('%I.%I', state_schema, state_table) FROM z_bollhav.library")]


def all_state(dsn: str, columns: str) -> str:
    return " UNION ALL ".join(f"SELECT {columns} FROM {table}" for table in state_tables(dsn))


def statuses(dsn: str) -> Counter[str]:
    return Counter(dict(sql(dsn, f"SELECT status, count(*) FROM ({all_state(dsn, 'status')}) AS it GROUP BY status")))


def mark_all_applied(dsn: str) -> None:
    """Rewriting each table is many times quicker than updating it, and leaves it as a vacuum would."""
    rewrite = "ALTER status TYPE text USING 'applied', ALTER applied_at TYPE timestamptz USING until"
    for table in state_tables(dsn):
        sql(dsn, f"ALTER TABLE {table} {rewrite}")
    settle(dsn)


def settle(dsn: str) -> None:
    """Does now what the server would otherwise do in the middle of a measurement."""
    sql(dsn, "VACUUM ANALYZE")
    sql(dsn, "CHECKPOINT")


def rows_of_windows(hours: int, rows: int) -> str:
    """What `tick.py` should have written."""
    at = f"timestamptz '{END}' - back * interval '1 hour'"
    return f"SELECT {at}, n FROM generate_series(1, {hours}) AS back, generate_series(0, {rows - 1}) AS n"
