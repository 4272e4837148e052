"""Running models in this process, for the cases that have no peer."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from benchmarks.hourly import END
from benchmarks.report import Figure, growth
from benchmarks.rig import Rig, expect, timed
from bollhav.engine.connections import Connections, connect
from bollhav.engine.context import RunContext
from bollhav.engine.runner import execute
from bollhav.model import Batch, Contract, Model, State, Target, TimeChunking
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.postgres import PostgresColumn, PostgresType

Feature = Callable[[str, int], float]  # given a fresh database and a size, it checks its result and gives seconds


def model(
    name: str,
    hours: int,
    columns: dict[str, str],
    *,
    key: str | None = None,
    partition_on: str | None = "at",
    time: dict[str, Any] | None = None,
    target: dict[str, Any] | None = None,
    **keywords: Any,
) -> Model:
    """`dw.s.<name>`, hourly and stateful."""
    declared = [
        PostgresColumn(it, data_type=PostgresType[kind], partition_on=it == partition_on, primary_key=it == key)
        for it, kind in columns.items()
    ]
    return Model(
        Target(name, schema="s", catalog="dw", columns=declared, **(target or {})),
        Contract(END - timedelta(hours=hours), END),
        Batch(TimeChunking(**{"chunk": "@hourly", **(time or {})})),
        state=State(),
        **keywords,
    )


def tick(dsn: str, *models: Model, tags: str = "[t]", **options: Any) -> float:
    """The seconds of one run, which must succeed."""

    def run() -> None:
        runs = plan_runs(models, RunOptions(tags=tags, **options))
        with Connections(dict.fromkeys(("TARGET_DSN", "SOURCE_DSN"), partial(connect, dsn))) as connections:
            report = execute(RunContext(runs[0].options, connections), runs)
        expect("failures", [it.traceback for it in report.failures], [])

    return timed(run)


def feature_growth(rig: Rig, work: str, usual: int, feature: Feature) -> Figure:
    def attempt(size: int) -> float:
        with rig.database() as dsn:
            return feature(dsn, size)

    return growth(work, rig.size(usual), lambda size: rig.best(partial(attempt, size)))
