"""What a task has to do in one DAG run: its arguments, the form and the run's interval, as the engine's plan."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowFailException

from airflow_provider_bollhav.dags import form
from airflow_provider_bollhav.dags.schedules import is_on_schedule, run_interval
from bollhav.api import (
    OPTIONS,
    Graph,
    ModelRun,
    RunOptions,
    choose,
    discover,
    literal,
    plan_runs,
    printable,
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


def plan_work(
    context: Context, folder: str | Path, arguments: Mapping[str, Any], *, stateful: bool, trigger_form: bool
) -> Work:
    answers = form.answers(context) if trigger_form else {}
    chosen = form.for_the_run(answers)
    options = RunOptions.from_values(form.overriding(arguments, chosen), {name: name for name in OPTIONS})
    models, dag_run = discover(folder), context["dag_run"]
    options = replace(options, state_disabled=not stateful, run_key=f"{dag_run.dag_id}/{dag_run.run_id}")
    if options.schema_suffix and (full := sandbox_suffix(models, options, dag_run.run_after)):
        # Already formatted, the appendix is the same in every task and try.
        options = replace(options, suffix_appendix=full[len(options.schema_suffix) + 1 :] or None)
    graph = Graph(models)
    if "tags" in chosen:
        options = replace(options, tags=_narrowed(graph, options.tags, chosen["tags"]))
        if not options.tags and stateful:
            raise DefinitionError(f"{chosen['tags']!r} matches none of this DAG's models")
        if not options.tags:
            return Work([], options, answers)
    if stateful:
        return Work(plan_runs(models, options), options, answers)
    bounded = options.backfill or bool(choose(graph, options.tags).reloads)
    if not (bounded or options.latest or options.window_override):
        options = replace(options, data_interval=run_interval(context))
    now = None if options.data_interval else _as_of(dag_run, bounded)
    return Work(plan_runs(models, options, now), options, answers)


@contextmanager
def no_retry_for_definitions() -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        raise AirflowFailException(printable(str(error))) from None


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
