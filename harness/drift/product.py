"""The one place that drives bollhav: a run, a reset, and what came of them."""

import re
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime

from bollhav import api
from bollhav.engine.connections import Connections, backend_for, connect
from bollhav.model import BollhavError, Model, StateMode, TZInterval
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from harness.drift.clock import ALL_TIME, Span
from harness.drift.history import Reset, Run
from harness.drift.queries import SCHEMA

Openers = dict[str, Callable[[], object]]  # a function that connects, for TARGET_DSN and perhaps STATE_DSN

_OUTAGE = re.compile("division by zero|divide by zero", re.IGNORECASE)
_STATE_MODES = {"bulldozer": StateMode.BULLDOZER, "torch": StateMode.TORCH}


@dataclass
class Outcome:
    ok: bool = False
    loaded: dict[str, list[Span]] = field(default_factory=dict)  # a model with no windows loads ALL_TIME
    outages: list[str] = field(default_factory=list)  # the failures that the history caused
    refusals: list[str] = field(default_factory=list)  # bollhav's own errors
    crashes: list[str] = field(default_factory=list)  # any other exception, with its traceback

    def add_failure(self, error: BaseException) -> None:
        if _OUTAGE.search(str(error)):
            self.outages.append(str(error))
        elif isinstance(error, BollhavError):
            self.refusals.append(str(error))
        else:
            self.crashes.append("".join(traceback.format_exception(error, limit=-4)))


def run(models: list[Model], step: Run, now: datetime, openers: Openers) -> Outcome:
    outcome = Outcome()
    try:
        runs = plan_runs(models, _options(step), now)
        with Connections(openers) as connections:
            report = api.run(api.RunContext(runs[0].options, connections), runs)
    except Exception as error:
        outcome.add_failure(error)
        return outcome
    outcome.ok = report.ok
    for failure in report.failures:
        outcome.add_failure(failure.error)
    for model in models:
        if model.name in report.models:
            units = report[model.name].applied
            outcome.loaded[model.target.name] = [Span(it.start, it.end) if model.batching else ALL_TIME for it in units]
    return outcome


def reset(models: list[Model], step: Reset, now: datetime, openers: Openers) -> Outcome:
    """Takes all that `run` takes, though a reset needs only the store."""
    outcome = Outcome()
    since, until = step.bounds or (None, None)
    try:
        with Connections(openers) as connections:
            store, bounds = api.state_store(connections, None), RunOptions(since=since, until=until)
            api.reset(store, [f"{SCHEMA}.{step.model}"], bounds, downstream=step.downstream, approve=lambda plan: None)
        outcome.ok = True
    except Exception as error:
        outcome.add_failure(error)
    return outcome


def open_connection(dsn: str):
    """Returns a driver's connection in autocommit."""
    return connect(dsn)


def drop_mssql_schemas(dsn: str, schemas: list[str]) -> None:
    """Drops schemas with all that is in them, for which T-SQL has no statement."""
    with closing(connect(dsn)) as conn:
        backend = backend_for(conn)
        if present := [schema for schema in schemas if backend.has_schema(schema)]:
            with backend.transaction():
                backend.drop_schemas(present)


def _options(step: Run) -> RunOptions:
    prefix = "r:" if step.redo == "reload" else ""
    since, until = step.bounds or (None, None)
    return RunOptions(
        tags="".join(f"[{prefix}{tag}]" for tag in step.models or ["all"]),
        latest=step.latest,
        since=since,
        until=until,
        data_interval=TZInterval(*step.data_interval) if step.data_interval else None,
        state_mode=_STATE_MODES.get(step.redo),
        state_disabled=step.state_disabled,
        dry_state=step.dry_state,
    )
