"""The SQL Server target. Importing this loads no driver."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

from bollhav.mssql.columns import MssqlColumn, MssqlIndex, MssqlStaging, MssqlType

if TYPE_CHECKING:
    from bollhav.planning.run import ModelRun

__all__ = ["MssqlColumn", "MssqlIndex", "MssqlStaging", "MssqlType", "write"]


def write(
    conn: Any, run: ModelRun, df_gen: object = None, since: datetime | None = None, until: datetime | None = None
) -> None:
    """Writes a frame, or an iterable of them, into the window that is running on a pymssql or pyodbc connection.

    :param conn: the connection that your decorated function was given
    :param run: the run that it was given
    :param df_gen: a frame, or an iterable of frames
    :param since: with no batching, the start of the span that RECREATE_PARTITION replaces
    :param until: the end of that span
    """
    from bollhav.mssql.backend import MssqlBackend
    from bollhav.writing import running

    running.write(MssqlBackend, conn, run, df_gen, since, until)
