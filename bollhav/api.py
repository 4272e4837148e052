"""All that the front ends and the Airflow provider call: run, plan, status and reset, and the values that those take.

Importing this loads no database driver.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName, digest
from bollhav.definition.model import qualified_name
from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import STATE_DSN, Connections
from bollhav.engine.context import RunContext
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import Failure, Fate, Outcome
from bollhav.engine.report import ModelReport, RunReport
from bollhav.engine.runner import RunModel, plan
from bollhav.engine.runner import execute as run
from bollhav.engine.secrets import printable, remember
from bollhav.errors import DefinitionError, did_you_mean
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.discovery import discover, discover_what_imports
from bollhav.planning.graph import Graph
from bollhav.planning.missing import needed_since, reached_at, runs_before
from bollhav.planning.options import OPTIONS, Bound, RunOptions, check_suffix, read_bound
from bollhav.planning.planner import choose, plan_runs, sandbox_suffix
from bollhav.planning.reads import Node, Read, finder, node_of, reads_of
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import literal, select
from bollhav.writing.ledger import Ledger
from bollhav.writing.opening import begin_ledger

if TYPE_CHECKING:
    from bollhav.state.restating import ResetPlan
    from bollhav.state.store import StateStore

__all__ = [
    "ALL_TIME",
    "OPTIONS",
    "STATE_DSN",
    "TARGET_DSN",
    "Bound",
    "Connections",
    "Failure",
    "Fate",
    "Graph",
    "Holdings",
    "ModelReport",
    "ModelRun",
    "Node",
    "Observer",
    "Outcome",
    "Read",
    "RunContext",
    "RunModel",
    "RunOptions",
    "RunReport",
    "Spans",
    "TZInterval",
    "TableName",
    "check_suffix",
    "choose",
    "did_you_mean",
    "digest",
    "discover",
    "discover_what_imports",
    "finder",
    "literal",
    "needed_since",
    "node_of",
    "plan",
    "plan_runs",
    "printable",
    "qualified_name",
    "reached_at",
    "read_bound",
    "reads_of",
    "remember",
    "reset",
    "run",
    "runs_before",
    "sandbox_suffix",
    "select",
    "state_store",
    "status",
    "suppose_loaded",
]


@dataclass(frozen=True)
class Holdings:
    """What one model's table holds, by its ledger."""

    name: str
    landed: Spans
    holes: Spans  # complete windows of its contract that have not landed
    owed_again: Spans
    unknown: Spans  # from before it had a ledger


def status(connections: Connections, runs: Sequence[ModelRun]) -> list[Holdings]:
    """Returns what each model's table holds. It needs no state, and writes nothing."""
    found = []
    for each in runs:
        model, calendar, data = each.model, each.calendar, connections.target(each.model)
        ledger, live = Ledger(data, model.target, pretend=True), data.describe(model.target.table)
        is_older_view = not ledger.read().entries and live is not None and live.is_view
        begin_ledger(data, each, ledger, live)
        contents, is_gone = ledger.contents, model.target.database is not None and live is None
        landed, unknown = (Spans(), Spans()) if is_gone else (contents.landed, contents.inherited)
        due = Spans([ALL_TIME])
        if is_older_view:
            unknown = due
        if calendar:
            first = calendar.begin or (landed.hull.start if landed.hull else None)
            due = Spans([calendar.clip(first, calendar.horizon) if first else calendar.latest()])
        found.append(Holdings(model.name, landed, due - landed - unknown, due & landed & contents.stale, due & unknown))
    return found


def suppose_loaded(context: RunContext, runs: Sequence[ModelRun]) -> None:
    """Makes the context's plans count on what these runs would load. It reports nothing of them."""
    rehearsal = RunContext(context.options, context.connections, Observer(lambda *_: None))
    rehearsal.ahead_of_state, rehearsal.horizons = context.ahead_of_state, context.horizons
    plan(rehearsal, runs)


def state_store(connections: Connections, suffix: str | None) -> StateStore:
    """Returns the state of production or of a sandbox. Having no Postgres for it is an error."""
    state = connections.state()
    if state is None:
        cause = f"{TARGET_DSN} names a SQL Server" if TARGET_DSN in connections else f"{TARGET_DSN} is not set"
        raise DefinitionError(f"this needs state, which lives in Postgres; {cause}, so set {STATE_DSN}")
    return connections.store(state, suffix)


def reset(
    store: StateStore,
    names: Iterable[str],
    options: RunOptions,
    *,
    downstream: bool,
    approve: Callable[[ResetPlan], None],
) -> ResetPlan:
    """Makes the windows between the options' bounds owed again. `approve` sees the plan first, and may raise."""
    from bollhav.state.restating import apply_reset, plan_reset

    since, until = options.since, options.until
    planned = plan_reset(store, names, since, until, downstream=downstream, include_append=options.include_append)
    approve(planned)
    if not options.dry_run:
        apply_reset(store, planned)
    return planned
