"""Whether the newest windows are really over: by the database's clock, and for the transactions in a source."""

import time
from datetime import datetime, timedelta
from typing import NamedTuple

from bollhav.definition.dialect import TableName
from bollhav.definition.sources import SourceModel
from bollhav.engine.context import RunContext
from bollhav.engine.site import Site
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

CLOCK_PATIENCE = 60  # seconds that we wait for a database whose clock is behind ours

# Seconds that we wait for a source's transaction. A run with no state has no next tick to leave the window to.
_PATIENCE_WITH_STATE, _PATIENCE_WITHOUT = 3, 600
_UNKNOWN_AGE = timedelta(days=1)  # supposed of a transaction whose start we may not see
_PAUSE = 0.2


class Unsettled(NamedTuple):
    since: datetime  # the windows that end after this must wait
    reason: str


def unsettled(context: RunContext, run: ModelRun, site: Site, end: datetime) -> Unsettled | None:
    """Returns why windows up to `end` cannot all be read yet. It first waits a little, if that may mend it."""
    if site.data is None:
        return None
    behind = (end - site.data.now()).total_seconds()
    if behind > CLOCK_PATIENCE:
        return Unsettled(site.data.now(), "the window is not over yet by the database's clock")
    if not site.writes_data:
        return None
    if behind > 0:
        time.sleep(behind)
    deadline = time.monotonic() + (_PATIENCE_WITH_STATE if site.stateful else _PATIENCE_WITHOUT)
    for backend, tables in _raw_tables(context, run, site.data).items():
        awaited = _open_across(backend, tables, end)
        while awaited and time.monotonic() < deadline and not context.reason_to_stop():
            time.sleep(_PAUSE)
            awaited = {key: began for key, began in _open_across(backend, tables, end).items() if key in awaited}
        if awaited:
            (process, _), began = min(awaited.items(), key=lambda item: item[1])
            return Unsettled(began, f"process {process} of the source has a transaction that may still add rows to it")
    return None


def _open_across(backend: Backend, tables: list[TableName], end: datetime) -> dict[tuple[int, object], datetime]:
    """Returns when each transaction began that was open at `end`, or may have been."""
    found = {
        (it.process, it.began or it.identity): it.began or backend.now() - _UNKNOWN_AGE
        for it in backend.open_transactions(tables)
    }
    return {key: began for key, began in found.items() if began < end}


def _raw_tables(context: RunContext, run: ModelRun, data: Backend) -> dict[Backend, list[TableName]]:
    """Returns the tables that the model reads and no model writes, by their connection."""
    model, connections = run.model, context.connections
    tables: dict[Backend, list[TableName]] = {}
    if model.query is not None and not model.upstream:
        tables[data] = []
    for source in model.upstream:
        if isinstance(source.type, SourceModel) and not (source.contract or source.name in model.producers):
            name = source.type.dsn_env_var
            if name in (None, model.target.connection):
                tables.setdefault(data, []).append(model.table_of(source.name))
            elif name and name in connections:
                tables.setdefault(connections.get(name), []).append(model.table_of(source.name))
    return tables
