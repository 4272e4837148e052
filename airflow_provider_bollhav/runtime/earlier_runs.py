"""Finding the earlier DAG runs whose loads a stateless task is about to read, and that are not done with them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from airflow.sdk import Context, TaskInstanceState

from airflow_provider_bollhav.dags.schedules import interval_of, is_on_schedule
from bollhav.api import ALL_TIME, ModelRun

DONE = ("success", "removed")
_NOT_DONE = ["null", *(state.value for state in TaskInstanceState if state.value not in DONE)]


def unfinished(context: Context, run: ModelRun, inputs: Mapping[str, bool]) -> dict[str, list[str]]:
    """Task ids by run id. `inputs` maps each task that loads an input to whether all of its history is read."""
    interval, scope = run.options.data_interval, run.stateless_scope()
    if interval is None or scope is None or run.options.dry_run:
        return {}
    read_from = {task: ALL_TIME.start if history else scope.start for task, history in inputs.items()}
    read_from = {task: start for task, start in read_from.items() if start < interval.start}
    ti, tasks = context["ti"], sorted(read_from)
    # A model that reads itself always counts its own, running task.
    if not tasks or ti.get_ti_count(ti.dag_id, task_ids=tasks, states=_NOT_DONE) <= (ti.task_id in tasks):
        return {}
    waiting = {}
    for run_id, states in ti.get_task_states(ti.dag_id, task_ids=tasks).items():
        behind = [task for task, state in states.items() if state not in DONE]
        end = _end_if_earlier(context, run_id, interval.start) if behind and run_id != ti.run_id else None
        if needed := [task for task in behind if end and end > read_from.get(task, ALL_TIME.start)]:
            waiting[run_id] = sorted(needed)
    return waiting


def describe(waiting: Mapping[str, Sequence[str]]) -> str:
    listed = [f"{', '.join(tasks)} in {run_id}" for run_id, tasks in sorted(waiting.items())]
    return "; ".join(listed[:5]) + f"; and {len(listed) - 5} more runs" * (len(listed) > 5)


def _end_if_earlier(context: Context, run_id: str, start: datetime) -> datetime | None:
    from airflow.sdk.execution_time import comms, task_runner

    other: Any = task_runner.SUPERVISOR_COMMS.send(comms.GetDagRun(dag_id=context["ti"].dag_id, run_id=run_id))
    interval = interval_of(context["dag"].timetable, other) if is_on_schedule(other) else None
    return interval.end if interval and interval.start < start else None
