"""The Postgres target. Importing this loads no driver."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

from bollhav.postgres.columns import PostgresColumn, PostgresIndex, PostgresStaging, PostgresType

if TYPE_CHECKING:
    from bollhav.planning.run import ModelRun

__all__ = ["PostgresColumn", "PostgresIndex", "PostgresStaging", "PostgresType", "write"]


def write(
    conn: Any, run: ModelRun, df_gen: object = None, since: datetime | None = None, until: datetime | None = None
) -> None:
    """Writes a pandas, Polars or Arrow frame, or an iterable of them, into the unit that is running on `conn`."""
    from bollhav.postgres.backend import PostgresBackend
    from bollhav.writing import running

    running.write(PostgresBackend, conn, run, df_gen, since, until)
