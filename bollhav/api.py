"""All that the front ends and the Airflow provider call, such as run, plan and health, with the values that those take.

Importing this loads no database driver.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName, digest
from bollhav.definition.model import qualified_name
from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import STATE_DSN, Connections
from bollhav.engine.context import RunContext
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import Failure, Fate, Outcome
from bollhav.engine.rehearsal import plan
from bollhav.engine.report import ModelReport, RunReport
from bollhav.engine.runner import RunModel
from bollhav.engine.runner import execute as run
from bollhav.errors import BollhavError, DefinitionError, did_you_mean
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.masking import printable, remember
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
from bollhav.writing.records import all_records, forget_record

if TYPE_CHECKING:
    from bollhav.state.notices import Turn
    from bollhav.state.readers import Health, Picture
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
    "forget",
    "health",
    "literal",
    "needed_since",
    "node_of",
    "picture",
    "plan",
    "plan_runs",
    "printable",
    "qualified_name",
    "reached_at",
    "read_bound",
    "reads_of",
    "remember",
    "removed_models",
    "reset",
    "run",
    "runs_before",
    "sandbox_suffix",
    "select",
    "state_store",
    "status",
    "suppose_loaded",
    "tell_of_turns",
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


def picture(
    connections: Connections,
    suffix: str | None,
    *,
    more_targets: Iterable[str] = (),
    now: datetime | None = None,
    on_unreachable: Callable[[str], None] = lambda why: None,
) -> Picture:
    """Returns what state and the targets say of production or of a sandbox. It needs no model code.

    It looks in TARGET_DSN, in `more_targets` and in the targets that state names. Where there is state, a target that
    is down is left out.
    """
    from bollhav.state.readers import Picture, connections_named

    state = connections.state()
    store = connections.store(state, suffix) if state else None
    named = connections_named(store) if store else []
    targets = []
    for name in filter(connections.__contains__, dict.fromkeys((TARGET_DSN, *more_targets, *named))):
        try:
            targets.append(connections.get(name))
        except BollhavError as error:
            if store is None:
                raise
            on_unreachable(str(error))
    return Picture(store, targets, suffix, now)


def health(picture: Picture, runs: Sequence[ModelRun]) -> list[Health]:
    """Returns the health of these runs' models. One that has never run is judged by what its code says is due."""
    from bollhav.state import readers
    from bollhav.state.library import Entry, describe

    known = picture.library.entries
    entries = [
        known.get(it.model.name) or Entry.unregistered(it.model.name, vars(describe(it)), picture.now) for it in runs
    ]
    return readers.health(picture, entries)


def tell_of_turns(store: StateStore, channel: str, healths: Sequence[Health], send: Callable[[Turn], None]) -> None:
    """Calls `send` for each model that has got into trouble, or has recovered, since the channel last heard."""
    from bollhav.state import notices

    notices.tell_of_turns(store, channel, healths, send)


def forget(picture: Picture, name: str) -> None:
    """Removes a model from state and from its target's records. Its table and its ledger stay."""
    from bollhav.state import identity

    if picture.store and picture.store.exists():
        identity.forget(picture.store, name)
    if holding := picture.holdings.get(name):
        forget_record(holding.backend, holding.table)


def removed_models(connections: Connections, runs: Sequence[ModelRun]) -> list[str]:
    """Returns the models that have run in the schemas of these runs' project, and that it no longer has."""
    models = list(runs[0].project.models.values()) if runs[0].project else []
    present = {name for it in models for name in (it.name, it.former_target and it.former_target.declared_name)}
    schemas, removed = {(it.target.catalog, it.target.schema) for it in models}, set()
    for connection in {it.target.connection for it in models if it.target.connection in connections}:
        with suppress(BollhavError):  # the plan has said that it is down
            for record in all_records(connections.get(connection), runs[0].options.schema_suffix).values():
                metadata = record["description"]["metadata"]
                if (metadata["catalog"], metadata["schema"]) in schemas and record["name"] not in present:
                    removed.add(record["name"])
    return sorted(removed)


def suppose_loaded(context: RunContext, runs: Sequence[ModelRun]) -> None:
    """Makes the context's plans count on what these runs would load. It reports nothing of them."""
    rehearsal = RunContext(context.options, context.connections, Observer(lambda *_: None))
    rehearsal.ahead_of_state, rehearsal.horizons = context.ahead_of_state, context.horizons
    rehearsal.planned_shapes = context.planned_shapes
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
    changed: bool = False,
) -> ResetPlan:
    """Makes the windows between the options' bounds owed again. `approve` sees the plan first, and may raise.

    With `changed` it takes only the windows that an earlier definition has loaded.
    """
    from bollhav.state.restating import apply_reset, plan_reset

    since, until = options.since, options.until
    planned = plan_reset(
        store, names, since, until, downstream=downstream, include_append=options.include_append, changed=changed
    )
    approve(planned)
    if not options.dry_run:
        apply_reset(store, planned)
    return planned
