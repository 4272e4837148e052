"""Testing one model's window against a real database."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from uuid import uuid4

from bollhav import api
from bollhav.definition.model import Model, qualified_name
from bollhav.definition.names import NameIndex
from bollhav.definition.sources import UpstreamContract
from bollhav.definition.target import Target, WriteMode
from bollhav.definition.timing import Batch, TimeChunking
from bollhav.engine.connections import Connections, connect, openers_from_env
from bollhav.engine.context import RunContext
from bollhav.engine.sandboxes import sandbox_schemas
from bollhav.errors import BollhavError, DefinitionError
from bollhav.planning.options import Bound, RunOptions, read_bound
from bollhav.planning.planner import plan_runs
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import literal
from bollhav.writing.backend import Backend

__all__ = ["load_window"]


def load_window(
    model: Model,
    at: Bound | None = None,
    *,
    given: Mapping[Model, object] | None = None,
    dsn: str | None = None,
    run_model: api.RunModel | None = None,
) -> list[dict[str, Any]]:
    """Loads the window that holds `at` into a sandbox, and returns the table's rows. A failure is raised.

    The sandbox is dropped afterwards, and no state is read or written. `given` maps upstream models to the rows that
    their tables are to hold. `dsn` replaces the target's own connection, and `run_model` is your `@model_lifecycle`
    function. With no `at` it is the latest complete window.
    """
    stand_ins = [_stand_in(upstream, rows) for upstream, rows in (given or {}).items()]
    project, now = [_unhindered(model, stand_ins), *stand_ins], datetime.now(UTC)
    sandbox = RunOptions(schema_suffix=f"test_{uuid4().hex[:8]}", state_disabled=True)
    fills = [run for it in stand_ins for run in _runs_of(it, project, sandbox, now)]
    [run] = _runs_of(model, project, _choosing(model, at, sandbox), now)
    if run.calendar and run.window is None:
        raise DefinitionError(f"{model.name}: no complete window of its contract holds {at or 'the present'}")
    openers = openers_from_env() | ({model.target.connection: partial(connect, dsn)} if dsn else {})
    with Connections(openers) as connections:
        try:
            for each in (*fills, run):
                report = api.run(RunContext(each.options, connections), [each], run_model)
                if not report.ok:
                    raise report.failures[0].error if report.failures else BollhavError(report.trouble()[0])
            return _rows(connections.target(model), run.model.target)
        finally:
            for name in {it.target.connection for it in project if it.target.connection in connections}:
                _drop(connections.get(name), str(run.options.schema_suffix))


def _stand_in(upstream: Model, rows: object) -> Model:
    """A model that puts these rows, whatever their times, in a table like the upstream's."""
    if not upstream.target.columns:
        raise DefinitionError(f"{upstream.name} declares no columns, so it cannot be given rows")
    columns = [replace(column, partition_on=False) for column in upstream.target.columns]
    target = replace(
        upstream.target, columns=columns, write_mode=WriteMode.APPEND, recreate_table=False, truncate_table=False
    )
    return Model(target, batching=Batch(TimeChunking(tz=upstream.tz)), read=lambda run, interval: rows)


def _unhindered(model: Model, stand_ins: list[Model]) -> Model:
    """The model free to run at any hour, and reading the given rows where a sandbox would read production."""
    given = NameIndex(it.name for it in stand_ins)
    sources = [replace(it, deactivate_for_dev=False) if given.find(qualified_name(it)) else it for it in model.upstream]
    # The given rows stand for all that the inputs hold, so nothing is waited for.
    sources = [
        replace(it, contract=UpstreamContract.EXISTS, freshness=None) if given.find(qualified_name(it)) else it
        for it in sources
    ]
    own = NameIndex([model.name])
    sources = [replace(it, contract=None) if own.find(qualified_name(it)) else it for it in sources]
    return model.changed(curfew=None, enabled=True, upstream=sources)


def _choosing(model: Model, at: Bound | None, options: RunOptions) -> RunOptions:
    if model.chunking is None:
        return options
    grid = model.chunking.grid
    tick = timedelta(microseconds=1)
    if at is None:  # by bounds all the same, since latest mode adds the lookback
        end = model.contract.end if model.contract else None
        at = min(filter(None, (grid.floor(datetime.now(UTC)), end))).astimezone(UTC) - tick
    since = grid.floor(read_bound(at, model.tz)).astimezone(UTC)
    return replace(options, since=since, until=grid.ceil(since + tick))


def _runs_of(model: Model, project: list[Model], options: RunOptions, now: datetime) -> list[ModelRun]:
    runs = plan_runs(project, replace(options, tags=literal(model.name)), now)
    return [run for run in runs if run.model.name == model.name]


def _rows(backend: Backend, target: Target) -> list[dict[str, Any]]:
    live = backend.describe(target.table)
    names = list(live.columns) if live else []
    order = f" ORDER BY {backend.names(target.merge_key)}" if target.merge_key else ""
    rows = backend.rows(f"SELECT * FROM {backend.dialect.table(target.table)}{order}")
    return [dict(zip(names, row, strict=True)) for row in rows]


def _drop(backend: Backend, suffix: str) -> None:
    if schemas := sandbox_schemas(backend, suffix):
        with backend.transaction():
            backend.drop_schemas(schemas)
