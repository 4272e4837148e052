"""Makes bollhav models of a drawn project, with only the names that a user has."""

import re
from functools import partial
from zoneinfo import ZoneInfo

from bollhav.model import (
    Batch,
    Contract,
    Materialization,
    Model,
    Source,
    State,
    Target,
    TimeChunking,
    UpstreamContract,
    WriteMode,
)
from bollhav.mssql import MssqlColumn, MssqlType
from bollhav.postgres import PostgresColumn, PostgresType
from harness.drift.clock import ALL_TIME, CRONS, Span
from harness.drift.databases import instant
from harness.drift.history import History, Outage
from harness.drift.oracle import extracted
from harness.drift.project import Kind, Spec, Write
from harness.drift.queries import SCHEMA, query_of, source_name
from harness.drift.source import SourceSystem

_WRITE_MODES = {
    Write.APPEND: WriteMode.APPEND,
    Write.APPEND_PARTITIONED: WriteMode.APPEND,
    Write.UPSERT: WriteMode.UPSERT_NO_DELETE,
    Write.RECREATE: WriteMode.RECREATE_PARTITION,
}
_PARTITIONED = (Write.APPEND_PARTITIONED, Write.RECREATE, Write.TRUNCATE)


def define(history: History, source: SourceSystem, *, mssql: bool) -> list[Model]:
    failing = {step.model for step in history.steps if isinstance(step, Outage)}
    return [
        Model(
            _target(spec, mssql),
            upstream=_upstream(spec),
            state=_state(spec),
            **_timing(spec),
            **_body(spec, source, can_fail=spec.name in failing, mssql=mssql),
        )
        for spec in history.project
    ]


def _target(spec: Spec, mssql: bool) -> Target:
    if spec.kind is Kind.VIEW:
        return Target(spec.name, schema=SCHEMA, database=_column(spec, "amount", mssql).database)
    return Target(
        spec.name,
        schema=SCHEMA,
        columns=[_column(spec, name, mssql) for name in spec.columns],
        write_mode=_WRITE_MODES.get(spec.write),
        truncate_table=spec.write is Write.TRUNCATE,
    )


def _column(spec: Spec, name: str, mssql: bool):
    column, time, number = PostgresColumn, PostgresType.TIMESTAMPTZ, PostgresType.BIGINT
    if mssql:
        column, time, number = MssqlColumn, MssqlType.DATETIMEOFFSET, MssqlType.BIGINT
    return column(
        name,
        data_type=time if name.endswith("_at") else number,
        primary_key=spec.write is Write.UPSERT and name == spec.key,  # elsewhere a key would hide a doubled row
        partition_on=spec.write in _PARTITIONED and name == spec.window_column,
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
    if spec.feed:
        return [] if spec.python else [Source(source_name(spec))]
    keywords = {}
    if spec.python and spec.cut_by and spec.cut_by != spec.input.window_column:
        keywords["by"] = spec.cut_by
    sources = [_on(spec.input, spec.contract, **keywords)]
    if spec.dimension:
        sources.append(_on(spec.dimension, spec.dimension_contract))
    if spec.kind is Kind.BALANCE:
        sources.append(_on(spec, "THROUGH"))
    return sources


def _on(spec: Spec, contract: str | None, **keywords) -> Source:
    return Source(f"{SCHEMA}.{spec.name}", contract=UpstreamContract[contract] if contract else None, **keywords)


def _body(spec: Spec, source: SourceSystem, *, can_fail: bool, mssql: bool) -> dict:
    if spec.kind is Kind.VIEW:
        return {"materialization": Materialization.VIEW, "query_builder": query_of(spec)}
    if spec.python:
        return {"read": partial(_read, spec, source, mssql)}
    return {"query_builder": query_of(spec, can_fail=can_fail)}


def _read(spec: Spec, source: SourceSystem, mssql: bool, run, interval):
    """Yields a Python model's rows. In an outage it raises after them, so that there is something to roll back."""
    window = Span(interval.start, interval.end) if interval else ALL_TIME
    if spec.feed:
        yield extracted(spec, window, source.rows(spec.feed))
    else:
        query = re.sub(r"\{\{ ref\('(.+?)'\) \}\}", lambda match: run.ref(match[1]), query_of(spec))
        query = query.replace("{{ since }}", instant(window.since, mssql=mssql))
        query = query.replace("{{ until }}", instant(window.until, mssql=mssql))
        yield from list(run.query(query))
    if source.fails(spec.name, interval.start if interval else None):
        raise ZeroDivisionError("division by zero")  # as SQL models do, so that one test tells outages from crashes
