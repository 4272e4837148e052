"""Makes bollhav models of a drawn project, with only the names that a user has."""

import re
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from bollhav.model import (
    Batch,
    Contract,
    Database,
    Materialization,
    Model,
    Source,
    SourceFile,
    State,
    Target,
    TimeChunking,
    UpstreamContract,
    WriteMode,
    define,
    mirror,
)
from bollhav.mssql import MssqlColumn, MssqlType
from bollhav.postgres import PostgresColumn, PostgresType
from harness.drift.clock import ALL_TIME, CRONS, Span
from harness.drift.databases import instant
from harness.drift.drops import pattern_of
from harness.drift.history import History, Outage
from harness.drift.oracle import extracted
from harness.drift.product import SOURCE_DSN
from harness.drift.project import Edit, Kind, Project, Spec, Write
from harness.drift.queries import SCHEMA, full_name, query_of, source_name
from harness.drift.source import SourceSystem

_WRITE_MODES = {
    Write.APPEND: WriteMode.APPEND,
    Write.APPEND_PARTITIONED: WriteMode.APPEND,
    Write.UPSERT: WriteMode.UPSERT_NO_DELETE,
    Write.RECREATE: WriteMode.RECREATE_PARTITION,
    Write.HISTORY: WriteMode.HISTORY,
}
_PARTITIONED = (Write.APPEND_PARTITIONED, Write.RECREATE, Write.TRUNCATE, Write.HISTORY)
_KEYED = (Write.UPSERT, Write.HISTORY)
_WIDENED = ("id", "amount")


def models_of(project: Project, file: Path, *, history: History, source: SourceSystem, mssql: bool) -> list[Model]:
    """Returns the models as if they stood in `file`. Its age tells old code from new. Dropped files lie beside it."""
    failing = {step.model for step in history.steps if isinstance(step, Outage)}
    return [_model(spec, source, spec.name in failing, mssql).defined_at((str(file), 1)) for spec in project]


def _model(spec: Spec, source: SourceSystem, can_fail: bool, mssql: bool) -> Model:
    if spec.kind is Kind.MIRROR:
        return mirror(
            source_name(spec),
            dsn_env_var=SOURCE_DSN if spec.other_connection else None,
            changed_at=spec.cut_by,
            history=spec.write is Write.HISTORY,
            schema=SCHEMA,
            name=spec.table_name,
            key=spec.key,
            **_common_keys(spec, mssql),
        )
    if spec.short_form:
        query = query_of(spec, can_fail=can_fail)
        return define(full_name(spec), query=query, **_common_keys(spec, mssql), **_query_keys(spec))
    return Model(
        _target(spec, mssql),
        upstream=_upstream(spec),
        state=_state(spec),
        renamed_from=_former_name(spec),
        **_timing(spec),
        **_body(spec, source, can_fail=can_fail, mssql=mssql),
    )


def _former_name(spec: Spec) -> str | None:
    return spec.name if Edit.MODEL_NAME in spec.edits else None


def _common_keys(spec: Spec, mssql: bool) -> dict:
    keys = {"state": spec.stateful, "renamed_from": _former_name(spec), "database": Database.MSSQL if mssql else None}
    if spec.refresh:
        keys["refresh"] = CRONS[spec.refresh.grain]
    if spec.grid:
        keys.update(chunk=CRONS[spec.grid.grain], tz=spec.grid.zone, begin=spec.begin, lookback=spec.lookback or None)
    return keys


def _query_keys(spec: Spec) -> dict:
    inputs = {it.name: it.contract.value for it in _upstream(spec) if it.contract}
    if spec.kind is Kind.VIEW:
        return {"view": True, "inputs": inputs}
    columns: dict[str, dict] = {}
    if Edit.TYPE in spec.edits:
        columns = {_named(spec, it): {"type": "NUMERIC(30,0)"} for it in _WIDENED if it in spec.columns}
    if Edit.COLUMN_NAME in spec.edits:
        columns.setdefault(spec.amount_name, {})["renamed_from"] = "amount"
    mode = _WRITE_MODES.get(spec.write, WriteMode.APPEND if spec.grid else None)
    return {
        "inputs": inputs,
        "columns": columns,
        "write_mode": None if spec.write is Write.UPSERT and spec.follows_deletes else mode,
        "truncate_table": spec.write is Write.TRUNCATE,
        "key": spec.key if spec.write in _KEYED else None,
        "partition_on": spec.window_column if spec.write in _PARTITIONED else None,
    }


def _target(spec: Spec, mssql: bool) -> Target:
    if spec.kind is Kind.VIEW:
        return Target(spec.table_name, schema=SCHEMA, database=Database.MSSQL if mssql else Database.POSTGRES)
    return Target(
        spec.table_name,
        schema=SCHEMA,
        columns=[_column(spec, name, mssql) for name in spec.columns],
        write_mode=_WRITE_MODES.get(spec.write),
        truncate_table=spec.write is Write.TRUNCATE,
    )


def _named(spec: Spec, column: str) -> str:
    return spec.amount_name if column == "amount" else column


def _column(spec: Spec, name: str, mssql: bool):
    column, types, time = PostgresColumn, PostgresType, PostgresType.TIMESTAMPTZ
    if mssql:
        column, types, time = MssqlColumn, MssqlType, MssqlType.DATETIMEOFFSET
    kind = {"data_type": time if name.endswith("_at") else types.BIGINT}
    if Edit.TYPE in spec.edits and name in _WIDENED:
        kind = {"data_type": types.NUMERIC, "precision": 30, "scale": 0}
    return column(
        _named(spec, name),
        primary_key=spec.write in _KEYED and name == spec.key,  # elsewhere a key would hide a doubled row
        partition_on=spec.write in _PARTITIONED and name == spec.window_column,
        renamed_from=None if _named(spec, name) == name else name,
        **kind,
    )


def _state(spec: Spec) -> State | None:
    if not spec.stateful:
        return None
    if spec.refresh:
        return State(refresh=CRONS[spec.refresh.grain])
    return State()


def _timing(spec: Spec) -> dict:
    if spec.grid is None:
        return {}
    time = TimeChunking(CRONS[spec.grid.grain], tz=ZoneInfo(spec.grid.zone), lookback=spec.lookback or None)
    return {"contract": Contract(spec.begin), "batching": Batch(time)}


def _upstream(spec: Spec) -> list[Source]:
    if spec.from_files:
        return [Source("drop", SourceFile(pattern_of(spec)))]
    if spec.feed:
        return [] if spec.python else [Source(source_name(spec))]
    keywords = {}
    if spec.python and spec.cut_by and spec.cut_by != spec.input.window_column:
        keywords["by"] = spec.cut_by
    sources = [] if spec.spells_out_input else [_on(spec.input, spec.contract, **keywords)]
    if spec.dimension:
        sources.append(_on(spec.dimension, spec.dimension_contract))
    if spec.kind is Kind.BALANCE:
        sources.append(_on(spec, "THROUGH"))
    return sources


def _on(spec: Spec, contract: str | None, **keywords) -> Source:
    return Source(full_name(spec), contract=UpstreamContract[contract] if contract else None, **keywords)


def _body(spec: Spec, source: SourceSystem, *, can_fail: bool, mssql: bool) -> dict:
    if spec.kind is Kind.VIEW:
        return {"materialization": Materialization.VIEW, "query_builder": query_of(spec)}
    if spec.from_files:
        return {}
    if spec.python:
        return {"read": partial(_read, spec, source, mssql)}
    return {"query_builder": query_of(spec, can_fail=can_fail)}


def _read(spec: Spec, source: SourceSystem, mssql: bool, run, interval):
    """Yields a Python model's rows. In an outage it raises after them, so that there is something to roll back."""
    window = Span(interval.start, interval.end) if interval else ALL_TIME
    if spec.feed:
        rows = extracted(spec, window, source.rows(spec.feed))
        yield [{_named(spec, column): value for column, value in row.items()} for row in rows]
    else:
        query = re.sub(r"\{\{ ref\('(.+?)'\) \}\}", lambda match: run.ref(match[1]), query_of(spec))
        query = query.replace("{{ since }}", instant(window.since, mssql=mssql))
        query = query.replace("{{ until }}", instant(window.until, mssql=mssql))
        yield from list(run.query(query))
    if source.fails(spec.name, interval.start if interval else None):
        raise ZeroDivisionError("division by zero")  # as SQL models do, so that one test tells outages from crashes
