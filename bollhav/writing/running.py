"""The `write` of a hand-written pipeline, which finds the window that is running."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any

from bollhav.errors import TargetError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.run import RUNNING, ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Kind, Ledger
from bollhav.writing.opening import open_table
from bollhav.writing.tables import describe_target
from bollhav.writing.writer import Writer


def write(
    backend_of: Callable[[Any], Backend],
    conn: Any,
    run: ModelRun,
    frames: object,
    since: datetime | None,
    until: datetime | None,
) -> None:
    """Writes into the window that is running on `conn`, or, where none is running, in a transaction of its own."""
    model = run.model
    window = TZInterval(since, until) if since and until else None
    host = RUNNING.get() or run.host  # a thread that a body starts has only the run to go by
    writer: Writer | None = host.writer if host else None
    if writer and writer.backend.conn is conn:
        if writer.model.name != model.name or (window and writer.window not in (window, ALL_TIME)):
            raise TargetError(
                f"{model.name}: write was called for another model or window than the one that is running"
            )
        writer.write(frames, window)
    elif RUNNING.get():
        raise TargetError(f"{model.name}: write needs the unit's data_conn; another would land outside its transaction")
    elif (run.host and run.wants_state) or model.rebuilds or model.target.starts_afresh:
        raise TargetError(
            f"{model.name}: it keeps state or empties its table, so call write inside an @execute_lifecycle function"
        )
    else:
        _write_alone(backend_of(conn), run, frames, window)


def _write_alone(backend: Backend, run: ModelRun, frames: object, window: TZInterval | None) -> None:
    """Adds the frames whatever the ledger says, since several calls may each bring a part of one window."""
    target = run.model.target
    with backend.borrowed():
        ledger = Ledger(backend, target)
        ledger.read()
        live, _ = open_table(backend, run, ledger, describe_target(backend, target))
        destination = Destination(backend, run.model, live)
        # Only an upsert is told what has landed, as the other modes would delete it.
        writer = Writer(destination, run, window or ALL_TIME, ledger.contents if destination.key_log else Contents())
        with backend.transaction(f"rows {target.table}"):
            with writer.writing():
                writer.write(frames, window)
            if window and run.calendar:
                seen = ledger.contents.number
                landed = Entry(Kind.LANDED, window, str(run.run_id), seen, run.now, writer.row_count)
                entries = [landed, *ledger.contents.changes_in([window]), *writer.changes]
                backend.execute(ledger.landing_sql(entries, seen, guarded=()))
        for warning in writer.warnings:
            logging.getLogger("bollhav").warning("%s: %s", run.model.name, warning)
        ledger.tidy(landings=1)
