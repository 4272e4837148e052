"""What a task has to do in one DAG run: its arguments, the form and the run's interval, as the engine's plan."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowFailException

from airflow_provider_bollhav.dags import form
from airflow_provider_bollhav.dags.schedules import caught_up_from, is_on_schedule, run_interval
from airflow_provider_bollhav.runtime import earlier_runs
from bollhav.api import (
    OPTIONS,
    Graph,
    ModelRun,
    RunOptions,
    choose,
    discover_what_imports,
    literal,
    needed_since,
    plan_runs,
    printable,
    reached_at,
    runs_before,
    sandbox_suffix,
)
from bollhav.errors import DefinitionError

# The run options that are a task's arguments. The others follow from the DAG run.
OPTION_NAMES = tuple(name for name, option in OPTIONS.items() if not option.from_dag_run)


@dataclass(frozen=True)
class Work:
    runs: list[ModelRun]  # none where the form leaves out all of the task's models
    asked: RunOptions  # before planning has put the appendix into the suffix
    answers: Mapping[str, Any]
    project: Graph
    broken_files: Sequence[DefinitionError]  # only a run with state goes on without them
    supposed: Sequence[ModelRun] = ()  # in a dry run, what the tasks before this one would have loaded


def plan_work(
    context: Context,
    folder: str | Path,
    arguments: Mapping[str, Any],
    *,
    stateful: bool,
    trigger_form: bool,
    selection: str | None = None,
) -> Work:
    """Returns the task's work. `selection` is the tag expression of the models that all the DAG's tasks run."""
    answers = form.answers(context) if trigger_form else {}
    chosen = form.for_the_run(answers)
    options = RunOptions.from_values(form.overriding(arguments, chosen), {name: name for name in OPTIONS})
    models, broken = discover_what_imports(folder)
    if broken and not stateful:
        raise broken[0]
    dag_run = context["dag_run"]
    options = replace(options, state_disabled=not stateful, run_key=f"{dag_run.dag_id}/{dag_run.run_id}")
    if options.schema_suffix and (full := sandbox_suffix(models, options, dag_run.run_after)):
        # Already formatted, the appendix is the same in every task and try.
        options = replace(options, suffix_appendix=full[len(options.schema_suffix) + 1 :] or None)
    graph = Graph.of(models)
    if "tags" in chosen:
        options = replace(options, tags=_narrowed(graph, options.tags, chosen["tags"]))
        if not options.tags and (stateful or _is_for_no_task(context, graph, selection, chosen["tags"])):
            raise DefinitionError(f"{chosen['tags']!r} matches none of this DAG's models")
        if not options.tags:
            return Work([], options, answers, graph, broken)
    if stateful:
        held = graph.may_read_unknown_models() if broken else set()
        runs = [run for run in plan_runs(graph, options) if run.model.name not in held]
        if not runs:
            raise broken[0]
        return Work(runs, options, answers, graph, broken)
    bounded = options.backfill or bool(choose(graph, options.tags).reloads)
    if not (bounded or options.latest or options.window_override):
        options = replace(options, data_interval=run_interval(context))
    now = None if options.data_interval else _as_of(dag_run, bounded)
    runs = plan_runs(graph, options, now)
    in_the_run = choose(graph, selection).names if selection else frozenset()
    if "tags" in chosen:
        in_the_run &= choose(graph, chosen["tags"]).names
    # A sandbox with an appendix is new in each run, and has no past to keep whole.
    owed_since = None if options.suffix_appendix else caught_up_from(context)
    if since := _fill_since(context, runs, needed_since(graph, runs, in_the_run, owed_since)):
        options = replace(options, fill_since=since)
        runs = plan_runs(graph, options, now)
    supposed = runs_before(graph, runs, in_the_run) if options.dry_run else []
    return Work(runs, options, answers, graph, broken, supposed)


@contextmanager
def no_retry_for_definitions() -> Iterator[None]:
    """Turns a mistake in a definition into one plain line in the log, and a failure that is not retried."""
    try:
        yield
    except DefinitionError as error:
        # Airflow would show the message only below a traceback.
        logging.getLogger("airflow.task").error("%s", printable(str(error)))
        raise AirflowFailException(printable(str(error))) from None


def _is_for_no_task(context: Context, graph: Graph, selection: str | None, wanted: str) -> bool:
    """Returns whether the form's tags leave out every model of the DAG, which may hold several task groups."""
    others = {task.wiring.selection for task in context["dag"].tasks if hasattr(task, "wiring")} - {None}
    return bool(selection) and others <= {selection} and not _narrowed(graph, selection, wanted)


def _fill_since(context: Context, runs: list[ModelRun], needed: datetime | None) -> datetime | None:
    """Returns from when the task loads what is missing: what is needed, less what an earlier run answers for."""
    options = runs[0].options
    if options.dry_run or not (needed and options.data_interval and is_on_schedule(context["dag_run"])):
        return needed
    theirs = earlier_runs.answered_for_until(context, options.data_interval)
    return max(needed, reached_at(runs, theirs)) if theirs else needed


def _narrowed(graph: Graph, own: str | None, wanted: str) -> str:
    first, second = choose(graph, own), choose(graph, wanted)
    reloads = first.reloads | second.reloads
    return "".join(
        f"r:{literal(name)}" if name in reloads else literal(name) for name in sorted(first.names & second.names)
    )


def _as_of(dag_run: Any, bounded: bool) -> datetime:
    """The "now" of a stateless run with no interval. It picks the windows, so all tasks and tries must agree on it."""
    now = datetime.now(UTC)
    if bounded and is_on_schedule(dag_run):
        return now
    dated = None if bounded else dag_run.data_interval_end or dag_run.logical_date
    moment: datetime = dated or dag_run.run_after
    return min(now, moment.astimezone(UTC))
