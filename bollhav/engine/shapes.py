"""Asking the database which columns a model's query or its mirrored table has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from bollhav.definition.columns import Column, SqlColumn
from bollhav.definition.dialect import Database, TableName, digest
from bollhav.definition.model import Model
from bollhav.definition.sources import SourceModel
from bollhav.definition.target import Target, WriteMode
from bollhav.engine.context import RunContext
from bollhav.errors import DefinitionError, TargetError, did_you_mean
from bollhav.planning.reads import selects_from_itself
from bollhav.planning.run import ModelRun
from bollhav.values.types import TIMES, Kind, LiveColumn
from bollhav.writing.backend import Backend, StandIns, missing_from_query
from bollhav.writing.type_map import type_in

_KEY_CHARACTERS = 420  # that SQL Server takes in a primary key, with room left for a few numbers and times


def source_of(context: RunContext, model: Model, data: Backend) -> Backend:
    """Returns the connection on which the model's query runs."""
    if len(model.foreign_connections) > 1:
        raise DefinitionError(
            f"{model.name}: one query cannot read from {' and '.join(sorted(model.foreign_connections))}"
        )
    return next((context.connections.get(name) for name in model.foreign_connections), data)


def find_columns(context: RunContext, run: ModelRun, data: Backend) -> None:
    """Gives the run's model the columns that it has left out. It stays without them while an input is missing."""
    declared, model = run.declared_target, run.model
    if not declared.finds_columns:
        return
    live = None if model.is_sql_file or model.mirror else data.describe(model.target.table)
    source, key = source_of(context, model, data), declared.merge_key
    if live and not live.made_by_us:  # somebody's own table says which of the query's columns it wants
        source, found = data, list(live.columns.values()) if declared.columns else []
    elif model.mirror:
        found, key = _of_mirror(run, source)
    elif (described := describe_query(context, run, source)) is not None:
        found = described
    else:
        return
    run.source_columns = found
    columns = _as_columns(model, declared, found, key, source, data)
    run.adopt(model.writing(model.target.with_columns(data.database, columns)))


def check_query(context: RunContext, run: ModelRun, data: Backend) -> Sequence[LiveColumn] | None:
    """Has the database check a model's query. Returns its columns, or None if it has none or cannot be checked yet."""
    model = run.model
    if model.read or model.query is None or not all(name in context.connections for name in model.foreign_connections):
        return None
    found = describe_query(context, run, source_of(context, model, data))
    given = {data.dialect.fold(column.name) for column in found or ()}
    for column in model.target.columns if found and model.is_table else ():
        if data.dialect.fold(column.name) not in given:
            missing = missing_from_query(LiveColumn(column.name, data.value_type(column)), given)
            raise DefinitionError(f"{model.name}: {missing}")
    return found


def describe_query(context: RunContext, run: ModelRun, source: Backend) -> list[LiveColumn] | None:
    """Returns the columns of the model's query, or None if it reads a model whose table is not there yet."""
    window = (run.calendar.latest() or run.calendar.grid.latest(run.now)) if run.calendar else None
    query = run.query_text(*(run.bounds_of(window) if window else (None, None)), source.dialect)
    query, stand_ins = _with_stand_ins(context, run, source, query)
    try:
        return source.describe_query(query, stand_ins)
    except Exception:
        if not source.closed and missing_inputs(run.model, source, but=context.planned_shapes):
            return None
        raise


def missing_inputs(model: Model, backend: Backend, but: Container[str] = ()) -> list[str]:
    """Returns the managed inputs whose tables do not exist, other than those of the models in `but`."""
    missing = []
    for source in model.upstream:
        producer = model.producers.get(source.name)
        name = producer.declared_name if producer else source.name
        is_awaited = (producer or source.contract) and name != model.name and name not in but
        if is_awaited and backend.describe(_located(model, source.name, backend)) is None:
            missing.append(name)
    return missing


def _with_stand_ins(context: RunContext, run: ModelRun, source: Backend, query: str) -> tuple[str, StandIns]:
    """Has a query read an empty stand-in for each table that a plan has yet to create or alter."""
    model, shapes, stand_ins = run.model, {}, {}
    for declared in model.upstream:
        producer = model.producers.get(declared.name)
        is_planned = producer and producer.declared_name in context.planned_shapes
        if producer and is_planned and isinstance(declared.type, SourceModel):
            shapes[declared.name] = context.planned_shapes[producer.declared_name]
    if selects_from_itself(model) and source.describe(model.target.table) is None:
        shapes[model.name] = _own_shape(run, source)
    for name, columns in shapes.items():
        table = model.table_of(name).name  # a query may put that before its columns
        is_taken = source.dialect.quote(table) in stand_ins or re.search(rf"(?i)\b{re.escape(table)}\W*as\s*\(", query)
        alias = source.dialect.quote(f"z_{digest(name)}" if is_taken else table)
        for spelt in {model.ref(name), model.ref(name, source.dialect), str(model.table_of(name))}:
            query = re.sub(rf"(?<![\w.]){re.escape(spelt)}(?!\w)", alias.replace("\\", r"\\"), query)
        stand_ins[alias] = columns
    return query, stand_ins


def _own_shape(run: ModelRun, backend: Backend) -> list[LiveColumn]:
    columns = run.model.target.columns
    if not columns or not all(column.type_name for column in columns):
        raise DefinitionError(
            f"{run.model.name}: it reads its own table, so name in `columns` the type of each column that it reads "
            "there, and of its key and partition_on"
        )
    return [LiveColumn(column.name, backend.value_type(column)) for column in columns]


def _located(model: Model, name: str, backend: Backend) -> TableName:
    table = model.table_of(name)
    return TableName(table.schema or backend.dialect.default_schema, table.name)


def _of_mirror(run: ModelRun, source: Backend) -> tuple[list[LiveColumn], list[str]]:
    """Returns the columns and the key of a mirrored table."""
    model, declared = run.model, run.declared_target
    assert model.mirror
    table = _located(model, model.upstream[0].name, source)
    live = source.describe(table)
    if live is None:
        hint = did_you_mean(table.name, source.tables_in(str(table.schema)))
        raise TargetError(f"{model.name}: its source has no table {table} that this login may see{hint}")
    columns = list(live.columns.values())
    if source.database is Database.POSTGRES:  # a query sees through domains
        columns = source.describe_query(f"SELECT * FROM {source.dialect.table(table)}", {})
    columns = [column for column in columns if column.name not in declared.dropped_columns]
    if name := model.mirror.changed_at:
        times = [column.name for column in columns if column.type.kind in TIMES]
        if name not in times:
            raise DefinitionError(
                f"{model.name}: {table} has no date or time column {name!r}{did_you_mean(name, times)}"
            )
    keys = [key for key in live.keys if not any(live.columns[name].nullable for name in key)]
    if not (declared.merge_key or keys):
        raise DefinitionError(f"{model.name}: {table} has no primary key; say which columns tell its rows apart in key")
    return columns, declared.merge_key or [column.name for column in columns if column.name in keys[0]]


def _as_columns(
    model: Model, declared: Target, found: Sequence[LiveColumn], key: Sequence[str], source: Backend, data: Backend
) -> list[Column]:
    """Returns a column for each one that was found, with what the model says about it."""
    names, said = [column.name for column in found], {column.name: column for column in declared.columns}
    if model.mirror and model.mirror.changed_at and model.write_mode is WriteMode.HISTORY:
        name = model.mirror.changed_at
        said[name] = replace(said.get(name) or SqlColumn(name), partition_on=True)
    for name, times in Counter(names).items():
        if times > 1 or name in ("", "?column?"):
            raise DefinitionError(f"{model.place}: each column of the query needs a name of its own; see {name!r}")
    for name in said:
        if name not in names:
            giver = "its source has" if model.mirror else "its query gives"
            raise DefinitionError(f"{model.place}: {giver} no column {name!r}{did_you_mean(name, names)}")
    text_keys = sum(column.type.kind is Kind.TEXT for column in found if column.name in key)
    columns = []
    for given in found:
        column = replace(said.get(given.name) or SqlColumn(given.name), **_marked_as_key(given.name, key, declared))
        if isinstance(column, SqlColumn) and column.type is None:
            kind = type_in(data.database, given.type, source.database, same_connection=source is data)
            column = replace(column, type=kind)
            if data.database is Database.MSSQL and given.name in key and given.type.kind is Kind.TEXT:
                column = _as_text_key(column, given, _KEY_CHARACTERS // text_keys, source, data)
        columns.append(column)
    return columns


def _marked_as_key(name: str, key: Sequence[str], declared: Target) -> dict[str, Any]:
    return {"primary_key": True} if name in key and not declared.merge_key else {}


def _as_text_key(column: SqlColumn, given: LiveColumn, most: int, source: Backend, data: Backend) -> SqlColumn:
    """Returns a text column that SQL Server takes in a key, and that tells apart the keys which the source does."""
    length = data.value_type(column).length
    kind = column.type if length and length <= most else f"NVARCHAR({most})"
    return replace(
        column, type=kind, collation=given.collation if source.database is Database.MSSQL else "Latin1_General_BIN2"
    )
