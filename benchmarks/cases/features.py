"""Each way of running windows, for the usual number of them and for ten times as many."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from airflow_provider_bollhav.runtime.wait import Wait, judge
from benchmarks.hourly import END, YEAR, rows_of_windows, state_tables, statuses
from benchmarks.in_process import feature_growth, model, tick
from benchmarks.report import Figure
from benchmarks.rig import Rig, checksum, expect, sql, timed
from bollhav.api import Read
from bollhav.engine.connections import connect
from bollhav.model import (
    Freshness,
    FreshnessScope,
    Model,
    ModelRun,
    Rigidity,
    Source,
    TZInterval,
    UpstreamContract,
    WriteMode,
)

_COLUMNS = {"at": "TIMESTAMPTZ", "n": "BIGINT"}
_WINDOWS, _ROWS = 100, 10
_QUERY = f"SELECT {{{{ since }}}} AS at, n FROM generate_series(0, {_ROWS - 1}) AS n"
_REPLACING = {"write_mode": WriteMode.RECREATE_PARTITION}


def features(rig: Rig) -> Iterator[Figure]:
    bodies: dict[str, dict[str, Any]] = {
        "APPEND": {"read": _read},
        "APPEND, stateless": {"read": _read, "options": {"state_disabled": True, "backfill": True}},
        "UPSERT_NO_DELETE": {
            "read": _read,
            "rows": 1,
            "key": "at",
            "target": {"write_mode": WriteMode.UPSERT_NO_DELETE},
        },
        "RECREATE_PARTITION": {"read": _read, "rows": 500, "target": _REPLACING},
        "in-database SQL": {"query_builder": _QUERY},
    }
    for name, keywords in bodies.items():
        yield feature_growth(rig, f"{{}} windows: {name}", _WINDOWS, partial(_windows, **keywords))
    yield feature_growth(rig, "FLUID: {} hours, every fifth one missing, filled by day", 10 * _WINDOWS, _fluid)
    yield feature_growth(rig, "marking {} hours applied, on a cron in a zone with clock changes", YEAR, _zoned)


def gates(rig: Rig) -> Iterator[Figure]:
    sources = {it.name: Source("dw.s.up", contract=it) for it in UpstreamContract}
    for scope in FreshnessScope:
        fresh = Freshness(timedelta(days=1), scope)
        sources[f"THROUGH, fresh ({scope.name})"] = Source(
            "dw.s.up", contract=UpstreamContract.THROUGH, freshness=fresh
        )
    for name, source in sources.items():
        yield feature_growth(rig, f"{{}} windows behind a gate: {name}", _WINDOWS, partial(_gated, source))
    yield feature_growth(rig, "a sensor's look at {} applied hours", YEAR, _sensor)


def _read(run: ModelRun, interval: TZInterval) -> list[dict[str, object]]:
    return [{"at": interval.since, "n": n} for n in range(run.model.extra.get("rows", _ROWS))]


def _windows(
    dsn: str, hours: int, *others: Model, rows: int = _ROWS, options: dict[str, Any] | None = None, **keywords: Any
) -> float:
    seconds = tick(dsn, model("t", hours, _COLUMNS, extra={"rows": rows}, **keywords), *others, **(options or {}))
    expect("the rows", checksum(dsn, "TABLE s.t"), checksum(dsn, rows_of_windows(hours, rows)))
    return seconds


def _applied_upstream(dsn: str, hours: int) -> Model:
    upstream = model("up", hours, _COLUMNS, read=_read)
    tick(dsn, upstream, tags="[up]", mark_applied=True)
    return upstream


def _gated(source: Source, dsn: str, hours: int) -> float:
    return _windows(dsn, hours, _applied_upstream(dsn, hours), query_builder=_QUERY, upstream=[source])


def _sensor(dsn: str, hours: int) -> float:
    _applied_upstream(dsn, hours)
    wait = Wait(Read("dw.s.up", UpstreamContract.ENCAPSULATE, None), [TZInterval(END - timedelta(hours=hours), END)])
    with connect(dsn) as conn:
        return timed(lambda: expect("it is unmet", [bool(it.unmet) for it in judge(conn, [wait])], [False]))


def _fluid(dsn: str, hours: int) -> float:
    def by(chunk: str) -> Model:
        time = {"chunk": chunk, "rigidity": Rigidity.FLUID}
        return model("t", hours // 24 * 24, _COLUMNS, time=time, target=_REPLACING, read=_read)

    sql(dsn, "CREATE SCHEMA s; CREATE TABLE s.t (at timestamptz, n bigint)")
    tick(dsn, by("@hourly"), mark_applied=True)
    [table] = state_tables(dsn)
    holes = sql(dsn, f"UPDATE {table} SET status = 'pending' WHERE id % 5 = 0 RETURNING since")
    seconds = tick(dsn, by("@daily"))
    expect("the hours loaded", sql(dsn, "SELECT DISTINCT at FROM s.t ORDER BY at"), sorted(holes))
    return seconds


def _zoned(dsn: str, hours: int) -> float:
    time = {"chunk": "20 * * * 1-6", "tz": ZoneInfo("America/Santiago")}
    seconds = tick(dsn, model("t", hours, _COLUMNS, time=time, read=_read), mark_applied=True)
    expect("the statuses", set(statuses(dsn)), {"applied"})
    return seconds
