"""Finding the earlier runs of a stateless DAG in which a task has yet to succeed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from airflow.sdk import Context, TaskInstanceState

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.dags.schedules import interval_of, is_on_schedule
from bollhav.api import ALL_TIME, ModelRun, TZInterval

DONE = ("success", "removed")
_NOT_DONE = ["null", *(state.value for state in TaskInstanceState if state.value not in DONE)]


def unfinished(context: Context, run: ModelRun, inputs: Mapping[str, bool]) -> dict[str, list[str]]:
    """Task ids by run id. `inputs` maps each task that loads an input to whether all of its history is read."""
    interval, scope = run.options.data_interval, run.stateless_scope()
    if interval is None or scope is None or run.options.dry_run:
        return {}
    read_from = {task: ALL_TIME.start if history else scope.start for task, history in inputs.items()}
    read_from = {task: start for task, start in read_from.items() if start < interval.start}
    waiting = {}
    for run_id, tasks in _not_done(context, sorted(read_from)):
        earlier = _interval_if_earlier(context, compat.dag_run(context["ti"].dag_id, run_id), interval)
        if earlier and (needed := [task for task in tasks if earlier.end > read_from[task]]):
            waiting[run_id] = needed
    return waiting


def answered_for_until(context: Context, interval: TZInterval) -> datetime | None:
    """Returns the end of the latest earlier run of the same kind in which this task is red, or still to come.

    That task answers for all that is missing before then. So a catch-up does not load a period in each of its runs,
    and a window that always fails does not turn every later run red.
    """
    ti, own = context["ti"], context["dag_run"]
    for run_id, _ in _not_done(context, [ti.task_id]):
        if run_id < own.run_id:  # an id is the run's kind and then its time
            other = compat.dag_run(ti.dag_id, run_id)
            if other.run_type == own.run_type and (earlier := _interval_if_earlier(context, other, interval)):
                return earlier.end
    return None


def describe(waiting: Mapping[str, Sequence[str]]) -> str:
    listed = [f"{', '.join(tasks)} in {run_id}" for run_id, tasks in sorted(waiting.items())]
    if len(listed) > 5:
        listed[5:] = [f"and {len(listed) - 5} more runs"]
    return "; ".join(listed)


def _not_done(context: Context, tasks: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields the other runs in which some of the tasks have not succeeded, newest first, each with those tasks."""
    ti = context["ti"]
    itself = 1 if ti.task_id in tasks else 0
    # Counting is cheap, whereas the states are those of every run that there has been.
    if not tasks or ti.get_ti_count(ti.dag_id, task_ids=tasks, states=_NOT_DONE) <= itself:
        return
    for run_id, states in sorted(ti.get_task_states(ti.dag_id, task_ids=tasks).items(), reverse=True):
        behind = [task for task in tasks if states.get(task, "removed") not in DONE]
        if behind and run_id != ti.run_id:
            yield run_id, behind


def _interval_if_earlier(context: Context, other: object, own: TZInterval) -> TZInterval | None:
    interval = interval_of(context["dag"].timetable, other) if is_on_schedule(other) else None
    return interval if interval and interval.start < own.start else None
