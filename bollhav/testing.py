"""Testing one model's window against a real database."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from bollhav import api
from bollhav.definition.columns import Column, SqlColumn
from bollhav.definition.dialect import Database
from bollhav.definition.model import Model, qualified_name
from bollhav.definition.names import NameIndex
from bollhav.definition.sources import UpstreamContract
from bollhav.definition.target import Target, WriteMode
from bollhav.definition.timing import Batch, TimeChunking
from bollhav.engine.connections import Connections, connect, openers_from_env
from bollhav.engine.context import RunContext
from bollhav.engine.sandboxes import sandbox_schemas
from bollhav.errors import BollhavError, DefinitionError, did_you_mean
from bollhav.planning.discovery import discover
from bollhav.planning.options import Bound, RunOptions, read_bound
from bollhav.planning.planner import plan_runs
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import literal
from bollhav.writing.backend import Backend

__all__ = ["find_model", "load_window"]


def find_model(name: str, folder: str | Path) -> Model:
    """Returns one of a project's models. That is how a test gets the model of a SQL file, which it cannot import.

    :param name: the model's name; the catalog and the schema may be left out if only one model fits
    :param folder: the folder of the models
    """
    models = {model.name: model for model in discover(folder)}
    full_name = NameIndex(models).find(name)
    if full_name is None:
        raise DefinitionError(f"there is no model {name!r} under {folder}{did_you_mean(name, models)}")
    return models[full_name]


def load_window(
    model: Model,
    at: Bound | None = None,
    *,
    given: Mapping[Model, object] | None = None,
    dsn: str | None = None,
    run_model: api.RunModel | None = None,
) -> list[dict[str, Any]]:
    """Loads one window into a new sandbox, returns the table's rows in the order of its key, and drops the sandbox.

    It is the real engine on a real database, so SQL and column types are tested too. It uses no state, ignores
    curfews, and raises what the model raised. A source that is no model is read where it is.

    :param model: the model to test
    :param at: any instant in the window, which must be complete and within the contract; by default the latest one
    :param given: for each upstream model, the rows that its table is to hold. If that model does not declare its
        columns, give a list of dicts; their Python values then decide the types.
    :param dsn: replaces the target's own connection; its role must be able to create schemas
    :param run_model: your `@model_lifecycle` function, for a model with no `read`
    """
    sandbox = RunOptions(schema_suffix=f"test_{uuid4().hex[:8]}", state_disabled=True)
    openers = openers_from_env() | ({model.target.connection: partial(connect, dsn)} if dsn else {})
    with Connections(openers) as connections:
        stand_ins = [_stand_in(upstream, rows, connections) for upstream, rows in (given or {}).items()]
        project, now = [_unhindered(model, stand_ins), *stand_ins], datetime.now(UTC)
        fills = [run for it in stand_ins for run in _runs_of(it, project, sandbox, now)]
        [run] = _runs_of(model, project, _choosing(model, at, sandbox), now)
        if run.calendar and run.window is None:
            raise DefinitionError(f"{model.name}: no complete window of its contract holds {at or 'the present'}")
        try:
            for each in (*fills, run):
                report = api.run(RunContext(each.options, connections), [each], run_model)
                if not report.ok:
                    raise report.failures[0].error if report.failures else BollhavError(report.trouble()[0])
            return _rows(connections.target(model), run.model.target)
        finally:
            for name in {it.target.connection for it in project if it.target.connection in connections}:
                _drop(connections.get(name), str(run.options.schema_suffix))


def _stand_in(upstream: Model, rows: object, connections: Connections) -> Model:
    """Returns a model that puts these rows, whatever their times, in a table like the upstream's."""
    target = upstream.target
    if target.columns and not target.finds_columns:
        columns = [replace(column, partition_on=False) for column in target.stored_columns]
    else:
        columns = _columns_for(rows, upstream, connections)
    table = Target(
        target.name,
        schema=target.schema,
        catalog=target.catalog,
        dsn_env_var=target.dsn_env_var,
        columns=columns,
        write_mode=WriteMode.APPEND,
    )
    return Model(table, batching=Batch(TimeChunking(tz=upstream.tz)), read=lambda run, window: rows)


def _columns_for(rows: object, upstream: Model, connections: Connections) -> list[Column]:
    """Returns a column for each key in a list of dicts, of the type that the model or else its values give it."""
    if not (isinstance(rows, list) and rows and all(isinstance(row, Mapping) for row in rows)):
        raise DefinitionError(f"{upstream.name} declares no columns, so give it a list with at least one dict")
    backend = connections.target(upstream)
    declared = {column.name: column.sql_type for column in upstream.target.columns}
    names = dict.fromkeys(name for row in rows for name in row)
    return [
        SqlColumn(name, type=declared.get(name) or _type_for([row.get(name) for row in rows], backend))
        for name in names
    ]


def _type_for(values: list[object], backend: Backend) -> str:
    decimals = [value for value in values if isinstance(value, Decimal) and value.is_finite()]
    if decimals:
        scale = max(0, *(-int(value.as_tuple().exponent) for value in decimals))
        return f"NUMERIC(38,{scale})"
    if any(isinstance(value, float) for value in values):
        return "DOUBLE PRECISION"
    match next((value for value in values if value is not None), None):
        case bool():
            return "BIT" if backend.database is Database.MSSQL else "BOOLEAN"
        case int():
            return "BIGINT"
        case datetime() as moment:
            return backend.dialect.instant_type if moment.tzinfo else backend.dialect.wall_clock_type
        case date():
            return "DATE"
    return backend.dialect.long_text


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
    if at is None:
        end = model.contract.end if model.contract else None
        at = min(filter(None, (grid.floor(datetime.now(UTC)), end))).astimezone(UTC) - tick
    since = grid.floor(read_bound(at, model.tz)).astimezone(UTC)
    return replace(options, since=since, until=grid.ceil(since + tick), lookback_override=0)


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
