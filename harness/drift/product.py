"""The one place that drives bollhav: a run, a reset, and what came of them."""

import random
import re
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from unittest import mock

import psycopg

from bollhav import api
from bollhav.engine import groups
from bollhav.engine.connections import Connections, backend_for, connect
from bollhav.engine.outcomes import Fate
from bollhav.model import BollhavError, StateMode, TZInterval
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from harness.drift.clock import ALL_TIME, Span
from harness.drift.history import Reset, Run
from harness.drift.queries import full_name
from harness.drift.releases import Release

Openers = dict[str, Callable[[], object]]  # a function that connects, for each variable that would hold a DSN

SOURCE_DSN = "SOURCE_DSN"

_CHANCE_OF_A_PAUSE, _MEAN_PAUSE = 0.03, 0.03
_OUTAGE = re.compile("division by zero|divide by zero", re.IGNORECASE)
_NO_SUCH_NAME = re.compile(r"(relation|column) \S+ does not exist|Invalid (object|column) name")
_STATE_MODES = {"bulldozer": StateMode.BULLDOZER, "torch": StateMode.TORCH}


@dataclass
class Outcome:
    ok: bool = False
    loaded: dict[str, list[Span]] = field(default_factory=dict)  # a model with no windows loads ALL_TIME
    grouped: int = 0  # windows that landed together with others
    outages: list[str] = field(default_factory=list)  # the failures that the history caused
    refusals: list[str] = field(default_factory=list)  # bollhav's own errors
    crashes: list[str] = field(default_factory=list)  # any other exception, with its traceback

    def add_failure(self, error: BaseException) -> None:
        if _OUTAGE.search(str(error)):
            self.outages.append(str(error))
        elif isinstance(error, BollhavError) or _NO_SUCH_NAME.search(str(error)):  # as between two releases
            self.refusals.append(str(error))
        else:
            self.crashes.append("".join(traceback.format_exception(error, limit=-4)))


def grouping(*, early: bool) -> AbstractContextManager:
    """While it lasts, and if `early`, two owed windows make a group."""
    return mock.patch.object(groups, "FEWEST_WINDOWS", 2 if early else groups.FEWEST_WINDOWS)


@contextmanager
def stumbling() -> Iterator[None]:
    """While it lasts, a worker now and then pauses before a statement to Postgres, so that another may overtake it."""
    wait = psycopg.Connection.wait

    def wait_after_a_pause(*arguments, **keywords):
        if random.random() < _CHANCE_OF_A_PAUSE:
            time.sleep(random.expovariate(1 / _MEAN_PAUSE))
        return wait(*arguments, **keywords)

    with mock.patch.object(psycopg.Connection, "wait", wait_after_a_pause):
        yield


def run(release: Release, step: Run, now: datetime, openers: Openers) -> Outcome:
    outcome = Outcome()
    try:
        runs = plan_runs(release.models, _options(release, step), now)
        with Connections(openers) as connections:
            report = api.run(api.RunContext(runs[0].options, connections), runs)
    except Exception as error:
        outcome.add_failure(error)
        return outcome
    outcome.ok = report.ok
    for failure in report.failures:
        outcome.add_failure(failure.error)
    for spec in release.project:
        if model := report.models.get(full_name(spec)):
            outcome.loaded[spec.name] = [Span(it.start, it.end) if spec.grid else ALL_TIME for it in model.applied]
            landings = [len(it.windows) for it in model.outcomes if it.fate is Fate.LANDED]
            outcome.grouped += sum(size for size in landings if size > 1)
    return outcome


def reset(release: Release, step: Reset, now: datetime, openers: Openers) -> Outcome:
    """Takes all that `run` takes, though a reset needs only the store."""
    outcome = Outcome()
    since, until = step.bounds or (None, None)
    names = [full_name(spec) for spec in release.project if spec.name == step.model]
    try:
        with Connections(openers) as connections:
            store, bounds = api.state_store(connections, None), RunOptions(since=since, until=until)
            api.reset(store, names, bounds, downstream=step.downstream, approve=lambda plan: None, changed=step.changed)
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


def _options(release: Release, step: Run) -> RunOptions:
    tags = [spec.table_name for spec in release.project if step.selects(spec.name)]
    prefix = "r:" if step.redo == "reload" else ""
    since, until = step.bounds or (None, None)
    return RunOptions(
        tags="".join(f"[{prefix}{tag}]" for tag in tags),
        latest=step.latest,
        since=since,
        until=until,
        data_interval=TZInterval(*step.data_interval) if step.data_interval else None,
        state_mode=_STATE_MODES.get(step.redo),
        state_disabled=step.state_disabled,
        dry_state=step.dry_state,
        history=step.history,
    )
