"""What a task has to do in one DAG run: its arguments, the form and the run's interval, as the engine's plan."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowFailException

from airflow_provider_bollhav.dags import form
from airflow_provider_bollhav.dags.schedules import is_on_schedule, run_interval
from bollhav.engine.secrets import printable
from bollhav.errors import DefinitionError
from bollhav.planning.discovery import discover
from bollhav.planning.graph import Graph
from bollhav.planning.options import VARIABLES, RunOptions
from bollhav.planning.planner import choose, plan_runs, sandbox_suffix
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import literal

# The run options that are a task's arguments. The others follow from the DAG run.
OPTION_NAMES = tuple(name for name in VARIABLES if name not in ("data_interval", "run_key", "state_disabled"))

_VARIABLE_OF = {option: names[0] for option, (_, *names) in VARIABLES.items()}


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
    options = _parse_options(form.overriding(arguments, chosen))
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


def _parse_options(arguments: Mapping[str, Any]) -> RunOptions:
    """Text, as a template leaves it, is read like the environment variable of the same option."""
    text = {_VARIABLE_OF[name]: value.strip() for name, value in arguments.items() if isinstance(value, str)}
    values = {name: value for name, value in arguments.items() if value is not None and not isinstance(value, str)}
    if isinstance(budget := values.get("time_budget"), timedelta):
        values["time_budget"] = budget.total_seconds()
    return replace(RunOptions.from_env(text), **values)


@contextmanager
def no_retry_for_definitions() -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        raise AirflowFailException(printable(str(error))) from None


def _narrowed(graph: Graph, own: str | None, wanted: str) -> str:
    first, second = choose(graph, own), choose(graph, wanted)
    reloads = first.reloads | second.reloads
    return "".join("r:" * (name in reloads) + literal(name) for name in sorted(first.names & second.names))


def _as_of(dag_run: Any, bounded: bool) -> datetime:
    """The "now" of a stateless run with no interval. It picks the windows, so all tasks and tries must agree on it."""
    now = datetime.now(UTC)
    if bounded and is_on_schedule(dag_run):
        return now
    dated = None if bounded else dag_run.data_interval_end or dag_run.logical_date
    moment: datetime = dated or dag_run.run_after
    return min(now, moment.astimezone(UTC))
